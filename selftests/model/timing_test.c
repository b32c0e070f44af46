// SPDX-License-Identifier: GPL-2.0
/* Flash timing, against cases worked out by hand. All times are in microseconds. */
#include "harness.h"

/*
 * Round numbers. A page senses in 40 or 50; 4 KiB crosses a channel in 4 and
 * the link in 1; decoding takes 5 and the firmware 2. A row of a die is 32 KiB.
 */
#define ROUND	"capacity=64M pages_per_block=48 planes=2 sense_setup_ns=20000 sense_ns=10000 " \
		"channel_mbps=1024 link_mbps=4096 decode_ns=5000 firmware_ns=2000 " \
		"independent_planes=off prefill=50 write_delay_ns=0 flush_firmware_ns=0 " \
		"flush_commit_ns=0 fua_commit_ns=0 "
#define ONE_DIE	ROUND "channels=1 "
#define EMPTY	(48 * MIB)

static double us(u64 ns)
{
	return ns / 1000.0;
}

static double read_us(struct rdssd_model *m, u64 offset, u32 bytes)
{
	return us(latency(io(m, RDSSD_OP_READ, offset, bytes)));
}

/* When the later of two 4 KiB reads that arrive together is done. */
static double pair_us(struct rdssd_model *m, u64 first, u64 second)
{
	static struct rdssd_request reqs[3];
	/* A read at the far end holds each die, so that the two wait together. */
	u64 offsets[] = { first + 96 * m->geo.row_units * 4 * KIB, first, second };
	u32 i;

	for (i = 0; i < 3; i++) {
		reqs[i] = (struct rdssd_request){ .offset_bytes = offsets[i],
						  .length_bytes = 4096 };
		rdssd_model_submit(m, &reqs[i]);
	}
	settle(m);
	return us(max(latency(&reqs[1]), latency(&reqs[2])));
}

static void page_types(void)
{
	struct rdssd_model *m = drive(ONE_DIE);

	expect_eq(read_us(m, 0, 4 * KIB), 40 + 4 + 5 + 2 + 1);
	expect_eq(read_us(m, 32 * KIB, 4 * KIB), 50 + 4 + 5 + 2 + 1);
	expect_eq(read_us(m, 64 * KIB, 4 * KIB), 40 + 4 + 5 + 2 + 1);
	m = drive(ONE_DIE "bits_per_cell=4");
	expect_eq(read_us(m, 0, 4 * KIB), 60 + 4 + 5 + 2 + 1);
}

static void unwritten_data_needs_no_flash(void)
{
	struct rdssd_model *m = drive(ONE_DIE);

	expect_eq(read_us(m, EMPTY, 8 * KIB), 2 + 2);
	expect_eq(counter(m, RDSSD_UNMAPPED_READ_BYTES), 8 * KIB);
	expect_eq(counter(m, RDSSD_NAND_PAGE_READS), 0);
}

static void planes_share_a_sense(void)
{
	struct rdssd_model *m = drive(ONE_DIE);

	expect_eq(read_us(m, 0, 32 * KIB), 40 + 32 + 5 + 2 + 8);
	/* The same row of two planes; then rows 0 and 2, which take a sense each. */
	expect_eq(pair_us(m, 0, 16 * KIB), 40 + 40 + 2 * 4 + 5 + 2 + 1);
	expect_eq(pair_us(m, 0, 80 * KIB), 40 + 40 + 40 + 4 + 5 + 2 + 1);
	set(m, "independent_planes", "on");
	expect_eq(pair_us(m, 0, 80 * KIB), 40 + 40 + 2 * 4 + 5 + 2 + 1);
}

static void cache_read_hides_the_transfer(void)
{
	struct rdssd_model *m = drive(ONE_DIE);

	expect_eq(read_us(m, 0, 64 * KIB), 40 + 50 + 32 + 5 + 2 + 8);
	set(m, "cache_read", "off");
	expect_eq(read_us(m, 0, 64 * KIB), 40 + 32 + 50 + 32 + 5 + 2 + 8);
}

static void dies_share_a_channel(void)
{
	expect_eq(read_us(drive(ROUND "channels=2"), 0, 64 * KIB), 40 + 32 + 5 + 2 + 16);
	expect_eq(read_us(drive(ONE_DIE "dies_per_channel=2"), 0, 64 * KIB), 40 + 64 + 5 + 2 + 8);
}

