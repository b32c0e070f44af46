/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Background work: what the drive starts by itself. Two jobs run side by side.
 *
 * A relocation (relocate.c) gives valid units new addresses: for garbage
 * collection, for folding the SLC buffer, for read-hot or pinned data, and for the
 * pages that a policy migrates out of a block (migrate.c).
 *
 * A scrub (scrub.c) goes through a stripe row by row and changes no address:
 * it rewrites blocks into fresh ones, or patrols them.
 *
 * bg.c decides which comes next; the other files say what is due, and how it is done.
 */
#ifndef _RDSSD_BG_H
#define _RDSSD_BG_H

#include "bg/policy_ops.h"

struct rdssd_bg;

/* The bits of a superblock's claims. While it has one, its last reader pays for the work. */
#define RDSSD_CLAIM_BUSY	BIT(0)	/* a relocation or a scrub has it */
#define RDSSD_CLAIM_REWRITE	BIT(1)	/* it is queued for a rewrite */
#define RDSSD_CLAIM_PATROL	BIT(2)

enum rdssd_block_work { RDSSD_BLOCK_IDLE, RDSSD_BLOCK_DUE, RDSSD_BLOCK_COPYING };

/* A block's marks for page migration. */
#define RDSSD_MIGRATION_DUE		BIT(0)
#define RDSSD_MIGRATION_RUNS		BIT(1)

/**
 * struct rdssd_stripe_work - what background work knows of a stripe
 * @stripe: the stripe that this describes
 * @rewrite_link: in the queue of rewrites
 * @patrol_link: in the queue of patrols
 * @migration_link: in the queue of page migrations
 * @marks: the RDSSD_MIGRATION_ bits of each column
 * @blocks: an &enum rdssd_block_work for each column
 * @cause: an &enum rdssd_cause, for the queued rewrite
 * @urgent: its errors are near the limit of decoding
 * @demote: its read-hot data is to go back to native cells
 * @learnt: it has a place in the cache of reference voltages
 */
struct rdssd_stripe_work {
	struct rdssd_stripe *stripe;
	struct list_head rewrite_link, patrol_link, migration_link;
	u8 *marks, *blocks;
	u8 cause;
	bool urgent, demote, learnt;
};

/**
 * struct rdssd_move - what a relocation is to do
 * @cause: why the data is moved
 * @stripe: to empty and erase; NULL to move the range @next..@end only
 * @logical: that range is of the host's units, not of addresses
 * @one_block: only the page at @next of each row is moved
 * @by_page: only the pages that the policy selects from the marked blocks are
 * @next: the next address, or unit, to move
 * @end: the address, or unit, at which the move stops
 * @stream: where the data goes
 * @share: percent of die time
 * @tenant: who pays for it
 */
struct rdssd_move {
	enum rdssd_cause cause;
	struct rdssd_stripe *stripe;
	bool logical, one_block, by_page;
	u32 next, end;
	struct rdssd_stream *stream;
	u32 share, tenant;
};

/* A policy's answer for the units, or the addresses, from @first to @end. It is asked only once. */
struct rdssd_placement {
	u32 first, end;
	u32 stream;
};

/* The offsets of one policy's state within the arrays that all policies share. */
struct rdssd_policy_room {
	const struct rdssd_policy *policy;
	size_t state, stripe, block;
};

struct rdssd_relocation {
	struct rdssd_move move;
	bool active, erasing;
	bool gave_up;			/* for want of a stripe */
	struct rdssd_placement placement;
	u64 awaited[RDSSD_NR_STREAMS];	/* in each stream, the end of what it has placed there */
	struct rdssd_op_pool pool;
	struct list_head reading;	/* reads whose units have no new place yet */
	u64 started_ns, moved_units;
	u32 passed;			/* units of the stripe that it is done with */
	u32 granted;			/* of the room gained, what the host has been given */
	bool in_spell;
	u64 firmware_free_ns;		/* when the firmware is done with the units read so far */
};

/* A range that the host wants in SLC, and the part of it that may not be there. */
struct rdssd_pin {
	u32 first, end;
	u32 stray_first, stray_end;
};

