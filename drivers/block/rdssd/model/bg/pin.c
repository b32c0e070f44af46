// SPDX-License-Identifier: GPL-2.0
/*
 * Ranges that the host has pinned in SLC, which reads faster and endures more.
 * What is written there later, or pushed out by GC, is moved back. Unpinned
 * data stays where it is until GC wants the room.
 */
#include "bg/bg.h"

/* The stripes that pins may take: twice their data, as GC waits for half garbage, plus one open. */
static u32 extra_stripes(const struct rdssd_bg *bg, u32 more_units)
{
	u64 units = more_units;
	u32 i;

	for (i = 0; i < bg->pins.count; i++)
		units += bg->pins.pin[i].end - bg->pins.pin[i].first;
	return units ? div_u64(2 * units, rdssd_use_units(bg->ftl, RDSSD_USE_PINNED)) + 1 : 0;
}

int rdssd_pin(struct rdssd_bg *bg, u32 first, u32 units, struct rdssd_error *err)
{
	const struct rdssd_geometry *geo = &bg->geo;
	struct rdssd_pins *pins = &bg->pins;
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
	bg->ftl->pinned_stripes = extra_stripes(bg, units);
	surplus = rdssd_surplus_stripes(bg->ftl, bg->nand->failed_dies);
	if (surplus < 0) {
		bg->ftl->pinned_stripes = extra_stripes(bg, 0);
		return rdssd_fail(err, -ENOSPC,
				  "pin: the spare space is %d stripes short of that; raise spare_percent",
				  -surplus);
	}
	pins->pin[pins->count++] = (struct rdssd_pin){ first, first + units, first, first + units };
	rdssd_wake(bg->core);
	return 0;
}

int rdssd_unpin(struct rdssd_bg *bg, u32 first, u32 units, struct rdssd_error *err)
{
	struct rdssd_pins *pins = &bg->pins;
	u32 i;

	for (i = 0; i < pins->count; i++) {
		if (pins->pin[i].first == first && pins->pin[i].end - first == units) {
			pins->pin[i] = pins->pin[--pins->count];
			bg->ftl->pinned_stripes = extra_stripes(bg, 0);
			pins->unpinned = bg->ftl->units_written;
			rdssd_wake(bg->core);
			return 0;
		}
	}
	return rdssd_fail(err, -ENOENT, "unpin: no such range is pinned");
}

/* Note that these units were written or moved, so the pinned ones must be brought back to SLC. */
void rdssd_pins_touch(struct rdssd_bg *bg, u32 unit, u32 units)
{
	struct rdssd_pin *pin;

	for (pin = bg->pins.pin; pin < bg->pins.pin + bg->pins.count; pin++) {
		u32 first = max(unit, pin->first), end = min(unit + units, pin->end);

		if (first >= end)
			continue;
		pin->stray_first = pin->stray_end ? min(pin->stray_first, first) : first;
		pin->stray_end = max(pin->stray_end, end);
		rdssd_wake_soon(bg->core);
	}
}

bool rdssd_pins_plan(struct rdssd_bg *bg, struct rdssd_move *move)
{
	struct rdssd_stream *stream = &bg->ftl->streams[RDSSD_STREAM_PINNED];
	struct rdssd_pin *pin;

	/* The open stripe was room that only the pins were entitled to. */
	if (!bg->pins.count && stream->stripe && rdssd_stream_close(stream))
		rdssd_wake(bg->core);
	if (!stream->stripe && rdssd_short_of_stripes(bg->ftl))
		return false;
	for (pin = bg->pins.pin; pin < bg->pins.pin + bg->pins.count; pin++) {
		if (!pin->stray_end)
			continue;
		*move = (struct rdssd_move){
			.cause = RDSSD_CAUSE_PIN,
			.logical = true,
			.next = pin->stray_first,
			.end = pin->stray_end,
			.stream = stream,
			.share = bg->cfg->gc_share,
		};
		pin->stray_end = 0;
		return true;
	}
	return false;
}
