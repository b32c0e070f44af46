// SPDX-License-Identifier: GPL-2.0
/* Each injected fault happens, and the drive recovers from it. */
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#define SMALL	"capacity=128M pages_per_block=12 prefill=100 write_buffer=1M "

static int status_of(struct rdssd_model *m, enum rdssd_op op, u64 offset, u32 bytes)
{
	return io(m, op, offset, bytes)->status;
}

static u32 lost_units(struct rdssd_model *m)
{
	u32 unit, count, lost = 0;

	for (unit = 0; unit < m->geo.user_units; unit += count) {
		count = U32_MAX;
		if (rdssd_model_lost(m, unit, &count))
			lost += count;
	}
	return lost;
}

static struct rdssd_health health_of(struct rdssd_model *m)
{
	struct rdssd_health health;

	rdssd_model_health(m, &health);
	return health;
}

static void overwrite(struct rdssd_model *m, u64 size, u64 total)
{
	run_load(m, (struct load){
		.op = RDSSD_OP_WRITE, .random = true, .size = size, .bs = 16 * KIB, .depth = 8,
		.total = total,
	});
}

static void a_corrupt_unit_heals_only_when_replaced_whole(void)
{
	struct rdssd_model *m = drive(SMALL);

	expect_eq(rdssd_model_corrupt(m, 10, 3), 3);
	expect_eq(status_of(m, RDSSD_OP_READ, 0, 40 * KIB), 0);
	expect_eq(status_of(m, RDSSD_OP_READ, 40 * KIB, 512), -ENODATA);
	expect_eq(status_of(m, RDSSD_OP_READ, 0, MIB), -ENODATA);
	expect_eq(status_of(m, RDSSD_OP_READ, 52 * KIB, MIB), 0);

	io(m, RDSSD_OP_WRITE, 41 * KIB, 10 * KIB);
	expect(is_lost(m, 10) && !is_lost(m, 11) && is_lost(m, 12));
	expect_eq(counter(m, RDSSD_USER_WRITE_BYTES), 12 * KIB);
	io(m, RDSSD_OP_WRITE, 40 * KIB, 4 * KIB);
	io(m, RDSSD_OP_DISCARD, 48 * KIB, 4 * KIB);
	expect_eq(status_of(m, RDSSD_OP_READ, 0, MIB), 0);
	expect(invariants_hold(m));
}

static void leave_tables(struct rdssd_model *m, u32 count)
{
	for (; m->ftl.tables.free > count; m->ftl.tables.owned--)
		free(rdssd_pool_take(&m->ftl.tables));
}

/* Unlike next_done(), this leaves the pool of tables as it is. */
static struct rdssd_request *run_unsupplied(struct rdssd_model *m)
{
	u32 budget = U32_MAX;

	return rdssd_model_run(m, RDSSD_NEVER, &budget);
}

static void a_request_that_waits_for_tables_goes_on_when_they_come(void)
{
	static const struct rdssd_request kinds[] = {
		{ .op = RDSSD_OP_WRITE, .offset_bytes = 41 * KIB, .length_bytes = KIB },
		{ .op = RDSSD_OP_WRITE, .offset_bytes = 9 * MIB, .length_bytes = 4 * KIB },
		{ .op = RDSSD_OP_DISCARD, .offset_bytes = 9 * MIB, .length_bytes = 4 * KIB },
		{ .op = RDSSD_OP_WRITE_ZEROES, .offset_bytes = 41 * KIB, .length_bytes = 8 * KIB },
	};

	for (u32 i = 0; i < ARRAY_SIZE(kinds) * 4; i++) {
		struct rdssd_request req = kinds[i / 4];
		struct rdssd_model *m = drive(SMALL);

		rdssd_model_corrupt(m, 10, 1);
		/* The first write opens a stripe, which causes a wake of its own. */
		io(m, RDSSD_OP_WRITE, MIB, 4 * KIB);
		settle(m);
		leave_tables(m, i % 4);
		rdssd_model_submit(m, &req);
		if (!expect((run_unsupplied(m) ?: next_done(m, RDSSD_NEVER)) == &req))
			note("request %u, with %u tables", i / 4, i % 4);
	}
}

