// SPDX-License-Identifier: GPL-2.0
/*
 * The controller has max_commands in service, from their arrival until they are
 * done. The others wait in the host's queues. So a write that only needs the
 * buffer still waits its turn among slow reads, unless arbitration favours it.
 */
#include "hostif/hostif.h"

u64 rdssd_firmware_ns(const struct rdssd_config *cfg, const struct rdssd_request *req)
{
	switch (req->op) {
	case RDSSD_OP_READ:
		return cfg->firmware_ns + cfg->read_firmware_ns;
	case RDSSD_OP_WRITE:
		return cfg->firmware_ns + cfg->write_firmware_ns;
	case RDSSD_OP_FLUSH:
		return cfg->firmware_ns + cfg->flush_firmware_ns;
	default:
		return cfg->firmware_ns + (cfg->discard_firmware_ns * req->length_bytes >> 20);
	}
}

static void serve(const struct rdssd_hostif *hi, struct rdssd_tenant *tenant,
		  struct rdssd_request *req)
{
	u32 size = hi->cfg->command_size;

	req->commands = 1;
	if (req->length_bytes > size && (req->op == RDSSD_OP_READ || req->op == RDSSD_OP_WRITE))
		req->commands += (req->length_bytes - 1) / size;
	tenant->commands += req->commands;
}

/* Take @req into service. False if it has to wait; it then arrives again when its turn comes. */
bool rdssd_controller_admit(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	struct rdssd_tenant *tenant = &hi->tenants[req->tenant_index];

	if (tenant->commands < hi->cfg->max_commands) {
		serve(hi, tenant, req);
		return true;
	}
	list_add_tail(&req->link, req->op == RDSSD_OP_READ ? &tenant->reads : &tenant->others);
	return false;
}

static struct rdssd_request *next_in_line(const struct rdssd_hostif *hi,
					  struct rdssd_tenant *tenant)
{
	struct rdssd_request *read = list_first_entry_or_null(&tenant->reads, typeof(*read), link);
	struct rdssd_request *other = list_first_entry_or_null(&tenant->others, typeof(*read),
							       link);

	if (!read || !other)
		return read ?: other;
	if (hi->cfg->arbitration == RDSSD_IN_ORDER)
		return other->arrival_ns < read->arrival_ns ? other : read;
	return hi->cfg->arbitration == RDSSD_READS_FIRST ? read : other;
}

void rdssd_controller_release(struct rdssd_hostif *hi, const struct rdssd_request *done)
{
	struct rdssd_tenant *tenant = &hi->tenants[done->tenant_index];
	bool was_full = tenant->commands >= hi->cfg->max_commands;
	struct rdssd_request *req;

	rdssd_assert(tenant->commands >= done->commands);
	tenant->commands -= done->commands;
	while (was_full && tenant->commands < hi->cfg->max_commands &&
	       (req = next_in_line(hi, tenant))) {
		list_del(&req->link);
		serve(hi, tenant, req);
		rdssd_request_stage(hi, req, RDSSD_TIMER_ARRIVAL, hi->core->now_ns);
	}
}
