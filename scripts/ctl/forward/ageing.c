// SPDX-License-Identifier: GPL-2.0
/* The simulation of one drive, from its snapshot to its new state, and the check of that. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/advice.h"
#include "common/basis.h"
#include "forward.h"

/* The bandwidths at the start and at the end are over this part of the time. */
#define END_PARTS	100
#define LOG_ROWS	10000
/* A forecast may be off by this part. Writes come in bursts, and count only without reads. */
#define FORECAST_ERROR	0.15
/* Its check lasts for so many passes of a reader. */
#define CHECK_PASSES	8
#define MOST_CHECK_NS	(10 * SIM_SEC)

/* The counters at one time. */
struct moment {
	u64 time_ns;
	u64 counter[RDSSD_MAX_COUNTERS];
};

/* Make a simulation of @state, at time_scale=1. The swap keeps the driver's timing settings. */
static struct sim *simulate(struct rdssd_state *state)
{
	struct rdssd_options opts = { };
	struct rdssd_model *model;
	struct rdssd_error why;
	struct sim_error err;
	struct rdssd_loading how = { .changes = &opts };
	struct sim *sim;

	if (rdssd_options_parse(&opts, "timing=on time_scale=1", &why) ||
	    rdssd_state_load(state, &how, &model, &why))
		die(CTL_FAILED, "cannot take over the drive's state: %s", why.text);
	free(state->bytes);
	sim = sim_adopt(model, &err);
	if (!sim)
		die(CTL_FAILED, "%s", err.text);
	sim->state_only = true;
	sim->skip = true;
	return sim;
}

static void save(struct member *m)
{
	struct rdssd_error why;

	if (rdssd_state_save(m->sim->model, false, &m->aged, &why))
		die(CTL_FAILED, "%s; the drive is as it was", why.text);
}

static void check_run(const struct member *m, int err)
{
	if (err)
		die(m->replay && sim_trace_was_bad(m->replay) ? CTL_BAD_INPUT : CTL_FAILED,
		    "%s; the drive is as it was", m->sim->error.text);
}

static void show_layout(void *context, const struct sim *sim)
{
	const struct scale *scale = context;

	meter_show("writing the data at full size", job_ios(sim->jobs[0]),
		   scale->nr_cells * scale->times);
}

void ageing_begin(struct member *m)
{
	m->state_fd = drive_snapshot(&m->drive, &m->aged);
	m->sim = simulate(&m->aged);
	if (m->load.scale.times <= 1)
		return;
	m->sim->exact = true;
	m->sim->progress = show_layout;
	m->sim->progress_context = &m->load.scale;
	check_run(m, scale_lay_out(&m->load.scale, m->sim));
	meter_end();
	/* The load gets a simulation whose clock is at zero. */
	save(m);
	sim_destroy(m->sim);
	m->sim = simulate(&m->aged);
}

static void show_progress(void *context, const struct sim *sim)
{
	meter_show("fast-forwarding", sim_now(sim), *(u64 *)context);
}

static struct moment run_to(struct member *m, u64 until_ns)
{
	struct moment now;

	check_run(m, sim_run_to(m->sim, until_ns));
	now.time_ns = sim_now(m->sim);
	memcpy(now.counter, rdssd_model_stats(m->sim->model)->counter, sizeof(now.counter));
	return now;
}

/* Report the bandwidths between two moments, as WHEN_read_mbps and WHEN_write_mbps. */
static void put_mbps(struct member *m, const char *when, const struct moment *from,
		     const struct moment *to)
{
	for (enum sim_op op = SIM_READ; op <= SIM_WRITE; op++) {
		u32 counter = RDSSD_HOST_READ_BYTES + op;
		char key[32];

		snprintf(key, sizeof(key), "%s_%s_mbps", when, sim_op_names[op]);
		put_real(m->report, key, 1e3 * (to->counter[counter] - from->counter[counter]) /
					 (to->time_ns - from->time_ns), 1);
	}
}

static void warn_of_run(struct member *m, const u64 *counted)
{
	const char *const *advice = advice_on_load(counted, rdssd_model_config(m->sim->model));
	struct rdssd_health health;
	int error = sim_first_error(m->sim);

	for (int i = 0; advice[i]; i++)
		member_warn(m, "%s", advice[i]);
	if (error)
		member_warn(m, "requests failed on the way, the first with %s; the load went on",
			    error == ENODATA ? "a medium error" : strerror(error));
	rdssd_model_health(m->sim->model, &health);
	if (health.read_only)
		member_warn(m, "bad blocks have left the drive read-only");
}

