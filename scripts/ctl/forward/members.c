// SPDX-License-Identifier: GPL-2.0
/* The drives under a device of md or dm, and the page cache above a drive. */
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "forward.h"

static void add_drive(struct members *members, const char *name)
{
	struct drive drive = drive_find(name);

	for_each_member(members, m)
		if (m->drive.id == drive.id)
			return;
	members->at = sim_resize(members->at, members->count + 1, sizeof(*members->at));
	members->at[members->count++] = (struct member){
		drive, put_object(NULL, NULL), put_array(NULL, NULL),
	};
}

/* The paths that match @pattern within @dir. The caller frees them. */
static glob_t list(const char *dir, const char *pattern)
{
	char *path = text_of("%s/%s", dir, pattern);
	glob_t found = { };

	glob(path, GLOB_BRACE, NULL, &found);
	free(path);
	return found;
}

/* Add the drives under the device that has the folder @link in sysfs. */
static void add_device(struct members *members, const char *link, const char *word)
{
	char dir[PATH_MAX];
	glob_t slaves;

	if (!realpath(link, dir))
		die(CTL_BAD_INPUT, "%s is not an rdssd drive", word);
	if (attr_exists(dir, "partition"))
		*strrchr(dir, '/') = '\0';
	if (attr_exists(dir, "rdssd"))
		return add_drive(members, basename(dir));
	slaves = list(dir, "slaves/*");
	if (!slaves.gl_pathc)
		die(CTL_BAD_INPUT, "%s is neither an rdssd drive nor made of them: it has %s", word,
		    basename(dir));
	for (size_t i = 0; i < slaves.gl_pathc; i++)
		add_device(members, slaves.gl_pathv[i], word);
	globfree(&slaves);
}

struct members members_find(char **words)
{
	struct members members = { };
	struct stat node;
	char link[64];

	if (!*words)
		add_drive(&members, NULL);
	for (; *words; words++) {
		if (stat(*words, &node) || !S_ISBLK(node.st_mode)) {
			add_drive(&members, *words);
			continue;
		}
		snprintf(link, sizeof(link), "/sys/dev/block/%u:%u", major(node.st_rdev),
			 minor(node.st_rdev));
		add_device(&members, link, *words);
	}
	return members;
}

/* A figure of the kernel's writeback, for a disk and its share of each device that holds it. */
static u64 writeback_bytes(const char *disk, const char *key)
{
	glob_t holders = list(disk, "{.,*[0-9]}/holders/*"), slaves = list(disk, "slaves/*");
	char *dir = text_of("/sys/kernel/debug/bdi/%s", attr_read(disk, "dev").text);
	struct rows rows;
	u64 bytes = 0;

	for (rows_open(&rows, dir, "stats", false); rows_next(&rows); )
		if (!strcmp(rows.words[0], key))
			bytes = rows_number_at(&rows, 1) << 10;
	for (size_t i = 0; i < holders.gl_pathc; i++)
		bytes += writeback_bytes(holders.gl_pathv[i], key);
	bytes /= slaves.gl_pathc ?: 1;
	globfree(&holders);
	globfree(&slaves);
	free(dir);
	return bytes;
}

u64 member_dirtied_bytes(const struct member *m)
{
	return writeback_bytes(m->drive.disk, "BdiDirtied:");
}

u64 member_dirty_bytes(const struct member *m)
{
	return writeback_bytes(m->drive.disk, "BdiReclaimable:");
}

void member_warn(struct member *m, const char *format, ...)
{
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	put_text(m->warnings, NULL, text);
}
