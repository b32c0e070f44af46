// SPDX-License-Identifier: GPL-2.0
/* The retry schemes' equations, and the conditions that the read-retry study measured. */
#include "harness.h"

#define STUDY		"profile=retry-study capacity=8G prefill=100 "
#define OLD		STUDY "pe_cycles=2000 retention_days=365 "
#define PAGE		(16 * KIB)
#define SAMPLES		20000

/* In nanoseconds. The firmware and the link add to every read. */
#define T_DMA		16000
#define T_ECC		20000
#define T_SET		1000
#define T_RST		5000
#define T_HOST		(1000 + PAGE * 1000 / 7000)

static double equation(enum rdssd_retry_scheme scheme, double t_r, u32 n)
{
	const double rho = 0.75;
	const double retry[] = {
		[RDSSD_RETRY_REGULAR] = n * (t_r + T_DMA + T_ECC),
		[RDSSD_RETRY_PR2] = n * t_r + T_DMA + T_ECC,
		[RDSSD_RETRY_AR2] = T_SET + n * (rho * t_r + T_DMA + T_ECC),
		[RDSSD_RETRY_PNAR2] = T_SET + n * rho * t_r + T_DMA + T_ECC,
		[RDSSD_RETRY_NONE] = 0,
	};

	return T_HOST + t_r + T_DMA + T_ECC + retry[scheme];
}

static void each_scheme_equals_its_equation(void)
{
	static const char *const names[] = { "regular", "pr2", "ar2", "pnar2", "none" };
	struct rdssd_model *m = drive(OLD);
	u32 scheme, i;

	for (i = 0; i < 200; i++) {
		u64 offset = random_below(8 * GIB / PAGE) * PAGE;
		u32 row = rdssd_locate(&m->ftl, offset / RDSSD_UNIT_BYTES).row;
		double t_r = (row % 3 == 1 ? 3 : 2) * 39000;
		u32 steps = 0;

		for (scheme = 0; scheme < ARRAY_SIZE(names); scheme++) {
			const struct rdssd_request *req;

			set(m, "retry_scheme", names[scheme]);
			next_done(m, m->core.now_ns + NSEC_PER_MSEC);
			req = io(m, RDSSD_OP_READ, offset, PAGE);
			steps = req->retry_steps;
			if (!expect_near(latency(req), equation(scheme, t_r, steps), 1) ||
			    !expect_eq(steps > 10, scheme != RDSSD_RETRY_NONE))
				return;
		}
	}
	expect_eq(counter(m, RDSSD_RETRY_FALLBACKS), 0);
}

/* How long after a read's last decode its die can start another. */
static double die_held_ns(const char *scheme)
{
	struct rdssd_model *m = drive(OLD "retry_scheme=%s", scheme);

	io(m, RDSSD_OP_READ, 0, PAGE);
	return (double)m->nand.dies[0].free_ns - (m->core.now_ns - T_HOST);
}

static void the_surplus_step_is_reset_and_timing_restored(void)
{
	expect_near(die_held_ns("regular"), 0, 1);
	expect_near(die_held_ns("pr2"), T_RST, 1);
	expect_near(die_held_ns("ar2"), T_SET, 1);
	expect_near(die_held_ns("pnar2"), T_RST + T_SET, 1);
}

struct steps {
	double mean, seven_or_more;
	u32 least, most;
};

static struct steps sample_steps(struct rdssd_model *m)
{
	struct steps steps = { .least = U32_MAX };
	u32 i;

	for (i = 0; i < SAMPLES; i++) {
		u64 page = random_below(8 * GIB / PAGE);
		u32 n = io(m, RDSSD_OP_READ, page * PAGE, PAGE)->retry_steps;

		steps.mean += (double)n / SAMPLES;
		steps.seven_or_more += 100.0 * (n >= 7) / SAMPLES;
		steps.least = min(steps.least, n);
		steps.most = max(steps.most, n);
	}
	note("%u to %u steps, mean %.2f, 7 or more for %.1f%%", steps.least, steps.most, steps.mean,
	     steps.seven_or_more);
	return steps;
}

static void the_measured_retry_counts_hold(void)
{
	u32 seed;

	for (seed = 1; seed <= 3; seed++) {
		expect_eq(sample_steps(drive(STUDY "seed=%u", seed)).most, 0);
		expect_near(sample_steps(drive(STUDY "seed=%u retention_days=182", seed))
				    .seven_or_more,
			    54.4, 3);
		expect(sample_steps(drive(STUDY "seed=%u pe_cycles=1000 retention_days=91",
					  seed)).least >= 8);
		expect_near(sample_steps(drive(OLD "seed=%u", seed)).mean, 19.9, 0.5);
	}
}

