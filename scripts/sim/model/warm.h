/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Functional warming, the other way to skip ahead: requests change the drive by
 * its own code, but nothing is timed. The caller, who has measured the pace of the
 * host and of the drive's own work, deals out both and moves the clock.
 */
#ifndef _SIM_MODEL_WARM_H
#define _SIM_MODEL_WARM_H

#include <rdssd/model.h>

/* Add and remove the tap on @m's flash. A model can be warmed only while it has one. */
void rdssd_warm_attach(struct rdssd_model *m);
void rdssd_warm_detach(struct rdssd_model *m);

/**
 * struct rdssd_activity - what the drive is doing
 * @kind: the same number for the same kind of work, at the same share of die time
 * @working: it has work of its own, other than erasing garbage
 * @irregular: the host is stalled, or its requests are refused
 * @jobs: changes when a piece of work ends
 * @backlog_units: the host's units in the write buffer
 */
struct rdssd_activity {
	u32 kind;
	bool working, irregular;
	u64 jobs;
	u32 backlog_units;
};

struct rdssd_activity rdssd_warm_activity(const struct rdssd_model *m);

/* The die time that the drive's own work has asked for so far, as rdssd_warm_work() measures it. */
u64 rdssd_warm_asked_ns(const struct rdssd_model *m);

/**
 * struct rdssd_read_cost - what reads of some units would find
 * @ns: the time that they would take, retries included
 * @exposed_ns: the part of it on dies that have work of the drive's own
 * @safe_reads: the page reads that take the most read block a small step towards retries
 * @dies: how many dies have work of the drive's own
 * @valid_permille: of the stripe that is being emptied, when that began
 * @retries: any would need a retry
 * @damaged: some unit of the drive may be lost
 */
struct rdssd_read_cost {
	u64 ns, exposed_ns, safe_reads;
	u32 dies, valid_permille;
	bool retries, damaged;
};

struct rdssd_read_cost rdssd_warm_read_cost(struct rdssd_model *m, const u32 *units, u32 count);

/* The most reads that one may stand for. @fineness divides it where reads lead to reclaim. */
u32 rdssd_warm_most_weight(const struct rdssd_model *m, u32 fineness);

struct rdssd_warming {
	/* private: */
	struct rdssd_model *m;
	struct list_head parked[3];
};

/* The model must hold no request, and takes none by rdssd_model_submit() until the end. */
void rdssd_warm_begin(struct rdssd_warming *w, struct rdssd_model *m);
void rdssd_warm_end(struct rdssd_warming *w);

/* Move the clock on to @until_ns, and fire the timers on the way. */
void rdssd_warm_wait(struct rdssd_warming *w, u64 until_ns);

/*
 * End a few operations of the drive's own work, and no more once they come to @most_ns.
 * Returns what they came to: 0 if there is none, or if it waits for tables.
 */
u64 rdssd_warm_work(struct rdssd_warming *w, u64 most_ns);

/* End the host's programs until so few units are buffered. False if there was none to end. */
bool rdssd_warm_program(struct rdssd_warming *w, u32 backlog_units);

/*
 * Read the flash as @weight reads like @req would. The host's counters and latencies
 * are left to the caller, and so are reads of the map, which depend on the order.
 */
void rdssd_warm_read(struct rdssd_warming *w, struct rdssd_request *req, u32 weight);
void rdssd_warm_map_reads(struct rdssd_warming *w, u64 reads);

/*
 * Hand any other request to the write buffer. It counts as the host's, but has no latency.
 * Until rdssd_warm_written() is true, it waits for programs, other work or tables.
 */
void rdssd_warm_write(struct rdssd_warming *w, struct rdssd_request *req);
bool rdssd_warm_written(struct rdssd_warming *w);

#endif
