// SPDX-License-Identifier: GPL-2.0
/*
 * The FTL's invariants. Each call checks one chunk of the map, or counts a
 * slice of one stripe, so the drive can run between calls. A count that spans
 * calls is compared only if the stripe stayed as it was.
 */
#include "layers.h"

#define CHECK_UNITS	4096U

static int check_chunk(const struct rdssd_model *m, u32 chunk, struct rdssd_error *err)
{
	u32 unit = chunk * RDSSD_CHUNK_UNITS;
	u32 end = unit + min(RDSSD_CHUNK_UNITS, m->geo.user_units - unit);
	u32 count;

	for (; unit < end; unit += count) {
		struct rdssd_place place;
		u32 address;

		count = end - unit;
		address = rdssd_table_get_run(&m->ftl.l2p, unit, &count);
		if (!rdssd_is_address(address))
			continue;
		if (address / m->geo.stripe_units >= m->geo.stripes)
			return rdssd_fail(err, -EUCLEAN, "unit %u maps past the flash", unit);
		place = rdssd_locate(&m->ftl, address);
		count = min(count, m->geo.stripe_units - place.offset);
		if (rdssd_table_get_run(&m->ftl.p2l, address, &count) != unit)
			return rdssd_fail(err, -EUCLEAN, "unit %u and address %u disagree", unit,
					  address);
		if (place.offset + count > place.stripe->sb.written)
			return rdssd_fail(err, -EUCLEAN, "unit %u maps to unwritten flash", unit);
	}
	return 0;
}

static u32 count_valid(const struct rdssd_model *m, u32 address, u32 end)
{
	u32 valid = 0, count;

	for (; address < end; address += count) {
		count = end - address;
		if (rdssd_map_owner(&m->ftl, address, &count) != RDSSD_UNMAPPED)
			valid += count;
	}
	return valid;
}

static int check_stripe_state(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			      struct rdssd_error *err)
{
	bool open = stripe->state == RDSSD_STRIPE_OPEN;
	u32 streams = 0, i;

	for (i = 0; i < RDSSD_NR_STREAMS; i++)
		streams += m->ftl.streams[i].stripe == stripe;
	if (stripe->valid + stripe->skipped > stripe->sb.written ||
	    stripe->durable > stripe->sb.written || stripe->sb.written > stripe->size ||
	    stripe->valid < stripe->bucket_floor)
		return rdssd_fail(err, -EUCLEAN, "stripe %u: its counts are out of order",
				  stripe->sb.index);
	if ((stripe->state == RDSSD_STRIPE_FREE && stripe->sb.written) || open != streams)
		return rdssd_fail(err, -EUCLEAN, "stripe %u: its state is wrong", stripe->sb.index);
	return 0;
}

/* Count a slice of @stripe's valid units. Returns -EAGAIN until all of them have been counted. */
static int check_stripe(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			struct rdssd_check *check, struct rdssd_error *err)
{
	u32 end = min(check->offset + CHECK_UNITS, stripe->sb.written);

	if (!check->offset) {
		check->counted = 0;
		check->valid = stripe->valid;
		check->written = stripe->sb.written;
		check->opened = stripe->opened;
	}
	if (check->valid == stripe->valid && check->written == stripe->sb.written &&
	    check->opened == stripe->opened) {
		check->counted += count_valid(m, rdssd_address(&m->ftl, stripe, check->offset),
					      rdssd_address(&m->ftl, stripe, end));
		check->offset = end;
		if (end < stripe->sb.written)
			return -EAGAIN;
		if (check->counted != stripe->valid)
			return rdssd_fail(err, -EUCLEAN, "stripe %u: %u units are valid, not %u",
					  stripe->sb.index, check->counted, stripe->valid);
	}
	check->offset = 0;
	return check_stripe_state(m, stripe, err);
}

static int check_totals(const struct rdssd_model *m, struct rdssd_error *err)
{
	const struct rdssd_ftl *ftl = &m->ftl;
	bool emptying = m->bg.relocation.active && m->bg.relocation.move.stripe;
	u32 stripes = ftl->nr_free + ftl->bad.stripes_given, i;
	u64 bytes = 0;

	for (i = 0; i < RDSSD_NR_USES; i++)
		stripes += ftl->in_use[i];
	if (stripes != m->geo.stripes)
		return rdssd_fail(err, -EUCLEAN, "%u of %u stripes are accounted for", stripes,
				  m->geo.stripes);
	if (ftl->nr_free + emptying < RDSSD_RESERVED_STRIPES)
		return rdssd_fail(err, -EUCLEAN, "the reserve is down to %u stripes", ftl->nr_free);

	for (i = RDSSD_USER_WRITE_BYTES; i <= RDSSD_MAP_WRITE_BYTES; i++)
		bytes += m->core.stats.counter[i];
	if (bytes != m->core.stats.counter[RDSSD_NAND_WRITE_BYTES])
		return rdssd_fail(err, -EUCLEAN, "flash writes by cause do not add up");
	return 0;
}

int rdssd_model_check(struct rdssd_model *m, struct rdssd_check *check, struct rdssd_error *err)
{
	u32 chunks = m->ftl.l2p.nr_chunks;
	int error;

	if (check->step < chunks)
		error = check_chunk(m, check->step, err);
	else if (check->step - chunks < m->geo.stripes)
		error = check_stripe(m, &m->ftl.stripes[check->step - chunks], check, err);
	else
		return check_totals(m, err);
	if (error)
		return error;
	check->step++;
	return -EAGAIN;
}