struct rdssd_pins {
	struct rdssd_pin pin[RDSSD_MAX_PINS];
	u32 count;
	u64 unpinned;	/* the FTL's count of units written at the last unpinning */
};

/**
 * struct rdssd_scrub_ops - one kind of scrub
 * @next: fill in @op for step @cursor, and return 1; or return 0 if that step
 *	  has nothing to do, -EAGAIN if it waits for a wake, or -ENOENT past the last
 * @follow: turn a finished @op into the one that follows it, or return false
 * @finish: all steps are done; return true to go round again from step 0
 */
struct rdssd_scrub_ops {
	int (*next)(struct rdssd_bg *bg, u32 cursor, struct rdssd_flash_op *op);
	bool (*follow)(struct rdssd_bg *bg, struct rdssd_flash_op *op);
	bool (*finish)(struct rdssd_bg *bg);
};

struct rdssd_scrub {
	const struct rdssd_scrub_ops *ops;	/* NULL when idle */
	struct rdssd_stripe *stripe;
	struct rdssd_op_pool pool;
	u32 cursor, share;
	u32 usual_share;			/* before the policy has its say */
	u64 started_ns;
};

struct rdssd_bg {
	struct rdssd_core *core;
	const struct rdssd_config *cfg;
	struct rdssd_nand *nand;
	struct rdssd_ftl *ftl;
	struct rdssd_geometry geo;
	struct rdssd_nand_listener nand_listener;
	struct rdssd_ftl_listener ftl_listener;

	/* Handed down from the top. */
	const struct rdssd_policy *policy;
	struct rdssd_model *model;		/* only to be handed to the policy */
	struct rdssd_policy_room *rooms;	/* one for each policy */
	struct rdssd_policy_room all_rooms;	/* the sizes of all rooms together */
	bool power_off;
	bool host_overdue;			/* a request has waited too long */

	struct rdssd_stripe_work *work;
	u8 *block_work, *migration_marks;
	u8 *policy_state, *policy_stripes, *policy_blocks;
	struct list_head migration_queue;
	u32 migrations;				/* how many page migrations have ended */
	struct rdssd_relocation relocation;
	struct rdssd_move wanted;		/* a range to move next, if it has a stream */
	struct rdssd_scrub scrub;
	struct rdssd_pins pins;
	u64 room_target;			/* the room that GC keeps, as last planned */
	s64 last_write_ns;			/* the host's; negative if before a load */
	u64 cold_reads;				/* page reads since the last promotion */

	struct {
		struct list_head queue;
		struct rdssd_stripe *copy;	/* the free stripe on loan */
		struct rdssd_move_event report;
		u32 wear_cursor;
	} rewrite;

	struct {
		struct list_head queue;
		u64 not_before;			/* in the cells' count of host reads */
		u32 senses, steps;		/* per operation; operations per round */
		bool final;			/* the round that stalls the host */
		u32 learnt_stripes;
	} patrol;

	struct {
		u32 cursor;
		u64 oldest_s;
	} refresh;
};

/* bg.c */
void rdssd_bg_arrays(struct rdssd_bg *bg, struct rdssd_arrays *arrays);
void rdssd_bg_init(struct rdssd_bg *bg);
void rdssd_bg_run(struct rdssd_bg *bg, bool write_waits);
bool rdssd_bg_busy(const struct rdssd_bg *bg);

/* own.c */
void *rdssd_own_state(const struct rdssd_bg *bg, const struct rdssd_policy *policy);
void *rdssd_own_stripe(const struct rdssd_bg *bg, const struct rdssd_policy *policy,
		       const struct rdssd_stripe *stripe);
void *rdssd_own_block(const struct rdssd_bg *bg, const struct rdssd_policy *policy,
		      const struct rdssd_stripe *stripe, u32 column);
void rdssd_own_erase_block(struct rdssd_bg *bg, struct rdssd_stripe *stripe, u32 column);
void rdssd_own_erase_stripe(struct rdssd_bg *bg, struct rdssd_stripe *stripe);
void rdssd_move_ended(struct rdssd_bg *bg, const struct rdssd_move_event *event);

