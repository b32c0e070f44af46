/* SPDX-License-Identifier: GPL-2.0 */
/* repair's two parts: what it knows of md, and the reconstruction. */
#ifndef _CTL_REPAIR_H
#define _CTL_REPAIR_H

#include <signal.h>

#include "ctl/drive/drive.h"

/* The md RAID5 array that a drive belongs to, as sysfs describes it. */
struct md_member {
	char name[64];
	char dir[192];		/* in the array's sysfs directory */
	int fd;			/* for direct I/O; only the drive's own is writable */
	u64 data_offset, super_offset;		/* bytes from its start */
};

struct md_array {
	char name[32];
	char dir[96];
	u64 data_bytes;		/* of each member */
	s64 bitmap_offset;	/* bytes from the superblock */
	u64 bitmap_bytes;	/* 0 without an internal bitmap */
	struct md_member self, *peers;
	int nr_peers;
};

/* Find the array, and see that its parity can be trusted. Its members stay open until we exit. */
void md_open(struct md_array *md, const struct drive *drive);

/* End the program unless every member is in sync, with no bad block. */
void md_require_whole(const struct md_array *md);

/*
 * Wait for the array's writes and hold back new ones, and keep resync and
 * reshape from starting. Reads go on. The end of the program resumes it.
 */
void md_quiesce(const struct md_array *md);
void md_resume(void);

/* Have md write its superblocks from memory, and check that the drive has one again. */
void md_rewrite_superblock(const struct md_array *md);

/* Rewriting the lost parts of a RAID5 member, while its array is quiesced. */
struct extent {
	u64 offset, length;	/* bytes, in multiples of 4K */
};

struct repair_result {
	u64 read_bytes, written_bytes;
	u64 metadata_bytes;		/* of those written */
	const char *failed_member;	/* the first on which I/O failed, or NULL */
	int failed_errno;
};

/* Rewrites all that it can. It stops early if one of @stop, which must be blocked, is pending. */
struct repair_result reconstruct(const struct md_array *md, const struct extent *lost,
				 size_t count, const sigset_t *stop);

#endif
