// SPDX-License-Identifier: GPL-2.0
/* What the drive offers a policy, and what the baselines make of it. */
#include <string.h>

#include "harness.h"
#include "policy/state.h"

/* Stripes of 48M, and as many as there are streams to spare. */
#define SMALL	"capacity=384M pages_per_block=96 prefill=100 spare_percent=150 "
#define TYPES	"page_type_percent=100 "

static struct {
	u64 asked_units, moved_bytes, moves, erases, erased_reads;
	struct rdssd_stripe *victim;
} seen;

/* Put @policy in force, until a setting changes. */
static struct rdssd_model *under(const struct rdssd_policy *policy, struct rdssd_model *m)
{
	seen = (typeof(seen)){};
	m->bg.policy = policy;
	rdssd_grant_streams(&m->bg);
	return m;
}

static struct rdssd_place place_of(struct rdssd_model *m, u32 unit)
{
	return rdssd_locate(&m->ftl, rdssd_table_get(&m->ftl.l2p, unit));
}

static bool is_in_flash(struct rdssd_model *m, u32 unit)
{
	return place_of(m, unit).offset < place_of(m, unit).stripe->durable;
}

static void hammer(struct rdssd_model *m, u64 offset, u32 reads)
{
	run_load(m, (struct load){
		.offset = offset, .size = 4 * KIB, .bs = 4 * KIB, .depth = 1,
		.total = reads * 4 * KIB,
	});
	settle(m);
}

static u32 drift(struct rdssd_model *m, u32 row)
{
	struct rdssd_reading reading;

	rdssd_page_read(&m->nand, &m->ftl.stripes->sb, 0, row, &reading);
	return reading.errors - m->ftl.stripes->sb.blocks->rest_errors;
}

static void page_types_differ_in_errors_as_in_senses(void)
{
	const char *even = SMALL "wordline_variation=0 block_variation=0 retention_days=200";
	u32 alike = drift(drive("%s", even), 0);
	struct rdssd_model *m = drive("%s", even);

	expect_eq(drift(m, 1), alike);
	m = drive("%s " TYPES, even);
	expect_near(drift(m, 1), 1.5 * drift(m, 0), 9);
	expect_near(drift(m, 0) + drift(m, 1) + drift(m, 2), 3 * alike, 20);
	for (u32 row = 0; row < 6; row++)
		expect_eq(!!io(m, RDSSD_OP_READ, row * 512 * KIB, 4 * KIB)->retry_steps,
			  row % 3 == 1);
}

/* Runs of three units take turns between the usual stream and two others. */
static u32 deal_write(struct rdssd_model *m, const struct rdssd_request *req, u32 unit, u32 *units)
{
	*units = min(*units, 3 - unit % 3);
	seen.asked_units += *units;
	return unit / 3 % 3 ? RDSSD_STREAM_OWN + unit / 3 % 3 - 1 : RDSSD_STREAM_HOST;
}

static const struct rdssd_policy dealer = { .streams = 2, .place_write = deal_write };

static void writes_go_where_the_policy_says_and_it_is_asked_once(void)
{
	struct rdssd_model *m = under(&dealer, drive(SMALL "write_buffer=256K"));

	run_load(m, (struct load){ .op = RDSSD_OP_WRITE, .size = 9 * MIB, .bs = MIB, .depth = 4 });
	expect_eq(seen.asked_units, 9 * 256);
	for (u32 unit = 0; unit < 9 * 256; unit++)
		for (u32 other = 0; other < 3; other++)
			expect_eq(place_of(m, unit).stripe == place_of(m, 3 * other).stripe,
				  unit / 3 % 3 == other);
	expect_eq(counter(m, RDSSD_MISPLACED_BYTES), 0);

	set(m, "reclaim_policy", "baseline");
	settle(m);
	expect(place_of(m, 3).stripe->state == RDSSD_STRIPE_FULL && invariants_hold(m));
}

/* A power cut undoes the writes beyond rdssd_model_programmed(), so all others must be safe. */
static void streams_leave_the_buffer_in_one_order(void)
{
	struct rdssd_model *m = under(&dealer, drive(SMALL "write_buffer=1M"));
	static u64 sequence[2000];

	for (u32 i = 0; i < ARRAY_SIZE(sequence); i++) {
		/* One unit for each of the policy's streams, and then none for a long time. */
		u32 unit = 9 * i + (i < 3 ? 3 * i : 0), safe = 0;

		sequence[i] = io(m, RDSSD_OP_WRITE, unit * 4 * KIB, 4 * KIB)->sequence;
		while (safe <= i && sequence[safe] <= rdssd_model_programmed(m))
			safe++;
		expect(i + 1 - safe <= 256);
		for (u32 j = 0; j < safe; j += j < 3 ? 1 : 97)
			expect(is_in_flash(m, 9 * j + (j < 3 ? 3 * j : 0)));
	}
	io(m, RDSSD_OP_WRITE, 0, 36 * KIB);
	expect(!is_in_flash(m, 3) && !is_in_flash(m, 6));
	io(m, RDSSD_OP_FLUSH, 0, 0);
	expect(is_in_flash(m, 0) && is_in_flash(m, 3) && is_in_flash(m, 6));
}

