// SPDX-License-Identifier: GPL-2.0
/* What follows from a job's options, once the drive is known. */
#include <stdlib.h>

#include "spec.h"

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
		.synchronous = true,
		.numjobs = 1,
		.loops = 1,
		.files = { .nrfiles = 1, .may_create = true, .service_ios = 1 },
		.verify = { .do_verify = true, .trim_verify_zero = true },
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

/* To offload, fio starts a thread for each request in flight, so any engine can go deep. */
u32 spec_depth(const struct job_spec *spec)
{
	return spec->synchronous && !spec->offload ? 1 : spec->iodepth;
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
	if (spec->op == SIM_TRIM && spec->time_based && !cfg->firmware_ns && !spec->thinktime_ns &&
	    !spec->rate_bytes[op] && !spec->rate_iops[op])
		return sim_fail(err, "with firmware_ns=0 trims take no time, and would never end");
	return check_distribution(spec, op, size_bytes, err);
}

static int check_range(const struct job_spec *spec, const struct job_range *range,
		       const struct rdssd_config *cfg, struct sim_error *err)
{
	u64 size_bytes = range->size_bytes;

	if (spec->strided)
		size_bytes = min(size_bytes, spec_zone_bytes(spec));
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		if ((uses_sizes_of(spec, op) && check_sizes(spec, op, size_bytes, cfg, err)) ||
		    (spec_uses(spec, op) && check_direction(spec, op, size_bytes, cfg, err)))
			return -EINVAL;
	return check_aligned("offset", range->offset_bytes, cfg, err);
}

static int check_jumps(const struct job_spec *spec, const struct rdssd_config *cfg,
		       struct sim_error *err)
{
	if (spec->random && spec->modifier < 0)
		return sim_fail(err, "a random job's number after rw cannot be negative");
	if (!spec->random && check_aligned("the skip after rw", llabs(spec->modifier), cfg, err))
		return -EINVAL;
	if (!spec->strided)
		return spec->zonesize_bytes ? sim_fail(err, "zonesize needs zonemode=strided") : 0;
	if (!spec->zonesize_bytes)
		return sim_fail(err, "zonemode=strided needs a zonesize");
	return check_aligned("zonerange", spec_zone_bytes(spec), cfg, err) ?:
	       check_aligned("zoneskip", spec->zoneskip_bytes, cfg, err);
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
	return 0;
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
	*range = (struct job_range){ offset_bytes, size_bytes,
				     offset_bytes + size_bytes == file_bytes };
	return 0;
}

/*
 * In fio, an io_size under size holds for each loop. A larger one holds for them all,
 * and if there are several loops the last is finished.
 */
static void count_bytes(const struct job_spec *spec, u64 size_bytes, struct job_extent *extent)
{
	u64 io_bytes = amount_bytes(&spec->io_size, size_bytes), pass_bytes = extent->pass_bytes;

	if (!io_bytes && spec->files.filesize_bytes[0] && !spec->size.percent && spec->size.value)
		pass_bytes = min(pass_bytes, spec->size.value);
	extent->io_bytes = io_bytes;
	if (io_bytes && io_bytes < pass_bytes)
		pass_bytes = io_bytes;
	if (spec->loops > 1)
		io_bytes = DIV_ROUND_UP(io_bytes, pass_bytes) * pass_bytes;
	extent->pass_bytes = pass_bytes;
	extent->total_bytes = spec->time_based ? U64_MAX :
						 max(times(pass_bytes, spec->loops), io_bytes);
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
	extent->ends_file = ranges->ends_file;
	count_bytes(spec, size_bytes, extent);
	return 0;
}
