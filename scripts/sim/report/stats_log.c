// SPDX-License-Identifier: GPL-2.0
/*
 * The CSV of --stats-log. While a run skips, a simulated second takes about a microsecond.
 * A row must not take much longer, so this file formats its numbers without printf().
 */
#include <linux/math64.h>
#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/percentile.h"
#include "engine/hooks.h"
#include "report.h"

/* An interval's histograms count in 1/256 of a request, as rows share a skip's requests. */
#define PARTS			256
#define NR_LATENCIES		2
#define NUMBER_BYTES		24

const struct output_kind stats_output = {
	"a stats log", "^time_s,host_reads,[a-z0-9_,]*,read_mean_ns,"
};

static const char *const latency_names[NR_LATENCIES] = {
	[RDSSD_HIST_READ_LATENCY] = "read", [RDSSD_HIST_WRITE_LATENCY] = "write",
};

static const struct {
	const char *name;
	double percent;
} figures[] = { { "mean", 0 }, { "p50", 50 }, { "p99", 99 }, { "p999", 99.9 } };

#define NR_FIGURES		(NR_LATENCIES * ARRAY_SIZE(figures))

/* A column keeps its text while its value stays. */
struct cell {
	u64 value;
	char text[NUMBER_BYTES];
	size_t length;
};

struct stats_log {
	struct sim_recorder calls;
	struct sim *sim;
	const struct rdssd_stats *stats;
	FILE *csv;
	u64 interval_ns, row_ns;
	u64 marked[RDSSD_MAX_COUNTERS];
	struct rdssd_histogram seen[NR_LATENCIES];	/* of the drive's, so far */
	struct rdssd_histogram interval[NR_LATENCIES];	/* in PARTS */
	u64 figure[NR_FIGURES];
	struct cell cells[RDSSD_MAX_COUNTERS + NR_FIGURES];
};

/* Write @value so that it ends at @end, with at least so many @digits. Returns its start. */
static char *put_digits(char *end, u64 value, int digits)
{
	for (; value || digits > 0; value /= 10, digits--)
		*--end = '0' + value % 10;
	return end;
}

static char *put_cell(char *at, struct cell *cell, u64 value)
{
	if (value != cell->value || !cell->length) {
		char digits[2 * NUMBER_BYTES], *end = digits + NUMBER_BYTES;
		char *first = put_digits(end, value, 1);

		*--first = ',';
		cell->value = value;
		cell->length = end - first;
		memcpy(cell->text, first, NUMBER_BYTES);
	}
	memcpy(at, cell->text, NUMBER_BYTES);
	return at + cell->length;
}

static void put_row(struct stats_log *log, u64 time_ns, const u64 *counter)
{
	char line[(ARRAY_SIZE(log->cells) + 3) * NUMBER_BYTES], *at = line + NUMBER_BYTES, *first;
	u64 time_us = (time_ns + SIM_USEC / 2) / SIM_USEC;
	struct cell *cell = log->cells;

	first = put_digits(at, time_us % 1000000, 6);
	*--first = '.';
	first = put_digits(first, time_us / 1000000, 1);
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		at = put_cell(at, cell++, counter[i]);
	for (u32 n = 0; n < NR_FIGURES; n++)
		at = put_cell(at, cell++, log->figure[n]);
	*at++ = '\n';
	fwrite_unlocked(first, 1, at - first, log->csv);
	log->row_ns = time_ns;
	log->sim->next_row_ns = (time_ns / log->interval_ns + 1) * log->interval_ns;
}

/* Add @part of what the drive's histograms have gained to the interval's. */
static void add_gain(struct stats_log *log, double part)
{
	u64 parts = part * (PARTS << 16);

	for (u32 id = 0; id < NR_LATENCIES; id++)
		for (u32 i = 0; i < RDSSD_HIST_BUCKETS; i++) {
			u64 gain = log->stats->histogram[id].count[i] - log->seen[id].count[i];

			if (gain)
				log->interval[id].count[i] += mul_u64_u64_shr(gain, parts, 16);
		}
}

static void see_all(struct stats_log *log)
{
	memcpy(log->seen, log->stats->histogram, sizeof(log->seen));
}

