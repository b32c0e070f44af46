// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "command.h"
#include "common/settings_text.h"
#include "jobs/options.h"
#include "jobs/values.h"
#include "report/report.h"

struct command command = { .output_path = "-", .formats = REPORT_NORMAL };

static int take_profile(const char *name, struct sim_error *err)
{
	return settings_set_profile(&command.options, name, err);
}

static int take_settings(const char *words, struct sim_error *err)
{
	return settings_parse_words(&command.options, words, err);
}

static int take_settings_file(const char *path, struct sim_error *err)
{
	return settings_load(&command.options, path, err);
}

static const struct flag drive_flags[] = {
	{ "profile", 0, "NAME", NULL, "which drive; generic by default", .take = take_profile },
	{ "set", 0, "KEY=VALUE...", NULL, "override its settings; capacity is native by default",
	  .take = take_settings },
	{ "settings", 0, "FILE", NULL, "the same, from a file with # comments",
	  .take = take_settings_file },
	{}
};

#define UNKNOWN_FORMAT	"--output-format=%s: use normal, json, json+ or terse"

static int take_formats(const char *list, struct sim_error *err)
{
	/* In the order of enum report_format. */
	static const char * const names[] = { "normal", "json", "json+", "terse" };
	const char *at = list;

	command.formats = 0;
	do {
		size_t length = strcspn(at, ","), i = 0;

		while (strlen(names[i]) != length || strncmp(at, names[i], length))
			if (++i == ARRAY_SIZE(names))
				return sim_fail(err, UNKNOWN_FORMAT, list);
		command.formats |= 1U << i;
		at += length;
	} while (*at++);
	return 0;
}

static int take_minimal(const char *none, struct sim_error *err)
{
	command.formats = REPORT_TERSE;
	return 0;
}

static int take_append_terse(const char *none, struct sim_error *err)
{
	command.formats |= REPORT_TERSE;
	return 0;
}

static int take_terse_version(const char *text, struct sim_error *err)
{
	return strcmp(text, "3") ? sim_fail(err, "--terse-version=%s: there is only 3", text) : 0;
}

/* How a report begins in each format, and how the help and each list do. */
#define JSON_START	"[{][[:space:]]*\"(jobs\":|fio version\": *\"" REPORT_VERSION ")"
#define REPORT_STARTS	"Drive: |" JSON_START "|3;" REPORT_VERSION ";"
#define LIST_STARTS	"Usage: rdssd-sim |(generic|profile|host_reads|rw)\t"

const struct output_kind report_output = {
	"a report of rdssd-sim", "^(" REPORT_STARTS "|" LIST_STARTS ")"
};

static const struct flag output_flags[] = {
	{ "output-format", 0, "FORMAT", NULL,
	  "normal, or json, json+ or terse as from fio; or several,\n"
	  "with commas between", .take = take_formats },
	{ "minimal", 0, NULL, NULL, "the same as --output-format=terse", .take = take_minimal },
	{ "append-terse", .take = take_append_terse },
	{ "terse-version", 0, "3", .take = take_terse_version },
	{ "output", 0, "FILE", &command.output_path, "write the report there",
	  .writes = &report_output },
	{ "force", 0, NULL, &output_force,
	  "let an output replace a file of another kind, or a saved\n"
	  "drive that has data" },
	{}
};

const struct flag_group flag_groups[] = {
	{ "The drive", drive_flags },
	{ "Jobs, which also take every job option of fio's, as in --name=a --bs=4k", job_flags },
	{ "Saved drives", state_flags },
	{ "The run", run_flags },
	{ "Output", output_flags },
	{ "Traces", trace_flags },
	{ "Lists, with tabs between the columns", list_flags },
	{}
};

