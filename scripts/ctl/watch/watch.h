/* SPDX-License-Identifier: GPL-2.0 */
/* Samples of a drive's counters, and the ways to show them. */
#ifndef _CTL_WATCH_H
#define _CTL_WATCH_H

#include <rdssd/stats.h>
#include <time.h>

#include "common/advice.h"
#include "ctl/drive/drive.h"

enum latency_id { READ_P50, READ_P99, WRITE_P50, WRITE_P99, NR_LATENCIES };

extern const char *const latency_names[NR_LATENCIES];

struct sample {
	double seconds;		/* on the monotonic clock; of a span, its length */
	u64 time_scale;		/* 0 if timing is off */
	u64 counter[RDSSD_MAX_COUNTERS];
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

/* A percentile of latency, in the model's time; 0 if there was no such request. */
u64 sample_latency_ns(const struct sample *sample, enum latency_id id);

double span_rate(const struct sample *span, enum rdssd_counter counter);
double span_mbps(const struct sample *span, enum rdssd_counter counter);

/* What the drive wrote by itself for other causes than reclaim. */
double span_other_mbps(const struct sample *span);

/* The part of the requests that were late, in percent, if that distorts the results; else 0. */
double span_too_late(const struct sample *span);

void sampler_start(struct sampler *sampler, const struct drive *drive, double interval);
void sampler_step(struct sampler *sampler);

/* Seconds from the start to the last sample, and from now to the next. */
double sampler_elapsed(const struct sampler *sampler);
double sampler_wait(const struct sampler *sampler);
struct timespec timespec_of(double seconds);

/* One line of text for each sample, with a bar for the bandwidth. */
void ticker_heading(FILE *out);
void ticker_line(FILE *out, const struct sampler *sampler);

/* The blocks that are nearest to being reclaimed. */
#define NEAREST_BLOCKS	8

struct near_block {
	u64 block, die, pe_cycles, reads, stress, errors;
	double percent;
	const char *limit;	/* the setting that it is nearest to */
};

/* Starts zeroed. */
struct nearest {
	struct near_block blocks[NEAREST_BLOCKS + 1];	/* the nearest first; the last is scratch */
	int count;
	double due;
};

/* A large drive's list takes long to read, so this spends a tenth of the time at most. */
void nearest_refresh(struct nearest *nearest, const struct drive *drive);

/* top's full-screen display. */
void screen_open(void);
void screen_close(void);

/* Add the sampler's last span to the graph. */
void screen_remember(const struct sample *span);

/* Show the state until the next sample is due. Returns false if the user leaves. */
bool screen_show(const struct sampler *sampler, const struct nearest *nearest);

/*
 * Recording a drive's disturbance by address. Reading it can take a large drive
 * seconds, so a thread does that, and the counters' samples stay on time.
 */
void heat_start(const struct sampler *sampler, FILE *csv);

/* Adds a last snapshot. */
void heat_stop(void);

#endif
