/* SPDX-License-Identifier: GPL-2.0 */
/* Values that try a setting's whole range, for the model's fuzzer and the soak. */
#ifndef _FUZZ_VALUES_H
#define _FUZZ_VALUES_H

#include <rdssd/settings.h>

/* From @least to @most, with every order of magnitude as likely. */
u64 random_magnitude(u64 *random, u64 least, u64 most);

/* An allowed value as text: often a bound, or the usual one. */
void random_value(u64 *random, const struct rdssd_setting *setting, char *text, size_t size);

#endif
