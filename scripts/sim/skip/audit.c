// SPDX-License-Identifier: GPL-2.0
/*
 * Each sample is held against what the last ones predicted for it. The differences say whether
 * the stretches in between were right, how much may be skipped next, and how sure the report is.
 */
#include "common/percentile.h"
#include "skipper.h"

/* An audit fails on a rate, latency or counter that is off by this part and so many sigmas. */
#define RATE_TOLERANCE		0.03
#define OTHER_TOLERANCE		0.1
#define SIGMAS			5
/* The deviation that sampling may leave in a job's bandwidth, and in its mean or a counter. */
#define RATE_DEVIATION		0.0065
#define KNOWN_GAIN		2
#define OTHER_DEVIATION		0.015
/* P99 may move by this part when the count of slower requests moves by so many deviations. */
#define P99_MARGIN		1.08
#define P99_DEVIATIONS		3
/* Jobs that pause drift in and out of step with each other, but only over so many pauses. */
#define LEAST_PAUSES		3000
/* However well audits go, a long run has so many. */
#define LEAST_AUDITS		24
#define MOST_SIZE		4
/* Skipping less than this would save little, and still set the run on another course. */
#define LEAST_RATIO		1.2
/* The part of what a piece of the drive's work does to a job that is taken to be chance. */
#define BY_CHANCE		0.15
#define REMEMBERED_AUDITS	32U
/* P99 follows the longest queue of the dies, so if they are long it takes many drifts to tell. */
#define DRIFTS			28
#define SHALLOW_DEPTH		32

/* Whether its plan, and not the sample, says how many bytes it has. */
static bool flow_is_known(const struct flow *f)
{
	const struct job_spec *spec = &f->job->spec;

	return f->nominal &&
	       (f->job->source.next || !spec_sizes_vary(spec, f->op) || !spec->poisson);
}

/* The part of @lat that took longer than @ns, without the bucket that @ns falls in. */
static double part_beyond(const struct latency *lat, double ns)
{
	double count = 0;

	for (u32 i = RDSSD_HIST_BUCKETS - 1; rdssd_histogram_floor(i) > ns; i--)
		count += lat->histogram.count[i];
	return count / lat->count;
}

/* The count from bucket @first on, which may be a fraction. */
static double count_from(const double *histogram, double first)
{
	double count = 0;

	for (u32 i = fmax(first, 0); i < RDSSD_HIST_BUCKETS; i++)
		count += histogram[i] * fmin(i + 1 - first, 1);
	return count;
}

/* Put into @expected what the sample @p predicts for the time and the requests of @found. */
static void predict(const struct skipper *sk, const struct totals *p, struct totals *found,
		    struct totals *expected)
{
	double ios = 0, predicted_ios = 0;

	for_each_flow(sk, f) {
		const struct flow_totals *was = FLOW(sk, p, f);
		struct flow_totals *is = FLOW(sk, found, f);
		double by_time = found->ns / p->ns, by_ios = is->ios / (was->ios ?: 1);
		u32 tail = percentile_bucket(&f->results->latency.histogram, 99) + 1;
		/* The mean is audited by itself, so a tail that moved as far is no news. */
		double moved = fmin(fmax(log2(is->sum_ns / was->sum_ns / by_ios), -OTHER_TOLERANCE),
				    OTHER_TOLERANCE) * BIT(RDSSD_HIST_STEP_BITS);
		double slow = count_from(flow_histogram(sk, p, f), tail) * by_ios;
		double shifted = count_from(flow_histogram(sk, p, f), tail - moved) * by_ios;

		is->slow = count_from(flow_histogram(sk, found, f), tail);
		*FLOW(sk, expected, f) = (struct flow_totals){
			.ios = was->ios * by_time, .bytes = was->bytes * by_time,
			.sum_ns = was->sum_ns * by_ios,
			.slow = fmin(fmax(is->slow, fmin(slow, shifted)), fmax(slow, shifted)),
		};
		ios += is->ios;
		predicted_ios += was->ios;
	}
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		expected->counter[i] = p->counter[i] * ios / (predicted_ios ?: 1);
}

struct judgement {
	const struct trust *trust;
	double ns;
	bool failed;
};

/* Learn the noise of one total, and fail it if it is off by more than that and @tolerance. */
static void judge(struct judgement *j, double found, double expected, double *noise,
		  double tolerance)
{
	double off = found - expected;
	bool failed = j->trust->audits && fabs(off) > tolerance + SIGMAS * sqrt(*noise * j->ns);

	j->failed |= failed;
	/* One failure may be a step to another level. A burst is noise, and fails the next too. */
	if (failed && !j->trust->failed && j->trust->audits > 2)
		return;
	*noise += (off * off / j->ns - *noise) / min(j->trust->audits + 1, REMEMBERED_AUDITS);
}

