// SPDX-License-Identifier: GPL-2.0
/* The state of a running drive, through its files in debugfs. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/state_file.h"
#include "drive.h"

int write_all(int fd, const void *bytes, size_t count)
{
	for (ssize_t done; count; bytes += done, count -= done) {
		done = write(fd, bytes, count);
		if (done < 0)
			return -1;
	}
	return 0;
}

int drive_open_saved(const struct drive *drive, const char *name, int flags)
{
	char path[sizeof(drive->debug) + 16];
	int fd;

	snprintf(path, sizeof(path), "%s/%s", drive_debug(drive), name);
	module_log_mark();
	fd = open(path, flags | O_CLOEXEC);
	if (fd < 0)
		module_refused("", text_of("open %s", path));
	return fd;
}

int drive_snapshot(const struct drive *drive, struct rdssd_state *state)
{
	int fd = drive_open_saved(drive, "state", O_RDWR);
	FILE *file = must(fdopen(dup(fd), "r"));
	struct state_input in;
	struct sim_error err;

	if (state_input_begin(&in, file, drive->name, NULL, &err))
		die(CTL_FAILED, "%s; is the module of another version?", err.text);
	fclose(file);
	*state = in.state;
	return fd;
}

void drive_replace(int fd, const struct rdssd_state *state)
{
	module_log_mark();
	if (write_all(fd, state->bytes, state->size))
		module_refused("", "replace the drive's state");
	module_repeat_warnings();
	close(fd);
}
