/* SPDX-License-Identifier: GPL-2.0 */
/* The commands that the layers above give to the dies. */
#ifndef _RDSSD_OP_H
#define _RDSSD_OP_H

#include "nand/cells.h"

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
 * @link: in its pool, a lane, or a die's batch
 * @pool: where it belongs, which tells @done whose it is
 * @done: called when the die is finished with it. A read's data is decoded at
 *	  @ready_ns, which may lie ahead.
 * @sb: whose blocks it touches; NULL for the SLC blocks that hold the map
 * @row: the page within each block
 * @die: where it runs
 * @kind: an &enum rdssd_flash_kind
 * @lane: an &enum rdssd_lane
 * @tenant: who pays for it
 * @share: percent of die time that it claims: against the host, or a host program against reads
 * @planes: one bit a plane
 * @suspends: how often a program or erase was suspended
 * @failed: a medium error
 * @units: how many cross the channel
 * @retry_units: how many of them are read again at each retry step
 * @steps: senses after the first
 * @page_steps: retry steps, added up over its pages
 * @soft_units: how many units need soft decoding after the last step
 * @left_ns: what remains of a suspended operation
 * @queued_ns: when it joined its lane
 * @ready_ns: a program's data is not there before; see also @done
 * @internal_ns: how long it waited on internal work
 * @flash_ns: sense, transfer and decode without any waiting
 * @decoded_ns: when its first decode ended
 * @req: for a host read: the request that waits for it; NULL if it fills the read buffer
 * @address: for a relocation's read: the first of its addresses
 * @end_address: for a relocation's read: the end of its addresses
 * @sequence: for a program: the place in the write buffer at which its data begins
 * @order: for an owner that retires its operations in order, and clears @done
 *	   on those that have ended
 * @first_unit: for a host read: the first of the host's units that it reads
 */
struct rdssd_flash_op {
	struct list_head link;
	struct rdssd_op_pool *pool;
	void (*done)(struct rdssd_flash_op *op);
	struct rdssd_superblock *sb;
	u32 row;
	u16 die;
	u8 kind, lane, tenant, share, planes, suspends;
	bool failed;
	u16 units, retry_units, steps, page_steps;
	u32 soft_units, left_ns;
	u64 queued_ns, ready_ns, internal_ns, flash_ns, decoded_ns;
	union {
		struct rdssd_request *req;
		u64 sequence;
		struct {
			u32 address, end_address;
		};
	};
	union {
		struct list_head order;
		u32 first_unit;
	};
};

/* Each user of the flash has its own operations, so none can starve another. */
struct rdssd_op_pool {
	struct rdssd_flash_op *ops;
	struct list_head *free;		/* a stack, through link.next */
	u32 size, used;
};

void rdssd_op_pool_arrays(struct rdssd_op_pool *pool, u32 size, struct rdssd_arrays *arrays);
void rdssd_op_pool_init(struct rdssd_op_pool *pool);

static inline void rdssd_op_put(struct rdssd_flash_op *op)
{
	struct rdssd_op_pool *pool = op->pool;

	op->link.next = pool->free;
	pool->free = &op->link;
	pool->used--;
}

static inline bool rdssd_op_available(const struct rdssd_op_pool *pool)
{
	return pool->used < pool->size;
}

static inline struct rdssd_flash_op *rdssd_op_get(struct rdssd_op_pool *pool)
{
	struct rdssd_flash_op *op = list_entry(pool->free, struct rdssd_flash_op, link);

	rdssd_assert(rdssd_op_available(pool));
	pool->free = op->link.next;
	pool->used++;
	op->ready_ns = 0;
	return op;
}

#endif
