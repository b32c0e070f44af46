// SPDX-License-Identifier: GPL-2.0
/* Readying a loaded model to take the place of a running one. See rdssd/state.h. */
#include <linux/string.h>

#include "saved/saved.h"

/* The events run between two refills of the pool of tables: few enough that the pool lasts. */
#define EVENTS_PER_STEP	16

enum rdssd_holding rdssd_model_holding(const struct rdssd_model *m, u32 unit, u32 *units)
{
	u32 most = min(*units, rdssd_chunk_room(unit)), count;
	enum rdssd_holding holding = RDSSD_HOLDS_NOTHING, next;

	for (*units = 0; *units < most; *units += count, holding = next) {
		count = most - *units;
		if (rdssd_unit_lost(&m->ftl, unit + *units, &count))
			next = RDSSD_HOLDS_LOST;
		else if (rdssd_table_get(&m->ftl.l2p, unit + *units) == RDSSD_UNMAPPED)
			next = RDSSD_HOLDS_NOTHING;
		else
			next = RDSSD_HOLDS_DATA;
		if (*units && next != holding)
			break;
	}
	return holding;
}

/* Write units by a request, so that GC makes room. After an error, the model must be destroyed. */
static void write_units(struct rdssd_codec *io, u32 unit, u32 units)
{
	struct rdssd_request req = {
		.op = RDSSD_OP_WRITE,
		.offset_bytes = (u64)unit << RDSSD_UNIT_SHIFT,
		.length_bytes = units << RDSSD_UNIT_SHIFT,
	};

	rdssd_model_submit(io->m, &req);
	while (rdssd_reserve(io, 0) && rdssd_reserve_tables(io)) {
		u32 budget = EVENTS_PER_STEP;

		if (rdssd_model_run(io->m, RDSSD_NEVER, &budget))
			break;
		rdssd_require(io, !budget || rdssd_model_tables_wanted(io->m),
			      "the drive has no room for a write");
	}
	if (req.status && !io->error)
		io->error = rdssd_fail(io->err, req.status,
				       "the new state is read-only, and lacks data that the drive has");
}

int rdssd_state_impose(struct rdssd_model *m, struct rdssd_range range, enum rdssd_holding holding,
		       const struct rdssd_loading *how, struct rdssd_error *err)
{
	struct rdssd_codec io = { .m = m, .how = how, .err = err };
	u32 end = range.first_unit + range.units, unit, units;

	for (unit = range.first_unit; unit < end && rdssd_reserve_tables(&io); unit += units) {
		units = end - unit;
		if (rdssd_model_holding(m, unit, &units) == holding)
			continue;
		if (holding == RDSSD_HOLDS_DATA)
			write_units(&io, unit, units);
		else if (holding == RDSSD_HOLDS_LOST)
			rdssd_lose_units(&m->ftl, unit, units);
		else
			rdssd_map_set(&m->ftl, unit, RDSSD_UNMAPPED, units);
		rdssd_wake(&m->core);
	}
	return io.error;
}

/* Take over @old's tenants, and keep die times and errors from going back for those who watch. */
void rdssd_state_inherit(struct rdssd_model *m, const struct rdssd_model *old)
{
	const struct rdssd_life *life = &old->core.life;
	u32 i;

	m->core.life.powered_ms = max(m->core.life.powered_ms, life->powered_ms);
	if (life->errors > m->core.life.errors) {
		m->core.life.errors = life->errors;
		memcpy(m->core.life.error_offsets, life->error_offsets,
		       sizeof(life->error_offsets));
	}
	for (i = 0; i < RDSSD_MAX_TENANTS; i++) {
		m->core.tenants[i] = old->core.tenants[i];
		m->hostif.tenants[i].used = old->hostif.tenants[i].used;
		m->hostif.tenants[i].seen_ns = m->core.now_ns;
	}
	for (i = 0; i < m->geo.dies; i++) {
		struct rdssd_die *die = &m->nand.dies[i];

		die->host_ns = max(die->host_ns, old->nand.dies[i].host_ns);
		die->internal_ns = max(die->internal_ns, old->nand.dies[i].internal_ns);
	}
}