/* It is discards that fill the pool here, and not the caller. */
static void a_move_that_waits_for_tables_goes_on_when_they_come_back(void)
{
	struct rdssd_request discard = { .op = RDSSD_OP_DISCARD, .offset_bytes = 64 * MIB,
					 .length_bytes = 12 * MIB };
	struct rdssd_model *m = drive(SMALL "spare_percent=100");
	struct rdssd_error err;

	for (u32 i = 0; i < 3; i++)
		io(m, RDSSD_OP_DISCARD, (65 + 4 * i) * MIB, 4 * KIB);
	leave_tables(m, 1);
	expect(!rdssd_model_pin(m, 0, 16, &err));
	expect(!run_unsupplied(m) && rdssd_model_busy(m));
	rdssd_model_submit(m, &discard);
	expect(run_unsupplied(m) == &discard);
	settle(m);
	expect(!rdssd_model_busy(m));
}

static u64 failed_reads(struct rdssd_model *m)
{
	u64 before = counter(m, RDSSD_UNCORRECTABLE_READS);

	run_load(m, (struct load){ .size = 128 * MIB, .bs = 4 * KIB, .depth = 4 });
	return counter(m, RDSSD_UNCORRECTABLE_READS) - before;
}

static void reads_fail_at_their_rate_and_by_the_seed(void)
{
	u64 other = failed_reads(drive(SMALL "read_faults=100000 seed=2"));
	u64 first = failed_reads(drive(SMALL "read_faults=100000"));
	struct rdssd_model *m = drive(SMALL "read_faults=100000");

	expect_near(first, 3277, 200);
	expect(first != other);
	expect_eq(failed_reads(m), first);
	set(m, "read_faults", "1000000");
	expect_eq(status_of(m, RDSSD_OP_READ, 0, 4 * KIB), -ENODATA);
	set(m, "read_faults", "0");
	expect_eq(failed_reads(m), 0);
}

/* Its first 2 MiB are past decoding. */
static struct rdssd_model *drive_with_undecodable_data(const char *settings)
{
	struct rdssd_model *m = drive("capacity=128M pages_per_block=12 sub_blocks=1 %s %s",
				      "write_buffer=1M protection=off", settings);

	run_load(m, (struct load){ .op = RDSSD_OP_WRITE, .size = 2 * MIB, .bs = MIB, .depth = 1 });
	io(m, RDSSD_OP_FLUSH, 0, 0);
	rdssd_model_disturb(m, 0, 2 * MIB / RDSSD_UNIT_BYTES, 100000000);
	expect_eq(status_of(m, RDSSD_OP_READ, 0, 4 * KIB), -ENODATA);
	expect_eq(lost_units(m), 0);
	return m;
}

static void expect_lost(struct rdssd_model *m, u32 units)
{
	settle(m);
	expect_eq(lost_units(m), units);
	expect_eq(status_of(m, RDSSD_OP_READ, 0, 4 * KIB), -ENODATA);
	expect(invariants_hold(m));
}

static void no_copy_heals_a_page_that_cannot_be_decoded(void)
{
	struct rdssd_model *m = drive_with_undecodable_data("slc_buffer=8M");
	struct rdssd_error err;

	expect_lost(m, 512);
	expect(m->ftl.in_use[RDSSD_USE_SLC] == 0);

	m = drive_with_undecodable_data("prefill=100");
	io(m, RDSSD_OP_DISCARD, 8 * KIB, 2 * MIB - 8 * KIB);
	for (u32 i = 0; i < 40000; i++)
		io(m, RDSSD_OP_WRITE, 2 * MIB + random_below(126 * 64) * 16 * KIB, 16 * KIB);
	expect(counter(m, RDSSD_GC_WRITE_BYTES));
	expect(is_lost(m, 0) && is_lost(m, 1) && !is_lost(m, 2));

	m = drive_with_undecodable_data("spare_percent=100");
	expect(!rdssd_model_pin(m, 0, 16, &err));
	expect_lost(m, 16);

	/* A rewrite may have to wait for tables to note the loss. */
	m = drive_with_undecodable_data("");
	rdssd_model_reclaim(m, 0, 512);
	io(m, RDSSD_OP_DISCARD, 4 * MIB, 4 * KIB);
	leave_tables(m, 0);
	expect(!run_unsupplied(m) && rdssd_model_busy(m));
	expect_lost(m, 512);
	expect(counter(m, RDSSD_RECLAIMED_BLOCKS));

	m = drive_with_undecodable_data("");
	io(m, RDSSD_OP_WRITE, 512, 8 * KIB);
	expect_lost(m, 2);
	expect(!is_lost(m, 1));

	/* With protection, parity rebuilds it. */
	m = drive_with_undecodable_data("slc_buffer=8M");
	set(m, "protection", "on");
	settle(m);
	expect_eq(status_of(m, RDSSD_OP_READ, 0, 2 * MIB), 0);
}

