// SPDX-License-Identifier: GPL-2.0
/* The reclaim policies, isolation and host control, on the generic drive. */
#include "harness.h"

#define FULL		"prefill=100 "
#define STRIPE		(1056 * MIB)

static double read_range(struct rdssd_model *m, u64 size, u64 total)
{
	return run_load(m, (struct load){ .size = size, .bs = MIB, .depth = 32, .total = total });
}

static u64 written(struct rdssd_model *m)
{
	expect_eq(counter(m, RDSSD_UNCORRECTABLE_READS) + counter(m, RDSSD_RESCUED_READS), 0);
	expect(invariants_hold(m));
	return counter(m, RDSSD_NAND_WRITE_BYTES);
}

/* How many passes over a stripe, made in no time, it takes for a read to set off reclaim. */
static u32 passes_to_reclaim(struct rdssd_model *m, u32 bs)
{
	u32 passes;

	for (passes = 0; passes < 300 && !counter(m, RDSSD_NAND_WRITE_BYTES); passes += 5) {
		run_load(m, (struct load){
			.random = bs < MIB, .size = STRIPE, .bs = bs, .depth = 4,
			.total = 64ULL * bs,
		});
		settle(m);
		rdssd_model_disturb(m, 0, m->geo.stripe_units, 5);
	}
	return passes;
}

static void proactive_is_early_and_earlier_when_worn(void)
{
	/* Without wear's own effect on errors, so that only the policy can make the difference. */
	const char *settings = FULL "reclaim_policy=proactive wear_errors=0 disturb_wear_percent=0";
	u32 usual = passes_to_reclaim(drive(FULL), MIB);
	struct rdssd_model *m = drive("%s", settings);
	u32 early = passes_to_reclaim(m, MIB);

	expect_range(early, usual * 0.4, usual * 0.75);
	expect_eq(counter(m, RDSSD_READ_RETRIES), 0);
	expect(passes_to_reclaim(drive("%s lifetime_used=80", settings), MIB) < early * 0.9);
}

static void progressive_stays_behind_the_host(void)
{
	struct rdssd_model *m = drive(FULL "reclaim_policy=progressive disturb_reads=9000000");

	rdssd_model_disturb(m, 0, m->geo.stripe_units, 175);
	expect(read_range(m, STRIPE, STRIPE) > 6700);
	expect_range(counter(m, RDSSD_RECLAIM_WRITE_BYTES), MIB, STRIPE / 4);
	settle(m);
	expect_eq(counter(m, RDSSD_RECLAIMED_BLOCKS), 32);
}

static void progressive_uses_pauses(void)
{
	struct rdssd_model *m = drive(FULL "reclaim_policy=progressive");

	rdssd_model_disturb(m, 0, m->geo.stripe_units, 100);
	read_range(m, STRIPE, STRIPE);
	expect_eq(written(m), 0);
	settle(m);
	expect_eq(written(m), STRIPE);
}

static void no_policy_lets_a_read_fail(void)
{
	u32 policy;

	for (policy = 0; rdssd_policy(policy); policy++) {
		struct rdssd_model *m = drive(FULL "reclaim_policy=%s disturb_scale=200",
					      rdssd_policy(policy)->name);

		read_range(m, 64 * MIB, 4 * GIB);
		read_range(m, STRIPE, 4 * GIB);
		run_load(m, (struct load){
			.size = 4 * KIB, .bs = 4 * KIB, .depth = 8, .total = 40 * MIB,
		});
		read_range(m, STRIPE, STRIPE);
		expect(written(m) > 0);
	}
}

static void adaptive_takes_sequential_data_first(void)
{
	expect(passes_to_reclaim(drive(FULL "reclaim_policy=adaptive"), MIB) <
	       0.75 * passes_to_reclaim(drive(FULL "reclaim_policy=adaptive"), 4 * KIB));
}

