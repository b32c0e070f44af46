// SPDX-License-Identifier: GPL-2.0
/* The flags of rdssd-sim, and which of them go together. */
#include <string.h>

#include "command.h"
#include "common/settings_text.h"
#include "common/state_file.h"
#include "common/units.h"
#include "jobs/options.h"
#include "jobs/values.h"
#include "report/report.h"
#include "trace/columns.h"

/* fio reads the name with a fixed-size, space-delimited scan. */
#define IOLOG_NAME_BYTES	256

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

static int take_section(const char *name, struct sim_error *err)
{
	struct job_input *input = &command.input;

	input->sections[input->nr_sections++] = name;
	return 0;
}

static int take_age(const char *text, struct sim_error *err)
{
	command.age = strcmp(text, "new") ? FILES_EXIST : FILES_NEW;
	if (command.age == FILES_EXIST && strcmp(text, "existing"))
		return sim_fail(err, "--job-files=%s: use new or existing", text);
	return 0;
}

static const struct flag job_flags[] = {
	{ "section", 0, "NAME", NULL, "run only this job of the files; it may be repeated",
	  .take = take_section },
	{ "job-files", 0, "AGE", NULL,
	  "new: lay out the files that jobs name as fio would;\n"
	  "existing: never. By default their options tell", .take = take_age },
	{ "readonly", 0, NULL, NULL, "refuse a job that writes or trims",
	  .set = &command.readonly },
	{ "parse-only", 0, NULL, NULL, "check the jobs, and run nothing",
	  .set = &command.parse_only },

	/* These concern only fio's own process and screen. */
	{ "eta", .argument = "WHEN" },
	{ "eta-interval", .argument = "TIME" },
	{ "eta-newline", .argument = "TIME" },
	{ "status-interval", .argument = "TIME" },
	{ "debug", .argument = "TOPICS" },
	{ "alloc-size", .argument = "KB" },
	{ "max-jobs", .argument = "N" },
	{ "aux-path", .argument = "PATH" },
	{ "idle-prof", .argument = "HOW" },
	{ .name = "warnings-fatal" },
	{}
};

static const struct flag state_flags[] = {
	{ "load-state", 0, "FILE", &command.load_path,
	  "start from a saved drive; --set may change its live settings", .reads = true },
	{ "save-state", 0, "FILE", &command.save_path, "save the drive when the run ends",
	  .writes = &state_output },
	{}
};

static int take_interval(const char *text, struct sim_error *err)
{
	if (units_parse_time(text, SIM_SEC, &command.stats_interval_ns, err) ||
	    command.stats_interval_ns < SIM_USEC)
		return sim_fail(err, "--stats-interval=%s: use 1us or more, as in 100ms", text);
	return 0;
}

