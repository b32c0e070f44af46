/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The SSD model. It takes requests and the time, and hands back completions
 * with their times. It knows no system clock, lock or user data: its caller
 * serialises all calls on one model. Only the three life cycle calls allocate
 * or sleep; every other call does bounded work.
 *
 * Times are nanoseconds on the model's own clock, which starts at zero and is
 * never scaled. The settings store, timing, time_scale and queue_depth are for
 * the caller to carry out.
 */
#ifndef _RDSSD_MODEL_H
#define _RDSSD_MODEL_H

#include <linux/list.h>
#include <linux/types.h>
#include <rdssd/settings.h>
#include <rdssd/stats.h>

#define RDSSD_NEVER		(~0ULL)
#define RDSSD_UNIT_SHIFT	12
#define RDSSD_UNIT_BYTES	4096U	/* what the FTL maps */
#define RDSSD_TABLE_BYTES	4096
#define RDSSD_MAX_TRANSFER_BYTES (1024 * 1024)	/* of the driver's requests */

struct rdssd_model;

enum rdssd_op {
	RDSSD_OP_READ,
	RDSSD_OP_WRITE,
	RDSSD_OP_FLUSH,
	RDSSD_OP_DISCARD,	/* unmaps the whole units in its range */
	RDSSD_OP_WRITE_ZEROES,	/* a discard that writes the partial units at its ends */
};

/**
 * struct rdssd_request - a host request, owned by the model until it returns
 * @op: what to do
 * @fua: a write completes only once it is in flash
 * @no_alloc: a discard or write-zeroes leaves units mapped rather than take a table
 * @no_unmap: a write-zeroes writes all its units to flash, whatever @no_alloc says
 * @origins: NULL, or for a write, a zeroed entry for each unit that it touches. Until
 *	     a power cut, the model notes there where the data that it replaces was.
 * @offset_bytes: where it begins; the range must lie within the capacity
 * @length_bytes: the length of the range
 * @tenant: who asks: any number that tells one user of the drive from another
 * @arrival_ns: when it reaches the drive; a time already past means now
 * @done_ns: result: when it completed
 * @status: result: 0, -ENODATA for a medium error, or -EIO if the power was cut.
 *	    If it is not zero straight after submission, the request must change
 *	    no data: -EIO without power, -EROFS, or -EINVAL for a bad range.
 * @sequence: result: a write is in flash once rdssd_model_programmed() reaches this
 * @page_reads: result: the pages of data that were read from flash for it
 * @retry_steps: result: retry steps, over all its pages
 * @flash_ns: result: sense, transfer and decode of the page that came last
 * @retry_ns: result: that page's retries and soft decode
 * @internal_ns: result: waiting on GC, reclaim and other internal work
 * @link: the model's while it owns the request, then free for the caller's use
 *
 * What the three parts leave of the latency is queueing, firmware and link.
 */
struct rdssd_request {
	enum rdssd_op op;
	bool fua, no_alloc, no_unmap;
	u32 *origins;
	u64 offset_bytes;
	u32 length_bytes;
	u64 tenant;
	u64 arrival_ns;

	u64 done_ns;
	int status;
	u64 sequence;
	u32 page_reads, retry_steps;
	u64 flash_ns, retry_ns, internal_ns;

	struct list_head link;

	/* private: */
	u32 next_unit, end_unit;
	u32 tenant_index, power_cuts;
	u32 commands;		/* how many it counts as; 0 until it is in service */
	u32 stands_for;		/* how many reads it stands for; over 1 when skipping */
	u32 pending_ops;
	u32 last_units;
	u32 map_chunk;		/* the map's chunk last read for it, plus 1 */
	u32 delay_ns;		/* the time that a scattered read takes after its flash */
	u32 generation;
	struct rdssd_sequence *sequence_of;	/* NULL unless it continues another read */
	u64 first_data_ns, received_ns;
};

/* Why the drive moves data by itself. */
enum rdssd_cause {
	RDSSD_CAUSE_GC,
	RDSSD_CAUSE_WEAR,
	RDSSD_CAUSE_RECLAIM,
	RDSSD_CAUSE_REFRESH,
	RDSSD_CAUSE_FOLD,
	RDSSD_CAUSE_PROMOTE,
	RDSSD_CAUSE_PIN,
	RDSSD_CAUSE_RETIRE,
	RDSSD_NR_CAUSES
};

const char *rdssd_cause_name(enum rdssd_cause cause);

/* A host read of a page that hard decoding did not satisfy. */
struct rdssd_retry_event {
	u32 die, block, wordline;
	u32 errors;		/* per KiB, at the default voltages */
	u32 steps;
	bool soft, failed;
};

/* A finished move: a reclaim or refresh of blocks, or a collected stripe. */
struct rdssd_move_event {
	enum rdssd_cause cause;
	u32 stripe;
	u32 blocks;		/* erased */
	u64 reads;		/* of the most read of those blocks */
	u64 moved_bytes;
	u64 duration_ns;
};

