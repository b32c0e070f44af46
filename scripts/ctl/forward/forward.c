// SPDX-License-Identifier: GPL-2.0
/*
 * The simulator runs a load on a snapshot of the drive, while the drive goes on.
 * Only the last step, which swaps the result in, changes anything.
 * Documentation/fast-forward.rst tells how it works.
 */
#include <fcntl.h>
#include <rdssd/state.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/advice.h"
#include "common/basis.h"
#include "common/units.h"
#include "ctl/drive/drive.h"
#include "load.h"

#define DEFAULT_WATCH	"30s"
/* The bandwidths at the start and at the end are over this part of the time. */
#define END_PARTS	100

static const char *by, *watch, *pace, *job_path, *trace_path;
static struct trace_options trace;

struct forward {
	u64 by_ns;
	struct sim *sim;
	struct watched seen;
	struct app_load load;
	struct trace_replay *replay;
	json_object *report, *warnings, *basis;
	size_t warned;		/* of those, so many have been printed */
};

/* The counters at one time. */
struct moment {
	u64 time_ns;
	u64 counter[RDSSD_MAX_COUNTERS];
};

static u64 parse_time(const char *option, const char *text)
{
	struct sim_error why;
	u64 ns;

	if (units_parse_time(text, SIM_SEC, &ns, &why))
		usage_error("%s is '%s': %s", option, text, why.text);
	if (ns < SIM_MSEC)
		usage_error("%s is '%s'; it must be a time such as 30s, 8h or 2d", option, text);
	return ns;
}

static enum pace_kind parse_pace(void)
{
	if (!pace)
		return PACE_UNKNOWN;
	if (strcasecmp(pace, "waits") && strcasecmp(pace, "rate"))
		usage_error("--pace is '%s'; it must be waits or rate", pace);
	return strcasecmp(pace, "rate") ? PACE_WAITS : PACE_RATE;
}

static void check_options(void)
{
	if (!by)
		usage_error("give --by, such as --by 8h");
	if (!!watch + !!job_path + !!trace_path > 1)
		usage_error("give one of --watch, --job and --trace");
	if (pace && (job_path || trace_path))
		usage_error("--pace is for a load that is watched");
	if (!trace_path && (trace.wrap || trace.sort || trace.format || trace.columns ||
			    trace.device || trace.events))
		usage_error("--wrap and the --trace- options need --trace");
}

static void on_signal(int signo)
{
	static const char text[] = "\nrdssdctl: interrupted; the drive is as it was\n";

	if (write(STDERR_FILENO, text, sizeof(text) - 1) < 0)
		_exit(CHILD_SIGNALLED + signo);
	raise(signo);
}

static void catch_interrupts(void)
{
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESETHAND };

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
}

static void print_warnings(struct forward *f)
{
	for (; f->warned < json_object_array_length(f->warnings); f->warned++)
		say("warning: %s",
		    json_object_get_string(json_object_array_get_idx(f->warnings, f->warned)));
}

/* What was inferred is shown at once, so that the user can still interrupt. */
static void watch_load(struct forward *f, const struct drive *drive, u64 span_ns,
		       enum pace_kind kind)
{
	if (attr_is(drive->sys, "timing", "off"))
		die(CTL_BAD_INPUT,
		    "with timing=off, %s has no time to watch in; set timing=on, or give --job",
		    drive->name);
	f->seen = watch_drive(drive, span_ns, f->warnings);
	load_infer(&f->load, &f->seen, kind);
	load_doubt(&f->load, f->warnings);
	if (output_json) {
		put_value(f->report, "load", load_table(&f->load));
	} else {
		printf("Watched %zu requests in %.3g s of the drive's time:\n",
		       f->seen.count + f->load.left_out, (double)f->seen.span_ns / SIM_SEC);
		print_table(load_table(&f->load));
		putchar('\n');
	}
	print_warnings(f);
}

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

