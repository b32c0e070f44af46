// SPDX-License-Identifier: GPL-2.0
#include <endian.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/raid/md_p.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/undo.h"
#include "repair.h"

#define SECTOR		512ULL
#define BLOCK		4096ULL

/* The bitmap with a bit for each chunk. Version 5 is a cluster's, and 6 is the lockless one. */
#define BITMAP_HEADER	256
#define BITMAP_MAGIC	0x6d746962
#define BITMAP_VERSION	4

#define LAST_LAYOUT	5	/* parity-last */
/* None of these adds metadata that repair would have to restore. */
#define KNOWN_FEATURES	(MD_FEATURE_BITMAP_OFFSET | MD_FEATURE_RECOVERY_OFFSET | \
			 MD_FEATURE_RECOVERY_BITMAP | MD_FEATURE_REPLACEMENT | \
			 MD_FEATURE_BAD_BLOCKS)

/* md shows "recover" for a moment whenever it looks for work. */
#define IDLE_TRIES	20
#define IDLE_PAUSE_US	50000

static const struct md_array *quiesced;

static void find_holder(struct md_array *md, const struct drive *drive)
{
	char pattern[sizeof(drive->disk) + 16];
	glob_t holders;

	snprintf(pattern, sizeof(pattern), "%s/holders/md*", drive->disk);
	if (glob(pattern, 0, NULL, &holders))
		die(CTL_BAD_INPUT, "%s is not, as a whole drive, a member of an md array",
		    drive->node);
	scnprintf(md->name, sizeof(md->name), "%s", basename(holders.gl_pathv[0]));
	scnprintf(md->dir, sizeof(md->dir), "/sys/block/%s/md", md->name);
	globfree(&holders);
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

/* The superblock is 8K to 12K before the end in format 1.0, at 0 in 1.1, and at 4K in 1.2. */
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
	char pattern[sizeof(md->dir) + 8];
	glob_t dirs;

	snprintf(pattern, sizeof(pattern), "%s/dev-*", md->dir);
	if (glob(pattern, GLOB_ERR, NULL, &dirs))
		die_errno("cannot read %s", md->dir);
	md->peers = must(calloc(disks, sizeof(*md->peers)));
	for (char **dir = dirs.gl_pathv; *dir && md->nr_peers < disks; dir++) {
		struct md_member member;

		scnprintf(member.name, sizeof(member.name), "%s", basename(*dir) + strlen("dev-"));
		scnprintf(member.dir, sizeof(member.dir), "%s", *dir);
		if (!strcmp(member.name, drive->name))
			md->self = member;
		else if (strstr(attr_read(member.dir, "state").text, "in_sync"))
			md->peers[md->nr_peers++] = member;
	}
	globfree(&dirs);
	md_require_whole(md);
	if (md->nr_peers != disks - 1)
		die(CTL_FAILED, "%s has %d other members in sync, not %d", md->name, md->nr_peers,
		    disks - 1);

	open_member(md, &md->self, O_RDWR);
	for (int i = 0; i < md->nr_peers; i++)
		open_member(md, &md->peers[i], O_RDONLY);
}

/* The bitmap's offset in bytes from the superblock; 0 without an internal bitmap. */
static s64 bitmap_location(const struct md_array *md)
{
	if (!attr_exists(md->dir, "bitmap/location"))
		return 0;
	return strtoll(attr_read(md->dir, "bitmap/location").text, NULL, 10) * (s64)SECTOR;
}

static void find_bitmap(struct md_array *md)
{
	u64 bits;

	md->bitmap_offset = bitmap_location(md);
	if (!md->bitmap_offset)
		return;
	bits = DIV_ROUND_UP(md->data_bytes, attr_number(md->dir, "bitmap/chunksize"));
	md->bitmap_bytes = BITMAP_HEADER + DIV_ROUND_UP(bits, 8);
}

