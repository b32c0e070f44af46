// SPDX-License-Identifier: GPL-2.0
/* A file of settings is refused with a reason, or gives values that read back the same. */
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "common/settings_text.h"

static int load(struct rdssd_options *opts, const u8 *data, size_t size, struct sim_error *err)
{
	int fd = memfd_create("settings", 0), ret;
	char path[32];

	require(fd >= 0 && write(fd, data, size) == size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	ret = settings_load(opts, path, err);
	close(fd);
	return ret;
}

static void read_back(const struct rdssd_setting *setting, u64 value)
{
	struct rdssd_error err;
	char text[64];
	u64 again;

	rdssd_setting_format(setting, value, text, sizeof(text));
	require(!rdssd_setting_parse(setting, text, strlen(text), &again, &err));
	require(again == value);
}

/* sysfs hands over bytes that no line reader has seen, with no NUL after them. */
static void parse_raw(const u8 *data, size_t size)
{
	const struct rdssd_setting *setting = &rdssd_settings[data[0] % RDSSD_NR_SETTINGS];
	struct rdssd_error err = {};
	u64 value;

	if (rdssd_setting_parse(setting, (const char *)data + 1, size - 1, &value, &err))
		require(strstr(err.text, setting->name));
	else
		read_back(setting, value);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct rdssd_options opts = {};
	struct rdssd_error why = {};
	struct sim_error err = {};
	struct rdssd_config cfg;

	if (size)
		parse_raw(data, size);

	if (load(&opts, data, size, &err)) {
		require_message(err.text);
	} else if (rdssd_config_resolve(&cfg, &opts, RDSSD_CAPACITY_NATIVE, &why)) {
		require_message(why.text);
	} else {
		for (u32 i = 0; i < RDSSD_NR_SETTINGS; i++)
			read_back(&rdssd_settings[i], rdssd_config_get(&cfg, &rdssd_settings[i]));
		require(rdssd_model_footprint(&cfg) < SIM_MAX_BYTES);
	}
	return 0;
}
