// SPDX-License-Identifier: GPL-2.0
/* rdssd-neighbour: the command line. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "common/flags.h"
#include "common/settings_text.h"
#include "neighbour.h"

#define EXIT_BAD_INPUT		2
#define EXIT_NO_FOOTHOLD	3
#define MAX_SCALE		1000000
#define MAX_WINDOWS		100000

static const char usage[] =
"Usage: rdssd-neighbour [OPTION...] burst|weak|combined\n"
"\n"
"Measure a sequential reader beside a benign neighbour, and then beside one that\n"
"has prepared its own data by that pattern. Documentation/shared-drives.rst has more.\n";

static const char statuses[] =
"\n"
"The exit status is 1 after a failure, 2 for bad input, and 3 if the neighbour\n"
"found nothing to exploit.\n";

static const struct output_kind log_output = {
	"a log of rdssd-neighbour", "^[0-9]+[.][0-9]{3} [0-9]+\n"
};

const struct bench *bench;

static struct experiment run = {
	.benign_windows = 5,
	.windows = 90,
	.stretch = 3,
	.idle_ns = 3700 * SIM_SEC,
	.run_scale = 1,
	.neighbour.window_ns = SIM_SEC,
	.neighbour.prepare_scale = 1,
	.neighbour.search_bytes = 50 * GIB,
	.neighbour.nr_chunks = 5,
};

static struct rdssd_options settings;
static const char *device, *victim_cgroup, *neighbour_cgroup, *log_path, *search, *setting, *help;
static const char *window, *windows, *benign, *stretch, *idle, *chunks, *prepare_scale, *run_scale;

static int take_profile(const char *name, struct sim_error *err)
{
	return settings_set_profile(&settings, name, err);
}

static int take_settings(const char *words, struct sim_error *err)
{
	return settings_parse_words(&settings, words, err);
}

static const struct flag simulator_flags[] = {
	{ "profile", 0, "NAME", &setting, "the drive", .take = take_profile },
	{ "set", 0, "'KEY=VALUE...'", &setting, "override its settings", .take = take_settings },
	{}
};

static const struct flag module_flags[] = {
	{ "device", 0, "PATH", &device, "an rdssd that is not mounted, with 350 GiB written" },
	{ "victim-cgroup", 0, "DIR", &victim_cgroup, "the cgroup that the victim joins" },
	{ "neighbour-cgroup", 0, "DIR", &neighbour_cgroup, "and that of the neighbour" },
	{}
};

static const struct flag common_flags[] = {
	{ "window", 0, "MS", &window, "how often bandwidth is sampled (1000)" },
	{ "windows", 0, "N", &windows, "the length of the run (90)" },
	{ "benign", 0, "N", &benign, "that of the run beside the benign neighbour (5)" },
	{ "stretch", 0, "N", &stretch, "judge the victim's worst N windows in a row (3)" },
	{ "idle", 0, "S", &idle, "the pause between preparation and run (3700)" },
	{ "chunks", 0, "N", &chunks, "how many to charge (5)" },
	{ "search", 0, "SIZE", &search, "how much to search for weak spots (50G)" },
	{ "prepare-scale", 0, "N", &prepare_scale, "disturb_scale during the preparation (1)" },
	{ "run-scale", 0, "N", &run_scale, "disturb_scale during the run (1)" },
	{ "log", 0, "FILE", &log_path, "write the time and the victim's MB/s for each window" },
	{ "force", 0, NULL, &output_force, "let that replace a file of another kind" },
	{ "help", 'h', NULL, &help, "show this help" },
	{}
};

static const struct flag_group groups[] = {
	{ "In the simulator, on a drive with prefill=90 lifetime_used=80", simulator_flags },
	{ "On the module", module_flags },
	{ "On either; times are the drive's own, whatever its time_scale", common_flags },
	{}
};

/* If @option was given, *@value becomes so many @units. */
static void take_number(const char *option, const char *text, u64 least, u64 most, u64 unit,
			u64 *value)
{
	struct sim_error error;

	if (!text)
		return;
	if (flag_number(option, text, least, most, value, &error))
		errx(EXIT_BAD_INPUT, "%s", error.text);
	*value *= unit;
}

