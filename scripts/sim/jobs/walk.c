// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "blockmap.h"
#include "pattern.h"
#include "walk.h"

#define CLOSED		U32_MAX
/* fio draws among so many ranks to a file, so a steep curve falls almost wholly on one. */
#define RANKS_PER_FILE	1024

/* One direction in one file. Its positions count from the start of the zone. */
struct lane {
	struct pattern pattern;
	struct block_map map;
	u64 last_bytes, next_bytes;	/* the start and the end of its last request */
	bool begun;
};

/* Without zonemode, a file is one zone. */
struct walk_file {
	struct job_range range;
	u64 zone_at_bytes, zone_bytes, zone_done_bytes;
	u64 done_bytes;			/* in this pass */
	bool written;
	struct lane *lanes;
};

struct walk {
	const struct job_spec *spec;
	u64 random, seed;
	u64 any_random;		/* for walk_any(), which must leave the series as it is */
	bool mapped;		/* sizes vary, and no block is to be reached twice in a pass */
	bool shared;		/* reads and writes draw their random offsets from one lane */
	bool blended;		/* only some of its offsets are random */
	u64 run_left;		/* requests until the next random offset */
	u64 largest_bytes, pass_bytes;

	/* A slot has an open file, or is CLOSED. The files from @unopened on come later. */
	u32 nr_files, nr_lanes, nr_slots, nr_open, unopened, current;
	u32 *slots;
	u64 turn_left;		/* requests until another file is chosen */
	struct sampler skew;
	struct lane *lanes;
	struct walk_file files[];
};

bool walk_is_needed(const struct job_spec *spec, const struct job_extent *extent)
{
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		if (spec_uses(spec, op) &&
		    (spec_sizes_vary(spec, op) || spec_is_blended(spec, op) ||
		     (spec->random && spec->blockalign_bytes[op] &&
		      spec->blockalign_bytes[op] != spec_min_bs(spec, op))))
			return true;
	return extent->ranges || spec->modifier || spec->strided || spec->trimwrite;
}

static enum sim_op op_of_lane(const struct job_spec *spec, u32 lane)
{
	return spec->mixed ? lane : spec->trimwrite ? SIM_TRIM : spec->op;
}

static u64 largest_least_bs(const struct job_spec *spec)
{
	if (spec->mixed || spec->bs_is_seq_rand)
		return max(max(spec_min_bs(spec, SIM_READ), spec_min_bs(spec, SIM_WRITE)),
			   spec_min_bs(spec, op_of_lane(spec, 0)));
	return spec_min_bs(spec, op_of_lane(spec, 0));
}

/* Go to the zone at @at_bytes, or to the first if no request fits there. Zones go past size. */
static void enter_zone(struct walk *w, struct walk_file *file, u64 at_bytes)
{
	const struct job_spec *spec = w->spec;
	u64 end_bytes = file->range.size_bytes + (spec->strided ? file->range.tail_bytes : 0);

	if (at_bytes + largest_least_bs(spec) > end_bytes)
		at_bytes = 0;
	file->zone_at_bytes = at_bytes;
	file->zone_done_bytes = 0;
	file->zone_bytes = end_bytes - at_bytes;
	if (spec->strided)
		file->zone_bytes = min(file->zone_bytes, spec_zone_bytes(spec));
	for (u32 i = 0; i < w->nr_lanes; i++) {
		struct lane *lane = &file->lanes[i];

		block_map_free(&lane->map);
		*lane = (struct lane){};
		pattern_init(&lane->pattern, spec, op_of_lane(spec, i), 0, file->zone_bytes,
			     sim_random(&w->random));
	}
}

static void open_files(struct walk *w)
{
	const struct file_spec *files = &w->spec->files;

	w->nr_slots = w->nr_files;
	if (files->service == SERVICE_SEQUENTIAL)
		w->nr_slots = 1;
	else if (files->service != SERVICE_SKEWED && files->openfiles)
		w->nr_slots = min_t(u64, w->nr_slots, files->openfiles);
	w->nr_open = w->nr_slots;
	w->unopened = w->nr_slots;
	w->current = w->nr_slots - 1;
	for (u32 i = 0; i < w->nr_slots; i++)
		w->slots[i] = i;
}

void walk_rewind(struct walk *w)
{
	w->random = w->seed;
	for (u32 i = 0; i < w->nr_files; i++)
		enter_zone(w, &w->files[i], 0);
}

struct walk *walk_create(const struct job_spec *spec, const struct job_extent *extent, u64 seed)
{
	u32 nr_files = extent->nr_ranges;
	struct walk *w = sim_zalloc(1, sizeof(*w) + nr_files * sizeof(*w->files));

