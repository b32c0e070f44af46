// SPDX-License-Identifier: GPL-2.0
/* What follows from a job's options, once the drive is known. */
#include <stdlib.h>

#include <rdssd/model.h>

#include "verify.h"

/* Of random requests among N blocks, 2 in N adjoin the one before: 3% at this N. */
#define FEWEST_BATCHED_BLOCKS	64

const char * const sim_op_names[SIM_NR_OPS] = { "read", "write", "trim", "sync" };

void spec_init(struct job_spec *spec)
{
	*spec = (struct job_spec){
		.kb_base = 1024,
		.read_percent = 50,
		.random_percent = { 100, 100, 100 },
		.bs_bytes = { 4096, 4096, 4096 },
		.randrepeat = true,
		.iodepth = 1,
		.batch_submit = 1,
		.batch_complete_min = 1,
		.synchronous = true,
		.numjobs = 1,
		.loops = 1,
		.files = { .nrfiles = 1, .may_create = true, .service_ios = 1 },
		.verify.do_verify = true,
		.replay = { .time_scale_percent = 100, .scale = 1 },
		.steady.interval_ns = SIM_SEC,
		.latency_percentile = 100,
		.rate_cycle_ms = 1000,
		.stats = true,
		.per_job_logs = true,
	};
}

bool spec_uses(const struct job_spec *spec, enum sim_op op)
{
	if (spec->mixed)
		return op == SIM_READ || op == SIM_WRITE;
	return op == spec->op || (spec->trimwrite && op == SIM_TRIM);
}

bool spec_repeats(const struct job_spec *spec)
{
	return spec->randrepeat && !spec->randseed && !spec->time_based;
}

/* A blockalign that differs from bs turns it off, even in a direction that the job leaves out. */
bool spec_has_map(const struct job_spec *spec)
{
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		if (spec->blockalign_bytes[op] &&
		    spec->blockalign_bytes[op] != spec_min_bs(spec, op))
			return false;
	return !spec->norandommap;
}

bool spec_sizes_vary(const struct job_spec *spec, enum sim_op op)
{
	return spec->sizes[op].min_bytes != spec->sizes[op].max_bytes || spec->bs_is_seq_rand;
}

bool spec_is_blended(const struct job_spec *spec, enum sim_op op)
{
	return spec->random && spec_uses(spec, op) &&
	       (spec->modifier > 1 || spec->random_percent[op] < 100);
}

static bool blends(const struct job_spec *spec)
{
	return spec_is_blended(spec, SIM_READ) || spec_is_blended(spec, SIM_WRITE) ||
	       spec_is_blended(spec, SIM_TRIM);
}

bool spec_flushes(const struct job_spec *spec)
{
	return (spec->fsync_blocks || spec->fdatasync_blocks) && spec_uses(spec, SIM_WRITE);
}

bool spec_fills_pages(const struct job_spec *spec)
{
	return !spec->direct && spec->op == SIM_WRITE && !spec->mixed && !spec->trimwrite &&
	       (spec->fsync_blocks == 1 || spec->fdatasync_blocks == 1 || spec->sync);
}

bool spec_queues(const struct job_spec *spec, enum sim_op op)
{
	if (spec->synchronous || (spec->engine == ENGINE_NULL && spec->iodepth == 1))
		return false;
	return op != SIM_TRIM || spec->engine == ENGINE_OTHER || spec->engine > ENGINE_VSYNC;
}

/* To offload, fio starts a thread for each request in flight, so any engine can go deep. */
u32 spec_depth(const struct job_spec *spec)
{
	if (spec->offload)
		return spec->iodepth;
	/* A job that is told to reap no requests waits for one after each that it issues. */
	if (!spec->batch_complete_min && !spec->batch_complete_max)
		return 1;
	return spec_queues(spec, spec->op) ? spec->iodepth : 1;
}

