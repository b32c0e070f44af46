// SPDX-License-Identifier: GPL-2.0
/* A job file is refused with a reason, or its jobs ask only for whole blocks of the drive. */
#include "fuzz.h"
#include "jobs/job.h"
#include "jobs/jobfile.h"

#define STEPS		32
#define MOST_DEPTH	4

static const struct rdssd_config drive = {
	.capacity = 1ULL << 36,
	.logical_block_size = 512,
	.firmware_ns = 1000,
};

static void check_request(const struct sim_job *job, const struct sim_io *io)
{
	const struct rdssd_request *req = &io->req;
	const struct job_extent *extent = &job->extent;

	if (io->op == SIM_FLUSH)
		return;
	require(spec_uses(&job->spec, io->op) && req->length_bytes);
	require((req->offset_bytes | req->length_bytes) % drive.logical_block_size == 0);
	require(req->offset_bytes >= extent->offset_bytes);
	require(req->offset_bytes + req->length_bytes <= extent->offset_bytes + extent->size_bytes);
}

/* As if each request completed at once. */
static void run_briefly(const struct job_spec *spec, const struct job_extent *extent)
{
	struct sim_job *job = job_create(spec, extent, 0);
	enum job_step step = JOB_ISSUE;
	struct sim_error err;
	u64 now_ns = 0;

	for (u32 i = 0; i < STEPS && step != JOB_END && now_ns < SIM_MAX_NS; i++) {
		step = job_next_paced(job, job->ios, now_ns, &err);
		require(step != JOB_FAIL && step != JOB_HOLD);
		if (step == JOB_ISSUE)
			check_request(job, job->ios);
		if (step == JOB_SLEEP) {
			require(job->wake_ns >= now_ns);
			now_ns = job->wake_ns;
		}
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

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	FILE *file = open_bytes(data, size);
	struct sim_error err = {};
	struct job_file jobs;

	if (jobfile_parse(&jobs, file, "job", &err))
		require_message(err.text);
	for (u32 i = 0; i < jobs.nr_specs; i++) {
		struct job_spec *spec = &jobs.specs[i];

		require(spec->iodepth && spec->numjobs);
		spec->iodepth = min_t(u64, spec->iodepth, MOST_DEPTH);
		place(spec, 0);
		place(spec, spec->numjobs - 1);
	}
	jobfile_free(&jobs);
	fclose(file);
	return 0;
}
