/* SPDX-License-Identifier: GPL-2.0 */
/* A die and its queues, and the calls between the files of nand/. */
#ifndef _RDSSD_DIE_H
#define _RDSSD_DIE_H

#include "nand/op.h"

/* The progress of the read that a die is on. */
struct rdssd_sensing {
	u32 sense_ns;
	u32 step;
	u32 short_steps;	/* retry steps that run with a shorter precharge */
	u32 cut_percent;	/* by how much shorter */
	bool pipelined;
};

#define RDSSD_REUSE_GROUPS	16

/* What one tenant has waiting at one die. */
struct rdssd_queue {
	struct list_head lanes[RDSSD_NR_LANES];
	s64 host_owed_ns, reads_owed_ns;	/* see die.c */
	u64 served_ns;				/* die time of all the tenant's operations */
	u32 queued;
};

struct rdssd_die {
	struct list_head batch;			/* running together; empty when idle */
	struct rdssd_flash_op *suspended;
	struct rdssd_sensing sensing;
	u64 *channel_free_ns;
	u64 started_ns;				/* when the batch began */
	u64 array_ns;				/* when a program's data has arrived */
	u64 end_ns;				/* the time of its next event */
	u64 free_ns;				/* the next batch cannot start before */
	u64 cache_free_ns;			/* when its cache register is emptied */
	u64 host_ns, internal_ns;
	u64 fair_ns;				/* served_ns of the tenant last chosen */
	u32 waiting;				/* a bit for each tenant with a queue */
	u8 lane, tenant, share;			/* of the batch */
	bool busy;
	bool failed;				/* it gets no further operation */
	u8 reused_steps[RDSSD_REUSE_GROUPS];	/* see retry.c */
	struct rdssd_queue queues[RDSSD_MAX_TENANTS];
};

struct rdssd_nand;

/* sense.c */
void rdssd_sense_prefetch(const struct rdssd_nand *nand, const struct rdssd_flash_op *op);
u64 rdssd_sense_start(struct rdssd_nand *nand, struct rdssd_die *die);
u64 rdssd_sense_step(struct rdssd_nand *nand, struct rdssd_die *die);

/* retry.c */
u32 rdssd_precharge_cut(const struct rdssd_nand *nand, const struct rdssd_block *block);
u32 rdssd_last_step_errors(const struct rdssd_nand *nand, const struct rdssd_block *block,
			   u32 wordline, u64 stress);
bool rdssd_short_retry_works(const struct rdssd_nand *nand, const struct rdssd_block *block,
			     u32 wordline, u64 stress);
u32 rdssd_reuse_voltages(const struct rdssd_nand *nand, struct rdssd_die *die,
			 const struct rdssd_block *block, u32 steps);

/* cells.c and retention.c */
u32 rdssd_wordline_gain(const struct rdssd_nand *nand, const struct rdssd_block *block,
			u32 wordline);
u32 rdssd_retention_factor(u64 age_s);
u32 rdssd_log2(u64 gain);

#endif