/* After --set, further key=value words are settings too, but ./a=b.fio is a file. */
static bool is_setting(const char *word)
{
	return word[strcspn(word, "=/")] == '=';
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

static bool is_zero_or_one(const char *word)
{
	return word && (!strcmp(word, "0") || !strcmp(word, "1"));
}

/* See @foreign in &struct flag_parser. */
static int take_job_option(const char *text, bool shortened, char ***words, struct sim_error *err)
{
	struct job_word *word = &command.input.words[command.input.nr_words];
	const char *start = text + 1 + (text[1] == '-');
	const char *equals = strchr(start, '='), *next = **words;
	char name[SPEC_NAME_BYTES];
	bool needs_value;
	u32 matches;

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(start, "="), start);
	memcpy(word->name, name, sizeof(name));
	if (!shortened && !job_option_argument(name))
		return refuse_fios_flag(name, err);
	matches = shortened ? job_option_complete(name, word->name) : 1;
	if (matches != 1)
		return sim_fail(err, "%s option --%s; see --help",
				matches ? "ambiguous" : "unknown", name);

	needs_value = job_option_argument(word->name) == OPTION_VALUE;
	word->value = equals ? equals + 1 : NULL;
	if (!equals && needs_value && (!next || !strncmp(next, "--", 2)))
		return sim_fail(err, "%s needs a value", text);
	if (!equals && (needs_value || is_zero_or_one(next)))
		word->value = *(*words)++;
	command.input.nr_words++;
	return 1;
}

static int take_arguments(char **words, struct sim_error *err)
{
	struct flag_parser parser = { flag_groups, words, take_job_option };
	char *word;
	int ret;

	while ((ret = flags_next(&parser, &word, err)) > 0) {
		if (!parser.last || parser.last->take != take_settings || !is_setting(word)) {
			parser.last = NULL;
			command.input.paths[command.input.nr_paths++] = word;
		} else if (take_settings(word, err)) {
			return -EINVAL;
		}
	}
	return ret;
}

static int protect_input(const char *input, struct sim_error *err)
{
	const struct flag *flag;

	for (int n = 0; (flag = flags_nth(flag_groups, n)); n++)
		if (flag->writes && output_overwrites(*flag->value, input))
			return sim_fail(err, "the output would overwrite %s", input_name(input));
	return 0;
}

static int check_output(const struct flag *flag, struct sim_error *err)
{
	const struct flag *earlier;

	if (output_check(*flag->value, flag->writes, err))
		return -EINVAL;
	for (int n = 0; (earlier = flags_nth(flag_groups, n)) != flag; n++)
		if (earlier->writes && outputs_collide(*flag->value, *earlier->value))
			return sim_fail(err, "--%s and --%s name the same file", earlier->name,
					flag->name);
	return 0;
}

/* All are checked before any is opened, so that a refusal leaves every file as it was. */
static int check_files(struct sim_error *err)
{
	const struct flag *flag;

	for (u32 i = 0; i < command.input.nr_paths; i++)
		if (protect_input(command.input.paths[i], err))
			return -EINVAL;
	for (int n = 0; (flag = flags_nth(flag_groups, n)); n++)
		if (flag->reads && protect_input(*flag->value, err))
			return -EINVAL;
	for (int n = 0; (flag = flags_nth(flag_groups, n)); n++)
		if (flag->writes && *flag->value && check_output(flag, err))
			return -EINVAL;
	return 0;
}

int command_parse(int argc, char **argv, struct sim_error *err)
{
	struct job_input *input = &command.input;

	input->words = sim_zalloc(argc, sizeof(*input->words));
	input->paths = sim_zalloc(argc, sizeof(*input->paths));
	input->sections = sim_zalloc(argc, sizeof(*input->sections));
	if (take_arguments(argv + 1, err) || check_files(err))
		return -EINVAL;
	/* The first check to set command.action wins. state.c sets it only if there is no load. */
	list_flags_check();
	if (job_flags_check(err) || state_flags_check(err) || run_flags_check(err) ||
	    trace_flags_check(err) || state_resolve(err))
		return -EINVAL;
	if (!command.action)
		return sim_fail(err, "give a fio job file, --name or --trace FILE; see --help");
	return 0;
}
