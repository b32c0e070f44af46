/* SPDX-License-Identifier: GPL-2.0 */
/* The host interface: requests, the link, the firmware's time and the write buffer. */
#ifndef _RDSSD_HOSTIF_H
#define _RDSSD_HOSTIF_H

#include "bg/bg.h"

struct rdssd_tenant {
	struct list_head reads, others;	/* wait to be taken into service */
	u32 commands;			/* in service */
	u64 seen_ns;
	u32 requests;
	bool used;
};

struct rdssd_hostif {
	struct rdssd_core *core;
	const struct rdssd_config *cfg;
	struct rdssd_nand *nand;
	struct rdssd_ftl *ftl;
	struct rdssd_bg *bg;

	struct list_head stages[RDSSD_NR_STAGES];
	struct list_head finished;	/* for rdssd_model_run() to return */
	struct list_head readers;	/* wait for a flash operation */
	struct list_head writers;	/* wait for the write buffer, in order */
	struct list_head syncing;	/* wait for the write buffer to drain */
	struct rdssd_placement placement;	/* of the first writer */
	struct rdssd_op_pool pool;
	u64 firmware_free_ns, link_in_free_ns, link_out_free_ns;
	u64 link_byte_q16;		/* the link's time for a byte, in ns x 2^16 */
	u32 requests;
	u32 least_tail_bytes;		/* no request has less to send after its firmware's turn */
	u32 power_cuts;
	struct rdssd_tenant tenants[RDSSD_MAX_TENANTS];
};

/* request.c */
void rdssd_hostif_arrays(struct rdssd_hostif *hi, struct rdssd_arrays *arrays);
void rdssd_hostif_init(struct rdssd_hostif *hi);
void rdssd_request_submit(struct rdssd_hostif *hi, struct rdssd_request *req);
void rdssd_request_stage(struct rdssd_hostif *hi, struct rdssd_request *req, enum rdssd_timer stage,
			 u64 time_ns);
void rdssd_request_event(struct rdssd_hostif *hi, enum rdssd_timer stage);
void rdssd_request_finish(struct rdssd_hostif *hi, struct rdssd_request *req);
u64 rdssd_earliest_completion(const struct rdssd_hostif *hi, u64 next_event_ns);

/* controller.c */
void rdssd_controller_init(struct rdssd_hostif *hi);
bool rdssd_controller_admit(struct rdssd_hostif *hi, struct rdssd_request *req);
void rdssd_controller_release(struct rdssd_hostif *hi, const struct rdssd_request *req);
u64 rdssd_firmware_ns(const struct rdssd_config *cfg, const struct rdssd_request *req);

/* read.c */
void rdssd_fetch(struct rdssd_hostif *hi, struct rdssd_request *req);
void rdssd_fetch_resume(struct rdssd_hostif *hi);

/* write.c */
void rdssd_write_received(struct rdssd_hostif *hi, struct rdssd_request *req);
void rdssd_write_resume(struct rdssd_hostif *hi);

/* tenant.c */
u32 rdssd_tenant_enter(struct rdssd_hostif *hi, u64 id);
void rdssd_tenant_leave(struct rdssd_hostif *hi, const struct rdssd_request *req);

static inline bool rdssd_request_covers(const struct rdssd_request *req, u32 unit)
{
	u64 start = (u64)unit << RDSSD_UNIT_SHIFT;

	return start >= req->offset_bytes &&
	       start + RDSSD_UNIT_BYTES <= req->offset_bytes + req->length_bytes;
}

#endif
