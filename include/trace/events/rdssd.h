/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rdssd

#if !defined(_TRACE_RDSSD_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDSSD_H

#include <linux/ktime.h>
#include <linux/string.h>
#include <linux/tracepoint.h>
#include <rdssd/model.h>

TRACE_DEFINE_ENUM(RDSSD_OP_READ);
TRACE_DEFINE_ENUM(RDSSD_OP_WRITE);
TRACE_DEFINE_ENUM(RDSSD_OP_FLUSH);
TRACE_DEFINE_ENUM(RDSSD_OP_DISCARD);
TRACE_DEFINE_ENUM(RDSSD_OP_WRITE_ZEROES);

#define rdssd_show_op(op)						\
	__print_symbolic(op,						\
			 { RDSSD_OP_READ,		"read" },	\
			 { RDSSD_OP_WRITE,		"write" },	\
			 { RDSSD_OP_FLUSH,		"flush" },	\
			 { RDSSD_OP_DISCARD,		"discard" },	\
			 { RDSSD_OP_WRITE_ZEROES,	"write_zeroes" })

/*
 * A request ends. latency_ns and its four parts are in the model's time;
 * elapsed_ns and late_ns are in wall time. time_scale is 0 with timing off.
 */
TRACE_EVENT(rdssd_request,
	TP_PROTO(unsigned int drive, const struct rdssd_request *req, u32 time_scale,
		 u64 start_ns, u64 due_ns),
	TP_ARGS(drive, req, time_scale, start_ns, due_ns),

	TP_STRUCT__entry(
		__field(u64,	offset)
		__field(u64,	tenant)
		__field(u64,	latency_ns)
		__field(s64,	queue_ns)
		__field(u64,	flash_ns)
		__field(u64,	retry_ns)
		__field(u64,	internal_ns)
		__field(u64,	elapsed_ns)
		__field(s64,	late_ns)
		__field(u32,	drive)
		__field(u32,	length)
		__field(u32,	retry_steps)
		__field(u32,	time_scale)
		__field(int,	status)
		__field(u8,	op)
		__field(bool,	fua)
	),

	TP_fast_assign(
		u64 now_ns = ktime_get_ns();

		__entry->offset		= req->offset_bytes;
		__entry->tenant		= req->tenant;
		__entry->latency_ns	= req->done_ns - req->arrival_ns;
		__entry->queue_ns	= __entry->latency_ns - req->flash_ns - req->retry_ns -
					  req->internal_ns;
		__entry->flash_ns	= req->flash_ns;
		__entry->retry_ns	= req->retry_ns;
		__entry->internal_ns	= req->internal_ns;
		__entry->elapsed_ns	= start_ns ? now_ns - start_ns : 0;
		__entry->late_ns	= time_scale ? now_ns - due_ns : 0;
		__entry->drive		= drive;
		__entry->length		= req->length_bytes;
		__entry->retry_steps	= req->retry_steps;
		__entry->time_scale	= time_scale;
		__entry->status		= req->status;
		__entry->op		= req->op;
		__entry->fua		= req->fua;
	),

	TP_printk("drive=%u op=%s fua=%d offset=%llu length=%u tenant=%llu status=%d retry_steps=%u latency_ns=%llu queue_ns=%lld flash_ns=%llu retry_ns=%llu internal_ns=%llu time_scale=%u elapsed_ns=%llu late_ns=%lld",
		  __entry->drive, rdssd_show_op(__entry->op), __entry->fua, __entry->offset,
		  __entry->length, __entry->tenant, __entry->status, __entry->retry_steps,
		  __entry->latency_ns, __entry->queue_ns, __entry->flash_ns, __entry->retry_ns,
		  __entry->internal_ns, __entry->time_scale, __entry->elapsed_ns,
		  __entry->late_ns)
);

/* A page that the host asked for needed more than a hard decode. */
TRACE_EVENT(rdssd_retry,
	TP_PROTO(unsigned int drive, const struct rdssd_retry_event *event),
	TP_ARGS(drive, event),

	TP_STRUCT__entry(
		__field(u32,	drive)
		__field(u32,	die)
		__field(u32,	block)
		__field(u32,	wordline)
		__field(u32,	errors)
		__field(u32,	steps)
		__field(bool,	soft)
		__field(bool,	failed)
	),

	TP_fast_assign(
		__entry->drive		= drive;
		__entry->die		= event->die;
		__entry->block		= event->block;
		__entry->wordline	= event->wordline;
		__entry->errors		= event->errors;
		__entry->steps		= event->steps;
		__entry->soft		= event->soft;
		__entry->failed		= event->failed;
	),

	TP_printk("drive=%u die=%u block=%u wordline=%u errors=%u steps=%u soft=%d failed=%d",
		  __entry->drive, __entry->die, __entry->block, __entry->wordline,
		  __entry->errors, __entry->steps, __entry->soft, __entry->failed)
);

DECLARE_EVENT_CLASS(rdssd_move,
	TP_PROTO(unsigned int drive, const struct rdssd_move_event *event),
	TP_ARGS(drive, event),

	TP_STRUCT__entry(
		__field(u64,	reads)
		__field(u64,	moved_bytes)
		__field(u64,	duration_ns)
		__field(u32,	drive)
		__field(u32,	stripe)
		__field(u32,	blocks)
		__array(char,	cause, 12)
	),

	TP_fast_assign(
		__entry->reads		= event->reads;
		__entry->moved_bytes	= event->moved_bytes;
		__entry->duration_ns	= event->duration_ns;
		__entry->drive		= drive;
		__entry->stripe		= event->stripe;
		__entry->blocks		= event->blocks;
		strscpy_pad(__entry->cause, rdssd_cause_name(event->cause), sizeof(__entry->cause));
	),

	TP_printk("drive=%u cause=%s stripe=%u blocks=%u reads=%llu moved_bytes=%llu duration_ns=%llu",
		  __entry->drive, __entry->cause, __entry->stripe, __entry->blocks, __entry->reads,
		  __entry->moved_bytes, __entry->duration_ns)
);

/* Data was rewritten to clear its errors. */
DEFINE_EVENT(rdssd_move, rdssd_reclaim,
	TP_PROTO(unsigned int drive, const struct rdssd_move_event *event),
	TP_ARGS(drive, event)
);

/* Data was moved for any other cause. */
DEFINE_EVENT(rdssd_move, rdssd_gc,
	TP_PROTO(unsigned int drive, const struct rdssd_move_event *event),
	TP_ARGS(drive, event)
);

#endif

#include <trace/define_trace.h>
