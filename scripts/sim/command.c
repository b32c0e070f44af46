// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "files.h"
#include "jobs/options.h"
#include "jobs/values.h"
#include "report/report.h"
#include "settings_text.h"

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

#define UNKNOWN_FORMAT	"--output-format=%s: use normal, json, json+ or terse"

static int take_formats(struct command *cmd, const char *list, struct sim_error *err)
{
	/* In the order of enum report_format. */
	static const char * const names[] = { "normal", "json", "json+", "terse" };
	const char *at = list;

	cmd->formats = 0;
	do {
		size_t length = strcspn(at, ","), i = 0;

		while (strlen(names[i]) != length || strncmp(at, names[i], length))
			if (++i == ARRAY_SIZE(names))
				return sim_fail(err, UNKNOWN_FORMAT, list);
		cmd->formats |= 1U << i;
		at += length;
	} while (*at++);
	return 0;
}

static int take_minimal(struct command *cmd, const char *none, struct sim_error *err)
{
	cmd->formats = REPORT_TERSE;
	return 0;
}

static int take_append_terse(struct command *cmd, const char *none, struct sim_error *err)
{
	cmd->formats |= REPORT_TERSE;
	return 0;
}

static int take_terse_version(struct command *cmd, const char *text, struct sim_error *err)
{
	return strcmp(text, "3") ? sim_fail(err, "--terse-version=%s: there is only 3", text) : 0;
}

static int take_force(struct command *cmd, const char *none, struct sim_error *err)
{
	output_force = "";
	return 0;
}

/* How a report begins in each format, and how the help and each list do. */
#define JSON_START	"[{][[:space:]]*\"(jobs\":|fio version\": *\"" REPORT_VERSION ")"
#define REPORT_STARTS	"Drive: |" JSON_START "|3;" REPORT_VERSION ";"
#define LIST_STARTS	"Usage: rdssd-sim |(generic|profile|host_reads|rw)\t"

const struct output_kind report_output = {
	"a report of rdssd-sim", "^(" REPORT_STARTS "|" LIST_STARTS ")"
};

static const struct flag output_flags[] = {
	{ "output-format", "FORMAT", "normal, or json, json+ or terse as from fio; or several,\n"
	  "with commas between", .take = take_formats },
	{ "minimal", NULL, "the same as --output-format=terse", .take = take_minimal },
	{ "append-terse", .take = take_append_terse },
	{ "terse-version", "3", .take = take_terse_version },
	{ "output", "FILE", "write the report there", FLAG_OUTPUT(output_path, report_output) },
	{ "force", NULL, "let an output replace a file of another kind, or a saved\n"
	  "drive that has data", .take = take_force },
	{}
};

