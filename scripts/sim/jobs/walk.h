/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a job's requests go when one pattern cannot say it: several files or sizes, holes,
 * zones, or a blend of random and sequential. Like a pattern, it goes round without end.
 */
#ifndef _SIM_WALK_H
#define _SIM_WALK_H

#include "spec.h"

struct walk;

struct walk_step {
	u64 offset_bytes, length_bytes;
	bool closes_written;	/* it finishes a file that was written to */
	bool ends_pass;		/* it finishes the last file */
	bool repeats;		/* the same requests will now follow again */
};

bool walk_is_needed(const struct job_spec *spec, const struct job_extent *extent);

/* @spec has to outlive it. */
struct walk *walk_create(const struct job_spec *spec, const struct job_extent *extent, u64 seed);
void walk_destroy(struct walk *walk);
struct walk_step walk_next(struct walk *walk, enum sim_op op);

/* Go back to the start of each file. */
void walk_rewind(struct walk *walk);

/* As job_is_steady(), job_draw() of a read, job_forward() of reads, and job_read_position(). */
bool walk_is_steady(const struct walk *walk);
struct walk_step walk_any(struct walk *walk, bool *hot);
void walk_forward(struct walk *walk, u64 requests, u64 bytes);
u64 walk_position(const struct walk *walk);

#endif
