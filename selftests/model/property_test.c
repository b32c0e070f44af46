// SPDX-License-Identifier: GPL-2.0
/*
 * Random requests and settings on small random drives, against a plain map of
 * which units hold data. RDSSD_SEEDS=N tries more drives.
 */
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#define DEPTH		12
#define REQUESTS	2500
#define MAX_UNITS	4096

struct run {
	struct rdssd_model *m;
	struct rdssd_request reqs[DEPTH];
	bool out[DEPTH];
	bool mapped[MAX_UNITS], lost[MAX_UNITS];
	bool refused[DEPTH];
	bool unprotected;	/* at some time since the last comparison with the reference */
	u64 digest;
};

/* Answers at random, and not always with something that it may have. */
static bool wild_reclaim(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			 u32 wordline, const struct rdssd_reading *reading)
{
	return random_below(2) && rdssd_sift_block(&m->bg, stripe, column);
}

static bool wild_select(struct rdssd_model *m, const struct rdssd_page *page)
{
	return expect(rdssd_page_valid(&m->ftl, page)) && random_below(2);
}

static u32 wild_write(struct rdssd_model *m, const struct rdssd_request *req, u32 unit, u32 *units)
{
	*units = random_below(*units + 2);
	return random_below(RDSSD_STREAM_OWN + 5);
}

static u32 wild_move(struct rdssd_model *m, const struct rdssd_move *move,
		     const struct rdssd_page *from, u32 unit, u32 units)
{
	struct rdssd_place place = rdssd_locate(&m->ftl, rdssd_table_get(&m->ftl.l2p, unit));

	expect(place.stripe == from->stripe && place.row == from->row);
	expect_eq(place.offset % m->geo.row_units / m->geo.page_units, from->column);
	return random_below(RDSSD_STREAM_OWN + 5);
}

static struct rdssd_stripe *wild_victim(struct rdssd_model *m, struct rdssd_stripe *usual)
{
	return random_below(9) ? &m->ftl.stripes[random_below(m->geo.stripes)] : NULL;
}

static const struct rdssd_policy wild = {
	.name = "wild",
	.streams = 4,
	.reclaim = wild_reclaim,
	.select = wild_select,
	.place_write = wild_write,
	.place_moved = wild_move,
	.victim = wild_victim,
};

static const char *one_of(const char *words)
{
	static char picked[32][40];
	static u32 next;
	char *word = picked[next++ % ARRAY_SIZE(picked)];
	u32 count = 1, i;

	for (i = 0; words[i]; i++)
		count += words[i] == ' ';
	for (i = random_below(count); i; i--)
		words = strchr(words, ' ') + 1;
	snprintf(word, sizeof(*picked), "%.*s", (int)strcspn(words, " "), words);
	return word;
}

static struct rdssd_model *random_drive(u64 seed)
{
	static const char *const choices[][2] = {
		{ "prefill", "0 37 100" }, { "spare_percent", "1 7 50 200" },
		{ "channels", "1 2 3" }, { "dies_per_channel", "1 2" }, { "planes", "1 2 3 4" },
		{ "pages_per_block", "4 7 12 24" }, { "page_size", "4K 8K 16K" },
		{ "bits_per_cell", "1 2 3 4" }, { "sub_blocks", "1 2" },
		{ "write_buffer", "64K 1M" }, { "map_cache", "0 0 4K 8K" },
		{ "promote_bits", "1 2" }, { "patrol_reads", "0 0 50" },
		{ "voltage_cache", "0 1M" }, { "weak_percent", "0 30" }, { "reclaim_depth", "1 4" },
		{ "prefill_pattern", "sequential random" }, { "max_commands", "1 5 512" },
		{ "command_size", "4K 128K" }, { "buffer_protected", "off off on" },
		{ "page_type_percent", "0 100 200" },
	};
	char chosen[1024], *end = chosen;

