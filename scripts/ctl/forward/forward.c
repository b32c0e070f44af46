// SPDX-License-Identifier: GPL-2.0
/*
 * The simulator runs a load on a snapshot of each drive, while the drives go on.
 * Only the last step, which swaps the results in, changes anything.
 */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/basis.h"
#include "common/units.h"
#include "forward.h"

#define DEFAULT_WATCH	"5m"
/* The size with which the report compares the watched data, if that is under a tenth of it. */
#define TYPICAL_BYTES	(100ULL << 30)
/* The die of an address with this part of the reads sets their pace. */
#define HOT_SHARE	0.04

static const char *by, *watch, *pace, *stands_for, *job_path, *trace_path, *load_path, *log_path;
static struct trace_options trace;
static struct members members;

static const struct output_kind load_output = {
	"a saved load", "^# A load that rdssdctl fast-forward watched"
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
	if ((pace || stands_for || load_path) && (job_path || trace_path))
		usage_error("--pace, --stands-for and --save-load are for a load that is watched");
	if (outputs_collide(load_path, log_path))
		usage_error("--save-load and --stats-log name the same file");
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

static void print_warnings(struct member *m)
{
	for (; m->warned < json_object_array_length(m->warnings); m->warned++)
		say("warning: %s%s%s", members.count > 1 ? m->drive.name : "",
		    members.count > 1 ? ": " : "",
		    json_object_get_string(json_object_array_get_idx(m->warnings, m->warned)));
}

/* Several drives get a file each. The caller frees the path. */
static char *output_path(const char *path, const struct member *m)
{
	return members.count > 1 ? text_of("%s.%s", path, m->drive.name) : text_of("%s", path);
}

/* With @only_check, nothing is opened. Returns NULL if there is no @path. */
static FILE *open_output(const char *path, const struct output_kind *kind, const struct member *m,
			 bool only_check)
{
	char *own = path ? output_path(path, m) : NULL;
	struct sim_error why;
	FILE *file = NULL;

	if (own && !only_check)
		file = output_open(own, kind, &why);
	if (own && (only_check ? output_check(own, kind, &why) : !file))
		die(CTL_BAD_INPUT, "%s", why.text);
	free(own);
	return file;
}

static void close_output(FILE *file, const char *path)
{
	struct sim_error why;

	if (file && output_close(file, path, &why))
		die(CTL_FAILED, "%s; the drive is as it was", why.text);
}

/* Scale all drives' data alike, to @full_bytes together, and say what size that models. */
static void scale_members(u64 full_bytes)
{
	u64 bytes = 0, times;

	for_each_member(&members, m)
		bytes += m->load.scale.nr_cells * CELL_BYTES;
	times = full_bytes && bytes ? llround((double)full_bytes / bytes) : 1;
	if (!times)
		die(CTL_BAD_INPUT, "--stands-for is %s, but the application touches %s already",
		    stands_for, size_text(bytes).text);
	for_each_member(&members, m) {
		u64 touched_bytes = m->load.scale.nr_cells * CELL_BYTES;

		if (!scale_up(&m->load, times))
			die(CTL_BAD_INPUT, "%s cannot hold its part of %s", m->drive.name,
			    stands_for);
		put_number(m->report, "touched_bytes", touched_bytes);
		put_number(m->report, "modelled_bytes", touched_bytes * times);
	}
	if (output_json)
		return;
	printf("This models %s of data", size_text(bytes * times).text);
	if (times > 1)
		printf(", for which the %s that the application touches stand.\n",
		       size_text(bytes).text);
	else if (bytes && bytes < TYPICAL_BYTES / 10)
		printf(". On 100G, each block would be read up to %llu times less often.\n%s\n",
		       TYPICAL_BYTES / bytes, "If your real data is larger, give --stands-for.");
	else
		puts(", which is what the application touches.");
}

/* What was inferred is shown at once, so that the user can still interrupt. */
static void show_load(struct member *m, u64 by_ns)
{
	FILE *file = open_output(load_path, &load_output, m, false);
	double seconds = (double)m->history.seen.span_ns / SIM_SEC;

	if (file)
		load_write_jobs(&m->load, by_ns, file);
	close_output(file, load_path);
	if (output_json) {
		put_real(m->report, "watched_seconds", seconds, 3);
		put_value(m->report, "load", load_table(&m->load));
	} else {
		printf("\nWatched %s for %.3g s of its time:\n", m->drive.name, seconds);
		print_table(load_table(&m->load));
	}
	print_warnings(m);
}

static void warn_of_chance(struct member *m)
{
	double hottest = 0;

	for_each_group(&m->load, g)
		hottest = fmax(hottest, g->samples[SIM_READ].hottest);
	if (hottest > HOT_SHARE)
		member_warn(m, "one address takes %.0f%% of the random reads, so the result turns on which block holds it, as it would on a real drive; try several seeds",
			    100 * hottest);
}

static void watch_loads(u64 limit_ns, u64 by_ns)
{
	u64 full_bytes = stands_for ? parse_size("--stands-for", stands_for) : 0;
	u64 room_bytes = 0;
	enum pace_kind kind = parse_pace();
	const char *doubt;

	for_each_member(&members, m)
		room_bytes += attr_number(m->drive.sys, "capacity");
	if (stands_for && (!full_bytes || full_bytes >= room_bytes))
		die(CTL_BAD_INPUT,
		    "--stands-for is %s, and must be under the capacity of %s; a drive with capacity=native takes only the RAM that is written",
		    stands_for, size_text(room_bytes).text);
	doubt = watch_members(&members, limit_ns);
	if (doubt && !output_force)
		die(CTL_FAILED,
		    "the load is still unknown, so the drive is as it was: %s (give a longer --watch, or --force to go on)",
		    doubt);
	watch_slowed(&members);
	for_each_member(&members, m) {
		load_infer(&m->load, &m->history, kind);
		warn_of_chance(m);
		if (doubt)
			member_warn(m, "the watch was too short to show the load: %s", doubt);
	}
	scale_members(full_bytes);
	for_each_member(&members, m)
		show_load(m, by_ns);
}

/* Returns the time that the forecasts cover. */
static u64 forecast(void)
{
	u64 ns = 0;

	for_each_member(&members, m)
		ns = max(ns, ageing_time_for_check(m));
	for_each_member(&members, m)
		ageing_forecast(m, ns);
	return ns;
}

static bool is_claimed(const struct drive *drive)
{
	int fd = open(drive->node, O_RDONLY | O_EXCL | O_CLOEXEC);

	return fd < 0 ? errno == EBUSY : close(fd);
}

/* A load that was watched has no file, and is added by load_start(). */
static void add_load_from_file(struct member *m, u64 by_ns)
{
	struct sim_error why;

	if (job_path && is_claimed(&m->drive))
		member_warn(m, "%s is mounted, but the jobs' offsets are the drive's, not a file's; --watch finds the files",
			    m->drive.name);
	print_warnings(m);
	trace.repeat_for_ns = by_ns;
	if (trace_path)
		m->replay = sim_add_trace(m->sim, trace_path, &trace, &why);
	if ((trace_path && !m->replay) ||
	    (job_path && sim_add_endless_jobs(m->sim, job_path, by_ns, &why)))
		die(CTL_BAD_INPUT, "%s", why.text);
}

static void age(struct member *m, u64 by_ns)
{
	FILE *log;

	ageing_begin(m);
	add_load_from_file(m, by_ns);
	log = open_output(log_path, &stats_output, m, false);
	ageing_run(m, by_ns, log);
	close_output(log, log_path);
}

/* No signal may come between the swap and the report of it. */
static void swap_in(void)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	for_each_member(&members, m) {
		drive_replace(m->state_fd, &m->aged);
		free(m->aged.bytes);
		if (members.count > 1 && !meter_off)
			say("%s is aged", m->drive.name);
	}
}