	*w = (struct walk){
		.spec = spec, .seed = seed, .nr_files = nr_files, .nr_lanes = 1 + spec->mixed,
		.slots = sim_zalloc(nr_files, sizeof(*w->slots)),
		.lanes = sim_zalloc(nr_files, (1 + spec->mixed) * sizeof(*w->lanes)),
		.shared = pattern_is_shared(spec),
	};
	for (u32 i = 0; i < nr_files; i++) {
		struct walk_file *file = &w->files[i];

		file->range = extent->ranges ? extent->ranges[i] : extent->first;
		file->lanes = &w->lanes[i * w->nr_lanes];
		w->largest_bytes = max(w->largest_bytes, file->range.size_bytes);
		w->pass_bytes += file->range.size_bytes;
	}
	walk_rewind(w);
	for (u32 i = 0; i < w->nr_lanes; i++) {
		enum sim_op op = op_of_lane(spec, i);

		w->blended |= spec_is_blended(spec, op);
		w->mapped |= spec_sizes_vary(spec, op) && !spec->lfsr &&
			     w->lanes[i].pattern.kind == PATTERN_SHUFFLED;
	}
	sampler_init(&w->skew, &spec->files.skew, NULL, (u64)nr_files * RANKS_PER_FILE, 0,
		     sim_random(&seed));
	open_files(w);
	return w;
}

void walk_destroy(struct walk *w)
{
	if (!w)
		return;
	for (u32 i = 0; i < w->nr_files * w->nr_lanes; i++)
		block_map_free(&w->lanes[i].map);
	free(w->lanes);
	free(w->slots);
	free(w);
}

static u32 skewed_file(struct walk *w, u64 *random)
{
	return (sampler_rank(&w->skew, random) + w->skew.rotation) % w->skew.blocks /
	       RANKS_PER_FILE;
}

static struct walk_file *choose_file(struct walk *w)
{
	const struct file_spec *files = &w->spec->files;

	while (!w->turn_left) {
		if (files->service == SERVICE_SKEWED)
			w->current = skewed_file(w, &w->random);
		else if (files->service == SERVICE_RANDOM)
			w->current = sim_random_below(&w->random, w->nr_slots);
		else if (++w->current == w->nr_slots)
			w->current = 0;
		if (w->slots[w->current] != CLOSED)
			w->turn_left = files->service_ios;
	}
	w->turn_left--;
	return &w->files[w->slots[w->current]];
}

/* A file that is not yet open takes its slot. */
static void close_file(struct walk *w, struct walk_file *file, struct walk_step *step)
{
	step->closes_written = file->written;
	file->written = false;
	file->done_bytes = 0;
	if (w->spec->files.service == SERVICE_SKEWED)
		return;
	w->turn_left = 0;
	w->slots[w->current] = w->unopened < w->nr_files ? w->unopened++ : CLOSED;
	w->nr_open -= w->slots[w->current] == CLOSED;
	step->ends_pass = !w->nr_open;
	if (step->ends_pass)
		open_files(w);
}

static bool wants_random(struct walk *w, enum sim_op op)
{
	const struct job_spec *spec = w->spec;

	if (!w->blended)
		return spec->random;
	if (w->run_left) {
		w->run_left--;
		return false;
	}
	/* A trim and its write are two of a run. */
	w->run_left = (max_t(s64, spec->modifier, 1) - 1) >> spec->trimwrite;
	return sim_random_below(&w->random, 100) < spec->random_percent[op];
}

/* Where the lane goes on, or past the zone if it cannot. Holes may lead backwards. */
static u64 follow(const struct walk *w, const struct walk_file *file, const struct lane *lane)
{
	const struct job_spec *spec = w->spec;
	s64 at_bytes = lane->next_bytes + spec->modifier;

	if (spec->random)
		return spec->identical && spec->modifier ? lane->last_bytes : lane->next_bytes;
	if (!lane->begun)
		return 0;
	if (at_bytes < 0)
		return max_t(s64, file->zone_bytes - file->zone_bytes % lane->pattern.bs_bytes +
				  spec->modifier, 0);
	/* In fio, a hole that reaches the end of a whole file leads to its start in the pass. */
	if (!file->range.head_bytes && !file->range.tail_bytes && at_bytes >= file->zone_bytes &&
	    lane->next_bytes < file->zone_bytes)
		return 0;
	return at_bytes;
}

static u64 draw_size(struct walk *w, enum sim_op op, bool random, u64 room_bytes)
{
	enum sim_op as = random ? SIM_WRITE : SIM_READ;

	if (w->spec->bs_is_seq_rand && spec_min_bs(w->spec, as) <= room_bytes)
		op = as;
	return size_draw(w->spec, op, room_bytes, &w->random);
}

/* With a map, a request ends where an earlier one began, so sizes shrink during a pass. */
static struct walk_step jump(struct walk *w, struct walk_file *file, struct lane *lane,
			     enum sim_op op)
{
	struct pattern *p = &lane->pattern;
	u64 block, bytes;

