// SPDX-License-Identifier: GPL-2.0
/* See harness.h. */
#include <stdlib.h>
#include <string.h>

#include "harness.h"

static struct rdssd_model *current_drive;
static unsigned short random_state[3];
static bool failed;

void note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	printf("# ");
	vprintf(format, args);
	printf("\n");
	va_end(args);
}

bool expect_at(int line, const char *text, double value, double low, double high)
{
	if (value >= low && value <= high)
		return true;
	note("line %d: %s is %.10g, not %.10g to %.10g", line, text, value, low, high);
	failed = true;
	return false;
}

int run_tests(const struct test *tests, size_t count)
{
	int status = 0;
	size_t i;

	setvbuf(stdout, NULL, _IOLBF, 0);
	printf("KTAP version 1\n1..%zu\n", count);
	for (i = 0; i < count; i++) {
		failed = false;
		seed_random(i);
		tests[i].run();
		rdssd_model_destroy(current_drive);
		current_drive = NULL;
		printf("%s %zu %s\n", failed ? "not ok" : "ok", i + 1, tests[i].name);
		status |= failed;
	}
	return status;
}

static void bail_out(const char *why)
{
	printf("Bail out! %s\n", why);
	exit(1);
}

void seed_random(u64 seed)
{
	random_state[0] = 0x330e;
	random_state[1] = seed;
	random_state[2] = seed >> 16;
}

u64 random_below(u64 limit)
{
	return erand48(random_state) * limit;
}

struct rdssd_model *try_drive(const char *settings, struct rdssd_error *err)
{
	struct rdssd_options opts = {};
	struct rdssd_config cfg;

	if (rdssd_options_parse(&opts, settings, err) ||
	    rdssd_config_resolve(&cfg, &opts, 2 * GIB, err))
		return NULL;
	rdssd_model_destroy(current_drive);
	current_drive = rdssd_model_create(&cfg, NULL);
	if (!current_drive)
		bail_out("out of memory");
	return current_drive;
}

struct rdssd_model *drive(const char *format, ...)
{
	struct rdssd_error err;
	char settings[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(settings, sizeof(settings), format, args);
	va_end(args);
	if (!try_drive(settings, &err))
		bail_out(err.text);
	return current_drive;
}

int try_set(struct rdssd_model *m, const char *name, const char *text)
{
	const struct rdssd_setting *setting = rdssd_setting_find(name, strlen(name));
	struct rdssd_error err;
	u64 value;

	if (!setting)
		bail_out(name);
	return rdssd_setting_parse(setting, text, strlen(text), &value, &err) ?:
	       rdssd_model_set(m, setting, value, &err);
}

void set(struct rdssd_model *m, const char *name, const char *value)
{
	if (try_set(m, name, value))
		bail_out(name);
}

void fill_table_pool(struct rdssd_model *m)
{
	u32 wanted;

	for (wanted = rdssd_model_tables_wanted(m); wanted; wanted--)
		rdssd_model_add_table(m, malloc(RDSSD_TABLE_BYTES));
}

struct rdssd_request *next_done(struct rdssd_model *m, u64 until_ns)
{
	struct rdssd_request *req;
	u32 budget;

	do {
		budget = 16;
		fill_table_pool(m);
		req = rdssd_model_run(m, until_ns, &budget);
	} while (!req && (!budget || rdssd_model_tables_wanted(m)));
	return req;
}

static struct rdssd_request *must_complete(struct rdssd_model *m)
{
	struct rdssd_request *req = next_done(m, RDSSD_NEVER);

	if (!req)
		bail_out("the model went idle with a request in it");
	return req;
}

void settle(struct rdssd_model *m)
{
	while (next_done(m, RDSSD_NEVER))
		;
}

const struct rdssd_request *io(struct rdssd_model *m, enum rdssd_op op, u64 offset, u32 bytes)
{
	static struct rdssd_request req;

	req = (struct rdssd_request){ .op = op, .offset_bytes = offset, .length_bytes = bytes };
	rdssd_model_submit(m, &req);
	while (must_complete(m) != &req)
		;
	return &req;
}

double run_load(struct rdssd_model *m, struct load load)
{
	struct rdssd_request *reqs = calloc(load.depth, sizeof(*reqs));
	u64 count = (load.total ?: load.size) / load.bs, blocks = load.size / load.bs;
	u64 began_ns = m->core.now_ns, i;

	for (i = 0; i < count + load.depth; i++) {
		struct rdssd_request *req = i < load.depth ? &reqs[i] : NULL;

		if (!req && i - load.depth < count)
			req = must_complete(m);
		if (i >= count)
			continue;
		*req = (struct rdssd_request){
			.op = load.op,
			.offset_bytes = load.offset +
					(load.random ? random_below(blocks) : i % blocks) * load.bs,
			.length_bytes = load.bs,
		};
		rdssd_model_submit(m, req);
	}
	free(reqs);
	return 1e3 * count * load.bs / (m->core.now_ns - began_ns);
}

struct rdssd_model *copy_by_saving(struct rdssd_model *m)
{
	struct rdssd_state state, again;
	struct rdssd_error err;

	if (rdssd_state_save(m, false, &state, &err) || rdssd_state_load(&state, NULL, &m, &err) ||
	    rdssd_state_save(m, false, &again, &err))
		bail_out(err.text);
	expect(again.size == state.size && !memcmp(again.bytes, state.bytes, state.size));
	free(state.bytes);
	free(again.bytes);
	return m;
}

struct rdssd_model *adopt(struct rdssd_model *m)
{
	rdssd_model_destroy(current_drive);
	current_drive = m;
	return m;
}

bool invariants_hold(struct rdssd_model *m)
{
	struct rdssd_check check = {};
	struct rdssd_error err;
	int error;

	do {
		error = rdssd_model_check(m, &check, &err);
	} while (error == -EAGAIN);
	if (error)
		note("%s", err.text);
	return !error;
}
