// SPDX-License-Identifier: GPL-2.0
/*
 * The load that fast-forward infers. Jobs of the simulator stand for the
 * application, so that what they would really have done can be run beside it.
 */
#include <stdlib.h>
#include <string.h>

#include "ctl/forward/load.h"
#include "engine/load.h"
#include "harness.h"

#define COMMON	"[global] filename=/dev/rdssd0 direct=1 ioengine=libaio time_based runtime=1d"
#define DRAWS	200000

static struct watched watched;
static struct app_load inferred;
static struct job_file jobs;
static struct sim_error cause;
static char *warnings;
static const char *profile = "generic";

static struct sim *new_sim(void)
{
	struct rdssd_model *like = drive("profile=%s capacity=4G prefill=100", profile);
	struct sim *sim = sim_create(rdssd_model_config(like), &cause);

	sim->exact = true;
	return sim;
}

/* The options of @words are separated by spaces. */
static struct sim *start_jobs(const char *words)
{
	struct sim *sim = new_sim();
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
	watched.requests = sim_grow(watched.requests, watched.count, sizeof(*watched.requests));
	watched.requests[watched.count++] = (struct seen){
		.start_ns = now_ns - latency_ns, .done_ns = now_ns, .end_ns = now_ns,
		.offset_bytes = io->req.offset_bytes, .length_bytes = io->req.length_bytes,
		.thread = io->job->number, .op = io->op,
	};
}

static void watch(const char *words, u64 ms)
{
	struct sim *sim = start_jobs(words);
	json_object *lines = put_array(NULL, NULL);

	watched.count = 0;
	watched.span_ns = ms * SIM_MSEC;
	for (u32 i = 0; i < sim->nr_jobs; i++)
		sim->jobs[i]->observe = observe;
	sim_run_to(sim, watched.span_ns);
	sim_destroy(sim);
	load_infer(&inferred, &watched, PACE_UNKNOWN);
	load_doubt(&inferred, lines);
	free(warnings);
	warnings = strdup(json_object_to_json_string(lines));
	json_object_put(lines);
}

static struct sim *start_inferred(void)
{
	struct sim *sim = new_sim();

	expect(!load_start(&inferred, sim, 86400 * SIM_SEC));
	return sim;
}

/* What the drive reads and writes in the time of one more watch. */
static void measure(struct sim *sim, bool slow, double bytes[2])
{
	sim_run_to(sim, watched.span_ns);
	if (slow)
		set(sim->model, "sense_setup_ns", "110000");
	bytes[SIM_READ] = -(double)counter(sim->model, RDSSD_HOST_READ_BYTES);
	bytes[SIM_WRITE] = -(double)counter(sim->model, RDSSD_HOST_WRITE_BYTES);
	sim_run_to(sim, 2 * watched.span_ns);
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

			measure(start_jobs(cases[i].words), slow, real);
			measure(start_inferred(), slow, made);
			note("%s, slow=%d: %.3f of the bytes read", cases[i].words, slow,
			     made[SIM_READ] / real[SIM_READ]);
			for (int op = 0; op < 2; op++)
				expect_near(made[op], real[op], real[op] * 0.05);
		}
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
	expect(!strstr(warnings, "too short"));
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
	for (size_t i = 0; i < watched.count; i++)
		hits[watched.requests[i].offset_bytes / RDSSD_UNIT_BYTES]++;
	for (size_t i = 0; i < ARRAY_SIZE(hits); i++) {
		seen += hits[i] > 20 ? (double)hits[i] / watched.count : 0;
		made += hits[i] > 20 ? share[i] : 0;
		unseen += hits[i] ? 0 : share[i];
	}
	expect_range(seen, 0.5, 0.8);
	expect_near(made, seen, 0.01);
	expect_range(unseen, 0.1, 0.3);
}

static void test_an_untypical_watch_is_named(void)
{
	static const struct {
		const char *words, *warning;
	} cases[] = {
		{ "rw=randread iodepth=4 random_distribution=zipf:1.1", "[ ]" },
		{ "rw=randread rate_iops=500", "it saw only 100 requests" },
		{ "rw=read bs=128k iodepth=4", "never came round" },
		{ "rw=randread iodepth=4 runtime=120ms", "its first half had 83%" },
		{ "rw=randread size=1g runtime=100ms [b] stonewall rw=randread offset=1g",
		  "other places" },
		{ "rw=randread iodepth=4 [b] rw=write time_based=0 size=16k",
		  "4 requests of kinds" },
		{ "rw=read offset=1g size=4k thinktime=200us", "give --pace" },
		{ "rw=read startdelay=1", "no request reached" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		watch(cases[i].words, 200);
		if (!expect(strstr(warnings, cases[i].warning)))
			note("%s: %s", cases[i].words, warnings);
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

	profile = "ssd-l";
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		double bytes[2], ageing[2];

		watch(cases[i].words, 500);
		for (int made = 0; made < 2; made++) {
			struct sim *sim = made ? start_inferred() : start_jobs(cases[i].words);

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
	profile = "generic";
}

int main(void)
{
	static const struct test tests[] = {
		TEST(test_a_load_keeps_its_pace_on_a_slower_drive),
		TEST(test_a_part_of_a_pass_weighs_no_more),
		TEST(test_a_random_writer_reaches_all_of_its_range),
		TEST(test_zones_and_holes_are_kept),
		TEST(test_hot_units_stay_hot),
		TEST(test_an_untypical_watch_is_named),
		TEST(test_a_load_ages_the_drive_as_its_jobs_do),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