/* How many requests it submits at once, if adjacent ones would be merged; or else 1. */
static u32 mergeable_batch(const struct job_spec *spec)
{
	bool merges = spec->engine == ENGINE_LIBAIO || spec->engine == ENGINE_IO_URING ||
		      spec->engine == ENGINE_VSYNC;

	if (!merges || spec->offload || spec_smallest_bs(spec) > RDSSD_MAX_TRANSFER_BYTES / 2)
		return 1;
	return min_t(u64, spec->batch_submit ?: U64_MAX, spec_depth(spec));
}

u32 spec_merge_batch(const struct job_spec *spec)
{
	return spec->random && !blends(spec) ? 1 : mergeable_batch(spec);
}

u64 spec_min_bs(const struct job_spec *spec, enum sim_op op)
{
	return spec->sizes[op].min_bytes ?: spec->bs_bytes[op];
}

/* bs_is_seq_rand gives every direction the sizes of reads and of writes. */
static bool uses_sizes_of(const struct job_spec *spec, enum sim_op op)
{
	return spec_uses(spec, op) || (spec->bs_is_seq_rand && op != SIM_TRIM);
}

u64 spec_smallest_bs(const struct job_spec *spec)
{
	u64 bytes = U64_MAX;

	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		if (uses_sizes_of(spec, op))
			bytes = min(bytes, spec_min_bs(spec, op));
	return bytes ?: 1;
}

static int check_aligned(const char *what, u64 bytes, const struct rdssd_config *cfg,
			 struct sim_error *err)
{
	if (bytes % cfg->logical_block_size == 0)
		return 0;
	return sim_fail(err, "%s is %llu bytes, not a multiple of the drive's %llu-byte blocks%s",
			what, bytes, cfg->logical_block_size,
			bytes % 1000 ? "" : " (to fio, 1KiB is 1000 bytes and 1k is 1024)");
}

static int check_sizes(const struct job_spec *spec, enum sim_op op, u64 size_bytes,
		       const struct rdssd_config *cfg, struct sim_error *err)
{
	const struct size_mix *mix = &spec->sizes[op];
	u64 bs_bytes = spec_min_bs(spec, op);

	if (!bs_bytes || bs_bytes > SIM_MAX_REQUEST_BYTES)
		return sim_fail(err, "bs must be from one block to 1g");
	if (bs_bytes > size_bytes)
		return sim_fail(err, "bs (%llu bytes) is larger than size (%llu bytes)",
				bs_bytes, size_bytes);
	if (spec_fills_pages(spec))
		return 0;
	if (spec->bs_unaligned && !mix->split.count && mix->min_bytes != mix->max_bytes)
		return sim_fail(err, "bs_unaligned makes requests that no block device takes");
	for (u32 i = 0; spec->bs_unaligned && i < mix->split.count; i++)
		if (check_aligned("a size of bssplit", mix->split.value[i], cfg, err))
			return -EINVAL;
	return check_aligned("bs", bs_bytes, cfg, err) ?:
	       check_aligned("the largest bs", mix->max_bytes, cfg, err) ?:
	       check_aligned("blockalign", spec->blockalign_bytes[op], cfg, err);
}

static int check_distribution(const struct job_spec *spec, enum sim_op op, u64 size_bytes,
			      struct sim_error *err)
{
	const struct split *zones = &spec->zones[op];

	for (u32 i = 0; spec->distribution.kind == DIST_ZONED_ABS && i < zones->count; i++) {
		if (zones->value[i] > size_bytes)
			return sim_fail(err, "the zones of random_distribution exceed size");
		size_bytes -= zones->value[i];
	}
	return 0;
}

