// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "ctl/watch/watch.h"
#include "repair.h"

static const char *dry_run;

struct loss {
	struct extent *extents;
	size_t count;
	u64 bytes;
};

static struct loss read_loss(const struct drive *drive)
{
	struct loss loss = { };
	struct rows rows;
	size_t room = 0;

	for (rows_open(&rows, drive_debug(drive), "lost", true); rows_next(&rows); loss.count++) {
		if (loss.count == room) {
			room = 2 * room ?: 1024;
			loss.extents = must(reallocarray(loss.extents, room,
							 sizeof(*loss.extents)));
		}
		loss.extents[loss.count].offset = rows_number_at(&rows, 0);
		loss.extents[loss.count].length = rows_number_at(&rows, 1);
		loss.bytes += loss.extents[loss.count].length;
	}
	return loss;
}

/*
 * Nothing may end or stop us while the array is quiesced; nor may we print, as
 * the output could be a file on it. Returns the signals that ask us to finish.
 */
static sigset_t block_signals(void)
{
	sigset_t signals;

	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	sigemptyset(&signals);
	sigaddset(&signals, SIGHUP);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGQUIT);
	sigaddset(&signals, SIGTERM);
	return signals;
}

/* A write to the array heals what it covers, so *@loss is read again once there are none. */
static struct repair_result repair(const struct drive *drive, const struct md_array *md,
				   struct loss *loss)
{
	sigset_t stop = block_signals();
	struct repair_result result;

	md_quiesce(md);
	md_require_whole(md);
	free(loss->extents);
	*loss = read_loss(drive);
	result = reconstruct(md, loss->extents, loss->count, &stop);
	if (result.metadata_bytes)
		md_rewrite_superblock(md);
	md_resume();
	return result;
}

static void judge(const struct md_array *md, const struct repair_result *result, u64 left_bytes)
{
	if (left_bytes && result->failed_member)
		die(CTL_FAILED, "%s of %s is still lost, as I/O to %s failed: %s",
		    size_text(left_bytes).text, md->self.name, result->failed_member,
		    strerror(result->failed_errno));
	if (left_bytes)
		die(CTL_FAILED, "%s of %s is still lost; run this again to go on",
		    size_text(left_bytes).text, md->self.name);
	md_require_whole(md);
}

static int run(char **words)
{
	double start = clock_seconds();
	struct repair_result result = { };
	static struct loss loss, left;
	static struct md_array md;
	json_object *report;
	struct drive drive;

	if (!*words)
		usage_error("name the drive");
	drive = drive_operand(words);
	loss = read_loss(&drive);
	md_open(&md, &drive);
	if (loss.count && !dry_run)
		result = repair(&drive, &md, &loss);
	left = read_loss(&drive);

	report = put_object(NULL, NULL);
	put_text(report, "array", md.name);
	put_number(report, "extents", loss.count);
	put_number(report, "lost_bytes", loss.bytes);
	put_number(report, "read_bytes", result.read_bytes);
	put_number(report, "written_bytes", result.written_bytes);
	put_number(report, "metadata_bytes", result.metadata_bytes);
	put_number(report, "still_lost_bytes", left.bytes);
	put_real(report, "seconds", clock_seconds() - start, 3);
	print_pairs(report, false);
	if (!dry_run)
		judge(&md, &result, left.bytes);
	return CTL_OK;
}

const struct ctl_command cmd_repair = {
	.name = "repair",
	.operands = "DRIVE",
	.summary = "recompute what a member of an md RAID5 array has lost",
	.details =
	"It rewrites only the extents that the drive lists as lost, from the other members, and\n"
	"the drive stays in the array. Writes to the array wait meanwhile. A repair that is\n"
	"interrupted keeps what it has done.\n",
	.examples = "  rdssdctl fault /dev/rdssd1 --die 3\n"
		    "  rdssdctl repair /dev/rdssd1\n",
	.options = {
		{ "dry-run", 'n', NULL, &dry_run, "only check the array and count the loss" },
	},
	.json = true,
	.run = run,
};
