// SPDX-License-Identifier: GPL-2.0
/* Saved states: what other releases may write, what is refused, and taking a drive's place. */
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "records.h"

#define SMALL	"capacity=8M channels=2 planes=2 pages_per_block=12 sub_blocks=1 prefill=100 "

static struct rdssd_state state;
static struct rdssd_error err;

static void save(struct rdssd_model *m)
{
	free(state.bytes);
	expect(!rdssd_state_save(m, false, &state, &err));
}

static struct rdssd_model *load(const char *changes)
{
	struct rdssd_options opts = {};
	struct rdssd_loading how = { .changes = &opts };
	struct rdssd_model *m = NULL;

	expect(!rdssd_options_parse(&opts, changes, &err));
	if (rdssd_state_load(&state, &how, &m, &err)) {
		note("%s", err.text);
		exit(1);
	}
	return adopt(m);
}

static bool is_refused(const char *cause)
{
	struct rdssd_model *m = NULL;
	int error = rdssd_state_load(&state, NULL, &m, &err);

	rdssd_model_destroy(m);
	if (error == -EINVAL && strstr(err.text, cause))
		return true;
	note("wanted \"%s\", got \"%s\"", cause, error ? err.text : "a drive");
	return false;
}

static void put_text(const char *name, bool needed, const char *text)
{
	put_record(&state, name, needed, text, text ? strlen(text) : 0);
}

static void the_checksum_is_that_of_zlib(void)
{
	struct rdssd_frame frame = {};
	u32 chain = 0;

	rdssd_frame_seal(&frame, 0x34333231, &chain);
	expect_eq(chain, 0xb6020b3eU);
	expect(!memcmp(frame.unit, "1234", 4));
}

static void a_cut_or_a_changed_bit_is_noticed_anywhere(void)
{
	size_t size;

	save(drive(SMALL));
	for (size_t at = 0; at < state.size; at += at < 64 ? 1 : 61) {
		state.bytes[at] ^= 1 << at % 8;
		expect(is_refused(at < 8 ? "not a saved drive" : at / 8 == 2 ? "" : "checksum"));
		state.bytes[at] ^= 1 << at % 8;
	}
	for (size = state.size; state.size; state.size = state.size * 3 / 4)
		expect(state.size == size || is_refused("cut off"));
	expect(is_refused("empty"));
}

static void a_newer_state_is_refused_only_if_it_matters(void)
{
	save(drive(SMALL));
	put_text("setting.later", false, "on");
	put_text("counter.later", false, "\2");
	put_text("setting.profile", true, "later");
	expect_eq(load("")->cfg.capacity, 8 * MIB);

	put_text("setting.later", true, "on");
	expect(is_refused("needs setting.later, which this release does not know"));
	put_text("setting.later", true, NULL);
	put_text("block.later", true, "\2");
	expect(is_refused("needs block.later"));
	put_text("setting.reclaim_policy", true, "later");
	expect(is_refused("reclaim_policy: bad value \"later\""));
	state.bytes[12]++;
	reseal(&state);
	expect(is_refused("of version 2"));
}

/* Nor does the row of its profile matter. */
static void what_an_older_state_lacks_is_as_on_a_new_generic_drive(void)
{
	struct rdssd_model *m = drive(SMALL);
	struct rdssd_config generic = m->cfg;

	io(m, RDSSD_OP_READ, 0, MIB);
	set(m, "sense_ns", "777");
	save(m);
	put_text("setting.profile", true, "ssd-l");
	put_text("setting.sense_ns", true, NULL);
	put_text("counter.host_reads", false, NULL);
	put_text("order.free", false, NULL);
	m = load("");
	generic.profile = m->cfg.profile;
	expect(!strcmp(rdssd_profile(m->cfg.profile)->name, "ssd-l"));
	expect(!memcmp(&m->cfg, &generic, sizeof(generic)));
	expect_eq(counter(m, RDSSD_HOST_READS), 0);
	expect_eq(counter(m, RDSSD_HOST_READ_BYTES), MIB);
}

static void impossible_facts_are_refused(void)
{
	static const struct {
		const char *name;
		u32 index;
		u64 number;
		const char *cause;
	} cases[] = {
		{ "flash.stripes", 0, 99, "its settings make it" },
		{ "unit.address", 7, 2, "disagree" },
		{ "unit.address", 7, 1 << 20, "past the flash" },
		{ "unit.address", 7, 2 + 15 * 192, "counts are out of order" },
		{ "stripe.state", 0, RDSSD_STRIPE_FREE, "counts are out of order" },
		{ "stripe.state", 10, RDSSD_STRIPE_OPEN, "does not belong in order.full" },
		{ "stripe.state", 15, RDSSD_STRIPE_RETIRED, "more stripes are retired" },
		{ "stripe.use", 0, 4, "at most 3" },
		{ "stripe.written", 0, 193, "counts are out of order" },
		{ "stripe.cohorts", 1, 1, "at most 0" },
		{ "stream.0.stripe", 0, 1, "cannot write to stripe 0" },
		{ "block.programmed_s", 3, 1000, "in the future" },
		{ "block.rewrite", 3, RDSSD_BLOCK_COPYING, "nothing would do" },
		{ "wordline.reads", 5, 1, "more reads than its block" },
		{ "die.failed", 1, 1, "spare space" },
		{ "die.host_owed_ns", 0, BIT_ULL(63), "out of range" },
		{ "scrub.kind", 0, 1, "scrub makes no sense" },
		{ "move.stream", 0, 2, "move makes no sense" },
		{ "work.wear_cursor", 0, 16, "at most 15" },
		{ "work.pins", 0, 1, "too short" },
		{ "counter.gc_write_bytes", 0, 1, "do not add up" },
	};
	struct rdssd_model *m = drive(SMALL);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		size_t count;
		u64 *numbers;

		save(m);
		numbers = get_numbers(&state, cases[i].name, &count);
		numbers[cases[i].index] = cases[i].number;
		put_numbers(&state, cases[i].name, numbers, count);
		expect(is_refused(cases[i].cause));
		free(numbers);
	}
}

