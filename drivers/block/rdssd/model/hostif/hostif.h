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

/* The read buffer (ahead.c) follows so many sequences, with so many segments for each. */
#define RDSSD_SEQUENCES		16
#define RDSSD_SEGMENTS		64
/* Where recent reads ended is kept in a hash table of 2^this entries. */
#define RDSSD_END_BITS		8

/* What one flash read brings into the read buffer. Its op.done is NULL once the data is there. */
struct rdssd_segment {
	struct rdssd_flash_op op;
	struct list_head waiting;	/* operations of the host's reads */
};

/* Reads of which each begins where the last one ended. */
struct rdssd_sequence {
	u64 start_bytes, end_bytes;
	u64 turn;			/* the count of all sequences' reads at its last one */
	u32 next_unit;			/* the first that has not been read into the buffer */
	u32 head, tail;			/* of the ring of segments */
	struct rdssd_segment segments[RDSSD_SEGMENTS];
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
	u64 commit_start_ns, commit_end_ns;	/* of the last commit that has been booked */
	u64 committed;			/* the place in the write buffer up to which it reaches */
	u64 link_byte_q16;		/* the link's time for a byte, in ns x 2^16 */
	u32 requests;
	u32 least_tail_bytes;		/* no request has less to send after its firmware's turn */
	u32 power_cuts;
	u32 generation, generations[2];	/* see rdssd_host_is_overdue() */
	u64 older_ns, younger_ns;	/* since when each generation may have waited */
	u64 last_end_bytes, ends[BIT(RDSSD_END_BITS)];	/* where recent reads ended */
	u64 turns;
	struct rdssd_sequence *sequences;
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
bool rdssd_host_is_overdue(struct rdssd_hostif *hi);
u64 rdssd_earliest_completion(const struct rdssd_hostif *hi, u64 next_event_ns);

/* controller.c */
bool rdssd_controller_admit(struct rdssd_hostif *hi, struct rdssd_request *req);
void rdssd_controller_release(struct rdssd_hostif *hi, const struct rdssd_request *req);
u64 rdssd_firmware_ns(const struct rdssd_config *cfg, const struct rdssd_request *req);

/* ahead.c */
void rdssd_read_buffer_drop(struct rdssd_hostif *hi);
void rdssd_read_ahead(struct rdssd_hostif *hi, struct rdssd_request *req);
struct rdssd_segment *rdssd_segment_find(const struct rdssd_request *req,
					 const struct rdssd_place *place, u32 *units);
void rdssd_segment_serve(struct rdssd_hostif *hi, struct rdssd_segment *segment,
			 struct rdssd_flash_op *op);

/* read.c */
void rdssd_read_begin(struct rdssd_hostif *hi, struct rdssd_request *req);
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

/* The entry of the hash table that holds @bytes if a recent read ended there. */
static inline u64 *rdssd_recent_end(struct rdssd_hostif *hi, u64 bytes)
{
	return &hi->ends[rdssd_even_fraction(0, bytes >> 9, 0) >> (32 - RDSSD_END_BITS)];
}

/* Make @op a read of @units at @place, on behalf of @req. */
static inline void rdssd_read_prepare(const struct rdssd_hostif *hi, struct rdssd_flash_op *op,
				      const struct rdssd_request *req,
				      const struct rdssd_place *place, u32 units)
{
	op->kind = RDSSD_FLASH_READ;
	op->lane = RDSSD_LANE_READ;
	op->tenant = req->tenant_index;
	op->sb = place->stripe ? &place->stripe->sb : NULL;
	op->row = place->row;
	op->die = place->die;
	op->planes = rdssd_plane_mask(hi->ftl, place->unit, units);
	op->units = units;
}

/* Send a read that the host's @req has caused to its die. */
static inline void rdssd_read_start(struct rdssd_hostif *hi, struct rdssd_request *req,
				    struct rdssd_flash_op *op)
{
	req->page_reads += op->sb ? hweight8(op->planes) : 0;
	if (hi->cfg->promote_reads && op->sb && rdssd_stripe_of(op->sb)->use == RDSSD_USE_NATIVE)
		rdssd_promote_count(hi->bg, op->first_unit, op->tenant,
				    hweight8(op->planes) * hi->cfg->disturb_scale);
	rdssd_nand_submit(hi->nand, op);
}

#endif