static void adaptive_promotes_a_small_range_once(void)
{
	struct rdssd_model *m = drive(FULL "disturb_scale=50 reclaim_policy=proactive");
	double mbps = read_range(m, 64 * MIB, 16 * GIB);
	u64 bytes = written(m);

	m = drive(FULL "disturb_scale=50 reclaim_policy=adaptive");
	expect(read_range(m, 64 * MIB, 16 * GIB) > mbps);
	expect(written(m) < bytes / 10);
	expect_range(counter(m, RDSSD_PROMOTE_WRITE_BYTES), 64 * MIB, 80 * MIB);
}

static double saving_by_wordline(struct load load, u32 scale)
{
	struct rdssd_model *m = drive(FULL "disturb_scale=%u reclaim_threshold=54560", scale);
	double by_block;

	run_load(m, load);
	by_block = written(m);
	m = drive(FULL "disturb_scale=%u reclaim_policy=wordline", scale);
	run_load(m, load);
	expect(written(m) > 0);
	return 100 - 100 * written(m) / by_block;
}

static void wordline_writes_far_less_for_one_page(void)
{
	struct load page = {
		.offset = 60 * MIB, .size = 4 * KIB, .bs = 4 * KIB, .depth = 1, .total = GIB,
	};

	expect_range(saving_by_wordline(page, 4), 80, 100);
}

/* The 32 blocks under a small range fall due together, and a relocation takes one at a time. */
static void wordline_moves_wait_their_turn(void)
{
	struct rdssd_model *m = drive(FULL "reclaim_policy=wordline");
	u32 pass;

	rdssd_model_disturb(m, 0, 64 * MIB / RDSSD_UNIT_BYTES, 600);
	for (pass = 0; pass < 100; pass++) {
		read_range(m, 64 * MIB, 64 * MIB);
		settle(m);
	}
	expect_range(written(m), 16 * MIB, 128 * MIB);
}

/* The MB/s of a reader of the second stripe, while another tenant reads the first. */
static double victim_mbps(struct rdssd_model *m)
{
	static struct rdssd_request reqs[64];
	u64 next[2] = {}, bytes = 0, began_ns = m->core.now_ns;
	u32 i;

	for (i = 0; m->core.now_ns < began_ns + 400 * NSEC_PER_MSEC; i++) {
		struct rdssd_request *req = i < 64 ? &reqs[i] : next_done(m, RDSSD_NEVER);
		u32 who = (req - reqs) % 2;

		bytes += i >= 64 && who ? MIB : 0;
		*req = (struct rdssd_request){
			.offset_bytes = who * STRIPE + next[who]++ % 900 * MIB,
			.length_bytes = MIB,
			.tenant = 100 + who,
		};
		rdssd_model_submit(m, req);
	}
	return bytes / 400e3;
}

static u64 charged_ns(const struct rdssd_model *m, u32 index)
{
	return rdssd_model_tenant(m, index)->internal_ns + rdssd_model_tenant(m, index)->retry_ns;
}

static void isolation_charges_the_cause(void)
{
	static const char *const harms[] = { "reclaim_share=100", "reclaim_share=85",
					     "reclaim_threshold=0 reclaim_errors=0" };
	double benign = victim_mbps(drive(FULL));
	u32 i, isolated;

	for (i = 0; i < ARRAY_SIZE(harms); i++) {
		for (isolated = 0; isolated < 2; isolated++) {
			struct rdssd_model *m = drive(FULL "%s isolation=%s", harms[i],
						      isolated ? "cgroup" : "off");

			rdssd_model_disturb(m, 0, m->geo.stripe_units, 190);
			expect_eq(victim_mbps(m) > 0.9 * benign, isolated);
			if (!isolated)
				continue;
			expect(rdssd_model_tenant(m, 1)->id == 100 && !rdssd_model_tenant(m, 3));
			expect(charged_ns(m, 1) > 0);
			expect_eq(charged_ns(m, 2), 0);
		}
	}
}

