// SPDX-License-Identifier: GPL-2.0
/* rdssdctl save */
#include <blkid/blkid.h>
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/state_file.h"
#include "ctl/drive/drive.h"

/* File systems, partition tables and volumes have their signatures within so many bytes. */
#define SIGNATURE_BYTES	0x100000

static const char *with_data, *no_data;

/* Is @device the drive, or one of its partitions? */
static bool lies_on(dev_t device, const struct drive *drive)
{
	char link[64], dir[PATH_MAX], disk[PATH_MAX];

	snprintf(link, sizeof(link), "/sys/dev/block/%u:%u", major(device), minor(device));
	return realpath(link, dir) && realpath(drive->disk, disk) &&
	       !strncmp(dir, disk, strlen(disk)) && strchr("/", dir[strlen(disk)]);
}

/* Sync the drive's file systems. The module freezes them, but misses some, such as btrfs. */
static void write_back(const struct drive *drive)
{
	FILE *mounts = attr_open("/proc/self", "mounts");
	const struct mntent *mount;
	struct stat source;

	while ((mount = getmntent(mounts))) {
		int fd;

		if (*mount->mnt_fsname != '/' || stat(mount->mnt_fsname, &source) ||
		    !S_ISBLK(source.st_mode) || !lies_on(source.st_rdev, drive))
			continue;
		fd = open(mount->mnt_dir, O_RDONLY | O_CLOEXEC);
		syncfs(fd);
		close(fd);
	}
	fclose(mounts);
}

/* Copy the drive's start to a temporary file. It uses a snapshot, as a read would disturb flash. */
static int copy_start(const struct drive *drive)
{
	FILE *image = must(fdopen(drive_open_saved(drive, "image", O_RDONLY), "r"));
	int copy = memfd_create("start", MFD_CLOEXEC), more;
	struct rdssd_frame frame;
	struct state_input in;
	struct sim_error err;

	if (state_input_begin(&in, image, drive->name, NULL, &err))
		die(CTL_FAILED, "%s", err.text);
	if (copy < 0 || ftruncate(copy, in.cfg.capacity))
		die_errno("cannot make a temporary file");
	while ((more = state_input_frame(&in, &frame, &err)) > 0 &&
	       in.unit < SIGNATURE_BYTES / RDSSD_UNIT_BYTES)
		if (pwrite(copy, frame.bytes, RDSSD_UNIT_BYTES, in.unit * RDSSD_UNIT_BYTES) < 0)
			die_errno("cannot write a temporary file");
	if (more < 0)
		die(CTL_FAILED, "%s", err.text);
	free(in.state.bytes);
	fclose(image);
	return copy;
}

static void refuse_to_lose_volume(const struct drive *drive)
{
	blkid_probe probe = must(blkid_new_probe());
	int copy = copy_start(drive);
	const char *type;

	if (blkid_probe_set_device(probe, copy, 0, 0) || blkid_probe_enable_partitions(probe, 1) ||
	    blkid_do_fullprobe(probe) < 0)
		die(CTL_FAILED, "cannot tell what %s holds; give --data or --no-data", drive->name);
	if (!blkid_probe_lookup_value(probe, "TYPE", &type, NULL) ||
	    !blkid_probe_lookup_value(probe, "PTTYPE", &type, NULL))
		die(CTL_BAD_INPUT, "%s is formatted (%s), and would come back blank; %s",
		    drive->name, type, "--data keeps its contents, and --no-data leaves them out");
	blkid_free_probe(probe);
	close(copy);
}

static int run_save(char **words)
{
	static char buffer[1 << 20];
	struct sim_error err;
	struct drive drive;
	const char *path;
	ssize_t count;
	int from;
	FILE *to;

	if (!words[0])
		usage_error("name the file to write");
	if (words[1])
		no_more_words(words + 2);
	else if (drive_is_name(words[0]))
		usage_error("name the file to write, after %s", words[0]);
	if (with_data && no_data)
		usage_error("give either --data or --no-data");
	path = words[1] ?: words[0];
	drive = drive_find(words[1] ? words[0] : NULL);
	drive_debug(&drive);

	to = state_output_begin(path, with_data, &err);
	if (!to)
		die(CTL_FAILED, "%s", err.text);
	if (with_data)
		write_back(&drive);
	else if (!no_data && !output_force && !attr_is(drive.sys, "store", "none"))
		refuse_to_lose_volume(&drive);
	from = drive_open_saved(&drive, with_data ? "image" : "state", O_RDONLY);
	while ((count = read(from, buffer, sizeof(buffer))) > 0 && fwrite(buffer, count, 1, to))
		;
	if (count < 0)
		module_refused("", "read the drive's state");
	if (state_output_end(to, path, &err))
		die(CTL_FAILED, "%s", err.text);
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
	"file systems that are mounted from it are frozen for that moment, so they are clean.\n"
	"A drive with a file system or partitions needs either --data or --no-data.\n",
	.examples = "  rdssdctl save /dev/rdssd0 worn.rdssd\n"
		    "  rdssdctl save --data database.rdssd\n",
	.options = {
		{ "data", 'd', NULL, &with_data, "save the bytes that it holds, too" },
		{ "no-data", 'n', NULL, &no_data, "leave them out, even a file system" },
		FORCE_OPTION("save even if that loses a file or a file system"),
	},
	.run = run_save,
};
