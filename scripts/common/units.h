/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Numbers as fio reads them. Its units are not the settings': 4k, 4Ki and 4KB are
 * 4,096 bytes, but 4KiB is 4,000. Arithmetic goes in parentheses.
 */
#ifndef _COMMON_UNITS_H
#define _COMMON_UNITS_H

#include "util.h"

int units_parse_size(const char *text, u64 *value, struct sim_error *err);

/* The same, where a @kb_base of 1000 exchanges the two kinds of unit. */
int units_parse_based(const char *text, u64 kb_base, u64 *value, struct sim_error *err);

/* A number without a suffix counts in @unit_ns, but in arithmetic in microseconds. */
int units_parse_time(const char *text, u64 unit_ns, u64 *ns, struct sim_error *err);

/* A number that may have a fraction, and has no unit. */
int units_parse_real(const char *text, double *value, struct sim_error *err);

/* As strsep() and text_trim(), but a separator in parentheses is none. */
char *units_next(char **list, const char *separators);

#endif
