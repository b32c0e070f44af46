// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../sim/files.h"
#include "plot.h"

static const char *output, *title, *window, *script, *grid, *heat_column = "worst_stress";
static const char *labels, *log_kind, *stonewall;
static struct csv csv;

static enum plot_format format_of(const char *path)
{
	static const char *const endings[] = {
		[FORMAT_PNG] = ".png", [FORMAT_SVG] = ".svg", [FORMAT_PDF] = ".pdf",
		[FORMAT_TEXT] = ".txt",
	};

	if (!strcmp(path, "-"))
		return FORMAT_TEXT;
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (!strcasecmp(strrchr(path, '.') ?: "", endings[i]))
			return i;
	usage_error("--output is '%s'; it must end in .png, .svg, .pdf or .txt, or be -", path);
}

static char *default_output(const char *input)
{
	const char *dot = strrchr(basename(input), '.');

	if (!strcmp(input, "-"))
		input = "rdssd";
	return text_of("%.*s.png", (int)(dot ? dot - input : strlen(input)), input);
}

static void script_figure(FILE *out, char **paths, enum plot_format format)
{
	static struct inputs inputs;
	static struct figure fig;

	fig.title = title ?: basename(input_name(*paths));
	fig.window = window ? parse_seconds("--window", window) : 0;
	fig.heat.label = heat_column;
	inputs_plan(&inputs, paths, labels, log_kind, stonewall);
	inputs_read(&inputs, &fig, &csv);
	if (!figure_prune(&fig))
		die(CTL_BAD_INPUT, "there is nothing to plot: no read or write was recorded");
	if (fig.heat.count && format == FORMAT_TEXT)
		usage_error("a heat map cannot be drawn as text");
	gnuplot_script(out, &fig, format);
	figure_free(&fig);
	inputs_free(&inputs);
}

static void script_grid(FILE *out, char **paths, enum plot_format format)
{
	no_more_words(paths + 1);
	if (title || window || labels || log_kind || stonewall)
		usage_error("only --output and --script go with --grid");
	csv_open(&csv, *paths);
	gnuplot_grid(out, &csv, parse_count("--grid", grid, 1, 6), format);
	csv_close(&csv);
}

static FILE *scratch_file(void)
{
	int fd = memfd_create("rdssdctl", MFD_CLOEXEC);

	if (fd < 0)
		die_errno("cannot make a temporary file");
	return must(fdopen(fd, "w+"));
}

static FILE *run_gnuplot(FILE *commands)
{
	static const char *const argv[] = { "gnuplot", "--default-settings", "/dev/stdin", NULL };
	FILE *picture = scratch_file();
	pid_t pid;

	if (fflush(commands))
		die_errno("cannot write a temporary file");
	rewind(commands);
	/* The script is in UTF-8, of which gnuplot complains in a locale that is not. */
	setenv("LC_ALL", "C.UTF-8", 1);
	pid = child_start(argv, fileno(commands), fileno(picture));
	if (pid < 0)
		die(CTL_ABSENT, "cannot run gnuplot: %m; install it (on Debian: gnuplot-nox)");
	if (child_wait(pid))
		die(CTL_FAILED, "gnuplot failed; --script shows what it was given");
	rewind(picture);
	return picture;
}

/* Only now is the output opened, so that a failure leaves an older plot alone. */
static void save(FILE *picture, const char *path)
{
	struct sim_error why;
	FILE *out = output_open(path, &why);
	char block[4096];
	size_t len;

	while (out && (len = fread(block, 1, sizeof(block), picture)))
		fwrite(block, 1, len, out);
	if (!out || output_close(out, path, &why))
		die(CTL_FAILED, "%s", why.text);
	if (out != stdout)
		puts(path);
}

static int run(char **words)
{
	enum plot_format format;
	FILE *commands;
	static char *path;

	if (!*words)
		usage_error("name a recording or a fio log");
	path = output ? text_of("%s", output) : default_output(*words);
	format = format_of(path);
	for (char **input = words; *input; input++)
		if (output_overwrites(path, *input))
			usage_error("the plot would overwrite its input, %s", *input);

	commands = script ? stdout : scratch_file();
	(grid ? script_grid : script_figure)(commands, words, format);
	if (!script)
		save(run_gnuplot(commands), path);
	free(path);
	return CTL_OK;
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
	"It needs gnuplot, but neither root nor the module.\n",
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
	},
	.run = run,
};
