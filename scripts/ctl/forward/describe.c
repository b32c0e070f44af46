// SPDX-License-Identifier: GPL-2.0
/* What was inferred of a load, and whether the watch has shown it. */
#include <math.h>

#include "load.h"

#define FEW_REQUESTS	500
/* A stream with less than this share of the bytes raises no doubt. */
#define MINOR		0.02
/* The ratio allowed between the bytes of the watch's halves; chance adds 4 / sqrt(requests). */
#define HALVES_RATIO	1.3
/* The same for writes with under this share of the bytes, which matter by what they replace. */
#define MINOR_RATIO	2
#define MINOR_WRITES	0.1
/* Writes count, however minor, from so many bytes, and so many in a second of the wall clock. */
#define BUSY_BYTES	(64 << 10)
#define BUSY_RATE	(32 << 10)
/* Some writes never reach the drive, so the page cache may have taken this many times as much. */
#define MOST_ABSORBED	3
/* The kernel writes dirty pages back this often, by default. */
#define WRITEBACK_NS	(5 * SIM_SEC)
/* New data is taken for a log that nobody reads after two of RocksDB's memtables, or this long. */
#define LOG_BYTES	(128 << 20)
#define LOG_NS		(120 * SIM_SEC)

struct total group_total(const struct group *group, enum sim_op op, bool sequential)
{
	struct total total = { .first_bytes = U64_MAX };
	const struct places *latest = NULL;
	double size = 0;

	for_each_thread(group, t) {
		u64 range_bytes = 0;

		for_each_stream(t, s) {
			if (s->op != op || s->sequential != sequential)
				continue;
			total.iops += s->requests;
			if (!s->places)
				continue;
			size = s->places == latest ? size : places_mean_bytes(s->places);
			latest = s->places;
			total.size_bytes += s->requests * size;
			total.partial_share += s->requests * latest->partial;
			total.first_bytes = min(total.first_bytes, latest->at->offset_bytes);
			range_bytes += latest->range_bytes;
		}
		total.range_bytes = max(total.range_bytes, range_bytes);
	}
	total.size_bytes /= total.iops ?: 1;
	total.partial_share /= total.iops ?: 1;
	total.iops *= (double)SIM_SEC / group->seen.span_ns;
	return total;
}

static void add_row(json_object *table, const struct app_load *load, const struct group *group,
		    enum sim_op op, bool sequential)
{
	struct total total = group_total(group, op, sequential);
	const struct pace *pace = &group->threads->pace;
	const struct places *sample = sequential || op == SIM_FLUSH ? NULL : &group->samples[op];
	json_object *row;

	if (!total.iops)
		return;
	row = put_object(table, NULL);
	put_number(row, "group", group - load->groups + 1);
	if (group->seen.requests->thread == THREAD_KERNEL)
		put_text(row, "threads", "kernel");
	else
		put_number(row, "threads", group->nr_threads);
	put_text(row, "pace", pace->kind == PACE_WAITS ? "waits" : "rate");
	json_object_object_add(row, "depth", pace->depth ? json_object_new_int(pace->depth) : NULL);
	put_text(row, "op", sim_op_names[op]);
	put_text(row, "order", sample ? "random" : "sequential");
	put_real(row, "iops", total.iops, 1);
	put_number(row, "size_bytes", round(total.size_bytes));
	put_number(row, "range_bytes", total.range_bytes);
	put_number(row, "hot_percent", sample ? round(100.0 * sample->hot / sample->count) : 0);
	put_real(row, "zipf", sample ? sample->zipf : 0, 2);
	put_text(row, "data", op != SIM_READ ? "-" : group->follows ? "replaced" : "stays");
}

json_object *load_table(const struct app_load *load)
{
	json_object *table = put_array(NULL, NULL);

	for_each_group(load, g) {
		for (enum sim_op op = 0; op < SIM_NR_OPS; op++) {
			add_row(table, load, g, op, true);
			add_row(table, load, g, op, false);
		}
	}
	return table;
}

static bool is_busy(const struct history *history, u64 bytes)
{
	return bytes >= BUSY_BYTES && bytes >= (double)BUSY_RATE * history->wall_ns / SIM_SEC;
}

/* Of the bytes a second of @op, those in partial streams of one order. */
static double partial_rate(const struct app_load *load, enum sim_op op, bool sequential)
{
	double rate = 0;

	for_each_group(load, g) {
		struct total total = group_total(g, op, sequential);

		if (op != SIM_READ || !g->follows)
			rate += total.partial_share * total.iops * total.size_bytes;
	}
	return rate;
}

/* Data that is read may be about to be replaced by what a writer puts elsewhere. */
static bool fate_is_open(const struct app_load *load)
{
	const struct history *history = load->history;
	double moving = partial_rate(load, SIM_WRITE, true) + partial_rate(load, SIM_WRITE, false);

	for_each_group(load, g)
		if (g->follows)
			return false;
	return is_busy(history, moving * history->seen.span_ns / SIM_SEC) &&
	       2 * history_cells(history, CELL_READ | CELL_WRITTEN) <
	       history_cells(history, CELL_READ) &&
	       history_cells(history, CELL_NEW) * CELL_BYTES < LOG_BYTES &&
	       history->wall_ns < LOG_NS;
}

const char *load_doubt(const struct app_load *load)
{
	double rate[SIM_NR_OPS][2] = { }, count[SIM_NR_OPS] = { }, all = 0;
	const struct history *history = load->history;
	bool busy = is_busy(history, history->written_bytes);

	for_each_group(load, g) {
		for (struct seen *s = g->seen.requests; s < g->seen.requests + g->seen.count; s++) {
			double part = (double)s->length_bytes * SIM_SEC / g->seen.span_ns;

			rate[s->op][s->start_ns >= g->seen.span_ns / 2] += part;
			count[s->op]++;
			all += part;
		}
	}
	if (is_busy(history, history->dirtied_bytes) &&
	    (history->dirtied_bytes > MOST_ABSORBED * history->written_bytes ||
	     history->wall_ns < WRITEBACK_NS))
		return "the page cache holds writes that have yet to reach the drive";
	if (!history->seen.count)
		return "no request has reached the drive; did the page cache answer them?";
	if (history->seen.count < FEW_REQUESTS)
		return "it has seen too few requests";
	if (is_busy(history, load->left_out_bytes))
		return "a burst of writes has not come again";
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		double first = rate[op][0], second = rate[op][1];
		bool major = first + second > (op == SIM_WRITE ? MINOR_WRITES : MINOR) * all;
		double ratio = (major ? HALVES_RATIO : MINOR_RATIO) + 4 / sqrt(count[op]);

		if ((first + second > MINOR * all || (op == SIM_WRITE && busy)) &&
		    fmax(first, second) > ratio * fmin(first, second))
			return op == SIM_READ ? "the reads are not steady" :
						"the writes are not steady";
	}
	if (partial_rate(load, SIM_READ, true) > MINOR * all)
		return "the sequential reads have not come round";
	if (partial_rate(load, SIM_READ, false) > MINOR * all)
		return "the random reads keep going to other places";
	if (fate_is_open(load))
		return "a writer moves on, and may replace the data that is read";
	return NULL;
}
