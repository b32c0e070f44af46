// SPDX-License-Identifier: GPL-2.0
/* The logs of one run of fio, gathered in bins of time. */
#include <math.h>
#include <string.h>

#include "plot.h"

/* Of a bin: more than rounding can move a time by. */
#define ROUNDING	0.000001

static const struct log_view {
	enum panel panel;
	double per_unit;	/* of the log's values, in one of the panel's */
	const char *labels[NR_DIRECTIONS], *most_labels[NR_DIRECTIONS];
} views[NR_LOG_KINDS] = {
	[LOG_BW] = { PANEL_BANDWIDTH, 1e6 / 1024, { "read", "write", "trim" }, { } },
	[LOG_IOPS] = { PANEL_IOPS, 1, { "read", "write", "trim" }, { } },
	[LOG_LAT] = { PANEL_LATENCY, 1e6,
		{ "read, mean", "write, mean", "trim, mean" },
		{ "read, max", "write, max", "trim, max" } },
	[LOG_CLAT] = { PANEL_LATENCY, 1e6,
		{ "read, mean clat", "write, mean clat", "trim, mean clat" },
		{ "read, max clat", "write, max clat", "trim, max clat" } },
	[LOG_SLAT] = { PANEL_LATENCY, 1e6,
		{ "read, mean slat", "write, mean slat", "trim, mean slat" },
		{ "read, max slat", "write, max slat", "trim, max slat" } },
};

static const enum role roles[NR_DIRECTIONS] = { ROLE_READ, ROLE_WRITE, ROLE_OTHER };

/*
 * Until the run is finished, a series of the figure serves as bins. The value of
 * each is a sum; for latency, "low" counts its terms and "high" is their maximum.
 */
static struct patch *bin_at(struct series *series, size_t index)
{
	while (series->count <= index)
		series_add(series, (struct patch){ });
	return &series->patches[index];
}

static void add_to_bin(struct patch *bin, struct patch more)
{
	bin->value += more.value;
	bin->low += more.low;
	bin->high = fmax(bin->high, more.high);
}

static void widen(struct fio_run *run)
{
	run->window *= 2;
	for (int n = 0; n < NR_RUN_SERIES; n++) {
		struct series *series = run->bins[n];

		for (size_t i = 1; i < series->count; i++) {
			if (i % 2)
				add_to_bin(&series->patches[i / 2], series->patches[i]);
			else
				series->patches[i / 2] = series->patches[i];
		}
		series->count = DIV_ROUND_UP(series->count, 2);
	}
}

static void prepend(struct fio_run *run, size_t bins)
{
	run->origin -= bins * run->window;
	for (int n = 0; n < NR_RUN_SERIES; n++) {
		struct series *series = run->bins[n];
		size_t count = series->count;

		if (!count)
			continue;
		bin_at(series, count + bins - 1);
		memmove(series->patches + bins, series->patches, count * sizeof(struct patch));
		memset(series->patches, 0, bins * sizeof(struct patch));
	}
}

/* Make the bins reach from @from to @to. */
static void cover(struct fio_run *run, double from, double to)
{
	run->begin = fmin(run->begin, from);
	run->end = fmax(run->end, to);
	while (run->end - run->begin > run->window * figure_most_patches(run->fig))
		widen(run);
	/* Generously, so that a log in reverse order does not move them all for each line. */
	if (from < run->origin)
		prepend(run, ceil((run->origin - from + (run->end - from) / 8) / run->window));
}

static void add_sample(struct fio_run *run, enum log_kind kind, const struct log_sample *s)
{
	struct series *series = run->bins[kind * NR_DIRECTIONS + s->direction];
	double from = (s->from - run->origin) / run->window;
	double to = (s->to - run->origin) / run->window;
	double value = s->value / views[kind].per_unit, margin = fmin(to - from, 1) / 2;
	struct patch term = { .value = value, .low = 1, .high = s->most / views[kind].per_unit };

	if (s->is_request) {
		term.high = value;
		if (series->panel != PANEL_LATENCY)
			term.value = kind == LOG_IOPS ? 1 : s->request_bytes / 1e6;
		add_to_bin(bin_at(series, fmax(ceil(to - ROUNDING) - 1, 0)), term);
	} else if (series->panel == PANEL_LATENCY) {
		/* A window that ends a little late must not carry its peak into the next bin. */
		size_t i = fmax(from + margin - ROUNDING, 0);

		do {
			add_to_bin(bin_at(series, i), term);
		} while (++i < to - margin);
	} else {
		for (size_t i = fmax(from, 0); i < to; i++)
			bin_at(series, i)->value += value * run->window *
						    (fmin(to, i + 1) - fmax(from, i));
	}
}

