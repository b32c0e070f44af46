// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../../common/percentile.h"
#include "results.h"

void results_free(struct job_results *res)
{
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++)
		free(res->op[op].bin_bytes);
}

static void reserve_bins(struct op_results *r, size_t count)
{
	if (count <= r->nr_bins)
		return;
	count = max(count, r->nr_bins + r->nr_bins / 2);
	r->bin_bytes = sim_resize(r->bin_bytes, count, sizeof(u64));
	memset(r->bin_bytes + r->nr_bins, 0, (count - r->nr_bins) * sizeof(u64));
	r->nr_bins = count;
}

/* Without bins, one endless bin takes everything, which spares results_add() a test. */
void results_seek_bin(struct job_results *res, enum sim_op op, u64 time_ns)
{
	struct op_results *r = &res->op[op];

	r->bin = res->bin_ns ? (time_ns - res->start_ns) / res->bin_ns : 0;
	r->bin_end_ns = res->bin_ns ? res->start_ns + (r->bin + 1) * res->bin_ns : U64_MAX;
	reserve_bins(r, r->bin + 1);
}

void results_credit(struct job_results *res, enum sim_op op, u64 ios, u64 bytes,
		    u64 from_ns, u64 to_ns)
{
	struct op_results *r = &res->op[op];
	u64 given_bytes = 0;

	r->ios += ios;
	r->bytes += bytes;
	results_seek_bin(res, op, from_ns);
	while (r->bin_end_ns < to_ns) {
		u64 due_bytes = (double)(r->bin_end_ns - from_ns) / (to_ns - from_ns) * bytes;

		due_bytes = min(due_bytes, bytes);
		r->bin_bytes[r->bin] += due_bytes - given_bytes;
		given_bytes = due_bytes;
		results_seek_bin(res, op, r->bin_end_ns);
	}
	r->bin_bytes[r->bin] += bytes - given_bytes;
}

size_t results_whole_bins(const struct job_results *res)
{
	return res->bin_ns ? (res->end_ns - res->start_ns) / res->bin_ns : 0;
}

u64 results_bin_bytes(const struct job_results *res, enum sim_op op, size_t bin)
{
	return bin < res->op[op].nr_bins ? res->op[op].bin_bytes[bin] : 0;
}

static void merge_op(struct op_results *sum, const struct op_results *r)
{
	sum->ios += r->ios;
	sum->bytes += r->bytes;
	latency_merge(&sum->latency, &r->latency);
	reserve_bins(sum, r->nr_bins);
	for (size_t bin = 0; bin < r->nr_bins; bin++)
		sum->bin_bytes[bin] += r->bin_bytes[bin];
}

/* As in fio, a group's run time is that of its longest job. */
void results_merge(struct job_results *sum, const struct job_results *res)
{
	bool first = !sum->end_ns;

	/* Windows of different lengths have no sum. */
	sum->bin_ns = first || sum->bin_ns == res->bin_ns ? res->bin_ns : 0;
	sum->end_ns = max(sum->end_ns, res->end_ns - res->start_ns);
	sum->simulated_reads += res->simulated_reads;
	sum->flashless_reads += res->flashless_reads;
	sum->error = sum->error ?: res->error;
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++)
		merge_op(&sum->op[op], &res->op[op]);
}

void latency_repeat(struct latency *lat, const struct latency *like, u64 ios)
{
	u64 sample = like->count, seen = 0, given = 0;
	double factor;

	if (!sample)
		return;
	factor = (double)ios / sample;
	lat->count += ios;
	lat->sum_ns += like->sum_ns * factor;
	lat->sum_squares += like->sum_squares * factor;
	/* Rounding the running total, not each bucket, makes the shares add up to @ios. */
	for (u32 i = 0; i < RDSSD_HIST_BUCKETS && seen < sample; i++) {
		u64 due;

		seen += like->histogram.count[i];
		due = seen == sample ? ios : (u64)(seen * factor);
		lat->histogram.count[i] += due - given;
		given = due;
	}
}

void latency_merge(struct latency *sum, const struct latency *lat)
{
	if (!lat->count)
		return;
	sum->min_ns = sum->count ? min(sum->min_ns, lat->min_ns) : lat->min_ns;
	sum->max_ns = max(sum->max_ns, lat->max_ns);
	sum->count += lat->count;
	sum->sum_ns += lat->sum_ns;
	sum->sum_squares += lat->sum_squares;
	for (u32 i = 0; i < RDSSD_HIST_BUCKETS; i++)
		sum->histogram.count[i] += lat->histogram.count[i];
}

double latency_mean_ns(const struct latency *lat)
{
	return lat->count ? lat->sum_ns / lat->count : 0;
}

double latency_stddev_ns(const struct latency *lat)
{
	double spread = lat->sum_squares - lat->sum_ns * latency_mean_ns(lat);

	return lat->count > 1 && spread > 0 ? sqrt(spread / (lat->count - 1)) : 0;
}

u64 latency_percentile_ns(const struct latency *lat, double percent)
{
	/* The last bucket has no top. */
	if (percentile_index(lat->count, percent) >=
	    lat->count - lat->histogram.count[RDSSD_HIST_BUCKETS - 1])
		return lat->max_ns;
	return clamp_t(u64, percentile_of(&lat->histogram, percent), lat->min_ns, lat->max_ns);
}
