// SPDX-License-Identifier: GPL-2.0
/* Disturbing a range as many reads would, without making them. */
#include "state.h"

void rdssd_model_disturb(struct rdssd_model *m, u32 unit, u32 units, u32 passes)
{
	const struct rdssd_geometry *geo = &m->geo;
	u32 end = min_t(u64, (u64)unit + units, geo->user_units);

	while (unit < end) {
		u32 count = min(end - unit, geo->die_units);
		u32 address = rdssd_table_get_run(&m->ftl.l2p, unit, &count);

		if (address != RDSSD_UNMAPPED) {
			struct rdssd_place place = rdssd_locate(m, address);
			u32 wordline = rdssd_row_wordline(m, place.stripe, place.row);
			u32 planes;

			count = min(count, geo->die_units - place.unit);
			planes = rdssd_plane_mask(m, place.unit, count);
			for (; planes && place.offset < place.stripe->durable; planes &= planes - 1)
				rdssd_wordline_disturb(m, place.stripe,
						       place.die * geo->planes + __ffs(planes),
						       wordline, passes);
		}
		unit += count;
	}
}
