// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "watch.h"

static const char *output = "rdssd.csv", *heat_path, *interval, *verbose;
static struct sampler sampler;
static struct sample total;
static FILE *csv;

static const struct output_kind recording_output = {
	"a recording", "^time_s,host_reads,[a-z0-9_,]*,time_scale[,\n]"
};

static const struct output_kind heat_output = { "a heat map's recording", "^time_s,offset_bytes," };

static FILE *create(const char *path, const struct output_kind *kind)
{
	struct sim_error why;
	FILE *file = output_open(path, kind, &why);

	if (!file)
		die(CTL_FAILED, "%s", why.text);
	return file;
}

static void finish(FILE *file, const char *path)
{
	struct sim_error why;

	if (output_close(file, path, &why))
		die(CTL_FAILED, "%s", why.text);
}

static void write_heading(void)
{
	fputs("time_s", csv);
	for (int i = 0; i < RDSSD_NR_COUNTERS; i++)
		fprintf(csv, ",%s", rdssd_counters[i].name);
	for (int i = 0; i < NR_LATENCIES; i++)
		fprintf(csv, ",%s", latency_names[i]);
	fputs(",time_scale\n", csv);
}

static void write_row(void)
{
	const struct sample *span = &sampler.span;

	fprintf(csv, "%.6f", sampler_elapsed(&sampler));
	for (int i = 0; i < RDSSD_NR_COUNTERS; i++)
		fprintf(csv, ",%llu", total.counter[i] += span->counter[i]);
	for (int i = 0; i < NR_LATENCIES; i++)
		fprintf(csv, ",%llu", sample_latency_ns(span, i));
	fprintf(csv, ",%llu\n", span->time_scale);
	fflush(csv);
}

static bool has_ended(pid_t child)
{
	siginfo_t info = { };

	return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

/* Sample until @child ends; or, if that is 0, until one of @signals asks us to stop. */
static void follow(pid_t child, const sigset_t *signals)
{
	bool done = false;

	while (!done) {
		struct timespec wait = timespec_of(sampler_wait(&sampler));
		siginfo_t info;
		int signo = sigtimedwait(signals, &info, &wait);

		/* What a terminal sends has reached the child already. */
		if (child && signo > 0 && signo != SIGCHLD && info.si_code != SI_KERNEL)
			kill(child, signo);
		done = child ? has_ended(child) : signo > 0;
		if (!done && sampler_wait(&sampler))
			continue;
		sampler_step(&sampler);
		write_row();
		if (verbose && !done)
			ticker_line(stderr, &sampler);
	}
}

static void summarise(void)
{
	const u64 *count = total.counter;
	const char *const *advice = advice_on_load(count, &sampler.config);

	say("%s has %.1f s: %s read, %s written, %llu retry steps, %llu blocks reclaimed", output,
	    sampler_elapsed(&sampler), size_text(count[RDSSD_HOST_READ_BYTES]).text,
	    size_text(count[RDSSD_HOST_WRITE_BYTES]).text, count[RDSSD_READ_RETRIES],
	    count[RDSSD_RECLAIMED_BLOCKS]);
	if (!count[RDSSD_HOST_READS] && !count[RDSSD_HOST_WRITES])
		say("warning: no request reached %s; did the page cache answer them?",
		    sampler.drive->node);
	for (int i = 0; advice[i]; i++)
		say("warning: %s", advice[i]);
	if (span_too_late(&total))
		say("warning: the host is too slow: %.0f%% of requests were late; raise time_scale",
		    span_too_late(&total));
}

static void block_signals(sigset_t *signals)
{
	sigemptyset(signals);
	sigaddset(signals, SIGCHLD);
	sigaddset(signals, SIGHUP);
	sigaddset(signals, SIGINT);
	sigaddset(signals, SIGTERM);
	sigprocmask(SIG_BLOCK, signals, NULL);
}

/* If the recording fails, as when the drive is removed, the command still runs to its end. */
static void outlast_command(void)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	wait(NULL);
}

static int record(char **command, const sigset_t *signals)
{
	pid_t child = command ? child_start((const char *const *)command) : 0;

	if (child < 0) {
		fail_with(errno == ENOENT ? CHILD_NOT_FOUND : CHILD_CANNOT_RUN);
		die(CTL_FAILED, "cannot run %s: %m", *command);
	}
	on_failure(outlast_command);
	if (verbose)
		ticker_heading(stderr);
	follow(child, signals);
	return child ? child_wait(child) : CTL_OK;
}

static int run(char **words)
{
	double seconds = interval ? parse_seconds("--interval", interval) : 1;
	static struct drive drive;
	FILE *heat_csv = NULL;
	struct sim_error why;
	sigset_t signals;
	int status;

	if (wrapped_command && !*wrapped_command)
		usage_error("no command follows '--'");
	if (!strcmp(output, "-") || (heat_path && !strcmp(heat_path, "-")))
		usage_error("standard output is the command's; name a file");
	if (outputs_collide(heat_path, output))
		usage_error("--heat and --output name the same file");
	if (output_check(output, &recording_output, &why))
		die(CTL_BAD_INPUT, "%s", why.text);
	drive = drive_operand(words);
	sampler_start(&sampler, &drive, seconds);
	block_signals(&signals);

	if (heat_path)
		heat_csv = create(heat_path, &heat_output);
	csv = create(output, &recording_output);
	write_heading();
	write_row();
	if (heat_csv)
		heat_start(&sampler, heat_csv);

	status = record(wrapped_command, &signals);
	if (heat_csv) {
		heat_stop();
		finish(heat_csv, heat_path);
	}
	finish(csv, output);
	summarise();
	return status;
}

const struct ctl_command cmd_record = {
	.name = "record",
	.operands = "[DRIVE] [-- COMMAND...]",
	.summary = "record a drive to CSV while a command runs",
	.details =
	"Without a command it records until it is interrupted. A row has time_s; every counter,\n"
	"as a total since the start; the model's latency percentiles since the row before; and\n"
	"time_scale, which is 0 while timing is off.\n"
	"\n"
	"The exit status is the command's; 125 if rdssdctl itself fails; 126 or 127 if the\n"
	"command cannot be run or found.\n",
	.examples = "  rdssdctl record -o run.csv -- fio reread.fio\n"
		    "  rdssdctl record /dev/rdssd1 -v -o run.csv --heat heat.csv -- ./my-program\n",
	.options = {
		{ "output", 'o', "FILE", &output, "the recording; rdssd.csv by default" },
		{ "heat", 0, "FILE", &heat_path, "record disturbance by address, for a heat map" },
		{ "interval", 'i', "SECONDS", &interval, "between rows; 1 by default" },
		{ "verbose", 'v', NULL, &verbose, "show a line for each row, on standard error" },
		FORCE_OPTION("replace a file of another kind"),
	},
	.wraps = true,
	.run = run,
};
