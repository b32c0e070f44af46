// SPDX-License-Identifier: GPL-2.0
/* The tap on the flash, which measures and parks the dies' operations. See tap.h. */
#include <stdlib.h>

#include "common/util.h"
#include "model/tap.h"
#include "model/warm.h"

struct tap {
	struct rdssd_nand_tap hook;
	const struct rdssd_config *cfg;
	u64 asked_ns;			/* for the drive's own work, by tap_nominal_ns() */
	struct list_head *parked;	/* a list for each lane, or NULL */
};

static struct tap *tap_of(const struct rdssd_nand *nand)
{
	return container_of(nand->tap, struct tap, hook);
}

u32 tap_nominal_ns(const struct rdssd_config *cfg, const struct rdssd_flash_op *op)
{
	if (op->kind == RDSSD_FLASH_PROGRAM)
		return cfg->program_ns;
	if (op->kind == RDSSD_FLASH_ERASE)
		return cfg->erase_ns;
	return cfg->sense_setup_ns + 2 * cfg->sense_ns;
}

static bool take(struct rdssd_nand_tap *hook, struct rdssd_flash_op *op)
{
	struct tap *tap = container_of(hook, struct tap, hook);

	if (op->lane == RDSSD_LANE_INTERNAL)
		tap->asked_ns += tap_nominal_ns(tap->cfg, op);
	if (tap->parked)
		list_add_tail(&op->link, &tap->parked[op->lane]);
	return tap->parked;
}

void rdssd_warm_attach(struct rdssd_model *m)
{
	struct tap *tap = sim_zalloc(1, sizeof(*tap));

	tap->hook.take = take;
	tap->cfg = &m->cfg;
	m->nand.tap = &tap->hook;
}

void rdssd_warm_detach(struct rdssd_model *m)
{
	free(tap_of(&m->nand));
	m->nand.tap = NULL;
}

u64 rdssd_warm_asked_ns(const struct rdssd_model *m)
{
	return tap_of(&m->nand)->asked_ns;
}

static void park_all(struct list_head *ops, struct list_head *lanes)
{
	struct rdssd_flash_op *op, *later;

	list_for_each_entry_safe(op, later, ops, link)
		list_move_tail(&op->link, &lanes[op->lane]);
}

void tap_park(struct rdssd_nand *nand, struct list_head lanes[RDSSD_NR_LANES])
{
	for (struct rdssd_die *die = nand->dies; die < nand->dies + nand->geo.dies; die++) {
		struct rdssd_queue *queue;

		if (die->suspended)
			list_add(&die->suspended->link, &die->batch);
		die->suspended = NULL;
		park_all(&die->batch, lanes);
		for (queue = die->queues; die->waiting; queue++, die->waiting >>= 1) {
			park_all(&queue->lanes[RDSSD_LANE_WRITE], lanes);
			park_all(&queue->lanes[RDSSD_LANE_INTERNAL], lanes);
			queue->queued = 0;
		}
		die->busy = false;
		rdssd_event_tree_set(&nand->events, die - nand->dies, RDSSD_NEVER);
	}
	rdssd_assert(list_empty(&lanes[RDSSD_LANE_READ]));
	tap_of(nand)->parked = lanes;
}

void tap_unpark(struct rdssd_nand *nand)
{
	struct list_head *lanes = tap_of(nand)->parked;
	struct rdssd_flash_op *op, *later;

	tap_of(nand)->parked = NULL;
	for (u32 lane = 0; lane < RDSSD_NR_LANES; lane++) {
		list_for_each_entry_safe(op, later, &lanes[lane], link) {
			list_del(&op->link);
			rdssd_nand_submit(nand, op);
		}
	}
}
