// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../lines.h"
#include "jobfile.h"

struct parser {
	struct job_file *jobs;
	struct job_spec global;
	struct job_spec *section;	/* that options now go to */
	struct line_reader lines;
	struct sim_error *err;
};

/* Look up the "${NAME}" at *@text, and move past it. */
static const char *look_up(char **text, struct sim_error *err)
{
	char *name = *text + 2, *end = strchr(name, '}');
	const char *value;

	if (!end) {
		sim_fail(err, "'${' has no '}'");
		return NULL;
	}
	*end = '\0';
	value = getenv(name);
	if (!value)
		sim_fail(err, "the environment variable %s is not set", name);
	*end = '}';
	*text = end + 1;
	return value;
}

static int expand(char *text, char *out, size_t size, struct sim_error *err)
{
	while (*text) {
		const char *piece = text;
		size_t len = 1;

		if (strncmp(text, "${", 2)) {
			text++;
		} else {
			piece = look_up(&text, err);
			if (!piece)
				return -EINVAL;
			len = strlen(piece);
		}
		if (len >= size)
			return sim_fail(err, "too long once its variables are filled in");
		memcpy(out, piece, len);
		out += len;
		size -= len;
	}
	*out = '\0';
	return 0;
}

static int set_option(struct parser *p, const char *name, char *value)
{
	char expanded[LINE_MAX_BYTES + 1];

	if (!value)
		return spec_set(p->section, name, NULL, p->err);
	if (expand(value, expanded, sizeof(expanded), p->err))
		return -EINVAL;
	return spec_set(p->section, name, text_trim(expanded), p->err);
}

static int parse_option(struct parser *p, char *line)
{
	char *name = text_trim(strsep(&line, "="));
	char *value = line ? text_trim(line) : NULL;

	if (!p->section)
		return sim_fail(p->err, "'%.60s' comes before any [section]; is this a job file?",
				name);
	/* Before expansion, so that filename=${DEVICE} needs no device. */
	if (spec_ignores(name))
		return 0;
	if (set_option(p, name, value))
		return sim_prefix(p->err, "%.80s%s%.200s", name, value ? "=" : "", value ?: "");
	return 0;
}

static int add_section(struct parser *p, char *name)
{
	struct job_file *jobs = p->jobs;
	struct job_spec *specs;

	if (jobs->nr_specs == SPEC_MAX_JOBS)
		return sim_fail(p->err, "more than %d jobs", SPEC_MAX_JOBS);
	specs = reallocarray(jobs->specs, jobs->nr_specs + 1, sizeof(*specs));
	if (!specs)
		return sim_fail(p->err, "out of memory");
	jobs->specs = specs;
	p->section = &specs[jobs->nr_specs++];
	*p->section = p->global;
	p->section->line = p->lines.number;
	p->section->tenant = jobs->nr_specs;
	if (p->global.name[0])
		return 0;
	return set_option(p, "name", name) ? sim_prefix(p->err, "the section's name") : 0;
}

static int parse_section(struct parser *p, char *line)
{
	char *last = line + strlen(line) - 1;

	if (*last != ']')
		return sim_fail(p->err, "a section's name must end with ']'");
	*last = '\0';
	line = text_trim(line + 1);
	if (strcasecmp(line, "global"))
		return add_section(p, line);
	p->section = &p->global;
	return 0;
}

static int parse_lines(struct parser *p)
{
	char *line;
	int ret;

	while ((ret = lines_next(&p->lines, &line, p->err)) > 0) {
		line = text_trim(strsep(&line, ";#"));
		if (!*line)
			continue;
		if (*line == '[' ? parse_section(p, line) : parse_option(p, line))
			return lines_blame(&p->lines, p->err);
	}
	if (!ret && !p->jobs->nr_specs)
		return sim_fail(p->err, "%s: no job; add a section such as [reader]",
				p->lines.name);
	return ret;
}

int jobfile_parse(struct job_file *jobs, FILE *file, const char *name, struct sim_error *err)
{
	struct parser p = { .jobs = jobs, .err = err };
	int ret;

	*jobs = (struct job_file){ .name = name };
	spec_init(&p.global);
	lines_init(&p.lines, file, name);
	ret = parse_lines(&p);
	if (ret)
		jobfile_free(jobs);
	return ret;
}

void jobfile_free(struct job_file *jobs)
{
	free(jobs->specs);
	*jobs = (struct job_file){};
}
