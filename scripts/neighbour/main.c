// SPDX-License-Identifier: GPL-2.0
/* rdssd-neighbour: the command line. */
#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "../sim/files.h"
#include "../sim/settings_text.h"
#include "neighbour.h"

#define EXIT_BAD_INPUT		2
#define EXIT_NO_FOOTHOLD	3
#define MAX_SCALE		1000000
#define MAX_WINDOWS		100000

static const char usage[] =
"Usage: rdssd-neighbour [OPTION...] burst|weak|combined\n"
"\n"
"Measure a sequential reader beside a benign neighbour, and then beside one that\n"
"has prepared its own data by that pattern. Documentation/shared-drives.rst has more.\n"
"\n"
"In the simulator, on a drive with prefill=90 lifetime_used=80:\n"
"  --profile NAME          the drive\n"
"  --set 'KEY=VALUE...'    override its settings\n"
"On the module:\n"
"  --device PATH           an rdssd that is not mounted, with 350 GiB written\n"
"  --victim-cgroup DIR     the cgroups that the two readers join\n"
"  --neighbour-cgroup DIR\n"
"On either; times are the drive's own, whatever its time_scale:\n"
"  --window MS             how often bandwidth is sampled (1000)\n"
"  --windows N             the length of the run (90)\n"
"  --benign N              that of the run beside the benign neighbour (5)\n"
"  --stretch N             judge the victim's worst N windows in a row (3)\n"
"  --idle S                the pause between preparation and run (3700)\n"
"  --chunks N              how many to charge (5)\n"
"  --search SIZE           how much to search for weak spots (50G)\n"
"  --prepare-scale N       disturb_scale during the preparation (1)\n"
"  --run-scale N           disturb_scale during the run (1)\n"
"  --log FILE              write the time and the victim's MB/s for each window\n"
"  --force                 let that replace a file of another kind\n"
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
static const char *device, *victim_cgroup, *neighbour_cgroup, *log_path, *search, *setting;

static const struct flag {
	const char *name;
	const char **text;
	u64 *number, least, most, unit;
	int (*apply)(struct rdssd_options *opts, const char *text, struct sim_error *err);
} flags[] = {
	{ "profile", &setting, .apply = settings_set_profile },
	{ "set", &setting, .apply = settings_parse_words },
	{ "device", .text = &device },
	{ "victim-cgroup", .text = &victim_cgroup },
	{ "neighbour-cgroup", .text = &neighbour_cgroup },
	{ "log", .text = &log_path },
	{ "search", .text = &search },
	{ "window", .number = &run.neighbour.window_ns, 10, 60000, SIM_MSEC },
	{ "windows", .number = &run.windows, 1, MAX_WINDOWS, 1 },
	{ "benign", .number = &run.benign_windows, 1, MAX_WINDOWS, 1 },
	{ "stretch", .number = &run.stretch, 1, MAX_WINDOWS, 1 },
	{ "idle", .number = &run.idle_ns, 0, 1000000, SIM_SEC },
	{ "chunks", .number = &run.neighbour.nr_chunks, 1, MAX_CHUNKS, 1 },
	{ "prepare-scale", .number = &run.neighbour.prepare_scale, 1, MAX_SCALE, 1 },
	{ "run-scale", .number = &run.run_scale, 1, MAX_SCALE, 1 },
};

static void take_flag(const struct flag *flag)
{
	struct sim_error error;
	char *end;
	u64 value = strtoull(optarg, &end, 10);

	if (flag->apply && flag->apply(&settings, optarg, &error))
		errx(EXIT_BAD_INPUT, "%s", error.text);
	if (flag->text)
		*flag->text = optarg;
	else if (!isdigit((u8)*optarg) || *end || value < flag->least || value > flag->most)
		errx(EXIT_BAD_INPUT, "--%s is '%s'; it must be a number from %llu to %llu",
		     flag->name, optarg, flag->least, flag->most);
	else
		*flag->number = value * flag->unit;
}

/* Returns the pattern. */
static const char *take_flags(int argc, char **argv)
{
	struct option longs[ARRAY_SIZE(flags) + 3] = {
		{ "help", no_argument, NULL, 'h' }, { "force", no_argument, NULL, 'f' },
	};
	int id;

	for (int i = 0; i < ARRAY_SIZE(flags); i++)
		longs[i + 2] = (struct option){ flags[i].name, required_argument, NULL, i };
	while ((id = getopt_long(argc, argv, "h", longs, NULL)) != -1) {
		if (id == '?')
			errx(EXIT_BAD_INPUT, "see --help");
		if (id == 'h')
			exit(fputs(usage, stdout) < 0);
		if (id == 'f')
			output_force = "";
		else
			take_flag(&flags[id]);
	}
	if (optind != argc - 1)
		errx(EXIT_BAD_INPUT, "give one pattern: burst, weak or combined; see --help");
	return argv[optind];
}

static void parse(int argc, char **argv)
{
	const char *pattern = take_flags(argc, argv);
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
	parse(argc, argv);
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
