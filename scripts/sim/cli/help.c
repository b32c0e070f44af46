// SPDX-License-Identifier: GPL-2.0
/* --help, and the lists of profiles, settings and counters. */
#include <rdssd/stats.h>

#include "command.h"
#include "jobs/options.h"

static const char usage[] =
"Usage: rdssd-sim [OPTION]... JOB.fio...\n"
"       rdssd-sim [OPTION]... --name=JOB [--JOB_OPTION[=VALUE]]...\n"
"       rdssd-sim [OPTION]... --trace FILE\n"
"Run fio jobs or a block trace against rdssd's SSD model, on a virtual clock.\n";

static const char examples[] =
"\n"
"Examples:\n"
"  rdssd-sim --set prefill=90 read.fio\n"
"  rdssd-sim --profile ssd-l --set prefill=90 lifetime_used=80 --output-format=json read.fio\n"
"  rdssd-sim --set prefill=90 --name=a --direct=1 --rw=randread --time_based --runtime=1h\n"
"  zcat web.csv.gz | rdssd-sim --set prefill=100 --wrap --trace -\n"
"  rdssd-sim --set capacity=8G --wrap --trace web.csv --to-iolog web.iolog\n"
"\n"
"Exit status: 0 done; 1 could not finish or write its output; 2 bad command line or\n"
"input; 3 the drive failed a request, or a job missed its own limit.\n";

static void print_help(FILE *out)
{
	fputs(usage, out);
	flags_print(out, flag_groups);
	fputs(examples, out);
}

static void print_profiles(FILE *out)
{
	for (u64 i = 0; rdssd_profile(i); i++)
		fprintf(out, "%s\t%s\n", rdssd_profile(i)->name, rdssd_profile(i)->summary);
}

static void print_settings(FILE *out)
{
	char allowed[512], value[64];

	for (size_t i = 0; i < RDSSD_NR_SETTINGS; i++) {
		const struct rdssd_setting *s = &rdssd_settings[i];

		rdssd_setting_allowed(s, allowed, sizeof(allowed));
		rdssd_setting_format(s, rdssd_config_get(&command.config, s), value, sizeof(value));
		/* A dash for no unit, since the shell's read merges adjacent tabs. */
		fprintf(out, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", s->name, s->group,
			s->live ? "live" : "fixed", allowed, s->unit ?: "-", value, s->help);
	}
}

static void print_counters(FILE *out)
{
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		fprintf(out, "%s\t%s\n", rdssd_counters[i].name, rdssd_counters[i].help);
}

static struct list {
	void (*print)(FILE *out);
	bool asked;
} lists[] = {
	{ print_profiles }, { print_settings }, { print_counters }, { job_options_print },
	{ print_help },
};

const struct flag list_flags[] = {
	{ "list-profiles", 0, NULL, NULL, "name, summary", .set = &lists[0].asked },
	{ "list-settings", 0, NULL, NULL, "name, group, live or fixed, allowed, unit, value, help",
	  .set = &lists[1].asked },
	{ "list-counters", 0, NULL, NULL, "name, help", .set = &lists[2].asked },
	{ "list-job-options", 0, NULL, NULL, "name; modelled, ignored or refused; topic or reason",
	  .set = &lists[3].asked },
	{ "help", 0, NULL, NULL, "this text", .set = &lists[4].asked },
	{}
};

enum sim_status print_lists(struct sim_error *err)
{
	FILE *out = output_open(command.output_path, &report_output, err);

	if (!out)
		return STATUS_FAILED;
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		if (lists[i].asked)
			lists[i].print(out);
	return output_close(out, command.output_path, err) ? STATUS_FAILED : STATUS_OK;
}

bool lists_are_asked(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		if (lists[i].asked)
			return true;
	return false;
}