static int check_direction(const struct job_spec *spec, enum sim_op op, u64 size_bytes,
			   const struct rdssd_config *cfg, struct sim_error *err)
{
	if (spec->rate_bytes[op] && spec->rate_iops[op])
		return sim_fail(err, "give rate or rate_iops, not both");
	if (spec->poisson && (spec->rate_bytes[op] || spec->rate_iops[op]) && spec_flushes(spec))
		return sim_fail(err, "with rate_process=poisson, fio 3.33 crashes at a flush");
	if (spec->op == SIM_TRIM && spec->time_based && !cfg->firmware_ns && !spec->thinktime_ns &&
	    !spec->rate_bytes[op] && !spec->rate_iops[op])
		return sim_fail(err, "with firmware_ns=0 trims take no time, and would never end");
	return check_distribution(spec, op, size_bytes, err);
}

static bool map_is_too_large(const struct job_spec *spec)
{
	u64 least_bytes = min(min(spec_min_bs(spec, SIM_READ), spec_min_bs(spec, SIM_WRITE)),
			      spec_min_bs(spec, SIM_TRIM));

	/* A program's own job has no ranges, and sets only the size that it uses. */
	return spec->random && spec_has_map(spec) && !spec->lfsr &&
	       spec->distribution.kind == DIST_UNIFORM && least_bytes < spec_smallest_bs(spec) &&
	       spec->ranges;
}

static int check_range(const struct job_spec *spec, const struct job_range *range,
		       const struct rdssd_config *cfg, struct sim_error *err)
{
	bool counts_passes = !spec->time_based && (!spec->io_size.value || spec->loops > 1);
	u64 size_bytes = range->size_bytes;

	if (blends(spec) && range->tail_bytes && counts_passes)
		return sim_fail(err,
				"fio ends this job when a sequential request happens to pass size; use time_based, or io_size without loops");
	if (map_is_too_large(spec) && counts_passes)
		return sim_fail(err,
				"fio can end this job early, as its random map is for another direction's smaller bs; give one bs");
	if (spec->strided && range->tail_bytes && spec_sizes_vary(spec, spec->op))
		return sim_fail(err,
				"with several request sizes, fio ends a pass at the first zone past size; leave size out");
	if (spec->strided)
		size_bytes = min(size_bytes, spec_zone_bytes(spec));
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		if ((uses_sizes_of(spec, op) && check_sizes(spec, op, size_bytes, cfg, err)) ||
		    (spec_uses(spec, op) && check_direction(spec, op, size_bytes, cfg, err)))
			return -EINVAL;
	if (spec->random && mergeable_batch(spec) > 1 && spec->nr_ranges <= 1 &&
	    size_bytes / spec_smallest_bs(spec) < FEWEST_BATCHED_BLOCKS)
		return sim_fail(err,
				"in so small a range, Linux merges a batch's random requests by chance; use iodepth_batch=1");
	return check_aligned("offset", range->offset_bytes, cfg, err);
}

static int check_jumps(const struct job_spec *spec, const struct rdssd_config *cfg,
		       struct sim_error *err)
{
	if (spec->random && spec->modifier < 0)
		return sim_fail(err, "a random job's number after rw cannot be negative");
	if (!spec->random && check_aligned("the skip after rw", llabs(spec->modifier), cfg, err))
		return -EINVAL;
	if (!spec->random && spec->mixed && spec->modifier)
		return sim_fail(err,
				"with holes in both directions, fio ends a pass when one happens to reach the end");
	if (!spec->strided)
		return spec->zonesize_bytes ? sim_fail(err, "zonesize needs zonemode=strided") : 0;
	if (!spec->zonesize_bytes)
		return sim_fail(err, "zonemode=strided needs a zonesize");
	if (spec->nr_ranges > 1)
		return sim_fail(err, "fio drops zonemode=strided for a job with several files");
	return check_aligned("zonerange", spec_zone_bytes(spec), cfg, err) ?:
	       check_aligned("zoneskip", spec->zoneskip_bytes, cfg, err);
}

