// SPDX-License-Identifier: GPL-2.0
/*
 * Any settings, requests, controls and faults, on a small drive. The FTL's
 * invariants hold, every request completes, and the drive then comes to rest.
 * An input that is merely slow is cut off without a verdict.
 */
#include "../model/records.h"
#include "fuzz.h"
#include "layers.h"

#define DEPTH		8
#define MOST_EVENTS	40000
#define LOAD_EVENTS	1000U
#define MOST_UNITS	16384
#define MOST_BYTES	(8 << 20)
/* A drive is stuck if it handles so many events in no time, */
#define STUCK_EVENTS	20000
/* or erases all its flash so many times without completing a request. */
#define STUCK_REWRITES	12

static const char *const small_drive[] = {
	"capacity=2M prefill=50 spare_percent=100 write_buffer=256K",
	"channels=2 dies_per_channel=1 planes=2 pages_per_block=12 page_size=8K sub_blocks=1",
};

struct script_host {
	struct rdssd_model *m;
	const struct rdssd_geometry *geo;
	struct rdssd_request reqs[DEPTH];
	bool out[DEPTH];
	bool sure[DEPTH];	/* the drive has promised to fail nothing since it came */
	u32 events_left, timeless_events;
	u64 erased_before;
	u64 line;
	bool tampered;	/* so a count may grow past what a state can hold */
	const struct script_command *command;
};

static u64 erased(struct script_host *host)
{
	return rdssd_model_stats(host->m)->counter[RDSSD_ERASED_BLOCKS];
}

static void finish(struct script_host *host, struct rdssd_request *req, u64 wake_ns)
{
	const struct rdssd_config *cfg = rdssd_model_config(host->m);

	require(host->out[req - host->reqs]);
	host->out[req - host->reqs] = false;
	host->erased_before = erased(host);
	host->timeless_events = 0;

	require(req->done_ns >= req->arrival_ns && req->done_ns == rdssd_model_now(host->m));
	require(req->done_ns >= wake_ns);
	require(req->flash_ns + req->retry_ns + req->internal_ns <= req->done_ns - req->arrival_ns);
	require(!req->status || !host->sure[req - host->reqs] || host->tampered);
	require(!req->status || (req->status == -ENODATA && req->op == RDSSD_OP_READ) ||
		(req->status == -EROFS && req->op != RDSSD_OP_READ) ||
		(req->status == -EIO && cfg->power_fault));
}

/* A block that failed a program can turn the drive read-only long after, when it is erased. */
static bool may_fail(const struct rdssd_model *m)
{
	const struct rdssd_config *cfg = &m->cfg;

	return !cfg->protection || cfg->power_fault || cfg->read_faults || cfg->program_faults ||
	       cfg->erase_faults || m->ftl.damaged || m->ftl.bad.read_only ||
	       rdssd_life_total(&m->core.life, &m->core.stats, RDSSD_PROGRAM_FAILURES);
}

/* Handle one event. Returns false if none is due by @until_ns, or the input has had its share. */
static bool step(struct script_host *host, u64 until_ns)
{
	u64 before_ns = rdssd_model_now(host->m), wake_ns;
	bool could_fail = may_fail(host->m);
	struct rdssd_request *req;
	u32 budget = 1;

	if (!host->events_left)
		return false;
	host->events_left--;

	for (u32 wanted = rdssd_model_tables_wanted(host->m); wanted; wanted--)
		rdssd_model_add_table(host->m, malloc(RDSSD_TABLE_BYTES));
	wake_ns = rdssd_model_next_wake(host->m);
	req = rdssd_model_run(host->m, until_ns, &budget);
	if (req)
		finish(host, req, wake_ns);

	require(could_fail || !may_fail(host->m) || host->tampered);
	require(rdssd_model_now(host->m) >= before_ns);
	if (rdssd_model_now(host->m) > before_ns)
		host->timeless_events = 0;
	require(++host->timeless_events < STUCK_EVENTS);
	return req || !budget;
}

