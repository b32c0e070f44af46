// SPDX-License-Identifier: GPL-2.0
/* --help, and the lists of profiles, settings and counters. */
#include <rdssd/stats.h>
#include <string.h>

#include "command.h"
#include "files.h"
#include "jobs/options.h"

#define HELP_COLUMN	26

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

static enum sim_status print(const struct command *cmd,
			     void (*body)(FILE *out, const struct rdssd_config *cfg),
			     struct sim_error *err)
{
	FILE *out = output_open(cmd->output_path, &report_output, err);

	if (!out)
		return STATUS_FAILED;
	body(out, &cmd->config);
	return output_close(out, cmd->output_path, err) ? STATUS_FAILED : STATUS_OK;
}

static void print_flag(FILE *out, const struct flag *flag)
{
	int column = fprintf(out, "  --%s %s", flag->name, flag->argument ?: "");

	if (column > HELP_COLUMN - 2) {
		fputc('\n', out);
		column = 0;
	}
	for (const char *line = flag->help; *line; column = 0) {
		int length = strcspn(line, "\n");

		fprintf(out, "%*s%.*s\n", HELP_COLUMN - column, "", length, line);
		line += length + !!line[length];
	}
}

static void print_help(FILE *out, const struct rdssd_config *cfg)
{
	fputs(usage, out);
	for (const struct flag_group *const *group = flag_groups; *group; group++) {
		if ((*group)->flags->name)
			fprintf(out, "\n%s:\n", (*group)->title);
		for (const struct flag *flag = (*group)->flags; flag->name; flag++)
			if (flag->help)
				print_flag(out, flag);
	}
	fputs(examples, out);
}

static void print_profiles(FILE *out, const struct rdssd_config *cfg)
{
	for (u64 i = 0; rdssd_profile(i); i++)
		fprintf(out, "%s\t%s\n", rdssd_profile(i)->name, rdssd_profile(i)->summary);
}

static void print_settings(FILE *out, const struct rdssd_config *cfg)
{
	char allowed[512], value[64];

	for (size_t i = 0; i < RDSSD_NR_SETTINGS; i++) {
		const struct rdssd_setting *s = &rdssd_settings[i];

		rdssd_setting_allowed(s, allowed, sizeof(allowed));
		rdssd_setting_format(s, rdssd_config_get(cfg, s), value, sizeof(value));
		/* A dash for no unit, since the shell's read merges adjacent tabs. */
		fprintf(out, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", s->name, s->group,
			s->live ? "live" : "fixed", allowed, s->unit ?: "-", value, s->help);
	}
}

static void print_counters(FILE *out, const struct rdssd_config *cfg)
{
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		fprintf(out, "%s\t%s\n", rdssd_counters[i].name, rdssd_counters[i].help);
}

static void print_job_options(FILE *out, const struct rdssd_config *cfg)
{
	job_options_print(out);
}

enum sim_status command_help(const struct command *cmd, struct sim_error *err)
{
	return print(cmd, print_help, err);
}

static enum sim_status list_profiles(const struct command *cmd, struct sim_error *err)
{
	return print(cmd, print_profiles, err);
}

static enum sim_status list_settings(const struct command *cmd, struct sim_error *err)
{
	return print(cmd, print_settings, err);
}

static enum sim_status list_counters(const struct command *cmd, struct sim_error *err)
{
	return print(cmd, print_counters, err);
}

static enum sim_status list_job_options(const struct command *cmd, struct sim_error *err)
{
	return print(cmd, print_job_options, err);
}

static const struct flag flags[] = {
	{ "list-profiles", NULL, "name, summary", .action = list_profiles },
	{ "list-settings", NULL, "name, group, live or fixed, allowed, unit, value, help",
	  .action = list_settings },
	{ "list-counters", NULL, "name, help", .action = list_counters },
	{ "list-job-options", NULL, "name; modelled, ignored or refused; topic or reason",
	  .action = list_job_options },
	{ "help", NULL, NULL, .action = command_help },
	{}
};

const struct flag_group list_flag_group = {
	"Lists, with tabs between the columns", .flags = flags
};
