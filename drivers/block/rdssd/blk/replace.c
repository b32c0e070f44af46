// SPDX-License-Identifier: GPL-2.0
/*
 * Replacing the model of a running drive by a state that was worked out from a
 * snapshot of it. The new model is loaded aside, and made to agree with the drive
 * on which units hold data. Only the last of the changes need a pause. Until the
 * swap, which cannot fail, the drive is untouched; the store always is.
 */
#include <linux/bitmap.h>
#include <linux/slab.h>

#include "blk/snapshot.h"

/* The most units of a bitmap that are searched between two chances to reschedule. */
#define RDSSD_AGREE_UNITS	65536U

/* The new model, and all that it takes to load it and to make it agree with the drive. */
struct rdssd_successor {
	struct rdssd_drive *drive;
	struct rdssd_snapshot *snap;
	struct rdssd_model *model;
	struct rdssd_claim claim;
	struct rdssd_options settings;
	struct rdssd_loading how;
	struct rdssd_error *why;
};

/* Load @state with the drive's own settings, but for retention_days, which would age it anew. */
static int load(struct rdssd_successor *next, const struct rdssd_state *state)
{
	struct rdssd_drive *drive = next->drive;
	unsigned int i;

	rdssd_engine_lock(&drive->engine);
	for (i = 0; i < RDSSD_NR_SETTINGS; i++) {
		const struct rdssd_setting *setting = &rdssd_settings[i];

		next->settings.value[i] = rdssd_config_get(drive->cfg, setting);
		next->settings.given[i] = setting->offset !=
					  offsetof(struct rdssd_config, retention_days);
	}
	rdssd_engine_unlock(&drive->engine);

	next->how = (struct rdssd_loading){
		.changes = &next->settings, .observer = &drive->observer,
		.reserve = rdssd_ram_claim, .context = &next->claim,
	};
	return rdssd_state_load(state, &next->how, &next->model, next->why);
}

/*
 * The @changed units are to be as in the drive. With @all, so are the others, except
 * that one which only the new state has written stays written.
 */
static int agree(struct rdssd_successor *next, const unsigned long *changed, bool all)
{
	struct rdssd_engine *engine = &next->drive->engine;
	u32 total = engine->geo.user_units;
	struct rdssd_range run = { };
	int err = 0;

	for (; !err && run.first_unit < total; run.first_unit += run.units) {
		u32 unit = run.first_unit, end = unit + min(total - unit, RDSSD_AGREE_UNITS);
		bool is_changed = test_bit(unit, changed);
		enum rdssd_holding holding;

		run.units = (is_changed ? find_next_zero_bit(changed, end, unit) :
					  find_next_bit(changed, end, unit)) - unit;
		if (!is_changed && !all)
			continue;

		rdssd_engine_lock(engine);
		holding = rdssd_model_holding(engine->model, unit, &run.units);
		rdssd_engine_unlock(engine);

		err = rdssd_ram_claim(&next->claim, 0, next->why);
		if (!err && (is_changed || holding != RDSSD_HOLDS_NOTHING))
			err = rdssd_state_impose(next->model, run, holding, &next->how, next->why);
		cond_resched();
	}
	return err;
}

static int pause_if_unchanged(struct rdssd_successor *next, unsigned int *noio)
{
	struct rdssd_drive *drive = next->drive;
	int err = rdssd_drive_pause(drive, noio, next->why);
	struct rdssd_health health;

	if (err)
		return err;
	rdssd_model_health(drive->engine.model, &health);
	if (health.powered && atomic_read(&drive->changes) == next->snap->changes)
		return 0;
	rdssd_drive_resume(drive, *noio);
	return rdssd_fail(next->why, -ESTALE, "its state stays as it is, as %s",
			  health.powered ? "a setting or an action has changed it meanwhile" :
					   "its power is off");
}

/* *@to = *@a + @sign * *@b */
static void add_stats(struct rdssd_stats *to, const struct rdssd_stats *a, int sign,
		      const struct rdssd_stats *b)
{
	unsigned int i;

	for (i = 0; i < sizeof(*to) / sizeof(u64); i++)
		((u64 *)to)[i] = ((const u64 *)a)[i] + sign * ((const u64 *)b)[i];
}

static void take_over(struct rdssd_successor *next)
{
	struct rdssd_drive *drive = next->drive;
	struct rdssd_engine *engine = &drive->engine;

	/* The new model has no write buffer to lose. */
	mutex_lock(&drive->undo.mutex);
	rdssd_undo_forget(&drive->undo);
	mutex_unlock(&drive->undo.mutex);

	add_stats(rdssd_model_stats(next->model), next->snap->stats, 1,
		  rdssd_model_stats(engine->model));
	rdssd_state_inherit(next->model, engine->model);
	rdssd_ram_charge(rdssd_model_bytes(next->model));
	rdssd_ram_uncharge(next->claim.bytes);

	rdssd_engine_lock(engine);
	next->model = rdssd_engine_swap(engine, next->model);
	drive->cfg = engine->cfg;
	rdssd_engine_unlock(engine);
	next->claim.bytes = rdssd_model_bytes(next->model);
}

static int succeed(struct rdssd_successor *next)
{
	struct rdssd_snapshot *snap = next->snap;
	unsigned int noio;
	int err;

	/* The drive's counters will gain what the new state has over the snapshot. */
	add_stats(snap->stats, rdssd_model_stats(next->model), -1, snap->stats);

	/* In a pause, every change that has been noted has reached the old model too. */
	err = pause_if_unchanged(next, &noio);
	if (err)
		return err;
	swap(snap->changed, snap->spare);
	rdssd_drive_resume(next->drive, noio);

	err = agree(next, snap->spare, true) ?: pause_if_unchanged(next, &noio);
	if (err)
		return err;
	err = agree(next, snap->changed, false);
	if (!err)
		take_over(next);
	rdssd_drive_resume(next->drive, noio);
	return err;
}

int rdssd_snapshot_replace(struct rdssd_snapshot *snap, struct rdssd_drive *drive,
			   const struct rdssd_state *state, struct rdssd_error *why)
{
	struct rdssd_successor *next = kzalloc(sizeof(*next), GFP_KERNEL);
	int err;

	if (!next)
		return rdssd_fail(why, -ENOMEM, "out of memory");

	next->drive = drive;
	next->snap = snap;
	next->why = why;
	err = load(next, state) ?: succeed(next);
	rdssd_model_destroy(next->model);
	rdssd_ram_uncharge(next->claim.bytes);
	kfree(next);
	return err;
}
