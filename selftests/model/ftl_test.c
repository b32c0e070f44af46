// SPDX-License-Identifier: GPL-2.0
/* Garbage collection, wear levelling, discards and the size of the maps. */
#include <math.h>
#include <stdlib.h>

#include "harness.h"

/* Stripes of 256 units, so that the few that are open or reserved do not matter. */
#define SMALL_STRIPES	"channels=2 planes=2 pages_per_block=16 prefill=100 write_buffer=256K "

static void write_randomly(struct rdssd_model *m, u64 size, u64 total)
{
	run_load(m, (struct load){
		.op = RDSSD_OP_WRITE, .random = true, .size = size, .bs = 4 * KIB, .depth = 8,
		.total = total,
	});
}

static double amplification(const struct rdssd_model *m)
{
	return (double)counter(m, RDSSD_NAND_WRITE_BYTES) / counter(m, RDSSD_HOST_WRITE_BYTES);
}

/*
 * Xiang and Kurkoski (ICNC 2012): with spare r, greedy GC amplifies by
 * (1 + r) / (1 + r + W(-(1 + r) e^-(1 + r))). That is 1 / (1 - v), where the
 * valid part of a victim solves v = e^-((1 + r)(1 - v)).
 */
static double greedy_formula(double spare)
{
	double valid = 0;
	int i;

	for (i = 0; i < 10000; i++)
		valid = exp(-(1 + spare) * (1 - valid));
	return 1 / (1 - valid);
}

static void greedy_matches_the_formula(void)
{
	static const int spares[] = { 7, 15, 28, 50 };

	for (u32 i = 0; i < ARRAY_SIZE(spares); i++) {
		struct rdssd_model *m = drive(SMALL_STRIPES "%s spare_percent=%d",
					      "prefill_pattern=random", spares[i]);
		double wanted = greedy_formula(spares[i] / 100.0);

		write_randomly(m, 2 * GIB, 400 * MIB);
		note("spare %d%%: %.2f, formula %.2f", spares[i], amplification(m), wanted);
		expect_near(amplification(m), wanted, wanted / 20);
		expect(invariants_hold(m));
	}
}

/* The part of the stripes that are at most @percent valid. */
static double stripes_up_to(const struct rdssd_model *m, u32 percent)
{
	u32 count = 0;

	for (u32 i = 0; i < m->geo.stripes; i++)
		count += m->ftl.stripes[i].valid * 100 <= percent * m->geo.stripe_units;
	return (double)count / m->geo.stripes;
}

static void random_prefill_is_what_random_writes_leave(void)
{
	const char *small = SMALL_STRIPES "capacity=256M pages_per_block=64 spare_percent=20";

	for (u32 prefill = 75; prefill <= 100; prefill += 25) {
		struct rdssd_model *m = drive("%s prefill=%u", small, prefill);
		u64 size = 256 * MIB * prefill / 100;
		struct load reads = { .size = size, .bs = 128 * KIB, .depth = 4 };
		double figures[2][4];

		write_randomly(m, size, 4 * size);
		settle(m);
		for (u32 i = 0; i < 2; i++) {
			if (i)
				m = drive("%s prefill=%u prefill_pattern=random", small, prefill);
			expect(invariants_hold(m));
			expect_eq(m->ftl.valid[RDSSD_USE_NATIVE], size / RDSSD_UNIT_BYTES);
			figures[i][0] = 1 + stripes_up_to(m, 60);
			figures[i][1] = 1 + stripes_up_to(m, 85);
			figures[i][2] = run_load(m, reads);
			m->core.stats = (struct rdssd_stats){};
			write_randomly(m, size, size / 4);
			figures[i][3] = amplification(m);
		}
		for (u32 i = 0; i < 4; i++)
			expect_near(figures[1][i], figures[0][i], figures[0][i] / 20);
	}
}

static void gc_lets_writes_through_evenly(void)
{
	struct rdssd_model *m = drive("pages_per_block=48 spare_percent=10 prefill=100");
	struct load load = {
		.op = RDSSD_OP_WRITE, .random = true, .size = 2 * GIB, .bs = 4 * KIB, .depth = 128,
		.total = 8 * MIB,
	};
	double least = INFINITY, most = 0;

	write_randomly(m, 2 * GIB, 400 * MIB);
	for (u32 i = 0; i < 20; i++) {
		double mbps = run_load(m, load);

		least = fmin(least, mbps);
		most = fmax(most, mbps);
	}
	expect_range(most / least, 1, 1.5);
}

static double skewed_amplification(const char *policy)
{
	struct rdssd_model *m = drive(SMALL_STRIPES "capacity=128M spare_percent=15 gc_policy=%s",
				      policy);
	u32 i;

	for (i = 0; i < 2000; i++) {
		if (i == 1200)
			m->core.stats = (struct rdssd_stats){};
		write_randomly(m, 6 * MIB, 95 * 4 * KIB);
		write_randomly(m, 128 * MIB, 5 * 4 * KIB);
	}
	note("%s: %.2f", policy, amplification(m));
	return amplification(m);
}

static void cost_benefit_beats_greedy_on_hot_and_cold_data(void)
{
	expect(skewed_amplification("cost-benefit") < 0.9 * skewed_amplification("greedy"));
}