/* Refuse the queues in which fio's requests depend on its version, or are miscounted. */
static int check_engine(const struct job_spec *spec, struct sim_error *err)
{
	if (spec->engine == ENGINE_VSYNC && spec_uses(spec, SIM_TRIM))
		return sim_fail(err, "vsync takes a trim for a write; use psync");
	if (spec->sync && spec_uses(spec, SIM_WRITE) &&
	    (spec->engine == ENGINE_POSIXAIO || spec->engine == ENGINE_VSYNC ||
	     (spec->synchronous && spec->offload)))
		return sim_fail(err,
				"the flushes of sync=1 are not modelled with this engine or offload; use psync or libaio");
	if (spec->iodepth == 1 || spec->offload)
		return 0;
	if (spec_flushes(spec) &&
	    (spec->engine == ENGINE_IO_URING || spec->engine == ENGINE_POSIXAIO))
		return sim_fail(err,
				"with this engine, fio 3.33 repeats a flush until one completes; use libaio or iodepth=1");
	if ((spec_flushes(spec) || spec->trimwrite) && spec_depth(spec) > 1 &&
	    (spec->batch_complete_min > 1 || (spec->iodepth_low ?: U64_MAX) < spec->iodepth - 1))
		return sim_fail(err,
				"requests that end during a flush or trim still fill fio's queue; leave out iodepth_low and iodepth_batch_complete");
	if (spec->engine == ENGINE_POSIXAIO && spec->nr_ranges > 1)
		return sim_fail(err,
				"posixaio's thread for each file is not modelled; use libaio or iodepth=1");
	if (spec->engine == ENGINE_VSYNC &&
	    ((spec->batch_submit ?: U64_MAX) < spec->iodepth || spec->mixed || spec->modifier ||
	     spec->random || spec_sizes_vary(spec, spec->op) || spec->verify.backlog))
		return sim_fail(err,
				"above iodepth=1, vsync needs iodepth_batch=0, and sequential reads or writes of one size");
	if (spec_merge_batch(spec) > 1 && (spec_flushes(spec) || spec->mixed))
		return sim_fail(err,
				"how batches merge between flushes, or between reads and writes, is not modelled; use iodepth_batch=1");
	return 0;
}

static int check_trimwrite(const struct job_spec *spec, struct sim_error *err)
{
	if (!spec->trimwrite)
		return 0;
	if (spec->number_ios && (spec->loops > 1 || spec->verify.backlog))
		return sim_fail(err,
				"with trimwrite, fio doubles number_ios in each loop, and for a backlog; use io_size");
	if (spec_flushes(spec))
		return sim_fail(err,
				"with trimwrite, fio 3.33 drops the flushes of fsync and fdatasync");
	if (spec->strided)
		return sim_fail(err,
				"with trimwrite, fio parts trims from their writes at a zone's end");
	if (spec->random && (spec->offset.value || spec->offset_increment.value))
		return sim_fail(err, "with randtrimwrite, fio 3.33 adds offset to a write twice");
	if (spec->thinktime_ns && spec_depth(spec) > 1)
		return sim_fail(err, "with trimwrite, thinktime is modelled only at iodepth=1");
	if ((spec->engine == ENGINE_LIBAIO || spec->engine == ENGINE_IO_URING) &&
	    spec->batch_submit != 1 && spec_depth(spec) > 1 && !spec->offload)
		return sim_fail(err,
				"with trimwrite, each trim makes fio send its batch and wait; use iodepth_batch=1");
	return 0;
}

int spec_check(const struct job_spec *spec, struct sim_error *err)
{
	const struct steady_spec *steady = &spec->steady;
	u64 samples = steady->duration_ns / (steady->interval_ns ?: 1);

	if (spec->time_based && !spec->runtime_ns)
		return sim_fail(err, "time_based needs a runtime");
	if (spec->latency_target_ns && !spec->latency_window_ns)
		return sim_fail(err, "latency_target needs a latency_window");
	if (spec->verify.only && (spec->mixed || spec->trimwrite || spec->time_based))
		return sim_fail(err, "verify_only is for a pure write job that is not time_based");
	if (steady->metric && steady->duration_ns &&
	    (steady->interval_ns < SIM_MSEC || !samples || samples > SPEC_MAX_SAMPLES))
		return sim_fail(err, "ss_dur must be 1 to %d times an ss_interval of 1ms or more",
				SPEC_MAX_SAMPLES);
	return check_trimwrite(spec, err) ?: check_engine(spec, err);
}

