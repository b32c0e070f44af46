/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When each die next needs attention, as a tournament tree. A heap would do,
 * but the set of dies is fixed and suspension changes times in place, which a
 * tournament handles with one pass from leaf to root and no branches.
 */
#ifndef _RDSSD_EVENT_TREE_H
#define _RDSSD_EVENT_TREE_H

#include <rdssd/model.h>

struct rdssd_die_event {
	u64 time_ns;
	u32 die;
};

struct rdssd_event_tree {
	struct rdssd_die_event *nodes;	/* [1] is the root, [leaves + die] a leaf */
	u32 leaves;				/* a power of two */
};

static inline void rdssd_event_tree_init(struct rdssd_event_tree *tree)
{
	u32 i;

	for (i = 0; i < 2 * tree->leaves; i++)
		tree->nodes[i].time_ns = RDSSD_NEVER;
}

static inline void rdssd_event_tree_set(struct rdssd_event_tree *tree, u32 die, u64 time_ns)
{
	struct rdssd_die_event *nodes = tree->nodes;
	u32 at;

	for (at = tree->leaves + die; ; at /= 2) {
		const struct rdssd_die_event *rival = &nodes[at ^ 1];

		nodes[at].time_ns = time_ns;
		nodes[at].die = die;
		if (at == 1)
			return;
		die = rival->time_ns < time_ns ? rival->die : die;
		time_ns = min(rival->time_ns, time_ns);
	}
}

static inline const struct rdssd_die_event *rdssd_first_event(const struct rdssd_event_tree *tree)
{
	return &tree->nodes[1];
}

#endif
