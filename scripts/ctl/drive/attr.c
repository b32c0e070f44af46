// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "drive.h"

static int open_in(const char *dir, const char *name, int flags)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", dir, name);
	return open(path, flags | O_CLOEXEC);
}

/* Close @fd, and pass on the outcome of the call that returned @result. */
static int finish(int fd, ssize_t result)
{
	int cause = errno;

	close(fd);
	errno = cause;
	return result < 0 ? -1 : 0;
}

bool attr_exists(const char *dir, const char *name)
{
	int fd = open_in(dir, name, O_PATH);

	return fd >= 0 && !finish(fd, 0);
}

int attr_try_read(const char *dir, const char *name, struct attr_value *value)
{
	int fd = open_in(dir, name, O_RDONLY);

	*value = (struct attr_value){ };
	if (fd < 0 || finish(fd, read(fd, value->text, sizeof(value->text) - 1)))
		return -1;
	value->text[strcspn(value->text, "\n")] = '\0';
	return 0;
}

int attr_try_write(const char *dir, const char *name, const char *text)
{
	int fd = open_in(dir, name, O_WRONLY);

	return fd < 0 ? -1 : finish(fd, write(fd, text, strlen(text)));
}

void attr_write(const char *dir, const char *name, const char *text)
{
	if (attr_try_write(dir, name, text))
		die_errno("cannot write '%s' to %s/%s", text, dir, name);
}

FILE *attr_open(const char *dir, const char *name)
{
	int fd = open_in(dir, name, O_RDONLY);

	if (fd < 0)
		die_errno("cannot read %s/%s", dir, name);
	return must(fdopen(fd, "r"));
}

struct attr_value attr_read(const char *dir, const char *name)
{
	struct attr_value value;

	if (attr_try_read(dir, name, &value))
		die_errno("cannot read %s/%s", dir, name);
	return value;
}

static u64 number_in(const char *name, const char *text)
{
	if (!isdigit((unsigned char)*text))
		die(CTL_FAILED, "%s has '%s' where a number belongs", name, text);
	return strtoull(text, NULL, 10);
}

u64 attr_number(const char *dir, const char *name)
{
	return number_in(name, attr_read(dir, name).text);
}

bool attr_is(const char *dir, const char *name, const char *text)
{
	return !strcmp(attr_read(dir, name).text, text);
}

static int split(char *line, char **words)
{
	int count = 0;

	while (count < ROWS_MAX_COLUMNS && (words[count] = strtok_r(line, "\n ", &line)))
		count++;
	return count;
}

void rows_open(struct rows *rows, const char *dir, const char *name, bool headed)
{
	*rows = (struct rows){ .file = attr_open(dir, name), .name = name };
	if (headed && isalpha(ungetc(getc(rows->file), rows->file)) &&
	    fgets(rows->first, sizeof(rows->first), rows->file))
		rows->nr_headings = split(rows->first, rows->headings);
}

bool rows_next(struct rows *rows)
{
	while (!ferror(rows->file) && fgets(rows->line, sizeof(rows->line), rows->file)) {
		rows->nr_words = split(rows->line, rows->words);
		if (rows->nr_words)
			return true;
	}
	if (ferror(rows->file))
		die_errno("cannot read the drive's %s", rows->name);
	fclose(rows->file);
	return false;
}

const char *rows_word(const struct rows *rows, const char *heading)
{
	for (int i = 0; i < min(rows->nr_headings, rows->nr_words); i++)
		if (!strcmp(rows->headings[i], heading))
			return rows->words[i];
	die(CTL_FAILED, "the drive's %s has no column %s; is the module of another version?",
	    rows->name, heading);
}

u64 rows_number(const struct rows *rows, const char *heading)
{
	return number_in(rows->name, rows_word(rows, heading));
}

u64 rows_number_at(const struct rows *rows, int column)
{
	return number_in(rows->name, column < rows->nr_words ? rows->words[column] : "");
}