static u64 amount_bytes(const struct amount *amount, u64 whole_bytes)
{
	if (!amount->percent)
		return amount->value;
	return min_t(double, (double)whole_bytes * amount->value / 100, SIM_MAX_BYTES);
}

static u64 times(u64 bytes, u64 count)
{
	return count && bytes > SIM_MAX_BYTES / count ? SIM_MAX_BYTES : bytes * count;
}

u64 spec_start(const struct job_spec *spec, u32 copy, u64 file_bytes)
{
	u64 align_bytes = spec->offset_align_bytes ?: spec_smallest_bs(spec);
	u64 bytes = amount_bytes(&spec->offset, file_bytes) +
		    times(amount_bytes(&spec->offset_increment, file_bytes), copy);

	if (spec->offset.percent || spec->offset_increment.percent)
		bytes += (align_bytes - bytes % align_bytes) % align_bytes;
	return bytes;
}

int spec_range(const struct job_spec *spec, u32 copy, u32 nr_files, u64 file_bytes,
	       const char *what, struct job_range *range, struct sim_error *err)
{
	u64 offset_bytes = spec_start(spec, copy, file_bytes);
	u64 size_bytes = amount_bytes(&spec->size, file_bytes);

	if (offset_bytes >= file_bytes)
		return sim_fail(err, "offset %llu is past the end of the %s (capacity %llu)",
				offset_bytes, what, file_bytes);
	if (!spec->size.percent)
		size_bytes = spec->files.filesize_bytes[0] ? 0 : DIV_ROUND_UP(size_bytes, nr_files);
	if (!size_bytes || (spec->size.percent && size_bytes > file_bytes - offset_bytes))
		size_bytes = file_bytes - offset_bytes;
	if (size_bytes > file_bytes - offset_bytes)
		return sim_fail(err,
				"offset %llu + size %llu is past the end of the %s (capacity %llu)",
				offset_bytes, size_bytes, what, file_bytes);
	*range = (struct job_range){ offset_bytes, size_bytes, offset_bytes,
				     file_bytes - offset_bytes - size_bytes };
	return 0;
}

/* Does it come to a point, after about size bytes, where no block is left to reach? */
static bool runs_out(const struct job_spec *spec)
{
	if (spec->strided || !spec->random)
		return !spec->strided && !spec->mixed;
	return spec->distribution.kind == DIST_UNIFORM && !blends(spec) &&
	       (spec->lfsr || spec_has_map(spec));
}

/*
 * A pass of fio's ends when it runs out of blocks, or has queued size bytes; a request that
 * completes at once is not counted as queued. fio makes @loops passes, and then more until it
 * has transferred io_size. But it stops as soon as it has issued @loops times io_size.
 */
static int count_bytes(const struct job_spec *spec, u64 size_bytes, struct job_extent *extent,
		       struct sim_error *err)
{
	u64 io_bytes = amount_bytes(&spec->io_size, size_bytes), pass_bytes = extent->pass_bytes;
	bool queues = spec_queues(spec, spec->op) && !spec->offload;
	bool verifies = spec->verify.method || spec->verify.pattern;
	u64 backlog = verifies ? spec->verify.backlog : 0, most_bytes, passes;

