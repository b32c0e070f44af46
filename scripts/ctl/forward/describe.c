// SPDX-License-Identifier: GPL-2.0
/* What was inferred of a load, and why it may not be typical. */
#include <math.h>
#include <stdarg.h>

#include "load.h"

/* A watch that saw fewer requests than this gets a warning. */
#define FEW_REQUESTS	500
/* A stream or group with less than this share of the bytes gets no warning. */
#define MINOR		0.02
/* The ratio allowed between the bytes of the watch's halves; chance adds 4 / sqrt(requests). */
#define HALVES_RATIO	1.3

static double mean_bytes(const struct places *places)
{
	double sum = 0;

	for (size_t i = 0; i < places->count; i++)
		sum += places->at[i].length_bytes;
	return sum / places->count;
}

/* The streams of a group that have one op and order. */
struct total {
	double requests, bytes, partial_bytes;
	u64 range_bytes;	/* of the thread that has most */
	const struct places *latest;
	double size;		/* the mean of its requests */
};

static void add_stream(struct total *total, const struct stream *stream)
{
	if (stream->places != total->latest)
		total->size = mean_bytes(stream->places);
	total->latest = stream->places;
	total->bytes += stream->requests * total->size;
	total->partial_bytes += stream->places->partial * stream->requests * total->size;
}

static struct total total_of(const struct group *group, enum sim_op op, bool sequential)
{
	struct total total = { };

	for (const struct thread *t = group->threads; t < group->threads + group->nr_threads; t++) {
		u64 range_bytes = 0;

		for (const struct stream *s = t->streams; s < t->streams + t->nr_streams; s++) {
			if (s->op != op || s->sequential != sequential)
				continue;
			total.requests += s->requests;
			if (s->places) {
				add_stream(&total, s);
				range_bytes += s->places->range_bytes;
			}
		}
		total.range_bytes = max(total.range_bytes, range_bytes);
	}
	return total;
}

static void add_row(json_object *table, const struct app_load *load, const struct group *group,
		    enum sim_op op, bool sequential)
{
	struct total total = total_of(group, op, sequential);
	const struct pace *pace = &group->threads->pace;
	bool sampled = !sequential && op != SIM_FLUSH;
	json_object *row;

	if (!total.requests)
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
	put_text(row, "order", sampled ? "random" : "sequential");
	put_real(row, "iops", total.requests * SIM_SEC / load->span_ns, 1);
	put_number(row, "size_bytes", round(total.bytes / total.requests));
	put_number(row, "range_bytes", total.range_bytes);
	put_number(row, "hot_percent",
		   sampled ? round(100.0 * group->samples[op].hot / total.requests) : 0);
}

json_object *load_table(const struct app_load *load)
{
	json_object *table = put_array(NULL, NULL);

	for (u32 g = 0; g < load->nr_groups; g++) {
		for (enum sim_op op = 0; op < SIM_NR_OPS; op++) {
			add_row(table, load, &load->groups[g], op, true);
			add_row(table, load, &load->groups[g], op, false);
		}
	}
	return table;
}

void add_warning(json_object *warnings, const char *format, ...)
{
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	put_text(warnings, NULL, text);
}

#define TOO_SHORT	"the watch was too short to be typical: "

static void doubt_group(json_object *warnings, const struct app_load *load, u32 g, double all_bytes)
{
	const struct group *group = &load->groups[g];
	double group_bytes = 0;

	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		struct total rounds = total_of(group, op, true);
		struct total sample = total_of(group, op, false);

		if (rounds.partial_bytes > MINOR * all_bytes)
			add_warning(warnings, TOO_SHORT "the sequential %ss of group %u never came round, so they will keep to what was seen",
				    sim_op_names[op], g + 1);
		if (sample.partial_bytes > MINOR * all_bytes)
			add_warning(warnings, TOO_SHORT "the random %ss of group %u went to other places in its second half",
				    sim_op_names[op], g + 1);
		group_bytes += rounds.bytes + sample.bytes;
	}
	if (group->guessed && group_bytes > MINOR * all_bytes)
		add_warning(warnings, "the watch does not show whether group %u waits for its requests or keeps a rate; watch longer, or give --pace",
			    g + 1);
}

void load_doubt(const struct app_load *load, json_object *warnings)
{
	double bytes[SIM_NR_OPS][2] = { }, count[SIM_NR_OPS] = { }, all_bytes = 0;
	size_t requests = 0;

	for (const struct group *g = load->groups; g < load->groups + load->nr_groups; g++) {
		requests += g->seen.count;
		for (size_t i = 0; i < g->seen.count; i++) {
			const struct seen *seen = &g->seen.requests[i];

			bytes[seen->op][seen->start_ns >= load->span_ns / 2] += seen->length_bytes;
			count[seen->op]++;
			all_bytes += seen->length_bytes;
		}
	}
	if (!requests)
		add_warning(warnings, "no request reached the drive, so it ages idle; did the page cache answer them?");
	else if (requests < FEW_REQUESTS)
		add_warning(warnings, TOO_SHORT "it saw only %zu requests", requests);
	if (load->left_out)
		add_warning(warnings, "%zu requests of kinds that came only briefly are left out; if they recur, watch longer",
			    load->left_out);
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		double first = bytes[op][0], second = bytes[op][1];
		double ratio = HALVES_RATIO + 4 / sqrt(count[op]);

		if (first + second > MINOR * all_bytes &&
		    fmax(first, second) > ratio * fmin(first, second))
			add_warning(warnings, TOO_SHORT "its first half had %.0f%% of the bytes of %ss",
				    100 * first / (first + second), sim_op_names[op]);
	}
	for (u32 g = 0; g < load->nr_groups; g++)
		doubt_group(warnings, load, g, all_bytes);
}
