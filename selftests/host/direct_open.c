// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into fio 3.33, which forgets direct=1 in a job that trims, and so sends the writes
 * of trimwrite through the page cache. With this it opens a path that begins with /dev/./ as
 * fio 3.34 and later do.
 */
#include <fcntl.h>
#include <string.h>

int open_direct(const char *path, int flags, mode_t mode) __asm__("open64");

int open_direct(const char *path, int flags, mode_t mode)
{
	return openat(AT_FDCWD, path, strstr(path, "/dev/./") ? flags | O_DIRECT : flags, mode);
}
