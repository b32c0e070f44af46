// SPDX-License-Identifier: GPL-2.0
#include "bulk_write.h"
#include "util.h"

void refill_tables(struct rdssd_model *m)
{
	for (u32 wanted = rdssd_model_tables_wanted(m); wanted; wanted--)
		rdssd_model_add_table(m, sim_resize(NULL, 1, RDSSD_TABLE_BYTES));
}

static bool is_garbage(const struct rdssd_stripe *stripe)
{
	return !stripe->valid && rdssd_stripe_movable(stripe);
}

u64 bulk_write_room(struct rdssd_model *m)
{
	const struct rdssd_stripe *open = m->ftl.host.stripe, *stripe;
	u64 stripes = m->ftl.spare - min(m->ftl.spare, RDSSD_RESERVED_STRIPES + 1U);

	if (!open)
		return 0;
	if (open->use != RDSSD_USE_NATIVE || rdssd_slc_host_use(m) != RDSSD_USE_NATIVE)
		return open->size - open->written;
	list_for_each_entry(stripe, &m->ftl.buckets[0], link)
		stripes += is_garbage(stripe);
	return open->size - open->written + stripes * m->geo.stripe_units;
}

/* What GC would do when the host has no stripe to go on to. */
static void collect_garbage(struct rdssd_model *m)
{
	struct rdssd_stripe *stripe, *later;

	list_for_each_entry_safe(stripe, later, &m->ftl.buckets[0], link) {
		if (m->ftl.spare > RDSSD_RESERVED_STRIPES)
			return;
		if (is_garbage(stripe))
			rdssd_stripe_recycle(m, stripe);
	}
}

void bulk_write(struct rdssd_model *m, u32 unit, u32 units)
{
	struct rdssd_stream *stream = &m->ftl.host;

	rdssd_count_write(m, RDSSD_USER_WRITE_BYTES, units);
	while (units) {
		struct rdssd_stripe *stripe;
		u32 count;

		if (!stream->stripe) {
			collect_garbage(m);
			rdssd_stream_open(m, stream, RDSSD_USE_NATIVE);
			collect_garbage(m);
		}
		stripe = stream->stripe;
		refill_tables(m);
		rdssd_retention_stamp(m, stripe, stream->issued);
		count = rdssd_map_append(m, stripe, unit, units);
		unit += count;
		units -= count;

		/* All that was waiting for a program counts as programmed. */
		stream->placed += count;
		stream->retired += stripe->written - stream->issued;
		stripe->durable += stripe->written - stream->issued;
		stream->issued = stripe->written;
		if (stripe->written == stripe->size)
			rdssd_stream_close(m, stream);
	}
}
