/* SPDX-License-Identifier: GPL-2.0 */
/* The drive that the command line asks for, new or saved, and saving it afterwards. */
#ifndef _SIM_STATE_H
#define _SIM_STATE_H

#include "flag.h"

struct sim;

struct state_flags {
	const char *load_path, *save_path;
};

extern const struct flag_group state_flag_group;

/* Work out cmd->config, from the profile or the saved drive, and then the user's settings. */
int state_resolve(struct command *cmd, struct sim_error *err);

/* A sim with that drive, or NULL. There is one for each command. */
struct sim *state_create_sim(const struct command *cmd, struct sim_error *err);

/* Save the drive, if that was asked for. */
int state_save(const struct command *cmd, struct sim *sim, struct sim_error *err);

#endif
