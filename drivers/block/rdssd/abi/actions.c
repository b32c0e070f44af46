// SPDX-License-Identifier: GPL-2.0
/* Things that a user does to a running drive. The table is at the end. */
#include <linux/delay.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "abi/abi.h"

/* Log @why if @err is an error, and return @err. A bad user address has no such text. */
int rdssd_explain(const struct rdssd_drive *drive, int err, const struct rdssd_error *why)
{
	if (err && err != -EFAULT)
		rdssd_err("%s: %s", drive->disk->disk_name, why->text);
	return err;
}

static void disturb_slice(struct rdssd_model *model, u32 unit, u32 units, void *passes)
{
	rdssd_model_disturb(model, unit, units, *(u32 *)passes);
}

static int run_disturb(struct rdssd_drive *drive, struct rdssd_args *args)
{
	struct rdssd_range range;
	u32 passes;

	return rdssd_args_range(args, &range) ?:
	       rdssd_args_number(args, "passes", 1, U32_MAX, &passes) ?:
	       rdssd_engine_walk(&drive->engine, range, disturb_slice, &passes);
}

static void reclaim_slice(struct rdssd_model *model, u32 unit, u32 units, void *unused)
{
	rdssd_model_reclaim(model, unit, units);
}

static int run_reclaim(struct rdssd_drive *drive, struct rdssd_args *args)
{
	struct rdssd_range range;

	return rdssd_args_range(args, &range) ?:
	       rdssd_engine_walk(&drive->engine, range, reclaim_slice, NULL) ?:
	       rdssd_engine_wait(&drive->engine);
}

static int change_pins(struct rdssd_drive *drive, struct rdssd_args *args,
		       int (*change)(struct rdssd_model *, u32, u32, struct rdssd_error *))
{
	struct rdssd_range range;
	struct rdssd_error why;
	int err;

	err = rdssd_args_range(args, &range);
	if (err)
		return err;

	rdssd_engine_lock(&drive->engine);
	err = change(drive->engine.model, range.first_unit, range.units, &why);
	rdssd_engine_unlock(&drive->engine);
	return rdssd_explain(drive, err, &why);
}

static int run_pin(struct rdssd_drive *drive, struct rdssd_args *args)
{
	return change_pins(drive, args, rdssd_model_pin);
}

static int run_unpin(struct rdssd_drive *drive, struct rdssd_args *args)
{
	return change_pins(drive, args, rdssd_model_unpin);
}

static int run_hold(struct rdssd_drive *drive, struct rdssd_args *args)
{
	struct rdssd_error why;
	u32 ms;
	int err;

	err = rdssd_args_number(args, "milliseconds", 0, RDSSD_MAX_HOLD_NS / NSEC_PER_MSEC, &ms);
	if (err)
		return err;

	rdssd_engine_lock(&drive->engine);
	err = rdssd_model_hold(drive->engine.model, (u64)ms * NSEC_PER_MSEC, &why);
	rdssd_engine_unlock(&drive->engine);
	return rdssd_explain(drive, err, &why);
}

static int run_corrupt(struct rdssd_drive *drive, struct rdssd_args *args)
{
	struct rdssd_range range;
	int err = rdssd_args_range(args, &range);

	while (!err && range.units) {
		u32 units;

		rdssd_engine_lock(&drive->engine);
		units = rdssd_model_corrupt(drive->engine.model, range.first_unit, range.units);
		rdssd_refill_check(&drive->engine);
		rdssd_engine_unlock(&drive->engine);

		/* The map needs a table from the pool, which the refill worker is fetching. */
		if (!units)
			msleep_interruptible(1);
		range.first_unit += units;
		range.units -= units;
		err = rdssd_engine_yield(&drive->engine);
	}
	return err;
}

static int run_power(struct rdssd_drive *drive, struct rdssd_args *args)
{
	static const struct rdssd_setting power = {
		.name = "power", .type = RDSSD_SWITCH, .max = 1,
	};
	struct rdssd_error why;
	u64 on;
	int err;

	err = rdssd_setting_parse(&power, args->text, strlen(args->text), &on, &why) ?:
	      rdssd_engine_power(&drive->engine, &drive->undo, on, &why);
	return rdssd_explain(drive, err, &why);
}

static int run_fail_die(struct rdssd_drive *drive, struct rdssd_args *args)
{
	u32 die, dies = drive->engine.geo.dies;
	struct rdssd_error why;
	int err;

	err = rdssd_args_number(args, "die", 0, dies - 1, &die);
	if (err)
		return err;

	rdssd_engine_lock(&drive->engine);
	err = rdssd_model_fail_die(drive->engine.model, die, &why);
	rdssd_engine_unlock(&drive->engine);
	return rdssd_explain(drive, err, &why);
}

static int run_reset(struct rdssd_drive *drive, struct rdssd_args *args)
{
	const char *arg = rdssd_next_arg(&args->text);

	if (strcmp(arg, "1")) {
		rdssd_err("%s: reset_stats is '%.40s'; it must be 1", drive->disk->disk_name, arg);
		return -EINVAL;
	}

	rdssd_engine_lock(&drive->engine);
	rdssd_model_reset_stats(drive->engine.model);
	rdssd_lateness_forget(&drive->engine);
	rdssd_engine_unlock(&drive->engine);
	return 0;
}

const struct rdssd_action rdssd_actions[] = {
	{ "disturb",		"OFFSET LENGTH PASSES",	run_disturb },
	{ "reclaim",		"OFFSET LENGTH",	run_reclaim },
	{ "pin",		"OFFSET LENGTH",	run_pin },
	{ "unpin",		"OFFSET LENGTH",	run_unpin },
	{ "hold",		"MILLISECONDS",		run_hold },
	{ "corrupt",		"OFFSET LENGTH",	run_corrupt },
	{ "power",		"off|on",		run_power },
	{ "fail_die",		"DIE",			run_fail_die },
	{ "reset_stats",	"1",			run_reset },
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
	int err;

	err = rdssd_args_expect(&args, action->usage) ?: rdssd_change_begin(drive);
	if (err)
		return err;

	/* An idle model's clock stands still, and the action belongs to the present. */
	rdssd_pacer_run(&drive->engine);
	err = action->run(drive, &args);
	rdssd_pacer_run(&drive->engine);
	rdssd_change_end(drive);
	return err;
}