/* place.c */
void rdssd_grant_streams(struct rdssd_bg *bg);
bool rdssd_stream_available(const struct rdssd_bg *bg, u32 id);
struct rdssd_stream *rdssd_place_write(struct rdssd_bg *bg, struct rdssd_placement *placement,
				       const struct rdssd_request *req, u32 *units);
struct rdssd_stream *rdssd_place_moved(struct rdssd_bg *bg, u32 address, u32 unit, u32 *units);

/* migrate.c */
bool rdssd_sift_block(struct rdssd_bg *bg, struct rdssd_stripe *stripe, u32 column);
struct rdssd_stripe *rdssd_migration_next(struct rdssd_bg *bg);
void rdssd_migration_begin(struct rdssd_bg *bg, struct rdssd_stripe *stripe,
			   struct rdssd_move *move);
u32 rdssd_migration_planes(struct rdssd_bg *bg, const struct rdssd_place *place, u32 *units);
void rdssd_migration_end(struct rdssd_bg *bg, struct rdssd_stripe *stripe, bool gave_up);

/* gc.c */
bool rdssd_gc_can_take(const struct rdssd_bg *bg, const struct rdssd_stripe *stripe);
u64 rdssd_room_before_gc(const struct rdssd_bg *bg);
bool rdssd_gc_rests(struct rdssd_bg *bg);
bool rdssd_gc_plan(struct rdssd_bg *bg, struct rdssd_move *move, bool write_waits);

/* fold.c */
enum rdssd_stripe_use rdssd_host_stripe_use(const struct rdssd_bg *bg);
u64 rdssd_slc_size_bytes(const struct rdssd_bg *bg, u32 units);
bool rdssd_host_has_paused(struct rdssd_bg *bg, u64 ms);
bool rdssd_fold_plan(struct rdssd_bg *bg, struct rdssd_move *move);

/* promote.c */
void rdssd_promote_count(struct rdssd_bg *bg, u32 unit, u32 tenant, u64 reads);
bool rdssd_promote_plan(struct rdssd_bg *bg, struct rdssd_move *move);

/* pin.c */
int rdssd_pin(struct rdssd_bg *bg, u32 first, u32 units, struct rdssd_error *err);
int rdssd_unpin(struct rdssd_bg *bg, u32 first, u32 units, struct rdssd_error *err);
void rdssd_pins_touch(struct rdssd_bg *bg, u32 unit, u32 units);
bool rdssd_pins_plan(struct rdssd_bg *bg, struct rdssd_move *move);

/* relocate.c */
void rdssd_move_stripe(struct rdssd_bg *bg, struct rdssd_move *move, struct rdssd_stripe *stripe,
		       enum rdssd_cause cause);
bool rdssd_move_request(struct rdssd_bg *bg, const struct rdssd_move *move);
void rdssd_relocation_begin(struct rdssd_bg *bg);
void rdssd_relocation_run(struct rdssd_bg *bg);
void rdssd_recycle(struct rdssd_bg *bg, struct rdssd_stripe *stripe);

/* reclaim.c */
void rdssd_reclaim_init(struct rdssd_bg *bg);

/* refresh.c */
void rdssd_refresh_restart(struct rdssd_bg *bg);
void rdssd_refresh_scan(struct rdssd_bg *bg);

/* rewrite.c */
extern const struct rdssd_scrub_ops rdssd_copy_ops, rdssd_erase_ops;
void rdssd_rewrite_block(struct rdssd_bg *bg, struct rdssd_stripe *stripe, u32 column,
			 enum rdssd_cause cause);
void rdssd_rewrite_stripe(struct rdssd_bg *bg, struct rdssd_stripe *stripe, enum rdssd_cause cause);
void rdssd_rewrite_hasten(struct rdssd_bg *bg, struct rdssd_stripe *stripe);
void rdssd_wear_level(struct rdssd_bg *bg, const struct rdssd_stripe *erased);
bool rdssd_rewrite_begin(struct rdssd_bg *bg);

/* patrol.c */
extern const struct rdssd_scrub_ops rdssd_patrol_ops;
void rdssd_patrol_reset(struct rdssd_bg *bg, struct rdssd_stripe *stripe);
void rdssd_patrol_due(struct rdssd_bg *bg, struct rdssd_stripe *stripe, u64 reads);
bool rdssd_patrol_begin(struct rdssd_bg *bg);