static void writes_end_in_the_buffer(void)
{
	struct rdssd_model *m = drive(ONE_DIE);
	struct rdssd_request fua = {
		.op = RDSSD_OP_WRITE, .fua = true, .offset_bytes = EMPTY, .length_bytes = 32 * KIB,
	};

	expect_eq(us(latency(io(m, RDSSD_OP_WRITE, EMPTY, 4 * KIB))), 2 + 1);
	expect_eq(read_us(m, EMPTY, 4 * KIB), 2 + 1);
	/* The flush pads one page. */
	expect_eq(us(latency(io(m, RDSSD_OP_FLUSH, 0, 0))), 2 + 16 + 400);
	expect_eq(counter(m, RDSSD_PADDING_WRITE_BYTES), 12 * KIB);
	expect_eq(read_us(m, EMPTY, 4 * KIB), 40 + 4 + 5 + 2 + 1);
	expect_eq(us(latency(io(m, RDSSD_OP_FLUSH, 0, 0))), 2);

	m = drive(ONE_DIE);
	rdssd_model_submit(m, &fua);
	settle(m);
	expect_eq(us(latency(&fua)), 2 + 8 + 32 + 400);
}

static void a_partial_unit_is_read_first(void)
{
	struct rdssd_model *m = drive(ONE_DIE);

	expect_eq(us(latency(io(m, RDSSD_OP_WRITE, 1024, 2048))), 40 + 4 + 5 + 2 + 0.5);
	expect_eq(counter(m, RDSSD_RMW_READS), 1);
	expect_eq(us(latency(io(m, RDSSD_OP_WRITE, EMPTY, 2048))), 2 + 0.5);
	io(m, RDSSD_OP_WRITE, MIB + 512, 64 * KIB);
	expect_eq(counter(m, RDSSD_RMW_READS), 3);
}

static void a_full_buffer_pushes_back(void)
{
	struct rdssd_model *m = drive(ONE_DIE "write_buffer=32K");

	/* The third 32 KiB goes in when the second has been programmed. */
	expect_eq(us(latency(io(m, RDSSD_OP_WRITE, EMPTY, 96 * KIB))), 2 + 24 + 2 * (32 + 400));
}

/* A read that arrives 100 into a program of 32 + 400. */
static double read_during_program_us(struct rdssd_model *m)
{
	io(m, RDSSD_OP_WRITE, EMPTY, 32 * KIB);
	next_done(m, m->core.now_ns + 100000);
	return read_us(m, 0, 4 * KIB);
}

static void reads_suspend_programs(void)
{
	struct rdssd_model *m = drive(ONE_DIE);

	expect_eq(read_during_program_us(m), 20 + 40 + 4 + 5 + 2 + 1);
	settle(m);
	expect_eq(us(m->core.now_ns), 2 + 8 + 32 + 400 + 20 + 40);
	expect_eq(read_during_program_us(drive(ONE_DIE "max_suspends=0")),
		  332 + 40 + 4 + 5 + 2 + 1);
}

static void reads_suspend_erases(void)
{
	struct rdssd_model *m = drive(ONE_DIE "reclaim_threshold=1");
	const struct rdssd_request *req;
	struct rdssd_die_info die = { .state = "" };

	io(m, RDSSD_OP_READ, 0, 4 * KIB);
	set(m, "reclaim_threshold", "0");
	while (*die.state != 'e') {
		next_done(m, m->core.now_ns + 100000);
		rdssd_model_die_info(m, 0, &die);
	}
	req = io(m, RDSSD_OP_READ, 0, 4 * KIB);
	expect_eq(us(latency(req)), 20 + 40 + 4 + 5 + 2 + 1);
	expect_eq(us(req->internal_ns), 20);
	expect_eq(us(req->flash_ns), 40 + 4 + 5);
}

static double saturate(const char *settings, enum rdssd_op op, u32 bs, u32 depth)
{
	return run_load(drive("prefill=100 %s", settings), (struct load){
		.op = op, .random = bs == 4 * KIB, .size = GIB, .bs = bs, .depth = depth,
		.total = bs == 4 * KIB ? 128 * MIB : GIB,
	});
}

static void bandwidth_is_that_of_the_bottleneck(void)
{
	/* The link; eight channels; eight dies at 64 KiB in 40; the firmware; programs. */
	expect_near(saturate("", RDSSD_OP_READ, MIB, 32), 7000, 70);
	expect_near(saturate("channel_mbps=500", RDSSD_OP_READ, MIB, 32), 4000, 40);
	expect_near(saturate("channel_mbps=9000 link_mbps=99000", RDSSD_OP_READ, MIB, 32),
		    8 * 65536 / 40.0, 130);
	expect_near(saturate("firmware_ns=10000", RDSSD_OP_READ, 4 * KIB, 128), 409.6, 4);
	expect_near(saturate("write_buffer=4M", RDSSD_OP_WRITE, MIB, 32), 8 * 65536 / 440.96, 12);
}