	if (w->mapped && p->kind == PATTERN_SHUFFLED)
		block = block_map_find(&lane->map, p->blocks,
				       sim_random_below(&w->random, p->blocks));
	else
		block = pattern_random_block(p);
	bytes = draw_size(w, op, true, file->zone_bytes - block * p->bs_bytes);
	if (lane->map.used)
		bytes = min(bytes, p->bs_bytes * block_map_take(&lane->map, block,
								DIV_ROUND_UP(bytes, p->bs_bytes)));
	return (struct walk_step){ block * p->bs_bytes, .length_bytes = bytes };
}

static bool file_is_done(const struct walk *w, const struct walk_file *file,
			 const struct lane *lane, enum sim_op op)
{
	const struct job_spec *spec = w->spec;

	if (spec->random || spec->mixed || spec->strided || spec->modifier < 0)
		return file->done_bytes + spec_min_bs(spec, op) > file->range.size_bytes;
	return follow(w, file, lane) + spec_min_bs(spec, op) > file->zone_bytes;
}

/* Does a pass end because nothing is left to reach, and not merely by its size? */
static bool runs_out(const struct walk *w)
{
	const struct job_spec *spec = w->spec;

	if (spec->random)
		return w->lanes->pattern.kind == PATTERN_SHUFFLED && !w->blended;
	return !spec->mixed && spec->modifier >= 0;
}

struct walk_step walk_next(struct walk *w, enum sim_op op)
{
	const struct job_spec *spec = w->spec;
	struct walk_file *file = choose_file(w);
	struct lane *lane = &file->lanes[spec->mixed ? op : 0];
	struct walk_step step = { .offset_bytes = follow(w, file, lane) };
	bool fits = step.offset_bytes + spec_min_bs(spec, op) <= file->zone_bytes;

	if (wants_random(w, op) || (!fits && spec->random && spec->random_percent[op])) {
		step = jump(w, file, w->shared ? file->lanes : lane, op);
	} else {
		step.offset_bytes = fits ? step.offset_bytes : 0;
		step.length_bytes = draw_size(w, op, false, file->zone_bytes - step.offset_bytes);
	}
	lane->begun = true;
	lane->last_bytes = step.offset_bytes;
	lane->next_bytes = step.offset_bytes + step.length_bytes;
	step.offset_bytes += file->range.offset_bytes + file->zone_at_bytes;
	file->written |= op != SIM_READ;
	file->done_bytes += step.length_bytes;
	file->zone_done_bytes += step.length_bytes;
	if (file_is_done(w, file, lane, op))
		close_file(w, file, &step);
	if (spec->strided && file->zone_done_bytes >= spec->zonesize_bytes)
		enter_zone(w, file, file->zone_at_bytes + file->zone_bytes + spec->zoneskip_bytes);
	step.repeats = step.ends_pass && spec_repeats(spec) && !spec->strided && runs_out(w);
	if (step.repeats)
		walk_rewind(w);
	return step;
}

bool walk_is_steady(const struct walk *w)
{
	const struct job_spec *spec = w->spec;

	return !w->mapped && !spec->strided && !spec->trimwrite && !spec->bs_is_seq_rand &&
	       (spec->random || !spec->modifier) &&
	       (!w->blended || spec->distribution.kind == DIST_UNIFORM);
}

/* Unless their service is skewed, files are used in proportion to their sizes. */
static struct walk_file *any_file(struct walk *w)
{
	struct walk_file *file;

	if (w->spec->files.service == SERVICE_SKEWED)
		return &w->files[skewed_file(w, &w->any_random)];
	do {
		file = &w->files[sim_random_below(&w->any_random, w->nr_files)];
	} while (sim_random_below(&w->any_random, w->largest_bytes) >= file->range.size_bytes);
	return file;
}

struct walk_step walk_any(struct walk *w, bool *hot)
{
	struct walk_file *file = any_file(w);
	u64 at_bytes = pattern_any_offset(&file->lanes->pattern, hot);

	*hot |= w->spec->files.service == SERVICE_SKEWED;
	return (struct walk_step){
		.offset_bytes = file->range.offset_bytes + at_bytes,
		.length_bytes = size_draw(w->spec, SIM_READ, file->zone_bytes - at_bytes,
					  &w->any_random),
	};
}

void walk_forward(struct walk *w, u64 requests, u64 bytes)
{
	struct lane *lane = w->lanes;
	struct pattern *p = &lane->pattern;

	if (w->nr_files == 1 && p->kind == PATTERN_SEQUENTIAL) {
		u64 block = (lane->next_bytes + bytes) / p->bs_bytes;

		lane->next_bytes = block % p->blocks * p->bs_bytes;
	} else if (w->nr_files == 1) {
		pattern_forward(p, requests);
	} else if (p->kind <= PATTERN_SHUFFLED || w->nr_slots < w->nr_files) {
		/* Whole passes change nothing. */
		for (s64 left = bytes % w->pass_bytes; left > 0;)
			left -= walk_next(w, SIM_READ).length_bytes;
	}
}

u64 walk_position(const struct walk *w)
{
	return w->lanes->next_bytes;
}
