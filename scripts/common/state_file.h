/* SPDX-License-Identifier: GPL-2.0 */
/* Saved drives as files, for the simulator and rdssdctl. Errors name the file. */
#ifndef _COMMON_STATE_FILE_H
#define _COMMON_STATE_FILE_H

#include <rdssd/state.h>
#include <stdio.h>

#include "files.h"

struct state_input {
	FILE *file;
	const char *name;
	struct rdssd_state state;	/* for the caller to free, even after a failure */
	struct rdssd_config cfg;
	u32 chain;			/* the checksum so far, which the next frame continues */
	u32 unit;			/* of the latest frame */
	bool more;			/* frames of data are still to come */
};

/* Read the state at the start of @file, and check its checksum, its settings and @changes. */
int state_input_begin(struct state_input *in, FILE *file, const char *name,
		      const struct rdssd_options *changes, struct sim_error *err);

/* Read the next frame of data. Returns 1, even for the closing frame; 0 at the end; or -errno. */
int state_input_frame(struct state_input *in, struct rdssd_frame *frame, struct sim_error *err);

extern const struct output_kind state_output;

/*
 * Replace @path whole or not at all: write to the file that the first call returns,
 * then call the second. An exit or a signal in between leaves nothing behind.
 * Without --force, only a state @with_data replaces one that has data.
 */
FILE *state_output_begin(const char *path, bool with_data, struct sim_error *err);
int state_output_end(FILE *file, const char *path, struct sim_error *err);
void state_output_cancel(FILE *file);

#endif
