// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <endian.h>
#include <fcntl.h>
#include <linux/raid/md_p.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "md.h"

#define SECTOR		512ULL
#define BLOCK		4096ULL
#define BITMAP_HEADER	256

/* md shows "recover" for a moment whenever it looks for work. */
#define IDLE_TRIES	20
#define IDLE_PAUSE_US	50000

static const struct md_array *quiesced;

static DIR *open_dir(const char *path)
{
	DIR *dir = opendir(path);

	if (!dir)
		die_errno("cannot read %s", path);
	return dir;
}

static void find_holder(struct md_array *md, const struct drive *drive)
{
	char holders[sizeof(drive->disk) + 16];
	struct dirent *entry;
	DIR *dir;

	snprintf(holders, sizeof(holders), "%s/holders", drive->disk);
	dir = open_dir(holders);
	while ((entry = readdir(dir)))
		if (!strncmp(entry->d_name, "md", 2))
			scnprintf(md->name, sizeof(md->name), "%s", entry->d_name);
	closedir(dir);
	if (!*md->name)
		die(CTL_BAD_INPUT, "%s is not, as a whole drive, a member of an md array",
		    drive->node);
	scnprintf(md->dir, sizeof(md->dir), "/sys/block/%s/md", md->name);
}

static void require_kind(const struct md_array *md)
{
	struct attr_value level = attr_read(md->dir, "level");
	struct attr_value state = attr_read(md->dir, "array_state");

	if (!strcmp(state.text, "inactive") || !strcmp(state.text, "readonly"))
		die(CTL_FAILED, "%s is %s; it must be running and writable", md->name, state.text);
	if (strcmp(level.text, "raid5"))
		die(CTL_BAD_INPUT, "%s is %s; only raid5 can be repaired", md->name, level.text);
	if (strncmp(attr_read(md->dir, "metadata_version").text, "1.", 2))
		die(CTL_BAD_INPUT, "%s must have metadata of version 1.0, 1.1 or 1.2", md->name);
	if (attr_is(md->dir, "consistency_policy", "journal") ||
	    attr_is(md->dir, "consistency_policy", "ppl"))
		die(CTL_BAD_INPUT, "%s has a journal or a parity log, which repair cannot restore",
		    md->name);
}

static u64 super_offset(const struct md_array *md, const struct md_member *member)
{
	if (attr_is(md->dir, "metadata_version", "1.0"))
		return (attr_number(member->dir, "block/size") * SECTOR / BLOCK - 2) * BLOCK;
	return attr_is(md->dir, "metadata_version", "1.2") ? BLOCK : 0;
}

static void open_member(const struct md_array *md, struct md_member *member, int access)
{
	char node[sizeof(member->name) + 8];

	member->data_offset = attr_number(member->dir, "offset") * SECTOR;
	member->super_offset = super_offset(md, member);
	if (member->data_offset % BLOCK)
		die(CTL_BAD_INPUT, "the data of %s does not start at a multiple of 4K",
		    member->name);
	snprintf(node, sizeof(node), "/dev/%s", member->name);
	member->fd = open(node, access | O_DIRECT | O_CLOEXEC);
	if (member->fd < 0)
		die_errno("cannot open %s", node);
}

static void find_members(struct md_array *md, const struct drive *drive)
{
	int disks = attr_number(md->dir, "raid_disks");
	DIR *dir = open_dir(md->dir);
	struct dirent *entry;

	md->peers = must(calloc(disks, sizeof(*md->peers)));
	while ((entry = readdir(dir)) && md->nr_peers < disks) {
		struct md_member member;

		if (strncmp(entry->d_name, "dev-", 4))
			continue;
		scnprintf(member.name, sizeof(member.name), "%s", entry->d_name + 4);
		scnprintf(member.dir, sizeof(member.dir), "%s/%s", md->dir, entry->d_name);
		if (!strcmp(member.name, drive->name))
			md->self = member;
		else if (strstr(attr_read(member.dir, "state").text, "in_sync"))
			md->peers[md->nr_peers++] = member;
	}
	closedir(dir);
	md_require_whole(md);
	if (md->nr_peers != disks - 1)
		die(CTL_FAILED, "%s has %d other members in sync, not %d", md->name, md->nr_peers,
		    disks - 1);

	open_member(md, &md->self, O_RDWR);
	for (int i = 0; i < md->nr_peers; i++)
		open_member(md, &md->peers[i], O_RDONLY);
}

