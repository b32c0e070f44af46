/* SPDX-License-Identifier: GPL-2.0 */
/* Dies, channels and the operations that queue for them. */
#ifndef _RDSSD_FLASH_H
#define _RDSSD_FLASH_H

#include "agenda.h"

#define RDSSD_MAX_PLANES	8
#define RDSSD_MAX_BITS		4
#define RDSSD_STALL_SHARE	100
#define RDSSD_ALL_TENANTS	((1U << RDSSD_MAX_TENANTS) - 1)

struct rdssd_stripe;

enum rdssd_flash_kind {
	RDSSD_FLASH_READ,
	RDSSD_FLASH_SCAN,	/* a sense whose bits are counted on the die */
	RDSSD_FLASH_PROGRAM,
	RDSSD_FLASH_ERASE,
};

enum rdssd_lane {
	RDSSD_LANE_READ,
	RDSSD_LANE_WRITE,
	RDSSD_LANE_INTERNAL,
	RDSSD_NR_LANES
};

/**
 * struct rdssd_flash_op - one command to one die, for one or more of its planes
 * @link: in a pool, a lane, or a die's batch
 * @done: called when the die is finished with it. A read's data is decoded at
 *	  @ready_ns, which may lie ahead.
 * @req: the host request that waits for this read, if any
 * @stripe: whose blocks it touches; NULL for the SLC blocks that hold the map
 * @row: the page within each block
 * @die: where it runs
 * @kind: an &enum rdssd_flash_kind
 * @lane: an &enum rdssd_lane
 * @tenant: the slot of whoever pays for it
 * @share: percent of die time that internal work claims against the host
 * @planes: one bit a plane
 * @units: how many cross the channel
 * @retry_units: how many of them are read again at each retry step
 * @soft_units: how many soft decodes that leaves
 * @steps: senses after the first
 * @suspends: how often a program or erase was suspended
 * @failed: a medium error
 * @left_ns: what remains of a suspended operation
 * @address: the first of those that the mover read and has yet to place
 * @end_address: the end of them
 * @queued_ns: when it joined its lane
 * @ready_ns: a program's data is not there before; see also @done
 * @internal_ns: how long it waited on internal work
 * @flash_ns: sense, transfer and decode without any waiting
 * @decoded_ns: when its first decode ended
 * @order: for an owner that retires its operations in order, and clears @done
 *	   to mark those that have ended
 */
struct rdssd_flash_op {
	struct list_head link;
	void (*done)(struct rdssd_model *m, struct rdssd_flash_op *op);
	struct rdssd_request *req;
	struct rdssd_stripe *stripe;
	u32 row;
	u16 die;
	u8 kind, lane, tenant, share, planes;
	u16 units, retry_units, steps;
	u8 suspends;
	bool failed;
	u32 soft_units, left_ns;
	u32 address, end_address;
	u64 queued_ns, ready_ns, internal_ns, flash_ns, decoded_ns;
	struct list_head order;
};

/* Each user of the flash has its own operations, so none can starve another. */
struct rdssd_op_pool {
	struct rdssd_flash_op *ops;
	struct list_head *free;		/* a stack, through link.next */
	u32 size, used;
};

/* The progress of the read that a die is on. */
struct rdssd_sensing {
	u32 sense_ns;
	u32 step;
	u32 short_steps;	/* retry steps that run with a shorter precharge */
	u32 cut_percent;	/* by how much shorter */
	bool pipelined;
};

#define RDSSD_REUSE_SLOTS	16

/* What one tenant has waiting at one die. */
struct rdssd_queue {
	struct list_head lanes[RDSSD_NR_LANES];
	s64 host_owed_ns, reads_owed_ns;	/* see die.c */
	u64 served_ns;				/* see isolation.c */
	u32 queued;
};

struct rdssd_die {
	struct list_head batch;			/* running together; empty when idle */
	struct rdssd_flash_op *suspended;
	struct rdssd_sensing sensing;
	u64 *channel_free_ns;
	u64 started_ns;				/* the batch */
	u64 array_ns;				/* a program's data has arrived */
	u64 end_ns;				/* its next event */
	u64 free_ns;				/* the next batch cannot start before */
	u64 cache_free_ns;			/* its cache register is emptied */
	u64 host_ns, internal_ns;
	u64 fair_ns;				/* served_ns of the tenant last chosen */
	u32 waiting;				/* a bit for each tenant with a queue */
	u8 lane, tenant, share;			/* of the batch */
	bool busy;
	bool failed;				/* it gets no further operation */
	u8 reused_steps[RDSSD_REUSE_SLOTS];	/* see retry.c */
	struct rdssd_queue queues[RDSSD_MAX_TENANTS];
};

struct rdssd_flash {
	struct rdssd_die *dies;
	u64 *channel_free_ns;
	struct rdssd_agenda agenda;
	u64 soft_decoder_free_ns;
	u32 unit_transfer_q8;			/* ns x 256 */
	u32 stalled;				/* a bit for each tenant that is */
	u64 stall_began_ns, stalled_ns;
};

/* die.c */
void rdssd_flash_init(struct rdssd_model *m);
void rdssd_flash_submit(struct rdssd_model *m, struct rdssd_flash_op *op);
void rdssd_flash_event(struct rdssd_model *m, u32 die);
void rdssd_flash_stall(struct rdssd_model *m, u32 tenants);

/* isolation.c */
u32 rdssd_tenant_enter(struct rdssd_model *m, u64 id);
void rdssd_tenant_leave(struct rdssd_model *m, const struct rdssd_request *req);
u32 rdssd_tenant_behind(const struct rdssd_die *die, u32 tenants);

/* sense.c */
u32 rdssd_sense_ns(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 row);
void rdssd_sense_prefetch(const struct rdssd_model *m, const struct rdssd_flash_op *op);
u64 rdssd_sense_start(struct rdssd_model *m, struct rdssd_die *die);
u64 rdssd_sense_step(struct rdssd_model *m, struct rdssd_die *die);

static inline void rdssd_op_put(struct rdssd_op_pool *pool, struct rdssd_flash_op *op)
{
	op->link.next = pool->free;
	pool->free = &op->link;
	pool->used--;
}

static inline void rdssd_op_pool_init(struct rdssd_op_pool *pool)
{
	pool->used = pool->size;
	while (pool->used)
		rdssd_op_put(pool, &pool->ops[pool->used - 1]);
}

static inline bool rdssd_op_available(const struct rdssd_op_pool *pool)
{
	return pool->used < pool->size;
}

/* The pool must have one available. */
static inline struct rdssd_flash_op *rdssd_op_get(struct rdssd_op_pool *pool)
{
	struct rdssd_flash_op *op = list_entry(pool->free, struct rdssd_flash_op, link);

	pool->free = op->link.next;
	pool->used++;
	op->req = NULL;
	op->ready_ns = 0;
	return op;
}

static inline u32 rdssd_transfer_ns(const struct rdssd_flash *flash, u32 units)
{
	return (u64)units * flash->unit_transfer_q8 >> 8;
}

/* Take a turn of @ns, no sooner than @from_ns, on something that serves in order. */
static inline u64 rdssd_book(u64 *free_ns, u64 from_ns, u64 ns)
{
	*free_ns = max(*free_ns, from_ns) + ns;
	return *free_ns;
}

#endif