static void time_goes_on_where_it_stopped(void)
{
	struct rdssd_model *m = drive(SMALL "slc_buffer=1M slc_keep=0 spare_percent=100");
	struct rdssd_block_info info;

	set(m, "retention_days", "90");
	io(m, RDSSD_OP_WRITE, 0, 512 * KIB);
	next_done(m, 700 * NSEC_PER_MSEC);
	save(m);
	m = load("");
	next_done(m, 290 * NSEC_PER_MSEC);
	expect_eq(counter(m, RDSSD_FOLD_WRITE_BYTES), 0);
	next_done(m, 400 * NSEC_PER_MSEC);
	expect_eq(counter(m, RDSSD_FOLD_WRITE_BYTES), 512 * KIB);

	expect(!rdssd_model_hold(m, 5 * NSEC_PER_SEC, &err));
	next_done(m, 2400 * NSEC_PER_MSEC);
	save(m);
	expect_eq(load("")->core.due_ns[RDSSD_TIMER_HOLD], 3.0 * NSEC_PER_SEC);
	rdssd_model_block_info(load("temperature=50"), 20, &info);
	expect_eq(info.age_days, 90);
	m = load("retention_days=7");
	rdssd_model_block_info(m, rdssd_table_get(&m->ftl.l2p, 0) / m->geo.stripe_units * 4, &info);
	expect_eq(info.age_days, 7);
}

/* The most that reads can make of it: every wordline with a count of its own. */
static void a_500_gb_drive_that_was_only_read_takes_under_16_mb(void)
{
	struct rdssd_model *m = drive("capacity=native prefill=100");

	save(m);
	expect_range(state.size, 0, 32 * KIB);
	for (u32 i = 0; i < m->geo.stripes; i++)
		for (u32 j = 0; j < m->geo.wordlines * m->geo.stripe_blocks; j++)
			rdssd_wordline_disturb(&m->nand, &m->ftl.stripes[i].sb,
					       j % m->geo.stripe_blocks, j / m->geo.stripe_blocks,
					       random_below(m->cfg.reclaim_threshold));
	save(m);
	note("%zu bytes", state.size);
	expect_range(state.size, 4e6, 16e6);
}

static void a_successor_comes_to_hold_what_the_drive_does(void)
{
	struct rdssd_model *m = drive(SMALL "prefill=50 prefill_pattern=random");
	enum rdssd_holding wanted[2048];
	u32 unit, units;

	for (unit = 0; unit < ARRAY_SIZE(wanted); unit++)
		wanted[unit] = unit < 1024 ? RDSSD_HOLDS_DATA : RDSSD_HOLDS_NOTHING;
	for (u32 i = 0; i < 300; i++) {
		struct rdssd_range range = { random_below(1900), 1 + random_below(148) };
		enum rdssd_holding holding = random_below(3);

		expect(!rdssd_state_impose(m, range, holding, NULL, &err));
		while (range.units--)
			wanted[range.first_unit++] = holding;
	}
	for (unit = 0; unit < ARRAY_SIZE(wanted); unit += units) {
		enum rdssd_holding holding;

		units = ARRAY_SIZE(wanted) - unit;
		holding = rdssd_model_holding(m, unit, &units);
		for (u32 i = unit; i < unit + units; i++)
			if (!expect_eq(holding, wanted[i]) ||
			    !expect_eq(is_lost(m, i), holding == RDSSD_HOLDS_LOST))
				return;
	}
	expect(counter(m, RDSSD_GC_WRITE_BYTES) && invariants_hold(m));
}

int main(void)
{
	static const struct test tests[] = {
		TEST(the_checksum_is_that_of_zlib),
		TEST(a_cut_or_a_changed_bit_is_noticed_anywhere),
		TEST(a_newer_state_is_refused_only_if_it_matters),
		TEST(what_an_older_state_lacks_is_as_on_a_new_generic_drive),
		TEST(impossible_facts_are_refused),
		TEST(time_goes_on_where_it_stopped),
		TEST(a_500_gb_drive_that_was_only_read_takes_under_16_mb),
		TEST(a_successor_comes_to_hold_what_the_drive_does),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
