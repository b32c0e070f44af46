// SPDX-License-Identifier: GPL-2.0
/* The bench on an rdssd. This process is the neighbour, and the victim is its child. */
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"
#include "common/undo.h"
#include "ctl/drive/drive.h"

static struct {
	struct reader reader;
	u64 time_scale;
	char sysfs[64];
	struct attr_value found_scale;
	pid_t victim;
	const char *victim_cgroup;
	u64 *victim_bytes;	/* shared with the victim */
	u32 windows;
} device;

static void restore_scale(void)
{
	attr_write(device.sysfs, "disturb_scale", device.found_scale.text);
}

/* To a cgroup, 0 means the process that writes it. */
static void join_cgroup(const char *cgroup)
{
	if (cgroup)
		attr_write(cgroup, "cgroup.procs", "0");
}

static struct timing device_read(struct range range, u64 ns)
{
	u64 start_ns = wall_ns();
	u64 bytes = reader_run(&device.reader, range, start_ns + ns * device.time_scale);

	return (struct timing){ bytes, (wall_ns() - start_ns) / device.time_scale };
}

static u64 device_read_once(struct range range)
{
	u64 start_ns;

	reader_drain(&device.reader);
	start_ns = wall_ns();
	reader_pass(&device.reader, range);
	return (wall_ns() - start_ns) / device.time_scale;
}

static void device_rest(u64 ns)
{
	reader_drain(&device.reader);
	ns *= device.time_scale;
	nanosleep(&(struct timespec){ ns / SIM_SEC, ns % SIM_SEC }, NULL);
}

static void device_scale(u64 disturb_scale)
{
	char value[24];

	snprintf(value, sizeof(value), "%llu", disturb_scale);
	attr_write(device.sysfs, "disturb_scale", value);
}

static void be_victim(struct range range, u64 window_ns, int ready_fd)
{
	struct reader reader;
	u64 until_ns;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	join_cgroup(device.victim_cgroup);
	reader_init(&reader, device.reader.fd);
	close(ready_fd);
	until_ns = wall_ns();
	for (u32 i = 0; i < device.windows; i++) {
		until_ns += window_ns * device.time_scale;
		device.victim_bytes[i] = reader_run(&reader, range, until_ns);
	}
	reader_drain(&reader);
}

static void device_start_victim(struct range range, u64 window_ns, u32 windows)
{
	int ready[2];
	char none;

	device.windows = windows;
	device.victim_bytes = mmap(NULL, windows * sizeof(u64), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (device.victim_bytes == MAP_FAILED || pipe(ready))
		err(EXIT_FAILURE, "cannot prepare the victim");
	/* Direct I/O must not be in flight across a fork, nor output be buffered. */
	reader_drain(&device.reader);
	fflush(NULL);
	device.victim = fork();
	if (!device.victim) {
		be_victim(range, window_ns, ready[1]);
		_exit(EXIT_SUCCESS);
	}
	close(ready[1]);
	/* Joining a cgroup can take a while, and the two have to start together. */
	if (device.victim < 0 || read(ready[0], &none, 1))
		err(EXIT_FAILURE, "cannot start the victim");
	close(ready[0]);
}

static void device_finish_victim(u64 *bytes)
{
	int status;

	if (waitpid(device.victim, &status, 0) < 0 || status)
		errx(EXIT_FAILURE, "the victim did not finish");
	memcpy(bytes, device.victim_bytes, device.windows * sizeof(u64));
	munmap(device.victim_bytes, device.windows * sizeof(u64));
}

static void device_close(void)
{
	reader_drain(&device.reader);
	if (!undo_now())
		errx(EXIT_FAILURE, "cannot restore disturb_scale");
}

/* The device goes by its number, as a name in /dev can point anywhere. */
static int open_guarded(const char *path)
{
	struct stat named, opened;
	int fd;

	if (stat(path, &named))
		err(EXIT_FAILURE, "%s", path);
	if (!S_ISBLK(named.st_mode))
		errx(EXIT_FAILURE, "refusing %s: not a block device", path);
	sprintf(device.sysfs, "/sys/dev/block/%u:%u/rdssd", major(named.st_rdev),
		minor(named.st_rdev));
	if (access(device.sysfs, F_OK))
		errx(EXIT_FAILURE, "refusing %s: not an rdssd, or not the whole of one", path);

	/* The kernel refuses this while the drive or a partition is mounted, and the reverse. */
	fd = open(path, O_RDONLY | O_DIRECT | O_EXCL);
	if (fd < 0 && errno == EBUSY)
		errx(EXIT_FAILURE, "refusing %s: it is mounted or in use", path);
	if (fd < 0 || fstat(fd, &opened))
		err(EXIT_FAILURE, "%s", path);
	if (opened.st_rdev != named.st_rdev)
		errx(EXIT_FAILURE, "refusing %s: it has just been replaced", path);
	return fd;
}

static void take_settings(void)
{
	struct sim_error error;

	if (attr_is(device.sysfs, "timing", "off"))
		errx(EXIT_FAILURE, "the drive has timing=off, which leaves nothing to time");
	if (!attr_is(device.sysfs, "isolation", "off") && !device.victim_cgroup)
		warnx("warning: both readers are in one cgroup, so isolation cannot part them");
	device.time_scale = attr_number(device.sysfs, "time_scale");
	device.found_scale = attr_read(device.sysfs, "disturb_scale");
	/* This changes nothing, but fails at once if we may not set it. */
	restore_scale();
	if (undo_later(restore_scale, &error))
		errx(EXIT_FAILURE, "%s", error.text);
}

const struct bench *bench_open_device(const char *path, const char *victim_cgroup,
				      const char *neighbour_cgroup)
{
	static struct bench ops = {
		.read = device_read,
		.read_once = device_read_once,
		.rest = device_rest,
		.scale = device_scale,
		.start_victim = device_start_victim,
		.finish_victim = device_finish_victim,
		.close = device_close,
	};
	int fd = open_guarded(path);

	fail_with(EXIT_FAILURE);
	device.victim_cgroup = victim_cgroup;
	/* A cgroup that the victim cannot join is refused now, before anything has changed. */
	join_cgroup(victim_cgroup);
	join_cgroup(neighbour_cgroup);
	take_settings();
	reader_init(&device.reader, fd);
	ops.capacity_bytes = lseek(fd, 0, SEEK_END);
	return &ops;
}
