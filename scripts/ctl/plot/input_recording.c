// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "plot.h"

#define MOST_TERMS	4

/* A series is the growth a second of one column, less that of some others, over a divisor. */
static const struct measure {
	enum panel panel;
	enum role role;
	const char *label;
	double divisor;
	const char *columns[MOST_TERMS];
} measures[] = {
	{ PANEL_BANDWIDTH, ROLE_READ, "read", 1e6, { "host_read_bytes" } },
	{ PANEL_BANDWIDTH, ROLE_WRITE, "write", 1e6, { "host_write_bytes" } },
	{ PANEL_RETRIES, ROLE_RETRY, "retries", 1, { "read_retries" } },
	{ PANEL_INTERNAL, ROLE_RECLAIM, "reclaim", 1e6, { "reclaim_write_bytes" } },
	{ PANEL_INTERNAL, ROLE_OTHER, "GC and other moves", 1e6,
	  { "nand_write_bytes", "user_write_bytes", "padding_write_bytes",
	    "reclaim_write_bytes" } },
	{ PANEL_INTERNAL, ROLE_PATROL, "patrol", 1, { "patrol_page_reads" } },
};

#define NR_MEASURES	ARRAY_SIZE(measures)

struct reader {
	struct csv *csv;
	int columns[NR_MEASURES][MOST_TERMS];
	struct series *series[NR_MEASURES], *latency;
	double totals[NR_MEASURES], drawn[NR_MEASURES];		/* in the last row, and at @from */
	double from, width;	/* where the next patch starts, and how wide the last was */
	double window, worst_ms;
};

static void read_totals(struct reader *r)
{
	for (size_t i = 0; i < NR_MEASURES; i++) {
		r->totals[i] = csv_count(r->csv, r->columns[i][0]);
		for (int term = 1; term < MOST_TERMS && measures[i].columns[term]; term++)
			r->totals[i] -= csv_count(r->csv, r->columns[i][term]);
	}
}

static void add_patches(struct reader *r, double to)
{
	for (size_t i = 0; i < NR_MEASURES; i++) {
		double growth = r->totals[i] - r->drawn[i];

		if (growth < 0)
			csv_blame(r->csv, "%s falls; it must be a total", measures[i].columns[0]);
		series_add(r->series[i], (struct patch){
			.from = r->from, .to = to,
			.value = growth / (to - r->from) / measures[i].divisor,
		});
		r->drawn[i] = r->totals[i];
	}
	if (r->worst_ms)
		series_add(r->latency, (struct patch){
			.from = r->from, .to = to, .value = r->worst_ms,
		});
	r->worst_ms = 0;
	r->width = to - r->from;
	r->from = to;
}

/* Join patches up to @window wide. A rate is averaged, and a percentile keeps its worst. */
static void coarsen(struct series *series, double window)
{
	struct patch *kept = series->patches;

	for (size_t i = 1; i < series->count; i++) {
		const struct patch *p = &series->patches[i];
		double width = p->to - kept->from;

		if (width > window) {
			*++kept = *p;
			continue;
		}
		if (series->panel == PANEL_LATENCY)
			kept->value = fmax(kept->value, p->value);
		else
			kept->value += (p->value - kept->value) * (p->to - p->from) / width;
		kept->to = p->to;
	}
	if (series->count)
		series->count = kept - series->patches + 1;
}

static void widen(struct reader *r)
{
	r->window = fmax(2 * r->window, 4 * r->from / r->series[0]->count);
	for (size_t i = 0; i < NR_MEASURES; i++)
		coarsen(r->series[i], r->window);
	coarsen(r->latency, r->window);
}

void input_recording(struct figure *fig, struct csv *csv, const char *source)
{
	int time_column = csv_column(csv, "time_s"), p99 = csv_find(csv, "read_p99_ns");
	int scale = csv_find(csv, "time_scale");
	struct reader r = { .csv = csv, .window = fig->window };
	double time = 0, gap = 0;

	fig->nr_recordings++;
	for (size_t i = 0; i < NR_MEASURES; i++) {
		const struct measure *m = &measures[i];

		for (int term = 0; term < MOST_TERMS && m->columns[term]; term++)
			r.columns[i][term] = csv_column(csv, m->columns[term]);
		r.series[i] = figure_add(fig, m->panel, m->role, source, m->label);
	}
	r.latency = figure_add(fig, PANEL_LATENCY, ROLE_READ, source, "read, 99th percentile");

	while (csv_next(csv)) {
		double last_gap = gap, now = csv_seconds(csv, time_column);

		gap = now - time;
		if (gap < 0)
			csv_blame(csv, "time_s goes back");
		time = now;
		read_totals(&r);
		if (p99 >= 0)
			r.worst_ms = fmax(r.worst_ms, csv_count(csv, p99) / 1e6 *
						      (scale < 0 ? 1 : csv_count(csv, scale)));
		/* A sliver, such as a recording's last row, has a rate that is mostly noise. */
		if (time > r.from && time - r.from >= fmax(r.window - gap / 2, last_gap / 4))
			add_patches(&r, time);
		if (r.series[0]->count == figure_most_patches(fig))
			widen(&r);
	}
	if (time > r.from && time - r.from >= r.width / 4)
		add_patches(&r, time);
	if (r.window > fig->window)
		say("%s is long, so it is averaged over %.3g s; --window sets that",
		    csv->lines.name, r.window);
	if (!r.drawn[0] && !r.drawn[1])
		say("warning: %s has no read or write", csv->lines.name);
}
