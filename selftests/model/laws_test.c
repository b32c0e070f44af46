// SPDX-License-Identifier: GPL-2.0
/* What is true of any real drive, and so has to be of every profile. */
#include <stdlib.h>

#include "harness.h"

#define SECOND	1000000000ULL

static const char *profile;

/* Check @law on every profile. Each notes its figures under the profile's name. */
static void on_all(void (*law)(void))
{
	for (u32 i = 0; rdssd_profile(i); i++) {
		profile = rdssd_profile(i)->name;
		law();
	}
}

static struct rdssd_model *filled(const char *more)
{
	return drive("profile=%s capacity=64G prefill=50 %s", profile, more);
}

static double read_mbps(struct rdssd_model *m, bool random, u32 bs, u32 depth, u64 total)
{
	return run_load(m, (struct load){
		.random = random, .offset = GIB, .size = GIB, .bs = bs, .depth = depth,
		.total = total,
	});
}

static void small_reads_in_order(void)
{
	for (u32 depth = 1; depth <= 32; depth *= 32) {
		struct rdssd_model *m = filled("");
		double in_order = read_mbps(m, false, 4 * KIB, depth, 128 * MIB);
		double pages = 128.0 * MIB / m->cfg.page_size;
		double senses = counter(m, RDSSD_NAND_PAGE_READS) / pages;
		double scattered = read_mbps(filled(""), true, 4 * KIB, depth, 16 * MIB);

		note("%s, depth %u: %.2f times as fast, %.3f senses a page", profile, depth,
		     in_order / scattered, senses);
		/* In a deep queue both may be held to the firmware's rate. */
		expect_range(in_order / scattered, depth == 1 ? 2 : 1, 100);
		expect_range(senses, 1, 1.05);
	}
}

static void larger_reads_in_order(void)
{
	double last = 0;

	for (u32 bs = 4 * KIB; bs <= MIB; bs *= 4) {
		double mbps = read_mbps(filled(""), false, bs, 1, 256 * MIB);

		note("%s, %llu KiB: %.0f MB/s", profile, bs / KIB, mbps);
		expect_range(mbps, 0.9 * last, 7000);
		last = mbps;
	}
}

static void deeper_random_reads(void)
{
	double last = 0;

	for (u32 depth = 1; depth <= 256; depth *= 4) {
		double mbps = read_mbps(filled(""), true, 4 * KIB, depth, 32 * MIB);

		if (!expect_range(mbps, 0.99 * last, 7000))
			note("%s, depth %u", profile, depth);
		last = mbps;
	}
}

static void small_writes_in_order(void)
{
	for (u32 bs = 512; bs <= 4 * KIB; bs *= 2) {
		for (u32 depth = 1; depth <= 32; depth *= 32) {
			struct rdssd_model *m = filled("");

			run_load(m, (struct load){
				.op = RDSSD_OP_WRITE, .size = 4 * MIB, .bs = bs, .depth = depth,
			});
			io(m, RDSSD_OP_FLUSH, 0, 0);
			if (!expect_range(counter(m, RDSSD_NAND_WRITE_BYTES) / (4.0 * MIB),
					  1, 1.19))
				note("%s, %u bytes at depth %u", profile, bs, depth);
		}
	}
}

/* A second's MB/s of @reads at depth 1, beside writes of 128 KiB that are paced to @write_mbps. */
static double read_beside_writes(struct load reads, u32 write_mbps)
{
	struct rdssd_model *m = filled("");
	static struct rdssd_request read, write;
	struct rdssd_request *done = &read;
	u64 nr_reads = 0, nr_writes = 0;

	do {
		if (done == &read) {
			u64 blocks = GIB / reads.bs;

			read = (struct rdssd_request){
				.length_bytes = reads.bs,
				.offset_bytes = reads.bs * (reads.random ? random_below(blocks) :
									   nr_reads % blocks),
			};
			rdssd_model_submit(m, &read);
			nr_reads++;
		}
		if (done == &write || (write_mbps && !nr_writes)) {
			write = (struct rdssd_request){
				.op = RDSSD_OP_WRITE, .length_bytes = 128 * KIB,
				.offset_bytes = 2 * GIB + nr_writes * 128 * KIB,
				.arrival_ns = nr_writes * 128 * KIB * 1000 / write_mbps,
			};
			rdssd_model_submit(m, &write);
			nr_writes++;
		}
	} while ((done = next_done(m, SECOND)));
	return nr_reads * reads.bs / 1e6;
}

