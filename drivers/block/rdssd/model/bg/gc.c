// SPDX-License-Identifier: GPL-2.0
/*
 * Garbage collection: when it runs, and which stripe is its victim.
 *
 * GC keeps a fixed amount of room, and starts a little before that is reached. A
 * victim counts as room piece by piece, as its valid units find new places, and
 * the host may use whatever is beyond the target. So writes go on in step with
 * GC, evenly, and do not wait for whole stripes to come free.
 *
 * With gc_spell, GC instead rests until the host has only gc_lead left. It then
 * gains that much room at full speed, and hands it over in one piece, as firmware
 * does that updates its map in batches. A write that finds no room waits for that.
 */
#include "bg/bg.h"

/* Stripes looked at: in the best bucket by greedy, in each bucket by cost-benefit. */
#define GREEDY_WINDOW		32
#define COST_BENEFIT_WINDOW	4
/* The part of a stripe by which GC starts early. */
#define LEAD_DIVISOR		8
/* After so long without a write, GC does not wait for its next spell. */
#define IDLE_MS			10

/* Garbage gained for the reading and writing that it costs, times the age of the data. */
static u64 benefit(const struct rdssd_bg *bg, const struct rdssd_stripe *stripe)
{
	u64 age = min(bg->ftl->units_written - stripe->opened, 1ULL << 40) + 1;
	u32 garbage = rdssd_stripe_garbage(bg->ftl, stripe);

	if (bg->cfg->gc_policy == RDSSD_GC_GREEDY)
		return garbage;
	/* A valid unit costs twice: a read and a write. The ratio has 16 bits of fraction. */
	return age * div_u64((u64)garbage << 16, 2 * stripe->valid + 1);
}

/*
 * Pinned data gives up its room only when half of it has been overwritten, or
 * may have been unpinned, or all else fails. It is moved back afterwards, so any
 * looser rule could keep an idle drive busy for ever.
 */
static bool is_candidate(const struct rdssd_bg *bg, const struct rdssd_stripe *stripe,
			 bool last_resort)
{
	return rdssd_stripe_movable(stripe) &&
	       (stripe->use != RDSSD_USE_PINNED || stripe->valid <= stripe->appended / 2 ||
		stripe->opened < bg->pins.unpinned || last_resort);
}

/* Whether a policy may make @stripe the victim of GC. */
bool rdssd_gc_can_take(const struct rdssd_bg *bg, const struct rdssd_stripe *stripe)
{
	return is_candidate(bg, stripe, false) && rdssd_stripe_garbage(bg->ftl, stripe);
}

static struct rdssd_stripe *ask_policy(struct rdssd_bg *bg, struct rdssd_stripe *usual)
{
	struct rdssd_stripe *chosen = bg->policy->victim(bg->model, usual);

	return chosen && rdssd_gc_can_take(bg, chosen) ? chosen : usual;
}

static struct rdssd_stripe *pick_victim(struct rdssd_bg *bg, bool last_resort)
{
	bool greedy = bg->cfg->gc_policy == RDSSD_GC_GREEDY;
	struct rdssd_stripe *stripe, *best = NULL;
	u64 best_benefit = 0;
	u32 bucket;

	for (bucket = 0; bucket < RDSSD_VALID_BUCKETS && !(greedy && best); bucket++) {
		u32 window = greedy ? GREEDY_WINDOW : COST_BENEFIT_WINDOW;

		list_for_each_entry(stripe, &bg->ftl->buckets[bucket], link) {
			if (!is_candidate(bg, stripe, last_resort))
				continue;
			if (!best || benefit(bg, stripe) > best_benefit) {
				best = stripe;
				best_benefit = benefit(bg, stripe);
			}
			if (!--window)
				break;
		}
	}
	return best;
}

u64 rdssd_room_before_gc(const struct rdssd_bg *bg)
{
	u64 start = rdssd_room_target(bg->ftl) + bg->geo.stripe_units / LEAD_DIVISOR;
	u64 room = rdssd_room(bg->ftl);

	return rdssd_short_of_stripes(bg->ftl) ? 0 : room - min(room, start);
}

/* Whether other work waits for the relocation to end, or for its stripe. */
static bool holds_up_others(const struct rdssd_bg *bg)
{
	return bg->relocation.move.stripe->sb.claims != RDSSD_CLAIM_BUSY || bg->pins.count ||
	       bg->wanted.stream || !list_empty(&bg->migration_queue);
}

/* End or begin a spell of the running GC, if it is time. True while GC rests between two. */
bool rdssd_gc_rests(struct rdssd_bg *bg)
{
	struct rdssd_relocation *job = &bg->relocation;

	if (job->in_spell && job->firmware_free_ns > bg->core->now_ns) {
		rdssd_wake_at(bg->core, job->firmware_free_ns);
		return true;
	}
	if (job->in_spell && rdssd_spell_gain(bg) < bg->cfg->gc_spell >> RDSSD_UNIT_SHIFT)
		return false;
	job->granted = job->passed - job->moved_units;
	job->in_spell = false;
	job->in_spell = rdssd_write_allowance(bg) <= bg->cfg->gc_lead >> RDSSD_UNIT_SHIFT ||
			holds_up_others(bg) || rdssd_host_has_paused(bg, IDLE_MS);
	return !job->in_spell && job->move.next < job->move.end;
}

bool rdssd_gc_plan(struct rdssd_bg *bg, struct rdssd_move *move, bool write_waits)
{
	struct rdssd_stripe *victim;

	bg->room_target = rdssd_room_target(bg->ftl);
	if (rdssd_room_before_gc(bg))
		return false;
	victim = pick_victim(bg, false);
	if (victim && bg->policy->victim)
		victim = ask_policy(bg, victim);
	if (!victim && !bg->ftl->streams[RDSSD_STREAM_HOST].stripe && write_waits)
		victim = pick_victim(bg, true);
	if (victim)
		rdssd_move_stripe(bg, move, victim, RDSSD_CAUSE_GC);
	return victim;
}
