// SPDX-License-Identifier: GPL-2.0
/*
 * On every profile and policy, a run that is saved halfway and loaded ends as an
 * unbroken one. Runs this short are chaotic: a pause of 50 us moves the end of some
 * by several percent. So the host lets both drives finish their work before it goes on.
 */
#include <string.h>

#include "harness.h"

#define DEPTH		8
#define CAPACITY	(64 * MIB)
#define DRIVE		"capacity=64M prefill=100 pages_per_block=12 sub_blocks=1 spare_percent=100"

static u32 saved_at_work;

/* Mostly reads of a hot part, and some writes anywhere. Returns the time that it took. */
static u64 run_mix(struct rdssd_model *m, u64 seed, u32 requests)
{
	struct rdssd_request reqs[DEPTH];
	u64 began_ns = m->core.now_ns;

	seed_random(seed);
	for (u32 i = 0; i < requests + DEPTH; i++) {
		struct rdssd_request *req = i < DEPTH ? &reqs[i] : next_done(m, RDSSD_NEVER);
		bool writes = !random_below(5);
		u64 span = writes ? CAPACITY : CAPACITY / 8;

		if (i >= requests)
			continue;
		*req = (struct rdssd_request){
			.op = writes ? RDSSD_OP_WRITE : RDSSD_OP_READ,
			.offset_bytes = random_below(span >> 16) << 16,
			.length_bytes = 64 * KIB,
		};
		rdssd_model_submit(m, req);
	}
	return m->core.now_ns - began_ns;
}

static void on_every_drive(const char *settings, bool (*ends_alike)(struct rdssd_model *m))
{
	for (u32 profile = 0; rdssd_profile(profile); profile++) {
		for (u32 policy = 0; rdssd_policy(policy); policy++) {
			const char *kind = rdssd_profile(profile)->name;
			const char *name = rdssd_policy(policy)->name;

			if (!ends_alike(drive("profile=%s reclaim_policy=%s " DRIVE " %s", kind,
					      name, settings)))
				note("on %s with %s", kind, name);
		}
	}
}

static void rest(struct rdssd_model *m, u64 until_s)
{
	next_done(m, (until_s - 10) * NSEC_PER_SEC);
	io(m, RDSSD_OP_FLUSH, 0, 0);
	next_done(m, until_s * NSEC_PER_SEC);
	/* As happens every minute, and on loading: the blocks' limits are worked out anew. */
	rdssd_cells_outdate(&m->nand);
}

static bool same_after_a_rest(struct rdssd_model *m)
{
	struct rdssd_model *loaded;
	bool same;

	run_mix(m, 1, 1500);
	rest(m, m->core.now_ns / NSEC_PER_SEC + 30);
	loaded = copy_by_saving(m);
	same = expect_eq(run_mix(loaded, 2, 1000), run_mix(m, 2, 1000)) &&
	       expect(!memcmp(&loaded->core.stats, &m->core.stats, sizeof(m->core.stats)));
	rdssd_model_destroy(loaded);
	return same;
}

/* This fails if the model has gained state that is not saved. */
static void a_drive_at_rest_goes_on_to_the_nanosecond(void)
{
	on_every_drive("disturb_scale=100000", same_after_a_rest);
}

static bool counts_alike(struct rdssd_model *loaded, struct rdssd_model *m,
			 enum rdssd_counter which)
{
	return expect_near(counter(loaded, which), counter(m, which), counter(m, which) / 100.0);
}

static double run_second_half(struct rdssd_model *m, struct load load)
{
	next_done(m, m->core.now_ns + 20ULL * NSEC_PER_SEC);
	rdssd_cells_outdate(&m->nand);
	/* The last operation on a die decides these, and is as good as such a pause. */
	for (u32 die = 0; die < m->geo.dies; die++) {
		m->nand.dies[die].queues->host_owed_ns = 0;
		m->nand.dies[die].queues->reads_owed_ns = 0;
	}
	seed_random(2);
	return run_load(m, load);
}

static bool halves_add_up(struct rdssd_model *m, struct load load)
{
	struct rdssd_model *loaded;
	double mbps;
	bool alike;

	run_load(m, load);
	saved_at_work += m->bg.relocation.active || m->bg.scrub.ops;
	loaded = copy_by_saving(m);
	mbps = run_second_half(m, load);
	alike = expect_near(run_second_half(loaded, load), mbps, mbps / 100) &&
		counts_alike(loaded, m, RDSSD_NAND_PAGE_READS) &&
		counts_alike(loaded, m, RDSSD_NAND_WRITE_BYTES) &&
		counts_alike(loaded, m, RDSSD_ERASED_BLOCKS) &&
		counts_alike(loaded, m, RDSSD_READ_RETRIES);
	rdssd_model_destroy(loaded);
	return alike;
}

static bool rereading_adds_up(struct rdssd_model *m)
{
	return halves_add_up(m, (struct load){ RDSSD_OP_READ, .size = 16 * MIB, .bs = 256 * KIB,
					       .depth = DEPTH, .total = 256 * MIB });
}

static void a_drive_that_reclaims_or_patrols_ends_within_one_percent(void)
{
	saved_at_work = 0;
	on_every_drive("pages_per_block=48 disturb_scale=20000", rereading_adds_up);
	expect_range(saved_at_work, 40, 10000);
}

static void so_does_one_in_the_middle_of_gc(void)
{
	saved_at_work = 0;
	halves_add_up(drive(DRIVE " channels=2 spare_percent=25 write_buffer=256K"),
		      (struct load){ RDSSD_OP_WRITE, .random = true, .size = CAPACITY,
				     .bs = 4 * KIB, .depth = DEPTH, .total = 8 * CAPACITY });
	expect_eq(saved_at_work, 1);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(a_drive_at_rest_goes_on_to_the_nanosecond),
		TEST(a_drive_that_reclaims_or_patrols_ends_within_one_percent),
		TEST(so_does_one_in_the_middle_of_gc),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
