/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Numbers as fio reads them. Its units are not the settings': 4k and 4KB are
 * 4,096 bytes, but 4KiB is 4,000.
 */
#ifndef _SIM_UNITS_H
#define _SIM_UNITS_H

#include "../util.h"

int units_parse_size(const char *text, u64 *value, struct sim_error *err);

/* A number without a suffix counts in @unit_ns. */
int units_parse_time(const char *text, u64 unit_ns, u64 *ns, struct sim_error *err);

#endif