/* Called from within the model, which they must not enter. Each may be NULL. */
struct rdssd_observer {
	void (*retry)(void *context, const struct rdssd_retry_event *event);
	void (*move)(void *context, const struct rdssd_move_event *event);
	void (*read_only)(void *context);	/* bad blocks have used up the spare space */
	void *context;
};

/* What follows from the settings. A stripe is one block from every plane. */
struct rdssd_geometry {
	u32 dies, planes, stripe_blocks, stripes, blocks;
	u32 wordlines;		/* layers of a block */
	u32 page_units, die_units, row_units, stripe_units;
	u32 user_units;
	u32 spare_permille;	/* effective: flash beyond the capacity, over the capacity */
	bool minimum_spare;	/* spare_percent would have given too few stripes */
};

/* Put the cause in @err, and return @error. */
__printf(3, 4) int rdssd_fail(struct rdssd_error *err, int error, const char *format, ...);

/* Check @cfg's values against each other, and work out @geo. */
int rdssd_config_validate(const struct rdssd_config *cfg, struct rdssd_geometry *geo,
			  struct rdssd_error *err);

/* Life cycle. @cfg comes from rdssd_config_resolve(); @observer may be NULL. */
u64 rdssd_model_footprint(const struct rdssd_config *cfg);
struct rdssd_model *rdssd_model_create(const struct rdssd_config *cfg,
				       const struct rdssd_observer *observer);
void rdssd_model_destroy(struct rdssd_model *m);

const struct rdssd_config *rdssd_model_config(const struct rdssd_model *m);
const struct rdssd_geometry *rdssd_model_geometry(const struct rdssd_model *m);
struct rdssd_stats *rdssd_model_stats(struct rdssd_model *m);
void rdssd_model_reset_stats(struct rdssd_model *m);	/* the totals of its life stay */

/* Change a live setting to a value from rdssd_setting_parse(), or change nothing. */
int rdssd_model_set(struct rdssd_model *m, const struct rdssd_setting *setting, u64 value,
		    struct rdssd_error *err);

/*
 * Running. rdssd_model_run() handles events up to @until_ns, taking one from
 * @budget for each, and returns as soon as a request completes. It returns
 * NULL when the budget is spent, or when no event is due; in the second case
 * the clock moves on to @until_ns, unless that is RDSSD_NEVER.
 *
 * rdssd_model_next_event() is when run() next has anything to do, and
 * rdssd_model_next_wake() is how long the caller may sleep on that: no request
 * completes before then. Both are RDSSD_NEVER on an idle drive. Any call that
 * changes the model can bring them forward.
 */
void rdssd_model_submit(struct rdssd_model *m, struct rdssd_request *req);
struct rdssd_request *rdssd_model_run(struct rdssd_model *m, u64 until_ns, u32 *budget);
u64 rdssd_model_now(const struct rdssd_model *m);
u64 rdssd_model_next_event(const struct rdssd_model *m);
u64 rdssd_model_next_wake(const struct rdssd_model *m);

/*
 * The maps grow by tables of RDSSD_TABLE_BYTES from a pool, which starts full.
 * When it runs low, rdssd_model_tables_wanted() is not zero and the caller should
 * add that many, from kmalloc(); the model frees them when it is destroyed.
 * Work that finds the pool empty waits for it. Tables come back to the pool as
 * the maps shrink, and the caller may remove and free those that are unwanted;
 * after the last it gets NULL. rdssd_model_bytes() counts all that the model owns,
 * and rdssd_model_full_bytes() what it would with both maps at their largest.
 */
u32 rdssd_model_tables_wanted(const struct rdssd_model *m);
void rdssd_model_add_table(struct rdssd_model *m, void *table);
u32 rdssd_model_tables_unwanted(const struct rdssd_model *m);
void *rdssd_model_remove_table(struct rdssd_model *m);
u64 rdssd_model_bytes(const struct rdssd_model *m);
u64 rdssd_model_full_bytes(const struct rdssd_model *m);

/*
 * Disturb the flash as @passes sequential reads of @units units would, in no
 * time. The controller notices at its next read there. The work grows with
 * @units, so a caller that holds a lock passes a few thousand at a time.
 */
void rdssd_model_disturb(struct rdssd_model *m, u32 first_unit, u32 units, u32 passes);

/*
 * Host control. As above, reclaim and range_info take a slice of a range at a
 * time, and range_info adds to an @info that starts zeroed.
 *
 * rdssd_model_reclaim() queues the blocks that hold a range for rewriting.
 * rdssd_model_pin() keeps a range in SLC from now on, until it is unpinned.
 * rdssd_model_busy() is true until both have been carried out.
 * rdssd_model_hold() puts off all internal work for @ns, or ends a hold if that
 * is zero. Work that protects data from loss, and GC that writes need, go on.
 */
#define RDSSD_MAX_PINS		8
#define RDSSD_MAX_HOLD_NS	60000000000ULL	/* a minute */

struct rdssd_range {
	u32 first_unit, units;
};

