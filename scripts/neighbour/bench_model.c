// SPDX-License-Identifier: GPL-2.0
/* The bench on the simulator: each reader is a job, and a tenant of its own. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "../sim/engine.h"
#include "bench.h"

enum { VICTIM = 1, NEIGHBOUR };

struct model_bench {
	struct bench bench;
	struct sim *sim;
	struct sim_job *victim, *neighbour;
	struct range range;	/* the neighbour's */
};

static struct model_bench *to_model(struct bench *bench)
{
	return container_of(bench, struct model_bench, bench);
}

/* Without @runtime_ns, the job reads its range once. */
static struct sim_job *add_reader(struct sim *sim, u64 tenant, struct range range, u64 runtime_ns,
				  u64 window_ns)
{
	struct sim_error error;
	struct job_spec spec;
	struct sim_job *job;

	spec_init(&spec);
	spec.tenant = tenant;
	spec.bs_bytes[SIM_READ] = REQUEST_BYTES;
	spec.iodepth = DEPTH;
	spec.synchronous = false;
	spec.offset.value = range.offset;
	spec.size.value = range.bytes;
	spec.time_based = runtime_ns;
	spec.runtime_ns = runtime_ns;
	spec.log_avg_msec = window_ns / SIM_MSEC;
	job = sim_add_job(sim, &spec, &error);
	if (!job)
		errx(EXIT_FAILURE, "%s", error.text);
	return job;
}

static void check_run(const struct sim *sim, const struct sim_job *job)
{
	if (sim->failed)
		errx(EXIT_FAILURE, "%s", sim->error.text);
	if (job && job->results.error)
		errx(EXIT_FAILURE, "the drive failed a read: %s", strerror(job->results.error));
}

static void run_out(struct sim *sim, const struct sim_job *job)
{
	sim_run_job(sim, job, RDSSD_NEVER);
	check_run(sim, job);
}

static void stop_neighbour(struct model_bench *mb)
{
	if (!mb->neighbour)
		return;
	sim_stop_job(mb->sim, mb->neighbour);
	run_out(mb->sim, mb->neighbour);
	sim_remove_job(mb->sim, mb->neighbour);
	mb->neighbour = NULL;
}

static struct timing model_read(struct bench *bench, struct range range, u64 ns)
{
	struct model_bench *mb = to_model(bench);
	u64 before;

	if (!same_range(range, mb->range))
		stop_neighbour(mb);
	if (!mb->neighbour)
		mb->neighbour = add_reader(mb->sim, NEIGHBOUR, range, SIM_MAX_NS, SIM_SEC);
	mb->range = range;
	before = mb->neighbour->results.op[SIM_READ].bytes;
	sim_run_to(mb->sim, sim_now(mb->sim) + ns);
	check_run(mb->sim, mb->neighbour);
	return (struct timing){ mb->neighbour->results.op[SIM_READ].bytes - before, ns };
}

static u64 model_read_once(struct bench *bench, struct range range)
{
	struct model_bench *mb = to_model(bench);
	struct sim_job *job;
	u64 ns;

	stop_neighbour(mb);
	job = add_reader(mb->sim, NEIGHBOUR, range, 0, SIM_SEC);
	run_out(mb->sim, job);
	ns = job->results.end_ns - job->results.start_ns;
	sim_remove_job(mb->sim, job);
	return ns;
}

static void model_rest(struct bench *bench, u64 ns)
{
	struct model_bench *mb = to_model(bench);

	stop_neighbour(mb);
	sim_run_to(mb->sim, sim_now(mb->sim) + ns);
	check_run(mb->sim, NULL);
}

static void model_scale(struct bench *bench, u64 disturb_scale)
{
	static const char name[] = "disturb_scale";
	struct sim *sim = to_model(bench)->sim;
	struct rdssd_error error;

	if (rdssd_model_set(sim->model, rdssd_setting_find(name, strlen(name)), disturb_scale,
			    &error))
		errx(EXIT_FAILURE, "%s", error.text);
	sim_drive_changed(sim);
}

static void model_start_victim(struct bench *bench, struct range range, u64 window_ns, u32 windows)
{
	struct model_bench *mb = to_model(bench);

	mb->victim = add_reader(mb->sim, VICTIM, range, windows * window_ns, window_ns);
}

static void model_finish_victim(struct bench *bench, u64 *bytes)
{
	struct model_bench *mb = to_model(bench);
	struct sim_job *job = mb->victim;

	run_out(mb->sim, job);
	for (u32 i = 0; i < job->spec.runtime_ns / job->results.bin_ns; i++)
		bytes[i] = results_bin_bytes(&job->results, SIM_READ, i);
	sim_remove_job(mb->sim, job);
}

static void model_close(struct bench *bench)
{
	sim_destroy(to_model(bench)->sim);
	free(to_model(bench));
}

struct bench *bench_open_model(const struct rdssd_config *cfg)
{
	struct model_bench *mb = sim_zalloc(1, sizeof(*mb));
	struct rdssd_config unscaled = *cfg;
	struct sim_error error;

	unscaled.time_scale = 1;
	mb->sim = sim_create(&unscaled, &error);
	if (!mb->sim)
		errx(EXIT_FAILURE, "%s", error.text);
	mb->bench = (struct bench){
		.capacity_bytes = cfg->capacity,
		.read = model_read,
		.read_once = model_read_once,
		.rest = model_rest,
		.scale = model_scale,
		.start_victim = model_start_victim,
		.finish_victim = model_finish_victim,
		.close = model_close,
	};
	return &mb->bench;
}
