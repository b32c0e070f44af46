/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The flash translation layer: where each of the host's units is.
 *
 * Space is handed out by the stripe. An address counts 4 KiB units through a
 * page, the planes of a die, the dies, the rows of a stripe, and then the
 * stripes. It names a place in a stripe rather than a physical block, so a
 * block can be swapped for a copy of itself without a change to the map.
 */
#ifndef _RDSSD_FTL_H
#define _RDSSD_FTL_H

#include "core/table.h"
#include "nand/nand.h"

#define RDSSD_VALID_BUCKETS	64
#define RDSSD_MAX_OWN_STREAMS	8

enum rdssd_stripe_state {
	RDSSD_STRIPE_FREE,
	RDSSD_STRIPE_OPEN,
	RDSSD_STRIPE_FULL,
	RDSSD_STRIPE_RETIRED,	/* its blocks stand in for bad ones */
};

/* What a stripe's cells are used for. All but the first hold fewer bits. */
enum rdssd_stripe_use {
	RDSSD_USE_NATIVE,
	RDSSD_USE_SLC,
	RDSSD_USE_HOT,
	RDSSD_USE_PINNED,
	RDSSD_NR_USES
};

/**
 * struct rdssd_stripe - a superblock, as the unit of allocation and of garbage collection
 * @link: in the free list, or when full in the bucket for its valid count
 * @by_use: among the stripes of its use, oldest first
 * @size: units that it can hold
 * @durable: how many of its written units have left the write buffer
 * @appended: how many of its written units held data, rather than padding
 * @valid: how many of its units are still mapped
 * @skipped: how many were left out as their die has failed; they are not garbage
 * @bucket_floor: the lowest @valid of its bucket
 * @wear: erases of its most worn block
 * @state: an &enum rdssd_stripe_state
 * @use: an &enum rdssd_stripe_use
 * @opened: the FTL's count of units written when it was opened
 * @sb: its flash
 */
struct rdssd_stripe {
	struct list_head link, by_use;
	u32 size, durable, appended, valid, skipped, bucket_floor;
	u32 wear;
	u8 state, use;
	u64 opened;
	struct rdssd_superblock sb;
};

enum rdssd_stream_id {
	RDSSD_STREAM_HOST,
	RDSSD_STREAM_MOVED,	/* what GC, folding and reclaim put into native cells */
	RDSSD_STREAM_HOT,
	RDSSD_STREAM_PINNED,
	RDSSD_STREAM_OWN,	/* the first of a policy's own, which take any data */
	RDSSD_NR_STREAMS = RDSSD_STREAM_OWN + RDSSD_MAX_OWN_STREAMS
};

/* A write stream. Units are placed in order, and programmed a die's worth at a time. */
struct rdssd_stream {
	struct rdssd_ftl *ftl;
	struct rdssd_stripe *stripe;	/* open, or NULL */
	struct rdssd_op_pool pool;
	struct list_head programs;	/* in flight, oldest first */
	u32 issued;			/* units of the open stripe sent to flash */
	u64 placed, programmed;		/* units, since the drive was made or loaded */
	u64 sequence;			/* where in the write buffer those not yet sent begin */
	bool buffered;			/* it can take the host's writes */
	u8 use;				/* of its stripes, unless the opener says otherwise */
	u8 lane, tenant, share;		/* of its programs */
};

/*
 * The write buffer is a ring. The host's units enter it in sequence, whichever stream they go to,
 * and leave it in the same order. So @programmed stops at the oldest that is not yet in flash.
 */
struct rdssd_buffer {
	u64 placed, programmed;
};

/* How many of a policy's own streams there are. */
struct rdssd_own_streams {
	u32 most;			/* the most that any policy asks for */
	u32 granted;			/* to the policy in force, as the spare space allows */
	u32 busy;			/* the granted, and any that have yet to be closed */
};

/* Which chunks of the map a DRAM-less drive has at hand. */
struct rdssd_map_cache {
	u8 *cached;
	u32 *ring;			/* in the order of their loading */
	u32 size, used, next;
	u64 reads;			/* since the map was last rewritten */
};

struct rdssd_bad_blocks {
	u32 *by_column;
	u32 count;
	u32 stripes_owed;		/* to replace bad blocks: the most of any column */
	u32 stripes_given;
	bool read_only;
};

/* How the FTL reports upwards: a block has failed a program, and is to be copied out. */
struct rdssd_ftl_listener {
	void (*bad_block)(struct rdssd_ftl_listener *listener, struct rdssd_stripe *stripe,
			  u32 column);
};

