// SPDX-License-Identifier: GPL-2.0
/*
 * The load that fast-forward infers. Jobs of the simulator stand for the
 * application, so that what they would really have done can be run beside it.
 */
#include <rdssd/requests.h>
#include <stdlib.h>
#include <string.h>

#include "ctl/forward/load.h"
#include "engine/load.h"
#include "harness.h"

#define COMMON	"[global] filename=/dev/rdssd0 direct=1 ioengine=libaio time_based runtime=1d"
#define SMALL	"capacity=4G prefill=100"
#define DRAWS	200000

static struct history history;
static struct app_load inferred;
static struct job_file jobs;
static struct sim_error cause;
static const char *doubt, *settings = SMALL;

static struct sim *new_sim(u32 time_scale)
{
	struct rdssd_model *like = drive("%s time_scale=%u", settings, time_scale);
	struct sim *sim = sim_create(rdssd_model_config(like), &cause);

	sim->exact = true;
	return sim;
}

/* The options of @words are separated by spaces. */
static struct sim *start_jobs(const char *words, u32 time_scale)
{
	struct sim *sim = new_sim(time_scale);
	char text[1024];
	FILE *file;

	snprintf(text, sizeof(text), COMMON " [a] %s", words);
	for (char *space = text; (space = strchr(space, ' ')); )
		*space = '\n';
	file = fmemopen(text, strlen(text), "r");
	jobfile_free(&jobs);
	if (!expect(!jobfile_parse(&jobs, file, "job", &cause) &&
		    !sim_add_jobs(sim, &jobs, &cause)))
		note("%s", cause.text);
	fclose(file);
	return sim;
}

static void observe(void *context, const struct sim_io *io, u64 latency_ns, u64 now_ns)
{
	struct seen seen = {
		.start_ns = now_ns - latency_ns, .done_ns = now_ns, .end_ns = now_ns,
		.offset_bytes = io->req.offset_bytes, .length_bytes = io->req.length_bytes,
		.thread = io->job->number, .op = io->op,
	};

	if (context)
		watched_add(context, &seen);
	else
		history_add(&history, &seen);
}

static void record(const char *words, u64 ns, struct watched *slowed)
{
	struct sim *sim = start_jobs(words, slowed ? RDSSD_SLOWDOWN : 1);

	for (u32 i = 0; i < sim->nr_jobs; i++) {
		sim->jobs[i]->observe = observe;
		sim->jobs[i]->observer = slowed;
	}
	sim_run_to(sim, ns);
	sim_destroy(sim);
}

static void begin_watch(void)
{
	history_begin(&history, rdssd_model_config(drive("%s", settings))->capacity);
}

static void end_watch(u64 ns)
{
	history.seen.span_ns = ns;
	history.wall_ns = ns;
	load_infer(&inferred, &history, PACE_UNKNOWN);
	doubt = load_doubt(&inferred) ?: "none";
}

static void watch(const char *words, u64 ms)
{
	begin_watch();
	record(words, ms * SIM_MSEC, NULL);
	history.slowed.span_ns = 250 * SIM_MSEC;
	record(words, history.slowed.span_ns, &history.slowed);
	end_watch(ms * SIM_MSEC);
}

/* The drive has the data at full scale, and a clock that may be past zero. */
static struct sim *start_inferred(void)
{
	struct sim *sim = new_sim(1);

	if (inferred.scale.times > 1) {
		expect(!scale_lay_out(&inferred.scale, sim));
		sim_remove_job(sim, sim->jobs[0]);
	}
	expect(!load_start(&inferred, sim, 86400 * SIM_SEC));
	return sim;
}

