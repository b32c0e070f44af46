// SPDX-License-Identifier: GPL-2.0
/*
 * Any admin command, on a drive with any past. The answer fits the host's buffer,
 * owes nothing to what was in memory, and is the same part of its log at any offset.
 */
#include <rdssd/nvme.h>

#include "core/field.h"
#include "fuzz.h"
#include "layers.h"

struct input {
	struct rdssd_nvme_command command;
	u64 errors, powered_ms, count;
	u32 power_cuts;
	u8 temperature, lifetime_used, failed_dies, stripes_owed;
};

static struct rdssd_model *new_drive(void)
{
	static const char settings[] =
		"capacity=2M spare_percent=200 write_buffer=256K channels=4 pages_per_block=12";
	struct rdssd_options opts = {};
	struct rdssd_config cfg;
	struct rdssd_error err;

	require(!rdssd_options_parse(&opts, settings, &err));
	require(!rdssd_config_resolve(&cfg, &opts, 0, &err));
	return rdssd_model_create(&cfg, NULL);
}

/* As a saved state may have it. */
static void set_past(struct rdssd_model *m, const struct input *in)
{
	m->cfg.temperature = in->temperature % 101;
	m->cfg.lifetime_used = in->lifetime_used % 201;
	m->nand.failed_dies = in->failed_dies % m->geo.dies;
	m->ftl.bad.stripes_owed = in->stripes_owed % m->geo.stripes;
	m->hostif.power_cuts = in->power_cuts;
	m->core.life.errors = in->errors & RDSSD_FIELD_MAX;
	m->core.life.powered_ms = in->powered_ms & RDSSD_FIELD_MAX;
	for (u32 i = 0; i < RDSSD_NR_DRIVE_COUNTERS; i++) {
		m->core.life.earlier[i] = in->count;
		m->core.stats.counter[i] = in->count >> i % 64;
	}
}

static void compare_with_whole_log(struct rdssd_model *m, struct rdssd_nvme_command command,
				   const struct rdssd_nvme_data *part)
{
	struct rdssd_nvme_data whole;
	u32 offset = command.cdw12;

	require(!command.cdw13 && offset < sizeof(whole.page));
	command.cdw12 = 0;
	require(!rdssd_nvme_admin(m, &command, &whole));
	for (u32 i = 0; i < sizeof(whole.page); i++, offset++)
		require(part->page[i] == (offset < sizeof(whole.page) ? whole.page[offset] : 0));
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct rdssd_nvme_data answer = {}, again;
	enum rdssd_nvme_status status;
	static struct rdssd_model *m;
	struct input in = {};

	memcpy(&in, data, min(size, sizeof(in)));
	m = m ?: new_drive();
	set_past(m, &in);
	status = rdssd_nvme_admin(m, &in.command, &answer);

	require((status == RDSSD_NVME_INVALID_OPCODE) ==
		(in.command.opcode != 0x02 && in.command.opcode != 0x06));
	require(!status == !!answer.bytes);
	require(answer.bytes <= in.command.data_bytes && answer.bytes <= RDSSD_MAX_TRANSFER_BYTES);

	rdssd_model_reset_stats(m);
	memset(&again, 0xff, sizeof(again));
	require(rdssd_nvme_admin(m, &in.command, &again) == status);
	require(!memcmp(&answer, &again, sizeof(answer)));

	if (!status && in.command.opcode == 0x02)
		compare_with_whole_log(m, in.command, &answer);
	return 0;
}
