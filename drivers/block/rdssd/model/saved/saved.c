// SPDX-License-Identifier: GPL-2.0
/* Saving and loading a whole model. See rdssd/state.h, and saved.h for how. */
#include <linux/slab.h>
#include <linux/string.h>

#include "saved/saved.h"

static const struct rdssd_field drive_fields[] = {
	RDSSD_FIELD("random", struct rdssd_model, core.random),
	RDSSD_FIELD("power_cuts", struct rdssd_model, hostif.power_cuts),
	{}
};

static const struct rdssd_field life_fields[] = {
	RDSSD_FIELD("powered_ms", struct rdssd_life, powered_ms, .most = RDSSD_FIELD_MAX),
	RDSSD_FIELD("errors", struct rdssd_life, errors, .most = RDSSD_FIELD_MAX),
	RDSSD_FIELDS("error_offsets", struct rdssd_life, error_offsets),
	{}
};

static void pass_counts(struct rdssd_codec *io, const char *prefix, const char *name, u64 *counts,
			u32 count)
{
	const struct rdssd_field fields[] = {
		{ .name = name, .width = sizeof(*counts), .count = count },
		{}
	};

	rdssd_pass_array(io, prefix, fields, counts, 1);
}

static void pass_stats(struct rdssd_codec *io)
{
	struct rdssd_stats *stats = &io->m->core.stats;
	struct rdssd_life *life = &io->m->core.life;
	u32 i;

	for (i = 0; i < RDSSD_NR_COUNTERS; i++) {
		u64 count = stats->counter[i] + rdssd_uncounted_bytes(&io->m->bg, i);

		pass_counts(io, "counter", rdssd_counters[i].name,
			    io->loading ? &stats->counter[i] : &count, 1);
	}
	for (i = 0; i < RDSSD_NR_HISTOGRAMS; i++)
		pass_counts(io, "histogram", rdssd_histograms[i].name, stats->histogram[i].count,
			    RDSSD_HIST_BUCKETS);
	for (i = 0; i < RDSSD_NR_DRIVE_COUNTERS; i++)
		pass_counts(io, "earlier", rdssd_counters[i].name, &life->earlier[i], 1);
	rdssd_pass_array(io, "life", life_fields, life, 1);
}

static void pass_policy(struct rdssd_codec *io, const struct rdssd_policy *policy)
{
	struct rdssd_model *m = io->m;
	char prefix[RDSSD_NAME_BYTES];

	snprintf(prefix, sizeof(prefix), "policy.%s", policy->name);
	rdssd_pass_fields(io, prefix, policy->facts, rdssd_own_state(&m->bg, policy), 0, 1);
	snprintf(prefix, sizeof(prefix), "policy.%s.stripe", policy->name);
	rdssd_pass_fields(io, prefix, policy->stripe_facts,
			  rdssd_own_stripe(&m->bg, policy, m->ftl.stripes), m->bg.all_rooms.stripe,
			  m->geo.stripes);
	snprintf(prefix, sizeof(prefix), "policy.%s.block", policy->name);
	rdssd_pass_fields(io, prefix, policy->block_facts,
			  rdssd_own_block(&m->bg, policy, m->ftl.stripes, 0), m->bg.all_rooms.block,
			  m->geo.blocks);
}

/* Save or load all but the settings. In loading, each part may rely on those before it. */
static void pass_model(struct rdssd_codec *io)
{
	u32 i;

	rdssd_pass_array(io, "drive", drive_fields, io->m, 1);
	pass_stats(io);
	rdssd_pass_flash(io);
	rdssd_pass_ftl(io);
	for (i = 0; rdssd_policy(i); i++)
		pass_policy(io, rdssd_policy(i));
	rdssd_pass_work(io);
}

int rdssd_state_save(struct rdssd_model *m, bool with_data, struct rdssd_state *state,
		     struct rdssd_error *err)
{
	struct rdssd_codec io = { .m = m, .err = err };
	u8 header[RDSSD_STATE_HEADER_BYTES] = {};

	rdssd_retention_catch_up(&m->nand);
	rdssd_codec_put(&io, header, sizeof(header));
	rdssd_save_settings(&io);
	pass_model(&io);
	if (io.error) {
		kvfree(io.out.bytes);
		return io.error;
	}
	*state = io.out;
	rdssd_envelope_seal(state, with_data);
	return 0;
}

int rdssd_state_config(const struct rdssd_state *state, const struct rdssd_options *changes,
		       struct rdssd_config *cfg, struct rdssd_error *err)
{
	struct rdssd_loading how = { .changes = changes };
	struct rdssd_codec io = { .loading = true, .how = &how, .err = err };

	rdssd_codec_index(&io, state);
	rdssd_load_settings(&io, cfg);
	kvfree(io.records);
	return io.error;
}

/* Create io->m: a drive with the saved settings, on which nothing has been written. */
static void create_empty(struct rdssd_codec *io)
{
	struct rdssd_config *cfg = kvcalloc(1, sizeof(*cfg), GFP_KERNEL);
	u64 prefill = 0;

	if (cfg) {
		rdssd_load_settings(io, cfg);
		swap(cfg->prefill, prefill);
		if (!io->error && rdssd_reserve(io, rdssd_model_footprint(cfg)))
			io->m = rdssd_model_create(cfg, io->how->observer);
		kvfree(cfg);
	}
	if (io->m)
		io->m->cfg.prefill = prefill;
	else if (!io->error)
		io->error = rdssd_fail(io->err, -ENOMEM, "out of memory for a drive of this size");
}

static void check_invariants(struct rdssd_codec *io)
{
	struct rdssd_check check = {};
	struct rdssd_error why;
	int error = -EAGAIN;

	while (error == -EAGAIN && rdssd_reserve(io, 0))
		error = rdssd_model_check(io->m, &check, &why);
	rdssd_require(io, !error, "%s", why.text);
}

int rdssd_state_load(const struct rdssd_state *state, const struct rdssd_loading *how,
		     struct rdssd_model **model, struct rdssd_error *err)
{
	static const struct rdssd_loading plainly;
	struct rdssd_codec io = { .loading = true, .how = how ?: &plainly, .err = err };

	rdssd_codec_index(&io, state);
	create_empty(&io);
	if (io.m) {
		pass_model(&io);
		rdssd_codec_check_unknown(&io, "");
		check_invariants(&io);
		rdssd_reserve_tables(&io);
	}
	kvfree(io.records);
	if (io.error) {
		rdssd_model_destroy(io.m);
		return io.error;
	}
	if (io.how->changes && rdssd_options_give(io.how->changes, "retention_days"))
		rdssd_retention_restart(&io.m->nand);
	rdssd_wake(&io.m->core);
	*model = io.m;
	return 0;
}
