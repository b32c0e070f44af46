// SPDX-License-Identifier: GPL-2.0
/* The bench on the simulator: each reader is a job, and a tenant of its own. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "sim/engine.h"

enum { VICTIM = 1, NEIGHBOUR };

static struct sim *sim;
static struct sim_job *victim, *neighbour;
static struct range neighbours_range;

/* Without @runtime_ns, the job reads its range once. */
static struct sim_job *add_reader(u64 tenant, struct range range, u64 runtime_ns, u64 window_ns)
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

static void check_run(const struct sim_job *job)
{
	if (sim->failed)
		errx(EXIT_FAILURE, "%s", sim->error.text);
	if (job && job->results.error)
		errx(EXIT_FAILURE, "the drive failed a read: %s", strerror(job->results.error));
}

static void run_out(const struct sim_job *job)
{
	sim_run_job(sim, job, RDSSD_NEVER);
	check_run(job);
}

static void stop_neighbour(void)
{
	if (!neighbour)
		return;
	sim_stop_job(sim, neighbour);
	run_out(neighbour);
	sim_remove_job(sim, neighbour);
	neighbour = NULL;
}

static struct timing model_read(struct range range, u64 ns)
{
	u64 before;

	if (!same_range(range, neighbours_range))
		stop_neighbour();
	if (!neighbour)
		neighbour = add_reader(NEIGHBOUR, range, SIM_MAX_NS, SIM_SEC);
	neighbours_range = range;
	before = neighbour->results.op[SIM_READ].bytes;
	sim_run_to(sim, sim_now(sim) + ns);
	check_run(neighbour);
	return (struct timing){ neighbour->results.op[SIM_READ].bytes - before, ns };
}

static u64 model_read_once(struct range range)
{
	struct sim_job *job;
	u64 ns;

	stop_neighbour();
	job = add_reader(NEIGHBOUR, range, 0, SIM_SEC);
	run_out(job);
	ns = job->results.end_ns - job->results.start_ns;
	sim_remove_job(sim, job);
	return ns;
}

static void model_rest(u64 ns)
{
	stop_neighbour();
	sim_run_to(sim, sim_now(sim) + ns);
	check_run(NULL);
}

static void model_scale(u64 disturb_scale)
{
	static const char name[] = "disturb_scale";
	struct rdssd_error error;

	if (rdssd_model_set(sim->model, rdssd_setting_find(name, strlen(name)), disturb_scale,
			    &error))
		errx(EXIT_FAILURE, "%s", error.text);
	sim_drive_changed(sim);
}

static void model_start_victim(struct range range, u64 window_ns, u32 windows)
{
	victim = add_reader(VICTIM, range, windows * window_ns, window_ns);
}

static void model_finish_victim(u64 *bytes)
{
	run_out(victim);
	for (u32 i = 0; i < victim->spec.runtime_ns / victim->results.bin_ns; i++)
		bytes[i] = results_bin_bytes(&victim->results, SIM_READ, i);
	sim_remove_job(sim, victim);
}

static void model_close(void)
{
	sim_destroy(sim);
}

const struct bench *bench_open_model(const struct rdssd_config *cfg)
{
	static struct bench ops = {
		.read = model_read,
		.read_once = model_read_once,
		.rest = model_rest,
		.scale = model_scale,
		.start_victim = model_start_victim,
		.finish_victim = model_finish_victim,
		.close = model_close,
	};
	struct rdssd_config unscaled = *cfg;
	struct sim_error error;

	unscaled.time_scale = 1;
	sim = sim_create(&unscaled, &error);
	if (!sim)
		errx(EXIT_FAILURE, "%s", error.text);
	sim->skip = true;
	ops.capacity_bytes = cfg->capacity;
	return &ops;
}
