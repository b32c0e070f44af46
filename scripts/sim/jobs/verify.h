/* SPDX-License-Identifier: GPL-2.0 */
/* The reads that fio's verification adds to a job's writes. It starts zeroed. */
#ifndef _SIM_VERIFY_H
#define _SIM_VERIFY_H

#include "spec.h"

struct written {
	u64 offset_bytes;
	u32 length_bytes;
};

/* A queue of the writes that have yet to be read. */
struct verifier {
	struct written *items;
	size_t first, end, room;
	u64 due;		/* how many are to go out now */
};

/* Does a job of @spec read what it wrote? */
bool verify_is_needed(const struct job_spec *spec);

void verify_note_write(struct verifier *v, const struct job_spec *spec, struct written write);

/* A pass is over, so all that it wrote is due. */
void verify_end_pass(struct verifier *v, const struct job_spec *spec);

/* Take the next request that is due. */
struct written verify_next(struct verifier *v);

/* Forget all that is noted, and free it. */
void verify_clear(struct verifier *v);

#endif