static void the_host_can_see_and_reclaim_a_slow_range(void)
{
	struct rdssd_model *m = drive(FULL);
	double fresh = read_range(m, STRIPE, 0);
	struct rdssd_range_info info = {};

	rdssd_model_disturb(m, 0, m->geo.stripe_units, 180);
	m->core.stats = (struct rdssd_stats){};
	rdssd_model_range_info(m, 0, m->geo.stripe_units, &info);
	expect(read_range(m, STRIPE, 0) < fresh / 2);
	expect_eq(info.most_reads, 181 * 2112);
	expect_near(info.retry_steps, counter(m, RDSSD_READ_RETRIES), info.retry_steps / 50);

	rdssd_model_reclaim(m, 0, m->geo.stripe_units);
	expect(rdssd_model_busy(m));
	settle(m);
	expect(!rdssd_model_busy(m));
	expect(read_range(m, STRIPE, 0) > 0.95 * fresh);
}

static void a_hold_ends_by_itself_and_yields_to_danger(void)
{
	struct rdssd_model *m = drive(FULL);
	struct rdssd_error err;

	expect_eq(rdssd_model_hold(m, RDSSD_MAX_HOLD_NS + 1, &err), -EINVAL);
	expect_eq(rdssd_model_hold(m, 5 * NSEC_PER_SEC, &err), 0);
	rdssd_model_disturb(m, 0, m->geo.stripe_units, 190);
	read_range(m, STRIPE, 0);
	next_done(m, 4900 * NSEC_PER_MSEC);
	expect_eq(written(m), 0);
	settle(m);
	expect_eq(written(m), STRIPE);

	rdssd_model_hold(m, RDSSD_MAX_HOLD_NS, &err);
	set(m, "disturb_scale", "20");
	read_range(m, STRIPE, 16 * GIB);
	expect(rdssd_bg_is_held(&m->bg) && written(m) > STRIPE);
}

static u64 slc_pages(struct rdssd_model *m, u32 units)
{
	struct rdssd_range_info info = {};

	settle(m);
	rdssd_model_range_info(m, 0, units, &info);
	return info.slc_pages;
}

static void pinned_data_stays_in_slc(void)
{
	struct rdssd_model *m = drive(FULL "capacity=256M pages_per_block=12 spare_percent=60");
	struct rdssd_error err;

	expect_eq(rdssd_model_pin(m, 0, 32768, &err), -ENOSPC);
	expect_eq(rdssd_model_pin(m, 0, 2048, &err), 0);
	expect_eq(rdssd_model_pin(m, 2047, 1, &err), -EEXIST);
	expect_eq(slc_pages(m, 4096), 512);
	run_load(m, (struct load){
		.op = RDSSD_OP_WRITE, .size = 256 * MIB, .bs = MIB, .depth = 4, .total = GIB,
	});
	expect_eq(slc_pages(m, 4096), 512);
	expect_eq(rdssd_model_unpin(m, 0, 2047, &err), -ENOENT);
	expect_eq(rdssd_model_unpin(m, 0, 2048, &err), 0);
	io(m, RDSSD_OP_WRITE, 0, 8 * MIB);
	expect_eq(slc_pages(m, 4096), 0);
}

/* Once @m has begun to write for @cause, a hold or a cut must stop it until that ends. */
static void interrupt_work(struct rdssd_model *m, enum rdssd_counter cause, bool cut)
{
	struct rdssd_error err;
	u64 before;

	while (!counter(m, cause) && expect(m->core.now_ns < 10 * NSEC_PER_SEC))
		next_done(m, m->core.now_ns + NSEC_PER_MSEC);
	before = counter(m, cause);
	expect(!(cut ? rdssd_model_power(m, false, &err) :
		       rdssd_model_hold(m, 9 * NSEC_PER_SEC, &err)));
	next_done(m, m->core.now_ns + 8 * NSEC_PER_SEC);
	expect_range(counter(m, cause) - before, 0, MIB);
	rdssd_model_power(m, true, &err);
	settle(m);
	expect(counter(m, cause) > before + 4 * MIB && invariants_hold(m));
}