static const struct flag run_flags[] = {
	{ "exact", 0, NULL, NULL, "simulate every request; never skip ahead",
	  .set = &command.exact },
	{ "skip", 0, NULL, NULL, "skip ahead wherever that is allowed, even in a short run",
	  .set = &command.skip },
	{ "stats-log", 0, "FILE", &command.stats_path,
	  "write the drive's counters and latencies as CSV", .writes = &stats_output },
	{ "stats-interval", 0, "TIME", NULL, "between its rows, in simulated time; 1s by default",
	  .take = take_interval },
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

static int take_depth(const char *text, struct sim_error *err)
{
	u64 *depth = &command.trace.depth;

	if (units_parse_size(text, depth, err) || !*depth || *depth > SPEC_MAX_DEPTH)
		return sim_fail(err, "--trace-depth=%s: use 1 to %d", text, SPEC_MAX_DEPTH);
	return 0;
}

static int take_repeat(const char *text, struct sim_error *err)
{
	u64 *repeat = &command.trace.repeat;

	if (trace_number(text, "count", 1, repeat, err) || !*repeat)
		return sim_fail(err, "--repeat=%s: use a whole number of passes, from 1", text);
	return 0;
}

static int take_repeat_for(const char *text, struct sim_error *err)
{
	u64 *ns = &command.trace.repeat_for_ns;

	if (units_parse_time(text, SIM_SEC, ns, err))
		return sim_prefix(err, "--repeat-for=%s", text);
	return *ns ? 0 : sim_fail(err, "--repeat-for=%s: use a time above zero", text);
}

static int take_device(const char *path, struct sim_error *err)
{
	if (!*path || strpbrk(path, " \t\n") || strlen(path) >= IOLOG_NAME_BYTES)
		return sim_fail(err,
				"--device: an iolog needs a path of under %d bytes, without spaces",
				IOLOG_NAME_BYTES);
	command.iolog_device = path;
	return 0;
}

static const struct flag trace_flags[] = {
	{ "trace", 0, "FILE", &command.trace_path, "replay FILE, or standard input if it is -",
	  .reads = true },
	{ "trace-format", 0, "FORMAT", &command.trace.format,
	  "alibaba, biosnoop, blkparse, cloudphysics, disksim, fiu,\n"
	  "ftrace, iolog, k5, mqsim, msr, spc, systor or tencent;\ndetected by default" },
	{ "trace-columns", 0, "LIST", &command.trace.columns,
	  "a format of your own, such as\n"
	  "time:us,device,op,-,offset:sectors,length:bytes" },
	{ "trace-device", 0, "NAME", &command.trace.device,
	  "replay only this volume of the trace" },
	{ "trace-events", 0, "D|Q|C", &command.trace.events,
	  "of blkparse or ftrace: those issued, queued or completed" },
	{ "trace-sort", 0, NULL, NULL, "sort all of it in memory, not only within a window",
	  .set = &command.trace.sort },
	{ "trace-depth", 0, "N", NULL, "the most requests in flight", .take = take_depth },
	{ "wrap", 0, NULL, NULL, "fold addresses past the end of the drive back into it",
	  .set = &command.trace.wrap },
	{ "repeat", 0, "N", NULL, "play the trace N times", .take = take_repeat },
	{ "repeat-for", 0, "TIME", NULL, "play it again and again for TIME, such as 8h",
	  .take = take_repeat_for },
	{ "to-iolog", 0, "FILE", &command.iolog_path,
	  "do not replay, but convert the trace to a fio iolog", .writes = &iolog_output },
	{ "device", 0, "PATH", NULL, "the device that the iolog names; /dev/rdssd0 by default",
	  .take = take_device },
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

/* See @foreign in &struct flag_parser. */
static int take_job_option(const char *text, bool shortened, char ***words, struct sim_error *err)
{
	struct job_word *word = &command.input.words[command.input.nr_words];
	const char *start = text + 1 + (text[1] == '-');
	const char *equals = strchr(start, '='), *next = **words;
	const struct option_name *option;
	u32 matches;

	snprintf(word->name, sizeof(word->name), "%.*s", (int)strcspn(start, "="), start);
	option = job_option_find(word->name);
	if (!shortened && !option)
		return refuse_fios_flag(word->name, err);
	matches = shortened ? job_option_complete(word->name, &option) : 1;
	if (matches != 1)
		return sim_fail(err, "%s option --%s; see --help",
				matches ? "ambiguous" : "unknown", word->name);
	if (shortened)
		snprintf(word->name, sizeof(word->name), "%s", option->name);

	word->value = equals ? equals + 1 : NULL;
	if (!equals && !option->is_switch && (!next || !strncmp(next, "--", 2)))
		return sim_fail(err, "%s needs a value", text);
	if (!equals && (!option->is_switch || (next && word_is_listed("0 1", next))))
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

static int check_combination(struct sim_error *err)
{
	const struct trace_options *o = &command.trace;
	const struct job_input *input = &command.input;

	if (command.trace_path && input->nr_paths)
		return sim_fail(err, "give a job file or --trace, not both");
	if (command.trace_path && (input->nr_words || input->nr_sections))
		return sim_fail(err, "--%s is for fio jobs, not for --trace",
				input->nr_words ? input->words[0].name : "section");
	if (command.exact && command.skip)
		return sim_fail(err, "give --exact or --skip, not both");
	if (command.stats_interval_ns && !command.stats_path)
		return sim_fail(err, "--stats-interval needs --stats-log");
	if (!command.trace_path && (o->format || o->columns || o->device || o->events || o->sort ||
				    o->depth || o->wrap || o->repeat || o->repeat_for_ns ||
				    command.iolog_path))
		return sim_fail(err, "--wrap, --repeat, --to-iolog and their like need --trace");
	if (command.iolog_device && !command.iolog_path)
		return sim_fail(err,
				"--device is only for --to-iolog; --trace-device picks a volume");
	return 0;
}

int command_parse(int argc, char **argv, struct sim_error *err)
{
	struct job_input *input = &command.input;

	input->words = sim_zalloc(argc, sizeof(*input->words));
	input->paths = sim_zalloc(argc, sizeof(*input->paths));
	input->sections = sim_zalloc(argc, sizeof(*input->sections));
	return take_arguments(argv + 1, err) ?: check_files(err) ?: check_combination(err);
}
