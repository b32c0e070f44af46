/* SPDX-License-Identifier: GPL-2.0 */
/* A trace played once or many times, as a job's source of requests. */
#ifndef _SIM_TRACE_REPLAY_H
#define _SIM_TRACE_REPLAY_H

#include "trace.h"

/* A pass of more requests is not kept in memory, but read again, and never skipped. */
#define TRACE_KEPT_REQUESTS	4194304U

struct kept_kind {
	u32 *index;
	u32 count, next;
};

struct trace_replay {
	struct trace_reader trace;	/* the first pass */
	struct trace_reader again;	/* a later one, if it is not kept */
	off_t start;			/* in the file; negative for a pipe */
	bool bad_input;			/* why the source failed, if it did */

	u64 nr_passes, pass;		/* @pass counts skipped ones, from 0 */
	u64 base_ns;			/* the start of this pass, as if none were skipped */

	/* The kept pass, and for each kind of request where those are in it */
	u32 room;			/* zero if it is not kept */
	struct kept_request *kept;
	u32 nr_kept, position;
	struct kept_kind kind[SIM_NR_OPS];
	u64 random;
};

/* The trace at @path, or "-", for a drive of @cfg; or NULL. See sim_add_trace() in engine.h. */
struct trace_replay *trace_replay_load(const char *path, const struct trace_options *options,
				       const struct rdssd_config *cfg, struct sim_error *err);

/* The replay closes @file, even if this fails and returns NULL. */
struct trace_replay *trace_replay_open(FILE *file, const char *name,
				       const struct trace_options *options, struct sim_error *err);
void trace_replay_free(struct trace_replay *replay);

/* It does not end by itself at repeat_for_ns. */
struct job_source trace_replay_source(struct trace_replay *replay);
int trace_replay_next(void *replay, struct arrival *arrival, struct sim_error *err);

/* Write all passes as an iolog for @device. Errors of @out are left in it. */
int trace_write_iolog(struct trace_replay *replay, FILE *out, const char *device,
		      struct sim_error *err);

#endif