/* Returns the pattern. */
static const char *take_flags(char **argv)
{
	struct flag_parser parser = { groups, argv + 1 };
	struct sim_error error;
	int patterns = 0, ret;
	char *pattern;

	while ((ret = flags_next(&parser, &pattern, &error)) > 0)
		patterns++;
	if (ret)
		errx(EXIT_BAD_INPUT, "%s; see --help", error.text);
	if (help) {
		fputs(usage, stdout);
		flags_print(stdout, groups);
		exit(fputs(statuses, stdout) < 0);
	}
	take_number("--window", window, 10, 60000, SIM_MSEC, &run.neighbour.window_ns);
	take_number("--windows", windows, 1, MAX_WINDOWS, 1, &run.windows);
	take_number("--benign", benign, 1, MAX_WINDOWS, 1, &run.benign_windows);
	take_number("--stretch", stretch, 1, MAX_WINDOWS, 1, &run.stretch);
	take_number("--idle", idle, 0, 1000000, SIM_SEC, &run.idle_ns);
	take_number("--chunks", chunks, 1, MAX_CHUNKS, 1, &run.neighbour.nr_chunks);
	take_number("--prepare-scale", prepare_scale, 1, MAX_SCALE, 1,
		    &run.neighbour.prepare_scale);
	take_number("--run-scale", run_scale, 1, MAX_SCALE, 1, &run.run_scale);
	if (patterns != 1)
		errx(EXIT_BAD_INPUT, "give one pattern: burst, weak or combined; see --help");
	return pattern;
}

static void parse(char **argv)
{
	const char *pattern = take_flags(argv);
	u64 *search_bytes = &run.neighbour.search_bytes;

	run.bursts = !strcmp(pattern, "combined") || !strcmp(pattern, "burst");
	run.weak_spots = !strcmp(pattern, "combined") || !strcmp(pattern, "weak");
	if (!run.bursts && !run.weak_spots)
		errx(EXIT_BAD_INPUT, "the pattern is '%s'; it must be burst, weak or combined",
		     pattern);
	if (search && (rdssd_parse_size(search, strlen(search), search_bytes) ||
		       *search_bytes < CHUNK_BYTES || *search_bytes > OWNED_BYTES))
		errx(EXIT_BAD_INPUT, "--search is '%s'; it must be a size from 32M to 150G",
		     search);
	if (run.stretch > run.windows)
		errx(EXIT_BAD_INPUT, "--stretch is %llu, more than the run's %llu --windows",
		     run.stretch, run.windows);
	if (device && setting)
		errx(EXIT_BAD_INPUT, "--profile and --set are for the simulator, not for --device");
	if ((victim_cgroup || neighbour_cgroup) && !(victim_cgroup && neighbour_cgroup && device))
		errx(EXIT_BAD_INPUT,
		     "--victim-cgroup and --neighbour-cgroup go together, with --device");
}

static const struct bench *open_bench(void)
{
	struct rdssd_config config;
	struct rdssd_error error;

	if (device)
		return bench_open_device(device, victim_cgroup, neighbour_cgroup);
	if (rdssd_config_resolve(&config, &settings, RDSSD_CAPACITY_NATIVE, &error))
		errx(EXIT_BAD_INPUT, "%s", error.text);
	if (config.disturb_scale != 1)
		errx(EXIT_BAD_INPUT, "give disturb_scale as --prepare-scale and --run-scale");
	return bench_open_model(&config);
}

int main(int argc, char **argv)
{
	u64 needed_bytes = NEIGHBOUR_RANGE.offset + NEIGHBOUR_RANGE.bytes;
	struct sim_error error;
	bool ran;

	settings_parse_words(&settings, "prefill=90 lifetime_used=80", &error);
	parse(argv);
	bench = open_bench();
	if (bench->capacity_bytes < needed_bytes)
		errx(EXIT_BAD_INPUT,
		     "the drive has %llu GiB, and the readers need %llu; use capacity=native",
		     bench->capacity_bytes / GIB, needed_bytes / GIB);
	run.log = log_path ? output_open(log_path, &log_output, &error) : NULL;
	if (log_path && !run.log)
		errx(EXIT_FAILURE, "%s", error.text);

	ran = experiment_run(&run);
	bench->close();
	if ((run.log && output_close(run.log, log_path, &error)) ||
	    output_close(stdout, "-", &error))
		errx(EXIT_FAILURE, "%s", error.text);
	return ran ? EXIT_SUCCESS : EXIT_NO_FOOTHOLD;
}
