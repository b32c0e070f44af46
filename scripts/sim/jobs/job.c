// SPDX-License-Identifier: GPL-2.0
#include <linux/gcd.h>
#include <math.h>
#include <stdlib.h>

#include "job.h"

struct sim_job *job_alloc(const struct job_spec *spec, u32 number)
{
	struct sim_job *job = sim_zalloc(1, sizeof(*job));
	u32 depth = spec_depth(spec);

	job->spec = *spec;
	job->number = number;
	job->depth = depth;
	job->batch = spec_merge_batch(spec);
	job->reshaped = job->batch > 1 || spec_fills_pages(spec);
	/* fio looks for overlap only where something is written or trimmed. */
	if (!spec->offload && !spec_uses(spec, SIM_WRITE) && !spec_uses(spec, SIM_TRIM))
		job->spec.serialize_overlap = false;
	if (!spec->thinktime_blocks && !spec->thinktime_iotime_ns)
		job->spec.thinktime_blocks = 1;
	job->refill_at = depth - clamp_t(u64, spec->batch_complete_min, 1, depth);
	if (spec->iodepth_low)
		job->refill_at = min_t(u64, job->refill_at, spec->iodepth_low);
	job->random = spec->randseed;
	job->random = sim_random(&job->random) + number;
	job->ios = sim_zalloc(depth, sizeof(*job->ios));
	while (depth--) {
		struct sim_io *io = &job->ios[depth];

		io->job = job;
		io->req.tenant = spec->tenant;
		io->next = job->free_ios;
		job->free_ios = io;
	}
	return job;
}

static double interval_ns(const struct job_spec *spec, enum sim_op op)
{
	if (spec->rate_iops[op])
		return (double)SIM_SEC / spec->rate_iops[op];
	if (spec->rate_bytes[op])
		return (double)SIM_SEC * spec->bs_bytes[op] / spec->rate_bytes[op];
	return 0;
}

static void init_ranges(struct sim_job *job)
{
	const struct job_extent *extent = &job->extent;
	struct job_spec *spec = &job->spec;

	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		spec->bs_bytes[op] = spec_min_bs(spec, op);
		if (!spec_uses(spec, op))
			continue;
		job->pattern[op] = &job->patterns[op];
		pattern_init(job->pattern[op], spec, op, extent->offset_bytes, extent->size_bytes,
			     sim_random(&job->random));
		job->patterns[op].bs_bytes = spec->bs_bytes[op];
		job->interval_ns[op] = interval_ns(spec, op);
	}
	if (walk_is_needed(spec, extent))
		job->walk = walk_create(spec, extent, sim_random(&job->random));
	else if (pattern_is_shared(spec))
		job->pattern[SIM_WRITE] = job->pattern[SIM_READ];
}

static void init_passes(struct sim_job *job)
{
	const struct job_spec *spec = &job->spec;

	job->left_bytes = job->extent.total_bytes;
	job->loops_left = spec->time_based ? 1 : spec->loops;
	job->verifies = verify_is_needed(spec);
	/* At the end of a pass fio flushes each file by itself, even one that it has closed. */
	if (spec_uses(spec, SIM_WRITE) && !spec->verify.only)
		job->end_flushes = spec->end_fsync || spec->fsync_on_close ? job->extent.nr_ranges :
									     spec->end_syncfs;
	job->flushes_on_close = spec->fsync_on_close && job->end_flushes > 1;
	job->short_passes = !spec->random && spec->modifier > 0 && !spec->time_based &&
			    !spec->strided;
	job->has_passes = job->verifies || job->end_flushes || job->short_passes || spec->trimwrite;
	job->pass_floor_bytes = job->left_bytes - min(job->left_bytes, job->extent.pass_bytes);
	job_count_afresh(job);
}

/* Options that make a request depend on more than the job's pattern and pace. */
static bool is_governed(const struct sim_job *job)
{
	const struct job_spec *spec = &job->spec;

	return job->verifies || job->left_ios != U64_MAX || spec->verify.only || spec->flow ||
	       spec->latency_target_ns || spec->serialize_overlap || job->reshaped;
}

void job_keep_bins(struct sim_job *job)
{
	const struct job_spec *spec = &job->spec;
	bool sizes_vary = job->walk || job->source.next || job->verifies;

	job->results.bin_ns = spec->log_avg_msec ? spec->log_avg_msec * SIM_MSEC : SIM_SEC;
	/* With one size, bytes tell the number of requests. */
	job->results.detailed = spec->log_avg_msec &&
				(spec->lat_log.wanted || (spec->iops_log.wanted && sizes_vary));
}

struct sim_job *job_create(const struct job_spec *spec, const struct job_extent *extent,
			   u32 number)
{
	struct sim_job *job = job_alloc(spec, number);
	/* To a block device, a synchronous direct write is one with forced unit access. */
	bool forces_writes = (spec->sync || spec->writefua) && spec_uses(spec, SIM_WRITE);

	job->extent = *extent;
	init_ranges(job);
	job_keep_bins(job);
	init_passes(job);
	job->plain = !spec->mixed && !job->interval_ns[spec->op] && !spec->thinktime_ns &&
		     !spec_flushes(spec) && !job->walk && !job->has_passes &&
		     !is_governed(job) && job->refill_at == job->depth - 1 && !forces_writes;
	return job;
}

