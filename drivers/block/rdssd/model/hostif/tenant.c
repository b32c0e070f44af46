// SPDX-License-Identifier: GPL-2.0
/*
 * Isolation between tenants. Every flash operation names, by its index, the
 * tenant that pays for it: retries are part of its reads, patrols and reclaim go
 * to whoever read the stripe until they fell due, and GC to the last writer. The
 * dies share their time fairly, and a stall holds up only the tenant that caused it.
 */
#include "hostif/hostif.h"

/* An index goes to another tenant only after its own has been away for this long. */
#define LINGER_NS	(10ULL * NSEC_PER_SEC)

static bool is_vacant(const struct rdssd_hostif *hi, const struct rdssd_tenant *tenant)
{
	return !tenant->used ||
	       (!tenant->requests && hi->core->now_ns - tenant->seen_ns > LINGER_NS);
}

/* A request of tenant @id has arrived; returns its index. */
u32 rdssd_tenant_enter(struct rdssd_hostif *hi, u64 id)
{
	u32 i, vacant = 0;

	for (i = 1; i < RDSSD_MAX_TENANTS; i++) {
		struct rdssd_tenant *tenant = &hi->tenants[i];

		if (tenant->used && hi->core->tenants[i].id == id) {
			tenant->requests++;
			return i;
		}
		if (is_vacant(hi, tenant) &&
		    (!vacant || (hi->tenants[vacant].used && !tenant->used)))
			vacant = i;
	}
	if (vacant) {
		hi->tenants[vacant].used = true;
		hi->tenants[vacant].requests++;
		hi->core->tenants[vacant] = (struct rdssd_tenant_info){ .id = id };
	}
	return vacant;
}

void rdssd_tenant_leave(struct rdssd_hostif *hi, const struct rdssd_request *req)
{
	struct rdssd_tenant_info *info = &hi->core->tenants[req->tenant_index];

	if (req->tenant_index) {
		hi->tenants[req->tenant_index].requests--;
		hi->tenants[req->tenant_index].seen_ns = hi->core->now_ns;
	}
	info->retry_steps += req->retry_steps;
	if (req->op == RDSSD_OP_READ && !req->status)
		info->read_bytes += req->length_bytes;
	else if (req->op == RDSSD_OP_WRITE && !req->status)
		info->write_bytes += req->length_bytes;
}
