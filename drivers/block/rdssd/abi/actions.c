// SPDX-License-Identifier: GPL-2.0
/* Things that a user does to a running drive. The table is at the end. */
#include <linux/delay.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "abi/abi.h"

/*
 * Log @why if @err is an error, with the name of @drive unless that is NULL, and return @err.
 * @why starts empty, and stays so for an error that has no such text, like a bad user address.
 */
int rdssd_explain(const struct rdssd_drive *drive, int err, const struct rdssd_error *why)
{
	if (err && *why->text)
		rdssd_err("%s%s%s", drive ? drive->disk->disk_name : "", drive ? ": " : "",
			  why->text);
	return err;
}

static void disturb_slice(struct rdssd_model *model, u32 unit, u32 units, void *passes)
{
	rdssd_model_disturb(model, unit, units, *(u32 *)passes);
}

static int run_disturb(struct rdssd_engine *engine, struct rdssd_args *args)
{
	u32 passes;

	return rdssd_args_number(args, "passes", 1, U32_MAX, &passes) ?:
	       rdssd_engine_walk(engine, args->range, disturb_slice, &passes);
}

static void reclaim_slice(struct rdssd_model *model, u32 unit, u32 units, void *unused)
{
	rdssd_model_reclaim(model, unit, units);
}

static int run_reclaim(struct rdssd_engine *engine, struct rdssd_args *args)
{
	return rdssd_engine_walk(engine, args->range, reclaim_slice, NULL) ?:
	       rdssd_engine_wait(engine);
}

static int run_pin(struct rdssd_engine *engine, struct rdssd_args *args)
{
	return rdssd_model_pin(engine->model, args->range.first_unit, args->range.units,
			       &args->why);
}

static int run_unpin(struct rdssd_engine *engine, struct rdssd_args *args)
{
	return rdssd_model_unpin(engine->model, args->range.first_unit, args->range.units,
				 &args->why);
}

static int run_hold(struct rdssd_engine *engine, struct rdssd_args *args)
{
	u32 ms;

	return rdssd_args_number(args, "milliseconds", 0, RDSSD_MAX_HOLD_NS / NSEC_PER_MSEC, &ms) ?:
	       rdssd_model_hold(engine->model, (u64)ms * NSEC_PER_MSEC, &args->why);
}

static int run_corrupt(struct rdssd_engine *engine, struct rdssd_args *args)
{
	struct rdssd_range range = args->range;
	int err = 0;

	while (!err && range.units) {
		u32 units;

		rdssd_engine_lock(engine);
		units = rdssd_model_corrupt(engine->model, range.first_unit, range.units);
		rdssd_refill_check(engine);
		rdssd_engine_unlock(engine);

		/* The map needs a table from the pool, which the refill worker is fetching. */
		if (!units)
			msleep_interruptible(1);
		range.first_unit += units;
		range.units -= units;
		err = rdssd_engine_yield(engine);
	}
	return err;
}

static int run_power(struct rdssd_engine *engine, struct rdssd_args *args)
{
	static const struct rdssd_setting power = {
		.name = "power", .type = RDSSD_SWITCH, .max = 1,
	};
	u64 on;

	return rdssd_setting_parse(&power, args->text, strlen(args->text), &on, &args->why) ?:
	       rdssd_engine_power(engine, &args->drive->undo, on, &args->why);
}

static int run_fail_die(struct rdssd_engine *engine, struct rdssd_args *args)
{
	u32 die;

	return rdssd_args_number(args, "die", 0, engine->geo.dies - 1, &die) ?:
	       rdssd_model_fail_die(engine->model, die, &args->why);
}

static int run_reset(struct rdssd_engine *engine, struct rdssd_args *args)
{
	const char *arg = rdssd_next_arg(&args->text);

	if (strcmp(arg, "1"))
		return rdssd_fail(&args->why, -EINVAL, "reset_stats is '%.40s'; it must be 1", arg);

	rdssd_model_reset_stats(engine->model);
	rdssd_lateness_forget(engine);
	return 0;
}

const struct rdssd_action rdssd_actions[] = {
	{ "disturb",		"OFFSET LENGTH PASSES",	run_disturb },
	{ "reclaim",		"OFFSET LENGTH",	run_reclaim },
	{ "pin",		"OFFSET LENGTH",	run_pin,	.is_brief = true },
	{ "unpin",		"OFFSET LENGTH",	run_unpin,	.is_brief = true },
	{ "hold",		"MILLISECONDS",		run_hold,	.is_brief = true },
	{ "corrupt",		"OFFSET LENGTH",	run_corrupt },
	{ "power",		"off|on",		run_power },
	{ "fail_die",		"DIE",			run_fail_die,	.is_brief = true },
	{ "reset_stats",	"1",			run_reset,	.is_brief = true },
};

static_assert(ARRAY_SIZE(rdssd_actions) == RDSSD_NR_ACTIONS);

int rdssd_change_begin(struct rdssd_drive *drive)
{
	if (down_read_interruptible(&drive->change_lock))
		return -EINTR;
	atomic_inc(&drive->changes);
	return 0;
}

void rdssd_change_end(struct rdssd_drive *drive)
{
	up_read(&drive->change_lock);
}

/* Carry out @action with the arguments in @text, which is cut up in the process. */
int rdssd_action_run(struct rdssd_drive *drive, const struct rdssd_action *action, char *text)
{
	struct rdssd_args args = { .drive = drive, .file = action->name, .text = text };
	struct rdssd_engine *engine = &drive->engine;
	int err;

	err = rdssd_args_begin(&args, action->usage) ?: rdssd_change_begin(drive);
	if (err)
		return rdssd_explain(drive, err, &args.why);

	/* An idle model's clock stands still, and the action belongs to the present. */
	rdssd_pacer_run(engine);
	if (action->is_brief) {
		rdssd_engine_lock(engine);
		err = action->run(engine, &args);
		rdssd_engine_unlock(engine);
	} else {
		err = action->run(engine, &args);
	}
	rdssd_pacer_run(engine);
	rdssd_change_end(drive);
	return rdssd_explain(drive, err, &args.why);
}
