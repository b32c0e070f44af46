/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Skipping ahead: bringing a model, in no time, to the state that a steady load
 * would leave. The caller knows the load and its rates; the model knows where it
 * lands, how far it may go before the drive would act, and what it does.
 */
#ifndef _SIM_MODEL_SKIP_H
#define _SIM_MODEL_SKIP_H

#include <rdssd/model.h>

/**
 * struct rdssd_steadiness - whether the drive will go on as it is
 * @busy: the drive is doing work of its own, other than a patrol or erasing garbage
 * @waiting: work waits for the model's clock, which a skip leaves alone
 * @slc: writes go to the SLC buffer
 * @needs_warming: the policy has calls that these skips would leave out; see warm.h
 * @layout: changes when a migration has scattered data, which may then read at another pace
 * @patrol_share: the die time that a running patrol claims, or 0
 * @patrol_steps: how many of its senses, each of all planes of a die, can be skipped
 * @map_reads: the map reads, times disturb_scale, until the map is rewritten; or U64_MAX
 */
struct rdssd_steadiness {
	bool busy, waiting, slc, needs_warming;
	u32 layout, patrol_share;
	s64 patrol_steps;
	u64 map_reads;
};

/* Whether the policy that @cfg names would act otherwise if a simulation skipped ahead. */
bool rdssd_config_needs_exact(const struct rdssd_config *cfg);

/* Whether the drive is steady enough to skip. @writes says if the load has a sequential writer. */
struct rdssd_steadiness rdssd_skip_steadiness(const struct rdssd_model *m, bool writes);

/* The model time in which data ages by @seconds; at most an hour. */
u64 rdssd_skip_ageing_ns(const struct rdssd_model *m, u64 seconds);

/* Let @ms pass for the data's age, in which the drive made so many reads of its own. */
void rdssd_skip_time(struct rdssd_model *m, u64 ms, u64 patrol_steps, u64 map_reads);

/*
 * Sequential writes can be skipped while they cause no work but erasing stripes
 * that are all garbage, and all go to one kind of cell. rdssd_skip_write() takes
 * at most rdssd_skip_write_room() units, and returns how many it wrote: none
 * until the caller adds the tables that the model wants.
 */
u64 rdssd_skip_write_room(const struct rdssd_model *m);
u32 rdssd_skip_write(struct rdssd_model *m, u32 unit, u32 units);

/* How many units of a range have an entry of their own in the map, rather than a formula. */
u64 rdssd_skip_scattered(const struct rdssd_model *m, u64 offset_bytes, u64 length_bytes);

/*
 * A read map says where steady reads land: a weight for each wordline. Add each
 * range with the weight of one pass over it, so that the weights of all units
 * read come to no more than RDSSD_READMAP_WEIGHT. Adding can return -ENOMEM.
 *
 * @reads are page reads, times disturb_scale, spread in proportion to the weights.
 * The horizon is how many it takes until a count sets off reclaim, a patrol or a
 * promotion. A forecast is the flash after so many, and applying them makes it so.
 */
#define RDSSD_READMAP_WEIGHT	BIT_ULL(44)

struct rdssd_readmap;

struct rdssd_forecast {
	u64 cost;		/* of a page read, in arbitrary units */
	bool triggered;		/* a wordline is past a limit of the reclaim policy */
};

struct rdssd_readmap *rdssd_readmap_create(struct rdssd_model *m);
void rdssd_readmap_destroy(struct rdssd_readmap *map);
void rdssd_readmap_clear(struct rdssd_readmap *map);
int rdssd_readmap_add(struct rdssd_readmap *map, u64 offset_bytes, u64 length_bytes,
		      u32 request_bytes, u64 weight);
u64 rdssd_readmap_weight(const struct rdssd_readmap *map);
u64 rdssd_readmap_wordlines(const struct rdssd_readmap *map);
u64 rdssd_readmap_horizon(const struct rdssd_readmap *map);
struct rdssd_forecast rdssd_readmap_forecast(const struct rdssd_readmap *map, u64 reads);
void rdssd_readmap_apply(struct rdssd_readmap *map, u64 reads);

#endif
