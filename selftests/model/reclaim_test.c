// SPDX-License-Identifier: GPL-2.0
/* Read disturbance, and what the controller does about it. */
#include "harness.h"

#define FULL		"prefill=100 "
#define STRIPE		(1056 * MIB)
#define LAYER		(6 * MIB)	/* of a stripe: 12 rows of 512 KiB */

static double read_stripe(struct rdssd_model *m)
{
	return run_load(m, (struct load){ .size = STRIPE, .bs = MIB, .depth = 32 });
}

static void disturb_stripe(struct rdssd_model *m, u32 passes)
{
	rdssd_model_disturb(m, 0, m->geo.stripe_units, passes);
}

static u64 stress(struct rdssd_model *m, u32 column, u32 wordline)
{
	return rdssd_wordline_stress(&m->nand, &m->ftl.stripes->sb, column, wordline);
}

static void a_page_never_disturbs_itself(void)
{
	struct rdssd_model *m = drive(FULL "disturb_scale=1000000 protection=off");

	/* Well past 2^32 reads. */
	for (u32 i = 0; i < 10000; i++)
		io(m, RDSSD_OP_READ, 10 * LAYER, 4 * KIB);
	expect_eq(counter(m, RDSSD_READ_RETRIES), 0);
	m = adopt(copy_by_saving(m));
	expect_eq(stress(m, 0, 10), 0);
	expect_near(stress(m, 0, 9), 8.4e10, 1e7);
	expect_eq(stress(m, 0, 20), 1e10);
	rdssd_model_disturb(m, 20 * LAYER / RDSSD_UNIT_BYTES, 1, 4000000000U);
	rdssd_model_disturb(m, 20 * LAYER / RDSSD_UNIT_BYTES, 1, 4000000000U);
	expect_near(stress(m, 0, 10), 8e9, 16);
	expect_near(stress(m, 0, 20), 1e10, 16);
}

static void errors_grow_with_stress_on_the_most_enduring_flash(void)
{
	struct rdssd_model *m = drive(FULL "disturb_reads=1000000000000");
	const struct rdssd_block *block = rdssd_block(&m->nand, &m->ftl.stripes->sb, 0);

	expect_near(rdssd_block_drift(block, 4e12) >> RDSSD_ERROR_SHIFT, 4 * m->cfg.ecc_errors, 2);
	expect_eq(rdssd_block_drift(block, U64_MAX), RDSSD_MAX_DRIFT);
}

static void adjacent_wordlines_suffer_most(void)
{
	struct rdssd_model *m = drive(FULL "disturb_scale=1000");

	io(m, RDSSD_OP_READ, 10 * LAYER, 4 * KIB);
	expect_eq(stress(m, 0, 10), 0);
	expect_near(stress(m, 0, 9), 8400, 1);
	expect_near(stress(m, 0, 11), 8400, 1);
	expect_eq(stress(m, 0, 12), 1000);
	expect_eq(stress(m, 1, 11), 0);
}

static u64 retries_when_disturbed(const char *settings)
{
	struct rdssd_model *m = drive(FULL "%s", settings);

	disturb_stripe(m, 150);
	read_stripe(m);
	return counter(m, RDSSD_READ_RETRIES);
}

static void errors_follow_the_seed_wear_and_age(void)
{
	u64 plain = retries_when_disturbed("");

	expect_range(plain, 1, 67584);
	expect_eq(retries_when_disturbed(""), plain);
	expect(retries_when_disturbed("seed=2") != plain);
	expect(retries_when_disturbed("lifetime_used=20") > plain * 3 / 2);
	expect(retries_when_disturbed("retention_days=14") > plain * 3 / 2);
}

static void the_action_disturbs_as_reads_do(void)
{
	struct rdssd_model *m = drive(FULL "disturb_scale=7");
	u64 by_reads;

	run_load(m, (struct load){ .offset = MIB, .size = 20 * MIB, .bs = MIB, .depth = 4 });
	by_reads = stress(m, 5, 2);
	m = drive(FULL);
	rdssd_model_disturb(m, 256, 20 * 256, 7);
	expect(by_reads > 0);
	expect_eq(stress(m, 5, 2), by_reads);
	expect(rdssd_model_next_wake(m) == RDSSD_NEVER);
}

static void bandwidth_sags_drops_and_recovers(void)
{
	struct rdssd_model *m = drive(FULL);
	double fresh = read_stripe(m), sagged, dropped;

	/* A pass is 2,112 reads of each block, so the 190th reaches 400,000. */
	disturb_stripe(m, 187);
	sagged = read_stripe(m);
	expect_eq(counter(m, RDSSD_NAND_WRITE_BYTES), 0);
	dropped = read_stripe(m);
	settle(m);
	note("%.0f, %.0f and %.0f MB/s", fresh, sagged, dropped);
	expect_range(sagged, 0.2 * fresh, 0.8 * fresh);
	expect(dropped < 0.7 * sagged);
	expect_eq(counter(m, RDSSD_RECLAIMED_BLOCKS), 32);
	expect_eq(counter(m, RDSSD_RECLAIM_WRITE_BYTES), STRIPE);
	expect_near(read_stripe(m), fresh, fresh / 100);
	expect(invariants_hold(m));
}

