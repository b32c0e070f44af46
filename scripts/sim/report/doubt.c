// SPDX-License-Identifier: GPL-2.0
/* How sure the figures of a run that skipped are, and which of them its samples cannot support. */
#include <math.h>

#include "common/percentile.h"
#include "engine/hooks.h"
#include "report.h"

/* The deviations of a 95% interval. */
#define SIGMAS		2
/*
 * Windows cannot see what warming gets wrong, such as the length of a reclaim. That is allowed for
 * as a part of the skipped bytes, latency and slow requests. Generated jobs bear these out.
 */
#define BYTES_BIAS	0.006
#define LATENCY_BIAS	0.015
#define SLOW_BIAS	0.08
/* A figure is marked if its interval reaches further than this part. */
#define BANDWIDTH_PROMISE	0.03
#define OTHER_PROMISE		0.1
#define FEW_PIECES		10

const char * const report_figure_names[REPORT_FIGURES] = { "bw_bytes", "mean", "p99" };

static struct interval around(double value, double low, double high, double promise)
{
	return (struct interval){ low, high, fmax(value - low, high - value) <= promise * value };
}

static struct interval either_side(double value, double part, double promise)
{
	return around(value, fmax(value * (1 - part), 0), value * (1 + part), promise);
}

struct interval report_interval(const struct job_results *res, enum sim_op op,
				enum report_figure which)
{
	const struct op_results *r = &res->op[op];
	const struct latency *lat = &r->latency;
	double skipped = sqrt(r->doubt.ios / r->ios);
	double bytes = SIGMAS * sqrt(r->doubt.bytes) / (r->bytes ?: 1) + BYTES_BIAS * skipped;
	/* This run and an exact one each have their own draw of latencies, which tells if few. */
	double draws_ns = 2 * fmax(lat->sum_squares - lat->sum_ns * latency_mean_ns(lat), 0);
	double draws_slow = 2 * 0.01 * r->ios;
	double mean = SIGMAS * sqrt(r->doubt.sum_ns + draws_ns) / (lat->sum_ns ?: 1) +
		      LATENCY_BIAS * skipped;
	double percent = 100 * SIGMAS * sqrt(r->doubt.slow + draws_slow) / r->ios +
			 SLOW_BIAS * skipped;

	if (which == REPORT_BANDWIDTH)
		return either_side(report_per_second(res, op, r->bytes), bytes, BANDWIDTH_PROMISE);
	if (which == REPORT_MEAN)
		return either_side(latency_mean_ns(lat), mean, OTHER_PROMISE);
	return around(latency_percentile_ns(lat, 99),
		      latency_percentile_ns(lat, 99 - percent) * (1 - LATENCY_BIAS),
		      latency_percentile_ns(lat, fmin(99 + percent, 100)) * (1 + LATENCY_BIAS),
		      OTHER_PROMISE);
}

/* A skip only repeats what its samples saw, and nothing holds them to the tail beyond P99. */
bool report_supports(const struct job_results *res, enum sim_op op, double percent)
{
	if (percent == 99 && res->op[op].doubt.diverged)
		return report_interval(res, op, REPORT_P99).supported;
	return percent < 99 || !res->op[op].doubt.ios;
}

static void check_entry(void *sure, const struct report_entry *entry)
{
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		for (enum report_figure i = 0;
		     entry->results.op[op].doubt.diverged && i < REPORT_FIGURES; i++)
			*(bool *)sure &= report_interval(&entry->results, op, i).supported;
}

bool report_is_sure(const struct sim *sim)
{
	bool sure = true;

	report_each(sim, check_entry, &sure);
	return sure;
}

/* The drive's own work comes in pieces, and a skip may move one past the end of the run. */
static bool has_few_pieces(const struct sim *sim, u32 index)
{
	const u64 *counter = rdssd_model_stats(sim->model)->counter;

	if (index == RDSSD_PATROLS || index == RDSSD_PATROL_PAGE_READS)
		return counter[RDSSD_PATROLS] < FEW_PIECES;
	if (index == RDSSD_PADDING_WRITE_BYTES)
		return counter[index] < counter[RDSSD_USER_WRITE_BYTES] / 100;
	return index > RDSSD_PADDING_WRITE_BYTES && counter[RDSSD_ERASED_BLOCKS] <
	       FEW_PIECES * rdssd_model_geometry(sim->model)->stripe_blocks;
}

/* What happens to under one request in a hundred hardly changes their cost, so samples miss it. */
bool report_supports_counter(const struct sim *sim, u32 index)
{
	double count = rdssd_model_stats(sim->model)->counter[index];

	if (!sim->skipped_ns || index < RDSSD_UNMAPPED_READ_BYTES)
		return true;
	return SIGMAS * sqrt(sim->counter_doubt[index]) <= OTHER_PROMISE / 2 * count &&
	       (counter_is_warmed(index) ? !has_few_pieces(sim, index) :
					   count >= sim->requests * counter_unit(index) / 100);
}
