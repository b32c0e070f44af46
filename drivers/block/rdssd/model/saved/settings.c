// SPDX-License-Identifier: GPL-2.0
/*
 * A state has every setting as text, so that no profile's row matters to it. One
 * that the file lacks has its generic value. One that this release lacks is needed
 * unless it had its generic value.
 */
#include <linux/string.h>

#include "saved/saved.h"

#define PREFIX	"setting."

static u64 generic_value(const struct rdssd_setting *setting)
{
	struct rdssd_error err;
	u64 value = 0;

	rdssd_setting_parse(setting, setting->initial, strlen(setting->initial), &value, &err);
	return value;
}

void rdssd_save_settings(struct rdssd_codec *io)
{
	char text[64];
	u32 i;

	for (i = 0; i < RDSSD_NR_SETTINGS; i++) {
		const struct rdssd_setting *setting = &rdssd_settings[i];
		u64 value = rdssd_config_get(&io->m->cfg, setting);

		if (!rdssd_record_open(io, value != generic_value(setting), PREFIX "%s",
				       setting->name))
			return;
		rdssd_codec_put(io, text, rdssd_setting_format(setting, value, text, sizeof(text)));
		rdssd_record_close(io);
	}
}

static void load_setting(struct rdssd_codec *io, const struct rdssd_setting *setting,
			 struct rdssd_config *cfg)
{
	u64 *field = rdssd_config_field(cfg, setting);
	struct rdssd_error why;
	size_t length;

	*field = generic_value(setting);
	if (!rdssd_record_open(io, false, PREFIX "%s", setting->name))
		return;
	length = io->end - io->at;
	if (!rdssd_require(io, rdssd_is_word(io->at, length), "%s is not a word", io->name))
		return;
	/* A profile is only a label by now, so one that this release lacks does no harm. */
	if (rdssd_setting_parse(setting, (const char *)io->at, length, field, &why) &&
	    field != &cfg->profile && field != &cfg->disturbance)
		rdssd_refuse(io, "the state is not for this release: %s", why.text);
}

/* Whether @field is a fixed setting that says nothing of the flash, and so may change in a load. */
static bool is_of_host(const struct rdssd_config *cfg, const u64 *field)
{
	return field == &cfg->store || field == &cfg->queue_depth || field == &cfg->poll_queues ||
	       field == &cfg->power_fault || field == &cfg->serial;
}

static void change_setting(struct rdssd_codec *io, const struct rdssd_setting *setting, u64 value,
			   struct rdssd_config *cfg)
{
	u64 *field = rdssd_config_field(cfg, setting);
	char text[64];

	if (field == &cfg->capacity && value == RDSSD_CAPACITY_NATIVE)
		value = cfg->native_capacity >> RDSSD_UNIT_SHIFT << RDSSD_UNIT_SHIFT;
	if (value == *field || setting->live || is_of_host(cfg, field)) {
		*field = value;
		return;
	}
	rdssd_setting_format(setting, *field, text, sizeof(text));
	rdssd_refuse(io, "%s is fixed when the drive is created, and the saved one has %s",
		     setting->name, text);
}

void rdssd_load_settings(struct rdssd_codec *io, struct rdssd_config *cfg)
{
	const struct rdssd_options *changes = io->how ? io->how->changes : NULL;
	struct rdssd_geometry geo;
	u32 i;

	for (i = 0; i < RDSSD_NR_SETTINGS; i++)
		load_setting(io, &rdssd_settings[i], cfg);
	rdssd_codec_check_unknown(io, PREFIX);
	for (i = 0; changes && i < RDSSD_NR_SETTINGS; i++)
		if (changes->given[i])
			change_setting(io, &rdssd_settings[i], changes->value[i], cfg);
	if (rdssd_require(io, cfg->capacity, "it has no capacity"))
		io->error = rdssd_config_validate(cfg, &geo, io->err);
}
