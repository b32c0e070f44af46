/* SPDX-License-Identifier: GPL-2.0 */
/* A drive's counters and latency histograms, at an instant or over a span of time. */
#ifndef _CTL_SAMPLE_H
#define _CTL_SAMPLE_H

#include <rdssd/stats.h>
#include <time.h>

#include "../drive/drive.h"
#include "../output.h"

enum latency_id { READ_P50, READ_P99, WRITE_P50, WRITE_P99, NR_LATENCIES };

extern const char *const latency_names[NR_LATENCIES];

struct sample {
	double seconds;		/* on the monotonic clock; of a span, its length */
	u64 time_scale;		/* 0 if timing is off */
	u64 counter[RDSSD_NR_COUNTERS];
	struct rdssd_histogram reads, writes;
};

/* Samples at a steady pace. */
struct sampler {
	const struct drive *drive;
	struct rdssd_config config;	/* at the start */
	double start, interval;
	struct sample last;
	struct sample span;	/* between the last two samples */
};

double clock_seconds(void);
void sample_take(const struct drive *drive, struct sample *now);

/* In the model's time; 0 if there was no such request. */
u64 sample_latency_ns(const struct sample *sample, enum latency_id id);

double span_rate(const struct sample *span, enum rdssd_counter counter);
double span_mbps(const struct sample *span, enum rdssd_counter counter);

/* What the drive wrote by itself for other causes than reclaim. */
double span_other_mbps(const struct sample *span);

/* The part of the requests that were late, in percent, if that distorts the results; else 0. */
double span_too_late(const struct sample *span);

/* What makes @span a poor picture of the drive, as lines that last until the next call. */
#define MOST_ADVICE	2
int span_advice(const struct sample *span, const struct rdssd_config *cfg, const char *lines[]);

void sampler_start(struct sampler *sampler, const struct drive *drive, double interval);
void sampler_step(struct sampler *sampler);

/* Seconds from the start to the last sample, and from now to the next. */
double sampler_elapsed(const struct sampler *sampler);
double sampler_wait(const struct sampler *sampler);
struct timespec timespec_of(double seconds);

#endif
