// SPDX-License-Identifier: GPL-2.0
/* A run, from the opening of its outputs to its report and its warnings. */
#include "command.h"
#include "common/advice.h"
#include "common/units.h"
#include "model/warm.h"
#include "report/report.h"

static const char *stats_path;
static u64 stats_interval_ns;

static int take_interval(const char *text, struct sim_error *err)
{
	if (units_parse_time(text, SIM_SEC, &stats_interval_ns, err) ||
	    stats_interval_ns < SIM_USEC)
		return sim_fail(err, "--stats-interval=%s: use 1us or more, as in 100ms", text);
	return 0;
}

int run_flags_check(struct sim_error *err)
{
	if (command.exact && command.skip)
		return sim_fail(err, "give --exact or --skip, not both");
	if (stats_interval_ns && !stats_path)
		return sim_fail(err, "--stats-interval needs --stats-log");
	return 0;
}

const struct flag run_flags[] = {
	{ "exact", 0, NULL, NULL, "simulate every request; never skip ahead",
	  .set = &command.exact },
	{ "skip", 0, NULL, NULL, "skip ahead wherever that is allowed, even in a short run",
	  .set = &command.skip },
	{ "stats-log", 0, "FILE", &stats_path, "write the drive's counters and latencies as CSV",
	  .writes = &stats_output },
	{ "stats-interval", 0, "TIME", NULL, "between its rows, in simulated time; 1s by default",
	  .take = take_interval },
	{}
};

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
	if (stats_path) {
		out->stats = output_open(stats_path, &stats_output, err);
		if (!out->stats)
			return -EINVAL;
	}
	return 0;
}

static int close_outputs(struct outputs *out, struct sim_error *err)
{
	int ret = logs_close(out->logs, err);

	if (out->stats)
		ret = output_close(out->stats, stats_path, err) ?: ret;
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

	sim->exact = command.exact;
	sim->skip = command.skip;
	if (!sim->exact && warm_policy_needs_exact(rdssd_model_config(sim->model)))
		sim_warn("this reclaim_policy needs --exact, so nothing is skipped; disturb_scale saves time");
	progress_start(sim);
	if (out->stats)
		stats_log_begin(sim, out->stats, stats_interval_ns ?: SIM_SEC);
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

enum sim_status run_and_report(struct sim *sim, struct sim_error *err)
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