static void only_valid_pages_are_rewritten(void)
{
	struct rdssd_model *m = drive(FULL);

	disturb_stripe(m, 200);
	io(m, RDSSD_OP_DISCARD, 0, 1000 * MIB);
	io(m, RDSSD_OP_READ, 1000 * MIB, MIB);
	settle(m);
	expect_eq(counter(m, RDSSD_RECLAIM_WRITE_BYTES), 56 * MIB);
}

/* Reread one page; return how many reads of it and of its neighbours failed. */
static u64 hammer(struct rdssd_model *m, u32 reads)
{
	u32 i;

	for (i = 1; i <= reads; i++) {
		io(m, RDSSD_OP_READ, 10 * LAYER, 4 * KIB);
		if (i % 997 == 0) {
			io(m, RDSSD_OP_READ, 9 * LAYER, 4 * KIB);
			io(m, RDSSD_OP_READ, 11 * LAYER, 4 * KIB);
		}
	}
	return counter(m, RDSSD_UNCORRECTABLE_READS) + counter(m, RDSSD_RESCUED_READS);
}

static void rereading_one_page_never_fails(void)
{
	struct rdssd_model *m = drive(FULL);

	expect_eq(hammer(m, 500000), 0);
	expect_range(counter(m, RDSSD_RECLAIMED_BLOCKS), 3, 9);
	expect_eq(counter(m, RDSSD_RECLAIM_WRITE_BYTES),
		  counter(m, RDSSD_RECLAIMED_BLOCKS) * 33 * MIB);
	/* Even if reclaim is given almost no time, and only the last-minute trigger. */
	expect_eq(hammer(drive(FULL "reclaim_share=1 reclaim_errors=0 disturb_scale=50"), 50000),
		  0);
}

static void without_protection_reads_fail(void)
{
	struct rdssd_model *m = drive(FULL "protection=off");

	expect(hammer(m, 250000) > 0);
	expect(counter(m, RDSSD_SOFT_DECODES) > counter(m, RDSSD_UNCORRECTABLE_READS));
	expect_eq(io(m, RDSSD_OP_READ, 9 * LAYER, 4 * KIB)->status, -ENODATA);
	expect_eq(io(m, RDSSD_OP_READ, 10 * LAYER, 4 * KIB)->status, 0);
	expect_eq(counter(m, RDSSD_NAND_WRITE_BYTES), 0);
	set(m, "protection", "on");
	expect_eq(io(m, RDSSD_OP_READ, 9 * LAYER, 4 * KIB)->status, 0);
	settle(m);
	expect_eq(io(m, RDSSD_OP_READ, 9 * LAYER, 4 * KIB)->retry_steps, 0);
}

static void wear_alone_sets_off_no_reclaim(void)
{
	struct rdssd_model *m = drive(FULL "pe_cycles=14000");

	read_stripe(m);
	expect(counter(m, RDSSD_READ_RETRIES) > 0);
	expect_eq(counter(m, RDSSD_NAND_WRITE_BYTES), 0);
}

static u64 blocks_reclaimed_by_one_page(const char *settings)
{
	struct rdssd_model *m = drive(FULL "disturb_scale=1000 %s", settings);

	hammer(m, 20);
	settle(m);
	return counter(m, RDSSD_RECLAIMED_BLOCKS);
}

static void the_trigger_and_the_unit_are_settings(void)
{
	expect_eq(blocks_reclaimed_by_one_page(""), 0);
	expect_eq(blocks_reclaimed_by_one_page("reclaim_threshold=20000"), 1);
	expect_eq(blocks_reclaimed_by_one_page("reclaim_threshold=20000 reclaim_unit=stripe"), 32);
	expect_eq(blocks_reclaimed_by_one_page("reclaim_stress=160000"), 1);
}

/* The bandwidth of 256 MiB that starts a reclaim of its stripe. */
static double during_reclaim(u32 share)
{
	struct rdssd_model *m = drive(FULL "disturb_reads=9000000 reclaim_share=%u", share);

	disturb_stripe(m, 200);
	return run_load(m, (struct load){ .size = 256 * MIB, .bs = MIB, .depth = 32 });
}

static void the_share_stalls_interleaves_or_hides_reclaim(void)
{
	expect_range(during_reclaim(100), 100, 300);
	expect_range(during_reclaim(80), 1800, 3000);
	expect_range(during_reclaim(5), 6700, 7000);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(a_page_never_disturbs_itself),
		TEST(errors_grow_with_stress_on_the_most_enduring_flash),
		TEST(adjacent_wordlines_suffer_most),
		TEST(errors_follow_the_seed_wear_and_age),
		TEST(the_action_disturbs_as_reads_do),
		TEST(bandwidth_sags_drops_and_recovers),
		TEST(only_valid_pages_are_rewritten),
		TEST(rereading_one_page_never_fails),
		TEST(without_protection_reads_fail),
		TEST(wear_alone_sets_off_no_reclaim),
		TEST(the_trigger_and_the_unit_are_settings),
		TEST(the_share_stalls_interleaves_or_hides_reclaim),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
