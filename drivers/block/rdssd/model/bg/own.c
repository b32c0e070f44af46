// SPDX-License-Identifier: GPL-2.0
/* The policies' own state, and the news of erases and moves that the one in force is given. */
#include <linux/string.h>

#include "bg/bg.h"

static const struct rdssd_policy_room *room_of(const struct rdssd_bg *bg,
					       const struct rdssd_policy *policy)
{
	const struct rdssd_policy_room *room = bg->rooms;

	while (room->policy && room->policy != policy)
		room++;
	rdssd_assert(room->policy);
	return room;
}

static u8 *of_stripe(const struct rdssd_bg *bg, const struct rdssd_stripe *stripe)
{
	return bg->policy_stripes + stripe->sb.index * bg->all_rooms.stripe;
}

static u8 *of_block(const struct rdssd_bg *bg, const struct rdssd_stripe *stripe, u32 column)
{
	return bg->policy_blocks +
	       (stripe->sb.index * bg->geo.stripe_blocks + column) * bg->all_rooms.block;
}

void *rdssd_own_state(const struct rdssd_bg *bg, const struct rdssd_policy *policy)
{
	return bg->policy_state + room_of(bg, policy)->state;
}

void *rdssd_own_stripe(const struct rdssd_bg *bg, const struct rdssd_policy *policy,
		       const struct rdssd_stripe *stripe)
{
	return of_stripe(bg, stripe) + room_of(bg, policy)->stripe;
}

void *rdssd_own_block(const struct rdssd_bg *bg, const struct rdssd_policy *policy,
		      const struct rdssd_stripe *stripe, u32 column)
{
	return of_block(bg, stripe, column) + room_of(bg, policy)->block;
}

/* The block in @column is about to be erased, or to give way to a fresh copy. */
void rdssd_own_erase_block(struct rdssd_bg *bg, struct rdssd_stripe *stripe, u32 column)
{
	if (bg->policy->erased)
		bg->policy->erased(bg->model, stripe, column);
	memset(of_block(bg, stripe, column), 0, bg->all_rooms.block);
	rdssd_work(bg, stripe)->marks[column] = 0;
}

void rdssd_own_erase_stripe(struct rdssd_bg *bg, struct rdssd_stripe *stripe)
{
	u32 column;

	for (column = 0; column < bg->geo.stripe_blocks; column++)
		rdssd_own_erase_block(bg, stripe, column);
	memset(of_stripe(bg, stripe), 0, bg->all_rooms.stripe);
}

void rdssd_move_ended(struct rdssd_bg *bg, const struct rdssd_move_event *event)
{
	struct rdssd_observer *observer = &bg->core->observer;

	if (observer->move)
		observer->move(observer->context, event);
	if (bg->policy->moved)
		bg->policy->moved(bg->model, event);
}
