// SPDX-License-Identifier: GPL-2.0
#include <regex.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"

const char *output_force;

/* The files, other than those without a name, that have been opened as inputs or outputs. */
static struct stat *used;
static size_t nr_used;

static bool same_file(const struct stat *a, const struct stat *b)
{
	return S_ISREG(a->st_mode) && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static FILE *note_use(FILE *file)
{
	used = sim_grow(used, nr_used, sizeof(*used));
	if (file && !fstat(fileno(file), &used[nr_used]) && used[nr_used].st_nlink)
		nr_used++;
	return file;
}

static bool is_standard(const char *path)
{
	return !strcmp(path, "-");
}

const char *input_name(const char *path)
{
	return is_standard(path) ? "standard input" : path;
}

FILE *input_open(const char *path, struct sim_error *err)
{
	FILE *file = is_standard(path) ? stdin : fopen(path, "r");

	if (!file)
		sim_fail(err, "cannot read %s: %s", path, strerror(errno));
	return note_use(file);
}

void input_close(FILE *file)
{
	if (file != stdin)
		fclose(file);
}

static bool is_of_kind(const char *path, const struct output_kind *kind)
{
	FILE *file = fopen(path, "re");
	char start[4096 + 1] = "";
	bool matches = false;
	regex_t pattern;

	if (!file)
		return false;
	if (fread(start, 1, sizeof(start) - 1, file) &&
	    !regcomp(&pattern, kind->start, REG_EXTENDED | REG_NOSUB)) {
		matches = !regexec(&pattern, start, 0, NULL, 0);
		regfree(&pattern);
	}
	fclose(file);
	return matches;
}

int output_check(const char *path, const struct output_kind *kind, struct sim_error *err)
{
	struct stat old;

	if (is_standard(path) || stat(path, &old))
		return 0;
	/* An empty file, a pipe and a terminal have nothing to lose. */
	if (!output_force && (S_ISBLK(old.st_mode) ||
			      (S_ISREG(old.st_mode) && old.st_size && !is_of_kind(path, kind))))
		return sim_fail(err, "%s exists and is not %s; --force replaces it", path,
				kind->name);
	for (size_t i = 0; i < nr_used; i++)
		if (same_file(&old, &used[i]))
			return sim_fail(err, "cannot write %s: this run already reads or writes it",
					path);
	return 0;
}

FILE *output_open(const char *path, const struct output_kind *kind, struct sim_error *err)
{
	FILE *file;

	if (output_check(path, kind, err))
		return NULL;
	if (is_standard(path))
		return stdout;
	file = fopen(path, "we");
	if (!file)
		sim_fail(err, "cannot write %s: %s", path, strerror(errno));
	return note_use(file);
}

int output_close(FILE *file, const char *path, struct sim_error *err)
{
	bool failed = ferror(file);
	int cause = EIO;

	if (is_standard(path) ? fflush(file) : fclose(file)) {
		failed = true;
		cause = errno;
	}
	if (!failed)
		return 0;
	return sim_fail(err, "cannot write %s: %s", is_standard(path) ? "standard output" : path,
			strerror(cause));
}

bool output_overwrites(const char *output, const char *input)
{
	struct stat out, in;

	if (!output || !input || is_standard(output) || stat(output, &out))
		return false;
	if (is_standard(input) ? fstat(STDIN_FILENO, &in) : stat(input, &in))
		return false;
	return same_file(&in, &out);
}

bool outputs_collide(const char *a, const char *b)
{
	if (!a || !b || is_standard(a) || is_standard(b))
		return false;
	return access(a, F_OK) ? !strcmp(a, b) : output_overwrites(a, b);
}
