// SPDX-License-Identifier: GPL-2.0
/*
 * The model does just what it did: each scenario of digests.txt gives the
 * completion times and counters that it gave. After a change that is meant to
 * alter them, "make digests" runs this with --renew, which prints a new file.
 */
#include <stdlib.h>
#include <string.h>

#include "engine.h"
#include "harness.h"
#include "jobs/jobfile.h"
#include "common/settings_text.h"

#define SCENARIOS	"selftests/model/digests.txt"

static u64 digest;
static bool renewing;

/* FNV-1a. */
static void mix(const void *data, size_t size)
{
	for (const u8 *byte = data; size; size--)
		digest = (digest ^ *byte++) * 0x100000001b3ULL;
}

static void mix_completion(void *context, const struct sim_io *io, u64 latency_ns, u64 now_ns)
{
	const struct rdssd_request *req = &io->req;
	u64 facts[] = { now_ns, latency_ns, req->flash_ns, req->retry_ns, req->internal_ns };

	mix(facts, sizeof(facts));
}

static void mix_results(const struct job_results *res)
{
	u64 facts[] = { res->end_ns, res->error };

	mix(facts, sizeof(facts));
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++) {
		mix(&res->op[op].latency, sizeof(res->op[op].latency));
		for (size_t i = 0; i < results_whole_bins(res); i++)
			mix(&(u64){ results_bin_bytes(res, op, i) }, sizeof(u64));
	}
}

/* A counter that is added, as by a new policy, changes no digest while it stays at zero. */
static void mix_stats(const struct rdssd_stats *stats)
{
	for (int i = 0; i < RDSSD_NR_COUNTERS; i++)
		if (i <= RDSSD_SLC_READ_BYTES || stats->counter[i])
			mix(&stats->counter[i], sizeof(u64));
	mix(stats->histogram, sizeof(stats->histogram));
}

/* "at MS" runs the drive until then. All else is done to it, with a number. */
static int act(struct sim *sim, const char *name, u32 n)
{
	struct rdssd_model *m = sim->model;
	struct rdssd_error err;

	if (!strcmp(name, "at"))
		return sim_run_to(sim, n * SIM_MSEC);
	sim_drive_changed(sim);
	if (!strcmp(name, "disturb"))
		rdssd_model_disturb(m, 0, 16384, n);
	else if (!strcmp(name, "reclaim"))
		rdssd_model_reclaim(m, 0, n);
	else if (!strcmp(name, "corrupt"))
		return !rdssd_model_corrupt(m, n, 3);
	else if (!strcmp(name, "pin"))
		return rdssd_model_pin(m, 0, n, &err);
	else if (!strcmp(name, "unpin"))
		return rdssd_model_unpin(m, 0, n, &err);
	else if (!strcmp(name, "hold"))
		return rdssd_model_hold(m, n * SIM_MSEC, &err);
	else if (!strcmp(name, "fail_die"))
		return rdssd_model_fail_die(m, n, &err);
	else if (!strcmp(name, "power"))
		return rdssd_model_power(m, n, &err);
	else
		return rdssd_model_set(m, rdssd_setting_find(name, strlen(name)), n, &err);
	return 0;
}

static struct sim *start(const char *settings, const char *words, struct sim_error *err)
{
	struct rdssd_options opts = {};
	struct rdssd_config cfg;
	struct rdssd_error why;
	struct job_file jobs;
	struct sim *sim;
	char text[1024];
	FILE *file;

	snprintf(text, sizeof(text), "[global] ioengine=libaio time_based %s", words);
	for (char *at = text; (at = strchr(at, ' '));)
		*at = '\n';
	file = fmemopen(text, strlen(text), "r");
	if (settings_parse_words(&opts, settings, err) || jobfile_parse(&jobs, file, "jobs", err) ||
	    (rdssd_config_resolve(&cfg, &opts, 0, &why) && sim_fail(err, "%s", why.text)))
		return NULL;
	fclose(file);
	sim = sim_create(&cfg, err);
	for (u32 i = 0; sim && i < jobs.nr_specs; i++)
		if (!sim_add_job(sim, &jobs.specs[i], err))
			return NULL;
	jobfile_free(&jobs);
	return sim;
}

/* @fields are the mode, settings, jobs and actions. */
static void play(char *fields)
{
	bool exact = strstr(strsep(&fields, "|"), "exact");
	char *settings = strsep(&fields, "|"), *jobs = strsep(&fields, "|"), name[32];
	struct sim_error err;
	struct sim *sim = start(settings, jobs, &err);
	int used;
	u32 n;

	if (!sim) {
		printf("Bail out! %s\n", err.text);
		exit(1);
	}
	digest = 0xcbf29ce484222325ULL;
	sim->exact = exact;
	sim->skip = !exact;
	for (u32 i = 0; exact && i < sim->nr_jobs; i++)
		sim->jobs[i]->observe = mix_completion;
	for (; fields && sscanf(fields, "%31s %u%n", name, &n, &used) == 2; fields += used)
		expect(!act(sim, name, n));
	expect(!sim_run(sim, RDSSD_NEVER) && invariants_hold(sim->model));
	if (!expect_eq(sim->skipped_ns > 0, !exact))
		note("with%s", settings);
	for (u32 i = 0; i < sim->nr_jobs; i++)
		mix_results(&sim->jobs[i]->results);
	mix_stats(rdssd_model_stats(sim->model));
	sim_destroy(sim);
}

static void every_scenario_gives_its_digest(void)
{
	FILE *file = fopen(SCENARIOS, "r");
	u32 number = 0, played = 0;
	char line[1024];

	while (file && fgets(line, sizeof(line), file)) {
		char *fields = strchr(line, ' '), copy[sizeof(line)];

		number++;
		if (*line == '#' || !fields) {
			if (renewing)
				fputs(line, stdout);
			continue;
		}
		snprintf(copy, sizeof(copy), "%s", fields);
		play(copy);
		played++;
		if (renewing)
			printf("%016llx%s", digest, fields);
		else if (!expect(strtoull(line, NULL, 16) == digest))
			note("%s:%u differs", SCENARIOS, number);
	}
	expect(played >= 30);
}

int main(int argc, char **argv)
{
	static const struct test tests[] = { TEST(every_scenario_gives_its_digest) };

	renewing = argc > 1 && !strcmp(argv[1], "--renew");
	if (!renewing)
		return run_tests(tests, ARRAY_SIZE(tests));
	every_scenario_gives_its_digest();
	return 0;
}