static bool step_forward(struct script_host *host)
{
	require(erased(host) - host->erased_before < (u64)STUCK_REWRITES * host->geo->blocks);
	return step(host, RDSSD_NEVER);
}

/* Run for as long as no slot is @out, or until none is. */
static void await_slots(struct script_host *host, bool all)
{
	host->erased_before = erased(host);
	while (host->events_left &&
	       (all ? !!memchr(host->out, true, DEPTH) : !memchr(host->out, false, DEPTH)))
		require(step_forward(host));
}

/* SECTOR SECTORS TIMES STRIDE. Each line is a tenant. */
static void submit(struct script_host *host, const u64 *number)
{
	enum rdssd_op op = host->command->op;
	u64 sectors = (u64)host->geo->user_units * (RDSSD_UNIT_BYTES / 512);

	for (u64 i = 0; i <= number[2]; i++) {
		u64 first = (number[0] + i * number[3]) % sectors;
		u64 count = min(number[1] % sectors + 1, sectors - first);
		bool *slot;

		await_slots(host, false);
		if (!host->events_left)
			return;
		slot = memchr(host->out, false, DEPTH);
		*slot = true;
		host->sure[slot - host->out] = !may_fail(host->m);
		host->reqs[slot - host->out] = (struct rdssd_request){
			.op = op,
			.fua = host->command->fua,
			.offset_bytes = op == RDSSD_OP_FLUSH ? 0 : first * 512,
			.length_bytes = op == RDSSD_OP_FLUSH ? 0 : count * 512,
			.tenant = host->line,
			.arrival_ns = rdssd_model_now(host->m),
		};
		rdssd_model_submit(host->m, &host->reqs[slot - host->out]);
	}
}

static void run_wait(struct script_host *host, const u64 *number)
{
	u64 until_ns = rdssd_model_now(host->m) + number[0];

	while (step(host, until_ns))
		;
}

static struct rdssd_range range_of(const struct script_host *host, const u64 *number)
{
	u32 first = number[0] % host->geo->user_units;

	return (struct rdssd_range){ first, number[1] % (host->geo->user_units - first) + 1 };
}

static void run_disturb(struct script_host *host, const u64 *number)
{
	struct rdssd_range range = range_of(host, number);

	rdssd_model_disturb(host->m, range.first_unit, range.units, number[2] ?: 1);
}

static void run_reclaim(struct script_host *host, const u64 *number)
{
	struct rdssd_range range = range_of(host, number);

	rdssd_model_reclaim(host->m, range.first_unit, range.units);
}

static void run_pin(struct script_host *host, const u64 *number)
{
	struct rdssd_range range = range_of(host, number);
	struct rdssd_error err = {};

	if (rdssd_model_pin(host->m, range.first_unit, range.units, &err))
		require_message(err.text);
}

static void run_unpin(struct script_host *host, const u64 *number)
{
	struct rdssd_range pins[RDSSD_MAX_PINS];
	u32 count = rdssd_model_pins(host->m, pins);
	const struct rdssd_range *pin = &pins[number[0] % (count ?: 1)];
	struct rdssd_error err;

	require(!count || !rdssd_model_unpin(host->m, pin->first_unit, pin->units, &err));
}

static void run_hold(struct script_host *host, const u64 *number)
{
	struct rdssd_error err;

	require(!rdssd_model_hold(host->m, number[0], &err));
}

static void run_corrupt(struct script_host *host, const u64 *number)
{
	struct rdssd_range range = range_of(host, number);

	require(rdssd_model_corrupt(host->m, range.first_unit, range.units) <= range.units);
}

static void run_fail_die(struct script_host *host, const u64 *number)
{
	struct rdssd_error err = {};

	if (rdssd_model_fail_die(host->m, number[0] % host->geo->dies, &err))
		require_message(err.text);
}

static void run_power(struct script_host *host, const u64 *number)
{
	struct rdssd_error err = {};

	if (rdssd_model_power(host->m, number[0], &err))
		require_message(err.text);
}

