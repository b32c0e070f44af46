// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "plot.h"

/* A series is the growth a second of one column, less that of some others, over a divisor. */
static const struct measure {
	enum panel panel;
	enum role role;
	const char *label;
	double divisor;
	const char *column, *less[3];
} measures[] = {
	{ PANEL_BANDWIDTH, ROLE_READ, "read", 1e6, "host_read_bytes", { } },
	{ PANEL_BANDWIDTH, ROLE_WRITE, "write", 1e6, "host_write_bytes", { } },
	{ PANEL_RETRIES, ROLE_RETRY, "retries", 1, "read_retries", { } },
	{ PANEL_INTERNAL, ROLE_RECLAIM, "reclaim", 1e6, "reclaim_write_bytes", { } },
	{ PANEL_INTERNAL, ROLE_OTHER, "GC and other moves", 1e6, "nand_write_bytes",
	  { "user_write_bytes", "padding_write_bytes", "reclaim_write_bytes" } },
	{ PANEL_INTERNAL, ROLE_PATROL, "patrol", 1, "patrol_page_reads", { } },
};

#define NR_MEASURES	ARRAY_SIZE(measures)

struct reader {
	struct csv *csv;
	struct series *series[NR_MEASURES], *latency;
	double totals[NR_MEASURES];
	double from, width;	/* where the next patch starts, and how wide the last was */
	double worst_ms;
};

static double value_of(const struct csv *csv, const char *name)
{
	return csv->row[csv_column(csv, name)];
}

static double total_of(const struct csv *csv, const struct measure *measure)
{
	double total = value_of(csv, measure->column);

	for (size_t i = 0; i < ARRAY_SIZE(measure->less) && measure->less[i]; i++)
		total -= value_of(csv, measure->less[i]);
	return total;
}

static void add_patches(struct reader *r, double to)
{
	for (size_t i = 0; i < NR_MEASURES; i++) {
		double total = total_of(r->csv, &measures[i]);

		if (total < r->totals[i])
			csv_blame(r->csv, "%s falls; it must be a total", measures[i].column);
		series_add(r->series[i], (struct patch){
			.from = r->from, .to = to,
			.value = (total - r->totals[i]) / (to - r->from) / measures[i].divisor,
		});
		r->totals[i] = total;
	}
	if (r->worst_ms)
		series_add(r->latency, (struct patch){
			.from = r->from, .to = to, .value = r->worst_ms,
		});
	r->worst_ms = 0;
	r->width = to - r->from;
	r->from = to;
}

void input_recording(struct figure *fig, struct csv *csv, double window)
{
	const char *source = basename(csv->lines.name);
	bool has_latency = csv_find(csv, "read_p99_ns") >= 0;
	struct reader r = { .csv = csv };
	double time = 0, gap = 0;

	fig->nr_recordings++;
	for (size_t i = 0; i < NR_MEASURES; i++)
		r.series[i] = figure_add(fig, measures[i].panel, measures[i].role, source,
					 measures[i].label);
	r.latency = figure_add(fig, PANEL_LATENCY, ROLE_READ, source, "read, 99th percentile");

	while (csv_next(csv)) {
		double last_gap = gap;

		gap = value_of(csv, "time_s") - time;
		if (gap < 0)
			csv_blame(csv, "time_s goes back");
		time = value_of(csv, "time_s");
		if (has_latency)
			r.worst_ms = fmax(r.worst_ms, value_of(csv, "read_p99_ns") / 1e6 *
						      value_of(csv, "time_scale"));
		/* A sliver, such as a recording's last row, has a rate that is mostly noise. */
		if (time > r.from && time - r.from >= fmax(window - gap / 2, last_gap / 4))
			add_patches(&r, time);
	}
	if (time > r.from && time - r.from >= r.width / 4)
		add_patches(&r, time);
}
