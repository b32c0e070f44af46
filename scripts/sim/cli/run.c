// SPDX-License-Identifier: GPL-2.0
/* A run, from the opening of its outputs to its report and its warnings. */
#include "command.h"
#include "common/advice.h"
#include "engine/load.h"
#include "model/warm.h"
#include "report/report.h"
#include "trace/replay.h"

struct outputs {
	FILE *report, *stats;
	struct job_logs *logs;
};

static int open_outputs(struct outputs *out, struct sim *sim, struct sim_error *err)
{
	/* The jobs' logs come first, as only they have not been checked yet. */
	if (logs_open(&out->logs, sim, err))
		return -EINVAL;
	out->report = output_open(command.output_path, &report_output, err);
	if (!out->report)
		return -EINVAL;
	if (command.stats_path) {
		out->stats = output_open(command.stats_path, &stats_output, err);
		if (!out->stats)
			return -EINVAL;
	}
	return 0;
}

static int close_outputs(struct outputs *out, struct sim_error *err)
{
	int ret = logs_close(out->logs, err);

	if (out->stats)
		ret = output_close(out->stats, command.stats_path, err) ?: ret;
	if (out->report)
		ret = output_close(out->report, command.output_path, err) ?: ret;
	return ret;
}

/* Reads of the write buffer touch no flash either; the drive's counter tells them apart. */
static bool read_unwritten(const struct sim *sim, const struct job_results *res)
{
	u64 unmapped_bytes = rdssd_model_stats(sim->model)->counter[RDSSD_UNMAPPED_READ_BYTES];

	return res->flashless_reads > res->simulated_reads / 2 &&
	       unmapped_bytes > res->op[SIM_READ].bytes / 2;
}

static void advise(const struct sim *sim)
{
	const u64 *counter = rdssd_model_stats(sim->model)->counter;
	const char *spare = advice_on_spare(counter, rdssd_model_config(sim->model));
	const char *policy = advice_on_policy(rdssd_model_config(sim->model));
	const struct sim_job *warned = NULL;

	for (u32 i = 0; i < sim->nr_jobs; i++) {
		const struct sim_job *job = sim->jobs[i];

		if ((warned && warned->spec.tenant == job->spec.tenant) ||
		    !read_unwritten(sim, &job->results))
			continue;
		sim_warn("%s mostly read unwritten data, which touches no flash; try --set prefill=100",
			 job->spec.name);
		warned = job;
	}
	if (!warned && advice_on_reads(counter))
		sim_warn("%s", advice_on_reads(counter));
	if (policy)
		sim_warn("%s", policy);
	if (spare)
		sim_warn("%s", spare);
	if (sim->skipped_ns && !report_is_sure(sim))
		sim_warn("skipping ahead left a bandwidth, a mean or a P99 unsure; see its interval, or use --exact");
	if (sim->skipped_ns && command.formats & REPORT_TERSE)
		sim_warn("the terse format cannot mark what skipping ahead leaves unsure; json does");
}

static enum sim_status check_jobs(const struct sim *sim, struct sim_error *err)
{
	for (u32 i = 0; i < sim->nr_jobs; i++) {
		const struct sim_job *job = sim->jobs[i];

		if (!job->results.error)
			continue;
		sim_fail(err, "%s: %s", job->spec.name, rules_error_text(job));
		return STATUS_IO_ERROR;
	}
	return STATUS_OK;
}

static enum sim_status simulate(struct sim *sim, const struct outputs *out, struct sim_error *err)
{
	int ret;

	if (!sim->exact && warm_policy_needs_exact(rdssd_model_config(sim->model)))
		sim_warn("this reclaim_policy needs --exact, so nothing is skipped; disturb_scale saves time");
	progress_start(sim);
	if (out->stats)
		stats_log_begin(sim, out->stats, command.stats_interval_ns ?: SIM_SEC);
	ret = sim_run(sim, RDSSD_NEVER);
	if (out->stats)
		stats_log_end(sim);
	progress_end(sim);
	if (ret) {
		*err = sim->error;
		return STATUS_FAILED;
	}
	report_print(out->report, sim, command.formats);
	return check_jobs(sim, err);
}

static enum sim_status run(struct sim *sim, struct sim_error *err)
{
	enum sim_status status = STATUS_FAILED;
	struct outputs out = {};

	if (!open_outputs(&out, sim, err))
		status = simulate(sim, &out, err);
	if (close_outputs(&out, err) || (status != STATUS_FAILED && state_save(sim, err)))
		return STATUS_FAILED;
	if (status == STATUS_OK)
		advise(sim);
	return status;
}

enum sim_status run_and_report(struct job_file *jobs, struct sim_error *err)
{
	struct sim *sim = state_create_sim(err);
	enum sim_status status = STATUS_BAD_INPUT;
	struct trace_replay *replay = NULL;

	if (!sim)
		return status;
	/* Laying out files is simulated too. */
	sim->exact = command.exact;
	sim->skip = command.skip;
	if (command.trace_path) {
		replay = sim_add_trace(sim, command.trace_path, &command.trace, err);
		if (replay)
			status = run(sim, err);
	} else if (!jobs || !sim_add_jobs(sim, jobs, err)) {
		status = run(sim, err);
	}
	if (sim->bad_input)
		status = STATUS_BAD_INPUT;
	else if (replay)
		trace_print_totals(&replay->trace);
	sim_destroy(sim);
	trace_replay_free(replay);
	return status;
}