static double mean_of(const struct rdssd_histogram *hist)
{
	double sum = 0, count = 0;

	for (u32 i = 0; i < RDSSD_HIST_BUCKETS; i++) {
		if (!hist->count[i])
			continue;
		count += hist->count[i];
		sum += hist->count[i] *
		       (rdssd_histogram_floor(i) + rdssd_histogram_floor(i + 1)) / 2.0;
	}
	return count ? sum / count : 0;
}

static void close_interval(struct stats_log *log)
{
	u64 *figure = log->figure;

	for (u32 id = 0; id < NR_LATENCIES; id++) {
		const struct rdssd_histogram *hist = &log->interval[id];
		u64 mean_ns = mean_of(hist), scale = log->sim->time_scale;

		*figure++ = mean_ns * scale;
		for (u32 i = 1; i < ARRAY_SIZE(figures); i++)
			*figure++ = mean_ns ? percentile_of(hist, figures[i].percent) * scale : 0;
	}
	memset(log->interval, 0, sizeof(log->interval));
}

static void catch_up(struct stats_log *log)
{
	memcpy(log->marked, log->stats->counter, sizeof(log->marked));
	add_gain(log, 1);
	see_all(log);
}

static void write_row(struct stats_log *log, u64 time_ns)
{
	catch_up(log);
	close_interval(log);
	put_row(log, time_ns, log->stats->counter);
}

static struct stats_log *log_of(const struct sim *sim)
{
	return container_of(sim->recorder, struct stats_log, calls);
}

static void write_due_rows(struct sim *sim)
{
	while (sim->next_row_ns <= sim_now(sim))
		write_row(log_of(sim), sim->next_row_ns);
}

static void mark(struct sim *sim)
{
	write_due_rows(sim);
	catch_up(log_of(sim));
}

static void spread(struct sim *sim, u64 ns, const struct scatter *scatter)
{
	struct stats_log *log = log_of(sim);
	struct remainder left[RDSSD_MAX_COUNTERS];
	u64 counter[RDSSD_MAX_COUNTERS], from_ns;
	double part = 0;
	u32 rows = 0;

	if (sim->next_row_ns > sim_now(sim))
		return;
	from_ns = sim_now(sim) - ns;
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++) {
		u64 gain = log->stats->counter[i] - log->marked[i];

		left[i] = (struct remainder){ gain, gain };
	}
	for (; sim->next_row_ns <= from_ns + ns; rows++) {
		struct share share = share_between(max(log->row_ns, from_ns), sim->next_row_ns,
						   from_ns + ns);

		part = ns ? (double)(sim->next_row_ns - from_ns) / ns : 1;
		for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++) {
			if (left[i].whole)
				share_take(&share, &scatter[i], &left[i]);
			counter[i] = log->stats->counter[i] - left[i].whole;
		}
		/* The first row has requests from before the skip too. The others are alike. */
		if (rows < 2) {
			add_gain(log, rows ? 1 : part);
			close_interval(log);
		}
		put_row(log, sim->next_row_ns, counter);
	}
	add_gain(log, fmax(1 - part, 0));
	see_all(log);
}

void stats_log_begin(struct sim *sim, FILE *csv, u64 interval_ns)
{
	struct stats_log *log = sim_zalloc(1, sizeof(*log));

	log->sim = sim;
	log->stats = rdssd_model_stats(sim->model);
	log->csv = csv;
	log->interval_ns = interval_ns;
	log->row_ns = sim_now(sim);
	see_all(log);
	log->calls = (struct sim_recorder){ write_due_rows, mark, spread };
	sim->recorder = &log->calls;
	sim->next_row_ns = (sim_now(sim) / interval_ns + 1) * interval_ns;

	fputs("time_s", csv);
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		fprintf(csv, ",%s", rdssd_counters[i].name);
	for (u32 n = 0; n < NR_FIGURES; n++)
		fprintf(csv, ",%s_%s_ns", latency_names[n / ARRAY_SIZE(figures)],
			figures[n % ARRAY_SIZE(figures)].name);
	fputc('\n', csv);
}

void stats_log_end(struct sim *sim)
{
	struct stats_log *log = log_of(sim);

	if (sim_now(sim) > log->row_ns ||
	    memcmp(log->marked, log->stats->counter, sizeof(log->marked)))
		write_row(log, sim_now(sim));
	sim->recorder = NULL;
	sim->next_row_ns = RDSSD_NEVER;
	free(log);
}
