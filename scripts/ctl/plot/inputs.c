// SPDX-License-Identifier: GPL-2.0
/* Which of the files to plot are of one run of fio, what to call each source, and its reader. */
#include <stdlib.h>
#include <string.h>

#include "../../sim/files.h"
#include "plot.h"

#define HISTOGRAM	NR_LOG_KINDS

static const char *const kind_names[] = {
	[LOG_BW] = "bw", [LOG_IOPS] = "iops", [LOG_LAT] = "lat", [LOG_CLAT] = "clat",
	[LOG_SLAT] = "slat", [HISTOGRAM] = "clat_hist",
};

/* fio writes PREFIX_KIND.JOB.log or PREFIX_KIND.log, and the prefix may look like a kind. */
static void read_name(struct input *file)
{
	const char *at = basename(file->path);

	file->kind = LOG_UNKNOWN;
	for (; (at = strchr(at, '_')); at++) {
		for (size_t kind = 0; kind < ARRAY_SIZE(kind_names); kind++) {
			size_t len = strlen(kind_names[kind]);

			if (strncasecmp(at + 1, kind_names[kind], len) || at[len + 1] != '.')
				continue;
			file->kind = kind;
			file->job = min_t(unsigned long, strtoul(at + len + 2, NULL, 10),
					  LOG_MAX_JOBS);
			/* A recording may have such a name too. */
			file->stem = strcasecmp(at + len + 1, ".csv") ? at - file->path : -1;
		}
	}
}

static void apply_kind(struct input *file, const char *name)
{
	enum log_kind kind = 0;

	while (kind < NR_LOG_KINDS && strcasecmp(name, kind_names[kind]))
		kind++;
	if (kind == NR_LOG_KINDS)
		usage_error("--log-kind is '%s'; it must be bw, iops, lat, clat or slat", name);
	if (file->kind != LOG_UNKNOWN && file->kind != kind)
		die(CTL_BAD_INPUT, "%s is not a %s log: its name says _%s", file->path,
		    kind == LOG_BW ? "bandwidth" : kind_names[kind], kind_names[file->kind]);
	file->kind = kind;
}

/* By its name. Any other file is a source of its own. */
static bool is_log(const struct input *file)
{
	return file->stem >= 0;
}

static bool same_start(const struct input *a, int a_len, const struct input *b, int b_len)
{
	return is_log(a) && is_log(b) && a_len == b_len && !strncmp(a->path, b->path, a_len);
}

static int directory_length(const struct input *file)
{
	return basename(file->path) - file->path;
}

static bool same_directory(const struct input *a, const struct input *b)
{
	return same_start(a, directory_length(a), b, directory_length(b));
}

static bool same_prefix(const struct input *a, const struct input *b)
{
	return same_start(a, a->stem, b, b->stem);
}

/* One run numbers its jobs once, whatever their prefixes. */
static bool holds_several_runs(const struct inputs *in, const struct input *member)
{
	const struct input *a, *b;

	for (a = in->files; a < in->end; a++)
		for (b = in->files; b < a && same_directory(a, member); b++)
			if (a->kind == b->kind && a->job == b->job && same_directory(a, b) &&
			    !same_prefix(a, b))
				return true;
	return false;
}

static void find_source(struct inputs *in, struct input *file)
{
	struct input *first = NULL, *other;

	file->source = file - in->files;
	for (other = in->files; other < file; other++) {
		if (is_log(file) && !strcmp(file->path, other->path))
			usage_error("%s is named twice", file->path);
		if (same_prefix(file, other))
			file->source = other->source;
		if (!first && same_directory(file, other))
			first = other;
	}
	if (first && file->source == file - in->files && !holds_several_runs(in, file))
		file->source = first->source;
}

static bool is_source(const struct inputs *in, const struct input *file)
{
	return file->source == file - in->files;
}

/* A recording's name or a log's prefix, with or without the directory. */
static char *name_of(const struct input *file, bool whole)
{
	int from = whole ? 0 : directory_length(file);

	if (!is_log(file))
		return text_of("%s", input_name(file->path) + from);
	return text_of("%.*s", file->stem - from, file->path + from);
}

static char *default_label(const struct inputs *in, const struct input *file)
{
	char *name = name_of(file, false);
	const struct input *other;
	bool taken = false;
	int runs = 0;

	for (other = in->files; other < in->end; other++) {
		char *its_name = name_of(other, false);

		runs += is_source(in, other) && is_log(other);
		taken |= other->source != file->source && !strcmp(name, its_name);
		free(its_name);
	}
	free(name);
	return is_log(file) && runs == 1 ? text_of("fio") : name_of(file, taken);
}

