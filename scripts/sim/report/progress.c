// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <unistd.h>

#include "report.h"

#define REDRAW_NS	(250 * SIM_MSEC)
#define CLEAR_LINE	"\r\033[K"

static u64 redraw_ns;	/* when the line is next drawn, in real time */
static bool shown;

/* A job ends with its runtime or its bytes, whichever it uses up first. */
static double job_fraction(const struct sim_job *job, u64 now_ns)
{
	double by_bytes, by_time = 0;

	if (job->state != JOB_RUNNING)
		return job->state != JOB_WAITING;
	by_bytes = 1 - (double)job->left_bytes / job->extent.total_bytes;
	if (job->spec.runtime_ns)
		by_time = (double)(now_ns - job->results.start_ns) / job->spec.runtime_ns;
	return fmax(by_bytes, by_time);
}

static void draw(void *context, const struct sim *sim)
{
	double done = 0;
	u64 ios = 0;

	if (wall_ns() < redraw_ns)
		return;
	redraw_ns = wall_ns() + REDRAW_NS;
	shown = true;
	for (u32 i = 0; i < sim->nr_jobs; i++) {
		const struct sim_job *job = sim->jobs[i];

		/* The length of a trace is not known until it ends. */
		done += job->source.next ? NAN : job_fraction(job, sim_now(sim));
		ios += job_ios(job);
	}
	fprintf(stderr, CLEAR_LINE "%.1f s simulated, %llu requests",
		(double)sim_now(sim) / SIM_SEC, ios);
	if (!isnan(done))
		fprintf(stderr, ", %.0f%% done", 100 * done / sim->nr_jobs);
}

void progress_start(struct sim *sim)
{
	redraw_ns = wall_ns() + REDRAW_NS;
	if (isatty(STDERR_FILENO))
		sim->progress = draw;
}

void progress_end(struct sim *sim)
{
	sim->progress = NULL;
	if (shown)
		fputs(CLEAR_LINE, stderr);
}
