// SPDX-License-Identifier: GPL-2.0
#include <linux/bitops.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

/* fio's histogram has 29 groups of 64 bins: one to each power of two of nanoseconds. */
#define HIST_STEP_BITS	6
#define HIST_BINS	(29 << HIST_STEP_BITS)
#define IOLOG_DEVICE	"/dev/rdssd0"

enum log_kind { LOG_BW, LOG_IOPS, LOG_LAT, LOG_CLAT, LOG_SLAT, LOG_HIST, LOG_REQUESTS, NR_LOGS };

static const struct output_kind log_output = { "a log in fio's format", "^[0-9]+(, [0-9]+){3}" };

/* Our iologs add and open their file at time 1, which tells them from those that fio records. */
const struct output_kind iolog_output = {
	"an iolog of rdssd-sim", "^fio version 3 iolog\n1 [^\n]* add\n1 [^\n]* open\n"
};

/* An open log. Jobs that name the same path share one. */
struct log_file {
	struct log_file *next;
	FILE *file;
	const struct output_kind *kind;
	char path[SPEC_NAME_BYTES + 32];
};

struct hist_window {
	u64 since_ns;
	u64 count[HIST_BINS];
};

struct job_log {
	const struct job_logs *all;
	const struct sim_job *job;
	FILE *file[NR_LOGS];
	struct hist_window *hist;	/* for each direction */
};

struct job_logs {
	const struct sim *sim;
	u64 start_ns;
	struct log_file *files;
	u32 nr_jobs;
	struct job_log jobs[];
};

/* The part of a line that is the same in each of a job's logs. A window has no request. */
struct log_line {
	u64 time_ns;
	enum sim_op op;
	u64 length_bytes, offset_bytes, issued_ns;
};

/* The columns are ms since the job's start, value, direction, bs and priority, at the least. */
static void write_line(const struct job_log *log, enum log_kind kind, const struct log_line *line,
		       double value, double most)
{
	const struct job_spec *spec = &log->job->spec;
	u32 shown = spec->log_avg_msec ? spec->log_window_value : WINDOW_AVG;
	FILE *file = log->file[kind];

	if (!file || (kind == LOG_SLAT && (spec->synchronous || spec->engine == ENGINE_VSYNC)))
		return;
	fprintf(file, "%llu, %.0f", line->time_ns / SIM_MSEC, shown == WINDOW_MAX ? most : value);
	if (shown == WINDOW_BOTH)
		fprintf(file, ", %.0f", most);
	fprintf(file, ", %d, %llu", line->op, line->length_bytes);
	if (spec->log_offset)
		fprintf(file, ", %llu", line->offset_bytes);
	fputs(", 0", file);
	if (spec->log_issue_time)
		fprintf(file, ", %llu", kind == LOG_CLAT || kind == LOG_SLAT ? line->issued_ns : 0);
	fputc('\n', file);
}

/* Write a line to each of the job's logs of samples. slat is 0, as submission takes no time. */
static void write_lines(const struct job_log *log, const struct log_line *line, u64 bytes,
			u64 span_ns, double iops, const struct bin_detail *latency)
{
	double kib_per_second = floor(bytes / 1024.0 * SIM_SEC / (span_ns ?: 1));

	write_line(log, LOG_BW, line, kib_per_second, kib_per_second);
	write_line(log, LOG_IOPS, line, iops, iops);
	if (!latency->ios)
		return;
	write_line(log, LOG_LAT, line, latency->sum_ns / latency->ios, latency->max_ns);
	write_line(log, LOG_CLAT, line, latency->sum_ns / latency->ios, latency->max_ns);
	write_line(log, LOG_SLAT, line, 0, 0);
}

/* As in fio, a line is written by the first request to complete after its time. */
static void log_histogram(const struct job_log *log, const struct log_line *line, u64 latency_ns)
{
	const struct job_spec *spec = &log->job->spec;
	struct hist_window *hist = &log->hist[line->op];
	u32 shift = fls64(latency_ns >> (HIST_STEP_BITS + 1));
	u32 step = 1 << spec->log_hist_coarseness;
	u64 window_ns = spec->log_hist_msec * SIM_MSEC;
	FILE *file = log->file[LOG_HIST];

	hist->count[min_t(u64, (shift << HIST_STEP_BITS) + (latency_ns >> shift), HIST_BINS - 1)]++;
	if (line->time_ns < hist->since_ns + window_ns)
		return;
	fprintf(file, "%llu, %d, %llu", line->time_ns / SIM_MSEC, line->op, line->length_bytes);
	for (u32 bin = 0; bin < HIST_BINS;) {
		u64 count = 0;

		for (u32 i = 0; i < step; i++)
			count += hist->count[bin++];
		fprintf(file, ", %llu", count);
	}
	fputc('\n', file);
	*hist = (struct hist_window){ .since_ns = line->time_ns - line->time_ns % window_ns };
}

/* Without log_avg_msec, fio logs every request. */
static void log_completion(void *context, const struct sim_io *io, u64 latency_ns, u64 now_ns)
{
	const struct job_log *log = context;
	u64 time_ns = now_ns - log->job->results.start_ns;
	struct log_line line = { time_ns, io->op, io->req.length_bytes, io->req.offset_bytes,
				 time_ns - min(time_ns, latency_ns) };

	if (io->op == SIM_FLUSH || log->job->ramping)
		return;
	if (!log->job->spec.log_avg_msec)
		write_lines(log, &line, line.length_bytes, latency_ns, 1,
			    &(struct bin_detail){ .ios = 1, .sum_ns = latency_ns });
	if (log->hist)
		log_histogram(log, &line, latency_ns);
}

