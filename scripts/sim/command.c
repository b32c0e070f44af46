// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "files.h"
#include "report/report.h"
#include "settings_text.h"

/* What getopt_long() returns for a word that is no option, given a leading '-'. */
#define OPERAND		1
#define FIRST_FLAG	256

static int take_profile(struct command *cmd, const char *name, struct sim_error *err)
{
	return settings_set_profile(&cmd->options, name, err);
}

static int take_settings(struct command *cmd, const char *words, struct sim_error *err)
{
	return settings_parse_words(&cmd->options, words, err);
}

static int take_settings_file(struct command *cmd, const char *path, struct sim_error *err)
{
	return settings_load(&cmd->options, path, err);
}

static const struct flag drive_flags[] = {
	{ "profile", "NAME", "which drive; generic by default", .take = take_profile },
	{ "set", "KEY=VALUE...", "override its settings; capacity is native by default",
	  .take = take_settings },
	{ "settings", "FILE", "the same, from a file with # comments",
	  .take = take_settings_file },
	{}
};

static int take_format(struct command *cmd, const char *name, struct sim_error *err)
{
	cmd->json = !strcmp(name, "json");
	cmd->formats = cmd->json ? REPORT_JSON : REPORT_NORMAL;
	if (cmd->json || !strcmp(name, "normal"))
		return 0;
	return sim_fail(err, "--output-format=%s: use normal or json", name);
}

static const struct flag output_flags[] = {
	{ "output-format", "FORMAT", "normal, or json as from fio", .take = take_format },
	{ "output", "FILE", "write the report there", FLAG_OUTPUT(output_path) },
	{}
};

const struct flag_group *const flag_groups[] = {
	&(const struct flag_group){ "The drive", .flags = drive_flags },
	&state_flag_group,
	&run_flag_group,
	&(const struct flag_group){ "Output", .flags = output_flags },
	&trace_flag_group,
	&list_flag_group,
	NULL
};

static void *field_of(struct command *cmd, const struct flag *flag)
{
	return (char *)cmd + flag->field;
}

static const char *file_of(struct command *cmd, const struct flag *flag, int use)
{
	return flag->file == use ? *(const char **)field_of(cmd, flag) : NULL;
}

static int take_flag(struct command *cmd, const struct flag *flag, const char *value,
		     struct sim_error *err)
{
	const char *earlier = file_of(cmd, flag, FLAG_READS);

	if (earlier)
		return sim_fail(err, "one --%s at a time, not both %s and %s", flag->name, earlier,
				value);
	if (flag->take)
		return flag->take(cmd, value, err);
	if (flag->action)
		cmd->action = flag->action;
	else if (flag->argument)
		*(const char **)field_of(cmd, flag) = value;
	else
		*(bool *)field_of(cmd, flag) = true;
	return 0;
}

static int take_job_file(struct command *cmd, const char *path, struct sim_error *err)
{
	if (cmd->job_path)
		return sim_fail(err, "one workload at a time, not both %s and %s", cmd->job_path,
				path);
	cmd->job_path = path;
	return 0;
}

/* After --set, further key=value words are settings too, but ./a=b.fio is a file. */
static bool is_setting(const char *word)
{
	return word[strcspn(word, "=/")] == '=';
}

static const struct flag *nth_flag(int n)
{
	for (const struct flag_group *const *group = flag_groups; *group; group++)
		for (const struct flag *flag = (*group)->flags; flag->name; flag++)
			if (!n--)
				return flag;
	return NULL;
}

static struct option *long_options(void)
{
	struct option *options;
	int n = 0;

	while (nth_flag(n))
		n++;
	options = sim_zalloc(n + 2, sizeof(*options));
	options[n] = (struct option){ "help", no_argument, NULL, 'h' };
	while (n--)
		options[n] = (struct option){ nth_flag(n)->name, !!nth_flag(n)->argument, NULL,
					      FIRST_FLAG + n };
	return options;
}

static int take_arguments(struct command *cmd, int argc, char **argv, struct sim_error *err)
{
	struct option *options = long_options();
	const struct flag *flag = NULL;
	int id, ret = 0;

	for (int at = optind; !ret && (id = getopt_long(argc, argv, "-:h", options, NULL)) != -1;
	     at = optind) {
		if (id != OPERAND || !flag || flag->take != take_settings || !is_setting(optarg))
			flag = id >= FIRST_FLAG ? nth_flag(id - FIRST_FLAG) : NULL;
		if (flag)
			ret = take_flag(cmd, flag, optarg, err);
		else if (id == OPERAND)
			ret = take_job_file(cmd, optarg, err);
		else if (id == 'h')
			cmd->action = command_help;
		else if (id == ':')
			ret = sim_fail(err, "%s needs a value", argv[at]);
		else
			ret = sim_fail(err, "unknown option %s; see --help", argv[at]);
	}
	for (; !ret && optind < argc; optind++)
		ret = take_job_file(cmd, argv[optind], err);
	free(options);
	return ret;
}

static int protect_input(struct command *cmd, const char *input, struct sim_error *err)
{
	for (int i = 0; nth_flag(i); i++)
		if (output_overwrites(file_of(cmd, nth_flag(i), FLAG_WRITES), input))
			return sim_fail(err, "the output would overwrite %s", input_name(input));
	return 0;
}

int command_parse(struct command *cmd, int argc, char **argv, struct sim_error *err)
{
	*cmd = (struct command){ .output_path = "-", .formats = REPORT_NORMAL };
	if (take_arguments(cmd, argc, argv, err) || protect_input(cmd, cmd->job_path, err))
		return -EINVAL;
	for (int i = 0; nth_flag(i); i++)
		if (protect_input(cmd, file_of(cmd, nth_flag(i), FLAG_READS), err))
			return -EINVAL;
	if (cmd->job_path && cmd->trace.path)
		return sim_fail(err, "give a job file or --trace, not both");
	if (!cmd->action && cmd->job_path)
		cmd->action = command_run_jobs;
	for (const struct flag_group *const *group = flag_groups; *group; group++)
		if ((*group)->finish && (*group)->finish(cmd, err))
			return -EINVAL;
	if (state_resolve(cmd, err))
		return -EINVAL;
	return cmd->action ? 0 : sim_fail(err, "give a fio job file or --trace FILE; see --help");
}