static void voltage_reuse_saves_seventy_percent(void)
{
	struct steps plain = sample_steps(drive(OLD));
	struct steps reused = sample_steps(drive(OLD "voltage_reuse=on"));

	expect_near(100 - 100 * reused.mean / plain.mean, 70, 3);
	expect_eq(reused.least, 3);
}

static double most_last_step_errors(u32 cycles, u32 days, u32 temperature)
{
	struct rdssd_model *m = drive(STUDY "pe_cycles=%u retention_days=%u temperature=%u", cycles,
				      days, temperature);
	u32 most = 0, i, wordline;

	for (i = 0; i < 8 * GIB / PAGE / 576; i++) {
		const struct rdssd_block *block = rdssd_block(&m->nand, &m->ftl.stripes[i / 32].sb,
							      i % 32);

		for (wordline = 0; wordline < m->geo.wordlines; wordline++)
			most = max(most, rdssd_last_step_errors(&m->nand, block, wordline, 0));
	}
	note("%u cycles, %u days, %u C: %.1f errors", cycles, days, temperature, most / 256.0);
	return most / 256.0;
}

static void the_measured_last_step_errors_hold(void)
{
	expect_near(most_last_step_errors(0, 91, 85), 15, 0.5);
	expect_near(most_last_step_errors(1000, 365, 85), 30, 0.5);
	expect_near(most_last_step_errors(1000, 365, 55), 33, 0.6);
	expect_near(most_last_step_errors(1000, 365, 30), 35, 0.5);
	expect_near(most_last_step_errors(2000, 365, 30), 40, 0.5);
}

static u32 precharge_cut(u32 cycles, u32 days)
{
	struct rdssd_model *m = drive(STUDY "pe_cycles=%u retention_days=%u", cycles, days);

	return rdssd_block(&m->nand, &m->ftl.stripes->sb, 0)->precharge_cut;
}

static void the_timing_table_follows_wear_and_age(void)
{
	expect_eq(precharge_cut(2000, 365), 25);
	expect(precharge_cut(1000, 365) > 25);
	expect(precharge_cut(2000, 91) > 25);
	expect(precharge_cut(0, 91) > precharge_cut(1000, 365));
	expect_eq(precharge_cut(30000, 3650), 0);
}

static void a_failed_short_retry_is_repeated(void)
{
	struct rdssd_model *m = drive(OLD "reclaim_threshold=0");
	const struct rdssd_request *req;
	u32 steps;

	rdssd_model_disturb(m, 0, m->geo.stripe_units, 700);
	steps = io(m, RDSSD_OP_READ, 0, PAGE)->retry_steps;
	set(m, "retry_scheme", "ar2");
	req = io(m, RDSSD_OP_READ, 0, PAGE);
	expect_eq(counter(m, RDSSD_RETRY_FALLBACKS), 1);
	expect_near(latency(req), equation(RDSSD_RETRY_AR2, 78000, steps) + T_SET +
				  steps * (78000 + T_DMA + T_ECC), 1);
	expect_eq(req->status, 0);
}

static u32 steps_at(struct rdssd_model *m, u64 offset)
{
	return io(m, RDSSD_OP_READ, offset, PAGE)->retry_steps;
}

static void rewritten_data_is_fresh_and_cold_data_stays_old(void)
{
	struct rdssd_model *m = drive(STUDY);

	io(m, RDSSD_OP_WRITE, 2 * MIB, MIB);
	set(m, "retention_days", "365");
	io(m, RDSSD_OP_WRITE, 0, MIB);
	io(m, RDSSD_OP_FLUSH, 0, 0);
	expect_eq(steps_at(m, 0), 0);
	expect(steps_at(m, MIB) > 4);
	expect(steps_at(m, 2 * MIB) > 4);
}

static u32 days_after_a_minute(const char *settings)
{
	struct rdssd_model *m = drive(STUDY "%s", settings);
	struct rdssd_block_info info;

	next_done(m, 60 * NSEC_PER_SEC);
	io(m, RDSSD_OP_READ, 0, PAGE);
	rdssd_model_block_info(m, 0, &info);
	return info.age_days;
}