static void wear_out(const char *setting, enum rdssd_counter failures)
{
	struct rdssd_model *m = drive(SMALL "spare_percent=60 %s", setting);
	u32 surplus = health_of(m).surplus_stripes, i;

	for (i = 0; i < 500 && !health_of(m).read_only; i++)
		overwrite(m, 128 * MIB, 8 * MIB);
	settle(m);
	expect(health_of(m).read_only && surplus > 2);
	expect_eq(health_of(m).surplus_stripes, 0);
	expect_range(health_of(m).retired_blocks, surplus + 1, counter(m, failures));
	expect_eq(status_of(m, RDSSD_OP_WRITE, 0, 4 * KIB), -EROFS);
	expect_eq(status_of(m, RDSSD_OP_DISCARD, 0, 4 * KIB), -EROFS);
	expect_eq(status_of(m, RDSSD_OP_FLUSH, 0, 0), 0);
	expect_eq(failed_reads(m), 0);
	expect_eq(counter(m, RDSSD_UNMAPPED_READ_BYTES), 0);
	expect_eq(counter(m, RDSSD_RETIRE_WRITE_BYTES) > 0, failures == RDSSD_PROGRAM_FAILURES);
	expect(invariants_hold(m));
}

static void bad_blocks_end_in_a_readable_read_only_drive(void)
{
	wear_out("program_faults=5000", RDSSD_PROGRAM_FAILURES);
	wear_out("erase_faults=20000", RDSSD_ERASE_FAILURES);
}

static void a_power_cut_keeps_what_was_flushed(void)
{
	struct rdssd_request read = { .length_bytes = 4 * KIB };
	struct rdssd_model *m = drive(SMALL);
	u64 flushed, buffered;
	struct rdssd_error err;

	expect_eq(rdssd_model_power(m, false, &err), -EPERM);
	m = drive(SMALL "power_fault=on");
	flushed = io(m, RDSSD_OP_WRITE, 0, 4 * KIB)->sequence;
	expect(flushed > rdssd_model_programmed(m));
	io(m, RDSSD_OP_FLUSH, 0, 0);
	buffered = io(m, RDSSD_OP_WRITE, MIB, 4 * KIB)->sequence;
	rdssd_model_submit(m, &read);

	expect(!rdssd_model_power(m, false, &err));
	expect(flushed <= rdssd_model_programmed(m) && buffered > rdssd_model_programmed(m));
	expect(next_done(m, RDSSD_NEVER) == &read && read.status == -EIO);
	expect_eq(status_of(m, RDSSD_OP_WRITE, 0, 4 * KIB), -EIO);
	expect_eq(status_of(m, RDSSD_OP_FLUSH, 0, 0), -EIO);
	expect(!rdssd_model_power(m, true, &err));
	expect_eq(status_of(m, RDSSD_OP_READ, 0, MIB), 0);
}

static void a_write_notes_what_a_cut_would_lose(void)
{
	struct rdssd_model *m = drive(SMALL "spare_percent=50 power_fault=on");
	u32 origins[3] = { };
	struct rdssd_request write = { .op = RDSSD_OP_WRITE, .offset_bytes = 184 * KIB,
				       .length_bytes = 12 * KIB, .origins = origins };
	struct rdssd_error err;

	rdssd_model_corrupt(m, 46, 1);
	rdssd_model_submit(m, &write);
	next_done(m, RDSSD_NEVER);
	expect(!is_lost(m, 46) && rdssd_model_origin_lost(m, origins[0]));
	expect(!rdssd_model_origin_lost(m, origins[2]));
	rdssd_model_fail_die(m, 3, &err);
	expect(!rdssd_model_origin_lost(m, origins[1]) && rdssd_model_origin_lost(m, origins[2]));

	/* One that is under way at a cut heals nothing. */
	rdssd_model_corrupt(m, 46, 1);
	rdssd_model_submit(m, &write);
	rdssd_model_power(m, false, &err);
	next_done(m, RDSSD_NEVER);
	expect(is_lost(m, 46));
}

