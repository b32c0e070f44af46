// SPDX-License-Identifier: GPL-2.0
/* The mechanisms that generic leaves off, each switched on by its own settings. */
#include "harness.h"

#define STEADY		"capacity=1G pages_per_block=48 spare_percent=40 prefill=100 " \
			"prefill_pattern=random gc_unit_ns=10000 "
#define STRIPE		(1056 * MIB)
/* Errors level off within the reach of retries, and nothing is reclaimed. */
#define DEFERRING	"prefill=100 reclaim_threshold=0 reclaim_errors=0 soft_errors=2000 " \
			"max_retry_steps=30 "

static double read_range(struct rdssd_model *m, u64 offset, u64 size)
{
	return run_load(m, (struct load){ .offset = offset, .size = size, .bs = MIB, .depth = 32 });
}

static void write_range(struct rdssd_model *m, u64 offset, u64 size)
{
	run_load(m, (struct load){
		.op = RDSSD_OP_WRITE, .offset = offset, .size = size, .bs = MIB, .depth = 32,
	});
}

static u32 bits_at(struct rdssd_model *m, u64 offset)
{
	u32 address = rdssd_table_get(&m->ftl.l2p, offset / RDSSD_UNIT_BYTES);

	return rdssd_locate(&m->ftl, address).stripe->sb.bits;
}

static void deferred_reclaim_levels_off(void)
{
	struct rdssd_model *m = drive(DEFERRING "disturb_ceiling=150");
	double slow;

	rdssd_model_disturb(m, 0, m->geo.stripe_units, 50000);
	slow = read_range(m, 0, 64 * MIB);
	rdssd_model_disturb(m, 0, m->geo.stripe_units, 500000);
	expect_range(slow, 100, 2000);
	expect_near(read_range(m, 0, 64 * MIB), slow, slow / 20);
	expect_eq(counter(m, RDSSD_NAND_WRITE_BYTES), 0);
}

static void weak_regions_slow_down_first(void)
{
	struct rdssd_model *m = drive(DEFERRING
				      "weak_percent=50 weak_size=96M weak_gain_percent=400");
	u32 slow = 0, region;

	rdssd_model_disturb(m, 0, m->geo.stripe_units, 80);
	for (region = 0; region < 11; region++)
		slow += read_range(m, region * 96 * MIB, 96 * MIB) < 3500;
	expect_range(slow, 5, 6);
}

/* Disturb a block, and return a bit for each of its first 64 wordlines that is weak. */
static u64 weak_wordlines(struct rdssd_model *m, struct rdssd_superblock *sb, u32 column)
{
	struct rdssd_reading reading;
	u64 weak = 0;
	u32 wordline;

	rdssd_wordline_disturb(&m->nand, sb, column, m->geo.wordlines - 1, 220000);
	for (wordline = 0; wordline < 64; wordline++) {
		rdssd_wordline_read(&m->nand, sb, column, wordline, &reading);
		weak |= (u64)(reading.errors >> RDSSD_ERROR_SHIFT > 150) << wordline;
	}
	return weak;
}

static void weak_regions_stay_with_their_blocks(void)
{
	struct rdssd_model *m = drive(DEFERRING
				      "weak_percent=30 weak_size=36M weak_gain_percent=1000");
	struct rdssd_stripe *one = &m->ftl.stripes[0], *other = &m->ftl.stripes[1];
	u64 mine = weak_wordlines(m, &one->sb, 0), theirs = weak_wordlines(m, &other->sb, 0);

	expect(mine && theirs && mine != theirs);
	rdssd_stripe_swap_block(&m->ftl, one, other, 0);
	rdssd_block_clear(&m->nand, &other->sb, 0);
	expect_eq(weak_wordlines(m, &one->sb, 0), theirs);
	expect_eq(weak_wordlines(m, &other->sb, 0), mine);
	expect_eq(weak_wordlines(m, &one->sb, 1), mine);
}

/* The same reads meet other retries once the data has been rewritten. */
static void a_rewrite_leaves_a_weak_region(void)
{
	struct rdssd_model *m = drive(DEFERRING
				      "weak_percent=50 weak_size=150M weak_gain_percent=400");
	u32 slow[2] = { }, round, region;

	for (round = 0; round < 2; round++) {
		rdssd_model_disturb(m, 0, m->geo.stripe_units, 80);
		for (region = 0; region < 11; region++)
			if (read_range(m, region * 96 * MIB, 96 * MIB) < 3500)
				slow[round] |= BIT(region);
		rdssd_model_reclaim(m, 0, m->geo.stripe_units);
		settle(m);
	}
	expect(slow[0] & ~slow[1]);
	expect(slow[1] & ~slow[0]);
}