static void find_bitmap(struct md_array *md)
{
	s64 sectors = 0;
	u64 bits;

	if (attr_exists(md->dir, "bitmap/location"))
		sectors = strtoll(attr_read(md->dir, "bitmap/location").text, NULL, 10);
	if (!sectors)
		return;
	bits = DIV_ROUND_UP(md->data_bytes, attr_number(md->dir, "bitmap/chunksize"));
	md->bitmap_offset = sectors * (s64)SECTOR;
	md->bitmap_bytes = BITMAP_HEADER + DIV_ROUND_UP(bits, 8);
}

static void require_at_rest(const struct md_array *md)
{
	if (attr_number(md->dir, "suspend_lo") || attr_number(md->dir, "suspend_hi"))
		die(CTL_FAILED, "%s is suspended, perhaps by a repair that was killed; %s in %s",
		    md->name, "write 0 to suspend_hi and suspend_lo, and idle to sync_action,",
		    md->dir);
	for (int tries = 1; !attr_is(md->dir, "sync_action", "idle"); tries++) {
		if (tries == IDLE_TRIES)
			die(CTL_FAILED, "%s's sync_action is %s; repair needs it idle", md->name,
			    attr_read(md->dir, "sync_action").text);
		usleep(IDLE_PAUSE_US);
	}
	if (!attr_is(md->dir, "resync_start", "none") ||
	    !attr_is(md->dir, "reshape_position", "none"))
		die(CTL_FAILED, "%s has a resync or reshape to finish; its parity is in doubt",
		    md->name);
}

void md_open(struct md_array *md, const struct drive *drive)
{
	int lock;

	*md = (struct md_array){ };
	find_holder(md, drive);
	/* Held until we exit: another repair would resume the array under this one. */
	lock = open(md->dir, O_RDONLY | O_CLOEXEC);
	if (lock < 0 || flock(lock, LOCK_EX))
		die_errno("cannot lock %s", md->dir);
	require_kind(md);
	require_at_rest(md);
	find_members(md, drive);
	md->data_bytes = attr_number(md->dir, "component_size") * 1024;
	find_bitmap(md);
}

void md_close(struct md_array *md)
{
	close(md->self.fd);
	for (int i = 0; i < md->nr_peers; i++)
		close(md->peers[i].fd);
	free(md->peers);
}

static void require_sound(const struct md_array *md, const struct md_member *member)
{
	if (*attr_read(member->dir, "bad_blocks").text)
		die(CTL_FAILED, "md has logged bad blocks on %s, so %s's parity is incomplete",
		    member->name, md->name);
}

void md_require_whole(const struct md_array *md)
{
	if (!*md->self.name || !strstr(attr_read(md->self.dir, "state").text, "in_sync"))
		die(CTL_FAILED, "the drive is not in sync with %s; only md's own rebuild can help",
		    md->name);
	if (attr_number(md->dir, "degraded"))
		die(CTL_FAILED, "%s is degraded, so the lost data cannot be computed", md->name);
	require_sound(md, &md->self);
	for (int i = 0; i < md->nr_peers; i++)
		require_sound(md, &md->peers[i]);
}

static void store(const char *dir, const char *name, const char *text)
{
	if (attr_try_write(dir, name, text))
		die_errno("cannot write '%s' to %s/%s", text, dir, name);
}

void md_quiesce(const struct md_array *md)
{
	char sectors[24];

	snprintf(sectors, sizeof(sectors), "%llu", md->data_bytes / SECTOR * md->nr_peers);
	store(md->dir, "sync_action", "frozen");
	quiesced = md;
	on_failure(md_resume);
	store(md->dir, "suspend_hi", sectors);
}

void md_resume(void)
{
	on_failure(NULL);
	store(quiesced->dir, "suspend_hi", "0");
	store(quiesced->dir, "sync_action", "idle");
}

static void read_superblock(const struct md_member *member, struct mdp_superblock_1 *super)
{
	static alignas(BLOCK) u8 block[BLOCK];

	if (pread(member->fd, block, BLOCK, member->super_offset) != BLOCK)
		die_errno("cannot read the superblock of %s", member->name);
	memcpy(super, block, sizeof(*super));
}

void md_rewrite_superblock(const struct md_array *md)
{
	bool mostly = strstr(attr_read(md->self.dir, "state").text, "write_mostly");
	struct mdp_superblock_1 super;

	/* Giving this flag the value that it has changes nothing, but md saves it at once. */
	store(md->self.dir, "state", mostly ? "writemostly" : "-writemostly");
	read_superblock(&md->self, &super);
	if (le32toh(super.magic) != MD_SB_MAGIC)
		die(CTL_FAILED, "%s lacks its superblock; write to %s before you stop it",
		    md->self.name, md->name);
}
