// SPDX-License-Identifier: GPL-2.0
/*
 * Isolation between tenants. Every flash operation names the tenant that pays
 * for it: retries are part of its reads, patrols and reclaim go to whoever read
 * the stripe until they fell due, and GC to the last writer. A die serves the
 * waiting tenant that has had the least of its time, and a stall holds up only
 * the tenant that caused it.
 */
#include "state.h"

/* A slot goes to another tenant only after its own has been away for this long. */
#define LINGER_NS	(10ULL * NSEC_PER_SEC)

static bool is_vacant(const struct rdssd_model *m, const struct rdssd_tenant *tenant)
{
	return !tenant->used || (!tenant->requests && m->now_ns - tenant->seen_ns > LINGER_NS);
}

static u32 find_slot(struct rdssd_model *m, u64 id)
{
	u32 slot, vacant = 0;

	for (slot = 1; slot < RDSSD_MAX_TENANTS; slot++) {
		const struct rdssd_tenant *tenant = &m->tenants[slot];

		if (tenant->used && tenant->info.id == id)
			return slot;
		if (is_vacant(m, tenant) && (!vacant || (m->tenants[vacant].used && !tenant->used)))
			vacant = slot;
	}
	if (vacant)
		m->tenants[vacant] = (struct rdssd_tenant){ .info.id = id, .used = true };
	return vacant;
}

/* A request of tenant @id has arrived; returns its slot. */
u32 rdssd_tenant_enter(struct rdssd_model *m, u64 id)
{
	u32 slot = find_slot(m, id);

	m->tenants[slot].requests += slot != 0;
	return slot;
}

void rdssd_tenant_leave(struct rdssd_model *m, const struct rdssd_request *req)
{
	struct rdssd_tenant *tenant = &m->tenants[req->tenant_slot];

	tenant->requests -= req->tenant_slot != 0;
	tenant->seen_ns = m->now_ns;
	tenant->info.retry_steps += req->retry_steps;
	if (req->op == RDSSD_OP_READ && !req->status)
		tenant->info.read_bytes += req->length_bytes;
	else if (req->op == RDSSD_OP_WRITE && !req->status)
		tenant->info.write_bytes += req->length_bytes;
}

/* Which of @tenants, at least one, the die has served least. */
u32 rdssd_tenant_behind(const struct rdssd_die *die, u32 tenants)
{
	u32 best = __ffs(tenants);

	while ((tenants &= tenants - 1))
		if (die->queues[__ffs(tenants)].served_ns < die->queues[best].served_ns)
			best = __ffs(tenants);
	return best;
}

const struct rdssd_tenant_info *rdssd_model_tenant(const struct rdssd_model *m, u32 slot)
{
	return !slot || m->tenants[slot].used ? &m->tenants[slot].info : NULL;
}