static void patrols_follow_reads_and_write_nothing(void)
{
	struct rdssd_model *m = drive("prefill=100 patrol_reads=5000 patrol_senses=2");
	u32 pass;

	for (pass = 0; pass < 10; pass++)
		read_range(m, 0, STRIPE);
	settle(m);
	expect_eq(counter(m, RDSSD_PATROLS), 10 * 2112 / 5000);
	expect_eq(counter(m, RDSSD_PATROL_PAGE_READS), 4 * 2 * 176 * 32);
	expect_eq(counter(m, RDSSD_NAND_WRITE_BYTES), 0);
}

static void scans_that_come_close_together_are_left_out(void)
{
	struct rdssd_model *m = drive("prefill=100 patrol_reads=1000 patrol_gap_reads=100000");

	read_range(m, 0, 2 * GIB);
	settle(m);
	expect_eq(counter(m, RDSSD_PATROLS), 1);
}

static void learnt_voltages_help_only_what_fits(void)
{
	struct rdssd_model *m = drive(DEFERRING "patrol_reads=800000 voltage_cache=1100M");
	u32 round;

	for (round = 0; round < 2; round++) {
		rdssd_model_disturb(m, 0, m->geo.user_units, 400);
		io(m, RDSSD_OP_READ, 0, 4 * KIB);
		io(m, RDSSD_OP_READ, STRIPE, 4 * KIB);
		settle(m);
		expect(read_range(m, 0, 256 * MIB) > 6900);
		expect(read_range(m, STRIPE, 256 * MIB) < 3000);
	}
}

static void a_small_map_cache_costs_random_reads(void)
{
	struct load load = {
		.random = true, .size = GIB, .bs = 4 * KIB, .depth = 1, .total = 16 * MIB
	};
	double with_dram = run_load(drive("prefill=100"), load);
	struct rdssd_model *m = drive("prefill=100 map_cache=256K");

	expect_range(run_load(m, load) / with_dram, 0.55, 0.75);
	expect_near(counter(m, RDSSD_MAP_READS), 0.75 * 4096, 150);
	m->core.stats = (struct rdssd_stats){};
	expect(read_range(m, GIB, GIB) > 6900);
	expect_eq(counter(m, RDSSD_MAP_READS), 256);

	set(m, "map_rewrite_reads", "100");
	settle(m);
	expect_eq(counter(m, RDSSD_MAP_WRITE_BYTES), 2 * MIB);
}

static void the_slc_buffer_fills_folds_and_keeps(void)
{
	struct rdssd_model *m = drive("capacity=16G slc_buffer=1G slc_keep=400M");
	u64 began_ns, fast_ns;

	write_range(m, 0, STRIPE);
	fast_ns = m->core.now_ns;
	began_ns = m->core.now_ns;
	write_range(m, STRIPE, STRIPE);
	expect_range((double)(m->core.now_ns - began_ns) / fast_ns, 2.2, 2.8);
	expect_eq(counter(m, RDSSD_FOLD_WRITE_BYTES), 0);
	settle(m);
	expect_eq(counter(m, RDSSD_FOLD_WRITE_BYTES), 704 * MIB);
	expect_eq(bits_at(m, 0), 3);
	expect_eq(bits_at(m, 1000 * MIB), 1);
	expect(invariants_hold(m));

	m = drive("capacity=8G spare_percent=100 prefill=50 %s",
		  "slc_buffer=1G slc_keep=400M slc_keeps=oldest");
	expect_eq(bits_at(m, 0), 1);
	expect(latency(io(m, RDSSD_OP_READ, 0, 4 * KIB)) <
	       latency(io(m, RDSSD_OP_READ, GIB, 4 * KIB)));
}

static void hot_data_is_promoted_and_comes_back(void)
{
	struct rdssd_model *m = drive("prefill=100 bits_per_cell=4 sense_ns=20000 %s",
				      "promote_reads=3000 demote_reads=90000");
	double cold = read_range(m, 0, 128 * MIB);
	u32 pass;

	for (pass = 0; pass < 30; pass++)
		read_range(m, 0, 128 * MIB);
	expect_eq(counter(m, RDSSD_PROMOTE_WRITE_BYTES), 128 * MIB);
	expect(read_range(m, 0, 128 * MIB) > 1.25 * cold);
	expect_eq(bits_at(m, 0), 1);

	rdssd_model_disturb(m, 0, 128 * 256, 400);
	io(m, RDSSD_OP_READ, 0, 4 * KIB);
	settle(m);
	expect_eq(bits_at(m, 0), 4);
	expect_eq(counter(m, RDSSD_RECLAIM_WRITE_BYTES), 128 * MIB);
	expect(invariants_hold(m));
}