static void sequential_overwrites_move_nothing(void)
{
	struct rdssd_model *m = drive(SMALL_STRIPES "capacity=64M");

	run_load(m, (struct load){
		.op = RDSSD_OP_WRITE, .size = 64 * MIB, .bs = 128 * KIB, .depth = 1,
		.total = 256 * MIB,
	});
	expect_eq(amplification(m), 1);
	expect(counter(m, RDSSD_ERASED_BLOCKS) > 700);
}

static void discards_save_gc_work(void)
{
	struct rdssd_model *m = drive(SMALL_STRIPES "capacity=64M");

	io(m, RDSSD_OP_DISCARD, 16 * MIB, 48 * MIB);
	io(m, RDSSD_OP_READ, 0, 64 * MIB);
	expect_eq(counter(m, RDSSD_UNMAPPED_READ_BYTES), 48 * MIB);
	write_randomly(m, 16 * MIB, 256 * MIB);
	expect_range(amplification(m), 1, 1.1);
}

static u32 wear_spread(const char *settings)
{
	struct rdssd_model *m = drive(SMALL_STRIPES "capacity=16M %s", settings);
	u32 least = U32_MAX, most = 0, i;

	run_load(m, (struct load){
		.op = RDSSD_OP_WRITE, .size = MIB, .bs = 128 * KIB, .depth = 1, .total = GIB,
	});
	for (i = 0; i < m->geo.blocks; i++) {
		least = min(least, m->nand.cells.blocks[i].erases);
		most = max(most, m->nand.cells.blocks[i].erases);
	}
	expect_eq(counter(m, RDSSD_WEAR_WRITE_BYTES) > 0, m->cfg.wear_gap > 0);
	return most - least;
}

static void static_wear_levelling_bounds_the_spread(void)
{
	expect(wear_spread("wear_gap=0") > 150);
	expect_range(wear_spread("wear_gap=10"), 0, 20);
}

static void the_least_worn_free_stripe_is_used(void)
{
	struct rdssd_model *m = drive("capacity=16M pages_per_block=4");
	u32 i;

	for (i = 0; i < m->geo.stripes; i++)
		m->ftl.stripes[i].wear = i == 7 ? 1 : 5;
	io(m, RDSSD_OP_WRITE, 0, 4 * KIB);
	expect_eq(m->ftl.streams[RDSSD_STREAM_HOST].stripe->sb.index, 7);
}

static void the_smallest_spare_survives_gc_and_reclaim(void)
{
	struct rdssd_model *m = drive(SMALL_STRIPES
				      "capacity=40M spare_percent=1 reclaim_threshold=200");
	u32 i;

	for (i = 0; i < 200; i++) {
		write_randomly(m, 40 * MIB, MIB);
		run_load(m, (struct load){
			.size = MIB, .offset = i % 40 * MIB, .bs = 64 * KIB, .depth = 4,
			.total = 16 * MIB,
		});
	}
	expect_range(m->geo.spare_permille, 10, 150);
	expect(counter(m, RDSSD_GC_WRITE_BYTES) > 200 * MIB);
	expect(counter(m, RDSSD_RECLAIMED_BLOCKS) > 100);
	expect(invariants_hold(m));
}

static void a_prefilled_drive_is_a_formula(void)
{
	struct rdssd_model *m = drive("capacity=native prefill=90");
	u64 bytes = rdssd_model_bytes(m);

	note("%llu KiB", bytes / KIB);
	expect_range(bytes, rdssd_model_footprint(&m->cfg), 24 * MIB);
	expect(invariants_hold(m));
	run_load(m, (struct load){ .op = RDSSD_OP_WRITE, .size = 4 * GIB, .bs = MIB, .depth = 4 });
	expect_eq(rdssd_model_bytes(m), bytes);
}

static void work_waits_for_tables(void)
{
	struct rdssd_model *m = drive("capacity=8G");
	struct rdssd_request req;
	u32 budget = U32_MAX;
	u64 chunk = 0;

	do {
		req = (struct rdssd_request){
			.op = RDSSD_OP_WRITE, .offset_bytes = 4 * MIB * chunk++,
			.length_bytes = 4 * KIB,
		};
		rdssd_model_submit(m, &req);
	} while (rdssd_model_run(m, RDSSD_NEVER, &budget));
	expect_range(chunk, RDSSD_POOL_TABLES - 4, RDSSD_POOL_TABLES);
	expect(next_done(m, RDSSD_NEVER) == &req);
}

static void the_check_sees_damage(void)
{
	struct rdssd_model *m = drive(SMALL_STRIPES "capacity=16M");

	m->ftl.stripes[3].valid--;
	m->ftl.stripes[3].bucket_floor = 0;
	expect(!invariants_hold(m));
	m->ftl.stripes[3].valid++;
	expect(invariants_hold(m));
	rdssd_table_set(&m->ftl.l2p, &m->ftl.tables, 5, 6, 1);
	expect(!invariants_hold(m));
}

int main(void)
{
	static const struct test tests[] = {
		TEST(greedy_matches_the_formula),
		TEST(random_prefill_is_what_random_writes_leave),
		TEST(gc_lets_writes_through_evenly),
		TEST(cost_benefit_beats_greedy_on_hot_and_cold_data),
		TEST(sequential_overwrites_move_nothing),
		TEST(discards_save_gc_work),
		TEST(static_wear_levelling_bounds_the_spread),
		TEST(the_least_worn_free_stripe_is_used),
		TEST(the_smallest_spare_survives_gc_and_reclaim),
		TEST(a_prefilled_drive_is_a_formula),
		TEST(work_waits_for_tables),
		TEST(the_check_sees_damage),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
