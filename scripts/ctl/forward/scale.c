// SPDX-License-Identifier: GPL-2.0
/*
 * --stands-for. Each cell that the application touches is given copies, which hold no bytes and
 * lie at the end of the drive, or of its prefilled part. All are written in turn, so that the
 * application's cells end up far apart on the flash, each among its copies. The load then goes to
 * all of them. The application's data so shares its blocks with the rest, and whatever the drive
 * does to those.
 */
#include <math.h>
#include <rdssd/state.h>
#include <stdlib.h>

#include "load.h"

/* Left free at the end of the drive, as a request may reach beyond its cell. */
#define MARGIN_CELLS	32
#define LAYOUT_DEPTH	8
/* Enough for any profile to empty its SLC buffer. */
#define REST_NS		(3600 * SIM_SEC)

void scale_measure(struct app_load *load)
{
	bool *marks = sim_zalloc(load->history->nr_cells, sizeof(*marks));
	struct scale *scale = &load->scale;

	for_each_group(load, g)
		for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
			places_mark(&g->samples[op], marks);
	for_each_thread(load, t)
		for_each_stream(t, s)
			if (s->sequential)
				places_mark(s->places, marks);
	for (u64 cell = 0; cell < load->history->nr_cells; cell++) {
		if (!marks[cell])
			continue;
		scale->cells = sim_grow(scale->cells, scale->nr_cells, sizeof(*scale->cells));
		scale->cells[scale->nr_cells++] = cell;
	}
	free(marks);
}

bool scale_up(struct app_load *load, u64 times)
{
	struct scale *scale = &load->scale;
	u64 room = load->history->nr_cells - min_t(u64, load->history->nr_cells, MARGIN_CELLS);

	if (times > 1 && times * scale->nr_cells > room)
		return false;
	scale->times = times;
	for_each_group(load, g) {
		for (struct places *s = g->samples; s < g->samples + SIM_NR_DIRS; s++) {
			u64 ranks = s->zipf ? s->range_bytes / places_mean_bytes(s) : 1;

			s->own_share = zeta(ranks, s->zipf) / zeta(ranks * times, s->zipf);
		}
	}
	return true;
}

u64 scale_position(const struct scale *scale, u64 offset_bytes)
{
	u64 cell = offset_bytes / CELL_BYTES;
	u64 *found = bsearch(&cell, scale->cells, scale->nr_cells, sizeof(cell), compare_u64);

	return ((found - scale->cells) * CELL_BYTES + offset_bytes % CELL_BYTES) * scale->times;
}

/* The drive's address for a position. A cell lies at a random one of its copies' places. */
static u64 address_of(const struct scale *scale, u64 position_bytes)
{
	u64 slot = position_bytes / CELL_BYTES, index = slot / scale->times;
	u64 copy = slot % scale->times, seed = scale->seed << 32 | index;
	u64 own = sim_random_below(&seed, scale->times);

	return position_bytes % CELL_BYTES +
	       (copy == own ? scale->cells[index] * CELL_BYTES :
			      scale->filler_bytes + (slot - index - (copy > own)) * CELL_BYTES);
}

/*
 * A request goes to any of its copies, but a hot address stays one address. A Zipf distribution
 * keeps its exponent: more data lengthens its tail, which takes some requests from all the others.
 */
void scale_take(const struct scale *scale, const struct places *places, size_t index, double where,
		double which, struct arrival *arrival)
{
	u64 position, copies = scale->times;

	if (copies == 1 || (places->zipf ? which < places->own_share :
					   places->nr_extents && !places->at[index].extent))
		return;
	position = scale_position(scale, places->zipf ? places->at->offset_bytes :
						       arrival->offset_bytes);
	if (places->zipf) {
		copies = (scale_position(scale, places->at[places->count - 1].offset_bytes) -
			  position) / arrival->length_bytes;
		which = where;
	}
	position += (u64)(which * copies) * arrival->length_bytes;
	arrival->offset_bytes = address_of(scale, position);
}

struct layout {
	const struct scale *scale;
	const struct rdssd_model *model;
	bool only_missing;
	u64 slot;
};

static bool holds_data(const struct rdssd_model *model, u64 offset_bytes)
{
	u32 units = 1;

	return rdssd_model_holding(model, offset_bytes / RDSSD_UNIT_BYTES, &units) !=
	       RDSSD_HOLDS_NOTHING;
}

static int next_cell(void *context, struct arrival *arrival, struct sim_error *err)
{
	struct layout *layout = context;
	const struct scale *scale = layout->scale;
	u64 capacity = rdssd_model_config(layout->model)->capacity;

	while (layout->slot < scale->nr_cells * scale->times) {
		u64 at = address_of(scale, layout->slot++ * CELL_BYTES);

		*arrival = (struct arrival){ SIM_WRITE, at, min(CELL_BYTES, capacity - at) };
		if (!layout->only_missing || !holds_data(layout->model, at))
			return 1;
	}
	return 0;
}

int scale_lay_out(struct scale *scale, struct sim *sim)
{
	const struct rdssd_config *cfg = rdssd_model_config(sim->model);
	u64 copies = (scale->times - 1) * scale->nr_cells, bytes = copies * CELL_BYTES;
	u64 cells = DIV_ROUND_UP(cfg->capacity, CELL_BYTES), filled = cells * cfg->prefill / 100;
	bool prefilled = scale->cells[scale->nr_cells - 1] + copies + MARGIN_CELLS < filled;
	struct layout layout = { scale, sim->model };
	struct job_spec spec;

	/* Data that lies in the prefilled part takes no more room, so neither may its copies. */
	scale->filler_bytes = ((prefilled ? filled : cells) - MARGIN_CELLS) * CELL_BYTES - bytes;
	scale->seed = cfg->seed;
	/* An earlier fast-forward has left the copies, which must keep their age. */
	layout.only_missing =
		holds_data(sim->model, scale->filler_bytes + bytes - CELL_BYTES) &&
		((!prefilled && cfg->prefill < 100) ||
		 rdssd_model_stats(sim->model)->counter[RDSSD_HOST_WRITE_BYTES] > bytes / 2);
	spec_init(&spec);
	spec.synchronous = false;
	spec.iodepth = LAYOUT_DEPTH;
	sim_add_source(sim, &spec, &(struct job_source){ .next = next_cell, .context = &layout });
	return sim_run(sim, RDSSD_NEVER) ?:
	       sim_run_to(sim, sim_now(sim) + (layout.only_missing ? 0 : REST_NS));
}
