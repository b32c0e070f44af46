/* SPDX-License-Identifier: GPL-2.0 */
/* What a job has done. Times are simulation time. */
#ifndef _SIM_RESULTS_H
#define _SIM_RESULTS_H

#include <rdssd/stats.h>

#include "scatter.h"

struct latency {
	u64 count, min_ns, max_ns;
	double sum_ns, sum_squares;
	struct rdssd_histogram histogram;
};

struct bin_detail {
	u64 ios, max_ns;
	double sum_ns;
};

/* What skipping leaves unsure: the requests that it credited, and the variance of three totals. */
struct doubt {
	double ios;
	double bytes, sum_ns, slow;	/* the last counts the requests slower than P99 */
	bool diverged;		/* after a skip, even simulated requests are not an exact run's */
};

struct op_results {
	u64 ios, bytes, page_reads;
	u64 untimed_ns;		/* of the job's time, what is not this direction's run time */
	u64 *bin_bytes;		/* by window of bin_ns since the start; later bins are empty */
	struct bin_detail *bin_details;	/* likewise, if the results are detailed */
	size_t nr_bins;
	size_t bin;		/* the latest in use, kept to save a division a request */
	u64 bin_end_ns;
	struct latency latency;
	struct doubt doubt;
};

struct job_results {
	u64 start_ns, end_ns;
	u64 bin_ns;		/* zero: keep no bins */
	bool detailed;
	u64 simulated_reads;	/* not credited, but sent to the model */
	u64 flashless_reads;	/* those of them that touched no flash */
	int error;		/* of the first request that failed, as a positive errno */
	struct op_results op[SIM_NR_OPS];
};

/* fio times the phase that verifies apart from the phase that writes. */
static inline u64 results_runtime_ns(const struct job_results *res, enum sim_op op)
{
	return res->end_ns - res->start_ns - res->op[op].untimed_ns;
}

void results_free(struct job_results *res);
void results_seek_bin(struct job_results *res, enum sim_op op, u64 time_ns);

/* Count requests that were not simulated, as if they ended in the @ns from @from_ns. */
void results_credit(struct job_results *res, enum sim_op op, u64 ios, u64 bytes,
		    u64 from_ns, u64 ns, double mean_ns, const struct op_scatter *scatter);

/* Add @res to @sum, which starts zeroed. Bins count from each job's own start. */
void results_merge(struct job_results *sum, const struct job_results *res);

/* The windows that the job ran through from end to end, and the bytes in one. */
size_t results_whole_bins(const struct job_results *res);
u64 results_bin_bytes(const struct job_results *res, enum sim_op op, size_t bin);
struct bin_detail results_bin_detail(const struct job_results *res, enum sim_op op, size_t bin);

void latency_merge(struct latency *sum, const struct latency *lat);
double latency_mean_ns(const struct latency *lat);
double latency_stddev_ns(const struct latency *lat);
u64 latency_percentile_ns(const struct latency *lat, double percent);

static inline void latency_add(struct latency *lat, u64 ns)
{
	double value = (s64)ns;

	if (ns < lat->min_ns || !lat->count)
		lat->min_ns = ns;
	if (ns > lat->max_ns)
		lat->max_ns = ns;
	lat->count++;
	lat->sum_ns += value;
	lat->sum_squares += value * value;
	rdssd_histogram_add(&lat->histogram, ns, 1);
}

/* Count one request. @now_ns never goes back. */
static inline void results_add(struct job_results *res, enum sim_op op, u32 bytes,
			       u64 latency_ns, u64 now_ns)
{
	struct op_results *r = &res->op[op];

	r->ios++;
	r->bytes += bytes;
	latency_add(&r->latency, latency_ns);
	if (now_ns >= r->bin_end_ns)
		results_seek_bin(res, op, now_ns);
	r->bin_bytes[r->bin] += bytes;
	if (unlikely(r->bin_details)) {
		struct bin_detail *detail = &r->bin_details[r->bin];

		detail->ios++;
		detail->sum_ns += latency_ns;
		detail->max_ns = max(detail->max_ns, latency_ns);
	}
}

#endif