void job_destroy(struct sim_job *job)
{
	if (job->source.close)
		job->source.close(job->source.context);
	results_free(&job->results);
	walk_destroy(job->walk);
	verify_clear(&job->verifier);
	free(job->rules);
	free(job->ios);
	free(job);
}

/* Nothing happens before it ends that has not happened already. */
static bool goes_on_alike(const struct sim_job *job)
{
	const struct job_spec *spec = &job->spec;

	if (is_governed(job) || spec->thinktime_iotime_ns ||
	    job->pattern[spec->op]->kind == PATTERN_LISTED)
		return false;
	if (job->has_passes && (job->pass_floor_bytes || !job->left_bytes))
		return false;
	return !job->walk || (walk_is_steady(job->walk) && !job->flushes_on_close);
}

bool job_is_steady(const struct sim_job *job)
{
	/* No sample tells the greatest latency of each window of a log. */
	if (job->observe || job->observe_issue || job->watched ||
	    (job->results.detailed && job->spec.log_window_value))
		return false;
	return job->source.next ? !!job->source.draw : goes_on_alike(job);
}

bool job_repeats_its_mix(const struct sim_job *job)
{
	return job->spec.mixed && job->spec.random && spec_repeats(&job->spec) &&
	       (job->walk || job->pattern[SIM_READ] == job->pattern[SIM_WRITE]) &&
	       job->pattern[SIM_READ]->kind == PATTERN_SHUFFLED;
}

/* Go on to the next write of such a job, past the reads before it. */
static u64 next_repeated_write(struct sim_job *job)
{
	struct pattern *p = job->pattern[SIM_WRITE];
	u64 offset_bytes = U64_MAX;

	while (offset_bytes == U64_MAX) {
		if (sim_random_below(&job->random, 100) < job->spec.read_percent)
			pattern_forward(p, 1);
		else
			offset_bytes = pattern_next_offset(p);
		if (!p->position)
			job->random = job->first_random;
	}
	return offset_bytes;
}

bool job_is_skewed(const struct sim_job *job)
{
	return job->pattern[SIM_READ]->kind == PATTERN_SKEWED ||
	       job->spec.files.service == SERVICE_SKEWED;
}

u64 job_read_position(const struct sim_job *job)
{
	const struct pattern *p = job->pattern[SIM_READ];

	if (!p || p->kind != PATTERN_SEQUENTIAL || job->extent.nr_ranges > 1)
		return U64_MAX;
	return job->walk ? walk_position(job->walk) : p->position * p->bs_bytes;
}

double job_left_times(const struct sim_job *job)
{
	const struct op_results *r = job->results.op;
	const struct job_pass *pass = job->source.pass ? job->source.pass(job->source.context) :
							 NULL;
	double left = job->source.next ? INFINITY : job->left_bytes;

	if (pass)
		left = (double)job->source.passes_left(job->source.context) *
		       (pass->bytes[SIM_READ] + pass->bytes[SIM_WRITE] + pass->bytes[SIM_TRIM]);
	return left / (r[SIM_READ].bytes + r[SIM_WRITE].bytes + r[SIM_TRIM].bytes);
}

/* Count @bytes as issued, and leave behind the ends of passes that they cross. */
static void pass_over(struct sim_job *job, u64 bytes)
{
	u64 pass_bytes = job->extent.pass_bytes, *floor_bytes = &job->pass_floor_bytes;

	job->left_bytes -= min(job->left_bytes, bytes);
	if (job->left_bytes < *floor_bytes)
		*floor_bytes -= min(*floor_bytes, pass_bytes *
				    DIV_ROUND_UP(*floor_bytes - job->left_bytes, pass_bytes));
}

enum job_heat job_draw(struct sim_job *job, enum sim_op op, struct arrival *arrival)
{
	struct pattern *pattern = job->pattern[op];
	struct walk_step step;
	bool hot = false;

	if (job->source.next) {
		job->source.draw(job->source.context, op, arrival);
		return READ_HOT;
	}
	if (job->walk) {
		step = op == SIM_READ ? walk_any(job->walk, &hot) : walk_next(job->walk, op);
	} else {
		step.offset_bytes = op == SIM_READ ? pattern_any_offset(pattern, &hot) :
				    job_repeats_its_mix(job) ? next_repeated_write(job) :
							       pattern_next_offset(pattern);
		step.length_bytes = pattern->bs_bytes;
	}
	arrival->offset_bytes = step.offset_bytes;
	arrival->length_bytes = step.length_bytes;
	return hot || op != SIM_READ ? READ_HOT : job_is_skewed(job) ? READ_COLD : READ_EVEN;
}

void job_forward(struct sim_job *job, enum sim_op op, u64 requests, u64 bytes, u64 row_bytes)
{
	struct pattern *p = job->pattern[SIM_READ];

	if (job->source.next)
		return;
	pass_over(job, bytes);
	if (op != SIM_READ)
		return;
	if (p->kind == PATTERN_SEQUENTIAL) {
		bytes += job->unmoved_bytes;
		job->unmoved_bytes = bytes %
				     (row_bytes / gcd(row_bytes, p->bs_bytes) * p->bs_bytes);
		bytes -= job->unmoved_bytes;
		requests = bytes / p->bs_bytes;
	}
	if (job->walk)
		walk_forward(job->walk, requests, bytes);
	else if (!job_repeats_its_mix(job))
		pattern_forward(p, requests);
}
