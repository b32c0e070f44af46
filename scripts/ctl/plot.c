// SPDX-License-Identifier: GPL-2.0
/* The command line of plot. The work is done in Python, by scripts/rdssd/plot/. */
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "ctl.h"

static const char *output, *title, *window, *script, *grid, *heat_column;
static const char *labels, *log_kind, *stonewall, *force;

/* rdssd-plot is built and installed beside this program. */
static int hand_on(char **words)
{
	char *self = realpath("/proc/self/exe", NULL), **argv, **next;
	size_t count = 0;

	if (!self)
		die_errno("cannot find this program in /proc");
	if (!*words)
		usage_error("name a recording or a fio log");
	if (window)
		window = text_of("%.17g", parse_seconds("--window", window));
	if (grid)
		parse_count("--grid", grid, 1, 6);

	while (words[count])
		count++;
	argv = must(calloc(CTL_MAX_OPTIONS + count + 3, sizeof(*argv)));
	next = argv;
	*next++ = text_of("%s/rdssd-plot", dirname(self));
	for (const struct flag *opt = cmd_plot.options; opt->name; opt++)
		if (*opt->value)
			*next++ = text_of("--%s=%s", opt->name, *opt->value);
	*next++ = "--";
	while (*words)
		*next++ = *words++;
	execv(*argv, argv);
	die(CTL_ABSENT, "cannot run %s: %m; plot needs it, and python3", *argv);
}

const struct ctl_command cmd_plot = {
	.name = "plot",
	.operands = "FILE...",
	.summary = "draw recordings, fio logs and heat maps",
	.details =
	"A FILE comes from 'rdssdctl record' or its --heat, from 'rdssd-sim --stats-log', or from\n"
	"fio's write_bw_log, write_iops_log or write_lat_log. All share one axis of time. The logs\n"
	"of one run of fio add up. Runs and recordings are overlaid; logs are of different runs if\n"
	"they lie in different directories, or have one job's number under different prefixes.\n"
	"Beside a single recording, its retries, reclaims and patrols are marked on the bandwidth.\n"
	"\n"
	"With --grid, one FILE lays out panels. Its lines have tabs between their fields:\n"
	"'panel TITLE X-LABEL Y-LABEL', then 'same-scale' to keep the scale of the one before;\n"
	"'level LABEL Y'; 'line LABEL', before rows of x, lowest, mean and highest; and\n"
	"'bars LABEL', before rows of two numbers that name a bar, and its height.\n"
	"\n"
	"It needs gnuplot, Python and NumPy, but neither root nor the module.\n",
	.examples = "  rdssdctl plot run.csv heat.csv\n"
		    "  rdssdctl plot -o both.pdf --title 'Two policies' baseline.csv adaptive.csv\n"
		    "  rdssdctl plot -o - job_bw.*.log\n"
		    "  rdssdctl plot -o ages.png --labels new,worn run1/*.log run2/*.log\n",
	.options = {
		{ "output", 'o', "FILE", &output,
		  "png, svg, pdf or txt; - for the terminal; FILE's name with .png by default" },
		{ "title", 't', "TEXT", &title, "the first FILE's name by default" },
		{ "window", 'w', "SECONDS", &window, "average over this long; 1 for fio logs" },
		{ "labels", 'l', "TEXT,...", &labels,
		  "name the runs and recordings, in order; runs of one name add up" },
		{ "stonewall", 0, "JOB,...", &stonewall,
		  "the fio jobs that waited for those before: numbers, all or none" },
		{ "log-kind", 0, "KIND", &log_kind,
		  "bw, iops, lat, clat or slat, for a log whose name does not tell" },
		{ "heat-of", 0, "COLUMN", &heat_column,
		  "worst_stress (the default), most_reads, worst_errors or retry_steps" },
		{ "grid", 0, "COLUMNS", &grid, "draw a grid of panels, so many to a row" },
		{ "script", 's', NULL, &script, "print the gnuplot script and its data instead" },
		{ "force", 0, NULL, &force, "replace a file that is not a plot" },
	},
	.run = hand_on,
};