/* What the drive reads and writes in the time of one more watch. */
static void measure(struct sim *sim, bool slow, double bytes[2])
{
	sim_run_to(sim, history.seen.span_ns);
	if (slow)
		set(sim->model, "sense_setup_ns", "110000");
	bytes[SIM_READ] = -(double)counter(sim->model, RDSSD_HOST_READ_BYTES);
	bytes[SIM_WRITE] = -(double)counter(sim->model, RDSSD_HOST_WRITE_BYTES);
	sim_run_to(sim, 2 * history.seen.span_ns);
	bytes[SIM_READ] += counter(sim->model, RDSSD_HOST_READ_BYTES);
	bytes[SIM_WRITE] += counter(sim->model, RDSSD_HOST_WRITE_BYTES);
	sim_destroy(sim);
}

static void test_a_load_keeps_its_pace_on_a_slower_drive(void)
{
	static const struct {
		const char *words;
		u64 ms;
	} cases[] = {
		{ "rw=read bs=1m iodepth=32 size=256m", 200 },
		{ "rw=randread iodepth=32", 100 },
		{ "rw=randread", 300 },
		{ "rw=randread thinktime=200us", 1000 },
		{ "rw=randread thinktime=60us numjobs=8", 200 },
		{ "rw=randread thinktime=1ms numjobs=40", 500 },
		{ "rw=randread iodepth=16 thinktime=1us thinktime_blocks=16", 200 },
		{ "rw=randread iodepth=32 thinktime=20ms thinktime_blocks=4000", 400 },
		{ "rw=randrw rwmixread=95 iodepth=8", 300 },
		{ "rw=randread rate_iops=2000", 1000 },
		{ "rw=randread rate_iops=30000 iodepth=32", 300 },
		{ "rw=randread rate_iops=30000 iodepth=64 io_submit_mode=offload", 300 },
		{ "rw=randread rate=80m iodepth=64 rate_process=poisson io_submit_mode=offload",
		  500 },
		{ "rw=randread rate_iops=10000 iodepth=32 rate_process=poisson", 1000 },
		{ "rw=randread rate_iops=1000 numjobs=20", 500 },
		{ "rw=randread iodepth=4 size=1g [b] rw=write bs=64k rate=20m offset=2g size=32m",
		  3000 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		watch(cases[i].words, cases[i].ms);
		for (int slow = 0; slow < 2; slow++) {
			double real[2], made[2];

			measure(start_jobs(cases[i].words, 1), slow, real);
			measure(start_inferred(), slow, made);
			note("%s, slow=%d: %.3f of the bytes read", cases[i].words, slow,
			     made[SIM_READ] / real[SIM_READ]);
			for (int op = 0; op < 2; op++)
				expect_near(made[op], real[op], real[op] * 0.05);
		}
	}
}

/* As a short program does that is run over and over: wherever the watch begins and ends. */
static void test_a_few_long_pauses_are_weighed_rightly(void)
{
	static const char words[] = "rw=randread iodepth=8 thinktime=35ms thinktime_blocks=8000";
	char delayed[128];
	struct sim *sim = start_jobs(words, 1);
	double iops;

	sim_run_to(sim, 10 * SIM_SEC);
	iops = counter(sim->model, RDSSD_HOST_READS) / 10.0;
	sim_destroy(sim);
	for (u64 ms = 260; ms <= 400; ms += 20) {
		snprintf(delayed, sizeof(delayed), "%s startdelay=%dms", words, ms % 40 ? 0 : 30);
		watch(delayed, ms);
		expect_eq(inferred.threads->pace.kind, PACE_WAITS);
		expect_near(group_total(inferred.groups, SIM_READ, false).iops, iops, 0.02 * iops);
	}
}

/* Where the inferred load's first job goes: its share of requests in each 4 KiB unit. */
static float *shares(enum sim_op op)
{
	static float share[4 * GIB / RDSSD_UNIT_BYTES];
	struct sim *sim = start_inferred();
	struct arrival arrival;

	memset(share, 0, sizeof(share));
	for (int i = 0; i < DRAWS; i++) {
		job_draw(sim->jobs[0], op, &arrival);
		share[arrival.offset_bytes / RDSSD_UNIT_BYTES] += 1.0 / DRAWS;
	}
	sim_destroy(sim);
	return share;
}

static double share_of(const float *share, u64 first_mib, u64 end_mib)
{
	double sum = 0;

	for (u64 i = first_mib * MIB / RDSSD_UNIT_BYTES; i < end_mib * MIB / RDSSD_UNIT_BYTES; i++)
		sum += share[i];
	return sum;
}

static void test_a_part_of_a_pass_weighs_no_more(void)
{
	float *share;

	watch("rw=read bs=1m iodepth=4 rate=1000m offset=1g size=400m", 1000);
	share = shares(SIM_READ);
	expect_near(share_of(share, 1024, 1224), 0.5, 0.01);
	expect_near(share_of(share, 1224, 1424), 0.5, 0.01);
	expect(!strcmp(doubt, "none"));
}

static void test_a_random_writer_reaches_all_of_its_range(void)
{
	u32 units = 0;
	float *share;

	watch("rw=randwrite rate_iops=2000 offset=1g size=64m norandommap", 1000);
	share = shares(SIM_WRITE);
	for (u32 i = 0; i < 4 * GIB / RDSSD_UNIT_BYTES; i++)
		units += share[i] > 0;
	expect_range(units, 16300, 16384);
	expect_near(share_of(share, 1024, 1088), 1, 0.0001);
}

static void test_zones_and_holes_are_kept(void)
{
	float *share;

	watch("rw=randread iodepth=32 size=1000m random_distribution=zoned:10/40:70/10:0/20:20/30",
	      50);
	share = shares(SIM_READ);
	expect_near(share_of(share, 0, 400), 0.1, 0.015);
	expect_near(share_of(share, 400, 500), 0.7, 0.015);
	expect_near(share_of(share, 500, 700), 0, 0);
	expect_near(share_of(share, 700, 1000), 0.2, 0.015);
}

static void test_hot_units_stay_hot(void)
{
	static u32 hits[GIB / RDSSD_UNIT_BYTES];
	double seen = 0, made = 0, unseen = 0;
	float *share;

	watch("rw=randread iodepth=32 size=1g random_distribution=zipf:1.1", 200);
	share = shares(SIM_READ);
	for (size_t i = 0; i < history.seen.count; i++)
		hits[history.seen.requests[i].offset_bytes / RDSSD_UNIT_BYTES]++;
	for (size_t i = 0; i < ARRAY_SIZE(hits); i++) {
		seen += hits[i] > 20 ? (double)hits[i] / history.seen.count : 0;
		made += hits[i] > 20 ? share[i] : 0;
		unseen += hits[i] ? 0 : share[i];
	}
	expect_range(seen, 0.5, 0.8);
	expect_near(made, seen, 0.01);
	expect_range(unseen, 0.1, 0.3);
}

static void test_an_unknown_load_is_named(void)
{
	static const struct {
		const char *words, *doubt;
	} cases[] = {
		{ "rw=randread iodepth=4 random_distribution=zipf:1.1", "none" },
		{ "rw=randread rate_iops=500", "too few requests" },
		{ "rw=read bs=128k iodepth=4", "have not come round" },
		{ "rw=randread iodepth=4 runtime=120ms", "reads are not steady" },
		{ "rw=randread size=1g runtime=100ms [b] stonewall rw=randread offset=1g",
		  "other places" },
		{ "rw=randread iodepth=4 [b] rw=write time_based=0 size=16k", "none" },
		{ "rw=randread iodepth=32 [b] rw=write time_based=0 size=256k",
		  "has not come again" },
		{ "rw=randread iodepth=4 size=1g [b] rw=write offset=2g rate=2m", "moves on" },
		{ "rw=randread iodepth=4 size=1g [b] rw=write offset=2g bs=1m rate=800m", "none" },
		{ "rw=randrw iodepth=4 size=64m", "none" },
		{ "rw=read startdelay=1", "no request has reached" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		watch(cases[i].words, 200);
		if (!expect(strstr(doubt, cases[i].doubt)))
			note("%s: %s", cases[i].words, doubt);
	}
	watch(cases[0].words, 200);
	history.dirtied_bytes = MIB;
	expect(strstr(load_doubt(&inferred) ?: "", "page cache"));
}

/*
 * For 20 s, 100,000 reads a second go to the 64 MiB that a writer of 8 MiB/s has written last.
 * A journal commits 4 KiB ten times a second.
 */
static void watch_a_tree(u64 read_offset_bytes)
{
	u64 random = 1, head = 64 * MIB;

	begin_watch();
	for (u64 ns = 0; ns < 20 * SIM_SEC; ns += 10 * SIM_USEC) {
		u64 unit = sim_random_below(&random, 64 * MIB / RDSSD_UNIT_BYTES);
		struct seen seen = {
			ns, ns + 60 * SIM_USEC, ns + 60 * SIM_USEC, .length_bytes = 4 * KIB,
			.offset_bytes = (read_offset_bytes ?: head - 64 * MIB) + unit * 4 * KIB,
			.thread = 1, .op = SIM_READ,
		};

		history_add(&history, &seen);
		for (u32 i = 0; ns % SIM_SEC == SIM_SEC / 2 && i < 32; i++, head += 256 * KIB) {
			seen.offset_bytes = head;
			seen.length_bytes = 256 * KIB;
			seen.thread = 2;
			seen.op = SIM_WRITE;
			history_add(&history, &seen);
		}
		if (ns % (100 * SIM_MSEC) == 30 * SIM_MSEC)
			history_add(&history, &(struct seen){
				ns, seen.done_ns, seen.end_ns, .offset_bytes = 3 * GIB,
				.length_bytes = 4 * KIB, .thread = THREAD_KERNEL, .op = SIM_WRITE,
				.fua = true,
			});
	}
	end_watch(20 * SIM_SEC);
}

static u64 count_after(struct sim *sim, u64 seconds, enum rdssd_counter which)
{
	u64 before = counter(sim->model, which);

	sim->exact = false;
	sim->state_only = true;
	sim->skip = true;
	sim_run_to(sim, sim_now(sim) + seconds * SIM_SEC);
	return counter(sim->model, which) - before;
}

static void test_only_data_that_lives_long_is_disturbed(void)
{
	settings = "profile=ssd-l slc_buffer=0 slc_keep=0 " SMALL;
	for (int stays = 0; stays < 2; stays++) {
		struct sim *sim;

		watch_a_tree(stays * GIB);
		expect(!strcmp(doubt, "none"));
		expect(history.seen.recent_ns);
		expect_near(group_total(&inferred.groups[1], SIM_READ, false).iops, 100000, 1000);
		sim = start_inferred();
		expect_eq(count_after(sim, 20000, RDSSD_READ_RETRIES) > 0, stays);
		expect_near(counter(sim->model, RDSSD_HOST_WRITE_BYTES), 160000 * MIB, 3000 * MIB);
		/* The journal's padding must not be given to the bursts as well. */
		expect_range(counter(sim->model, RDSSD_NAND_WRITE_BYTES), 0, 240000 * MIB);
		sim_destroy(sim);
	}
	settings = SMALL;
}

static void test_a_rate_that_the_drive_cannot_keep_goes_on(void)
{
	static const char words[] = "rw=randread iodepth=32 rate_iops=300000 size=1g";
	double bytes[2];

	watch(words, 100);
	expect_eq(inferred.threads->pace.kind, PACE_RATE);
	for (int made = 0; made < 2; made++) {
		struct sim *sim = made ? start_inferred() : start_jobs(words, 1);

		set(sim->model, "sense_setup_ns", "110000");
		set(sim->model, "disturb_reads", "1000000000");
		bytes[made] = count_after(sim, 1000, RDSSD_HOST_READ_BYTES);
		sim_destroy(sim);
	}
	expect_near(bytes[1], bytes[0], 0.05 * bytes[0]);
}

static void test_a_scale_model_ages_as_the_full_size_does(void)
{
	static const char *const loads[] = {
		"rw=read bs=1m iodepth=32", "rw=randread norandommap iodepth=32",
		"rw=randread iodepth=32 random_distribution=zipf:0.8",
	};
	char words[128];

	settings = "profile=ssd-l capacity=8G prefill=50 slc_keep=0 disturb_scale=100";
	for (size_t i = 0; i < ARRAY_SIZE(loads); i++) {
		double bytes[2];

		snprintf(words, sizeof(words), "%s size=128m", loads[i]);
		watch(words, 200);
		expect(scale_up(&inferred, 32));
		snprintf(words, sizeof(words), "%s size=4g", loads[i]);
		for (int made = 0; made < 2; made++) {
			struct sim *sim = made ? start_inferred() : start_jobs(words, 1);

			count_after(sim, 1500, RDSSD_HOST_READ_BYTES);
			bytes[made] = count_after(sim, 500, RDSSD_HOST_READ_BYTES);
			sim_destroy(sim);
		}
		note("%s: %.3f of the bytes", loads[i], bytes[1] / bytes[0]);
		expect_range(bytes[1] / bytes[0], 0.9, 1.1);
	}
	expect(!scale_up(&inferred, 64));
	/* A steeper one turns on the blocks of a few pages, so only its shape can be compared. */
	watch("rw=randread iodepth=32 random_distribution=zipf:1.1 size=128m", 200);
	expect(scale_up(&inferred, 32));
	expect_near(inferred.groups->samples[SIM_READ].own_share,
		    zeta(32768, 1.1) / zeta(32 * 32768, 1.1), 0.02);
	settings = SMALL;
}

static void test_a_saved_load_runs_as_its_jobs_do(void)
{
	static const char *const loads[] = {
		"rw=read bs=128k iodepth=8 size=64m",
		"rw=randread bs=8k thinktime=100us numjobs=4 size=256m random_distribution=zipf:1.1",
		"rw=randrw rwmixread=70 iodepth=8 size=256m norandommap",
		"rw=randread iodepth=4 size=1g [b] rw=write bs=64k rate=40m offset=2g size=16m",
	};

	for (size_t i = 0; i < ARRAY_SIZE(loads); i++) {
		struct sim *sim = new_sim(1);
		double real[2], made[2];
		FILE *file = tmpfile();
		char path[32];

		watch(loads[i], 1000);
		load_write_jobs(&inferred, 10 * SIM_SEC, file);
		fflush(file);
		snprintf(path, sizeof(path), "/dev/fd/%d", fileno(file));
		if (!expect(!sim_add_endless_jobs(sim, path, 10 * SIM_SEC, &cause)))
			note("%s", cause.text);
		fclose(file);
		measure(sim, true, made);
		measure(start_jobs(loads[i], 1), true, real);
		note("%s: %.3f of the bytes read", loads[i], made[SIM_READ] / real[SIM_READ]);
		for (int op = 0; op < 2; op++)
			expect_near(made[op], real[op], real[op] * 0.1);
	}
}

static void test_a_load_ages_the_drive_as_its_jobs_do(void)
{
	static const struct {
		const char *words;
		u64 seconds;
		enum rdssd_counter ageing;
	} cases[] = {
		{ "rw=randread iodepth=32 size=1g random_distribution=zipf:1.1", 8000,
		  RDSSD_READ_RETRIES },
		{ "rw=read bs=1m iodepth=32 size=32m", 6000, RDSSD_READ_RETRIES },
		{ "rw=randrw rwmixread=95 iodepth=8 size=1g", 600, RDSSD_ERASED_BLOCKS },
	};

	settings = "profile=ssd-l " SMALL;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		double bytes[2], ageing[2];

		watch(cases[i].words, 500);
		for (int made = 0; made < 2; made++) {
			struct sim *sim = made ? start_inferred() : start_jobs(cases[i].words, 1);

			sim->exact = false;
			sim_run_to(sim, cases[i].seconds * SIM_SEC);
			bytes[made] = counter(sim->model, RDSSD_HOST_READ_BYTES);
			ageing[made] = counter(sim->model, cases[i].ageing);
			sim_destroy(sim);
		}
		note("%s: %.3f of the bytes, %.3f of the %s", cases[i].words, bytes[1] / bytes[0],
		     ageing[1] / ageing[0], rdssd_counters[cases[i].ageing].name);
		expect_range(bytes[1] / bytes[0], 0.95, 1.05);
		expect_range(ageing[1] / ageing[0], 0.9, 1.1);
	}
	settings = SMALL;
}

/* The bytes read in the last hundredth of a day; or for a writer, that day's amplification. */
static double after_a_day(struct sim *sim)
{
	double flash = counter(sim->model, RDSSD_NAND_WRITE_BYTES);
	u64 host = count_after(sim, 86400 - 864, RDSSD_HOST_WRITE_BYTES);
	double figure = host ? (counter(sim->model, RDSSD_NAND_WRITE_BYTES) - flash) / host :
			       count_after(sim, 864, RDSSD_HOST_READ_BYTES);

	sim_destroy(sim);
	return figure;
}

static void scale_to_real_sizes(const char *load, u64 watch_ms, double tolerance)
{
	static char text[64];
	char words[128];

	for (const char *profile = "egl"; *profile; profile++) {
		snprintf(text, sizeof(text), "profile=ssd-%c capacity=native prefill=90 slc_keep=0",
			 *profile);
		settings = text;
		for (u32 gib = 25; gib <= 100; gib *= 4) {
			double real, made;

			snprintf(words, sizeof(words), "%s iodepth=32 size=200m", load);
			watch(words, watch_ms);
			expect(scale_up(&inferred, gib * 1024 / inferred.scale.nr_cells));
			made = after_a_day(start_inferred());
			snprintf(words, sizeof(words), "%s iodepth=32 size=%ug", load, gib);
			real = after_a_day(start_jobs(words, 1));
			note("ssd-%c, %s: %.4g for %.4g", *profile, words, made, real);
			expect_near(made, real, tolerance * real);
		}
	}
}

static void test_200_mb_read_as_the_real_size_does(void)
{
	scale_to_real_sizes("rw=read bs=1m", 500, 0.1);
	scale_to_real_sizes("rw=randread norandommap", 500, 0.1);
	scale_to_real_sizes("rw=randread random_distribution=zipf:0.8", 500, 0.1);
}

static void test_200_mb_amplify_writes_as_the_real_size_does(void)
{
	scale_to_real_sizes("rw=randwrite norandommap bs=64k rate=10m", 20000, 0.15);
}

/* With the argument "reads" or "writes", it runs one of the two long tests instead. */
int main(int argc, char **argv)
{
	static const struct test long_tests[] = {
		TEST(test_200_mb_read_as_the_real_size_does),
		TEST(test_200_mb_amplify_writes_as_the_real_size_does),
	};
	static const struct test tests[] = {
		TEST(test_a_load_keeps_its_pace_on_a_slower_drive),
		TEST(test_a_few_long_pauses_are_weighed_rightly),
		TEST(test_a_part_of_a_pass_weighs_no_more),
		TEST(test_a_random_writer_reaches_all_of_its_range),
		TEST(test_zones_and_holes_are_kept),
		TEST(test_hot_units_stay_hot),
		TEST(test_an_unknown_load_is_named),
		TEST(test_only_data_that_lives_long_is_disturbed),
		TEST(test_a_rate_that_the_drive_cannot_keep_goes_on),
		TEST(test_a_scale_model_ages_as_the_full_size_does),
		TEST(test_a_saved_load_runs_as_its_jobs_do),
		TEST(test_a_load_ages_the_drive_as_its_jobs_do),
	};

	if (argc > 1)
		return run_tests(&long_tests[!strcmp(argv[1], "writes")], 1);
	return run_tests(tests, ARRAY_SIZE(tests));
}