	if (!io_bytes && spec->files.filesize_bytes[0] && !spec->size.percent && spec->size.value)
		pass_bytes = min(pass_bytes, spec->size.value);
	most_bytes = spec->time_based ? U64_MAX : times(io_bytes ?: pass_bytes, spec->loops);
	if (spec->time_based ? !queues || !verifies : !queues && !runs_out(spec)) {
		pass_bytes = most_bytes;
	} else if (spec->time_based || !runs_out(spec)) {
		if (spec->random && spec_uses(spec, SIM_WRITE) && !runs_out(spec) &&
		    (!spec->strided || !spec_has_map(spec)))
			pass_bytes = max(pass_bytes, io_bytes);
		if (backlog && spec->mixed && !spec->time_based && io_bytes > size_bytes)
			return sim_fail(err,
					"with reads, writes and a verify_backlog, fio ends a pass by chance; use loops, not io_size");
		/* A backlog adds size to the limit, but its reads count towards that. */
		if (backlog)
			pass_bytes = (pass_bytes + size_bytes) / 2;
		if (spec->trimwrite)
			pass_bytes += times(io_bytes ?: size_bytes, spec->loops);
	}
	extent->io_bytes = io_bytes;
	extent->pass_bytes = pass_bytes;
	extent->total_bytes = most_bytes;
	passes = max(spec->loops, DIV_ROUND_UP(io_bytes, pass_bytes));
	if (!spec->time_based)
		extent->total_bytes = min(most_bytes, times(pass_bytes, passes));
	extent->under_limit = extent->total_bytes < most_bytes;
	return 0;
}

/*
 * fio ends a batch after every so many requests, even if it has sent some of them already. Once a
 * part of one is left over, batches break up further by which requests happen to end together.
 */
static int check_batches(const struct job_spec *spec, const struct job_extent *extent,
			 struct sim_error *err)
{
	u64 batch = spec_merge_batch(spec), bytes = batch * spec_min_bs(spec, spec->op);
	u64 reaped = max(spec->batch_complete_min, spec->batch_complete_max);
	bool uneven = spec_sizes_vary(spec, spec->op) || extent->pass_bytes % bytes;

	if (batch < SPEC_PLUGGED_BATCH || spec->engine == ENGINE_VSYNC || spec->random ||
	    spec->modifier)
		return 0;
	if (spec->iodepth % batch || (reaped < batch && batch % reaped) ||
	    (uneven && extent->total_bytes > extent->pass_bytes) ||
	    (verify_is_needed(spec) &&
	     (uneven || spec->number_ios % batch || spec->thinktime_ns ||
	      spec->rate_bytes[SIM_WRITE] || spec->rate_iops[SIM_WRITE])))
		return sim_fail(err,
				"the queue or a pass ends within a batch, after which Linux merges by chance; use iodepth_batch=1");
	return 0;
}

int spec_place(const struct job_spec *spec, u32 copy, const struct rdssd_config *cfg,
	       struct job_extent *extent, struct sim_error *err)
{
	u64 first_bytes = U64_MAX, end_bytes = 0, size_bytes = 0;
	u32 count = spec->ranges ? spec->nr_ranges : 1;
	struct job_range whole;
	const struct job_range *ranges = spec->ranges ? spec->ranges + copy * count : &whole;

	if (spec_check(spec, err) || check_jumps(spec, cfg, err) ||
	    (!spec->ranges && spec_range(spec, copy, 1, cfg->capacity, "drive", &whole, err)))
		return -EINVAL;
	*extent = (struct job_extent){ .ranges = count > 1 ? ranges : NULL, .nr_ranges = count };
	for (const struct job_range *range = ranges; range < ranges + count; range++) {
		if (check_range(spec, range, cfg, err))
			return -EINVAL;
		first_bytes = min(first_bytes, range->offset_bytes);
		end_bytes = max(end_bytes, range->offset_bytes + range->size_bytes);
		size_bytes += range->size_bytes;
		extent->pass_bytes += range->size_bytes -
				      range->size_bytes % spec_smallest_bs(spec);
	}
	extent->offset_bytes = first_bytes;
	extent->size_bytes = end_bytes - first_bytes;
	extent->first = *ranges;
	return count_bytes(spec, size_bytes, extent, err) ?: check_batches(spec, extent, err);
}