/* A log's times count from the start of its job, which a stonewall puts off. */
static double job_start(struct fio_run *run, int job)
{
	job = min(job, LOG_MAX_JOBS);
	for (int next = run->last_job + 1; next <= job; run->last_job = next++)
		run->job_start[next] = run->inputs->stonewall[next] ? run->end :
								      run->job_start[next - 1];
	return run->job_start[job];
}

static void start(struct fio_run *run)
{
	run->window = run->fig->window ?: 1;
	for (int n = 0; n < NR_RUN_SERIES; n++) {
		const struct log_view *view = &views[n / NR_DIRECTIONS];

		run->bins[n] = figure_add(run->fig, view->panel, roles[n % NR_DIRECTIONS],
					  run->source, view->labels[n % NR_DIRECTIONS]);
	}
}

void fio_run_add(struct fio_run *run, struct csv *csv, const struct input *input)
{
	int job = input->job ?: 1;
	struct log_sample s;
	struct fio_log log;
	bool any = false;

	if (!run->window)
		start(run);
	fio_log_open(&log, csv, input->kind);
	while (fio_log_next(&log, &s)) {
		double shift;

		job = min(job + s.starts_job, LOG_MAX_JOBS);
		if (log.epoch && !run->epoch_s)
			run->epoch_s = s.from;
		shift = log.epoch ? -run->epoch_s : job_start(run, job);
		s.from += shift;
		s.to += shift;
		cover(run, s.from, s.to);
		add_sample(run, input->kind, &s);
		any |= s.value || s.is_request;
		run->first_job = run->first_job ?: job;
		run->unplaced_jobs |= job != run->first_job && !log.epoch;
	}
	if (!any)
		say("warning: %s has no value above zero", csv->lines.name);
}

/* Make patches of the bins, and give their maximums to @most if that is not NULL. */
static void finish_series(const struct fio_run *run, struct series *series, struct series *most)
{
	size_t bins = series->count;

	series->count = 0;
	for (size_t i = 0; i < bins; i++) {
		struct patch bin = series->patches[i];
		double from = fmax(run->origin + i * run->window, run->begin) - run->begin;
		double to = fmin(run->origin + (i + 1) * run->window, run->end) - run->begin;
		double divisor = most ? bin.low : to - from;
		struct patch patch = { .from = from, .to = to };

		/* The rate of a sliver at either end is mostly noise. */
		if (to <= from || !divisor ||
		    (!most && to - from < fmin(run->window, run->end - run->begin) / 4))
			continue;
		patch.value = bin.value / divisor;
		series->patches[series->count++] = patch;
		patch.value = bin.high;
		if (most && bin.high)
			series_add(most, patch);
	}
}

void fio_run_finish(struct fio_run *run)
{
	if (!run->window)
		return;
	for (int n = 0; n < NR_RUN_SERIES; n++) {
		struct series *series = run->bins[n], *most = NULL;

		if (series->panel == PANEL_LATENCY) {
			most = figure_add(run->fig, PANEL_LATENCY, series->role, run->source,
					  views[n / NR_DIRECTIONS].most_labels[n % NR_DIRECTIONS]);
			most->is_maximum = true;
		}
		finish_series(run, series, most);
	}
	if (run->window > (run->fig->window ?: 1))
		say("the logs are long, so they are averaged over %g s; --window sets that",
		    run->window);
	if (run->unplaced_jobs && !run->inputs->stonewall_given)
		say("several jobs add up as if they had started together; see --stonewall");
}
