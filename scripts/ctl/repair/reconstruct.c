// SPDX-License-Identifier: GPL-2.0
/*
 * In RAID5, data and parity alike are the XOR of the other members at the same
 * offset into their data, whatever the layout. Outside the data, the bitmap is
 * the same on every member; md holds the superblock in memory; and the rest,
 * with an empty bad-block log, is never read, so it becomes zeroes.
 *
 * Lost extents are many and short, so threads reconstruct several at a time.
 */
#include <pthread.h>
#include <rdssd/model.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "repair.h"

#define UNIT		((u64)RDSSD_UNIT_BYTES)
#define PIECE_BYTES	(64 * UNIT)
#define NR_WORKERS	32
#define STACK_BYTES	(256 << 10)

struct work {
	const struct md_array *md;
	const sigset_t *stop;
	pthread_mutex_t lock;		/* protects the rest */
	const struct extent *next, *end;
	u64 taken;			/* bytes of *next */
	struct repair_result result;
};

struct worker {
	struct work *work;
	pthread_t thread;
	u8 *sum, *part;
};

static bool in_data(const struct md_array *md, u64 offset)
{
	return offset >= md->self.data_offset && offset < md->self.data_offset + md->data_bytes;
}

static bool must_stop(const struct work *work)
{
	sigset_t pending;

	sigpending(&pending);
	sigandset(&pending, &pending, work->stop);
	return !sigisemptyset(&pending);
}

/* A piece lies wholly within the data, or is one unit outside it. At the end, it is empty. */
static struct extent take_piece(struct work *work)
{
	const struct md_array *md = work->md;
	struct extent piece = { };

	pthread_mutex_lock(&work->lock);
	if (work->next < work->end && !must_stop(work)) {
		piece = (struct extent){ work->next->offset + work->taken, UNIT };
		if (in_data(md, piece.offset))
			piece.length = min(min(work->next->length - work->taken, PIECE_BYTES),
					   md->self.data_offset + md->data_bytes - piece.offset);
		work->taken += piece.length;
		if (work->taken >= work->next->length) {
			work->next++;
			work->taken = 0;
		}
	}
	pthread_mutex_unlock(&work->lock);
	return piece;
}

/* Reads a peer, or writes the drive itself. */
static bool transfer(struct work *work, const struct md_member *member, u8 *data, u64 offset,
		     u64 length)
{
	bool own = member == &work->md->self;
	ssize_t done = own ? pwrite(member->fd, data, length, offset) :
			     pread(member->fd, data, length, offset);
	int cause = done < 0 ? errno : EIO;
	struct repair_result *result = &work->result;

	pthread_mutex_lock(&work->lock);
	if (done == length) {
		*(own ? &result->written_bytes : &result->read_bytes) += length;
		if (own && !in_data(work->md, offset))
			result->metadata_bytes += length;
	} else if (!result->failed_member) {
		result->failed_member = member->name;
		result->failed_errno = cause;
	}
	pthread_mutex_unlock(&work->lock);
	return done == length;
}

static void add_by_xor(u64 *restrict sum, const u64 *restrict part, u64 bytes)
{
	for (; bytes; bytes -= UNIT)
		for (size_t i = 0; i < UNIT / sizeof(*sum); i++)
			*sum++ ^= *part++;
}

static bool compute_data(struct worker *w, struct extent piece)
{
	const struct md_array *md = w->work->md;
	u64 offset = piece.offset - md->self.data_offset;

	for (int i = 0; i < md->nr_peers; i++) {
		if (!transfer(w->work, &md->peers[i], i ? w->part : w->sum,
			      md->peers[i].data_offset + offset, piece.length))
			return false;
		if (i)
			add_by_xor((u64 *)w->sum, (const u64 *)w->part, piece.length);
	}
	return true;
}

/* Superblocks lie on multiples of 4K, so a unit of the bitmap is a unit on each peer too. */
static bool compute_metadata(struct worker *w, u64 offset)
{
	const struct md_array *md = w->work->md;
	s64 from_super = offset - md->self.super_offset;
	s64 first = max_t(s64, md->bitmap_offset - from_super, 0);
	s64 end = min_t(s64, md->bitmap_offset + md->bitmap_bytes - from_super, UNIT);

	memset(w->sum, 0, UNIT);
	if (first >= end)
		return true;
	for (int i = 0; i < md->nr_peers; i++) {
		if (transfer(w->work, &md->peers[i], w->part,
			     md->peers[i].super_offset + from_super, UNIT)) {
			memcpy(w->sum + first, w->part + first, end - first);
			return true;
		}
	}
	return false;
}

static void reconstruct_piece(struct worker *w, struct extent piece)
{
	const struct md_array *md = w->work->md;

	if (in_data(md, piece.offset) ? compute_data(w, piece) :
					compute_metadata(w, piece.offset)) {
		transfer(w->work, &md->self, w->sum, piece.offset, piece.length);
		return;
	}
	/* A peer has lost something here too, but perhaps not all of it. */
	for (u64 at = 0; piece.length > UNIT && at < piece.length; at += UNIT)
		reconstruct_piece(w, (struct extent){ piece.offset + at, UNIT });
}

static void *work_on(void *worker)
{
	struct worker *w = worker;

	for (struct extent piece; (piece = take_piece(w->work)).length;)
		reconstruct_piece(w, piece);
	return NULL;
}

struct repair_result reconstruct(const struct md_array *md, const struct extent *lost,
				 size_t count, const sigset_t *stop)
{
	struct work work = { .md = md, .stop = stop, .lock = PTHREAD_MUTEX_INITIALIZER,
			     .next = lost, .end = lost + count };
	u8 *buffers = must(aligned_alloc(UNIT, 2 * NR_WORKERS * PIECE_BYTES));
	struct worker workers[NR_WORKERS];
	pthread_attr_t attr;
	int started = 1;

	for (int i = 0; i < NR_WORKERS; i++)
		workers[i] = (struct worker){ .work = &work, .sum = buffers + 2 * i * PIECE_BYTES,
					      .part = buffers + (2 * i + 1) * PIECE_BYTES };

	/* This thread is the first worker, so the others only add speed. */
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, STACK_BYTES);
	while (started < NR_WORKERS &&
	       !pthread_create(&workers[started].thread, &attr, work_on, &workers[started]))
		started++;
	pthread_attr_destroy(&attr);
	work_on(&workers[0]);
	while (--started)
		pthread_join(workers[started].thread, NULL);
	free(buffers);

	if (fsync(md->self.fd))
		die_errno("cannot flush %s", md->self.name);
	return work.result;
}