static void a_file_smaller_than_a_stripe_leaves_slc_too(void)
{
	struct rdssd_model *m = drive("profile=ssd-l capacity=8G");

	write_range(m, 0, 32 * MIB);
	settle(m);
	read_range(m, 0, 16 * MIB);
	expect_eq(counter(m, RDSSD_SLC_READ_BYTES), 16 * MIB);
	write_range(m, 32 * MIB, 200 * MIB);
	settle(m);
	read_range(m, 0, 200 * MIB);
	expect_eq(counter(m, RDSSD_SLC_READ_BYTES), 16 * MIB);
	expect_eq(bits_at(m, 0), 3);
}

#define SHRINKING	"capacity=1G pages_per_block=24 slc_buffer=200M slc_full_percent=10 "

static u64 in_slc(const struct rdssd_model *m)
{
	return (u64)m->ftl.valid[RDSSD_USE_SLC] * RDSSD_UNIT_BYTES;
}

static void the_slc_buffer_shrinks_and_folds_under_pressure(void)
{
	struct rdssd_model *m = drive(SHRINKING);

	write_range(m, 0, 200 * MIB);
	expect_eq(in_slc(m), 200 * MIB);
	write_range(m, 200 * MIB, 600 * MIB);
	expect_range(in_slc(m), 60 * MIB, 80 * MIB);
	expect_range(counter(m, RDSSD_FOLD_WRITE_BYTES), 120 * MIB, 144 * MIB);

	m = drive(SHRINKING "prefill=50");
	write_range(m, 0, 160 * MIB);
	expect_range(in_slc(m), 110 * MIB, 140 * MIB);
}

static void a_pause_wins_back_the_slc_buffer_from_garbage(void)
{
	struct rdssd_model *m = drive(SHRINKING "prefill=100");

	io(m, RDSSD_OP_DISCARD, 0, GIB);
	settle(m);
	write_range(m, 0, 200 * MIB);
	expect_eq(in_slc(m), 200 * MIB);
}

static void the_slc_buffer_can_keep_what_is_read(void)
{
	struct rdssd_model *m = drive(SHRINKING "slc_keep=8M slc_keeps=most-read");

	write_range(m, 0, 100 * MIB);
	read_range(m, 40 * MIB, 4 * MIB);
	settle(m);
	expect(bits_at(m, 40 * MIB) == 1 && bits_at(m, 0) == 3 && bits_at(m, 90 * MIB) == 3);
}

static void writes_put_promotion_off(void)
{
	struct rdssd_model *m = drive("prefill=100 promote_reads=3000 promote_idle_ms=100");

	io(m, RDSSD_OP_WRITE, GIB, 4 * KIB);
	read_range(m, 0, 256 * MIB);
	expect_eq(counter(m, RDSSD_PROMOTE_WRITE_BYTES), 0);
	read_range(m, 0, GIB);
	expect(counter(m, RDSSD_PROMOTE_WRITE_BYTES));
}

static void write_share_divides_a_busy_die(void)
{
	for (u32 share = 20; share <= 80; share += 60) {
		struct rdssd_model *m = drive("prefill=50 channels=1 write_share=%u %s", share,
					      "channel_mbps=100000 max_commands=9999");
		struct rdssd_request write = {
			.op = RDSSD_OP_WRITE, .offset_bytes = GIB, .length_bytes = 512 * MIB,
		};
		u64 units, start_ns;

		rdssd_model_submit(m, &write);
		while (!m->ftl.streams->programmed)
			read_range(m, 0, 32 * MIB);
		units = m->ftl.streams->programmed;
		start_ns = m->core.now_ns;
		read_range(m, 0, 256 * MIB);
		units = m->ftl.streams->programmed - units;
		expect_near(100 * 400e3 * units / 16 / (m->core.now_ns - start_ns), share, 4);
		settle(m);
	}
}