static void streams_need_spare_stripes_and_the_lack_is_counted(void)
{
	struct rdssd_model *m = under(&dealer, drive(SMALL "spare_percent=1"));

	io(m, RDSSD_OP_WRITE, 0, 36 * KIB);
	expect_eq(counter(m, RDSSD_MISPLACED_BYTES), 24 * KIB);
	io(m, RDSSD_OP_DISCARD, 96 * MIB, 48 * MIB);
	io(m, RDSSD_OP_FLUSH, 0, 0);
	io(m, RDSSD_OP_WRITE, 0, 36 * KIB);
	expect_eq(counter(m, RDSSD_MISPLACED_BYTES), 36 * KIB);
}

static u32 keep_apart(struct rdssd_model *m, const struct rdssd_move *move,
		      const struct rdssd_page *from, u32 unit, u32 units)
{
	seen.asked_units += units;
	return RDSSD_STREAM_OWN + from->type % 2;
}

/* Greedy would take one that is all garbage. */
static struct rdssd_stripe *own_victim(struct rdssd_model *m, struct rdssd_stripe *usual)
{
	return seen.victim;
}

static void count_move(struct rdssd_model *m, const struct rdssd_move_event *event)
{
	seen.moves++;
	seen.moved_bytes += event->moved_bytes;
}

static void count_erase(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column)
{
	seen.erases++;
	seen.erased_reads += stripe->sb.blocks[column].reads;
}

static void a_policy_steers_gc_and_hears_of_moves_and_erases(void)
{
	static const struct rdssd_policy watcher = {
		.streams = 2, .place_moved = keep_apart, .victim = own_victim,
		.moved = count_move, .erased = count_erase,
	};
	struct rdssd_model *m = under(&watcher, drive(SMALL));
	u32 last = m->geo.user_units - 1, row = m->geo.row_units;

	seen.victim = place_of(m, last).stripe;
	io(m, RDSSD_OP_DISCARD, 336 * MIB, 16 * KIB);
	hammer(m, 383 * MIB, 7);
	while (!seen.moves)
		io(m, RDSSD_OP_WRITE, 0, MIB);
	expect_eq(seen.moved_bytes, 48 * MIB - 16 * KIB);
	expect_eq(seen.asked_units * 4 * KIB, seen.moved_bytes);
	expect(place_of(m, last).stripe != place_of(m, last - row).stripe);
	expect(place_of(m, last).stripe == place_of(m, last - 2 * row).stripe);

	seen.victim = NULL;
	hammer(m, 200 * MIB, 5);
	rdssd_model_reclaim(m, 200 * 256, 1);
	settle(m);
	expect_eq(seen.erased_reads, 12);
	expect_eq(seen.erases, counter(m, RDSSD_ERASED_BLOCKS));
	expect_eq(seen.moved_bytes,
		  counter(m, RDSSD_GC_WRITE_BYTES) + counter(m, RDSSD_RECLAIM_WRITE_BYTES));
}

static void a_block_has_state_until_it_is_erased(void)
{
	struct rdssd_model *m = drive(SMALL);
	u8 *first = rdssd_policy_block(m, &rdssd_oracle_policy, m->ftl.stripes, 0);
	u8 *second = rdssd_policy_block(m, &rdssd_oracle_policy, m->ftl.stripes, 1);

	*first = 1;
	*second = 1;
	expect(!*(u8 *)rdssd_policy_block(m, &rdssd_page_type_policy, m->ftl.stripes, 0));
	rdssd_rewrite_block(&m->bg, m->ftl.stripes, 0, RDSSD_CAUSE_RECLAIM);
	settle(m);
	expect(!*first && *second);
	run_load(m, (struct load){
		.op = RDSSD_OP_WRITE, .size = 384 * MIB, .bs = MIB, .depth = 4, .total = 768 * MIB,
	});
	expect(!*second);
}

