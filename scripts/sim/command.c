// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <string.h>

#include "command.h"
#include "files.h"
#include "jobs/units.h"
#include "settings_text.h"
#include "trace/trace.h"

/* What getopt_long() returns for a word that is no option, given a leading '-'. */
#define OPERAND		1

enum {
	OPT_HELP = 'h',
	OPT_PROFILE = 256, OPT_SET, OPT_SETTINGS, OPT_EXACT,
	OPT_FORMAT, OPT_OUTPUT, OPT_STATS_LOG,
	OPT_TRACE, OPT_TRACE_FORMAT, OPT_TRACE_DEPTH, OPT_WRAP, OPT_TO_IOLOG, OPT_DEVICE,
	OPT_LIST_PROFILES, OPT_LIST_SETTINGS, OPT_LIST_COUNTERS,
};

static const struct option long_options[] = {
	{ "help", no_argument, NULL, OPT_HELP },
	{ "profile", required_argument, NULL, OPT_PROFILE },
	{ "set", required_argument, NULL, OPT_SET },
	{ "settings", required_argument, NULL, OPT_SETTINGS },
	{ "exact", no_argument, NULL, OPT_EXACT },
	{ "output-format", required_argument, NULL, OPT_FORMAT },
	{ "output", required_argument, NULL, OPT_OUTPUT },
	{ "stats-log", required_argument, NULL, OPT_STATS_LOG },
	{ "trace", required_argument, NULL, OPT_TRACE },
	{ "trace-format", required_argument, NULL, OPT_TRACE_FORMAT },
	{ "trace-depth", required_argument, NULL, OPT_TRACE_DEPTH },
	{ "wrap", no_argument, NULL, OPT_WRAP },
	{ "to-iolog", required_argument, NULL, OPT_TO_IOLOG },
	{ "device", required_argument, NULL, OPT_DEVICE },
	{ "list-profiles", no_argument, NULL, OPT_LIST_PROFILES },
	{ "list-settings", no_argument, NULL, OPT_LIST_SETTINGS },
	{ "list-counters", no_argument, NULL, OPT_LIST_COUNTERS },
	{}
};

static int set_format(struct command *cmd, const char *name, struct sim_error *err)
{
	cmd->json = !strcmp(name, "json");
	if (cmd->json || !strcmp(name, "normal"))
		return 0;
	return sim_fail(err, "--output-format=%s: use normal or json", name);
}

static int set_depth(struct command *cmd, const char *text, struct sim_error *err)
{
	if (units_parse_size(text, &cmd->trace_depth, err) || !cmd->trace_depth ||
	    cmd->trace_depth > SPEC_MAX_DEPTH)
		return sim_fail(err, "--trace-depth=%s: use 1 to %d", text, SPEC_MAX_DEPTH);
	return 0;
}

static int set_input(const char **path, const char *word, struct sim_error *err)
{
	if (*path)
		return sim_fail(err, "one workload at a time, not both %s and %s", *path, word);
	*path = word;
	return 0;
}

/* Options that only record their argument. Returns whether @id is one. */
static bool record_option(struct command *cmd, int id, const char *arg)
{
	if (id == OPT_HELP)
		cmd->action = command_help;
	else if (id == OPT_LIST_PROFILES)
		cmd->action = command_list_profiles;
	else if (id == OPT_LIST_SETTINGS)
		cmd->action = command_list_settings;
	else if (id == OPT_LIST_COUNTERS)
		cmd->action = command_list_counters;
	else if (id == OPT_EXACT)
		cmd->exact = true;
	else if (id == OPT_WRAP)
		cmd->wrap = true;
	else if (id == OPT_OUTPUT)
		cmd->output_path = arg;
	else if (id == OPT_STATS_LOG)
		cmd->stats_path = arg;
	else if (id == OPT_TO_IOLOG)
		cmd->iolog_path = arg;
	else if (id == OPT_DEVICE)
		cmd->device = arg;
	else
		return false;
	return true;
}

/* @word is the command line's word that holds the option. */
static int take_option(struct command *cmd, int id, const char *arg, const char *word,
		       struct sim_error *err)
{
	if (record_option(cmd, id, arg))
		return 0;
	switch (id) {
	case OPT_PROFILE:
		return settings_set_profile(&cmd->options, arg, err);
	case OPT_SET:
		return settings_parse_words(&cmd->options, arg, err);
	case OPT_SETTINGS:
		return settings_load(&cmd->options, arg, err);
	case OPT_FORMAT:
		return set_format(cmd, arg, err);
	case OPT_TRACE:
		return set_input(&cmd->trace_path, arg, err);
	case OPT_TRACE_FORMAT:
		cmd->trace_format = trace_format_find(arg, err);
		return cmd->trace_format ? 0 : -EINVAL;
	case OPT_TRACE_DEPTH:
		return set_depth(cmd, arg, err);
	case OPERAND:
		return set_input(&cmd->job_path, arg, err);
	case ':':
		return sim_fail(err, "%s needs a value", word);
	default:
		return sim_fail(err, "unknown option %s; see --help", word);
	}
}

/* After --set, further key=value words are settings too, but ./a=b.fio is a file. */
static bool is_setting(const char *word)
{
	return word[strcspn(word, "=/")] == '=';
}

static int take_arguments(struct command *cmd, int argc, char **argv, struct sim_error *err)
{
	int id, previous = 0;

	for (int at = optind; (id = getopt_long(argc, argv, "-:h", long_options, NULL)) != -1;
	     at = optind) {
		if (id == OPERAND && previous == OPT_SET && is_setting(optarg))
			id = OPT_SET;
		if (take_option(cmd, id, optarg, argv[at], err))
			return -EINVAL;
		previous = id;
	}
	for (; optind < argc; optind++)
		if (set_input(&cmd->job_path, argv[optind], err))
			return -EINVAL;
	return 0;
}

static int check_outputs(const struct command *cmd, struct sim_error *err)
{
	const char *input = cmd->job_path ?: cmd->trace_path;

	if (output_overwrites(cmd->output_path, input) ||
	    output_overwrites(cmd->stats_path, input) || output_overwrites(cmd->iolog_path, input))
		return sim_fail(err, "the output would overwrite %s", input_name(input));
	return 0;
}

static int choose_action(struct command *cmd, struct sim_error *err)
{
	if (cmd->job_path && cmd->trace_path)
		return sim_fail(err, "give a job file or --trace, not both");
	if (!cmd->trace_path &&
	    (cmd->wrap || cmd->trace_format || cmd->trace_depth || cmd->iolog_path))
		return sim_fail(err,
				"--wrap, --trace-format, --trace-depth and --to-iolog need --trace");
	if (cmd->device && !cmd->iolog_path)
		return sim_fail(err, "--device is only for --to-iolog");
	if (cmd->job_path)
		cmd->action = command_run_jobs;
	else if (cmd->trace_path)
		cmd->action = cmd->iolog_path ? command_convert : command_replay;
	else
		return sim_fail(err, "give a fio job file or --trace FILE; see --help");
	return 0;
}

int command_parse(struct command *cmd, int argc, char **argv, struct sim_error *err)
{
	struct rdssd_error cause;

	*cmd = (struct command){ .output_path = "-" };
	if (take_arguments(cmd, argc, argv, err) || check_outputs(cmd, err))
		return -EINVAL;
	if (rdssd_config_resolve(&cmd->config, &cmd->options, RDSSD_CAPACITY_NATIVE, &cause))
		return sim_fail(err, "%s", cause.text);
	return cmd->action ? 0 : choose_action(cmd, err);
}
