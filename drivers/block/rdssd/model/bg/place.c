// SPDX-License-Identifier: GPL-2.0
/*
 * Placement: the policy says which stream data goes to.
 *
 * Each of its own streams keeps a stripe open, so it gets as many as the drive
 * has stripes to spare, and none of them ever takes a reserved one. What cannot
 * go where the policy says goes to the usual stream and is counted, so no answer
 * can make a write or GC wait for ever.
 */
#include "bg/bg.h"

/* Give the policy as many of its streams as there are stripes to spare, and close the others. */
void rdssd_grant_streams(struct rdssd_bg *bg)
{
	struct rdssd_own_streams *own = &bg->ftl->own;
	u32 wanted = min(bg->policy->streams, own->most);

	own->granted = wanted ? min(wanted, rdssd_idle_stripes(bg->ftl)) : 0;
	for (own->busy = max(own->busy, own->granted); own->busy > own->granted; own->busy--) {
		struct rdssd_stream *stream = &bg->ftl->streams[RDSSD_STREAM_OWN + own->busy - 1];

		if (!rdssd_stream_close(stream) || stream->pool.used)
			break;
	}
}

/* Whether data could go to one of the policy's own streams now, or to that of promoted data. */
bool rdssd_stream_available(const struct rdssd_bg *bg, u32 id)
{
	const struct rdssd_ftl *ftl = bg->ftl;
	u64 promoted = (u64)ftl->in_use[RDSSD_USE_HOT] * rdssd_use_units(ftl, RDSSD_USE_HOT);

	if (id != RDSSD_STREAM_HOT &&
	    (id < RDSSD_STREAM_OWN || id >= RDSSD_STREAM_OWN + ftl->own.granted))
		return false;
	if (ftl->streams[id].stripe)
		return true;
	return !rdssd_short_of_stripes(ftl) &&
	       (id != RDSSD_STREAM_HOT || promoted << RDSSD_UNIT_SHIFT < bg->cfg->promote_limit);
}

static bool covers(const struct rdssd_placement *placement, u32 at)
{
	return at >= placement->first && at < placement->end;
}

/* The stream that @placement names, with an open stripe; or else @usual. *@units may shrink. */
static struct rdssd_stream *follow(struct rdssd_bg *bg, struct rdssd_placement *placement, u32 at,
				   u32 *units, u32 usual, bool may_promote)
{
	u32 id = placement->stream;
	struct rdssd_stream *stream;

	*units = min(*units, placement->end - at);
	if (id != usual &&
	    (!rdssd_stream_available(bg, id) || (id == RDSSD_STREAM_HOT && !may_promote))) {
		rdssd_count(bg->core, RDSSD_MISPLACED_BYTES,
			    (u64)(placement->end - at) << RDSSD_UNIT_SHIFT);
		placement->stream = usual;
	}
	stream = &bg->ftl->streams[placement->stream];
	if (placement->stream != usual && !stream->stripe)
		rdssd_stream_open(stream, stream->use);
	return stream;
}

/* The stream for the next *@units of the host's write @req. *@units may shrink. */
struct rdssd_stream *rdssd_place_write(struct rdssd_bg *bg, struct rdssd_placement *placement,
				       const struct rdssd_request *req, u32 *units)
{
	u32 unit = req->next_unit, count = *units;
	struct rdssd_stream *stream;

	if (!covers(placement, unit)) {
		placement->stream = bg->policy->place_write(bg->model, req, unit, &count);
		placement->first = unit;
		placement->end = unit + clamp_t(u32, count, 1, *units);
	}
	stream = follow(bg, placement, unit, units, RDSSD_STREAM_HOST, false);
	stream->lane = RDSSD_LANE_WRITE;
	stream->share = bg->cfg->write_share;
	return stream;
}

/* The stream for *@units, which may shrink, that a relocation read from @address for @unit. */
struct rdssd_stream *rdssd_place_moved(struct rdssd_bg *bg, u32 address, u32 unit, u32 *units)
{
	struct rdssd_placement *placement = &bg->relocation.placement;
	const struct rdssd_move *move = &bg->relocation.move;
	u32 page_units = bg->geo.page_units;
	struct rdssd_stream *stream;

	if (!bg->policy->place_moved || move->stream != &bg->ftl->streams[RDSSD_STREAM_MOVED])
		return move->stream;
	if (!covers(placement, address)) {
		struct rdssd_place place = rdssd_locate(bg->ftl, address);
		u32 column = place.die * bg->geo.planes + place.unit / page_units;
		struct rdssd_page from = rdssd_page_at(bg->ftl, place.stripe, column, place.row);
		u32 count = min(*units, page_units - address % page_units);

		placement->stream = bg->policy->place_moved(bg->model, move, &from, unit, count);
		placement->first = address;
		placement->end = address + count;
	}
	stream = follow(bg, placement, address, units, RDSSD_STREAM_MOVED, move->by_page);
	stream->lane = RDSSD_LANE_INTERNAL;
	stream->share = move->share;
	stream->tenant = move->tenant;
	return stream;
}