/* Read @bytes that lie within one block. */
static bool read_metadata(const struct md_member *member, s64 from_super, void *to, size_t bytes)
{
	static alignas(BLOCK) u8 block[BLOCK];
	u64 offset = member->super_offset + from_super;

	if (pread(member->fd, block, BLOCK, offset - offset % BLOCK) != BLOCK)
		return false;
	memcpy(to, block + offset % BLOCK, bytes);
	return true;
}

#define unknown(md, format, value) \
	die(CTL_BAD_INPUT, "%s has " format ", which repair does not know", (md)->name, value)

/* End the program if @peer's metadata has an unknown format. Returns false if it is unreadable. */
static bool check_format(const struct md_array *md, const struct md_member *peer)
{
	struct { __le32 magic, version; } bitmap;
	struct mdp_superblock_1 super;
	s64 offset;

	if (!read_metadata(peer, 0, &super, sizeof(super)) || le32toh(super.magic) != MD_SB_MAGIC)
		return false;
	if (le32toh(super.feature_map) & ~KNOWN_FEATURES)
		unknown(md, "feature bits %#x", le32toh(super.feature_map) & ~KNOWN_FEATURES);
	if (le32toh(super.layout) > LAST_LAYOUT)
		unknown(md, "layout %u", le32toh(super.layout));
	if (!(le32toh(super.feature_map) & MD_FEATURE_BITMAP_OFFSET))
		return true;

	offset = (int)le32toh(super.bitmap_offset) * (s64)SECTOR;
	if (!read_metadata(peer, offset, &bitmap, sizeof(bitmap)))
		return false;
	if (le32toh(bitmap.magic) != BITMAP_MAGIC)
		unknown(md, "a bitmap with magic number %#x", le32toh(bitmap.magic));
	if (le32toh(bitmap.version) != BITMAP_VERSION)
		unknown(md, "a bitmap of version %u", le32toh(bitmap.version));
	if (offset != bitmap_location(md))
		unknown(md, "a bitmap at byte %lld from its superblock", (long long)offset);
	return true;
}

/* Repair zeroes whatever it takes for unused, so it must know all that md keeps on a member. */
static void require_known_format(const struct md_array *md)
{
	bool checked = false;

	for (int i = 0; i < md->nr_peers; i++)
		checked |= check_format(md, &md->peers[i]);
	if (!checked && !check_format(md, &md->self))
		die(CTL_FAILED, "no member of %s has metadata that can be read", md->name);
}

static void require_at_rest(const struct md_array *md)
{
	if (attr_number(md->dir, "suspend_lo") || attr_number(md->dir, "suspend_hi"))
		die(CTL_FAILED, "%s is suspended; if nothing needs that, %s in %s",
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
	require_known_format(md);
	find_bitmap(md);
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

static void release(void)
{
	attr_write(quiesced->dir, "suspend_hi", "0");
	attr_write(quiesced->dir, "sync_action", "idle");
}

void md_quiesce(const struct md_array *md)
{
	struct sim_error err;
	char sectors[24];

	snprintf(sectors, sizeof(sectors), "%llu", md->data_bytes / SECTOR * md->nr_peers);
	quiesced = md;
	if (undo_later(release, &err))
		die(CTL_FAILED, "%s", err.text);
	on_failure(md_resume);
	attr_write(md->dir, "sync_action", "frozen");
	attr_write(md->dir, "suspend_hi", sectors);
}

void md_resume(void)
{
	on_failure(NULL);
	if (!undo_now())
		die(CTL_FAILED, "%s may still be suspended", quiesced->name);
}

void md_rewrite_superblock(const struct md_array *md)
{
	bool mostly = strstr(attr_read(md->self.dir, "state").text, "write_mostly");
	struct mdp_superblock_1 super;

	/* Giving this flag the value that it has changes nothing, but md saves it at once. */
	attr_write(md->self.dir, "state", mostly ? "writemostly" : "-writemostly");
	if (!read_metadata(&md->self, 0, &super, sizeof(super)))
		die_errno("cannot read the superblock of %s", md->self.name);
	if (le32toh(super.magic) != MD_SB_MAGIC)
		die(CTL_FAILED, "%s lacks its superblock; write to %s before you stop it",
		    md->self.name, md->name);
}