/* fio does not wait after a line whose time is zero. */
static u64 iolog_time_us(const struct job_logs *logs)
{
	return (sim_now(logs->sim) - logs->start_ns) / SIM_USEC + 1;
}

static void log_issue(void *context, const struct sim_io *io)
{
	const struct job_log *log = context;

	fprintf(log->file[LOG_REQUESTS], "%llu " IOLOG_DEVICE " %s %llu %u\n",
		iolog_time_us(log->all), sim_op_names[io->op], io->req.offset_bytes,
		io->req.length_bytes);
}

static void log_window(const struct job_log *log, enum sim_op op, size_t bin)
{
	const struct job_results *res = &log->job->results;
	struct bin_detail detail = results_bin_detail(res, op, bin);
	u64 bytes = results_bin_bytes(res, op, bin);
	double ios = res->detailed ? detail.ios : (double)bytes / log->job->spec.bs_bytes[op];

	write_lines(log, &(struct log_line){ (bin + 1) * res->bin_ns, .op = op }, bytes,
		    res->bin_ns, ios * SIM_SEC / res->bin_ns, &detail);
}

static void log_windows(const struct job_log *log)
{
	const struct sim_job *job = log->job;

	if (!job->spec.log_avg_msec || job->state != JOB_DONE)
		return;
	for (size_t bin = 0; bin < results_whole_bins(&job->results); bin++)
		for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
			if (job->results.op[op].ios)
				log_window(log, op, bin);
}

static FILE *open_shared(struct job_logs *logs, const struct log_file *wanted,
			 struct sim_error *err)
{
	struct log_file *log;

	for (log = logs->files; log; log = log->next)
		if (!strcmp(log->path, wanted->path))
			return log->file;
	log = sim_zalloc(1, sizeof(*log));
	*log = *wanted;
	log->next = logs->files;
	logs->files = log;
	log->file = output_open(log->path, log->kind, err);
	if (log->file && log->kind == &iolog_output)
		fputs("fio version 3 iolog\n1 " IOLOG_DEVICE " add\n1 " IOLOG_DEVICE " open\n",
		      log->file);
	return log->file;
}

/* Put the path of @job's log of that @kind in @log. Returns whether the job has such a log. */
static bool name_log(const struct sim_job *job, enum log_kind kind, struct log_file *log)
{
	static const char * const names[] = { "bw", "iops", "lat", "clat", "slat", "clat_hist" };
	const struct job_spec *spec = &job->spec;
	const struct log_spec *specs[] = {
		&spec->bw_log, &spec->iops_log, &spec->lat_log, &spec->lat_log, &spec->lat_log,
		&spec->hist_log,
	};
	char number[16] = "";

	log->kind = kind == LOG_REQUESTS ? &iolog_output : &log_output;
	if (kind == LOG_REQUESTS)
		return snprintf(log->path, sizeof(log->path), "%s", spec->write_iolog);
	if (spec->per_job_logs)
		snprintf(number, sizeof(number), ".%u", job->number);
	snprintf(log->path, sizeof(log->path), "%s_%s%s.log",
		 specs[kind]->prefix[0] ? specs[kind]->prefix : spec->name, names[kind], number);
	return specs[kind]->wanted;
}

static int open_job(struct job_logs *logs, struct sim_job *job, struct sim_error *err)
{
	struct job_log *log = &logs->jobs[logs->nr_jobs];
	struct log_file wanted = {};
	bool samples = false;

	*log = (struct job_log){ .all = logs, .job = job };
	for (enum log_kind kind = 0; kind < NR_LOGS; kind++) {
		if (!name_log(job, kind, &wanted))
			continue;
		log->file[kind] = open_shared(logs, &wanted, err);
		if (!log->file[kind])
			return -EINVAL;
		samples |= kind < LOG_HIST;
	}
	if (log->file[LOG_HIST] && job->spec.log_hist_msec)
		log->hist = sim_zalloc(SIM_NR_DIRS, sizeof(*log->hist));
	if (!samples && !log->hist && !log->file[LOG_REQUESTS])
		return 0;
	logs->nr_jobs++;
	job->observer = log;
	if ((samples && !job->spec.log_avg_msec) || log->hist)
		job->observe = log_completion;
	if (log->file[LOG_REQUESTS]) {
		job->observe_issue = log_issue;
		job->plain = false;
	}
	return 0;
}

int logs_open(struct job_logs **list, struct sim *sim, struct sim_error *err)
{
	struct job_logs *logs = sim_zalloc(1, sizeof(*logs) + sim->nr_jobs * sizeof(*logs->jobs));
	struct log_file log;

	*list = logs;
	logs->sim = sim;
	logs->start_ns = sim_now(sim);
	/* If one log is refused, none has been emptied. */
	for (u32 i = 0; i < sim->nr_jobs; i++)
		for (enum log_kind kind = 0; kind < NR_LOGS; kind++)
			if (name_log(sim->jobs[i], kind, &log) &&
			    output_check(log.path, log.kind, err))
				return -EINVAL;
	for (u32 i = 0; i < sim->nr_jobs; i++)
		if (open_job(logs, sim->jobs[i], err))
			return -EINVAL;
	return 0;
}

int logs_close(struct job_logs *logs, struct sim_error *err)
{
	int ret = 0;

	if (!logs)
		return 0;
	for (u32 i = 0; i < logs->nr_jobs; i++) {
		log_windows(&logs->jobs[i]);
		free(logs->jobs[i].hist);
	}
	while (logs->files) {
		struct log_file *log = logs->files;

		logs->files = log->next;
		if (log->file && log->kind == &iolog_output)
			fprintf(log->file, "%llu " IOLOG_DEVICE " close\n", iolog_time_us(logs));
		if (log->file)
			ret = output_close(log->file, log->path, err) ?: ret;
		free(log);
	}
	free(logs);
	return ret;
}
