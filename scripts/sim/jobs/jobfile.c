// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"
#include "common/units.h"
#include "jobfile.h"
#include "options.h"

#define MAX_NESTING	16
#define MAX_INCLUDES	(4 * SPEC_MAX_JOBS)

struct job_memory {
	struct job_memory *next;
	u64 bytes[];
};

/* An option that waits for the end of its section, as kb_base and ioengine hold for all of it. */
struct setting {
	struct setting *next;
	const char *origin;		/* "FILE:LINE: ", or the two dashes */
	const char *name, *value;
};

struct parser {
	struct job_file *jobs;
	const struct job_input *input;
	struct job_spec global;
	struct job_spec *section;	/* that options now go to */
	struct setting *settings, **tail;
	bool skipping;			/* a section that was not asked for */
	bool stonewall;			/* before the next job */
	bool *found;			/* for each of the input's sections */
	u32 nesting, includes;
	struct sim_error *err;
};

void *jobfile_alloc(struct job_file *jobs, size_t bytes)
{
	struct job_memory *memory = sim_zalloc(1, sizeof(*memory) + bytes);

	memory->next = jobs->memory;
	jobs->memory = memory;
	return memory->bytes;
}

char *jobfile_keep(struct job_file *jobs, const char *text)
{
	size_t bytes = text ? strlen(text) + 1 : 0;

	return text ? memcpy(jobfile_alloc(jobs, bytes), text, bytes) : NULL;
}

/* Look up the "${NAME}" at *@text, and move past it. */
static const char *look_up(const char **text, bool lenient, struct sim_error *err)
{
	const char *end = strchr(*text, '}'), *name, *value;

	if (!end) {
		sim_fail(err, "'${' has no '}'");
		return NULL;
	}
	name = strndupa(*text + 2, end - *text - 2);
	value = getenv(name) ?: lenient ? "" : NULL;
	if (!value)
		sim_fail(err, "the environment variable %s is not set", name);
	*text = end + 1;
	return value;
}

/* If one of fio's facts about the host is named at *@text, print it and move past it. */
static bool keyword(const char **text, char *out, size_t size)
{
	static const char * const names[] = { "$pagesize", "$ncpus", "$mb_memory" };
	u64 page_bytes = sysconf(_SC_PAGESIZE);

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (strncmp(*text, names[i], strlen(names[i])))
			continue;
		*text += strlen(names[i]);
		snprintf(out, size, "%llu", i == 0 ? page_bytes :
					    i == 1 ? sysconf(_SC_NPROCESSORS_ONLN) :
						     sysconf(_SC_PHYS_PAGES) * page_bytes >> 20);
		return true;
	}
	return false;
}

/* Arithmetic on a keyword needs no parentheses. */
static void work_out(char *text, size_t size)
{
	char sum[LINE_MAX_BYTES + 3];
	struct sim_error unused;
	u64 value;

	snprintf(sum, sizeof(sum), "(%s)", text);
	if (strpbrk(text, "+-*/") && !units_parse_size(sum, &value, &unused))
		snprintf(text, size, "%llu", value);
}

/* @out has room for a line. */
static int expand(const char *text, bool lenient, char *out, struct sim_error *err)
{
	bool has_keyword = false;
	size_t used = 0;
	char number[24];

	while (*text) {
		const char *piece = text;
		size_t length = 1;

		if (!strncmp(text, "${", 2)) {
			piece = look_up(&text, lenient, err);
			if (!piece)
				return -EINVAL;
			length = strlen(piece);
		} else if (*text == '$' && keyword(&text, number, sizeof(number))) {
			has_keyword = true;
			piece = number;
			length = strlen(piece);
		} else {
			text++;
		}
		if (used + length > LINE_MAX_BYTES)
			return sim_fail(err, "too long once its variables are filled in");
		memcpy(out + used, piece, length);
		used += length;
	}
	out[used] = '\0';
	if (has_keyword)
		work_out(out, LINE_MAX_BYTES + 1);
	return 0;
}

static void note_given(struct parser *p, const char *name, const char *value)
{
	struct given_option *given = jobfile_alloc(p->jobs, sizeof(*given));

	*given = (struct given_option){ p->section->given, name, jobfile_keep(p->jobs, value) };
	p->section->given = given;
}

static int set_option(struct parser *p, const char *name, const char *value)
{
	const struct option_name *option = job_option_find(name);
	char expanded[LINE_MAX_BYTES + 1], *text;

	if (expand(value ?: "", option && option->is_lenient, expanded, p->err))
		return -EINVAL;
	text = text_trim(expanded);
	note_given(p, option && option->chief ? option->chief : name, text);
	return spec_set(p->section, name, jobfile_keep(p->jobs, text), p->err);
}