static void writes_put_patrols_off(void)
{
	struct rdssd_model *m = drive("prefill=100 patrol_reads=1000 patrol_idle_ms=100");

	expect_eq(io(m, RDSSD_OP_WRITE, 1536 * MIB, 4 * KIB)->status, 0);
	/* One pass reads each block 2,112 times: enough for a patrol, and too few for reclaim. */
	rdssd_model_disturb(m, 0, m->geo.stripe_units, 1);
	read_range(m, 0, 64 * MIB);
	settle(m);
	expect_eq(counter(m, RDSSD_PATROLS), 0);
	for (u32 i = 0; i < 16; i++)
		read_range(m, 0, 256 * MIB);
	settle(m);
	expect(counter(m, RDSSD_PATROLS));
}

/* Of writes that come 100 us apart, once GC has had time to get ahead of them. */
static u64 slowest_write_ns(struct rdssd_model *m)
{
	u64 slowest_ns = 0;

	for (u32 i = 0; i < 20000; i++) {
		u64 offset = random_below(m->geo.user_units) * RDSSD_UNIT_BYTES;
		u64 ns = latency(io(m, RDSSD_OP_WRITE, offset, 4 * KIB));

		if (i >= 1000)
			slowest_ns = max(slowest_ns, ns);
		next_done(m, m->core.now_ns + 100000);
	}
	return slowest_ns;
}

static void gc_in_spells_holds_up_a_light_load_and_ends_when_idle(void)
{
	struct rdssd_model *m = drive(STEADY "gc_spell=2M");

	/* To gain 512 units, it moves about twice as many. */
	expect_range(slowest_write_ns(m), 5e6, 30e6);
	settle(m);
	expect(!m->bg.relocation.active && invariants_hold(m));
	expect_range(slowest_write_ns(drive(STEADY "gc_spell=2M gc_lead=2M")), 0, 1e5);
	expect_range(slowest_write_ns(drive(STEADY)), 0, 1e5);
}

static u64 reclaims_after_many_reads(const char *settings)
{
	struct rdssd_model *m = drive("prefill=100 disturb_scale=1000 %s", settings);

	for (u32 i = 0; i < 4; i++)
		read_range(m, 0, 256 * MIB);
	settle(m);
	return counter(m, RDSSD_RECLAIMED_BLOCKS) + counter(m, RDSSD_READ_RETRIES);
}

static void the_named_drives_are_disturbed_only_if_they_borrow_it(void)
{
	const struct rdssd_config *cfg;

	expect_eq(reclaims_after_many_reads("profile=980pro-1t"), 0);
	expect_eq(reclaims_after_many_reads("profile=7450max-800g"), 0);
	expect(reclaims_after_many_reads("profile=980pro-1t disturbance=generic"));
	expect_eq(reclaims_after_many_reads("disturbance=980pro-1t"), 0);

	cfg = &drive("profile=980pro-1t reclaim_share=7 disturbance=ssd-l")->cfg;
	expect_eq(cfg->disturb_reads, 13820000);
	expect_eq(cfg->patrol_senses, 218);
	expect_eq(cfg->reclaim_share, 7);
	expect_eq(cfg->program_ns, 1180000);
	for (u32 i = 0; rdssd_profile(i); i++)
		expect_eq(drive("profile=retry-study disturbance=%s",
				rdssd_profile(i)->name)->cfg.retention_errors, 146);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(deferred_reclaim_levels_off),
		TEST(weak_regions_slow_down_first),
		TEST(weak_regions_stay_with_their_blocks),
		TEST(a_rewrite_leaves_a_weak_region),
		TEST(patrols_follow_reads_and_write_nothing),
		TEST(scans_that_come_close_together_are_left_out),
		TEST(learnt_voltages_help_only_what_fits),
		TEST(a_small_map_cache_costs_random_reads),
		TEST(the_slc_buffer_fills_folds_and_keeps),
		TEST(hot_data_is_promoted_and_comes_back),
		TEST(a_file_smaller_than_a_stripe_leaves_slc_too),
		TEST(the_slc_buffer_shrinks_and_folds_under_pressure),
		TEST(a_pause_wins_back_the_slc_buffer_from_garbage),
		TEST(the_slc_buffer_can_keep_what_is_read),
		TEST(writes_put_promotion_off),
		TEST(write_share_divides_a_busy_die),
		TEST(writes_put_patrols_off),
		TEST(gc_in_spells_holds_up_a_light_load_and_ends_when_idle),
		TEST(the_named_drives_are_disturbed_only_if_they_borrow_it),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