struct rdssd_ftl {
	struct rdssd_core *core;
	const struct rdssd_config *cfg;
	struct rdssd_nand *nand;
	struct rdssd_ftl_listener *listener;
	struct rdssd_geometry geo;

	struct rdssd_table l2p;
	struct rdssd_table p2l;		/* an entry counts only if l2p agrees */
	struct rdssd_table_pool tables;
	struct rdssd_map_cache map_cache;
	bool damaged;			/* some unit may be lost */

	struct rdssd_stripe *stripes;
	struct list_head free;
	u32 nr_free;			/* counting the one on loan to a rewrite */
	u32 pinned_stripes;		/* of the spare, that pinned data may come to take */
	struct list_head buckets[RDSSD_VALID_BUCKETS + 1];
	struct list_head by_use[RDSSD_NR_USES];
	u32 in_use[RDSSD_NR_USES];	/* stripes */
	u32 valid[RDSSD_NR_USES];	/* units */
	u64 units_written;
	struct rdssd_bad_blocks bad;

	struct rdssd_buffer buffer;
	struct rdssd_own_streams own;
	struct rdssd_stream streams[RDSSD_NR_STREAMS];
};

/* An address, taken apart. */
struct rdssd_place {
	struct rdssd_stripe *stripe;
	u32 offset;		/* units into the stripe */
	u32 row, die;
	u32 unit;		/* into the pages of that die and row */
};

/* One page of the block in @column. Its @type is its row modulo the bits per cell. */
struct rdssd_page {
	struct rdssd_stripe *stripe;
	u32 column, row, wordline, type;
};

/* ftl.c */
void rdssd_ftl_arrays(struct rdssd_ftl *ftl, struct rdssd_arrays *arrays);
int rdssd_ftl_init(struct rdssd_ftl *ftl);
void rdssd_ftl_free_tables(struct rdssd_ftl *ftl);

/* prefill.c */
u64 rdssd_prefill_tables(const struct rdssd_ftl *ftl);
int rdssd_prefill(struct rdssd_ftl *ftl);

/* prefill_random.c */
int rdssd_prefill_random(struct rdssd_ftl *ftl, u32 units);

/* stream.c */
void rdssd_stream_open(struct rdssd_stream *stream, enum rdssd_stripe_use use);
u32 rdssd_stream_write(struct rdssd_stream *stream, u32 unit, u32 count,
		       enum rdssd_counter counter);
u32 rdssd_stream_write_at_once(struct rdssd_stream *stream, u32 unit, u32 count);
bool rdssd_stream_flush(struct rdssd_stream *stream);
bool rdssd_stream_close(struct rdssd_stream *stream);
bool rdssd_stream_hand_over(struct rdssd_stream *from, struct rdssd_stream *to);

/* buffer.c */
void rdssd_buffer_release(struct rdssd_ftl *ftl);
void rdssd_buffer_push_stragglers(struct rdssd_ftl *ftl);
bool rdssd_buffer_flush(struct rdssd_ftl *ftl);

/* page.c */
struct rdssd_page rdssd_page_at(const struct rdssd_ftl *ftl, const struct rdssd_stripe *stripe,
				u32 column, u32 row);
u32 rdssd_page_valid(const struct rdssd_ftl *ftl, const struct rdssd_page *page);
bool rdssd_type_matters(const struct rdssd_ftl *ftl, const struct rdssd_stripe *stripe, u32 column,
			u32 row);
u32 rdssd_worst_page(const struct rdssd_ftl *ftl, const struct rdssd_stripe *stripe, u32 column,
		     u32 first, u32 end, struct rdssd_reading *worst);

/* stripe.c */
u32 rdssd_use_bits(const struct rdssd_ftl *ftl, enum rdssd_stripe_use use);
u32 rdssd_use_units(const struct rdssd_ftl *ftl, enum rdssd_stripe_use use);
int rdssd_surplus_stripes(const struct rdssd_ftl *ftl, u32 failed_dies);
u32 rdssd_idle_stripes(const struct rdssd_ftl *ftl);
u64 rdssd_room_target(const struct rdssd_ftl *ftl);
struct rdssd_stripe *rdssd_stripe_borrow(struct rdssd_ftl *ftl, bool most_worn);
void rdssd_stripe_return(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe);
struct rdssd_stripe *rdssd_stripe_open(struct rdssd_ftl *ftl, enum rdssd_stripe_use use);
void rdssd_stripe_close(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe);
void rdssd_stripe_invalidate(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe, u32 units);
void rdssd_stripe_erase_block(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe, u32 column);
void rdssd_stripe_swap_block(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe,
			     struct rdssd_stripe *copy, u32 column);
