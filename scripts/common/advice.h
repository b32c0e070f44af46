/* SPDX-License-Identifier: GPL-2.0 */
/* Why a run may not show what its user meant it to. Each returns a line, or NULL. */
#ifndef _COMMON_ADVICE_H
#define _COMMON_ADVICE_H

#include <rdssd/model.h>

/* @counter covers the run. The lines last until the next call. */
const char *advice_on_reads(const u64 *counter);
const char *advice_on_spare(const u64 *counter, const struct rdssd_config *cfg);
const char *advice_on_policy(const struct rdssd_config *cfg);

/* The advice on reads and on spare space, as a list that ends with NULL. */
const char *const *advice_on_load(const u64 *counter, const struct rdssd_config *cfg);

#endif
