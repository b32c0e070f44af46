/* SPDX-License-Identifier: GPL-2.0 */
/* A drive's settings from the command line and from files. Later values win. */
#ifndef _COMMON_SETTINGS_TEXT_H
#define _COMMON_SETTINGS_TEXT_H

#include <rdssd/settings.h>

#include "util.h"

int settings_set_profile(struct rdssd_options *opts, const char *name, struct sim_error *err);
int settings_parse_words(struct rdssd_options *opts, const char *words, struct sim_error *err);

/* The file holds key=value words; '#' begins a comment. */
int settings_load(struct rdssd_options *opts, const char *path, struct sim_error *err);

#endif