static bool judge_all(struct skipper *sk, struct trust *trust, const struct totals *found,
		      const struct totals *expected)
{
	struct judgement j = { trust, found->ns };

	for_each_flow(sk, f) {
		const struct flow_totals *is = FLOW(sk, found, f), *e = FLOW(sk, expected, f);
		struct flow_totals *noise = FLOW(sk, trust->noise, f);

		if (job_is_unsampled(f->job))
			continue;
		judge(&j, is->ios, e->ios, &noise->ios, RATE_TOLERANCE * e->ios + 2);
		judge(&j, is->bytes, e->bytes, &noise->bytes,
		      RATE_TOLERANCE * e->bytes + 2 * is->bytes / (is->ios ?: 1));
		judge(&j, is->sum_ns, e->sum_ns, &noise->sum_ns, OTHER_TOLERANCE * e->sum_ns);
		judge(&j, is->slow, e->slow, &noise->slow, OTHER_TOLERANCE * is->ios);
	}
	/* The report marks a count that is too rare to predict. */
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++) {
		double tolerance = OTHER_TOLERANCE * expected->counter[i];

		if (trust != &sk->laps.trust)
			tolerance += counter_is_warmed(i) ? INFINITY :
				     OTHER_TOLERANCE * found->work * counter_unit(i);
		judge(&j, found->counter[i], expected->counter[i], &trust->noise->counter[i],
		      tolerance);
	}
	return !j.failed;
}

/*
 * The most time to skip for a time sampled, if a total with this @noise is to deviate so little.
 * A regime may use more than its time's share of that: there are seldom over three that matter.
 */
static double ratio_for(const struct skipper *sk, const struct trust *trust, double deviation,
			double noise)
{
	double now_ns = sim_now(sk->sim), share = 1;

	if (trust != &sk->laps.trust)
		share = 3 * (sk->regime->ns + now_ns - sk->visit_ns) / (now_ns - sk->origin->ns);
	return noise ? deviation * deviation / (noise * sk->span_ns * fmin(share, 1)) : INFINITY;
}

static double flow_ratio(const struct skipper *sk, const struct trust *trust, const struct flow *f)
{
	const struct flow_totals *noise = FLOW(sk, trust->noise, f);
	const struct op_results *r = f->results;
	const struct sim_job *job = f->job;
	double ios = EXPECTED(sk, flow[f - sk->flows].ios, r->ios), scale = ios / r->ios;
	double p99_ns = percentile_of(&r->latency.histogram, 99);
	double margin = fmin(part_beyond(&r->latency, p99_ns / P99_MARGIN) - 0.01,
			     0.01 - part_beyond(&r->latency, p99_ns * P99_MARGIN));
	double ratio = ratio_for(sk, trust, RATE_DEVIATION * scale * r->bytes, noise->bytes);

	/* Where the mean is known, only the chance within the skipped time itself is left. */
	if (flow_is_known(f))
		ratio = ratio * KNOWN_GAIN >= 1 ? INFINITY : 1 / (1 / (ratio * KNOWN_GAIN) - 1);
	if (sk->sim->state_only)
		return ratio;
	ratio = fmin(ratio, ratio_for(sk, trust, OTHER_DEVIATION * scale * r->latency.sum_ns,
				      noise->sum_ns));
	ratio = fmin(ratio, ratio_for(sk, trust, margin * ios / P99_DEVIATIONS, noise->slow));
	if (job->spec.thinktime_ns && !job_has_bursts(job) && job != sk->flows->job &&
	    f[-1].job->spec.thinktime_ns)
		ratio = fmin(ratio, ios / job->spec.thinktime_blocks / LEAST_PAUSES - 1);
	return fmin(ratio, ios / LEAST_IOS - 1);
}

/* What the noise allows. A run that would take too long for that skips more, and says so. */
static double noise_ratio(const struct skipper *sk, const struct trust *trust)
{
	double deviation = OTHER_DEVIATION * expected_count(sk, RDSSD_NAND_WRITE_BYTES);
	double work = EXPECTED(sk, work, work_done(sk->sim)), ratio = INFINITY;
	double deep = sk->sim->state_only ? 0 : fmax(dies_depth(sk) - SHALLOW_DEPTH, 0);
	u32 writes = trust == &sk->laps.trust ? RDSSD_NAND_WRITE_BYTES : RDSSD_PADDING_WRITE_BYTES;

	for_each_flow(sk, f)
		if (!job_is_unsampled(f->job))
			ratio = fmin(ratio, flow_ratio(sk, trust, f));
	ratio = fmin(ratio, ratio_for(sk, trust, deviation, trust->noise->counter[writes]));
	return fmax(fmin(ratio, work / (DRIFTS * deep * deep) - 1), work / EXACT_WORK - 1);
}

