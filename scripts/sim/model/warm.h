/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Functional warming: reads and writes change the drive, and its own work goes on by its own
 * code, but nothing is timed. The model's clock stands still, and so do the host's requests that
 * are in flight. The caller has measured the pace of everything, and deals it out.
 */
#ifndef _SIM_MODEL_WARM_H
#define _SIM_MODEL_WARM_H

#include <rdssd/model.h>

struct rdssd_flash_op;
struct rdssd_reading;

/**
 * struct warming - a model that can be warmed
 * @m: the model
 * @asked_ns: the die time that its own work has asked for so far, by nominal times
 * @work_ns: the die time that its work may still take; negative if writes have forced it ahead
 * @padding: the units of padding that go with each unit written
 * @padding_due: those that have yet to be placed
 * @merges: the units that the write buffer merges for each that it places
 * @merges_due: those that it has yet to
 * @spent: what warming has cost so far, counted in exactly simulated requests
 * @flushes: the host has its writes flushed
 * @wrote: units have been placed since warm_begin()
 * @near_loss: protection is off, and a read has found errors near the limit of decoding
 * @careful: the policy moves data so seldom that the order in which reads find it due matters
 * @near_limit: if so, the activity's @jobs, plus 1, when a read found data nearly due
 * @renewed: NULL, or by block, whether reads are to leave it alone: see cycle.c
 * @parked: the operations of the drive's own work, while it is being warmed
 */
struct warming {
	struct rdssd_model *m;
	double asked_ns, work_ns, padding, padding_due, merges, merges_due, spent;
	bool flushes, wrote, near_loss, careful;
	u64 near_limit;
	const bool *renewed;
	struct list_head parked;
};

/* tap.c. A warming has to outlast the running of its model. */
struct warming *warm_attach(struct rdssd_model *m);
void warm_detach(struct warming *w);
void warm_begin(struct warming *w);
void warm_end(struct warming *w);
u32 warm_nominal_ns(const struct rdssd_config *cfg, const struct rdssd_flash_op *op);

/* warm.c. Give the model the tables that it asks for. */
void warm_refill_tables(struct rdssd_model *m);

/* Have the CPU fetch the chunk of the map that a request at @offset_bytes will need. */
void warm_prefetch_chunk(const struct rdssd_model *m, u64 offset_bytes);

/* The time until the first of the model's slow timers. If it is 0, warming has to end. */
u64 warm_timer_ns(const struct warming *w);

/* Let @ns pass for the drive's timers, or for the age of its data. */
void warm_wait(struct warming *w, u64 ns);
void warm_age(struct warming *w, u64 ns);

/*
 * Reads start a patrol or a promotion only after a pause in the host's writes. Those two pauses,
 * the shorter first; the time since the last write; and a way to move that write @ns back.
 */
#define WARM_PAUSES	2
s64 warm_awaited_pause_ns(const struct warming *w, u32 index);
s64 warm_pause_ns(const struct warming *w);
void warm_lengthen_pause(struct warming *w, s64 ns);

/* Do a little of the drive's own work, out of @work_ns. False if that is used up, or none waits. */
bool warm_work(struct warming *w);

/* Start whatever work the requests since the last call have made due. */
void warm_settle(struct warming *w);

/*
 * Read each page of @req's range @weight times, and return the page reads. Part of a page is read
 * less in proportion, unless it has @request_units or more. warm_announce() tells the policy.
 */
u64 warm_read(struct warming *w, const struct rdssd_request *req, u32 request_units, u32 weight);
void warm_announce(struct warming *w, struct rdssd_request *req, u32 weight);
void warm_read_map(struct warming *w, u64 reads);

/* A reader in order has moved on: the drive keeps reading as far ahead of it. */
void warm_follow(struct warming *w, u64 from_bytes, u64 to_bytes);

/* Carry out a write or a discard. False if the drive has no room, and cannot make any. */
void warm_prefetch(const struct warming *w, u64 offset_bytes);
bool warm_write(struct warming *w, struct rdssd_request *req);

/**
 * struct activity - what the drive is doing
 * @kind: the same number for the same kind of work, at the same share of die time
 * @working: it has work of its own
 * @irregular: the host is stalled or refused, or the work goes by the clock, as GC's spells do
 * @jobs: changes when a piece of work ends
 * @backlog_units: the host's units in the write buffer
 * @programming: some of them are being programmed
 */
struct activity {
	u32 kind;
	bool working, irregular;
	u64 jobs;
	u32 backlog_units;
	bool programming;
};

/**
 * struct read_cost - what reads would find
 * @ns: the die time that they would take, retries included
 * @errors: the most that any would see, over what hard decoding corrects
 * @last_errors: the same for the latest page alone
 * @pages: how many they would read on each die, or on every 64th
 */
struct read_cost {
	double ns, errors, last_errors;
	u16 pages[64];
};

/* conditions.c. Whether the drive's settings and state allow warming, with or without @writes. */
bool warm_is_possible(const struct warming *w, bool writes, bool errors_matter);
bool warm_policy_needs_exact(const struct rdssd_config *cfg);
bool warm_has_timer(const struct warming *w);
struct activity warm_activity(const struct warming *w);
void warm_note_errors(struct warming *w, const struct rdssd_reading *reading);

/* Add a read of @bytes at @offset_bytes to @cost, judging by its first page. */
void warm_foresee(struct warming *w, u64 offset_bytes, u32 bytes, struct read_cost *cost);

/* A bit for each die on which a rewrite has blocks. */
u64 warm_dies_at_work(const struct warming *w);

/* The part of the stripe being emptied that was garbage when that began, or 1. */
double warm_garbage(const struct warming *w);

/* How often so many @page_reads of a block would have the policy move its data elsewhere. */
double warm_hot_moves(const struct warming *w, double page_reads);

/* The most reads of a page that one may stand for. */
u32 warm_most_weight(const struct warming *w);

/* cycle.c: which blocks the drive keeps renewing. Free it. */
struct renewals *renewals_create(const struct warming *w);

/**
 * struct landmark - the latest events by which the drive's cycles can be told
 * @turns: changes when a stripe is taken into use, or a block is erased
 * @reclaims: changes when blocks are reclaimed
 * @stripe: the one that was last rewritten
 */
struct landmark {
	u64 turns, reclaims;
	u32 stripe;
};

struct landmark warm_landmark(const struct warming *w);

/* A lap has ended. Returns how often it could be repeated for all that the flash shows. */
double renewals_close_lap(struct renewals *r, const struct warming *w);

/* Between these two, @w->renewed is set. The first says if any other block was read in the lap. */
bool renewals_begin(struct renewals *r, struct warming *w);
void renewals_end(struct renewals *r, struct warming *w);

/* Whether the drive would only go round again; and wear and age it by one more lap of @ns. */
bool renewals_can_repeat(const struct renewals *r, const struct warming *w);
void renewals_repeat(struct renewals *r, struct warming *w, u64 ns);

#endif