static void report(void)
{
	json_object *all = put_array(NULL, NULL);

	for_each_member(&members, m) {
		if (m->replay)
			sim_trace_print_totals(m->replay);
		print_warnings(m);
		if (output_json) {
			put_value(m->report, "basis", m->basis);
			put_value(m->report, "warnings", m->warnings);
			put_value(all, NULL, json_object_get(m->report));
			continue;
		}
		put_text(m->report, "basis", basis_text(m->basis));
		if (m->load.history || m > members.at)
			putchar('\n');
		print_pairs(m->report, false);
	}
	if (output_json)
		print_json(stdout, members.count > 1 ? all : members.at->report, JSON_PRETTY);
}

static int run(char **words)
{
	u64 by_ns, limit_ns, check_ns = 0;

	check_options();
	by_ns = parse_time("--by", by);
	limit_ns = parse_time("--watch", watch ?: DEFAULT_WATCH);
	members = members_find(words);
	if (members.count > 1 && (job_path || trace_path))
		usage_error("--job and --trace are for one drive");
	for_each_member(&members, m) {
		put_text(m->report, "drive", m->drive.name);
		open_output(load_path, &load_output, m, true);
		open_output(log_path, &stats_output, m, true);
	}
	catch_interrupts();
	on_failure(meter_end);

	if (!job_path && !trace_path)
		watch_loads(limit_ns, by_ns);
	for_each_member(&members, m)
		age(m, by_ns);
	if (!job_path && !trace_path)
		check_ns = forecast();
	swap_in();
	if (check_ns)
		ageing_check(&members, check_ns);
	report();
	return CTL_OK;
}

const struct ctl_command cmd_fast_forward = {
	.name = "fast-forward",
	.operands = "[DRIVE]...",
	.summary = "age drives by hours of the load that is running on them",
	.details =
	"It watches the drive's requests until it knows the load, simulates that on a copy of the\n"
	"drive, and puts the drive into the resulting state. The drive stays in use, and no byte\n"
	"changes. An interrupt leaves it as it was. A DRIVE may be a device of md or dm over\n"
	"several. A TIME is a number of ms, s, m, h or d. Those of --by, of a job file, of a\n"
	"trace and of the report are the drive's own, whatever its time_scale.\n",
	.examples = "  rdssdctl fast-forward /dev/rdssd0 --by 8h --stands-for 100G\n"
		    "  rdssdctl fast-forward --job reread.fio --by 2d\n",
	.options = {
		{ "by", 'b', "TIME", &by, "how much older the drive gets" },
		{ "stands-for", 0, "SIZE", &stands_for, "the real size of the application's data" },
		{ "watch", 'w', "TIME", &watch, "the longest watch; " DEFAULT_WATCH " by default" },
		{ "pace", 0, "waits|rate", &pace, "override what the watch finds" },
		{ "save-load", 0, "FILE", &load_path, "write the watched load as a fio job file" },
		{ "stats-log", 0, "FILE", &log_path, "write the counters on the way, for plot" },
		FORCE_OPTION("go on with a load that is still unknown, and replace any file"),
		{ "quiet", 'q', NULL, NULL, "show no progress", .set = &meter_off },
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