static bool is_claimed(const struct drive *drive)
{
	int fd = open(drive->node, O_RDONLY | O_EXCL | O_CLOEXEC);

	return fd < 0 ? errno == EBUSY : close(fd);
}

/* A load that was watched has no file, and is added by load_start(). */
static void add_load_from_file(struct forward *f)
{
	struct sim_error why;

	trace.repeat_for_ns = f->by_ns;
	if (trace_path)
		f->replay = sim_add_trace(f->sim, trace_path, &trace, &why);
	if ((trace_path && !f->replay) ||
	    (job_path && sim_add_endless_jobs(f->sim, job_path, f->by_ns, &why)))
		die(CTL_BAD_INPUT, "%s", why.text);
}

static void show_progress(void *context, const struct sim *sim)
{
	meter_show("fast-forwarding", sim_now(sim), ((struct forward *)context)->by_ns);
}

static void check_run(const struct forward *f, int err)
{
	if (err)
		die(f->replay && sim_trace_was_bad(f->replay) ? CTL_BAD_INPUT : CTL_FAILED,
		    "%s; the drive is as it was", f->sim->error.text);
}

static struct moment run_to(struct forward *f, u64 until_ns)
{
	struct moment now;

	check_run(f, sim_run_to(f->sim, until_ns));
	now.time_ns = sim_now(f->sim);
	memcpy(now.counter, rdssd_model_stats(f->sim->model)->counter, sizeof(now.counter));
	return now;
}

static void put_mbps(struct forward *f, const char *key, const struct moment *from,
		     const struct moment *to, enum rdssd_counter counter)
{
	put_real(f->report, key, 1e3 * (to->counter[counter] - from->counter[counter]) /
				 (to->time_ns - from->time_ns), 1);
}

static void warn_of_run(struct forward *f, const u64 *counted)
{
	const char *const *advice = advice_on_load(counted, rdssd_model_config(f->sim->model));
	struct rdssd_health health;
	int error = sim_first_error(f->sim);

	for (int i = 0; advice[i]; i++)
		add_warning(f->warnings, "%s", advice[i]);
	if (error)
		add_warning(f->warnings, "requests failed on the way, the first with %s; the load went on",
			    error == ENODATA ? "a medium error" : strerror(error));
	rdssd_model_health(f->sim->model, &health);
	if (health.read_only)
		add_warning(f->warnings, "bad blocks have left the drive read-only");
}

static void run_load(struct forward *f)
{
	static const enum rdssd_counter shown[] = {
		RDSSD_HOST_READ_BYTES, RDSSD_HOST_WRITE_BYTES, RDSSD_READ_RETRIES, RDSSD_PATROLS,
		RDSSD_RECLAIMED_BLOCKS, RDSSD_RECLAIM_WRITE_BYTES, RDSSD_GC_WRITE_BYTES,
		RDSSD_ERASED_BLOCKS, RDSSD_UNCORRECTABLE_READS,
	};
	struct moment start = run_to(f, 0), early, late, end;

	f->sim->progress = show_progress;
	f->sim->progress_context = f;
	show_progress(f, f->sim);
	check_run(f, load_start(&f->load, f->sim, f->by_ns));
	early = run_to(f, f->by_ns / END_PARTS);
	late = run_to(f, f->by_ns - f->by_ns / END_PARTS);
	if (sim_has_ended(f->sim))
		add_warning(f->warnings, "the load ended early, and left the drive idle");
	end = run_to(f, f->by_ns);
	meter_end();

	put_real(f->report, "drive_seconds", (double)f->by_ns / SIM_SEC, 3);
	put_mbps(f, "first_read_mbps", &start, &early, RDSSD_HOST_READ_BYTES);
	put_mbps(f, "last_read_mbps", &late, &end, RDSSD_HOST_READ_BYTES);
	put_mbps(f, "first_write_mbps", &start, &early, RDSSD_HOST_WRITE_BYTES);
	put_mbps(f, "last_write_mbps", &late, &end, RDSSD_HOST_WRITE_BYTES);
	for (int i = 0; i < RDSSD_NR_COUNTERS; i++)
		end.counter[i] -= start.counter[i];
	for (size_t i = 0; i < ARRAY_SIZE(shown); i++)
		put_number(f->report, rdssd_counters[shown[i]].name, end.counter[shown[i]]);
	f->basis = basis_of(f->sim->model, end.counter);
	warn_of_run(f, end.counter);
}

