/* SPDX-License-Identifier: GPL-2.0 */
/* The reads, and trims, that fio's verification adds to a job's writes. It starts zeroed. */
#ifndef _SIM_VERIFY_H
#define _SIM_VERIFY_H

#include "spec.h"

struct written {
	u64 offset_bytes;
	u32 length_bytes;
};

struct written_queue {
	struct written *items;
	size_t first, end, room;
	u64 due;		/* how many are to go out now */
};

struct verifier {
	struct written_queue reads, trims;
	u64 writes;
	u64 random;
};

/* Does a job of @spec read or trim what it wrote? */
bool verify_is_needed(const struct job_spec *spec);

void verify_note_write(struct verifier *v, const struct job_spec *spec, struct written write);

/* A pass is over, so all that it wrote is due. */
void verify_end_pass(struct verifier *v, const struct job_spec *spec);

static inline bool verify_is_due(const struct verifier *v)
{
	return v->reads.due || v->trims.due;
}

/* Take the next request that is due. */
enum sim_op verify_next(struct verifier *v, struct written *range);

/* Forget all that is noted, and free it. */
void verify_clear(struct verifier *v);

#endif
