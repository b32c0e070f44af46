/* SPDX-License-Identifier: GPL-2.0 */
/* The whole state of a model, and the helpers that all its parts use. */
#ifndef _RDSSD_STATE_H
#define _RDSSD_STATE_H

#include <linux/errno.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/math64.h>
#include <linux/time64.h>

#include "faults.h"
#include "upkeep.h"

/*
 * What can fall due, besides the dies. The first four are stages at which
 * requests wait for a time that is already known, in order of that time.
 */
enum rdssd_timer {
	RDSSD_TIMER_DONE,	/* completes */
	RDSSD_TIMER_FETCHED,	/* has its data from flash, and goes on to the firmware */
	RDSSD_TIMER_RECEIVED,	/* has crossed the link, and goes on to the write buffer */
	RDSSD_TIMER_ARRIVAL,	/* starts, or goes on after a map read */
	RDSSD_NR_STAGES,
	RDSSD_TIMER_CHORES = RDSSD_NR_STAGES,	/* whoever waits may be able to go on */
	RDSSD_TIMER_IDLE,	/* work that waits for a pause may begin */
	RDSSD_TIMER_HOLD,	/* the host's hold on internal work ends */
	RDSSD_TIMER_REFRESH,
	RDSSD_TIMER_POLICY,
	RDSSD_NR_TIMERS
};

struct rdssd_tenant {
	struct rdssd_tenant_info info;
	u64 seen_ns;
	u32 requests;
	bool used;
};

struct rdssd_host {
	struct list_head stages[RDSSD_NR_STAGES];
	struct list_head finished;	/* for rdssd_model_run() to return */
	struct list_head readers;	/* wait for a flash operation */
	struct list_head intake;	/* wait for the write buffer, in order */
	struct list_head syncing;	/* wait for the write buffer to drain */
	struct rdssd_op_pool pool;
	u64 firmware_free_ns, link_in_free_ns, link_out_free_ns;
	u64 link_byte_q16;		/* ns x 2^16 */
	u32 requests;
	u32 least_tail_bytes;		/* no request has less to send after its firmware's turn */
};

struct rdssd_model {
	u64 now_ns;
	u64 due_ns[RDSSD_NR_TIMERS];
	struct rdssd_geometry geo;
	struct rdssd_host host;
	struct rdssd_flash flash;
	struct rdssd_cells cells;
	struct rdssd_ftl ftl;
	struct rdssd_map_cache map_cache;
	struct rdssd_mover mover;
	struct rdssd_sweeper sweeper;
	struct rdssd_pins pins;
	struct rdssd_faults faults;
	struct rdssd_tenant tenants[RDSSD_MAX_TENANTS];
	const struct rdssd_policy *policy;
	struct rdssd_policy_state policy_state;
	struct rdssd_observer observer;
	u64 array_bytes;
	struct rdssd_config cfg;
	struct rdssd_stats stats;
};

/* A physical address, taken apart. */
struct rdssd_place {
	struct rdssd_stripe *stripe;
	u32 offset;		/* units into the stripe */
	u32 row, die;
	u32 unit;		/* into the pages of that die and row */
};

/* settings.c */
__printf(3, 4) int rdssd_fail(struct rdssd_error *err, int error, const char *format, ...);

/* request.c */
void rdssd_host_init(struct rdssd_model *m);
void rdssd_request_stage(struct rdssd_model *m, struct rdssd_request *req, enum rdssd_timer stage,
			 u64 time_ns);
void rdssd_request_event(struct rdssd_model *m, enum rdssd_timer stage);
struct rdssd_request *rdssd_request_done(struct rdssd_model *m);
void rdssd_request_finish(struct rdssd_model *m, struct rdssd_request *req);

static inline u64 rdssd_link_ns(const struct rdssd_host *host, u64 bytes)
{
	return bytes * host->link_byte_q16 >> 16;
}

static inline bool rdssd_request_covers(const struct rdssd_request *req, u32 unit)
{
	u64 start = (u64)unit << RDSSD_UNIT_SHIFT;

	return start >= req->offset_bytes &&
	       start + RDSSD_UNIT_BYTES <= req->offset_bytes + req->length_bytes;
}

/* read.c */
void rdssd_read_start(struct rdssd_model *m, struct rdssd_request *req);
void rdssd_read_resume(struct rdssd_model *m);

/* write.c */
void rdssd_write_received(struct rdssd_model *m, struct rdssd_request *req);
void rdssd_write_resume(struct rdssd_model *m);

static inline u64 *rdssd_config_field(struct rdssd_config *cfg, const struct rdssd_setting *setting)
{
	return (u64 *)((char *)cfg + setting->offset);
}

static inline void rdssd_count(struct rdssd_model *m, enum rdssd_counter counter, u64 n)
{
	m->stats.counter[counter] += n;
}

