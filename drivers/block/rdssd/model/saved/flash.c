// SPDX-License-Identifier: GPL-2.0
/* The saved fields of the flash: its dies, and the wear, stress and age of its cells. */
#include "saved/saved.h"

#define MAX_ERASES	BIT(30)

static const struct rdssd_field flash_fields[] = {
	RDSSD_FIELD("page_reads", struct rdssd_cells, host_reads, .most = RDSSD_FIELD_MAX),
	RDSSD_FIELD("clock_ms", struct rdssd_cells, clock_ms, .most = RDSSD_FIELD_MAX),
	RDSSD_FIELD("aged_s", struct rdssd_cells, aged_s),
	{}
};

static const struct rdssd_field die_fields[] = {
	RDSSD_FLAG("failed", struct rdssd_die, failed),
	RDSSD_FIELD("host_ns", struct rdssd_die, host_ns, .most = RDSSD_FIELD_MAX),
	RDSSD_FIELD("internal_ns", struct rdssd_die, internal_ns, .most = RDSSD_FIELD_MAX),
	RDSSD_FIELD("host_owed_ns", struct rdssd_die, queues[0].host_owed_ns,
		    .most = RDSSD_FIELD_MAX),
	RDSSD_FIELD("reads_owed_ns", struct rdssd_die, queues[0].reads_owed_ns,
		    .most = RDSSD_FIELD_MAX),
	RDSSD_FIELDS("reused_steps", struct rdssd_die, reused_steps),
	{}
};

static const struct rdssd_field block_fields[] = {
	RDSSD_FIELD("id", struct rdssd_block, id),
	RDSSD_FIELD("erases", struct rdssd_block, erases, .most = MAX_ERASES),
	RDSSD_FIELD("reads", struct rdssd_block, reads, .most = RDSSD_FIELD_MAX),
	RDSSD_FIELD("programmed_s", struct rdssd_block, programmed_s),
	RDSSD_FIELD("learnt", struct rdssd_block, learnt),
	RDSSD_FLAG("bad", struct rdssd_block, bad),
	{}
};

static u64 now_s(const struct rdssd_model *m)
{
	return div_u64(m->nand.cells.clock_ms, MSEC_PER_SEC);
}

/* Save or load the reads of @sb's wordlines, in their counters' order: by wordline, then block. */
static void pass_wordlines(struct rdssd_codec *io, struct rdssd_superblock *sb)
{
	u32 columns = io->m->geo.stripe_blocks, total = io->m->geo.wordlines * columns, i, count;
	u32 *reads = rdssd_wordline_counter(&io->m->nand, sb, 0, 0);

	for (i = 0; i < total && !io->loading; i += count) {
		/* Blocks differ in their shifts, so only zeroes are sure to make a run. */
		for (count = 1; i + count < total && !reads[i] && !reads[i + count];)
			count++;
		rdssd_put_run(io, (u64)reads[i] << rdssd_counter_shift(&sb->blocks[i % columns]), 0,
			      count);
	}
	for (i = 0; i < total && io->loading && !io->error; i += count) {
		u64 value;
		u32 j;

		count = total - i;
		value = rdssd_get_run(io, &count);
		/* Zeroes leave the memory untouched. */
		for (j = i; (value || io->step) && j < i + count; j++, value += io->step)
			if (rdssd_require(io, value <= sb->blocks[j % columns].reads,
					  "stripe %u: a wordline has more reads than its block",
					  sb->index))
				reads[j] = value >> rdssd_counter_shift(&sb->blocks[j % columns]);
	}
}

static void pass_cohorts(struct rdssd_codec *io, struct rdssd_superblock *sb)
{
	u32 pages = io->m->geo.stripe_units / io->m->geo.page_units, i;

	sb->nr_cohorts = rdssd_pass(io, sb->nr_cohorts, RDSSD_MAX_COHORTS);
	for (i = 0; i < sb->nr_cohorts; i++) {
		struct rdssd_cohort *cohort = &sb->cohorts[i];

		cohort->first_page = rdssd_pass(io, cohort->first_page, i ? pages : 0);
		cohort->programmed_s = rdssd_pass(io, cohort->programmed_s, now_s(io->m));
	}
}

static void pass_superblocks(struct rdssd_codec *io, const char *name,
			     void (*pass)(struct rdssd_codec *io, struct rdssd_superblock *sb))
{
	u32 i;

	if (!rdssd_record_open(io, false, "%s", name))
		return;
	for (i = 0; i < io->m->geo.stripes && rdssd_reserve(io, 0); i++)
		pass(io, &io->m->ftl.stripes[i].sb);
	rdssd_record_close(io);
}

static void settle_flash(struct rdssd_codec *io)
{
	struct rdssd_nand *nand = &io->m->nand;
	u64 latest_s = nand->cells.aged_s;
	u32 i;

	for (i = 0; i < nand->geo.dies; i++)
		nand->failed_dies += nand->dies[i].failed;
	rdssd_require(io, nand->failed_dies < nand->geo.dies, "every die has failed");
	for (i = 0; i < nand->geo.blocks; i++)
		latest_s = max(latest_s, nand->cells.blocks[i].programmed_s);
	rdssd_require(io, latest_s <= now_s(io->m), "data was programmed in the future");
	rdssd_cells_outdate(nand);
}

/* Save a count that follows from the settings, so a release that works it out otherwise notices. */
static void pass_geometry(struct rdssd_codec *io, const char *name, u32 count)
{
	u64 saved = rdssd_pass_one(io, name, count, U64_MAX);

	rdssd_require(io, saved == count, "%s is %llu, and its settings make it %u", name, saved,
		      count);
}

void rdssd_pass_flash(struct rdssd_codec *io)
{
	struct rdssd_nand *nand = &io->m->nand;

	pass_geometry(io, "flash.stripes", nand->geo.stripes);
	pass_geometry(io, "flash.wordlines", nand->geo.wordlines);
	rdssd_pass_array(io, "flash", flash_fields, &nand->cells, 1);
	rdssd_pass_array(io, "die", die_fields, nand->dies, nand->geo.dies);
	rdssd_pass_array(io, "block", block_fields, nand->cells.blocks, nand->geo.blocks);
	pass_superblocks(io, "wordline.reads", pass_wordlines);
	pass_superblocks(io, "stripe.cohorts", pass_cohorts);
	if (io->loading)
		settle_flash(io);
}
