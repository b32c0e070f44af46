// SPDX-License-Identifier: GPL-2.0
/* rdssd-neighbour: the command line. */
#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "../sim/files.h"
#include "../sim/settings_text.h"
#include "experiment.h"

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
"\n"
"The exit status is 1 after a failure, 2 for bad input, and 3 if the neighbour\n"
"found nothing to exploit.\n";

enum {
	OPT_HELP = 'h',
	OPT_PROFILE = 256, OPT_SET, OPT_DEVICE, OPT_VICTIM_CGROUP, OPT_NEIGHBOUR_CGROUP,
	OPT_WINDOW, OPT_WINDOWS, OPT_BENIGN, OPT_STRETCH, OPT_IDLE, OPT_CHUNKS, OPT_SEARCH,
	OPT_PREPARE_SCALE, OPT_RUN_SCALE, OPT_LOG,
};

static const struct option long_options[] = {
	{ "help", no_argument, NULL, OPT_HELP },
	{ "profile", required_argument, NULL, OPT_PROFILE },
	{ "set", required_argument, NULL, OPT_SET },
	{ "device", required_argument, NULL, OPT_DEVICE },
	{ "victim-cgroup", required_argument, NULL, OPT_VICTIM_CGROUP },
	{ "neighbour-cgroup", required_argument, NULL, OPT_NEIGHBOUR_CGROUP },
	{ "window", required_argument, NULL, OPT_WINDOW },
	{ "windows", required_argument, NULL, OPT_WINDOWS },
	{ "benign", required_argument, NULL, OPT_BENIGN },
	{ "stretch", required_argument, NULL, OPT_STRETCH },
	{ "idle", required_argument, NULL, OPT_IDLE },
	{ "chunks", required_argument, NULL, OPT_CHUNKS },
	{ "search", required_argument, NULL, OPT_SEARCH },
	{ "prepare-scale", required_argument, NULL, OPT_PREPARE_SCALE },
	{ "run-scale", required_argument, NULL, OPT_RUN_SCALE },
	{ "log", required_argument, NULL, OPT_LOG },
	{}
};

struct request {
	struct experiment experiment;
	struct rdssd_options options;
	bool has_settings;
	const char *device, *victim_cgroup, *neighbour_cgroup, *log_path;
};

static u64 bounded(const char *name, u64 least, u64 most)
{
	char *end;
	u64 value = strtoull(optarg, &end, 10);

	if (*optarg < '0' || *optarg > '9' || *end || value < least || value > most)
		errx(EXIT_BAD_INPUT, "--%s is '%s'; it must be a number from %llu to %llu", name,
		     optarg, least, most);
	return value;
}

static u64 search_bytes(void)
{
	u64 bytes;

	if (rdssd_parse_size(optarg, strlen(optarg), &bytes) || bytes < CHUNK_BYTES ||
	    bytes > OWNED_BYTES)
		errx(EXIT_BAD_INPUT, "--search is '%s'; it must be a size from 32M to 150G",
		     optarg);
	return bytes;
}

static void take_settings(struct request *req, int id)
{
	struct sim_error error;

	if (id == OPT_SET ? settings_parse_words(&req->options, optarg, &error) :
			    settings_set_profile(&req->options, optarg, &error))
		errx(EXIT_BAD_INPUT, "%s", error.text);
	req->has_settings = true;
}

static void take_option(struct request *req, int id, const char *name)
{
	struct experiment *e = &req->experiment;

	switch (id) {
	case OPT_HELP:
		fputs(usage, stdout);
		exit(EXIT_SUCCESS);
	case OPT_PROFILE:
	case OPT_SET:
		take_settings(req, id);
		break;
	case OPT_DEVICE:
		req->device = optarg;
		break;
	case OPT_VICTIM_CGROUP:
		req->victim_cgroup = optarg;
		break;
	case OPT_NEIGHBOUR_CGROUP:
		req->neighbour_cgroup = optarg;
		break;
	case OPT_WINDOW:
		e->neighbour.window_ns = bounded(name, 10, 60000) * SIM_MSEC;
		break;
	case OPT_WINDOWS:
		e->windows = bounded(name, 1, MAX_WINDOWS);
		break;
	case OPT_BENIGN:
		e->benign_windows = bounded(name, 1, MAX_WINDOWS);
		break;
	case OPT_STRETCH:
		e->stretch = bounded(name, 1, MAX_WINDOWS);
		break;
	case OPT_IDLE:
		e->idle_ns = bounded(name, 0, 1000000) * SIM_SEC;
		break;
	case OPT_CHUNKS:
		e->neighbour.nr_chunks = bounded(name, 1, MAX_CHUNKS);
		break;
	case OPT_SEARCH:
		e->neighbour.search_bytes = search_bytes();
		break;
	case OPT_PREPARE_SCALE:
		e->neighbour.prepare_scale = bounded(name, 1, MAX_SCALE);
		break;
	case OPT_RUN_SCALE:
		e->run_scale = bounded(name, 1, MAX_SCALE);
		break;
	case OPT_LOG:
		req->log_path = optarg;
		break;
	default:
		errx(EXIT_BAD_INPUT, "see --help");
	}
}