static void check(struct script_host *host)
{
	struct rdssd_check state = {};
	struct rdssd_error err;
	int ret;

	do
		ret = rdssd_model_check(host->m, &state, &err);
	while (ret == -EAGAIN);
	require_at(!ret, __FILE__, __LINE__, err.text);
}

static void run_inspect(struct script_host *host, const u64 *number)
{
	struct rdssd_range range = range_of(host, number);
	struct rdssd_range_info pages = {};
	struct rdssd_block_info block;
	struct rdssd_die_info die;
	u32 run = range.units;

	rdssd_model_range_info(host->m, range.first_unit, range.units, &pages);
	require(pages.slc_pages <= pages.pages && pages.pages <= range.units);
	rdssd_model_block_info(host->m, number[0] % host->geo->blocks, &block);
	require(block.valid_percent <= 100);
	rdssd_model_die_info(host->m, number[0] % host->geo->dies, &die);
	rdssd_model_lost(host->m, range.first_unit, &run);
	require(run && run <= range.units);
	check(host);
}

/* Go on with what @state loads as, if it does. The requests in flight are forgotten. */
static int load(struct script_host *host, struct rdssd_state *state, struct rdssd_error *err)
{
	struct rdssd_model *m;
	int error = rdssd_state_load(state, NULL, &m, err);

	free(state->bytes);
	host->events_left -= min(host->events_left, LOAD_EVENTS);
	if (error)
		return error;
	rdssd_model_destroy(host->m);
	host->m = m;
	host->geo = rdssd_model_geometry(m);
	memset(host->out, false, DEPTH);
	return 0;
}

static void run_reload(struct script_host *host, const u64 *number)
{
	struct rdssd_state state;
	struct rdssd_error err;

	require(!rdssd_state_save(host->m, false, &state, &err));
	require_at(!load(host, &state, &err) || host->tampered, __FILE__, __LINE__, err.text);
}

static bool is_worth_tampering(const char *name)
{
	return !strstr(name, "setting.") && !strstr(name, "counter.") &&
	       !strstr(name, "histogram.");
}

/* RECORD INDEX NUMBER HOW: the same, with one number of the state changed. */
static void run_tamper(struct script_host *host, const u64 *number)
{
	struct record record = {};
	struct rdssd_state state;
	struct rdssd_error err;
	size_t count;
	u64 *numbers, *one;

	require(!rdssd_state_save(host->m, false, &state, &err));
	for (u64 left = number[0] + 1; left;) {
		if (!next_record(&state, &record))
			record = (struct record){};
		else
			left -= is_worth_tampering(record.name);
	}
	numbers = get_numbers(&state, record.name, &count);
	one = &numbers[number[1] % count];
	const u64 ways[] = { number[2], ~number[2], number[2] % 8, *one + number[2] % 5 - 2,
			     numbers[number[2] % count] };

	*one = ways[number[3]];
	put_numbers(&state, record.name, numbers, count);
	free(numbers);
	if (load(host, &state, &err))
		require_message(err.text);
	else
		host->tampered = true;
}

#define REQUESTS	{ 1 << 16, 2047, 1000, 1 << 16 }

