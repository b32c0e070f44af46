// SPDX-License-Identifier: GPL-2.0
/*
 * The FTL's invariants. Each call checks one chunk of the map, or counts a
 * slice of one stripe, so the drive can run between calls. A count that spans
 * calls is compared only if the stripe stayed as it was.
 */
#include "state.h"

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
		place = rdssd_locate(m, address);
		count = min(count, m->geo.stripe_units - place.offset);
		if (rdssd_table_get_run(&m->ftl.p2l, address, &count) != unit)
			return rdssd_fail(err, -EUCLEAN, "unit %u and address %u disagree", unit,
					  address);
		if (place.offset + count > place.stripe->written)
			return rdssd_fail(err, -EUCLEAN, "unit %u maps to unwritten flash", unit);
	}
	return 0;
}

static u32 count_valid(const struct rdssd_model *m, u32 address, u32 end)
{
	u32 valid = 0, count;

	for (; address < end; address += count) {
		count = end - address;
		if (rdssd_map_owner(m, address, &count) != RDSSD_UNMAPPED)
			valid += count;
	}
	return valid;
}

static int check_stripe_state(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			      struct rdssd_error *err)
{
	const struct rdssd_ftl *ftl = &m->ftl;
	bool open = stripe->state == RDSSD_STRIPE_OPEN;
	bool streamed = stripe == ftl->host.stripe || stripe == ftl->moved.stripe ||
			stripe == ftl->hot.stripe || stripe == ftl->pinned.stripe;

	if (stripe->valid + stripe->skipped > stripe->written ||
	    stripe->durable > stripe->written || stripe->written > stripe->size ||
	    stripe->valid < stripe->bucket_floor)
		return rdssd_fail(err, -EUCLEAN, "stripe %u: its counts are out of order",
				  stripe->index);
	if ((stripe->state == RDSSD_STRIPE_FREE && stripe->written) || open != streamed)
		return rdssd_fail(err, -EUCLEAN, "stripe %u: its state is wrong", stripe->index);
	return 0;
}

/* Returns -EAGAIN until the whole stripe has been counted. */
static int check_stripe(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			struct rdssd_check *check, struct rdssd_error *err)
{
	u32 end = min(check->offset + CHECK_UNITS, stripe->written);

	if (!check->offset) {
		check->counted = 0;
		check->valid = stripe->valid;
		check->written = stripe->written;
		check->opened = stripe->opened;
	}
	if (check->valid == stripe->valid && check->written == stripe->written &&
	    check->opened == stripe->opened) {
		check->counted += count_valid(m, rdssd_address(m, stripe, check->offset),
					      rdssd_address(m, stripe, end));
		check->offset = end;
		if (end < stripe->written)
			return -EAGAIN;
		if (check->counted != stripe->valid)
			return rdssd_fail(err, -EUCLEAN, "stripe %u: %u units are valid, not %u",
					  stripe->index, check->counted, stripe->valid);
	}
	check->offset = 0;
	return check_stripe_state(m, stripe, err);
}

static int check_totals(const struct rdssd_model *m, struct rdssd_error *err)
{
	const struct rdssd_ftl *ftl = &m->ftl;
	bool emptying = m->mover.active && m->mover.move.stripe;
	u32 stripes = ftl->spare + m->faults.stripes_given, i;
	u64 bytes = 0;

	for (i = 0; i < RDSSD_NR_USES; i++)
		stripes += ftl->in_use[i];
	if (stripes != m->geo.stripes)
		return rdssd_fail(err, -EUCLEAN, "%u of %u stripes are accounted for", stripes,
				  m->geo.stripes);
	if (ftl->spare + emptying < RDSSD_RESERVED_STRIPES)
		return rdssd_fail(err, -EUCLEAN, "the reserve is down to %u stripes", ftl->spare);

	for (i = RDSSD_USER_WRITE_BYTES; i <= RDSSD_MAP_WRITE_BYTES; i++)
		bytes += m->stats.counter[i];
	if (bytes != m->stats.counter[RDSSD_NAND_WRITE_BYTES])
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