static bool comes_first(const struct setting *s)
{
	return !strcasecmp(s->name, "kb_base") || !strcasecmp(s->name, "ioengine");
}

static int end_section(struct parser *p)
{
	for (int first = 1; first >= 0; first--)
		for (const struct setting *s = p->settings; s; s = s->next)
			if (comes_first(s) == first && set_option(p, s->name, s->value))
				return sim_prefix(p->err, "%s%.80s%s%.200s", s->origin, s->name,
						  s->value ? "=" : "", s->value ?: "");
	p->settings = NULL;
	p->tail = &p->settings;
	return 0;
}

static void add_setting(struct parser *p, const char *origin, const char *name, const char *value)
{
	struct setting *s = jobfile_alloc(p->jobs, sizeof(*s));

	s->origin = jobfile_keep(p->jobs, origin);
	s->name = jobfile_keep(p->jobs, name);
	s->value = jobfile_keep(p->jobs, value);
	*p->tail = s;
	p->tail = &s->next;
}

static int begin_section(struct parser *p, const char *origin, const char *name)
{
	struct job_file *jobs = p->jobs;

	p->section = &p->global;
	if (!strcasecmp(name, "global"))
		return 0;
	if (jobs->nr_specs == SPEC_MAX_JOBS)
		return sim_fail(p->err, "%s: more than %d jobs", origin, SPEC_MAX_JOBS);
	jobs->specs = sim_grow(jobs->specs, jobs->nr_specs, sizeof(*jobs->specs));
	p->section = &jobs->specs[jobs->nr_specs++];
	*p->section = p->global;
	p->section->origin = jobfile_keep(p->jobs, origin);
	p->section->tenant = jobs->nr_specs;
	p->section->stonewall |= p->stonewall;
	p->stonewall = false;
	if (!p->global.name[0] && set_option(p, "name", name))
		return sim_prefix(p->err, "%s: the section's name", origin);
	p->section->given_globally = p->global.given;
	p->section->given = NULL;
	return 0;
}

static bool is_wanted(struct parser *p, const char *name)
{
	bool wanted = !p->input->nr_sections || !strcasecmp(name, "global");

	for (u32 i = 0; i < p->input->nr_sections; i++)
		if (!strcmp(p->input->sections[i], name)) {
			p->found[i] = true;
			wanted = true;
		}
	return wanted;
}

static int parse_section(struct parser *p, const char *origin, char *line)
{
	char *last = line + strlen(line) - 1;

	if (p->nesting)
		return sim_fail(p->err, "%s: an included file cannot have sections", origin);
	if (end_section(p))
		return -EINVAL;
	if (*last != ']')
		return sim_fail(p->err, "%s: a section's name must end with ']'", origin);
	*last = '\0';
	line = text_trim(line + 1);
	p->skipping = !is_wanted(p, line);
	return p->skipping ? 0 : begin_section(p, origin, line);
}

static FILE *open_input(struct parser *p, const char *path)
{
	return (p->input->open ?: input_open)(path, p->err);
}

static int parse_lines(struct parser *p, FILE *file, const char *name);

/* It is looked for in the working directory, and then beside the file that names it. */
static int read_included(struct parser *p, const char *origin, const char *from, char *text)
{
	char name[LINE_MAX_BYTES + 1], beside[2 * sizeof(name)];
	const char *slash = strrchr(from, '/'), *path = name;
	FILE *file = NULL;
	int ret;

	if (p->nesting == MAX_NESTING || p->includes++ == MAX_INCLUDES)
		return sim_fail(p->err, "%s: too many includes; does a file include itself?",
				origin);
	if (!expand(text, false, name, p->err)) {
		file = open_input(p, strcmp(name, "-") ? name : "./-");
		if (!file && slash && *name != '/') {
			snprintf(beside, sizeof(beside), "%.*s/%s",
				 (int)(slash - from), from, name);
			path = beside;
			file = open_input(p, path);
		}
	}
	if (!file)
		return sim_prefix(p->err, "%s", origin);
	p->nesting++;
	ret = parse_lines(p, file, path);
	p->nesting--;
	input_close(file);
	return ret;
}

static int parse_line(struct parser *p, const struct line_reader *lines, char *line)
{
	char origin[512], *name;
	int length = snprintf(origin, sizeof(origin), "%.400s:%llu", lines->name, lines->number);

	if (*line == '[')
		return parse_section(p, origin, line);
	if (p->skipping)
		return 0;
	if (!p->section)
		return sim_fail(p->err,
				"%s: '%.60s' comes before any [section]; is this a job file?",
				origin, text_trim(strsep(&line, "=")));
	if (!strncasecmp(line, "include", 7) && isspace((unsigned char)line[7]))
		return read_included(p, origin, lines->name, text_trim(line + 7));
	snprintf(origin + length, sizeof(origin) - length, ": ");
	name = text_trim(strsep(&line, "="));
	add_setting(p, origin, name, line ? text_trim(line) : NULL);
	return 0;
}

