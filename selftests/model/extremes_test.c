// SPDX-License-Identifier: GPL-2.0
/*
 * Every setting at both ends of its range. The model is built for this test
 * with checks of unsigned overflow and truncation, and calls the hook below in
 * each basic block, which measures the work of a step without a clock.
 */
#include <stdlib.h>
#include <string.h>

#include "harness.h"

/* Basic blocks in one call of the model: a few for each wordline of the largest stripe. */
#define MOST_WORK	(24 * 262144)
#define EVENTS		2000

#define REMEDIES \
	"retry_scheme=pnar2 voltage_reuse=on refresh_days=9 isolation=cgroup reclaim_policy=wordline "
#define MECHANISMS \
	"slc_buffer=8M promote_reads=9 patrol_reads=70000 map_cache=4K weak_percent=50"

/* Drives on which one setting at a time goes to its ends. */
static const char *const bases[] = {
	"capacity=64M pages_per_block=24 prefill=100 retention_days=3000",
	"capacity=64M pages_per_block=24 prefill=50 disturb_scale=50000 disturb_ceiling=200 "
	REMEDIES MECHANISMS,
};

/* The largest stripes, on which every policy is tried. */
static const char *const giants[] = {
	"bits_per_cell=1 sub_blocks=1 pages_per_block=16384 channels=4",
	"planes=8 page_size=32K channels=32 dies_per_channel=4 pages_per_block=3072",
	"planes=1 channels=32 dies_per_channel=32 pages_per_block=4 page_size=4K",
};

static u64 work, most_work;

void __sanitizer_cov_trace_pc(void)
{
	work++;
}

static void end_step(void)
{
	most_work = max(most_work, work);
	work = 0;
}

static void run_events(struct rdssd_model *m, u32 events)
{
	for (; events && rdssd_model_next_event(m) != RDSSD_NEVER; events--) {
		u32 budget = 1;

		fill_table_pool(m);
		rdssd_model_run(m, RDSSD_NEVER, &budget);
		end_step();
	}
}

/* Reads of disturbed flash, among writes, a discard and a flush. */
static void exercise(struct rdssd_model *m, const char *what, u32 events)
{
	static const enum rdssd_op ops[] = {
		RDSSD_OP_READ, RDSSD_OP_WRITE, RDSSD_OP_READ, RDSSD_OP_DISCARD, RDSSD_OP_READ,
		RDSSD_OP_WRITE_ZEROES, RDSSD_OP_FLUSH, RDSSD_OP_READ,
	};
	static struct rdssd_request reqs[ARRAY_SIZE(ops)];

	most_work = 0;
	for (u32 i = 0; i < ARRAY_SIZE(ops); i++) {
		reqs[i] = (struct rdssd_request){
			.op = ops[i], .offset_bytes = i * 512,
			.length_bytes = MIB >> i % 3 * 4 >> 1,
		};
		rdssd_model_disturb(m, 0, 256, i < 6 ? 10000U << i : U32_MAX);
		work = 0;
		rdssd_model_submit(m, &reqs[i]);
		end_step();
		run_events(m, events / ARRAY_SIZE(ops));
	}
	if (!expect_range(most_work, 1, MOST_WORK))
		note("with %s", what);
}

static int end_of(const struct rdssd_setting *setting, bool high, char *text, size_t size)
{
	u64 value = high ? setting->max : setting->min;
	int used = scnprintf(text, size, " %s=", setting->name);

	while (setting->type == RDSSD_CHOICE && high && setting->word(value + 1))
		value++;
	return used + rdssd_setting_format(setting, value, text + used, size - used);
}

/* A drive may be refused, but only with a cause. */
static bool try_out(const char *settings)
{
	struct rdssd_error err = {};
	struct rdssd_model *m = try_drive(settings, &err);

	if (m)
		exercise(m, settings, EVENTS);
	else
		expect(strchr(err.text, ':'));
	return m;
}

static void each_setting_at_each_end(void)
{
	char text[1024];
	u32 taken = 0;

	for (u32 base = 0; base < ARRAY_SIZE(bases); base++) {
		for (u32 i = 0; i < 2 * RDSSD_NR_SETTINGS; i++) {
			int used = scnprintf(text, sizeof(text), "%s", bases[base]);

			end_of(&rdssd_settings[i / 2], i % 2, text + used, sizeof(text) - used);
			taken += try_out(text);
		}
	}
	expect(taken > 0.9 * ARRAY_SIZE(bases) * 2 * RDSSD_NR_SETTINGS);
}

static void many_settings_at_their_ends(void)
{
	char text[8192];
	u32 taken = 0;

	for (u32 round = 0; round < 1500; round++) {
		int used = scnprintf(text, sizeof(text), "%s", bases[round % ARRAY_SIZE(bases)]);

		for (u32 i = 0; i < RDSSD_NR_SETTINGS; i++)
			if (!random_below(3) && strcmp(rdssd_settings[i].name, "capacity"))
				used += end_of(&rdssd_settings[i], random_below(3), text + used,
					       sizeof(text) - used);
		taken += try_out(text);
	}
	expect(taken > 200);
}

static void every_policy_on_the_largest_stripes(void)
{
	for (u32 i = 0; i < ARRAY_SIZE(giants); i++)
		for (u32 policy = 0; rdssd_policy(policy); policy++)
			exercise(drive("capacity=1G prefill=100 reclaim_policy=%s %s",
				       rdssd_policy(policy)->name, giants[i]), giants[i], 40000);
}

/* 64 units, on each of 128 dies. */
static void a_rescue_reads_every_die_however_many(void)
{
	struct rdssd_model *m = drive("prefill=100 retention_errors=1000 retention_days=999 %s",
				      giants[1]);

	expect_range(io(m, RDSSD_OP_READ, 0, 256 * KIB)->retry_ns, 8192 * 10e3, 8448 * 10e3);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(each_setting_at_each_end),
		TEST(many_settings_at_their_ends),
		TEST(every_policy_on_the_largest_stripes),
		TEST(a_rescue_reads_every_die_however_many),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
