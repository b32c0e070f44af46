// SPDX-License-Identifier: GPL-2.0
/* rdssdctl save */
#include <fcntl.h>
#include <limits.h>
#include <linux/fs.h>
#include <mntent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "../../sim/state_file.h"
#include "../drive/drive.h"

#define MAX_FROZEN	256

static const char *with_data;
static int frozen[MAX_FROZEN], nr_frozen;

/* Is it the drive, or one of its partitions? */
static bool lies_on(dev_t device, const struct drive *drive)
{
	char link[64], dir[PATH_MAX], disk[PATH_MAX];

	snprintf(link, sizeof(link), "/sys/dev/block/%u:%u", major(device), minor(device));
	return realpath(link, dir) && realpath(drive->disk, disk) &&
	       !strncmp(dir, disk, strlen(disk)) && strchr("/", dir[strlen(disk)]);
}

static void thaw(void)
{
	while (nr_frozen) {
		ioctl(frozen[--nr_frozen], FITHAW, 0);
		close(frozen[nr_frozen]);
	}
}

/* A file system that cannot be frozen, or already is, is only written back. */
static void freeze(const struct mntent *mount, const struct drive *drive)
{
	struct stat source, root;
	int fd;

	if (*mount->mnt_fsname != '/' || stat(mount->mnt_fsname, &source) ||
	    !S_ISBLK(source.st_mode) || !lies_on(source.st_rdev, drive))
		return;
	fd = open(mount->mnt_dir, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return;
	/* Another file system may have been mounted over it. */
	if (nr_frozen < MAX_FROZEN && !fstat(fd, &root) && root.st_dev == source.st_rdev &&
	    !ioctl(fd, FIFREEZE, 0)) {
		frozen[nr_frozen++] = fd;
		return;
	}
	syncfs(fd);
	close(fd);
}

/* What applications have written is to be in the image, and their file systems clean. */
static int open_image(const struct drive *drive)
{
	FILE *mounts = attr_open("/proc/self", "mounts");
	int fd = open(drive->node, O_RDONLY | O_CLOEXEC);
	const struct mntent *mount;
	sigset_t all, before;

	/* Unlike fsync(), this sends the drive no flush. */
	if (fd >= 0) {
		sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE |
					  SYNC_FILE_RANGE_WAIT_AFTER);
		close(fd);
	}
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	on_failure(thaw);
	while ((mount = getmntent(mounts)))
		freeze(mount, drive);
	fclose(mounts);
	if (!nr_frozen)
		sigprocmask(SIG_SETMASK, &before, NULL);
	fd = drive_open_saved(drive, "image", O_RDONLY);
	thaw();
	sigprocmask(SIG_SETMASK, &before, NULL);
	return fd;
}

static int run_save(char **words)
{
	static char buffer[1 << 20];
	struct sim_error err;
	struct drive drive;
	const char *path;
	ssize_t count;
	int log, from;
	FILE *to;

	if (!words[0])
		usage_error("name the file to write");
	if (words[1])
		no_more_words(words + 2);
	else if (drive_is_name(words[0]))
		usage_error("name the file to write, after %s", words[0]);
	path = words[1] ?: words[0];
	drive = drive_find(words[1] ? words[0] : NULL);
	drive_debug(&drive);

	to = state_output_begin(path, with_data, &err);
	if (!to)
		die(CTL_FAILED, "%s", err.text);
	from = with_data ? open_image(&drive) : drive_open_saved(&drive, "state", O_RDONLY);
	log = module_log_open();
	while ((count = read(from, buffer, sizeof(buffer))) > 0 && fwrite(buffer, count, 1, to))
		;
	if (count < 0)
		module_refused(log, "", "read the drive's state");
	if (state_output_end(to, path, &err))
		die(CTL_FAILED, "%s", err.text);
	close(log);
	close(from);
	return CTL_OK;
}

const struct ctl_command cmd_save = {
	.name = "save",
	.operands = "[DRIVE] FILE",
	.summary = "save a drive's settings, map, wear and stress to a file",
	.details =
	"'rdssdctl create --state' and 'rdssd-sim --load-state' start from the file. The drive\n"
	"may be in use: it is saved as at one moment, and pauses only for that. With --data,\n"
	"file systems that are mounted from it are frozen for that moment, so they are clean.\n",
	.examples = "  rdssdctl save /dev/rdssd0 worn.rdssd\n"
		    "  rdssdctl save --data database.rdssd\n",
	.options = {
		{ "data", 'd', NULL, &with_data, "save the bytes that it holds, too" },
	},
	.run = run_save,
};
