// SPDX-License-Identifier: GPL-2.0
/* The list of policies, and the room for their state. The build finds a new one by itself. */
#include "state.h"

/* What the profile's own settings say, and nothing more. */
static const struct rdssd_policy baseline = { .name = "baseline" };

static const struct rdssd_policy *const policies[] = {
	&baseline,
#define RDSSD_LIST_POLICIES
#include "rdssd-policies.h"
};

const struct rdssd_policy *rdssd_policy(u64 index)
{
	return index < ARRAY_SIZE(policies) ? policies[index] : NULL;
}

/* Any policy can take over at any time, so the layers below are told what all of them need. */
void rdssd_policy_arrays(struct rdssd_model *m, struct rdssd_arrays *arrays)
{
	struct rdssd_policy_room room = {};
	u32 streams = 0, i;

	rdssd_array(arrays, m->bg.rooms, ARRAY_SIZE(policies) + 1);
	for (i = 0; (room.policy = rdssd_policy(i)); i++) {
		if (m->bg.rooms)
			m->bg.rooms[i] = room;
		room.state += round_up(room.policy->state_bytes, sizeof(u64));
		room.stripe += round_up(room.policy->stripe_bytes, sizeof(u64));
		room.block += round_up(room.policy->block_bytes, sizeof(u64));
		streams = max(streams, room.policy->streams);
	}
	m->bg.all_rooms = room;
	m->ftl.own.most = min_t(u32, streams, RDSSD_MAX_OWN_STREAMS);
}
