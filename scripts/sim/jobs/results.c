// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/percentile.h"
#include "results.h"

void results_free(struct job_results *res)
{
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++) {
		free(res->op[op].bin_bytes);
		free(res->op[op].bin_details);
	}
}

static void *grow(void *array, size_t count, size_t new_count, size_t size)
{
	array = sim_resize(array, new_count, size);
	memset(array + count * size, 0, (new_count - count) * size);
	return array;
}

static void reserve_bins(struct op_results *r, size_t count, bool detailed)
{
	if (count <= r->nr_bins)
		return;
	count = max(count, r->nr_bins + r->nr_bins / 2);
	r->bin_bytes = grow(r->bin_bytes, r->nr_bins, count, sizeof(*r->bin_bytes));
	if (detailed)
		r->bin_details = grow(r->bin_details, r->nr_bins, count, sizeof(*r->bin_details));
	r->nr_bins = count;
}

/* Without bins, one endless bin takes everything, which spares results_add() a test. */
void results_seek_bin(struct job_results *res, enum sim_op op, u64 time_ns)
{
	struct op_results *r = &res->op[op];

	r->bin = res->bin_ns ? (time_ns - res->start_ns) / res->bin_ns : 0;
	r->bin_end_ns = res->bin_ns ? res->start_ns + (r->bin + 1) * res->bin_ns : U64_MAX;
	reserve_bins(r, r->bin + 1, res->detailed);
}

static void credit_detail(struct op_results *r, const struct share *share,
			  const struct op_scatter *scatter, u64 ios, double mean_ns)
{
	struct bin_detail *detail = &r->bin_details[r->bin];
	double room_ns = ios * fmax(mean_ns - r->latency.min_ns, 0);

	detail->ios += ios;
	detail->sum_ns += ios * mean_ns + share_shift(share, &scatter->excess_ns, room_ns);
}

void results_credit(struct job_results *res, enum sim_op op, u64 ios, u64 bytes,
		    u64 from_ns, u64 ns, double mean_ns, const struct op_scatter *scatter)
{
	struct op_results *r = &res->op[op];
	struct remainder requests = { ios, ios }, data = { bytes, bytes };
	u64 end_ns = from_ns + ns;

	r->ios += ios;
	r->bytes += bytes;
	do {
		struct share share;

		results_seek_bin(res, op, from_ns);
		share = share_between(from_ns, min(r->bin_end_ns, end_ns), end_ns);
		r->bin_bytes[r->bin] += share_take(&share, &scatter->bytes, &data);
		if (r->bin_details)
			credit_detail(r, &share, scatter,
				      share_take(&share, &scatter->ios, &requests), mean_ns);
		from_ns = r->bin_end_ns;
	} while (from_ns < end_ns);
}

size_t results_whole_bins(const struct job_results *res)
{
	return res->bin_ns ? (res->end_ns - res->start_ns) / res->bin_ns : 0;
}

u64 results_bin_bytes(const struct job_results *res, enum sim_op op, size_t bin)
{
	return bin < res->op[op].nr_bins ? res->op[op].bin_bytes[bin] : 0;
}

struct bin_detail results_bin_detail(const struct job_results *res, enum sim_op op, size_t bin)
{
	const struct op_results *r = &res->op[op];

	return r->bin_details && bin < r->nr_bins ? r->bin_details[bin] : (struct bin_detail){};
}

/* Jobs share their windows, so their errors go together: deviations add up, not variances. */
static double joint(double a, double b)
{
	return pow(sqrt(a) + sqrt(b), 2);
}

static void merge_op(struct op_results *sum, const struct op_results *r)
{
	sum->doubt = (struct doubt){
		sum->doubt.ios + r->doubt.ios, joint(sum->doubt.bytes, r->doubt.bytes),
		joint(sum->doubt.sum_ns, r->doubt.sum_ns), joint(sum->doubt.slow, r->doubt.slow),
		sum->doubt.diverged || r->doubt.diverged,
	};
	sum->ios += r->ios;
	sum->bytes += r->bytes;
	latency_merge(&sum->latency, &r->latency);
	reserve_bins(sum, r->nr_bins, false);
	for (size_t bin = 0; bin < r->nr_bins; bin++)
		sum->bin_bytes[bin] += r->bin_bytes[bin];
}

/* As in fio, a group's run time is that of its longest job. */
void results_merge(struct job_results *sum, const struct job_results *res)
{
	u64 end_ns = max(sum->end_ns, res->end_ns - res->start_ns);
	bool first = !sum->end_ns;

	/* Windows of different lengths have no sum. */
	sum->bin_ns = first || sum->bin_ns == res->bin_ns ? res->bin_ns : 0;
	sum->simulated_reads += res->simulated_reads;
	sum->flashless_reads += res->flashless_reads;
	sum->error = sum->error ?: res->error;
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++) {
		merge_op(&sum->op[op], &res->op[op]);
		sum->op[op].untimed_ns = end_ns - max(results_runtime_ns(sum, op),
						      results_runtime_ns(res, op));
	}
	sum->end_ns = end_ns;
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
