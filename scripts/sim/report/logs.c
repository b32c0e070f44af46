// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "../files.h"
#include "logs.h"

struct log_file {
	FILE *file;
	char path[SPEC_NAME_BYTES + 32];
};

/* A list, with an item for each job that logs. */
struct job_logs {
	struct job_logs *next;
	const struct sim_job *job;
	struct log_file bw, iops;
};

/* The columns are ms since the job's start, value, direction, bs and priority. */
static void write_sample(const struct log_file *log, u64 time_ns, double value, enum sim_op op,
			 u32 bs_bytes)
{
	if (log->file)
		fprintf(log->file, "%llu, %.0f, %d, %u, 0\n", time_ns / SIM_MSEC, value, op,
			bs_bytes);
}

static double kib_per_second(u64 bytes, u64 span_ns)
{
	return floor(bytes / 1024.0 * SIM_SEC / (span_ns ?: 1));
}

/* Without log_avg_msec, fio logs every request. */
static void log_request(void *context, const struct sim_io *io, u64 latency_ns, u64 now_ns)
{
	const struct job_logs *logs = context;
	u64 time_ns = now_ns - logs->job->results.start_ns;
	u32 bytes = io->req.length_bytes;

	if (io->op == SIM_FLUSH)
		return;
	write_sample(&logs->bw, time_ns, kib_per_second(bytes, latency_ns), io->op, bytes);
	write_sample(&logs->iops, time_ns, 1, io->op, bytes);
}

static void log_window(const struct job_logs *logs, enum sim_op op, size_t bin)
{
	const struct job_results *res = &logs->job->results;
	u64 bytes = results_bin_bytes(res, op, bin), end_ns = (bin + 1) * res->bin_ns;
	double ios = (double)bytes / logs->job->spec.bs_bytes[op];

	write_sample(&logs->bw, end_ns, kib_per_second(bytes, res->bin_ns), op, 0);
	write_sample(&logs->iops, end_ns, ios * SIM_SEC / res->bin_ns, op, 0);
}

static void log_windows(const struct job_logs *logs)
{
	const struct sim_job *job = logs->job;

	if (!job->spec.log_avg_msec || job->state != JOB_DONE)
		return;
	for (size_t bin = 0; bin < results_whole_bins(&job->results); bin++)
		for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
			if (job->results.op[op].ios)
				log_window(logs, op, bin);
}

static int open_log(struct log_file *log, const struct sim_job *job, const struct log_spec *spec,
		    const char *kind, struct sim_error *err)
{
	if (!spec->wanted)
		return 0;
	snprintf(log->path, sizeof(log->path), "%s_%s.%u.log",
		 spec->prefix[0] ? spec->prefix : job->spec.name, kind, job->number);
	log->file = output_open(log->path, err);
	return log->file ? 0 : -EINVAL;
}

int logs_open(struct job_logs **list, struct sim *sim, struct sim_error *err)
{
	*list = NULL;
	for (u32 i = 0; i < sim->nr_jobs; i++) {
		struct sim_job *job = sim->jobs[i];
		struct job_logs *logs;

		if (!job->spec.bw_log.wanted && !job->spec.iops_log.wanted)
			continue;
		logs = sim_zalloc(1, sizeof(*logs));
		logs->job = job;
		logs->next = *list;
		*list = logs;
		if (open_log(&logs->bw, job, &job->spec.bw_log, "bw", err) ||
		    open_log(&logs->iops, job, &job->spec.iops_log, "iops", err))
			return -EINVAL;
		if (!job->spec.log_avg_msec) {
			job->observe = log_request;
			job->observer = logs;
		}
	}
	return 0;
}

static int close_log(struct log_file *log, struct sim_error *err)
{
	return log->file ? output_close(log->file, log->path, err) : 0;
}

int logs_close(struct job_logs *list, struct sim_error *err)
{
	int ret = 0;

	while (list) {
		struct job_logs *logs = list;

		list = logs->next;
		log_windows(logs);
		ret = close_log(&logs->bw, err) ?: ret;
		ret = close_log(&logs->iops, err) ?: ret;
		free(logs);
	}
	return ret;
}