static void write_zeroes_may_keep_its_units_mapped(void)
{
	struct rdssd_request zero = { .op = RDSSD_OP_WRITE_ZEROES, .no_unmap = true,
				      .offset_bytes = 512, .length_bytes = 8 * MIB };
	struct rdssd_model *m = drive(SMALL "prefill=0");

	rdssd_model_submit(m, &zero);
	expect(next_done(m, RDSSD_NEVER) == &zero && latency(&zero) > m->cfg.program_ns);
	expect_eq(counter(m, RDSSD_USER_WRITE_BYTES), 8 * MIB + 4 * KIB);
	io(m, RDSSD_OP_READ, 0, 8 * MIB);
	expect_eq(counter(m, RDSSD_UNMAPPED_READ_BYTES), 0);
}

static void a_failed_die_loses_its_share_and_is_left_alone(void)
{
	struct rdssd_model *m = drive(SMALL "spare_percent=50 reclaim_threshold=300");
	struct rdssd_die_info info;
	struct rdssd_error err;
	u32 unit;

	expect(!rdssd_model_fail_die(m, 3, &err));
	expect_eq(rdssd_model_fail_die(m, 3, &err), -EEXIST);
	expect_eq(lost_units(m), m->geo.user_units / 8);
	expect_eq(status_of(m, RDSSD_OP_READ, 0, 192 * KIB), 0);
	expect_eq(status_of(m, RDSSD_OP_READ, 192 * KIB, 4 * KIB), -ENODATA);

	/* GC and reclaim move all that is around the lost units, and heal none. */
	for (u32 i = 0; i < 30000; i++)
		io(m, RDSSD_OP_WRITE, random_below(256) * 512 * KIB + random_below(3) * 64 * KIB,
		   16 * KIB);
	expect(counter(m, RDSSD_GC_WRITE_BYTES));
	for (u32 i = 0; i < 32; i++)
		failed_reads(m);
	expect(counter(m, RDSSD_RECLAIMED_BLOCKS));
	expect_eq(lost_units(m), m->geo.user_units / 8);

	for (unit = 0; unit < m->geo.user_units; unit++)
		if (is_lost(m, unit))
			io(m, RDSSD_OP_WRITE, (u64)unit * RDSSD_UNIT_BYTES, RDSSD_UNIT_BYTES);
	overwrite(m, 128 * MIB, 256 * MIB);
	expect_eq(failed_reads(m), 0);
	rdssd_model_die_info(m, 3, &info);
	expect(!strcmp(info.state, "failed") && !info.host_ns && !info.internal_ns);
	expect(invariants_hold(m));
}

static void a_failure_that_the_spare_cannot_absorb_is_refused(void)
{
	struct rdssd_model *m = drive(SMALL "spare_percent=1");
	struct rdssd_error err;

	expect_eq(rdssd_model_fail_die(m, 8, &err), -EINVAL);
	expect_eq(rdssd_model_fail_die(m, 0, &err), -ENOSPC);
	expect(strstr(err.text, "spare_percent"));
	expect_eq(lost_units(m), 0);
	m = drive(SMALL "channels=1 spare_percent=400");
	expect_eq(rdssd_model_fail_die(m, 0, &err), -ENOSPC);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(a_corrupt_unit_heals_only_when_replaced_whole),
		TEST(a_request_that_waits_for_tables_goes_on_when_they_come),
		TEST(a_move_that_waits_for_tables_goes_on_when_they_come_back),
		TEST(reads_fail_at_their_rate_and_by_the_seed),
		TEST(no_copy_heals_a_page_that_cannot_be_decoded),
		TEST(bad_blocks_end_in_a_readable_read_only_drive),
		TEST(a_power_cut_keeps_what_was_flushed),
		TEST(a_write_notes_what_a_cut_would_lose),
		TEST(write_zeroes_may_keep_its_units_mapped),
		TEST(a_failed_die_loses_its_share_and_is_left_alone),
		TEST(a_failure_that_the_spare_cannot_absorb_is_refused),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
