// SPDX-License-Identifier: GPL-2.0
/* From the user's words to a whole configuration: the profile, then the overrides. */
#include <linux/slab.h>
#include <linux/string.h>

#include "config/config.h"

const struct rdssd_setting *rdssd_setting_find(const char *name, size_t len)
{
	u32 i;

	for (i = 0; i < RDSSD_NR_SETTINGS; i++)
		if (rdssd_setting_is(&rdssd_settings[i], name, len))
			return &rdssd_settings[i];
	return NULL;
}

int rdssd_options_set(struct rdssd_options *opts, const struct rdssd_setting *setting,
		      const char *text, size_t len, struct rdssd_error *err)
{
	size_t index = setting - rdssd_settings;
	int error = rdssd_setting_parse(setting, text, len, &opts->value[index], err);

	if (!error)
		opts->given[index] = true;
	return error;
}

int rdssd_options_parse(struct rdssd_options *opts, const char *text, struct rdssd_error *err)
{
	static const char spaces[] = " \t\r\n";

	while (*(text += strspn(text, spaces))) {
		size_t len = strcspn(text, spaces), name_len = strcspn(text, "=");
		const struct rdssd_setting *setting;
		int error;

		if (name_len >= len)
			return rdssd_fail(err, -EINVAL, "\"%.*s\" is not of the form key=value",
					  rdssd_quoted(len), text);
		setting = rdssd_setting_find(text, name_len);
		if (!setting)
			return rdssd_fail(err, -EINVAL, "unknown setting \"%.*s\"",
					  rdssd_quoted(name_len), text);
		error = rdssd_options_set(opts, setting, text + name_len + 1, len - name_len - 1,
					  err);
		if (error)
			return error;
		text += len;
	}
	return 0;
}

static void apply(struct rdssd_config *cfg, const struct rdssd_options *opts)
{
	u32 i;

	for (i = 0; i < RDSSD_NR_SETTINGS; i++)
		if (opts->given[i])
			*rdssd_config_field(cfg, &rdssd_settings[i]) = opts->value[i];
}

/* The generic drive, with the differences of @profile and of the fit that @cfg names. */
static int apply_profile(struct rdssd_config *cfg, const struct rdssd_profile *profile,
			 struct rdssd_error *err)
{
	const char *const *fit = rdssd_profile_fit(profile, cfg->fit);
	struct rdssd_options *opts;
	int error = 0;
	u32 i;

	if (!fit)
		return rdssd_fail(err, -EINVAL, "fit: %s has no fit %llu", profile->name, cfg->fit);
	opts = kvcalloc(1, sizeof(*opts), GFP_KERNEL);
	if (!opts)
		return rdssd_fail(err, -ENOMEM, "out of memory");
	for (i = 0; i < RDSSD_NR_SETTINGS && !error; i++)
		error = rdssd_options_set(opts, &rdssd_settings[i], rdssd_settings[i].initial,
					  strlen(rdssd_settings[i].initial), err);
	for (i = 0; profile->settings[i] && !error; i++)
		error = rdssd_options_parse(opts, profile->settings[i], err);
	for (i = 0; fit[i] && !error; i++)
		error = rdssd_options_parse(opts, fit[i], err);
	apply(cfg, opts);
	kvfree(opts);
	return error;
}

/* Take over the settings of another profile that say how reads disturb it, and what it does. */
static int borrow_disturbance(struct rdssd_config *cfg, struct rdssd_error *err)
{
	static const char *const prefixes[] = {
		"disturb_", "adjacent_", "block_variation", "wordline_variation", "weak_",
		"wear_errors", "retry_step_", "max_retry_", "soft_", "reclaim_", "patrol_",
		"voltage_cache", "wear_urgency",
	};
	struct rdssd_config *lender = kvcalloc(1, sizeof(*lender), GFP_KERNEL);
	const struct rdssd_setting *setting;
	int error;
	u32 i;

	if (!lender)
		return rdssd_fail(err, -ENOMEM, "out of memory");
	lender->fit = 1;
	error = apply_profile(lender, rdssd_profile(cfg->disturbance - 1), err);
	for (setting = rdssd_settings; setting < rdssd_settings + RDSSD_NR_SETTINGS; setting++)
		for (i = 0; i < ARRAY_SIZE(prefixes); i++)
			if (!strncmp(setting->name, prefixes[i], strlen(prefixes[i])))
				*rdssd_config_field(cfg, setting) =
					rdssd_config_get(lender, setting);
	kvfree(lender);
	return error;
}