/*
 * What was skipped since the last audit is taken back as far as @found contradicts it: the
 * difference becomes a debt, which later stretches pay. A sudden change is put at half way.
 */
static void settle_account(struct skipper *sk, const struct trust *trust, bool passed,
			   const struct totals *found, const struct totals *expected)
{
	double times = trust->skipped_ns / found->ns / (passed ? 1 : 2);

	for_each_flow(sk, f) {
		const struct flow_totals *is = FLOW(sk, found, f), *e = FLOW(sk, expected, f);
		struct doubt *doubt = &f->results->doubt;

		if (!f->nominal)
			f->debt_ios += (is->ios - e->ios) * times;
		if (passed)
			continue;
		doubt->bytes += pow((is->bytes - e->bytes) * times, 2);
		doubt->sum_ns += pow((is->sum_ns - e->sum_ns) * times, 2);
		doubt->slow += pow((is->slow - e->slow) * times, 2);
	}
}

/* Hold the sample @found against the one that @predicted it, and grant what may be skipped next. */
bool audit(struct skipper *sk, struct trust *trust, const struct totals *predicted,
	   struct totals *found)
{
	/* A large sample says more, and costs more. */
	double size = clamp_t(double, sqrt(found->work / WINDOW_WORK) / 2, 1, MOST_SIZE);
	bool passed;
	double most, samples;

	trust->noise = trust->noise ?: totals_create(sk->head);
	predict(sk, predicted, found, sk->scratch);
	plan_stretch(sk, found);
	passed = judge_all(sk, trust, found, sk->scratch);
	settle_account(sk, trust, passed, found, sk->scratch);
	trust->failed = !passed;
	sk->sim->audits++;
	sk->sim->failed_audits += !passed;

	/* Laps that are so unlike are of different loads, and say nothing of the noise. */
	if (trust == &sk->laps.trust && fabs(log(found->work / found->ns * predicted->ns /
						 predicted->work)) > OTHER_TOLERANCE) {
		trust->audits = 0;
		trust->gain = 0;
	} else if (trust->audits++) {	/* The first only tells how much noise to expect. */
		trust->gain = passed ? 2 * size * fmax(fmin(trust->gain, 2 * trust->ratio), 1) :
				       fmax(trust->gain / 8, 2);
	}
	samples = sk->span_ns / found->ns;
	trust->ratio = fmin(trust->gain, fmax(samples / LEAST_AUDITS * size, sqrt(samples)));
	most = noise_ratio(sk, trust);
	trust->noisy = most < LEAST_RATIO;
	trust->ratio = trust->noisy ? 0 : fmin(trust->ratio, most);
	/* At even intervals, audits could fall into step with a cycle of the drive. */
	trust->credit_ns = passed * trust->ratio * found->ns *
			   (0.875 + sim_random_unit(&sk->random) / 4);
	trust->skipped_ns = 0;
	return passed;
}

/* @ns have been skipped on this @trust: add the variance of that to what the report will show. */
void trust_spend(struct skipper *sk, struct trust *trust, double ns)
{
	double factor = ns * (trust->ratio + 1);

	trust->credit_ns -= ns;
	trust->skipped_ns += ns;
	for_each_flow(sk, f) {
		const struct flow_totals *noise = FLOW(sk, trust->noise, f);

		f->results->doubt.bytes += (flow_is_known(f) ? ns : factor) * noise->bytes;
		f->results->doubt.sum_ns += factor * noise->sum_ns;
		f->results->doubt.slow += factor * noise->slow;
	}
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		if (trust == &sk->laps.trust || !counter_is_warmed(i))
			sk->sim->counter_doubt[i] += factor * trust->noise->counter[i];
}

/*
 * A regime has ended. What the drive's own work does to a job depends on the very requests that
 * meet it, and after any skip those are not the ones of an exact run.
 */
void doubt_visit(struct skipper *sk, bool was_working)
{
	double ns = sim_now(sk->sim) - sk->visit_ns;

	for_each_flow(sk, f) {
		struct op_results *r = f->results;
		double pace = (double)r->bytes / (sim_now(sk->sim) - f->job->results.start_ns);
		double sum_ns = r->latency.sum_ns - f->visit.sum_ns;
		double bytes = r->bytes - f->visit.bytes;

		if (was_working && f->visit.ios && !f->nominal)
			r->doubt.bytes += pow(BY_CHANCE * (bytes - ns * pace), 2);
		if (was_working && f->visit.ios)
			r->doubt.sum_ns += pow(BY_CHANCE * (sum_ns - (r->ios - f->visit.ios) *
							    latency_mean_ns(&r->latency)), 2);
		f->visit = (struct flow_totals){ r->ios, r->bytes, .sum_ns = r->latency.sum_ns };
	}
}
