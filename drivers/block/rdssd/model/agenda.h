/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When each die next needs attention, as a tournament tree. A heap would do,
 * but the set of dies is fixed and suspension changes times in place, which a
 * tournament handles with one pass from leaf to root and no branches.
 */
#ifndef _RDSSD_AGENDA_H
#define _RDSSD_AGENDA_H

#include <rdssd/model.h>

struct rdssd_agenda_node {
	u64 time_ns;
	u32 die;
};

struct rdssd_agenda {
	struct rdssd_agenda_node *nodes;	/* [1] is the root, [leaves + die] a leaf */
	u32 leaves;				/* a power of two */
};

static inline void rdssd_agenda_init(struct rdssd_agenda *agenda)
{
	u32 i;

	for (i = 0; i < 2 * agenda->leaves; i++)
		agenda->nodes[i].time_ns = RDSSD_NEVER;
}

static inline void rdssd_agenda_set(struct rdssd_agenda *agenda, u32 die, u64 time_ns)
{
	struct rdssd_agenda_node *nodes = agenda->nodes;
	u32 at;

	for (at = agenda->leaves + die; ; at /= 2) {
		const struct rdssd_agenda_node *rival = &nodes[at ^ 1];

		nodes[at].time_ns = time_ns;
		nodes[at].die = die;
		if (at == 1)
			return;
		die = rival->time_ns < time_ns ? rival->die : die;
		time_ns = min(rival->time_ns, time_ns);
	}
}

static inline const struct rdssd_agenda_node *rdssd_agenda_first(const struct rdssd_agenda *agenda)
{
	return &agenda->nodes[1];
}

#endif