static bool beside_the_third(struct rdssd_model *m, const struct rdssd_page *page)
{
	return page->wordline == 1 || page->wordline == 3;
}

static void no_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
		      const struct rdssd_block *block, struct rdssd_limits *limits)
{
	*limits = (struct rdssd_limits){ U64_MAX, U64_MAX, U32_MAX };
}

static const struct rdssd_policy migrator = { .select = beside_the_third, .limits = no_limits };

/* Garbage beside a hammered page is no reason to rewrite, and hides no danger further off. */
static void a_migration_moves_what_is_selected_and_the_rest_stays_safe(void)
{
	struct rdssd_model *m = under(&migrator, drive(SMALL "disturb_scale=1000"));

	expect(rdssd_sift_block(&m->bg, m->ftl.stripes, 0));
	hammer(m, 12 * MIB, 400);
	expect_eq(counter(m, RDSSD_NAND_WRITE_BYTES), 24 * 16 * KIB);
	expect(place_of(m, 6 * 256).stripe != m->ftl.stripes);
	expect(place_of(m, 6 * 256 + 4).stripe == m->ftl.stripes);
	for (u32 i = 0; i < 30; i++) {
		hammer(m, 12 * MIB, 50);
		io(m, RDSSD_OP_READ, 36 * MIB, 12 * MIB);
	}
	expect(counter(m, RDSSD_RECLAIMED_BLOCKS) && !counter(m, RDSSD_RESCUED_READS));
}

static void an_emptied_stripe_is_erased_and_a_migration_without_room_rewrites(void)
{
	static const struct rdssd_policy all = {};
	struct rdssd_model *m = under(&all, drive(SMALL));

	for (u32 column = 0; column < 32; column++)
		rdssd_sift_block(&m->bg, m->ftl.stripes, column);
	settle(m);
	expect_eq(m->ftl.stripes->state, RDSSD_STRIPE_FREE);
	expect_eq(counter(m, RDSSD_RECLAIMED_BLOCKS), 32);

	m = under(&all, drive(SMALL));
	m->ftl.bad.stripes_owed = m->ftl.nr_free - RDSSD_RESERVED_STRIPES;
	settle(m);
	rdssd_wake(&m->core);
	settle(m);
	rdssd_sift_block(&m->bg, m->ftl.stripes, 5);
	settle(m);
	expect_eq(counter(m, RDSSD_RECLAIMED_BLOCKS), 1);
	expect(place_of(m, 20).stripe == m->ftl.stripes);
}

static void migrations_get_their_turn_under_steady_gc(void)
{
	struct rdssd_model *m = drive(SMALL "pages_per_block=24 prefill_pattern=random");
	struct load writes = {
		.op = RDSSD_OP_WRITE, .random = true, .size = 384 * MIB, .bs = 16 * KIB,
		.depth = 64, .total = 64 * MIB,
	};

	run_load(under(&migrator, m), writes);
	expect(rdssd_gc_runs(&m->bg));
	rdssd_sift_block(&m->bg, list_entry(m->ftl.by_use->prev->prev->prev->prev,
					    struct rdssd_stripe, by_use), 0);
	run_load(m, writes);
	expect(counter(m, RDSSD_RECLAIM_WRITE_BYTES));
}

static size_t fact_bytes(const struct rdssd_fact *fact)
{
	size_t bytes = 0;

	for (; fact && fact->name; fact++)
		bytes += fact->width * fact->count;
	return bytes;
}

static void the_shipped_policies_save_all_their_state(void)
{
	/* A user's policy need not. */
	static const struct rdssd_policy *const shipped[] = {
		&rdssd_adaptive_policy, &rdssd_cocktail_policy, &rdssd_hot_spread_policy,
		&rdssd_oracle_policy, &rdssd_page_type_policy, &rdssd_proactive_policy,
		&rdssd_progressive_policy, &rdssd_wordline_policy,
	};

	for (u32 i = 0; i < ARRAY_SIZE(shipped); i++) {
		expect_eq(fact_bytes(shipped[i]->facts), shipped[i]->state_bytes);
		expect_eq(fact_bytes(shipped[i]->stripe_facts), shipped[i]->stripe_bytes);
		expect_eq(fact_bytes(shipped[i]->block_facts), shipped[i]->block_bytes);
	}
}

static void pass_over_stripe(struct rdssd_model *m, u32 passes)
{
	rdssd_model_disturb(m, 0, m->geo.stripe_units, passes - 1);
	io(m, RDSSD_OP_READ, 0, 48 * MIB);
	settle(m);
}