	for (size_t i = 0; i < ARRAY_SIZE(choices); i++)
		end += sprintf(end, "%s=%s ", choices[i][0], one_of(choices[i][1]));
	return drive("seed=%llu capacity=%lluK patrol_senses=2 slc_idle_ms=1 %s%s", seed,
		     1024 + 4 * random_below(MAX_UNITS - 256), chosen,
		     random_below(3) ? "" : "slc_buffer=2M slc_keep=1M");
}

static void change_a_setting(struct rdssd_model *m)
{
	static const char *const choices[][2] = {
		{ "gc_policy", "greedy cost-benefit" }, { "gc_share", "1 50 99" },
		{ "wear_gap", "0 1 5" }, { "reclaim_threshold", "0 30 500" },
		{ "reclaim_stress", "0 200" }, { "reclaim_unit", "block stripe" },
		{ "reclaim_share", "1 50 100" }, { "patrol_share", "1 100" },
		{ "disturb_scale", "1 1 100 100000" }, { "protection", "on off on 1" },
		{ "retry_scheme", "regular pr2 ar2 pnar2 none" }, { "voltage_reuse", "on off" },
		{ "retention_days", "0 0 400 36500" }, { "pe_cycles", "0 0 3000 100000" },
		{ "refresh_days", "0 0 300" }, { "temperature", "0 30 100" },
		{ "max_suspends", "0 4" }, { "cache_read", "on off" },
		{ "independent_planes", "on off" }, { "slc_buffer", "1M 8M" },
		{ "slc_keeps", "newest oldest most-read" }, { "promote_reads", "0 20" },
		{ "promote_size", "4K 256K" }, { "promote_limit", "1M 1G" },
		{ "isolation", "off cgroup cgroup" }, { "disturb_reads", "300 440000" },
		{ "map_rewrite_reads", "0 100" }, { "firmware_ns", "0 1000 50000" },
		{ "read_faults", "0 10000" }, { "program_faults", "0 0 1000" },
		{ "erase_faults", "0 0 3000" }, { "slc_full_percent", "0 50 100" },
		{ "arbitration", "in-order reads-first writes-first" }, { "write_share",
			"1 50 99" },
		{ "suspend_writes", "on off" }, { "sense_planes", "1 8" },
		{ "patrol_final_senses", "0 2" },
	};
	u32 i = random_below(ARRAY_SIZE(choices) + 2);
	u32 policies = 0;

	while (rdssd_policy(policies))
		policies++;
	if (i < ARRAY_SIZE(choices))
		set(m, choices[i][0], one_of(choices[i][1]));
	else
		set(m, "reclaim_policy", rdssd_policy(random_below(policies))->name);
}

static void control(struct rdssd_model *m)
{
	u32 unit = random_below(m->geo.user_units);
	struct rdssd_range pins[RDSSD_MAX_PINS];
	struct rdssd_error err;

	switch (random_below(6)) {
	case 0:
		rdssd_model_disturb(m, unit, 64, random_below(9000));
		break;
	case 1:
		rdssd_model_reclaim(m, unit, 500);
		break;
	case 2:
		expect(!rdssd_model_hold(m, random_below(20) * NSEC_PER_MSEC, &err));
		break;
	case 3:
		if (rdssd_model_pins(m, pins))
			expect(!rdssd_model_unpin(m, pins->first_unit, pins->units, &err));
		break;
	default:
		rdssd_model_pin(m, unit / 8, 1 + random_below(100), &err);
	}
}

static bool overlaps_a_change(const struct run *run, const struct rdssd_request *req)
{
	u32 i;

	for (i = 0; i < DEPTH; i++) {
		const struct rdssd_request *other = &run->reqs[i];

		if (run->out[i] && other->op != RDSSD_OP_READ &&
		    other->offset_bytes < req->offset_bytes + req->length_bytes + 4096 &&
		    req->offset_bytes < other->offset_bytes + other->length_bytes + 4096)
			return true;
	}
	return false;
}

