/* SPDX-License-Identifier: GPL-2.0 */
/* rdssdctl fast-forward. Documentation/fast-forward.rst tells how it works. */
#ifndef _CTL_FORWARD_H
#define _CTL_FORWARD_H

#include "ctl/drive/drive.h"
#include "load.h"

/* watch.c: for @span_ns of wall time. What it had to leave out is added to @warnings. */
struct watched watch_drive(const struct drive *drive, u64 span_ns, struct json_object *warnings);

/* meter.c: progress on standard error. A terminal has one line for it, which meter_end() clears. */
void meter_show(const char *doing, u64 done_ns, u64 all_ns);
void meter_end(void);

#endif
