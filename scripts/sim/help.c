// SPDX-License-Identifier: GPL-2.0
/* --help, and the lists of profiles, settings and counters. */
#include <rdssd/stats.h>

#include "command.h"
#include "files.h"

static const char help[] =
"Usage: rdssd-sim [OPTION]... JOB.fio\n"
"       rdssd-sim [OPTION]... --trace FILE\n"
"Run a fio job file or a block trace against rdssd's SSD model, on a virtual clock.\n"
"\n"
"The drive:\n"
"  --profile NAME          which drive; generic by default\n"
"  --set KEY=VALUE...      override its settings; capacity is native by default\n"
"  --settings FILE         the same, from a file with # comments\n"
"  --exact                 simulate every request; never skip ahead\n"
"\n"
"Output:\n"
"  --output-format FORMAT  normal, or json as from fio\n"
"  --output FILE           write the report there\n"
"  --stats-log FILE        write the drive's counters as CSV, once a simulated second\n"
"\n"
"Traces:\n"
"  --trace FILE            replay FILE, or standard input if it is -\n"
"  --trace-format FORMAT   msr, mqsim, disksim, blkparse or iolog; detected by default\n"
"  --trace-depth N         the most requests in flight\n"
"  --wrap                  fold addresses past the end of the drive back into it\n"
"  --to-iolog FILE         do not replay, but convert the trace to a fio iolog\n"
"  --device PATH           the device that the iolog names; /dev/rdssd0 by default\n"
"\n"
"Lists, with tabs between the columns:\n"
"  --list-profiles         name, summary\n"
"  --list-settings         name, group, live or fixed, allowed, unit, value, help\n"
"  --list-counters         name, help\n"
"\n"
"Examples:\n"
"  rdssd-sim --set prefill=90 read.fio\n"
"  rdssd-sim --profile ssd-l --set prefill=90 lifetime_used=80 --output-format=json read.fio\n"
"  zcat web.csv.gz | rdssd-sim --set prefill=100 --wrap --trace -\n"
"  rdssd-sim --set capacity=8G --wrap --trace web.csv --to-iolog web.iolog\n"
"\n"
"Exit status: 0 done; 1 could not finish or write its output; 2 bad command line or\n"
"input; 3 the drive failed a request.\n";

static enum sim_status print(const struct command *cmd,
			     void (*body)(FILE *out, const struct rdssd_config *cfg),
			     struct sim_error *err)
{
	FILE *out = output_open(cmd->output_path, err);

	if (!out)
		return STATUS_FAILED;
	body(out, &cmd->config);
	return output_close(out, cmd->output_path, err) ? STATUS_FAILED : STATUS_OK;
}

static void print_help(FILE *out, const struct rdssd_config *cfg)
{
	fputs(help, out);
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

enum sim_status command_help(const struct command *cmd, struct sim_error *err)
{
	return print(cmd, print_help, err);
}

enum sim_status command_list_profiles(const struct command *cmd, struct sim_error *err)
{
	return print(cmd, print_profiles, err);
}

enum sim_status command_list_settings(const struct command *cmd, struct sim_error *err)
{
	return print(cmd, print_settings, err);
}

enum sim_status command_list_counters(const struct command *cmd, struct sim_error *err)
{
	return print(cmd, print_counters, err);
}
