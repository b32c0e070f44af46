// SPDX-License-Identifier: GPL-2.0
/*
 * Ranges that the host has pinned in SLC, which reads faster and endures more.
 * What is written there later, or pushed out by GC, is moved back. Unpinned
 * data stays where it is until GC wants the room.
 */
#include "state.h"

/* GC leaves a pinned stripe alone until it is half garbage, and one more is open. */
static u32 extra_stripes(const struct rdssd_model *m, u32 more_units)
{
	u64 units = more_units;
	u32 i;

	for (i = 0; i < m->pins.count; i++)
		units += m->pins.pin[i].end - m->pins.pin[i].first;
	return units ? div_u64(2 * units, rdssd_use_units(m, RDSSD_USE_PINNED)) + 1 : 0;
}

int rdssd_model_pin(struct rdssd_model *m, u32 first, u32 units, struct rdssd_error *err)
{
	const struct rdssd_geometry *geo = &m->geo;
	struct rdssd_pins *pins = &m->pins;
	int surplus;
	u32 i;

	if (!units || first >= geo->user_units || units > geo->user_units - first)
		return rdssd_fail(err, -EINVAL, "pin: the range is empty, or not within the drive");
	for (i = 0; i < pins->count; i++)
		if (first < pins->pin[i].end && pins->pin[i].first < first + units)
			return rdssd_fail(err, -EEXIST, "pin: the range overlaps a pinned one");
	if (pins->count == RDSSD_MAX_PINS)
		return rdssd_fail(err, -ENOSPC, "pin: at most %u ranges can be pinned",
				  RDSSD_MAX_PINS);
	pins->stripes = extra_stripes(m, units);
	surplus = rdssd_surplus_stripes(m, m->faults.failed_dies);
	if (surplus < 0) {
		pins->stripes = extra_stripes(m, 0);
		return rdssd_fail(err, -ENOSPC,
				  "pin: the spare space is %d stripes short of that; raise spare_percent",
				  -surplus);
	}
	pins->pin[pins->count++] = (struct rdssd_pin){ first, first + units, first, first + units };
	rdssd_chores_due(m);
	return 0;
}

int rdssd_model_unpin(struct rdssd_model *m, u32 first, u32 units, struct rdssd_error *err)
{
	struct rdssd_pins *pins = &m->pins;
	u32 i;

	for (i = 0; i < pins->count; i++) {
		if (pins->pin[i].first == first && pins->pin[i].end - first == units) {
			pins->pin[i] = pins->pin[--pins->count];
			pins->stripes = extra_stripes(m, 0);
			pins->unpinned = m->ftl.units_written;
			rdssd_chores_due(m);
			return 0;
		}
	}
	return rdssd_fail(err, -ENOENT, "unpin: no such range is pinned");
}

u32 rdssd_model_pins(const struct rdssd_model *m, struct rdssd_range ranges[RDSSD_MAX_PINS])
{
	const struct rdssd_pin *pin = m->pins.pin;
	u32 i;

	for (i = 0; i < m->pins.count; i++)
		ranges[i] = (struct rdssd_range){ pin[i].first, pin[i].end - pin[i].first };
	return m->pins.count;
}

/* These units may no longer be in SLC. */
void rdssd_pins_touch(struct rdssd_model *m, u32 unit, u32 units)
{
	struct rdssd_pin *pin;

	for (pin = m->pins.pin; pin < m->pins.pin + m->pins.count; pin++) {
		u32 first = max(unit, pin->first), end = min(unit + units, pin->end);

		if (first >= end)
			continue;
		pin->stray_first = pin->stray_end ? min(pin->stray_first, first) : first;
		pin->stray_end = max(pin->stray_end, end);
		rdssd_chores_later(m);
	}
}

bool rdssd_pins_plan(struct rdssd_model *m, struct rdssd_move *move)
{
	struct rdssd_stream *stream = &m->ftl.pinned;
	struct rdssd_pin *pin;

	/* The open stripe was room that only the pins were entitled to. */
	if (!m->pins.count && stream->stripe && rdssd_stream_close(m, stream))
		rdssd_chores_due(m);
	if (!stream->stripe && m->ftl.spare <= RDSSD_RESERVED_STRIPES)
		return false;
	for (pin = m->pins.pin; pin < m->pins.pin + m->pins.count; pin++) {
		if (!pin->stray_end)
			continue;
		*move = (struct rdssd_move){
			.cause = RDSSD_CAUSE_PIN,
			.logical = true,
			.next = pin->stray_first,
			.end = pin->stray_end,
			.stream = stream,
			.share = m->cfg.gc_share,
		};
		pin->stray_end = 0;
		return true;
	}
	return false;
}
