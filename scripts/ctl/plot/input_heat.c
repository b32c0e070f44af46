// SPDX-License-Identifier: GPL-2.0
#include "plot.h"

#define MOST_CELLS	4000000

void input_heat(struct figure *fig, struct csv *csv)
{
	int time = csv_column(csv, "time_s"), pages = csv_column(csv, "pages");
	int offset = csv_column(csv, "offset_bytes"), length = csv_column(csv, "length_bytes");
	int shown = csv_column(csv, fig->heat.label);
	struct series *heat = &fig->heat;
	struct patch cell = { };

	if (heat->count)
		csv_blame(csv, "a plot has room for one heat map");
	while (csv_next(csv)) {
		struct patch *last = heat->count ? &heat->patches[heat->count - 1] : NULL;
		double seconds = csv_seconds(csv, time);

		if (seconds < cell.to)
			csv_blame(csv, "time_s goes back");
		/* A snapshot colours the time since the one before it. */
		if (seconds > cell.to)
			cell = (struct patch){ .from = cell.to, .to = seconds };
		cell.value = csv_count(csv, shown);
		cell.low = csv_count(csv, offset);
		cell.high = cell.low + csv_count(csv, length);
		if (!csv_count(csv, pages) || cell.to == cell.from || cell.high == cell.low)
			continue;
		if (heat->count == MOST_CELLS)
			csv_blame(csv, "more than %d cells; record with a longer --interval",
				  MOST_CELLS);
		if (last && last->to == cell.to && last->high == cell.low &&
		    last->value == cell.value)
			last->high = cell.high;
		else
			series_add(heat, cell);
	}
}