static void page_type_moves_the_frail_third_and_the_rest_later(void)
{
	struct rdssd_model *m = drive(SMALL TYPES "reclaim_policy=page-type");

	set(m, "reclaim_threshold", "9600");
	pass_over_stripe(m, 100);
	expect_eq(counter(m, RDSSD_RECLAIM_WRITE_BYTES), 16 * MIB);
	for (u32 row = 0; row < 96; row++)
		expect_eq(place_of(m, row * 128).stripe != m->ftl.stripes, row % 3 == 1);
	pass_over_stripe(m, 70);
	expect_eq(counter(m, RDSSD_RECLAIMED_BLOCKS), 0);
	pass_over_stripe(m, 6);
	expect_eq(counter(m, RDSSD_RECLAIMED_BLOCKS), 32);
}

/* The blocks that hold the 12 pages which one wordline of one block had. */
static u32 blocks_of_wordline(struct rdssd_model *m, u32 first_row)
{
	static bool holds[1024];
	u32 count = 0;

	memset(holds, 0, sizeof(holds));
	for (u32 row = first_row; row < first_row + 12; row++) {
		struct rdssd_place place = place_of(m, row * 128);
		u32 block = place.stripe->sb.index * 32 + place.offset % 128 / 4;

		count += !holds[block];
		holds[block] = true;
	}
	return count;
}

static void hot_spread_moves_only_hot_pages_and_cocktail_mixes_all(void)
{
	struct rdssd_model *m = drive(SMALL "reclaim_policy=hot-spread reclaim_threshold=1000");

	hammer(m, 12 * MIB, 600);
	expect_eq(counter(m, RDSSD_RECLAIM_WRITE_BYTES), 12 * 16 * KIB);
	expect_eq(blocks_of_wordline(m, 24), 12);
	expect_eq(blocks_of_wordline(m, 36), 1);

	m = drive(SMALL "reclaim_policy=cocktail reclaim_threshold=1000");
	hammer(m, 12 * MIB, 1100);
	expect_eq(counter(m, RDSSD_RECLAIM_WRITE_BYTES), 96 * 16 * KIB);
	expect_eq(blocks_of_wordline(m, 24), 12);
	for (u32 row = 24; row < 28; row++)
		expect_eq(place_of(m, row * 128).stripe->valid, 24 * 4);
}

/* A hot spot and a hot range among writes, on a drive that is short of room. */
static void no_policy_lets_a_random_read_fail(void)
{
	const char *tiny = "capacity=48M pages_per_block=24 channels=2 disturb_scale=300";

	for (u32 i = 0; rdssd_policy(i); i++) {
		struct rdssd_model *m = drive(SMALL TYPES "%s", tiny);

		set(m, "reclaim_policy", rdssd_policy(i)->name);
		for (u32 round = 0; round < 60; round++) {
			u64 size = 4 * KIB << random_below(12);

			run_load(m, (struct load){
				.op = round % 4 ? RDSSD_OP_READ : RDSSD_OP_WRITE, .random = true,
				.offset = random_below(3) * 5 * MIB, .size = size, .bs = 4 * KIB,
				.depth = 1 + random_below(8), .total = 4 * MIB,
			});
			io(m, RDSSD_OP_READ, 0, 18 * MIB);
		}
		if (!expect(counter(m, RDSSD_RECLAIM_WRITE_BYTES) && invariants_hold(m)) ||
		    !expect(!counter(m, RDSSD_UNCORRECTABLE_READS)) ||
		    !expect_eq(counter(m, RDSSD_RESCUED_READS), 0))
			note("under %s", rdssd_policy(i)->name);
	}
}

int main(void)
{
	static const struct test tests[] = {
		TEST(page_types_differ_in_errors_as_in_senses),
		TEST(writes_go_where_the_policy_says_and_it_is_asked_once),
		TEST(streams_leave_the_buffer_in_one_order),
		TEST(streams_need_spare_stripes_and_the_lack_is_counted),
		TEST(a_policy_steers_gc_and_hears_of_moves_and_erases),
		TEST(a_block_has_state_until_it_is_erased),
		TEST(a_migration_moves_what_is_selected_and_the_rest_stays_safe),
		TEST(an_emptied_stripe_is_erased_and_a_migration_without_room_rewrites),
		TEST(migrations_get_their_turn_under_steady_gc),
		TEST(the_shipped_policies_save_all_their_state),
		TEST(page_type_moves_the_frail_third_and_the_rest_later),
		TEST(hot_spread_moves_only_hot_pages_and_cocktail_mixes_all),
		TEST(no_policy_lets_a_random_read_fail),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
