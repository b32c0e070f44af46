// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <rdssd/settings.h>
#include <stdlib.h>
#include <string.h>

#include "ctl.h"

#define LEAST_SECONDS	0.01
#define MOST_SECONDS	86400.0

const struct ctl_command *current_command;
char **wrapped_command;
static const char *help_wanted;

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

int command_run(const struct ctl_command *cmd, char **argv)
{
	struct flag_parser parser = { options_of(cmd), argv + 1 };
	char **operands = argv;
	struct sim_error why;
	int ret;

	current_command = cmd;
	if (cmd->wraps)
		fail_with(CTL_WRAPPER_FAILED);
	for (char **word = argv; cmd->wraps && *word && !wrapped_command; word++) {
		if (!strcmp(*word, "--")) {
			*word = NULL;
			wrapped_command = word + 1;
		}
	}
	/* The operands move to the front of @argv. */
	while ((ret = flags_next(&parser, operands, &why)) > 0)
		operands++;
	if (ret)
		usage_error("%s", why.text);
	*operands = NULL;

	if (!help_wanted)
		return cmd->run(argv);
	command_help(cmd);
	return CTL_OK;
}
