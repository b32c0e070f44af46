// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: fail_each load MODULE SETTINGS | add SETTINGS | write
 *
 * Repeat one system call with its first allocation failing, then its second,
 * and so on until it makes no more. Each time it must either fail and leave
 * nothing behind, or leave an rdssd0 that works.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CONTROL		"/sys/kernel/rdssd/"
#define DEVICE		"/dev/rdssd0"
#define DATA_BYTES	65536

struct operation {
	bool (*attempt)(int fd);
	void (*undo)(int fd, bool succeeded);
};

static char data[DATA_BYTES] __attribute((aligned(4096)));
static char read_back[DATA_BYTES] __attribute((aligned(4096)));
static const char *settings;
static unsigned int nth;

static int must_open(const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0)
		err(1, "after failing allocation %u: %s", nth, path);
	return fd;
}

static void require(bool holds, const char *otherwise)
{
	if (!holds)
		errx(1, "after failing allocation %u: %s", nth, otherwise);
}

static unsigned long long read_number(int fd)
{
	char text[32] = "";

	require(pread(fd, text, sizeof(text) - 1, 0) > 0, "cannot read a number");
	return strtoull(text, NULL, 10);
}

static bool put(int fd, const char *text)
{
	return pwrite(fd, text, strlen(text), 0) > 0;
}

static bool attempt_write(int fd)
{
	return pwrite(fd, data, DATA_BYTES, 0) == DATA_BYTES;
}

static void require_data(int fd)
{
	memset(read_back, 0, DATA_BYTES);
	require(pread(fd, read_back, DATA_BYTES, 0) == DATA_BYTES &&
		!memcmp(data, read_back, DATA_BYTES), "the data did not read back");
}

static void undo_write(int fd, bool succeeded)
{
	unsigned long long range[2] = { 0, DATA_BYTES };

	require(succeeded, "the write was not retried");
	require_data(fd);
	require(!ioctl(fd, BLKDISCARD, range) && !fsync(fd), "cannot discard");
}

/* A failure that costs only a file in debugfs leaves a drive. */
static void check_drive(bool expected)
{
	int fd;

	require(!access("/sys/block/rdssd0", F_OK) == expected, "the result and sysfs disagree");
	require(expected || access("/sys/kernel/debug/rdssd/rdssd0", F_OK), "it is in debugfs");
	if (!expected)
		return;
	fd = must_open(DEVICE, O_RDWR | O_DIRECT);
	require(attempt_write(fd), "cannot write");
	require_data(fd);
	close(fd);
}

static bool attempt_add(int fd)
{
	return put(fd, settings);
}

static void undo_add(int fd, bool succeeded)
{
	int remove = must_open(CONTROL "remove", O_WRONLY);
	int used = must_open(CONTROL "ram_used", O_RDONLY);

	check_drive(succeeded);
	require(!succeeded || put(remove, "0"), "cannot remove the drive");
	require(!read_number(used), "ram_used is not 0");
	close(remove);
	close(used);
}

static bool attempt_load(int fd)
{
	return !syscall(SYS_finit_module, fd, settings, 0);
}

static void undo_load(int fd, bool succeeded)
{
	check_drive(succeeded);
	require(!succeeded || !syscall(SYS_delete_module, "rdssd", 0), "cannot unload");
	require(access(CONTROL, F_OK) && access("/sys/module/rdssd", F_OK), "the module is left");
}

static void fail_each(const struct operation *op, int fd)
{
	int countdown = must_open("/proc/thread-self/fail-nth", O_RDWR);
	unsigned int refusals = 0;
	bool succeeded, injected;
	char text[16];

	do {
		snprintf(text, sizeof(text), "%u", ++nth);
		require(put(countdown, text), "cannot arm the fault");
		succeeded = op->attempt(fd);
		injected = !read_number(countdown);
		put(countdown, "0");

		refusals += !succeeded;
		op->undo(fd, succeeded);
	} while (injected);

	require(succeeded, "it fails without a fault");
	require(nth > 1, "nothing was allocated");
	printf("%u allocations; the call failed for %u of them\n", nth - 1, refusals);
}

int main(int argc, char **argv)
{
	for (size_t i = 0; i < DATA_BYTES; i++)
		data[i] = i % 251 + 1;
	settings = argv[argc - 1];

	if (argc == 4 && !strcmp(argv[1], "load"))
		fail_each(&(struct operation){ attempt_load, undo_load },
			  must_open(argv[2], O_RDONLY));
	else if (argc == 3 && !strcmp(argv[1], "add"))
		fail_each(&(struct operation){ attempt_add, undo_add },
			  must_open(CONTROL "add", O_WRONLY));
	else if (argc == 2 && !strcmp(argv[1], "write"))
		fail_each(&(struct operation){ attempt_write, undo_write },
			  must_open(DEVICE, O_RDWR | O_DIRECT));
	else
		errx(2, "usage: fail_each load MODULE SETTINGS | add SETTINGS | write");
	return 0;
}