static void submit_random(struct run *run, u32 index)
{
	static const enum rdssd_op ops[] = {
		RDSSD_OP_READ, RDSSD_OP_READ, RDSSD_OP_READ, RDSSD_OP_READ, RDSSD_OP_READ,
		RDSSD_OP_WRITE, RDSSD_OP_WRITE, RDSSD_OP_WRITE, RDSSD_OP_WRITE, RDSSD_OP_WRITE,
		RDSSD_OP_FLUSH, RDSSD_OP_DISCARD, RDSSD_OP_WRITE_ZEROES,
	};
	struct rdssd_request *req = &run->reqs[index];
	u64 sectors = run->m->cfg.capacity / 512;
	u64 first = random_below(random_below(2) ? sectors : 512);
	u64 count = 1 + random_below(random_below(8) ? 32 : 1024);

	*req = (struct rdssd_request){
		.op = ops[random_below(ARRAY_SIZE(ops))],
		.fua = !random_below(10),
		.offset_bytes = first * 512,
		.length_bytes = min(count, sectors - first) * 512,
		.tenant = random_below(40),
		.arrival_ns = run->m->core.now_ns + (random_below(4) ? 0 : random_below(300000)),
	};
	/* Which of two overlapping changes wins is not defined. */
	if (overlaps_a_change(run, req))
		req->op = RDSSD_OP_READ;
	run->out[index] = true;
	rdssd_model_submit(run->m, req);
	run->refused[index] = req->status && req->op != RDSSD_OP_READ;
}

static void complete(struct run *run, const struct rdssd_request *req)
{
	u64 end = req->offset_bytes + req->length_bytes;
	u64 unit;

	run->out[req - run->reqs] = false;
	run->digest = run->digest * 1000003 + req->done_ns + (req - run->reqs);
	expect(req->done_ns >= req->arrival_ns && req->done_ns == run->m->core.now_ns);
	expect(req->flash_ns + req->retry_ns + req->internal_ns <= latency(req));
	if (run->refused[req - run->reqs]) {
		expect(req->status == -EROFS && run->m->ftl.bad.read_only);
		return;
	}
	expect(!req->status || (req->status == -ENODATA && req->op == RDSSD_OP_READ));

	if (req->op != RDSSD_OP_READ && req->op != RDSSD_OP_FLUSH)
		for (unit = DIV_ROUND_UP(req->offset_bytes, 4096); unit < end / 4096; unit++)
			run->lost[unit] = false;
	if (req->op == RDSSD_OP_WRITE)
		for (unit = req->offset_bytes / 4096; unit * 4096 < end; unit++)
			run->mapped[unit] = true;
	else if (req->op == RDSSD_OP_DISCARD || req->op == RDSSD_OP_WRITE_ZEROES)
		for (unit = DIV_ROUND_UP(req->offset_bytes, 4096); unit < end / 4096; unit++)
			run->mapped[unit] = false;
}

/* Wait for one request, and see that it is not done before the model said it could be. */
static bool complete_one(struct run *run)
{
	struct rdssd_request *req;
	u64 wake_ns;

	do {
		fill_table_pool(run->m);
		wake_ns = rdssd_model_next_wake(run->m);
		if (!expect(wake_ns != RDSSD_NEVER))
			return false;
		req = next_done(run->m, wake_ns);
	} while (!req);
	complete(run, req);
	return expect(req->done_ns >= wake_ns);
}

static bool agrees_with_reference(struct run *run)
{
	u32 unit;

	while (memchr(run->out, true, DEPTH))
		if (!complete_one(run))
			return false;
	/* Without protection, a copy loses what cannot be decoded. That too must then stay lost. */
	for (unit = 0; run->unprotected && unit < run->m->geo.user_units; unit++)
		run->lost[unit] |= run->mapped[unit] && is_lost(run->m, unit);
	run->unprotected = !run->m->cfg.protection;
	for (unit = 0; unit < run->m->geo.user_units; unit++)
		if (!expect_eq(rdssd_table_get(&run->m->ftl.l2p, unit) != RDSSD_UNMAPPED,
			       run->mapped[unit]) ||
		    !expect_eq(is_lost(run->m, unit), run->lost[unit]))
			return false;
	return true;
}

