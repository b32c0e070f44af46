/* SPDX-License-Identifier: GPL-2.0 */
/* Fields and numbers, for the trace formats. */
#ifndef _SIM_TRACE_FIELDS_H
#define _SIM_TRACE_FIELDS_H

#include "common/util.h"

#define TRACE_MAX_FIELDS	64

/*
 * Both cut @line into at most TRACE_MAX_FIELDS fields, and return how many.
 * trace_split() cuts at runs of @separators. trace_split_cells() finds the
 * separator, heeds quotes, and keeps empty cells but for those at the end.
 */
u32 trace_split(char *line, const char *separators, char **fields);
u32 trace_split_cells(char *line, char **fields);

bool trace_is_number(const char *text);

/* Are digits written after the point, once any exponent has moved it? */
bool trace_has_fraction(const char *text);

/* Read a whole number, or one with a fraction, and multiply it by @unit. */
int trace_number(const char *text, const char *what, u64 unit, u64 *value, struct sim_error *err);
int trace_decimal(const char *text, const char *what, u64 unit, u64 *value, struct sim_error *err);

#endif
