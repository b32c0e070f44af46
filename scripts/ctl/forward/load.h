/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A load that goes on for ever, inferred from the requests of a short watch.
 * Each thread of the application gets a pace, which says when it issues a request,
 * and streams, which say what. All times are the drive's own, from the watch's start.
 */
#ifndef _CTL_LOAD_H
#define _CTL_LOAD_H

#include "common/json.h"
#include "sim/engine.h"

#define THREAD_KERNEL	0

struct drive;

/* A request that was watched. */
struct seen {
	u64 start_ns;
	u64 done_ns, end_ns;	/* when the model finished it, and when the host did */
	u64 offset_bytes;
	u64 tenant;
	u32 length_bytes;
	u32 thread;
	enum sim_op op;
	bool fua, sequential;
};

struct watched {
	struct seen *requests;
	size_t count;
	u64 span_ns;
};

static inline int compare(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

int compare_u64(const void *a, const void *b);

/* pace.c */
enum pace_kind { PACE_UNKNOWN, PACE_WAITS, PACE_RATE };

/**
 * struct pace - when a thread issues its requests
 * @kind: it waits for them, or keeps a rate whatever they take
 * @depth: how many one that waits has in flight, between pauses
 * @gap_ns: from one to the next at a rate, between pauses
 * @burst: requests from one pause to the next
 * @pause_ns: a pause has this much for each of them
 * @most_pause_ns: what it would have if all slack in the thread's queue were a pause
 * @cycle_ns: the mean time from one request to the next, as watched
 */
struct pace {
	enum pace_kind kind;
	u32 depth;
	double gap_ns;
	u64 burst;
	double pause_ns, most_pause_ns;
	double cycle_ns;
};

/* Tell a thread's kind of pace from its requests, in order of their start; it may be unknown. */
enum pace_kind pace_judge(const struct watched *thread);

/* The likelier kind of pace, for a thread that pace_judge() cannot tell. */
enum pace_kind pace_guess(const struct watched *thread);

/* Work out the pace, of that @kind, at which @thread issues @requests in the time of the watch. */
struct pace pace_measure(const struct watched *thread, enum pace_kind kind, double requests);

/* rounds.c and sample.c. Their tables begin with an offset, for compare_u64(). */
struct place {
	u64 offset_bytes;
	u32 length_bytes;
	u32 extent;		/* to draw the offset from, counting from 1; 0 keeps the offset */
};

struct extent {
	u64 first_bytes, step_bytes, steps;
	u64 end_bytes;
};

/**
 * struct places - where the requests of a stream go
 * @at: a sequential stream's round, or a random one's sample
 * @count: of those
 * @extents: over which the cold ones of a sample are spread
 * @nr_extents: of those
 * @range_bytes: all that it touches
 * @requests: how many it had in the time of the watch
 * @hot: those of a sample that keep their address
 * @partial: the watch has not seen it come round, or saw it move
 */
struct places {
	struct place *at;
	size_t count;
	struct extent *extents;
	u32 nr_extents;
	u64 range_bytes;
	double requests;
	size_t hot;
	bool partial;
};

#define MAX_ROUNDS	4

/* Mark the requests of one thread that are sequential. */
void places_find_runs(const struct watched *thread);

/* Make rounds of a thread's sequential requests of @op, and return their number. */
u32 places_rounds(struct places rounds[MAX_ROUNDS], const struct watched *thread, enum sim_op op);

/* Make a sample of a group's requests of @op that are not sequential. */
void places_sample(struct places *sample, const struct watched *group, enum sim_op op);

/* Give @arrival the range of place @index. If that has an extent, @where in [0, 1) picks within. */
void places_take(const struct places *places, size_t index, double where, struct arrival *arrival);

/* load.c */
struct stream {
	enum sim_op op;
	bool sequential;
	const struct places *places;	/* NULL for flushes */
	double requests;		/* in the time of the watch */
};

struct thread {
	struct watched seen;
	struct pace pace;
	struct places rounds[SIM_NR_DIRS][MAX_ROUNDS];
	struct stream streams[SIM_NR_DIRS * (MAX_ROUNDS + 1) + 1];
	u32 nr_streams;
};

/* Threads that behave alike, and so share what is known of their random requests. */
struct group {
	struct watched seen;
	struct thread *threads;
	u32 nr_threads;
	bool guessed;		/* the kind of their pace */
	struct places samples[SIM_NR_DIRS];
};

struct app_load {
	u64 span_ns;
	struct group *groups;
	u32 nr_groups;
	struct thread *threads;
	u32 nr_threads;
	size_t left_out;	/* requests that seemed to come only once */
	struct source *sources;
	u32 nr_sources;
};

/* @load points into @watched, which this reorders. A known @kind holds for all user threads. */
void load_infer(struct app_load *load, struct watched *watched, enum pace_kind kind);

/* source.c: add jobs that run for @runtime_ns, and run @sim until they have found their pace. */
int load_start(struct app_load *load, struct sim *sim, u64 runtime_ns);

/* describe.c: an array with a row for each kind of stream; and lines for an array of warnings. */
json_object *load_table(const struct app_load *load);
void load_doubt(const struct app_load *load, json_object *warnings);
__printf(2, 3) void add_warning(json_object *warnings, const char *format, ...);

/* watch.c: for @span_ns of wall time. What it had to leave out is added to @warnings. */
struct watched watch_drive(const struct drive *drive, u64 span_ns, json_object *warnings);

/* meter.c: progress on standard error. A terminal has one line for it, which meter_end() clears. */
void meter_show(const char *doing, u64 done_ns, u64 all_ns);
void meter_end(void);

#endif