/* With no request under way. What is lost now must stay so, and nothing else become so. */
static void lose_data(struct run *run)
{
	struct rdssd_model *m = run->m;
	u32 unit = random_below(m->geo.user_units), count;
	struct rdssd_error err;

	fill_table_pool(m);
	for (count = rdssd_model_corrupt(m, unit, random_below(40)); count; count--, unit++) {
		run->lost[unit] = true;
		run->mapped[unit] = true;
	}
	if (!rdssd_model_fail_die(m, random_below(m->geo.dies), &err))
		for (unit = 0; unit < m->geo.user_units; unit++)
			run->lost[unit] |= is_lost(m, unit);
}

/* Returns a digest of the completions, or 0 after a failure. Without a @policy, they take turns. */
static u64 run_seed(u64 seed, const struct rdssd_policy *policy)
{
	static struct run run;
	bool *idle;
	u32 i;

	seed_random(seed);
	run = (struct run){ .m = random_drive(seed) };
	memset(run.mapped, true, run.m->geo.user_units * run.m->cfg.prefill / 100);
	if (policy)
		set(run.m, "reclaim_threshold", "30");
	for (i = 1; i <= REQUESTS; i++) {
		run.m->bg.policy = policy ?: run.m->bg.policy;
		while (!(idle = memchr(run.out, false, DEPTH)))
			if (!complete_one(&run))
				return 0;
		submit_random(&run, idle - run.out);
		if (!random_below(25))
			change_a_setting(run.m);
		run.unprotected |= !run.m->cfg.protection;
		run.m->bg.policy = policy ?: run.m->bg.policy;
		if (!random_below(60))
			control(run.m);
		if (i % 20 == 0 && !expect(invariants_hold(run.m)))
			return 0;
		if (i % 250 == 0 && !agrees_with_reference(&run))
			return 0;
		/* Saved with requests in flight; and without, to go on from there. */
		if (i % 500 == 125)
			rdssd_model_destroy(copy_by_saving(run.m));
		if (i % 500 == 250)
			run.m = adopt(copy_by_saving(run.m));
		if (i % 500 == 0 && seed % 2)
			lose_data(&run);
	}
	/* Left alone, the drive comes to rest. */
	set(run.m, "refresh_days", "0");
	run.m->bg.policy = policy ?: run.m->bg.policy;
	next_done(run.m, run.m->core.now_ns + 600ULL * NSEC_PER_SEC);
	if (!expect(rdssd_model_next_wake(run.m) == RDSSD_NEVER) || !agrees_with_reference(&run))
		return 0;
	return run.digest;
}

/* One in @divisor of the seeds. */
static void run_seeds(const struct rdssd_policy *policy, u32 first, u32 divisor)
{
	u64 seeds = getenv("RDSSD_SEEDS") ? atol(getenv("RDSSD_SEEDS")) : 60;
	u64 seed;

	for (seed = first; seed < first + DIV_ROUND_UP(seeds, divisor); seed++) {
		if (!run_seed(seed, policy)) {
			note("seed %llu, %s", seed, policy ? policy->name : "all policies");
			return;
		}
	}
}

static void the_model_agrees_with_a_plain_map(void)
{
	run_seeds(NULL, 1, 1);
}

static void so_it_does_under_each_policy(void)
{
	for (u32 i = 1; rdssd_policy(i); i++)
		run_seeds(rdssd_policy(i), 100 * i, 20);
}

static void so_it_does_whatever_a_policy_answers(void)
{
	run_seeds(&wild, 1, 4);
}

static void the_same_input_gives_the_same_completions(void)
{
	u64 first = run_seed(1000, NULL);

	expect(first == run_seed(1000, NULL));
	expect(first != run_seed(1001, NULL));
}

int main(void)
{
	static const struct test tests[] = {
		TEST(the_model_agrees_with_a_plain_map),
		TEST(so_it_does_under_each_policy),
		TEST(so_it_does_whatever_a_policy_answers),
		TEST(the_same_input_gives_the_same_completions),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
