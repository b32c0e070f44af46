/* SPDX-License-Identifier: GPL-2.0 */
/* Rewriting the lost parts of a RAID5 member, while its array is quiesced. */
#ifndef _CTL_MEND_H
#define _CTL_MEND_H

#include <signal.h>

#include "md.h"

struct extent {
	u64 offset, length;	/* bytes, in multiples of 4K */
};

struct mend_result {
	u64 read_bytes, written_bytes;
	u64 metadata_bytes;		/* of those written */
	const char *failed_member;	/* the first on which I/O failed, or NULL */
	int failed_errno;
};

/* Mends all that it can. It stops early if one of @stop, which must be blocked, is pending. */
struct mend_result mend(const struct md_array *md, const struct extent *lost, size_t count,
			const sigset_t *stop);

#endif