static void name_sources(struct inputs *in, const char *labels)
{
	struct input *file;
	int sources = 0;

	for (file = in->files; file < in->end; file++) {
		const char *end = labels ? strchrnul(labels, ',') : NULL;

		if (!is_source(in, file))
			continue;
		sources++;
		file->label = end != labels ? text_of("%.*s", (int)(end - labels), labels) :
					     default_label(in, file);
		labels = end && *end ? end + 1 + strspn(end + 1, " ") : NULL;
	}
	if (labels)
		usage_error("--labels has too many: the runs and recordings number %d", sources);
}

static void join_runs_of_one_name(struct inputs *in)
{
	struct input *file, *other;

	for (file = in->files; file < in->end; file++) {
		const struct input *source = &in->files[file->source];

		for (other = in->files; other < source && is_log(source); other++)
			if (other->label && is_log(other) &&
			    !strcmp(other->label, source->label))
				file->source = other->source;
	}
}

static void read_stonewalls(struct inputs *in, const char *list)
{
	char word[16];

	in->stonewall_given = true;
	if (!strcasecmp(list, "all"))
		memset(in->stonewall, true, sizeof(in->stonewall));
	if (!strcasecmp(list, "all") || !strcasecmp(list, "none"))
		return;
	do {
		int len = strcspn(list += strspn(list, " "), ",");

		snprintf(word, sizeof(word), "%.*s", len, list);
		in->stonewall[parse_count("a job of --stonewall", word, 1, LOG_MAX_JOBS)] = true;
		list += len;
	} while (*list++);
}

void inputs_plan(struct inputs *in, char **paths, const char *labels, const char *kind,
		 const char *stonewall)
{
	struct input *file;
	size_t count = 0;

	while (paths[count])
		count++;
	*in = (struct inputs){ .files = must(calloc(count, sizeof(*in->files))) };
	in->end = in->files + count;
	for (file = in->files; file < in->end; file++) {
		*file = (struct input){ .path = *paths++, .stem = -1 };
		read_name(file);
		if (kind)
			apply_kind(file, kind);
	}
	for (file = in->files; file < in->end; file++)
		find_source(in, file);
	name_sources(in, labels);
	join_runs_of_one_name(in);
	if (stonewall)
		read_stonewalls(in, stonewall);
}

static void read_file(struct fio_run *run, const struct input *file, struct csv *csv)
{
	if (file->kind == HISTOGRAM) {
		say("warning: %s is left out, as it holds histograms", file->path);
		return;
	}
	csv_open(csv, file->path);
	/* fio leaves a log empty if it has nothing to say, as of slat with a synchronous engine. */
	if (!csv_find_start(csv)) {
		if (file->kind == LOG_UNKNOWN)
			die(CTL_BAD_INPUT, "%s is empty", csv->lines.name);
		say("warning: %s is empty", csv->lines.name);
		csv_close(csv);
		return;
	}
	if (!csv->heading.count && file->kind == LOG_UNKNOWN)
		csv_blame(csv, "no heading, and not named as fio names logs (%s); give --log-kind",
			  "NAME_bw.1.log, _iops, _lat");
	if (!csv->heading.count)
		fio_run_add(run, csv, file);
	else if (csv_find(csv, "offset_bytes") >= 0)
		input_heat(run->fig, csv);
	else
		input_recording(run->fig, csv, run->source);
	csv_close(csv);
}

static void read_source(const struct inputs *in, const struct input *source, struct figure *fig,
			struct csv *csv)
{
	struct fio_run run = { .fig = fig, .inputs = in, .source = source->label };
	const struct input *file;

	for (int job = 0; job <= LOG_MAX_JOBS; job++)
		for (file = in->files; file < in->end; file++)
			if (file->job == job && file->source == source->source)
				read_file(&run, file, csv);
	fio_run_finish(&run);
}

/* Recordings come before runs. */
void inputs_read(const struct inputs *in, struct figure *fig, struct csv *csv)
{
	const struct input *file;

	for (int runs = 0; runs < 2; runs++)
		for (file = in->files; file < in->end; file++)
			if (is_source(in, file) && is_log(file) == runs)
				read_source(in, file, fig, csv);
}

void inputs_free(struct inputs *in)
{
	struct input *file;

	for (file = in->files; file < in->end; file++)
		free(file->label);
	free(in->files);
}
