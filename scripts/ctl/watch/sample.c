// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "common/percentile.h"
#include "watch.h"

/* The host is too slow if this share of at least so many requests was late, as in the module. */
#define LATE_PERCENT		25
#define LEAST_JUDGED		20

const char *const latency_names[NR_LATENCIES] = {
	[READ_P50] = "read_p50_ns",
	[READ_P99] = "read_p99_ns",
	[WRITE_P50] = "write_p50_ns",
	[WRITE_P99] = "write_p99_ns",
};

double clock_seconds(void)
{
	return (double)wall_ns() / SIM_SEC;
}

struct timespec timespec_of(double seconds)
{
	return (struct timespec){ seconds, fmod(seconds, 1) * 1e9 };
}

static void read_histogram(const char *dir, enum rdssd_histogram_id id,
			   struct rdssd_histogram *hist)
{
	struct rows rows;

	for (rows_open(&rows, dir, rdssd_histograms[id].name, true); rows_next(&rows);)
		rdssd_histogram_add(hist, rows_number(&rows, "from"), rows_number(&rows, "count"));
}

void sample_take(const struct drive *drive, struct sample *now)
{
	const char *dir = drive_debug(drive);
	struct rows rows;

	memset(now, 0, sizeof(*now));
	rows_open(&rows, dir, "stats", false);
	now->seconds = clock_seconds();
	while (rows_next(&rows))
		for (int i = 0; i < RDSSD_NR_COUNTERS; i++)
			if (!strcmp(rows.words[0], rdssd_counters[i].name))
				now->counter[i] = rows_number_at(&rows, 1);
	read_histogram(dir, RDSSD_HIST_READ_LATENCY, &now->reads);
	read_histogram(dir, RDSSD_HIST_WRITE_LATENCY, &now->writes);
	if (attr_is(drive->sys, "timing", "on"))
		now->time_scale = attr_number(drive->sys, "time_scale");
}

u64 sample_latency_ns(const struct sample *sample, enum latency_id id)
{
	return percentile_of(id == READ_P50 || id == READ_P99 ? &sample->reads : &sample->writes,
			     id == READ_P50 || id == WRITE_P50 ? 50 : 99);
}

double span_rate(const struct sample *span, enum rdssd_counter counter)
{
	return span->seconds > 0 ? span->counter[counter] / span->seconds : 0;
}

double span_mbps(const struct sample *span, enum rdssd_counter counter)
{
	return span_rate(span, counter) / 1e6;
}

double span_other_mbps(const struct sample *span)
{
	return fmax(0, span_mbps(span, RDSSD_NAND_WRITE_BYTES) -
		       span_mbps(span, RDSSD_USER_WRITE_BYTES) -
		       span_mbps(span, RDSSD_PADDING_WRITE_BYTES) -
		       span_mbps(span, RDSSD_RECLAIM_WRITE_BYTES));
}

double span_too_late(const struct sample *span)
{
	const u64 *count = span->counter;
	u64 requests = count[RDSSD_HOST_READS] + count[RDSSD_HOST_WRITES] +
		       count[RDSSD_HOST_FLUSHES];
	u64 late = min(count[RDSSD_LATE_COMPLETIONS], requests);

	if (requests < LEAST_JUDGED || late * 100 < requests * LATE_PERCENT)
		return 0;
	return 100.0 * late / requests;
}

/* Counts only grow, unless someone resets them; they then run from zero. */
static void subtract(u64 *span, const u64 *now, const u64 *last, size_t count)
{
	bool reset = false;

	for (size_t i = 0; i < count; i++)
		reset |= now[i] < last[i];
	for (size_t i = 0; i < count; i++)
		span[i] = now[i] - (reset ? 0 : last[i]);
}

void sampler_start(struct sampler *sampler, const struct drive *drive, double interval)
{
	*sampler = (struct sampler){ .drive = drive, .interval = interval };
	sampler->config = drive_config(drive);
	sample_take(drive, &sampler->last);
	sampler->start = sampler->last.seconds;
	sampler->span.time_scale = sampler->last.time_scale;
}

void sampler_step(struct sampler *sampler)
{
	struct sample *last = &sampler->last, *span = &sampler->span, now;

	sample_take(sampler->drive, &now);
	span->seconds = now.seconds - last->seconds;
	span->time_scale = now.time_scale;
	subtract(span->counter, now.counter, last->counter, RDSSD_NR_COUNTERS);
	subtract(span->reads.count, now.reads.count, last->reads.count, RDSSD_HIST_BUCKETS);
	subtract(span->writes.count, now.writes.count, last->writes.count, RDSSD_HIST_BUCKETS);
	*last = now;
}

double sampler_elapsed(const struct sampler *sampler)
{
	return sampler->last.seconds - sampler->start;
}

/* After a sample that came late, the next is at least half an interval away. */
double sampler_wait(const struct sampler *sampler)
{
	double next = round(sampler_elapsed(sampler) / sampler->interval) + 1;

	return fmax(0, sampler->start + next * sampler->interval - clock_seconds());
}