static void parse(struct request *req, int argc, char **argv)
{
	struct experiment *e = &req->experiment;
	int id, index = 0;
	bool combined;

	while ((id = getopt_long(argc, argv, "h", long_options, &index)) != -1)
		take_option(req, id, long_options[index].name);
	if (optind != argc - 1)
		errx(EXIT_BAD_INPUT, "give one pattern: burst, weak or combined; see --help");
	combined = !strcmp(argv[optind], "combined");
	e->bursts = combined || !strcmp(argv[optind], "burst");
	e->weak_spots = combined || !strcmp(argv[optind], "weak");
	if (!e->bursts && !e->weak_spots)
		errx(EXIT_BAD_INPUT, "the pattern is '%s'; it must be burst, weak or combined",
		     argv[optind]);
	if (e->stretch > e->windows)
		errx(EXIT_BAD_INPUT, "--stretch is %u, which is more than the run's %u --windows",
		     e->stretch, e->windows);
	if (req->device && req->has_settings)
		errx(EXIT_BAD_INPUT, "--profile and --set are for the simulator, not for --device");
	if ((req->victim_cgroup || req->neighbour_cgroup) &&
	    !(req->victim_cgroup && req->neighbour_cgroup && req->device))
		errx(EXIT_BAD_INPUT,
		     "--victim-cgroup and --neighbour-cgroup go together, with --device");
}

static struct bench *open_bench(const struct request *req)
{
	struct rdssd_config config;
	struct rdssd_error error;

	if (req->device)
		return bench_open_device(req->device, req->victim_cgroup, req->neighbour_cgroup);
	if (rdssd_config_resolve(&config, &req->options, RDSSD_CAPACITY_NATIVE, &error))
		errx(EXIT_BAD_INPUT, "%s", error.text);
	if (config.disturb_scale != 1)
		errx(EXIT_BAD_INPUT, "give disturb_scale as --prepare-scale and --run-scale");
	return bench_open_model(&config);
}

int main(int argc, char **argv)
{
	static struct request req = {
		.experiment = {
			.benign_windows = 5,
			.windows = 90,
			.stretch = 3,
			.idle_ns = 3700 * SIM_SEC,
			.run_scale = 1,
			.neighbour = {
				.window_ns = SIM_SEC,
				.prepare_scale = 1,
				.search_bytes = 50 * GIB,
				.nr_chunks = 5,
			},
		},
	};
	u64 needed_bytes = NEIGHBOUR_RANGE.offset + NEIGHBOUR_RANGE.bytes;
	struct experiment *e = &req.experiment;
	struct sim_error error;
	struct bench *bench;
	bool ran;

	settings_parse_words(&req.options, "prefill=90 lifetime_used=80", &error);
	parse(&req, argc, argv);
	bench = open_bench(&req);
	if (bench->capacity_bytes < needed_bytes)
		errx(EXIT_BAD_INPUT,
		     "the drive has %llu GiB, and the readers need %llu; use capacity=native",
		     bench->capacity_bytes / GIB, needed_bytes / GIB);
	e->log = req.log_path ? output_open(req.log_path, &error) : NULL;
	if (req.log_path && !e->log)
		errx(EXIT_FAILURE, "%s", error.text);

	e->neighbour.bench = bench;
	ran = experiment_run(e);
	bench->close(bench);
	if ((e->log && output_close(e->log, req.log_path, &error)) ||
	    output_close(stdout, "-", &error))
		errx(EXIT_FAILURE, "%s", error.text);
	return ran ? EXIT_SUCCESS : EXIT_NO_FOOTHOLD;
}
