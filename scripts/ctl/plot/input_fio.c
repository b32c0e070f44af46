// SPDX-License-Identifier: GPL-2.0
/*
 * A line of a fio log has milliseconds, a value, the direction, and a request's
 * size. That is 0 under log_avg_msec, where the value is a mean since the line
 * before. Only the file's name tells what the value measures.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plot.h"

#define NR_DIRECTIONS	2	/* read and write; trims are left out */
#define MAX_BINS	4000000

/* Later than this, a time can only be from log_unix_epoch. */
#define EPOCH_SECONDS	1e9

enum { TIME, VALUE, DIRECTION, SIZE, LEAST_COLUMNS };

static const struct log_kind {
	const char *mark;
	enum panel panel;
	double per_unit;	/* of the log's values, in one of the panel's */
	const char *labels[NR_DIRECTIONS];
} kinds[] = {
	{ "_bw.", PANEL_BANDWIDTH, 1e6 / 1024, { "read", "write" } },
	{ "_iops.", PANEL_IOPS, 1, { "read", "write" } },
	{ "_lat.", PANEL_LATENCY, 1e6, { "read, mean", "write, mean" } },
	{ "_clat.", PANEL_LATENCY, 1e6, { "read, mean clat", "write, mean clat" } },
	{ "_slat.", PANEL_LATENCY, 1e6, { "read, mean slat", "write, mean slat" } },
};

/* A bin's value is a sum; for latency, "high" counts its terms. */
static struct series bins[ARRAY_SIZE(kinds)][NR_DIRECTIONS];
static double origin, end;

static struct patch *bin_at(struct series *series, size_t index, double window)
{
	while (series->count <= index)
		series_add(series, (struct patch){
			.from = series->count * window, .to = (series->count + 1) * window,
		});
	return &series->patches[index];
}

static void spread(struct series *series, double from, double to, double rate, double window)
{
	for (size_t i = from / window; i * window < to; i++) {
		struct patch *bin = bin_at(series, i, window);

		bin->value += rate * fmax(0, fmin(to, bin->to) - fmax(from, bin->from));
	}
}

static void add_line(const struct log_kind *kind, const double *row, double from, double to,
		     double window)
{
	struct series *series = &bins[kind - kinds][(int)row[DIRECTION]];
	struct patch *bin = bin_at(series, fmax(ceil(to / window) - 1, 0), window);

	if (kind->panel == PANEL_LATENCY) {
		bin->value += row[VALUE] / kind->per_unit;
		bin->high++;
	} else if (row[SIZE]) {
		bin->value += kind->panel == PANEL_IOPS ? 1 : row[SIZE] / 1e6;
	} else {
		spread(series, from, to, row[VALUE] / kind->per_unit, window);
	}
}

static const struct log_kind *kind_of(const struct csv *csv)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (strstr(basename(csv->lines.name), kinds[i].mark))
			return &kinds[i];
	csv_blame(csv, "no heading, and not named as fio names logs (NAME_bw.1.log, _iops, _lat)");
}

void input_fio_log(struct csv *csv, double window)
{
	const struct log_kind *kind = kind_of(csv);
	double last[NR_DIRECTIONS] = { };

	while (csv_next(csv)) {
		double time = csv->row[TIME] / 1000, *from;

		if (csv->nr_values < LEAST_COLUMNS)
			csv_blame(csv, "a fio log has at least %d columns", LEAST_COLUMNS);
		if (csv->row[DIRECTION] >= NR_DIRECTIONS)
			continue;
		if (time > EPOCH_SECONDS) {
			origin = origin ?: time - window;
			time = fmax(time - origin, 0);
		}
		if (time / window > MAX_BINS)
			csv_blame(csv, "more than %d windows; raise --window", MAX_BINS);

		/* Jobs that share a file follow one another in it, each from time zero. */
		from = &last[(int)csv->row[DIRECTION]];
		add_line(kind, csv->row, time < *from ? 0 : *from, time, window);
		*from = time;
		end = fmax(end, time);
	}
}

static void add_series(struct figure *fig, const struct log_kind *kind, int direction,
		       double window)
{
	struct series *sums = &bins[kind - kinds][direction];
	struct series *series = figure_add(fig, kind->panel, direction ? ROLE_WRITE : ROLE_READ,
					   "fio", kind->labels[direction]);

	for (size_t i = 0; i < sums->count; i++) {
		struct patch bin = sums->patches[i];
		double divisor;

		bin.to = fmin(bin.to, end);
		divisor = kind->panel == PANEL_LATENCY ? bin.high : bin.to - bin.from;
		if (divisor <= 0 || (i && bin.to - bin.from < window / 4))
			continue;
		bin.value /= divisor;
		series_add(series, bin);
	}
	free(sums->patches);
}

void input_fio_finish(struct figure *fig, double window)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		for (int direction = 0; direction < NR_DIRECTIONS; direction++)
			add_series(fig, &kinds[i], direction, window);
}