static void data_ages_as_the_drive_runs(void)
{
	expect_eq(days_after_a_minute(""), 0);
	expect_eq(days_after_a_minute("retention_scale=144000"), 100);
	expect_eq(days_after_a_minute("retention_scale=144000 temperature=50"), 400);
}

/* The age of the prefilled data after @count reads that come @gap_ms apart. */
static u64 age_after_reads_s(const char *settings, u32 count, u64 gap_ms)
{
	struct rdssd_model *m = drive("capacity=256M prefill=100 %s", settings);

	for (u32 i = 1; i <= count; i++) {
		next_done(m, i * gap_ms * NSEC_PER_MSEC);
		io(m, RDSSD_OP_READ, 0, PAGE);
	}
	return rdssd_block_age_s(&m->nand, m->ftl.stripes->sb.blocks);
}

static void data_ages_alike_on_an_idle_and_a_busy_drive(void)
{
	const u64 year_s = 365 * RDSSD_DAY_SECONDS, year_ms = year_s * MSEC_PER_SEC;

	expect_eq(age_after_reads_s("", 1, year_ms), year_s);
	expect_eq(age_after_reads_s("temperature=20", 1, 100 * year_ms), 50 * year_s);
	expect_eq(age_after_reads_s("temperature=100 retention_scale=10000000", 1, year_ms),
		  100ULL * 366 * RDSSD_DAY_SECONDS);
	/* At 33 C the clock gains 1.3 ms in each. */
	expect_near(age_after_reads_s("temperature=33", 1, 160000), 208, 1);
	expect_near(age_after_reads_s("temperature=33", 10000, 16), 208, 1);
}

static void refresh_rewrites_old_data(void)
{
	struct rdssd_model *m = drive("profile=retry-study capacity=288M prefill=100 %s",
				      "retention_scale=86400 refresh_days=100");

	next_done(m, 99 * NSEC_PER_SEC);
	expect_eq(counter(m, RDSSD_NAND_WRITE_BYTES), 0);
	expect(steps_at(m, 0) > 0);
	next_done(m, 103 * NSEC_PER_SEC);
	expect_eq(counter(m, RDSSD_REFRESH_WRITE_BYTES), 288 * MIB);
	expect_eq(steps_at(m, 0), 0);
	next_done(m, 350 * NSEC_PER_SEC);
	expect_eq(counter(m, RDSSD_REFRESH_WRITE_BYTES), 3 * 288 * MIB);
}

static void data_in_one_stripe_has_its_own_age(void)
{
	struct rdssd_model *m = drive("profile=retry-study capacity=1G retention_scale=1000000");
	u32 i;

	for (i = 0; i < 40; i++) {
		io(m, RDSSD_OP_WRITE, i * PAGE, PAGE);
		io(m, RDSSD_OP_FLUSH, 0, 0);
		expect_eq(steps_at(m, i * PAGE), 0);
		next_done(m, m->core.now_ns + NSEC_PER_SEC);
	}
	expect(steps_at(m, 0) > steps_at(m, 36 * PAGE) + 3);
	expect_eq(steps_at(m, 39 * PAGE), 0);
}

static void moved_data_is_new_in_an_old_stripe(void)
{
	struct rdssd_model *m = drive("profile=retry-study capacity=1G prefill=100 %s",
				      "spare_percent=400 retention_errors=1000");
	struct rdssd_error err;

	expect(!rdssd_model_pin(m, 0, 256, &err));
	settle(m);
	set(m, "retention_days", "365");
	expect(!rdssd_model_pin(m, 256, 256, &err));
	settle(m);
	expect(steps_at(m, 0) > 4);
	expect_eq(steps_at(m, MIB), 0);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(each_scheme_equals_its_equation),
		TEST(the_surplus_step_is_reset_and_timing_restored),
		TEST(the_measured_retry_counts_hold),
		TEST(voltage_reuse_saves_seventy_percent),
		TEST(the_measured_last_step_errors_hold),
		TEST(the_timing_table_follows_wear_and_age),
		TEST(a_failed_short_retry_is_repeated),
		TEST(rewritten_data_is_fresh_and_cold_data_stays_old),
		TEST(data_ages_as_the_drive_runs),
		TEST(data_ages_alike_on_an_idle_and_a_busy_drive),
		TEST(refresh_rewrites_old_data),
		TEST(data_in_one_stripe_has_its_own_age),
		TEST(moved_data_is_new_in_an_old_stripe),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