const struct flag_group *const flag_groups[] = {
	&(const struct flag_group){ "The drive", .flags = drive_flags },
	/* Before the saved drives, whose action is only for when there is no workload. */
	&job_flag_group,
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
	else if (flag->field && flag->argument)
		*(const char **)field_of(cmd, flag) = value;
	else if (flag->field)
		*(bool *)field_of(cmd, flag) = true;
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

/* How many flags @name is the whole name of, or with @partly the start of. One is in *@found. */
static u32 find_flags(const char *name, bool partly, const struct flag **found)
{
	u32 count = 0;

	for (int i = 0; nth_flag(i); i++) {
		const struct flag *flag = nth_flag(i);

		/* A flag that --help hides is not shortened, nor in the way of one that is. */
		if (strncmp(flag->name, name, strlen(name) + !partly) ||
		    (partly && !flag->help && flag->action != command_help))
			continue;
		*found = flag;
		count++;
	}
	return count;
}

static int refuse_fios_flag(const char *name, struct sim_error *err)
{
	static const char * const own[] = {
		"version cmdhelp enghelp showcmd cpuclock-test crctest memcpytest inflate-log",
		"server daemonize client remote-config merge-blktrace-only",
		"trigger trigger-file trigger-timeout trigger-remote", NULL
	};

	if (!strcmp(name, "bandwidth-log"))
		return sim_fail(err,
				"fio's --%s is not supported; --stats-log has the bytes of all jobs, and --write_bw_log each job's bandwidth",
				name);
	if (word_is_in_lists(own, name))
		return sim_fail(err, "--%s concerns only fio itself; give it to fio", name);
	return 0;
}

/* A name may be shortened. It is a flag's if it sets *@flag, and else a job option's, in full. */
static int resolve(char name[SPEC_NAME_BYTES], const struct flag **flag, struct sim_error *err)
{
	char whole[SPEC_NAME_BYTES];
	u32 matches;

	*flag = NULL;
	if (find_flags(name, false, flag) || job_option_argument(name))
		return 0;
	if (refuse_fios_flag(name, err))
		return -EINVAL;
	matches = find_flags(name, true, flag) ?: job_option_complete(name, whole);
	if (matches != 1)
		return sim_fail(err, "%s option --%s; see --help",
				matches ? "ambiguous" : "unknown", name);
	if (!*flag)
		memcpy(name, whole, sizeof(whole));
	return 0;
}

static bool is_zero_or_one(const char *word)
{
	return word && (!strcmp(word, "0") || !strcmp(word, "1"));
}

/* Take the option at **@words, and move past it and its value. As fio, it takes one dash too. */
static int take_option(struct command *cmd, char ***words, const struct flag **flag,
		       struct sim_error *err)
{
	struct job_input *input = &cmd->jobs.input;
	struct job_word *word = &input->words[input->nr_words];
	const char *text = *(*words)++, *name = text + 1 + (text[1] == '-');
	const char *equals = strchr(name, '='), *next = **words;
	bool needs_value;

	snprintf(word->name, sizeof(word->name), "%.*s", (int)strcspn(name, "="), name);
	if (resolve(word->name, flag, err))
		return -EINVAL;
	needs_value = *flag ? !!(*flag)->argument : job_option_argument(word->name) == OPTION_VALUE;
	word->value = equals ? equals + 1 : NULL;
	if (!equals && needs_value && (!next || (!*flag && !strncmp(next, "--", 2))))
		return sim_fail(err, "%s needs a value", text);
	if (!equals && (needs_value || (!*flag && is_zero_or_one(next))))
		word->value = *(*words)++;
	if (*flag && equals && !needs_value)
		return sim_fail(err, "--%s takes no value", (*flag)->name);
	input->nr_words += !*flag;
	return *flag ? take_flag(cmd, *flag, word->value, err) : 0;
}

static int take_arguments(struct command *cmd, char **words, struct sim_error *err)
{
	struct job_input *input = &cmd->jobs.input;
	const struct flag *flag = NULL;
	bool options = true;
	int ret = 0;

	while (*words && !ret) {
		const char *word = *words;

		if (options && word[0] == '-' && word[1] && strcmp(word, "--")) {
			ret = take_option(cmd, &words, &flag, err);
			continue;
		}
		words++;
		if (flag && flag->take == take_settings && is_setting(word)) {
			ret = take_settings(cmd, word, err);
			continue;
		}
		flag = NULL;
		if (options && !strcmp(word, "--"))
			options = false;
		else
			input->paths[input->nr_paths++] = word;
	}
	return ret;
}

static int protect_input(struct command *cmd, const char *input, struct sim_error *err)
{
	for (int i = 0; nth_flag(i); i++)
		if (output_overwrites(file_of(cmd, nth_flag(i), FLAG_WRITES), input))
			return sim_fail(err, "the output would overwrite %s", input_name(input));
	return 0;
}

/* All are checked before any is opened, so that a refusal leaves every file as it was. */
static int check_outputs(struct command *cmd, struct sim_error *err)
{
	for (int i = 0; nth_flag(i); i++) {
		const char *path = file_of(cmd, nth_flag(i), FLAG_WRITES);

		if (path && output_check(path, nth_flag(i)->kind, err))
			return -EINVAL;
		for (int j = 0; j < i; j++)
			if (outputs_collide(path, file_of(cmd, nth_flag(j), FLAG_WRITES)))
				return sim_fail(err, "--%s and --%s name the same file",
						nth_flag(j)->name, nth_flag(i)->name);
	}
	return 0;
}

int command_parse(struct command *cmd, int argc, char **argv, struct sim_error *err)
{
	struct job_input *input = &cmd->jobs.input;

	*cmd = (struct command){ .output_path = "-", .formats = REPORT_NORMAL };
	input->words = sim_zalloc(argc, sizeof(*input->words));
	input->paths = sim_zalloc(argc, sizeof(*input->paths));
	input->sections = sim_zalloc(argc, sizeof(*input->sections));
	if (take_arguments(cmd, argv + 1, err))
		return -EINVAL;
	for (u32 i = 0; i < input->nr_paths; i++)
		if (protect_input(cmd, input->paths[i], err))
			return -EINVAL;
	for (int i = 0; nth_flag(i); i++)
		if (protect_input(cmd, file_of(cmd, nth_flag(i), FLAG_READS), err))
			return -EINVAL;
	if (check_outputs(cmd, err))
		return -EINVAL;
	for (const struct flag_group *const *group = flag_groups; *group; group++)
		if ((*group)->finish && (*group)->finish(cmd, err))
			return -EINVAL;
	if (state_resolve(cmd, err))
		return -EINVAL;
	if (!cmd->action)
		return sim_fail(err, "give a fio job file, --name or --trace FILE; see --help");
	return 0;
}

void command_free(struct command *cmd)
{
	free(cmd->jobs.input.words);
	free(cmd->jobs.input.paths);
	free(cmd->jobs.input.sections);
}