static void each_kind_of_request_has_its_own_cost(void)
{
	struct rdssd_model *m = drive(ONE_DIE "read_firmware_ns=3000 write_firmware_ns=5000 %s",
				      "write_delay_ns=20000 flush_firmware_ns=7000 discard_firmware_ns=900");
	struct load writes = {
		.op = RDSSD_OP_WRITE, .offset = EMPTY, .size = 4 * MIB, .bs = 4 * KIB, .depth = 32,
	};

	expect_eq(us(latency(io(m, RDSSD_OP_FLUSH, 0, 0))), 2 + 7);
	expect_eq(read_us(m, EMPTY, 4 * KIB), 2 + 3 + 1);
	expect_eq(us(latency(io(m, RDSSD_OP_DISCARD, EMPTY, 2 * MIB))), 2 + 1.8);
	expect_eq(us(latency(io(m, RDSSD_OP_WRITE, EMPTY, 4 * KIB))), 2 + 5 + 20 + 1);
	/* The delay holds up no other write. */
	expect_near(run_load(m, writes), 4096 / 7.0, 3);
}

/* A write arrives behind four reads, and a fifth behind it. */
static double queued_write_us(const char *settings)
{
	struct rdssd_model *m = drive(ONE_DIE "%s", settings);
	static struct rdssd_request reqs[6];

	for (u32 i = 0; i < ARRAY_SIZE(reqs); i++) {
		reqs[i] = (struct rdssd_request){
			.op = i == 4 ? RDSSD_OP_WRITE : RDSSD_OP_READ, .length_bytes = 8 * KIB,
			.arrival_ns = i,
		};
		rdssd_model_submit(m, &reqs[i]);
	}
	settle(m);
	return us(reqs[4].done_ns);
}

static void commands_wait_for_service_in_the_order_chosen(void)
{
	const double read = 40 + 8 + 5 + 2 + 2, write = 2 + 2;

	expect_near(queued_write_us(""), write, 0.01);
	expect_eq(queued_write_us("max_commands=1"), 4 * read + write);
	expect_eq(queued_write_us("max_commands=2 command_size=4K"), 4 * read + write);
	expect_eq(queued_write_us("max_commands=1 arbitration=writes-first"), read + write);
	expect_eq(queued_write_us("max_commands=1 arbitration=reads-first"), 5 * read + write);
}

static void reads_wait_behind_a_program_that_may_not_be_suspended(void)
{
	expect_eq(read_during_program_us(drive(ONE_DIE "suspend_writes=off")), 332 + 52);
}

static void a_protected_buffer_needs_no_flush(void)
{
	struct rdssd_model *m = drive(ONE_DIE "buffer_protected=on");
	u64 sequence = io(m, RDSSD_OP_WRITE, EMPTY, 4 * KIB)->sequence;

	expect(sequence && sequence <= rdssd_model_programmed(m));
	expect_eq(latency(io(m, RDSSD_OP_FLUSH, 0, 0)), 0);
	expect_eq(counter(m, RDSSD_HOST_FLUSHES), 0);
	expect_eq(counter(m, RDSSD_PADDING_WRITE_BYTES), 0);
}

static void planes_that_cannot_sense_together_take_turns(void)
{
	expect_eq(read_us(drive(ONE_DIE "sense_planes=1"), 0, 32 * KIB), 80 + 32 + 5 + 2 + 8);
}

static void a_commit_follows_the_program_and_serves_all_who_wait(void)
{
	struct rdssd_model *m = drive(ONE_DIE "flush_commit_ns=2000000 fua_commit_ns=3000000");
	static struct rdssd_request reqs[3];

	io(m, RDSSD_OP_WRITE, EMPTY, 4 * KIB);
	expect_eq(us(latency(io(m, RDSSD_OP_FLUSH, 0, 0))), 2 + 16 + 400 + 2000);
	expect_eq(us(latency(io(m, RDSSD_OP_FLUSH, 0, 0))), 2);
	for (u32 i = 0; i < ARRAY_SIZE(reqs); i++) {
		reqs[i] = (struct rdssd_request){
			.op = RDSSD_OP_WRITE, .fua = true, .length_bytes = 4 * KIB,
			.offset_bytes = EMPTY + (i + 1) * 4 * KIB,
		};
		rdssd_model_submit(m, &reqs[i]);
	}
	settle(m);
	expect_eq(us(latency(&reqs[0])), 2 + 1 + 16 + 400 + 3000);
	expect_eq(us(latency(&reqs[1])), 2 + 1 + 16 + 400 + 2 * 3000);
	expect_eq(latency(&reqs[2]), latency(&reqs[1]));
}

