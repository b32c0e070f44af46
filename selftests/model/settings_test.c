// SPDX-License-Identifier: GPL-2.0
/* Settings as users type them, and the table behind them. */
#include <string.h>

#include "harness.h"

static void every_field_has_one_row(void)
{
	bool seen[RDSSD_MAX_SETTINGS] = {};
	u32 i;

	for (i = 0; i < RDSSD_NR_SETTINGS; i++) {
		expect(rdssd_settings[i].name && !seen[rdssd_settings[i].offset / sizeof(u64)]);
		seen[rdssd_settings[i].offset / sizeof(u64)] = true;
	}
	for (i = 0; i < RDSSD_NR_COUNTERS; i++)
		expect(rdssd_counters[i].name);
}

static void every_profile_loads_and_reads_back(void)
{
	struct rdssd_error err;
	char text[64];
	u64 profile, value;
	u32 i;

	for (profile = 0; rdssd_profile(profile); profile++) {
		struct rdssd_model *m = drive("profile=%s prefill=90",
					      rdssd_profile(profile)->name);

		for (i = 0; i < RDSSD_NR_SETTINGS; i++) {
			const struct rdssd_setting *setting = &rdssd_settings[i];
			u64 held = rdssd_config_get(&m->cfg, setting);
			int len = rdssd_setting_format(setting, held, text, sizeof(text));

			expect(!rdssd_setting_parse(setting, text, len, &value, &err) &&
			       value == held);
		}
		expect(invariants_hold(m));
	}
}

static void sizes_case_and_spaces(void)
{
	static const char *const same[] = {
		"2G", "2g", "2GiB", "2gb", " 2048M\n", "2 G", "2147483648",
	};
	static const char *const bad[] = { "", "G", "2X", "2Gi", "-2G", "1.5G", "2G2", "0x10",
					   "18446744073709551616", "16777216T" };
	u64 bytes;
	u32 i;

	for (i = 0; i < ARRAY_SIZE(same); i++)
		expect(!rdssd_parse_size(same[i], strlen(same[i]), &bytes) && bytes == 2 * GIB);
	for (i = 0; i < ARRAY_SIZE(bad); i++)
		expect_eq(rdssd_parse_size(bad[i], strlen(bad[i]), &bytes), -EINVAL);
	expect_eq(drive("\tRetry_Scheme=PR2 \r\n")->cfg.retry_scheme, RDSSD_RETRY_PR2);
}

static void overrides_win_in_any_order(void)
{
	expect_eq(drive("bits_per_cell=4")->cfg.program_ns, 2200000);
	expect_eq(drive("bits_per_cell=4 program_ns=9000")->cfg.program_ns, 9000);
	expect_eq(drive("profile=ssd-n firmware_ns=5")->cfg.read_firmware_ns, 0);
	expect_eq(drive("planes=3 profile=retry-study")->cfg.planes, 3);
	expect_eq(drive("profile=retry-study capacity=NATIVE")->cfg.capacity, 512 * GIB);
}

static void refusals_name_the_cause(void)
{
	static const char *const cases[][2] = {
		{ "prefill=101", "prefill: bad value \"101\"; allowed: 0 to 100" },
		{ "capacity=0", "capacity: bad value \"0\"; allowed: 1M to 16T, native" },
		{ "store=disk", "allowed: ram, none" },
		{ "timing=maybe", "allowed: on, off" },
		{ "profile=ssd-z", "allowed: generic, " },
		{ "colour=red", "unknown setting \"colour\"" },
		{ "prefill seed=1", "\"prefill\" is not of the form key=value" },
		{ "capacity=1048577", "capacity: 1048577 is not a multiple of 4K" },
		{ "capacity=16T", "32-bit map entries" },
		{ "capacity=8T pages_per_block=4", "pages_per_block: 4 makes more than" },
		{ "logical_block_size=1024", "allowed: 512, 4096" },
		{ "page_size=12K", "page_size: 12288" },
		{ "write_buffer=4K", "write_buffer: 4096 is under" },
		{ "channels=32 dies_per_channel=32", "channels x dies_per_channel x planes" },
		{ "slc_keep=1G", "slc_keep: " },
	};
	u32 i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		struct rdssd_error err = {};

		if (!expect(!try_drive(cases[i][0], &err) && strstr(err.text, cases[i][1])))
			note("%s: %s", cases[i][0], err.text);
	}
}

