// SPDX-License-Identifier: GPL-2.0
#include "jobs/options.h"
#include "load.h"

/* fio writes a new file through the page cache, which passes it on in large requests. */
#define LAYOUT_BS_BYTES		0x100000
#define LAYOUT_DEPTH		8

int jobfile_check(struct job_file *jobs, const struct rdssd_config *cfg, struct sim_error *err)
{
	struct job_extent extent;
	u64 nr_jobs = 0;

	if (layout_place(jobs, cfg, err))
		return -EINVAL;
	for (const struct job_spec *spec = jobs->specs; spec < jobfile_end(jobs); spec++) {
		nr_jobs += spec->numjobs;
		if (nr_jobs > SPEC_MAX_JOBS)
			return sim_fail(err, "%s: more than %d jobs", spec->origin, SPEC_MAX_JOBS);
		for (u32 copy = 0; copy < spec->numjobs; copy++)
			if (spec->replay.paths ? spec_check(spec, err) :
						 spec_place(spec, copy, cfg, &extent, err))
				return spec_blame(spec, err);
	}
	return 0;
}

/* What holds for many jobs is said of the first. */
static void warn(const struct job_file *jobs)
{
	bool said_buffered = false;
	u32 said = 0;

	for (const struct job_spec *spec = jobs->specs; spec < jobfile_end(jobs); spec++) {
		if (spec_depth(spec) < spec->iodepth)
			sim_warn("%s: job %s runs at depth 1, as in fio; for iodepth=%llu %s",
				 spec->origin, spec->name, spec->iodepth,
				 spec->synchronous && spec->op != SIM_TRIM ? "add ioengine=libaio" :
									     "use as many numjobs");
		if (!spec->direct && !said_buffered)
			sim_warn("%s: job %s is buffered, but runs as with direct=1: there is no page cache",
				 spec->origin, spec->name);
		said_buffered |= !spec->direct;
		for (u32 bit = 0; bit < 32; bit++)
			if ((spec->caveats & ~said) >> bit & 1)
				sim_warn("%s: job %s: %s", spec->origin, spec->name,
					 job_option_caveat(bit));
		said |= spec->caveats;
	}
	if (jobs->nr_devices > 1)
		sim_warn("the jobs name %u devices; each gets a range of the one drive, and they share its speed",
			 jobs->nr_devices);
	if (jobs->nr_unnamed > 1)
		sim_warn("%u jobs name no file, so they share the drive; for a file each, as in fio, add directory=.",
			 jobs->nr_unnamed);
	if (jobs->defaults_lapsed)
		sim_warn("as in fio, job options on the command line do not reach the second job file");
}

static int write_range(struct sim *sim, u64 offset_bytes, u64 size_bytes, bool flush,
		       struct sim_error *err)
{
	struct job_spec spec;
	struct sim_job *job;
	int error;

	if (!size_bytes)
		return 0;
	spec_init(&spec);
	spec.op = SIM_WRITE;
	spec.tenant = 1;
	spec.synchronous = false;
	spec.iodepth = LAYOUT_DEPTH;
	spec.bs_bytes[SIM_WRITE] = min_t(u64, size_bytes, LAYOUT_BS_BYTES);
	spec.offset.value = offset_bytes;
	spec.size.value = size_bytes;
	spec.end_fsync = flush;
	job = sim_add_job(sim, &spec, err);
	if (!job)
		return -EINVAL;
	if (sim_run_job(sim, job, RDSSD_NEVER))
		return sim_fail(err, "%s", sim->error.text);
	error = job->results.error;
	sim_remove_job(sim, job);
	/* The names of logs count only the user's jobs. */
	sim->jobs_made--;
	return error ? sim_fail(err, "the drive failed a write") : 0;
}

static int write_files(struct sim *sim, const struct job_file *jobs, struct sim_error *err)
{
	u64 start_ns = sim_now(sim), total_bytes = 0;

	for (u32 i = 0; i < jobs->nr_unwritten; i++) {
		const struct job_range *range = &jobs->unwritten[i];
		u64 tail_bytes = range->size_bytes % LAYOUT_BS_BYTES;
		u64 body_bytes = range->size_bytes - tail_bytes;

		if (write_range(sim, range->offset_bytes, body_bytes, !tail_bytes, err) ||
		    write_range(sim, range->offset_bytes + body_bytes, tail_bytes, true, err))
			return sim_prefix(err, "laying out the files");
		total_bytes += range->size_bytes;
	}
	if (total_bytes)
		fprintf(stderr,
			"%s: laid out %llu bytes of files first, in %.3f s; the drive's counters include them\n",
			program_invocation_short_name, total_bytes,
			(double)(sim_now(sim) - start_ns) / SIM_SEC);
	return 0;
}

static int add_replays(struct sim *sim, struct job_spec spec, struct sim_error *err)
{
	for (u32 copy = 0; copy < spec.numjobs; copy++) {
		if (iolog_add_job(sim, &spec, copy, err))
			return -EINVAL;
		spec.stonewall = false;
		spec.new_group = false;
	}
	return 0;
}

int sim_add_jobs(struct sim *sim, struct job_file *jobs, struct sim_error *err)
{
	bool stonewall = false;

	if (jobfile_check(jobs, rdssd_model_config(sim->model), err))
		return -EINVAL;
	warn(jobs);
	if (write_files(sim, jobs, err))
		return -EINVAL;
	for (struct job_spec *spec = jobs->specs; spec < jobfile_end(jobs); spec++) {
		/* A job that only makes files passes its stonewall on. */
		spec->stonewall |= stonewall;
		stonewall = spec->stonewall && spec->files.create_only;
		if (spec->files.create_only)
			continue;
		if (spec->replay.paths ? add_replays(sim, *spec, err) :
					 !sim_add_job(sim, spec, err))
			return spec_blame(spec, err);
	}
	return 0;
}

int sim_add_endless_jobs(struct sim *sim, const char *path, u64 runtime_ns, struct sim_error *err)
{
	struct job_input input = { .paths = &path, .nr_paths = 1 };
	struct job_file *jobs = sim_zalloc(1, sizeof(*jobs));

	sim->job_file = jobs;
	if (jobfile_read(jobs, &input, err))
		return -EINVAL;
	jobs->files = FILES_EXIST;
	for (u32 i = jobs->nr_specs; i--; ) {
		struct job_spec *spec = &jobs->specs[i];

		spec->time_based = true;
		spec->runtime_ns = runtime_ns;
		spec->steady.metric = STEADY_NONE;
		if (spec->stonewall)
			break;
	}
	return sim_add_jobs(sim, jobs, err);
}