static void a_sensed_page_serves_the_next_reads_but_no_reread(void)
{
	struct rdssd_model *m = drive(ONE_DIE "write_delay_ns=7000");

	expect_eq(read_us(m, 0, 4 * KIB), 40 + 4 + 5 + 2 + 1);
	expect_eq(read_us(m, 4 * KIB, 4 * KIB), 7 + 2 + 1);
	expect_eq(read_us(m, 8 * KIB, 4 * KIB), 7 + 2 + 1);
	expect_eq(counter(m, RDSSD_NAND_PAGE_READS), 1);
	expect_eq(m->nand.cells.host_reads, 1);
	io(m, RDSSD_OP_READ, 8 * KIB, 4 * KIB);
	expect_eq(counter(m, RDSSD_NAND_PAGE_READS), 2);

	m = drive(ONE_DIE "read_ahead=0");
	io(m, RDSSD_OP_READ, 0, 4 * KIB);
	expect_eq(read_us(m, 4 * KIB, 4 * KIB), 40 + 4 + 5 + 2 + 1);
}

static void what_was_read_ahead_gives_way_to_the_map(void)
{
	struct rdssd_model *m = drive(ONE_DIE);

	run_load(m, (struct load){ .size = MIB, .bs = 4 * KIB, .depth = 1 });
	settle(m);
	expect_eq(read_us(m, MIB, 4 * KIB), 2 + 1);
	io(m, RDSSD_OP_WRITE, MIB + 4 * KIB, 4 * KIB);
	io(m, RDSSD_OP_FLUSH, 0, 0);
	expect_range(read_us(m, MIB + 4 * KIB, 4 * KIB), 40, 200);
	rdssd_model_corrupt(m, (MIB + 8 * KIB) / RDSSD_UNIT_BYTES, 1);
	expect_eq(io(m, RDSSD_OP_READ, MIB + 8 * KIB, 4 * KIB)->status, -ENODATA);
}

static void writes_to_one_unit_merge_and_still_reach_the_flash(void)
{
	struct rdssd_model *m = drive(ONE_DIE "write_buffer=64K");
	u64 sequence = io(m, RDSSD_OP_WRITE, EMPTY, 4 * KIB)->sequence;

	expect_eq(io(m, RDSSD_OP_WRITE, EMPTY, 4 * KIB)->sequence, sequence + 1);
	expect_eq(counter(m, RDSSD_USER_WRITE_BYTES), 4 * KIB);
	expect_eq(counter(m, RDSSD_MERGED_WRITE_BYTES), 4 * KIB);
	expect_eq(rdssd_model_programmed(m), 0);
	for (u32 i = 0; i < 16; i++)
		io(m, RDSSD_OP_WRITE, EMPTY, 4 * KIB);
	expect(rdssd_model_programmed(m) > sequence);
}

static void only_a_scattered_read_takes_the_slow_path(void)
{
	struct rdssd_model *m = drive(ROUND "channels=2 scatter_delay_ns=30000 %s",
				      "scatter_piece_ns=60000");

	expect_eq(read_us(m, 0, 8 * KIB), 40 + 8 + 5 + 2 + 2);
	/* The new place of the second unit is on the first die, and the first unit on the other. */
	io(m, RDSSD_OP_WRITE, 36 * KIB, 4 * KIB);
	io(m, RDSSD_OP_FLUSH, 0, 0);
	expect_eq(read_us(m, 32 * KIB, 8 * KIB), 60 + 4 + 5 + 30 + 2 + 1);
}

static void a_program_is_suspended_only_between_steps(void)
{
	/* The read comes 68 after the data has reached the die. */
	expect_eq(read_during_program_us(drive(ONE_DIE "suspend_step_ns=100000")), 32 + 20 + 52);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(page_types),
		TEST(unwritten_data_needs_no_flash),
		TEST(planes_share_a_sense),
		TEST(cache_read_hides_the_transfer),
		TEST(dies_share_a_channel),
		TEST(writes_end_in_the_buffer),
		TEST(a_partial_unit_is_read_first),
		TEST(a_full_buffer_pushes_back),
		TEST(reads_suspend_programs),
		TEST(reads_suspend_erases),
		TEST(bandwidth_is_that_of_the_bottleneck),
		TEST(each_kind_of_request_has_its_own_cost),
		TEST(commands_wait_for_service_in_the_order_chosen),
		TEST(reads_wait_behind_a_program_that_may_not_be_suspended),
		TEST(a_protected_buffer_needs_no_flush),
		TEST(planes_that_cannot_sense_together_take_turns),
		TEST(a_commit_follows_the_program_and_serves_all_who_wait),
		TEST(a_sensed_page_serves_the_next_reads_but_no_reread),
		TEST(what_was_read_ahead_gives_way_to_the_map),
		TEST(writes_to_one_unit_merge_and_still_reach_the_flash),
		TEST(only_a_scattered_read_takes_the_slow_path),
		TEST(a_program_is_suspended_only_between_steps),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
