// SPDX-License-Identifier: GPL-2.0
/* What follows from a job's options, once the drive is known. */
#include "spec.h"

const char * const sim_op_names[SIM_NR_OPS] = { "read", "write", "trim", "sync" };

void spec_init(struct job_spec *spec)
{
	*spec = (struct job_spec){
		.read_percent = 50,
		.bs_bytes = { 4096, 4096, 4096 },
		.iodepth = 1,
		.synchronous = true,
		.numjobs = 1,
		.loops = 1,
		.thinktime_blocks = 1,
	};
}

bool spec_uses(const struct job_spec *spec, enum sim_op op)
{
	return spec->mixed ? op == SIM_READ || op == SIM_WRITE : op == spec->op;
}

/* To offload, fio starts a thread for each request in flight, so any engine can go deep. */
u32 spec_depth(const struct job_spec *spec)
{
	return spec->synchronous && !spec->offload ? 1 : spec->iodepth;
}

static u64 smallest_bs(const struct job_spec *spec)
{
	if (spec->mixed)
		return min(spec->bs_bytes[SIM_READ], spec->bs_bytes[SIM_WRITE]);
	return spec->bs_bytes[spec->op];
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

static int check_direction(const struct job_spec *spec, enum sim_op op, u64 size_bytes,
			   const struct rdssd_config *cfg, struct sim_error *err)
{
	u64 bs_bytes = spec->bs_bytes[op];

	if (!bs_bytes || bs_bytes > SIM_MAX_REQUEST_BYTES)
		return sim_fail(err, "bs must be from one block to 1g");
	if (bs_bytes > size_bytes)
		return sim_fail(err, "bs (%llu bytes) is larger than size (%llu bytes)",
				bs_bytes, size_bytes);
	if (spec->rate_bytes[op] && spec->rate_iops[op])
		return sim_fail(err, "give rate or rate_iops, not both");
	if (op == SIM_TRIM && spec->time_based && !cfg->firmware_ns && !spec->thinktime_ns &&
	    !spec->rate_bytes[op] && !spec->rate_iops[op])
		return sim_fail(err, "with firmware_ns=0 trims take no time, and would never end");
	return check_aligned("bs", bs_bytes, cfg, err);
}

static int check_zones(const struct distribution *dist, u64 size_bytes, struct sim_error *err)
{
	for (u32 i = 0; i < dist->nr_zones; i++) {
		if (dist->zone[i].size.percent)
			continue;
		if (dist->zone[i].size.value > size_bytes)
			return sim_fail(err, "the zones of random_distribution exceed size");
		size_bytes -= dist->zone[i].size.value;
	}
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

static u64 start_bytes(const struct job_spec *spec, u32 copy, u64 capacity_bytes)
{
	u64 bs_bytes = smallest_bs(spec) ?: 1;
	u64 bytes = amount_bytes(&spec->offset, capacity_bytes) +
		    times(amount_bytes(&spec->offset_increment, capacity_bytes), copy);

	if (spec->offset.percent || spec->offset_increment.percent)
		bytes += (bs_bytes - bytes % bs_bytes) % bs_bytes;
	return bytes;
}

/* In fio, an io_size under size holds for each loop, and a larger one for them all. */
static u64 total_bytes(const struct job_spec *spec, u64 size_bytes)
{
	u64 io_bytes = amount_bytes(&spec->io_size, size_bytes);
	u64 pass_bytes = size_bytes - size_bytes % smallest_bs(spec);

	if (spec->time_based)
		return U64_MAX;
	if (io_bytes && io_bytes < pass_bytes)
		pass_bytes = io_bytes;
	return max(times(pass_bytes, spec->loops), io_bytes);
}

static int place_range(const struct job_spec *spec, u32 copy, u64 capacity_bytes,
		       struct job_extent *extent, struct sim_error *err)
{
	u64 offset_bytes = start_bytes(spec, copy, capacity_bytes);
	u64 size_bytes = amount_bytes(&spec->size, capacity_bytes);

	if (offset_bytes >= capacity_bytes)
		return sim_fail(err, "offset %llu is past the end of the drive (capacity %llu)",
				offset_bytes, capacity_bytes);
	if (!size_bytes || (spec->size.percent && size_bytes > capacity_bytes - offset_bytes))
		size_bytes = capacity_bytes - offset_bytes;
	if (size_bytes > capacity_bytes - offset_bytes)
		return sim_fail(err,
				"offset %llu + size %llu is past the end of the drive (capacity %llu)",
				offset_bytes, size_bytes, capacity_bytes);
	extent->offset_bytes = offset_bytes;
	extent->size_bytes = size_bytes;
	return 0;
}

int spec_place(const struct job_spec *spec, u32 copy, const struct rdssd_config *cfg,
	       struct job_extent *extent, struct sim_error *err)
{
	if (spec->time_based && !spec->runtime_ns)
		return sim_fail(err, "time_based needs a runtime");
	if (place_range(spec, copy, cfg->capacity, extent, err))
		return -EINVAL;
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		if (spec_uses(spec, op) && check_direction(spec, op, extent->size_bytes, cfg, err))
			return -EINVAL;
	if (check_aligned("offset", extent->offset_bytes, cfg, err) ||
	    check_zones(&spec->distribution, extent->size_bytes, err))
		return -EINVAL;
	extent->total_bytes = total_bytes(spec, extent->size_bytes);
	return 0;
}
