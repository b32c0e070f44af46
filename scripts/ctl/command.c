// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <rdssd/settings.h>
#include <stdlib.h>
#include <string.h>

#include "ctl.h"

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
	struct sim_error why;
	u64 value;

	if (flag_number(option, text, least, most, &value, &why))
		usage_error("%s", why.text);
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

/* List @cmd's own options, then --json and --help. The list lasts until the next call. */
static const struct flag_group *options_of(const struct ctl_command *cmd)
{
	static struct flag all[CTL_MAX_OPTIONS + 3];
	static const struct flag_group groups[] = { { "Options", all }, { } };
	int count;

	for (count = 0; count < CTL_MAX_OPTIONS && cmd->options[count].name; count++)
		all[count] = cmd->options[count];
	if (cmd->json)
		all[count++] = (struct flag){ "json", 'j', NULL, &output_json, "print JSON" };
	all[count++] = (struct flag){ "help", 'h', NULL, &help_wanted, "show this help" };
	all[count].name = NULL;
	return groups;
}

void command_help(const struct ctl_command *cmd)
{
	printf("Usage: rdssdctl %s [OPTION]...%s%s\n", cmd->name, *cmd->operands ? " " : "",
	       cmd->operands);
	printf("%c%s.\n", toupper(*cmd->summary), cmd->summary + 1);
	if (cmd->details)
		printf("\n%s", cmd->details);
	flags_print(stdout, options_of(cmd));
	printf("\nExamples:\n%s", cmd->examples);
}

int command_run(const struct ctl_command *cmd, int argc, char **argv)
{
	struct flag_parser parser = { options_of(cmd), argv + 1 };
	char **operands = argv, *dashes;
	struct sim_error why;
	int ours = 0, ret;

	current = cmd;
	if (cmd->wraps)
		fail_with(CTL_WRAPPER_FAILED);
	while (ours < argc && !(cmd->wraps && !strcmp(argv[ours], "--")))
		ours++;
	dashes = argv[ours];
	argv[ours] = NULL;
	/* The operands move to the front of @argv, and a wrapped command follows them. */
	while ((ret = flags_next(&parser, operands, &why)) > 0)
		operands++;
	if (ret)
		usage_error("%s", why.text);
	argv[ours] = dashes;
	memmove(operands, argv + ours, (argc - ours + 1) * sizeof(*argv));

	if (!help_wanted)
		return cmd->run(argv);
	command_help(cmd);
	return CTL_OK;
}
