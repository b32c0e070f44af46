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
/* The drive's addresses are followed, and scaled, in cells of this size. */
#define CELL_BYTES	0x100000ULL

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
	bool recent;		/* its thread's earlier ones were let go: see history.c */
};

struct watched {
	struct seen *requests;
	size_t count;
	u64 span_ns;
	u64 recent_ns;		/* where those that are marked as recent begin */
};

static inline int compare(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

int compare_u64(const void *a, const void *b);

/* history.c: what has happened to a cell since the watch began. */
enum cell_state {
	CELL_READ = 1,
	CELL_WRITTEN = 2,
	CELL_NEW = 4,		/* it was mostly written before any of it was read */
};

#define THREAD_SLOTS	4096

/**
 * struct history - all that the watch of one drive has shown
 * @seen: the requests at the drive's usual speed
 * @slowed: those while it was RDSSD_SLOWDOWN times slower, with times from the start of that
 * @thinned: by the id of a thread, modulo THREAD_SLOTS, whether it keeps only recent requests
 * @cells: an enum cell_state, and the units that were written before the first read
 * @nr_cells: of those
 * @written_bytes: by all requests
 * @dirtied_bytes: what programs have written into the page cache
 * @wall_ns: how long the watch has taken, which is time_scale times the span of @seen
 * @cycle_ns: from one long pause to the next in @seen, if they come round evenly; or 0
 */
struct history {
	struct watched seen, slowed;
	bool thinned[THREAD_SLOTS];
	struct { u8 state, written_units; } *cells;
	u64 nr_cells;
	u64 written_bytes, dirtied_bytes, wall_ns, cycle_ns;
	u64 large_parts;	/* how often LARGE_BYTES fit into the requests, one by one */
};

/* Forget all that was seen, if anything. */
void history_begin(struct history *history, u64 capacity_bytes);
void history_add(struct history *history, const struct seen *seen);
void watched_add(struct watched *watched, const struct seen *seen);

/* A pause is long if it takes one of so many parts of a watch: one more or less changes a rate. */
#define PAUSE_PARTS	32

/* If long pauses come round evenly, shorten the span that was seen to whole cycles of them. */
void history_cut_to_cycles(struct history *history);

/* The cells that are in all of @states. */
u64 history_cells(const struct history *history, enum cell_state states);

/* Whether the place at @offset_bytes was given new data, which has been read since. */
static inline bool history_is_followed(const struct history *history, u64 offset_bytes)
{
	return !(~history->cells[offset_bytes / CELL_BYTES].state & (CELL_NEW | CELL_READ));
}

/* pace.c */
enum pace_kind { PACE_UNKNOWN, PACE_WAITS, PACE_RATE };

/**
 * struct pace - when a thread issues its requests
 * @kind: it waits for them, or keeps a rate whatever they take
 * @depth: how many it has in flight between pauses; at a rate, the most, or 0 if that is unknown
 * @gap_ns: from one to the next at a rate, between pauses
 * @burst: requests from one pause to the next
 * @pause_ns: a pause has this much for each of them
 * @most_pause_ns: what it would have if all slack in the thread's queue were a pause
 * @cycle_ns: the mean time from one request to the next, as watched
 * @give: the part of a longer response that comes off its pause, as when threads share a CPU
 */
struct pace {
	enum pace_kind kind;
	u32 depth;
	double gap_ns;
	u64 burst;
	double pause_ns, most_pause_ns;
	double cycle_ns, give;
};

struct group;
struct thread;

/* The kind of pace that foretells best what the threads did on the slowed drive. */
enum pace_kind pace_judge(const struct group *group);

/* Work out the pace, of that @kind, at which @thread issues @requests in the time of the watch. */
struct pace pace_measure(const struct thread *thread, enum pace_kind kind, double requests);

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
 * @hottest: the part of a large sample that goes to its commonest address
 * @zipf: the exponent of the Zipf distribution that a sample follows, or 0
 * @own_share: if so, the part of its requests that the watched range keeps at full scale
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
	double hottest, zipf, own_share;
	bool partial;
};

#define MAX_ROUNDS	4