/* Make the sizes that the profile gives for a drive of @native_bytes suit this one. */
static void scale_sizes(struct rdssd_config *cfg, const struct rdssd_options *opts,
			u64 native_bytes)
{
	u64 stripe_bytes = cfg->channels * cfg->dies_per_channel * cfg->planes *
			   cfg->pages_per_block * cfg->page_size;
	u32 i;

	for (i = 0; i < RDSSD_NR_SETTINGS; i++) {
		const struct rdssd_setting *setting = &rdssd_settings[i];
		u64 *field = rdssd_config_field(cfg, setting), least = setting->min, units;

		if (!setting->scales || opts->given[i])
			continue;
		units = div_u64((*field >> RDSSD_UNIT_SHIFT) * (cfg->capacity >> RDSSD_UNIT_SHIFT),
				native_bytes >> RDSSD_UNIT_SHIFT);
		/* Voltages are kept by the stripe, and even a small file can lie in two. */
		if (field == &cfg->voltage_cache)
			least = min(*field, 2 * stripe_bytes);
		*field = clamp_t(u64, units << RDSSD_UNIT_SHIFT, least, setting->max);
	}
}

bool rdssd_options_give(const struct rdssd_options *opts, const char *name)
{
	return opts->given[rdssd_setting_find(name, strlen(name)) - rdssd_settings];
}

/* Where the user's settings and the profile's depend on each other, the profile gives way. */
static void follow_given(struct rdssd_config *cfg, const struct rdssd_options *opts,
			 u32 profile_bits)
{
	/* A program's relative time, by bits per cell: each further bit takes many more pulses. */
	static const u8 pulses[RDSSD_MAX_BITS + 1] = { 0, 3, 6, 10, 55 };

	if (!rdssd_options_give(opts, "program_ns"))
		cfg->program_ns = (u32)cfg->program_ns * pulses[cfg->bits_per_cell] /
				  pulses[profile_bits];
	else if (!rdssd_options_give(opts, "slc_program_ns"))
		cfg->slc_program_ns = 0;
	if (rdssd_options_give(opts, "firmware_ns")) {
		if (!rdssd_options_give(opts, "read_firmware_ns"))
			cfg->read_firmware_ns = 0;
		if (!rdssd_options_give(opts, "write_firmware_ns"))
			cfg->write_firmware_ns = 0;
	}
	if (!rdssd_options_give(opts, "slc_keep"))
		cfg->slc_keep = min(cfg->slc_keep, cfg->slc_buffer);
	else if (cfg->slc_buffer && !rdssd_options_give(opts, "slc_buffer"))
		cfg->slc_buffer = max(cfg->slc_buffer, cfg->slc_keep);
}

int rdssd_config_resolve(struct rdssd_config *cfg, const struct rdssd_options *opts,
			 u64 default_capacity, struct rdssd_error *err)
{
	struct rdssd_geometry geo;
	u64 native_bytes;
	u32 bits;
	int error;

	memset(cfg, 0, sizeof(*cfg));
	cfg->fit = 1;
	apply(cfg, opts);
	error = apply_profile(cfg, rdssd_profile(cfg->profile), err);
	if (error)
		return error;
	native_bytes = cfg->native_capacity;
	bits = cfg->bits_per_cell;
	cfg->capacity = default_capacity;
	apply(cfg, opts);
	error = cfg->disturbance ? borrow_disturbance(cfg, err) : 0;
	if (error)
		return error;
	apply(cfg, opts);
	if (cfg->capacity == RDSSD_CAPACITY_NATIVE)
		cfg->capacity = cfg->native_capacity - cfg->native_capacity % RDSSD_UNIT_BYTES;
	scale_sizes(cfg, opts, native_bytes);
	follow_given(cfg, opts, bits);
	return rdssd_config_validate(cfg, &geo, err);
}