struct rdssd_range_info {
	u64 pages;		/* in flash */
	u64 slc_pages;
	u64 retry_steps;	/* that reading all those pages would take */
	u64 most_reads;		/* of a block */
	u64 worst_stress;
	u32 worst_errors;
};

void rdssd_model_reclaim(struct rdssd_model *m, u32 first_unit, u32 units);
int rdssd_model_pin(struct rdssd_model *m, u32 first_unit, u32 units, struct rdssd_error *err);
int rdssd_model_unpin(struct rdssd_model *m, u32 first_unit, u32 units, struct rdssd_error *err);
u32 rdssd_model_pins(const struct rdssd_model *m, struct rdssd_range ranges[RDSSD_MAX_PINS]);
bool rdssd_model_busy(const struct rdssd_model *m);
int rdssd_model_hold(struct rdssd_model *m, u64 ns, struct rdssd_error *err);
void rdssd_model_range_info(struct rdssd_model *m, u32 first_unit, u32 units,
			    struct rdssd_range_info *info);

/*
 * Injected faults, besides those that the settings give a rate for.
 *
 * rdssd_model_corrupt() loses units from the start of a range, and returns how
 * many: none while the pool of tables is empty. rdssd_model_fail_die() loses all
 * on a die, unless the spare space could not make up for it. A lost unit reads
 * as a medium error until it is written or discarded whole. rdssd_model_lost()
 * says if @unit is one, and shrinks *@units to a run of which the same is true;
 * the next run may be of the same kind.
 *
 * Writes reach flash in the order of their sequence. When rdssd_model_power()
 * turns the drive off, those above rdssd_model_programmed() are lost, and the
 * caller has to undo them; requests that are under way fail when they complete.
 * If rdssd_model_origin_lost() is true of a unit that it undoes, the old data
 * is gone too, and the caller must corrupt the unit. A write takes a place in the
 * buffer for every unit that it touches, which bounds what there is to undo.
 */
struct rdssd_health {
	bool powered, read_only;
	u32 power_cuts, failed_dies, retired_blocks;
	u32 surplus_stripes;	/* that failed dies, bad blocks and pins can still use up */
};

u32 rdssd_model_corrupt(struct rdssd_model *m, u32 first_unit, u32 units);
int rdssd_model_fail_die(struct rdssd_model *m, u32 die, struct rdssd_error *err);
bool rdssd_model_lost(const struct rdssd_model *m, u32 unit, u32 *units);
int rdssd_model_power(struct rdssd_model *m, bool on, struct rdssd_error *err);
u64 rdssd_model_programmed(const struct rdssd_model *m);
bool rdssd_model_origin_lost(const struct rdssd_model *m, u32 origin);
void rdssd_model_health(const struct rdssd_model *m, struct rdssd_health *health);

/*
 * With isolation on, each tenant has an index below this. Index 0 takes work that
 * nobody caused, and the tenants that find all others in use.
 */
#define RDSSD_MAX_TENANTS	16

struct rdssd_tenant_info {
	u64 id;
	u64 read_bytes, write_bytes;
	u64 retry_steps;
	u64 host_ns;		/* die time for its own reads and writes, retries included */
	u64 retry_ns;
	u64 internal_ns;	/* die time for the patrols, reclaim and GC that it caused */
};

/* The account of tenant @index, or NULL if that index has not been used. */
const struct rdssd_tenant_info *rdssd_model_tenant(const struct rdssd_model *m, u32 index);

struct rdssd_block_info {
	u32 stripe, die, plane;
	const char *state;	/* of its stripe: free, open, full, busy or retired */
	u32 bits_per_cell;
	u32 pe_cycles;
	u32 age_days;
	u32 valid_percent;	/* of its stripe */
	u64 reads;
	u64 worst_stress;
	u32 worst_errors;
};

struct rdssd_die_info {
	u32 channel;
	const char *state;	/* idle, read, program, erase or failed */
	u32 queued;
	u64 host_ns, internal_ns;	/* time spent busy, by cause */
};

/* How far the drive has been taken: the most of any block, and whether it has made a commit. */
struct rdssd_extremes {
	u64 block_reads;
	u32 life_percent;
	u32 age_days;		/* of the blocks that have been read, or retention_days if more */
	bool committed;
};

struct rdssd_extremes rdssd_model_extremes(const struct rdssd_model *m);
void rdssd_model_block_info(struct rdssd_model *m, u32 block, struct rdssd_block_info *info);
void rdssd_model_die_info(const struct rdssd_model *m, u32 die, struct rdssd_die_info *info);

struct rdssd_check {
	/* private: */
	u32 step, offset, counted;
	u32 valid, written;
	u64 opened;
};

/*
 * Verify the FTL's invariants a slice at a time; the drive may run in between.
 * Start with @check zeroed. Returns -EAGAIN until all is checked, then 0; or
 * -EUCLEAN, with the broken invariant in @err.
 */
int rdssd_model_check(struct rdssd_model *m, struct rdssd_check *check, struct rdssd_error *err);

#endif