static int parse_lines(struct parser *p, FILE *file, const char *name)
{
	struct line_reader lines = { file, name };
	char *line;
	int ret;

	while ((ret = lines_next(&lines, &line, p->err)) > 0) {
		line = text_trim(strsep(&line, ";#"));
		if (*line && parse_line(p, &lines, line))
			return -EINVAL;
	}
	return ret;
}

static int parse_file(struct parser *p, FILE *file, const char *name)
{
	u32 before = p->jobs->nr_specs;

	p->section = NULL;
	p->skipping = false;
	if (parse_lines(p, file, name) || end_section(p))
		return -EINVAL;
	if (p->jobs->nr_specs == before && !p->input->nr_sections)
		return sim_fail(p->err, "%s: no job; add a section such as [reader]", name);
	return 0;
}

static int parse_words(struct parser *p)
{
	p->section = &p->global;
	for (u32 i = 0; i < p->input->nr_words; i++) {
		const struct job_word *word = &p->input->words[i];

		if (strcasecmp(word->name, "name"))
			add_setting(p, "--", word->name, word->value);
		else if (end_section(p) || begin_section(p, "the command line", word->value))
			return -EINVAL;
		else if (p->section != &p->global)
			note_given(p, "name", word->value);
	}
	return end_section(p);
}

/* As in fio, each further file has its own defaults and begins with a stonewall. */
static int parse_files(struct parser *p)
{
	const struct job_input *input = p->input;

	for (u32 i = 0; i < input->nr_paths; i++) {
		FILE *file = open_input(p, input->paths[i]);
		int ret;

		if (!file)
			return -EINVAL;
		if (i) {
			spec_init(&p->global);
			p->stonewall = true;
			p->jobs->defaults_lapsed = input->nr_words;
		}
		ret = parse_file(p, file, input_name(input->paths[i]));
		input_close(file);
		if (ret)
			return ret;
	}
	for (u32 i = 0; i < input->nr_sections; i++)
		if (!p->found[i])
			return sim_fail(p->err, "--section=%s: no job file has it",
					input->sections[i]);
	return p->jobs->nr_specs ? 0 : sim_fail(p->err, "no job; begin one with --name=NAME");
}

static int check_wait_for(const struct job_file *jobs, u32 index, struct sim_error *err)
{
	const struct job_spec *spec = &jobs->specs[index];
	u32 matches = 0;

	for (u32 i = 0; spec->wait_for[0] && i < index; i++)
		matches += !strcmp(jobs->specs[i].name, spec->wait_for);
	if (!spec->wait_for[0] || matches == 1)
		return 0;
	return sim_fail(err, "%s: job %s: wait_for=%s: %s earlier job has that name", spec->origin,
			spec->name, spec->wait_for, matches ? "more than one" : "no");
}

/* In fio, one job's exitall holds for them all. */
static int relate_jobs(struct job_file *jobs, struct sim_error *err)
{
	bool exitall = false;

	for (u32 i = 0; i < jobs->nr_specs; i++) {
		exitall |= jobs->specs[i].exitall;
		if (check_wait_for(jobs, i, err))
			return -EINVAL;
	}
	for (u32 i = 0; i < jobs->nr_specs; i++)
		jobs->specs[i].exitall = exitall;
	return 0;
}

static int parse(struct job_file *jobs, const struct job_input *input, FILE *file,
		 const char *name, struct sim_error *err)
{
	struct parser p = { .jobs = jobs, .input = input, .tail = &p.settings, .err = err };

	*jobs = (struct job_file){};
	p.found = jobfile_alloc(jobs, input->nr_sections);
	spec_init(&p.global);
	if (!(file ? parse_file(&p, file, name) : parse_words(&p) ?: parse_files(&p)) &&
	    !relate_jobs(jobs, err))
		return 0;
	jobfile_free(jobs);
	return -EINVAL;
}

int jobfile_read(struct job_file *jobs, const struct job_input *input, struct sim_error *err)
{
	return parse(jobs, input, NULL, NULL, err);
}

int jobfile_parse(struct job_file *jobs, FILE *file, const char *name, struct sim_error *err)
{
	return parse(jobs, &(struct job_input){}, file, name, err);
}

void jobfile_free(struct job_file *jobs)
{
	while (jobs->memory) {
		struct job_memory *memory = jobs->memory;

		jobs->memory = memory->next;
		free(memory);
	}
	free(jobs->specs);
	*jobs = (struct job_file){};
}