/* map_rewrite.c */
extern const struct rdssd_scrub_ops rdssd_map_rewrite_ops;
void rdssd_map_was_read(struct rdssd_bg *bg);
bool rdssd_map_rewrite_begin(struct rdssd_bg *bg);

/* scrub.c */
u32 rdssd_scrub_share(const struct rdssd_bg *bg, const struct rdssd_stripe *stripe, u32 share);
bool rdssd_scrub_is_urgent(const struct rdssd_bg *bg);
void rdssd_scrub_begin(struct rdssd_bg *bg, const struct rdssd_scrub_ops *ops,
		       struct rdssd_stripe *stripe, u32 share);
void rdssd_scrub_claim(struct rdssd_bg *bg, u32 share);
void rdssd_scrub_run(struct rdssd_bg *bg);

static inline struct rdssd_stripe_work *rdssd_work(const struct rdssd_bg *bg,
						   const struct rdssd_stripe *stripe)
{
	return &bg->work[stripe->sb.index];
}

static inline bool rdssd_stripe_busy(const struct rdssd_stripe *stripe)
{
	return stripe->sb.claims & RDSSD_CLAIM_BUSY;
}

/* Whether a relocation may empty @stripe: it is full, all in flash, and no other job has it. */
static inline bool rdssd_stripe_movable(const struct rdssd_stripe *stripe)
{
	return stripe->state == RDSSD_STRIPE_FULL && !rdssd_stripe_busy(stripe) &&
	       stripe->durable == stripe->sb.written;
}

/* Whether @stripe can be erased with nothing to move. */
static inline bool rdssd_stripe_is_garbage(const struct rdssd_stripe *stripe)
{
	return !stripe->valid && rdssd_stripe_movable(stripe);
}

/* Whether pages may be migrated out of @stripe: it has data, which the host has not pinned. */
static inline bool rdssd_can_migrate(const struct rdssd_stripe *stripe)
{
	return stripe->sb.written && stripe->use != RDSSD_USE_PINNED;
}

static inline struct rdssd_stripe *rdssd_migrated_stripe(const struct rdssd_bg *bg,
							 const struct rdssd_move *move)
{
	return &bg->ftl->stripes[(move->end - 1) / bg->geo.stripe_units];
}

static inline bool rdssd_bg_is_held(const struct rdssd_bg *bg)
{
	return bg->core->due_ns[RDSSD_TIMER_HOLD] != RDSSD_NEVER || bg->power_off;
}

static inline bool rdssd_gc_runs(const struct rdssd_bg *bg)
{
	return bg->relocation.active && bg->relocation.move.cause == RDSSD_CAUSE_GC;
}

/* The room that GC has gained in its running spell, and not yet given to the host. */
static inline u32 rdssd_spell_gain(const struct rdssd_bg *bg)
{
	const struct rdssd_relocation *job = &bg->relocation;

	return job->in_spell ? job->passed - job->moved_units - job->granted : 0;
}

/* The units that the host may write now: see gc.c. */
static inline u32 rdssd_write_allowance(const struct rdssd_bg *bg)
{
	u64 room;

	if (!rdssd_gc_runs(bg))
		return U32_MAX;
	room = rdssd_room(bg->ftl) + bg->relocation.passed - rdssd_spell_gain(bg);
	return min_t(u64, room - min(room, bg->room_target), U32_MAX);
}

/* The time at which the host will have gone @ms without a write. */
static inline u64 rdssd_pause_ns(const struct rdssd_bg *bg, u64 ms)
{
	return max_t(s64, bg->last_write_ns + (s64)(ms * NSEC_PER_MSEC), 0);
}

static inline bool rdssd_written_within(const struct rdssd_bg *bg, u64 ms)
{
	return bg->last_write_ns && bg->core->now_ns < rdssd_pause_ns(bg, ms);
}

/* The counters of flash writes stand in the order of the causes. */
static inline enum rdssd_counter rdssd_cause_counter(enum rdssd_cause cause)
{
	return RDSSD_GC_WRITE_BYTES + (int)cause;
}

#endif