void rdssd_stripe_recount_wear(const struct rdssd_ftl *ftl, struct rdssd_stripe *stripe);
void rdssd_stripe_recycle(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe);

/* map.c */
void rdssd_map_set(struct rdssd_ftl *ftl, u32 unit, u32 address, u32 count);
u32 rdssd_map_append(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe, u32 unit, u32 count);
u32 rdssd_map_owner(const struct rdssd_ftl *ftl, u32 address, u32 *count);
u32 rdssd_map_valid_planes(const struct rdssd_ftl *ftl, u32 address, u32 count, u32 *units);
bool rdssd_map_cache_miss(struct rdssd_ftl *ftl, u32 chunk);

/* lost.c */
bool rdssd_unit_lost(const struct rdssd_ftl *ftl, u32 unit, u32 *count);
bool rdssd_unreadable(const struct rdssd_ftl *ftl, u32 address, u32 *count);
u32 rdssd_unit_origin(const struct rdssd_ftl *ftl, u32 unit);
u32 rdssd_lose_units(struct rdssd_ftl *ftl, u32 unit, u32 units);

/* retire.c */
void rdssd_retire_programmed(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe, u32 column);
void rdssd_retire_erased(struct rdssd_ftl *ftl, struct rdssd_block *block, u32 column);
void rdssd_retire_run(struct rdssd_ftl *ftl);

static inline struct rdssd_stripe *rdssd_stripe_of(const struct rdssd_superblock *sb)
{
	return container_of((struct rdssd_superblock *)sb, struct rdssd_stripe, sb);
}

/* Whether only the reserved stripes are free, which are for emptying a stripe and for a rewrite. */
static inline bool rdssd_short_of_stripes(const struct rdssd_ftl *ftl)
{
	return ftl->nr_free <= RDSSD_RESERVED_STRIPES;
}

/* Whether any unit might be unreadable. Usually none can be, and no single one needs a check. */
static inline bool rdssd_some_may_be_unreadable(const struct rdssd_ftl *ftl)
{
	return unlikely(ftl->damaged || !ftl->cfg->protection);
}

/* The units that @stream can take before it needs another stripe. */
static inline u32 rdssd_stream_room(const struct rdssd_stream *stream)
{
	return stream->stripe ? stream->stripe->size - stream->stripe->sb.written : 0;
}

/* The units that @stream has placed, but not yet sent to flash. */
static inline u32 rdssd_stream_tail(const struct rdssd_stream *stream)
{
	return stream->stripe ? stream->stripe->sb.written - stream->issued : 0;
}

/* The units of room that emptying @stripe would gain. */
static inline u32 rdssd_stripe_garbage(const struct rdssd_ftl *ftl,
				       const struct rdssd_stripe *stripe)
{
	return ftl->geo.stripe_units - stripe->valid - stripe->skipped;
}

/* The units that can be written before GC has to make room, counting the reserve. */
static inline u64 rdssd_room(const struct rdssd_ftl *ftl)
{
	u64 room = (u64)ftl->nr_free * ftl->geo.stripe_units +
		   rdssd_stream_room(&ftl->streams[RDSSD_STREAM_HOST]) +
		   rdssd_stream_room(&ftl->streams[RDSSD_STREAM_MOVED]);
	u32 i;

	for (i = 0; i < ftl->own.granted; i++)
		room += rdssd_stream_room(&ftl->streams[RDSSD_STREAM_OWN + i]);
	return room;
}

static inline u32 rdssd_address(const struct rdssd_ftl *ftl, const struct rdssd_stripe *stripe,
				u32 offset)
{
	return stripe->sb.index * ftl->geo.stripe_units + offset;
}

static inline struct rdssd_place rdssd_locate(const struct rdssd_ftl *ftl, u32 address)
{
	const struct rdssd_geometry *geo = &ftl->geo;
	u32 offset = address % geo->stripe_units;
	u32 in_row = offset % geo->row_units;

	return (struct rdssd_place){
		.stripe = &ftl->stripes[address / geo->stripe_units],
		.offset = offset,
		.row = offset / geo->row_units,
		.die = in_row / geo->die_units,
		.unit = in_row % geo->die_units,
	};
}

/* The planes that hold @count units from @unit of a die's row. */
static inline u32 rdssd_plane_mask(const struct rdssd_ftl *ftl, u32 unit, u32 count)
{
	u32 shift = __ffs(ftl->geo.page_units);

	return (2U << ((unit + count - 1) >> shift)) - (1U << (unit >> shift));
}

#endif