/* The 3% allow for where the reads happen to fall among the programs. */
static void more_writes_beside_a_reader(void)
{
	static const struct load readers[] = {
		{ .bs = 128 * KIB }, { .bs = 4 * KIB, .random = true },
	};
	static const u32 rates[] = { 0, 100, 200, 400, 800 };

	for (u32 i = 0; i < ARRAY_SIZE(readers); i++) {
		double least = 7000;

		for (u32 j = 0; j < ARRAY_SIZE(rates); j++) {
			double mbps = read_beside_writes(readers[i], rates[j]);

			if (!expect_range(mbps, 1, 1.03 * least))
				note("%s, reads of %u beside %u MB/s", profile, readers[i].bs,
				     rates[j]);
			least = min(least, mbps);
		}
	}
}

static void commits(void)
{
	struct rdssd_model *m = filled("");
	u64 write_ns = latency(io(m, RDSSD_OP_WRITE, 0, 4 * KIB));
	u64 flush_ns = latency(io(m, RDSSD_OP_FLUSH, 0, 0));

	if (m->cfg.buffer_protected)
		expect_eq(flush_ns, 0);
	else
		expect_range(flush_ns, 10 * write_ns, 5000000);
	/* With nothing new to make durable, a flush is cheap. */
	expect_range(latency(io(m, RDSSD_OP_FLUSH, 0, 0)), 0, 20000);
}

static u64 longest_read_ns(struct rdssd_model *m)
{
	const struct rdssd_histogram *latencies = &m->core.stats.histogram[RDSSD_HIST_READ_LATENCY];
	u32 bucket = RDSSD_HIST_BUCKETS;

	while (!latencies->count[bucket - 1])
		bucket--;
	return rdssd_histogram_floor(bucket);
}

static void at_age(const char *age)
{
	for (u32 bs = 4 * KIB; bs <= MIB; bs *= 256) {
		struct rdssd_model *m = filled(age);

		run_load(m, (struct load){
			.random = bs < MIB, .size = 16 * GIB, .bs = bs, .depth = 32,
			.total = 256 * bs,
		});
		note("%s, %llu KiB: %.3f s", profile, bs / KIB, longest_read_ns(m) / 1e9);
		expect_range(longest_read_ns(m), 0, 5 * SECOND);
	}
}

static void old_age(void)
{
	at_age("lifetime_used=100 retention_days=365");
	at_age("lifetime_used=200 retention_days=3650");
}

/* The host asks for more rewrites than fit in 5 s, on a drive that stalls it for each. */
static void many_reclaims(void)
{
	struct rdssd_model *m = filled("reclaim_share=100");
	u64 began_ns = m->core.now_ns;

	rdssd_model_disturb(m, 0, 16 * GIB >> RDSSD_UNIT_SHIFT, 1);
	rdssd_model_reclaim(m, 0, 16 * GIB >> RDSSD_UNIT_SHIFT);
	while (rdssd_model_busy(m))
		io(m, RDSSD_OP_READ, random_below(GIB / MIB) * MIB, MIB);
	if (!expect_range(m->core.now_ns - began_ns, 5 * SECOND, 1000 * SECOND) ||
	    !expect_range(longest_read_ns(m), SECOND, 5 * SECOND))
		note("%s", profile);
}

#define LAW(name, law)	static void name(void) { on_all(law); }

LAW(small_reads_are_faster_in_order_and_sense_a_page_once, small_reads_in_order)
LAW(larger_reads_in_order_are_no_slower, larger_reads_in_order)
LAW(a_deeper_queue_is_no_slower, deeper_random_reads)
LAW(small_writes_in_order_are_merged, small_writes_in_order)
LAW(more_writes_never_make_a_reader_faster, more_writes_beside_a_reader)
LAW(a_commit_costs_far_more_than_a_write_unless_the_buffer_is_protected, commits)
LAW(no_read_of_a_worn_drive_waits_5_s, old_age)
LAW(no_read_waits_5_s_behind_reclaims, many_reclaims)

/* It reads in the order in which the writer programs the dies, and must not trail it. */
static void a_reader_does_not_lock_to_a_paced_writer(void)
{
	profile = "980pro-1t";
	for (u32 rate = 100; rate <= 400; rate *= 2)
		expect_range(read_beside_writes((struct load){ .bs = 128 * KIB }, rate),
			     3000, 7000);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(small_reads_are_faster_in_order_and_sense_a_page_once),
		TEST(larger_reads_in_order_are_no_slower),
		TEST(a_deeper_queue_is_no_slower),
		TEST(small_writes_in_order_are_merged),
		TEST(more_writes_never_make_a_reader_faster),
		TEST(a_commit_costs_far_more_than_a_write_unless_the_buffer_is_protected),
		TEST(no_read_of_a_worn_drive_waits_5_s),
		TEST(no_read_waits_5_s_behind_reclaims),
		TEST(a_reader_does_not_lock_to_a_paced_writer),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
