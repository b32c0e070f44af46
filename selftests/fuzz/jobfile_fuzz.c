// SPDX-License-Identifier: GPL-2.0
/*
 * A job file is refused with a reason, or its jobs ask only for whole blocks of their own files.
 * What follows a form feed in the input is the file that every include finds.
 */
#include "fuzz.h"
#include "jobs/job.h"
#include "jobs/jobfile.h"

#define STEPS		64
#define MOST_DEPTH	4
#define MOST_COPIES	3
#define MOST_FILES	5

static const struct rdssd_config drive = {
	.capacity = 1ULL << 30,
	.logical_block_size = 512,
	.firmware_ns = 1000,
};

static const u8 *input;
static size_t input_size;

static FILE *open_part(const char *path, struct sim_error *err)
{
	const u8 *cut = memchr(input, '\f', input_size);
	size_t size = cut ? cut - input : input_size;

	if (!strcmp(path, "top/job"))
		return open_bytes(input, size);
	if (cut && strchr(path, '/'))
		return open_bytes(cut, input_size - size);
	sim_fail(err, "there is no such file");
	return NULL;
}

/* As in fio, strided zones go past a job's size, to the end of its file. */
static void check_range(const struct sim_job *job, u64 offset_bytes, u64 length_bytes)
{
	const struct job_extent *extent = &job->extent;
	const struct job_range *range = extent->ranges ?: &extent->first;
	bool within = false;

	require(length_bytes && (offset_bytes | length_bytes) % drive.logical_block_size == 0);
	for (u32 i = 0; i < extent->nr_ranges; i++, range++) {
		u64 end_bytes = range->offset_bytes + range->size_bytes +
				(job->spec.strided ? range->tail_bytes : 0);

		within |= offset_bytes >= range->offset_bytes &&
			  offset_bytes + length_bytes <= min(end_bytes, drive.capacity);
	}
	require(within);
}

static void skip_a_little(struct sim_job *job)
{
	struct arrival a;

	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		if (!job_is_steady(job) || !spec_uses(&job->spec, op))
			continue;
		job_draw(job, op, &a);
		check_range(job, a.offset_bytes, a.length_bytes);
		job_forward(job, op, 3, 3ULL * a.length_bytes, 16384);
	}
}

/* As if each request completed at once. */
static void run_briefly(const struct job_spec *spec, const struct job_extent *extent)
{
	struct sim_job *job = job_create(spec, extent, 0);
	const struct sim_io *io = job->ios;
	enum job_step step = JOB_ISSUE;
	struct sim_error err;
	u64 now_ns = 0;

	for (u32 i = 0; i < STEPS && step != JOB_END && now_ns < SIM_MAX_NS; i++) {
		step = job_next(job, job->ios, now_ns, &err);
		require(step != JOB_FAIL && step != JOB_HOLD);
		job->awaited = NULL;
		if (step == JOB_ISSUE && io->op != SIM_FLUSH) {
			require(spec_uses(spec, io->op) || job->verifies || spec->verify.only);
			check_range(job, io->req.offset_bytes, io->req.length_bytes);
		}
		if (step == JOB_SLEEP) {
			require(job->wake_ns >= now_ns);
			now_ns = job->wake_ns;
		}
		if (i == STEPS / 2)
			skip_a_little(job);
	}
	job_destroy(job);
}

static void place(const struct job_spec *spec, u32 copy)
{
	struct sim_error err = {};
	struct job_extent extent;

	if (spec_place(spec, copy, &drive, &extent, &err)) {
		require_message(err.text);
		return;
	}
	require(extent.offset_bytes < drive.capacity && extent.total_bytes);
	require(extent.size_bytes <= drive.capacity - extent.offset_bytes);
	run_briefly(spec, &extent);
}

static void run_jobs(struct job_file *jobs)
{
	struct sim_error err = {};

	for (struct job_spec *spec = jobs->specs; spec < jobfile_end(jobs); spec++) {
		require(spec->iodepth && spec->numjobs);
		spec->iodepth = min_t(u64, spec->iodepth, MOST_DEPTH);
		spec->numjobs = min_t(u64, spec->numjobs, MOST_COPIES);
		spec->files.nrfiles = min_t(u64, spec->files.nrfiles, MOST_FILES);
	}
	if (layout_place(jobs, &drive, &err)) {
		require_message(err.text);
		return;
	}
	for (u32 i = 0; i < jobs->nr_unwritten; i++)
		require(jobs->unwritten[i].offset_bytes + jobs->unwritten[i].size_bytes <=
			drive.capacity);
	for (struct job_spec *spec = jobs->specs; spec < jobfile_end(jobs); spec++)
		for (u32 copy = 0; !spec->replay.paths && copy < spec->numjobs; copy += 2)
			place(spec, copy);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct job_input from = { .paths = &(const char *){ "top/job" }, 1, .open = open_part };
	struct sim_error err = {};
	struct job_file jobs;

	input = data;
	input_size = size;
	if (jobfile_read(&jobs, &from, &err)) {
		require_message(err.text);
		return 0;
	}
	run_jobs(&jobs);
	jobfile_free(&jobs);
	return 0;
}