const struct script_command script_commands[] = {
	{ "read", submit, REQUESTS, .op = RDSSD_OP_READ },
	{ "write", submit, REQUESTS, .op = RDSSD_OP_WRITE },
	{ "fua", submit, REQUESTS, .op = RDSSD_OP_WRITE, .fua = true },
	{ "flush", submit, .op = RDSSD_OP_FLUSH },
	{ "discard", submit, REQUESTS, .op = RDSSD_OP_DISCARD },
	{ "zeroes", submit, REQUESTS, .op = RDSSD_OP_WRITE_ZEROES },
	{ "wait", run_wait, .most = { 100000 * SIM_SEC } },
	{ "disturb", run_disturb, .most = { MOST_UNITS, MOST_UNITS, U32_MAX } },
	{ "reclaim", run_reclaim, .most = { MOST_UNITS, MOST_UNITS } },
	{ "pin", run_pin, .most = { MOST_UNITS, MOST_UNITS } },
	{ "unpin", run_unpin, .most = { RDSSD_MAX_PINS } },
	{ "hold", run_hold, .most = { RDSSD_MAX_HOLD_NS } },
	{ "corrupt", run_corrupt, .most = { MOST_UNITS, MOST_UNITS } },
	{ "fail_die", run_fail_die, .most = { 8 } },
	{ "power", run_power, .most = { 1 } },
	{ "inspect", run_inspect, .most = { MOST_UNITS, MOST_UNITS } },
	{ "reload", .run = run_reload },
	{ "tamper", run_tamper, .most = { 255, MOST_UNITS, U64_MAX - 1, 4 } },
};

const u32 nr_script_commands = ARRAY_SIZE(script_commands);

static void run_set(struct script_host *host, const char *assignment)
{
	struct rdssd_options opts = {};
	struct rdssd_error err = {};

	rdssd_options_parse(&opts, assignment, &err);
	for (u32 i = 0; i < RDSSD_NR_SETTINGS; i++)
		if (opts.given[i] &&
		    rdssd_model_set(host->m, &rdssd_settings[i], opts.value[i], &err))
			require_message(err.text);
}

static void run_line(struct script_host *host, char *line)
{
	const char *name = strsep(&line, " ");
	u64 number[SCRIPT_NUMBERS] = {};

	if (line && !strcmp(name, "set"))
		run_set(host, line);
	for (u32 i = 0; i < nr_script_commands; i++) {
		const struct script_command *command = &script_commands[i];

		if (strcmp(name, command->name))
			continue;
		for (u32 n = 0; line && n < SCRIPT_NUMBERS; n++)
			number[n] = strtoull(line, &line, 10) % (command->most[n] + 1);
		host->command = command;
		command->run(host, number);
	}
	if (may_fail(host->m))
		memset(host->sure, false, DEPTH);
}

/* NULL if the settings are refused, or the drive would be large. */
static struct rdssd_model *create(char *script)
{
	const struct rdssd_geometry *geo;
	struct rdssd_options opts = {};
	struct rdssd_error err;
	struct rdssd_config cfg;
	struct rdssd_model *m;

	for (u32 i = 0; i < ARRAY_SIZE(small_drive); i++)
		require(!rdssd_options_parse(&opts, small_drive[i], &err));
	for (char *line; (line = strsep(&script, "\n"));)
		if (!strncmp(line, "drive ", strlen("drive ")))
			rdssd_options_parse(&opts, line + strlen("drive "), &err);
	if (rdssd_config_resolve(&cfg, &opts, 0, &err) || rdssd_model_footprint(&cfg) > MOST_BYTES)
		return NULL;

	m = rdssd_model_create(&cfg, NULL);
	require(m);
	geo = rdssd_model_geometry(m);
	if (geo->stripes * geo->stripe_units <= MOST_UNITS)
		return m;
	rdssd_model_destroy(m);
	return NULL;
}

static void come_to_rest(struct script_host *host)
{
	await_slots(host, true);
	check(host);
	/* Refresh is the one internal job that never ends. */
	run_set(host, "refresh_days=0");
	run_power(host, &(u64){ 1 });
	while (step_forward(host))
		;
	require(!host->events_left || !rdssd_model_busy(host->m));
	check(host);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct script_host host = { .events_left = MOST_EVENTS };
	char *script = strndup((const char *)data, size), *rest;

	host.m = create(script);
	free(script);
	if (!host.m)
		return 0;

	host.geo = rdssd_model_geometry(host.m);
	script = strndup((const char *)data, size);
	for (rest = script; rest && host.events_left; host.line++)
		run_line(&host, strsep(&rest, "\n"));
	come_to_rest(&host);
	rdssd_model_destroy(host.m);
	free(script);
	return 0;
}