/* Mark the requests of one thread that are sequential. */
void places_find_runs(const struct watched *thread);

/* Make rounds of a thread's sequential requests of @op, and return their number. */
u32 places_rounds(struct places rounds[MAX_ROUNDS], const struct watched *thread, enum sim_op op);

/* Let a round pass over these bytes too, in requests of @size. */
void round_extend(struct places *round, u64 offset_bytes, u64 bytes, u32 size);

/* Make a sample of a group's requests of @op that are not sequential. */
void places_sample(struct places *sample, const struct watched *group, enum sim_op op);

/* Give @arrival the range of place @index. If that has an extent, @where in [0, 1) picks within. */
void places_take(const struct places *places, size_t index, double where, struct arrival *arrival);

double places_mean_bytes(const struct places *places);

/* Set the entry of @marks for each cell that @places reach. */
void places_mark(const struct places *places, bool *marks);

/**
 * struct scale - the data that a load touches, as a model of more: see scale.c
 * @cells: those that it touches, in order
 * @nr_cells: of those
 * @times: each stands for so many
 * @filler_bytes: where the cells that are added to them begin on the drive
 * @seed: the drive's, which picks the place of each cell among its copies
 */
struct scale {
	u64 *cells;
	u64 nr_cells, times, filler_bytes, seed;
};

/* load.c */
struct stream {
	enum sim_op op;
	bool sequential;
	const struct places *places;	/* NULL for flushes */
	double requests;		/* in the time of the watch */
};

struct thread {
	struct watched seen, slowed;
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
	bool follows;		/* it reads new data, which keeps replacing what it reads */
	struct places samples[SIM_NR_DIRS];
};

struct app_load {
	const struct history *history;
	struct scale scale;
	struct group *groups;
	u32 nr_groups;
	struct thread *threads;
	u32 nr_threads;
	u64 left_out_bytes;	/* of writes that seemed to come only once */
	struct source *sources;
	u32 nr_sources;
};

#define for_each_group(load, g) \
	for (struct group *g = (load)->groups; g < (load)->groups + (load)->nr_groups; g++)
#define for_each_thread(owner, t) \
	for (struct thread *t = (owner)->threads; t < (owner)->threads + (owner)->nr_threads; t++)
#define for_each_stream(t, s) \
	for (struct stream *s = (t)->streams; s < (t)->streams + (t)->nr_streams; s++)

/* @load points into @history, which this reorders. A known @kind holds for all user threads. */
void load_infer(struct app_load *load, struct history *history, enum pace_kind kind);

/* scale.c. Find the cells that @load touches; each stands for itself. */
void scale_measure(struct app_load *load);

/* Let each stand for so many @times. False if the drive has no room for that. */
bool scale_up(struct app_load *load, u64 times);

/* Write the data at full scale, unless the drive has it so, and give the drive a rest. */
int scale_lay_out(struct scale *scale, struct sim *sim);

/* How far into the data at full scale the copies of the place at @offset_bytes begin. */
u64 scale_position(const struct scale *scale, u64 offset_bytes);

/* Move @arrival, taken from place @index, to full scale. @where and @which are in [0, 1). */
void scale_take(const struct scale *scale, const struct places *places, size_t index, double where,
		double which, struct arrival *arrival);

/* source.c: add jobs that run for @runtime_ns, and run @sim until they have found their pace. */
int load_start(struct app_load *load, struct sim *sim, u64 runtime_ns);

/* describe.c: the streams of a group that have one op and order. */
struct total {
	double iops, size_bytes;
	double partial_share;	/* of its requests, in streams that are partial */
	u64 range_bytes;	/* of the thread that has most */
	u64 first_bytes;
};

struct total group_total(const struct group *group, enum sim_op op, bool sequential);

/* An array with a row for each kind of stream. */
json_object *load_table(const struct app_load *load);

/* Why the watch has not shown the load yet, in a static string; or NULL. */
const char *load_doubt(const struct app_load *load);

/* fio.c: write @load, at full scale, as a job file. */
void load_write_jobs(const struct app_load *load, u64 runtime_ns, FILE *file);

#endif