/* No signal may come between the swap and the report of it. */
static void swap_in(struct forward *f, int fd)
{
	struct rdssd_state state;
	struct rdssd_error why;
	sigset_t all;

	if (rdssd_state_save(f->sim->model, false, &state, &why))
		die(CTL_FAILED, "%s; the drive is as it was", why.text);
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	drive_replace(fd, &state);
	free(state.bytes);
}

static int run(char **words)
{
	static struct forward f;
	struct rdssd_state state;
	enum pace_kind kind;
	struct drive drive;
	u64 watch_ns;
	int fd;

	check_options();
	f.by_ns = parse_time("--by", by);
	watch_ns = parse_time("--watch", watch ?: DEFAULT_WATCH);
	kind = parse_pace();
	drive = drive_operand(words);
	f.report = put_object(NULL, NULL);
	f.warnings = put_array(NULL, NULL);
	catch_interrupts();
	on_failure(meter_end);

	if (!job_path && !trace_path)
		watch_load(&f, &drive, watch_ns, kind);
	fd = drive_snapshot(&drive, &state);
	f.sim = simulate(&state);
	if (job_path && is_claimed(&drive))
		add_warning(f.warnings, "%s is mounted, but the jobs' offsets are the drive's, not a file's; --watch finds the files",
			    drive.name);
	print_warnings(&f);
	add_load_from_file(&f);
	run_load(&f);
	swap_in(&f, fd);

	if (f.replay)
		sim_trace_print_totals(f.replay);
	print_warnings(&f);
	if (output_json) {
		put_value(f.report, "basis", f.basis);
		put_value(f.report, "warnings", f.warnings);
	} else {
		put_text(f.report, "basis", basis_text(f.basis));
	}
	print_pairs(f.report, false);
	return CTL_OK;
}

const struct ctl_command cmd_fast_forward = {
	.name = "fast-forward",
	.operands = "[DRIVE]",
	.summary = "age a drive by hours of the load that is running on it",
	.details =
	"It watches the drive's requests, simulates such a load on a copy of the drive, and puts\n"
	"the drive into the resulting state. The drive stays in use, and no byte changes. An\n"
	"interrupt leaves it as it was. A TIME is a number of ms, s, m, h or d. Those of --by, of\n"
	"a job file, of a trace and of the report are the drive's own, whatever its time_scale.\n",
	.examples = "  rdssdctl fast-forward /dev/rdssd0 --watch 30s --by 8h\n"
		    "  rdssdctl fast-forward --job reread.fio --by 2d\n",
	.options = {
		{ "by", 'b', "TIME", &by, "how much older the drive gets" },
		{ "watch", 'w', "TIME", &watch, "how long to watch; " DEFAULT_WATCH " by default" },
		{ "pace", 0, "waits|rate", &pace, "override what the watch finds" },
		{ "job", 0, "FILE", &job_path, "take the load from a fio job file" },
		{ "trace", 0, "FILE", &trace_path, "or from a block trace, played over and over" },
		{ "trace-format", 0, "NAME", &trace.format, "as for rdssd-sim, like the rest" },
		{ "trace-columns", 0, "LIST", &trace.columns, "a format of your own" },
		{ "trace-device", 0, "NAME", &trace.device, "only this volume of the trace" },
		{ "trace-events", 0, "D|Q|C", &trace.events, "which of blkparse's events" },
		{ "trace-sort", 0, NULL, NULL, "sort all of it, not only within a window",
		  .set = &trace.sort },
		{ "wrap", 0, NULL, NULL, "take the trace's addresses modulo the capacity",
		  .set = &trace.wrap },
	},
	.json = true,
	.run = run,
};
