// SPDX-License-Identifier: GPL-2.0
/* rdssdctl: a thin layer over the module's files in sysfs and debugfs. */
#include <string.h>

#include "ctl.h"

static const struct ctl_command *const commands[] = {
	&cmd_list, &cmd_profiles, &cmd_create, &cmd_destroy, &cmd_save, &cmd_get, &cmd_set,
	&cmd_stats, &cmd_smart, &cmd_top, &cmd_record, &cmd_plot, &cmd_fast_forward, &cmd_age,
	&cmd_reclaim, &cmd_pin, &cmd_hold, &cmd_fault, &cmd_repair,
};

static const char opening[] =
"Usage: rdssdctl COMMAND [OPTION]... [DRIVE] [ARGUMENT]...\n"
"Create, watch and control rdssd's emulated SSDs.\n"
"\n"
"A DRIVE is /dev/rdssd0, rdssd0 or 0. Where it is optional, the default is the only\n"
"drive there is. Sizes take K, M, G or T. 'rdssdctl COMMAND --help' tells more.\n"
"\n"
"Commands:\n";

static const char closing[] =
"\n"
"Examples:\n"
"  rdssdctl create profile=ssd-l capacity=4G prefill=100 disturb_scale=1000\n"
"  rdssdctl record -o run.csv -- fio reread.fio\n"
"  rdssdctl plot run.csv\n"
"\n"
"Exit status: 0 done; 1 failed; 2 bad command line or input; 3 the module, the drive,\n"
"debugfs or gnuplot is missing; 4 not permitted. record passes on its command's status.\n";

static void print_help(FILE *out)
{
	fputs(opening, out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-12s  %s\n", commands[i]->name, commands[i]->summary);
	fputs(closing, out);
}

static const struct ctl_command *find_command(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(name, commands[i]->name))
			return commands[i];
	die(CTL_BAD_INPUT, "unknown command '%s'; see 'rdssdctl --help'", name);
}

static int dispatch(int argc, char **argv)
{
	if (!argc) {
		print_help(stderr);
		return CTL_BAD_INPUT;
	}
	if (!strcmp(*argv, "--version"))
		puts("rdssdctl " RDSSD_VERSION);
	else if (strcmp(*argv, "help") && strcmp(*argv, "--help") && strcmp(*argv, "-h"))
		return command_run(find_command(*argv), argv);
	else if (argc > 1)
		command_help(find_command(argv[1]));
	else
		print_help(stdout);
	return CTL_OK;
}

int main(int argc, char **argv)
{
	int status;

	/* Messages begin with this name, even if the program was run through a link. */
	program_invocation_short_name = "rdssdctl";
	status = dispatch(argc - 1, argv + 1);
	if (fflush(stdout) || ferror(stdout))
		die(CTL_FAILED, "cannot write standard output");
	return status;
}