void ageing_run(struct member *m, u64 by_ns, FILE *log)
{
	static const enum rdssd_counter shown[] = {
		RDSSD_HOST_READ_BYTES, RDSSD_HOST_WRITE_BYTES, RDSSD_READ_RETRIES, RDSSD_PATROLS,
		RDSSD_RECLAIMED_BLOCKS, RDSSD_NAND_WRITE_BYTES, RDSSD_RECLAIM_WRITE_BYTES,
		RDSSD_GC_WRITE_BYTES, RDSSD_ERASED_BLOCKS, RDSSD_UNCORRECTABLE_READS,
	};
	struct moment start = run_to(m, 0), early, late, end;

	m->sim->progress = show_progress;
	m->sim->progress_context = &by_ns;
	show_progress(&by_ns, m->sim);
	if (log)
		stats_log_begin(m->sim, log, by_ns / LOG_ROWS);
	/* The jobs go on for the forecast. */
	if (m->load.history)
		check_run(m, load_start(&m->load, m->sim, by_ns + MOST_CHECK_NS));
	early = run_to(m, by_ns / END_PARTS);
	late = run_to(m, by_ns - by_ns / END_PARTS);
	if (sim_has_ended(m->sim))
		member_warn(m, "the load ended early, and left the drive idle");
	end = run_to(m, by_ns);
	m->sim->progress = NULL;
	meter_end();
	if (log)
		stats_log_end(m->sim);

	put_real(m->report, "drive_seconds", (double)by_ns / SIM_SEC, 3);
	put_mbps(m, "first", &start, &early);
	put_mbps(m, "last", &late, &end);
	for (int i = 0; i < RDSSD_NR_COUNTERS; i++)
		end.counter[i] -= start.counter[i];
	for (size_t i = 0; i < ARRAY_SIZE(shown); i++)
		put_number(m->report, rdssd_counters[shown[i]].name, end.counter[shown[i]]);
	m->basis = basis_of(m->sim->model, end.counter);
	warn_of_run(m, end.counter);
	save(m);
}

static double reported(const struct member *m, const char *key)
{
	return json_object_get_double(json_object_object_get(m->report, key));
}

/* How many times longer the load's requests take in the end than they did in the watch. */
static double slowdown(const struct member *m)
{
	double mbps = 0;

	for_each_group(&m->load, g) {
		for (enum sim_op op = SIM_READ; op <= SIM_WRITE; op++) {
			for (int sequential = 0; sequential < 2; sequential++) {
				struct total total = group_total(g, op, sequential);

				mbps += total.iops * total.size_bytes / 1e6;
			}
		}
	}
	return fmax(mbps / (reported(m, "last_read_mbps") + reported(m, "last_write_mbps")), 1);
}

/*
 * Enough for the requests that it took to know the load, as fewer are mostly noise. Whole passes,
 * as a reader is slow in places only; and whole cycles of pauses, as a part of one would have too
 * many requests or too few.
 */
u64 ageing_time_for_check(const struct member *m)
{
	u64 cycle_ns = m->history.cycle_ns * m->time_scale, ns;
	double seconds = 0;

	for_each_group(&m->load, g) {
		struct total reads = group_total(g, SIM_READ, true);

		if (reads.iops && !reads.partial_share && !g->follows)
			seconds = fmax(seconds, reads.range_bytes / reads.size_bytes / reads.iops);
	}
	ns = fmax(CHECK_PASSES * seconds * m->time_scale * SIM_SEC, m->history.wall_ns);
	ns = fmin(ns * slowdown(m), MOST_CHECK_NS);
	return cycle_ns && cycle_ns < ns ? ns - ns % cycle_ns : ns;
}

void ageing_forecast(struct member *m, u64 ns)
{
	struct moment from = run_to(m, 0), to;

	m->sim->exact = true;
	m->load.scale.times = 1;
	to = run_to(m, from.time_ns + ns / m->time_scale);
	put_mbps(m, "forecast", &from, &to);
}

static struct moment measure(const struct member *m)
{
	struct moment now = { wall_ns() / m->time_scale };
	struct rows rows;

	for (rows_open(&rows, drive_debug(&m->drive), "stats", false); rows_next(&rows); )
		for (u32 i = RDSSD_HOST_READ_BYTES; i <= RDSSD_HOST_WRITE_BYTES; i++)
			if (!strcmp(rows.words[0], rdssd_counters[i].name))
				now.counter[i] = rows_number_at(&rows, 1);
	return now;
}

void ageing_check(const struct members *members, u64 ns)
{
	struct moment *from = sim_zalloc(members->count, sizeof(*from));

	for_each_member(members, m)
		from[m - members->at] = measure(m);
	usleep(ns / SIM_USEC);
	for_each_member(members, m) {
		struct moment to = measure(m);
		const char *way = reported(m, "forecast_read_mbps") ? "read" : "write";
		char *forecast = text_of("forecast_%s_mbps", way);
		char *measured = text_of("measured_%s_mbps", way);

		put_mbps(m, "measured", &from[m - members->at], &to);
		if (fabs(reported(m, forecast) - reported(m, measured)) >
		    FORECAST_ERROR * reported(m, measured))
			member_warn(m, "the application does not %s at the rate that was forecast, so it may have aged the drive otherwise",
				    way);
		free(forecast);
		free(measured);
	}
	free(from);
}