static void a_refused_change_changes_nothing(void)
{
	struct rdssd_model *m = drive("prefill=10");
	struct rdssd_config before = m->cfg;

	expect_eq(try_set(m, "planes", "2"), -EPERM);
	expect_eq(try_set(m, "soft_errors", "80"), -EINVAL);
	expect_eq(try_set(m, "time_scale", "0"), -EINVAL);
	expect(!memcmp(&before, &m->cfg, sizeof(before)));
	expect_eq(io(m, RDSSD_OP_READ, 2 * GIB - 512, 1024)->status, -EINVAL);
	expect_eq(io(m, RDSSD_OP_READ, 2 * GIB - 512, 512)->status, 0);
}

static void histogram_buckets_hold_their_values(void)
{
	static struct rdssd_histogram hist;
	u32 bucket;

	for (bucket = 0; bucket < RDSSD_HIST_BUCKETS; bucket++) {
		rdssd_histogram_add(&hist, rdssd_histogram_floor(bucket), 1);
		rdssd_histogram_add(&hist, rdssd_histogram_floor(bucket + 1) - 1, 1);
		expect_eq(hist.count[bucket], 2);
	}
}

static void a_profiles_sizes_follow_the_capacity(void)
{
	const struct rdssd_config *cfg = &drive("profile=ssd-l capacity=native")->cfg;
	double part = 8.0 * GIB / cfg->capacity;

	expect(cfg->slc_buffer == 50 * GIB && cfg->slc_keep == 4 * GIB);
	cfg = &drive("profile=ssd-l capacity=8G")->cfg;
	expect_near(cfg->slc_buffer, 50 * GIB * part, 4096);
	expect_near(cfg->slc_keep, 4 * GIB * part, 4096);
	expect_near(cfg->promote_limit, 4 * GIB * part, 4096);
	expect_near(drive("profile=ssd-g capacity=100G")->cfg.voltage_cache, 6.44 * GIB, GIB / 99);
	expect_eq(drive("profile=ssd-g capacity=8G")->cfg.voltage_cache, 2 * 1584 * MIB);

	cfg = &drive("profile=ssd-l capacity=8G slc_keep=1G promote_limit=3G")->cfg;
	expect(cfg->slc_keep == GIB && cfg->slc_buffer == GIB && cfg->promote_limit == 3 * GIB);
	expect_eq(drive("profile=ssd-l slc_buffer=0")->cfg.slc_keep, 0);
}

static void too_large_a_capacity_names_the_largest(void)
{
	static const char *const others[] = { "", "spare_percent=400", "pages_per_block=4" };
	struct rdssd_options opts;
	struct rdssd_config cfg;
	struct rdssd_error err;
	u64 most;

	for (u32 i = 0; i < ARRAY_SIZE(others); i++) {
		opts = (struct rdssd_options){};
		rdssd_options_parse(&opts, others[i], &err);
		if (!expect(rdssd_config_resolve(&cfg, &opts, 15 * 1050 * GIB, &err) &&
			    sscanf(strstr(err.text, "at most") ?: "", "at most %lluM", &most) == 1))
			continue;
		expect(!rdssd_config_resolve(&cfg, &opts, most * MIB, &err));
		expect(rdssd_config_resolve(&cfg, &opts, (most + 1) * MIB, &err));
	}
}

int main(void)
{
	static const struct test tests[] = {
		TEST(every_field_has_one_row),
		TEST(every_profile_loads_and_reads_back),
		TEST(sizes_case_and_spaces),
		TEST(overrides_win_in_any_order),
		TEST(refusals_name_the_cause),
		TEST(a_refused_change_changes_nothing),
		TEST(histogram_buckets_hold_their_values),
		TEST(a_profiles_sizes_follow_the_capacity),
		TEST(too_large_a_capacity_names_the_largest),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
