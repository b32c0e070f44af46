// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"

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
	return file;
}

void input_close(FILE *file)
{
	if (file != stdin)
		fclose(file);
}

FILE *output_open(const char *path, struct sim_error *err)
{
	FILE *file = is_standard(path) ? stdout : fopen(path, "w");

	if (!file)
		sim_fail(err, "cannot write %s: %s", path, strerror(errno));
	return file;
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
	return S_ISREG(in.st_mode) && in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}
