// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <getopt.h>
#include <rdssd/settings.h>
#include <stdlib.h>
#include <string.h>

#include "ctl.h"

#define MAX_OPTIONS	(CTL_MAX_OPTIONS + 2)
#define FIRST_LONG	256
#define LEAST_SECONDS	0.01
#define MOST_SECONDS	86400.0

static const struct ctl_command *current;
static const char *help_wanted;

void usage_error(const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	die(CTL_BAD_INPUT, "%s; see 'rdssdctl %s --help'", text, current->name);
}

void no_more_words(char **words)
{
	if (*words)
		usage_error("unexpected '%s'", *words);
}

u64 parse_count(const char *option, const char *text, u64 least, u64 most)
{
	char *end;
	u64 value;

	errno = 0;
	value = strtoull(text, &end, 10);
	if (!isdigit((unsigned char)*text) || *end || errno || value < least || value > most)
		usage_error("%s is '%s'; it must be a number from %llu to %llu", option, text,
			    least, most);
	return value;
}

u64 parse_size(const char *option, const char *text)
{
	u64 bytes;

	if (rdssd_parse_size(text, strlen(text), &bytes))
		usage_error("%s is '%s'; it must be a size such as 4096, 512M or 8G", option, text);
	return bytes;
}

double parse_seconds(const char *option, const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds >= LEAST_SECONDS && seconds <= MOST_SECONDS))
		usage_error("%s is '%s'; it must be from %g to %g seconds", option, text,
			    LEAST_SECONDS, MOST_SECONDS);
	return seconds;
}

/* The command's own options, then the common ones. Returns their number. */
static int all_options(const struct ctl_command *cmd, struct ctl_option *all)
{
	int count;

	for (count = 0; count < CTL_MAX_OPTIONS && cmd->options[count].name; count++)
		all[count] = cmd->options[count];
	if (cmd->json)
		all[count++] = (struct ctl_option){ "json", 'j', NULL, &output_json, "print JSON" };
	all[count++] = (struct ctl_option){ "help", 'h', NULL, &help_wanted, "show this help" };
	return count;
}

void command_help(const struct ctl_command *cmd)
{
	struct ctl_option all[MAX_OPTIONS];
	int count = all_options(cmd, all);

	printf("Usage: rdssdctl %s [OPTION]...%s%s\n", cmd->name, *cmd->operands ? " " : "",
	       cmd->operands);
	printf("%c%s.\n", toupper(*cmd->summary), cmd->summary + 1);
	if (cmd->details)
		printf("\n%s", cmd->details);

	puts("\nOptions:");
	for (const struct ctl_option *opt = all; opt < all + count; opt++) {
		char form[64], letter[] = { '-', opt->letter, ',', ' ', '\0' };

		snprintf(form, sizeof(form), "%s--%s %s", opt->letter ? letter : "", opt->name,
			 opt->argument ?: "");
		printf("  %-24s  %s\n", form, opt->help);
	}
	printf("\nExamples:\n%s", cmd->examples);
}

/* Moves the operands to the front of @argv, and returns their number. */
static int parse_options(const struct ctl_command *cmd, int argc, char **argv)
{
	struct option longs[MAX_OPTIONS + 1] = { };
	char shorts[2 * MAX_OPTIONS + 3] = "-:", *end = shorts + 2;
	struct ctl_option all[MAX_OPTIONS];
	int count = all_options(cmd, all), operands = 0, found;

	for (int i = 0; i < count; i++) {
		longs[i] = (struct option){ all[i].name, !!all[i].argument, NULL,
					    all[i].letter ?: FIRST_LONG + i };
		if (all[i].letter)
			end += sprintf(end, "%c%s", all[i].letter, all[i].argument ? ":" : "");
	}
	for (int at = 1; (found = getopt_long(argc, argv, shorts, longs, NULL)) > 0; at = optind) {
		if (found == 1)
			argv[operands++] = optarg;
		else if (found == ':')
			usage_error("%s needs a value", argv[at]);
		else if (found == '?')
			usage_error("unknown option '%s'", argv[at]);
		for (int i = 0; i < count; i++)
			if (found == longs[i].val)
				*all[i].value = optarg ?: "";
	}
	while (optind < argc)
		argv[operands++] = argv[optind++];
	return operands;
}

int command_run(const struct ctl_command *cmd, int argc, char **argv)
{
	int ours = 0, operands;

	current = cmd;
	if (cmd->wraps)
		fail_with(CTL_WRAPPER_FAILED);
	while (ours < argc && !(cmd->wraps && !strcmp(argv[ours], "--")))
		ours++;
	operands = parse_options(cmd, ours, argv);
	memmove(argv + operands, argv + ours, (argc - ours + 1) * sizeof(*argv));

	if (!help_wanted)
		return cmd->run(argv);
	command_help(cmd);
	return CTL_OK;
}