static void a_hold_and_a_cut_stop_work_that_is_running(void)
{
	struct load write = { .op = RDSSD_OP_WRITE, .size = 400 * MIB, .bs = MIB, .depth = 4 };
	struct rdssd_error err;
	struct rdssd_model *m;

	for (u32 cut = 0; cut < 2; cut++) {
		m = drive("power_fault=on slc_buffer=300M");
		run_load(m, write);
		interrupt_work(m, RDSSD_FOLD_WRITE_BYTES, cut);

		m = drive(FULL "power_fault=on spare_percent=400");
		expect(!rdssd_model_pin(m, 0, 25600, &err));
		interrupt_work(m, RDSSD_PIN_WRITE_BYTES, cut);

		m = drive(FULL "power_fault=on capacity=256M pages_per_block=96 write_buffer=1M");
		while (!counter(m, RDSSD_GC_WRITE_BYTES))
			io(m, RDSSD_OP_WRITE, random_below(1024) * 256 * KIB, 256 * KIB);
		interrupt_work(m, RDSSD_GC_WRITE_BYTES, cut);
	}

	/* A hold yields to data that is near loss; without power, nothing can. */
	m = drive(FULL "power_fault=on reclaim_unit=stripe");
	rdssd_model_disturb(m, 0, m->geo.stripe_units, 600);
	rdssd_model_submit(m, &(struct rdssd_request){ .length_bytes = 4 * KIB });
	interrupt_work(m, RDSSD_RECLAIM_WRITE_BYTES, true);
}

static void writes_get_their_gc_during_a_hold(void)
{
	struct rdssd_model *m = drive(FULL "capacity=64M pages_per_block=12");
	struct rdssd_error err;

	rdssd_model_hold(m, RDSSD_MAX_HOLD_NS, &err);
	run_load(m, (struct load){
		.op = RDSSD_OP_WRITE, .random = true, .size = 64 * MIB, .bs = 64 * KIB, .depth = 1,
		.total = 128 * MIB,
	});
	expect(counter(m, RDSSD_GC_WRITE_BYTES) && m->core.now_ns < 5 * NSEC_PER_SEC);
}

static void a_policy_can_move_a_logical_range_or_is_told_no(void)
{
	struct rdssd_model *m = drive(FULL);
	struct rdssd_move move = {
		.cause = RDSSD_CAUSE_RECLAIM, .logical = true, .next = 256, .end = 1280,
		.stream = &m->ftl.streams[RDSSD_STREAM_MOVED], .share = 50,
	};

	expect(rdssd_move_request(&m->bg, &move));
	settle(m);
	expect_eq(written(m), 4 * MIB);
	move.share = 0;
	expect(!rdssd_move_request(&m->bg, &move));
	move.share = 50;
	move.end = m->geo.user_units + 1;
	expect(!rdssd_move_request(&m->bg, &move));
}

int main(void)
{
	static const struct test tests[] = {
		TEST(proactive_is_early_and_earlier_when_worn),
		TEST(progressive_stays_behind_the_host),
		TEST(progressive_uses_pauses),
		TEST(adaptive_takes_sequential_data_first),
		TEST(adaptive_promotes_a_small_range_once),
		TEST(wordline_writes_far_less_for_one_page),
		TEST(wordline_moves_wait_their_turn),
		TEST(no_policy_lets_a_read_fail),
		TEST(isolation_charges_the_cause),
		TEST(the_host_can_see_and_reclaim_a_slow_range),
		TEST(a_hold_ends_by_itself_and_yields_to_danger),
		TEST(pinned_data_stays_in_slc),
		TEST(a_hold_and_a_cut_stop_work_that_is_running),
		TEST(writes_get_their_gc_during_a_hold),
		TEST(a_policy_can_move_a_logical_range_or_is_told_no),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