/* Every flash write goes through here, so that the causes add up. */
static inline void rdssd_count_write(struct rdssd_model *m, enum rdssd_counter cause, u32 units)
{
	rdssd_count(m, cause, (u64)units << RDSSD_UNIT_SHIFT);
	rdssd_count(m, RDSSD_NAND_WRITE_BYTES, (u64)units << RDSSD_UNIT_SHIFT);
}

/* The counters of flash writes stand in the order of the causes. */
static inline enum rdssd_counter rdssd_cause_counter(enum rdssd_cause cause)
{
	return RDSSD_GC_WRITE_BYTES + (int)cause;
}

/* Have the waiting parts look again, from the event loop rather than by recursion. */
static inline void rdssd_chores_due(struct rdssd_model *m)
{
	m->due_ns[RDSSD_TIMER_CHORES] = m->now_ns;
}

/* Likewise for one that has used up its slice, which costs the firmware a moment. */
static inline void rdssd_chores_later(struct rdssd_model *m)
{
	u64 *due_ns = &m->due_ns[RDSSD_TIMER_CHORES];

	*due_ns = min_t(u64, *due_ns, m->now_ns + NSEC_PER_USEC);
}

static inline void rdssd_retention_tick(struct rdssd_model *m)
{
	if (unlikely(m->now_ns - m->cells.ticked_ns >= RDSSD_RETENTION_TICK_NS))
		rdssd_retention_catch_up(m);
}

static inline bool rdssd_work_is_held(const struct rdssd_model *m)
{
	return m->due_ns[RDSSD_TIMER_HOLD] != RDSSD_NEVER || m->faults.power_off;
}

static inline u32 rdssd_address(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
				u32 offset)
{
	return stripe->index * m->geo.stripe_units + offset;
}

static inline struct rdssd_place rdssd_locate(const struct rdssd_model *m, u32 address)
{
	const struct rdssd_geometry *geo = &m->geo;
	u32 offset = address % geo->stripe_units;
	u32 in_row = offset % geo->row_units;

	return (struct rdssd_place){
		.stripe = &m->ftl.stripes[address / geo->stripe_units],
		.offset = offset,
		.row = offset / geo->row_units,
		.die = in_row / geo->die_units,
		.unit = in_row % geo->die_units,
	};
}

/* The planes that hold @count units from @unit of a die's row. */
static inline u32 rdssd_plane_mask(const struct rdssd_model *m, u32 unit, u32 count)
{
	u32 shift = __ffs(m->geo.page_units);

	return (2U << ((unit + count - 1) >> shift)) - (1U << (unit >> shift));
}

static inline u32 rdssd_row_wordline(const struct rdssd_model *m,
				     const struct rdssd_stripe *stripe, u32 row)
{
	return row / (stripe->bits * (u32)m->cfg.sub_blocks);
}

/* The units on one wordline, through all blocks of the stripe. */
static inline u32 rdssd_layer_units(const struct rdssd_model *m, const struct rdssd_stripe *stripe)
{
	return m->geo.row_units * stripe->bits * (u32)m->cfg.sub_blocks;
}

static inline u32 *rdssd_wordline_counter(const struct rdssd_model *m,
					  const struct rdssd_stripe *stripe, u32 slot, u32 wordline)
{
	return &stripe->wordline_reads[wordline * m->geo.stripe_blocks + slot];
}

/* Reads disturb every wordline of the block but their own, and the adjacent ones more. */
static inline u64 rdssd_wordline_stress(const struct rdssd_model *m,
					const struct rdssd_stripe *stripe, u32 slot, u32 wordline)
{
	const u32 *own = rdssd_wordline_counter(m, stripe, slot, wordline);
	u64 adjacent = (u64)*(own - m->geo.stripe_blocks) + *(own + m->geo.stripe_blocks);

	return stripe->blocks[slot].reads - *own +
	       (adjacent * m->cells.adjacent_gain >> RDSSD_GAIN_SHIFT);
}

static inline void rdssd_wordline_disturb(struct rdssd_model *m, struct rdssd_stripe *stripe,
					  u32 slot, u32 wordline, u64 reads)
{
	u32 *own = rdssd_wordline_counter(m, stripe, slot, wordline);

	stripe->blocks[slot].reads += reads;
	*own = min_t(u64, *own + reads, U32_MAX);
}

/* A block, with the figures that it caches brought up to date. */
static inline struct rdssd_block *rdssd_block(struct rdssd_model *m,
					      const struct rdssd_stripe *stripe, u32 slot)
{
	struct rdssd_block *block = &stripe->blocks[slot];

	if (unlikely(block->epoch != m->cells.epoch))
		rdssd_block_update(m, stripe, block);
	return block;
}

/* The errors that age adds to a page, were its wordline typical. */
static inline u32 rdssd_page_retention(struct rdssd_model *m, const struct rdssd_stripe *stripe,
				       u32 slot, u32 row)
{
	const struct rdssd_block *block = rdssd_block(m, stripe, slot);

	if (likely(stripe->nr_cohorts <= 1))
		return block->retention;
	return rdssd_retention_errors(block, rdssd_page_age_s(m, stripe, slot, row));
}

#endif
