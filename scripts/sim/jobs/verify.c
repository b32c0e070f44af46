// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "verify.h"

/* A time_based job's pass never ends, so only a backlog makes it read. */
static bool reads_back(const struct job_spec *spec)
{
	return !spec->time_based || spec->verify.backlog;
}

bool verify_is_needed(const struct job_spec *spec)
{
	const struct verify_spec *verify = &spec->verify;

	return (verify->method || verify->has_pattern) && verify->do_verify && !verify->only &&
	       spec_uses(spec, SIM_WRITE) && (reads_back(spec) || verify->trim_backlog);
}

static size_t length_of(const struct written_queue *q)
{
	return q->end - q->first;
}

static void push(struct written_queue *q, struct written write)
{
	if (q->end == q->room && q->first > q->room / 2) {
		memmove(q->items, q->items + q->first, length_of(q) * sizeof(*q->items));
		q->end -= q->first;
		q->first = 0;
	} else if (q->end == q->room) {
		q->room = 2 * q->room + 64;
		q->items = sim_resize(q->items, q->room, sizeof(*q->items));
	}
	q->items[q->end++] = write;
}

void verify_note_write(struct verifier *v, const struct job_spec *spec, struct written write)
{
	const struct verify_spec *s = &spec->verify;
	bool trimmed = s->trim_backlog && sim_random_below(&v->random, 100) < s->trim_percent;

	if (trimmed)
		push(&v->trims, write);
	if (reads_back(spec) && (!trimmed || s->trim_verify_zero))
		push(&v->reads, write);
	if (s->trim_backlog && ++v->writes % s->trim_backlog == 0)
		v->trims.due = min_t(u64, s->trim_backlog_batch ?: s->trim_backlog,
				     length_of(&v->trims));
	if (s->backlog && length_of(&v->reads) % s->backlog == 0)
		v->reads.due = min_t(u64, s->backlog_batch ?: s->backlog, length_of(&v->reads));
}

static int compare_offsets(const void *a, const void *b)
{
	const struct written *x = a, *y = b;

	return (x->offset_bytes > y->offset_bytes) - (x->offset_bytes < y->offset_bytes);
}

/* Where writes may have met, fio reads what is left of them once, in rising order. */
static void drop_overwritten(struct written_queue *q)
{
	struct written *kept = q->items + q->first;

	qsort(kept, length_of(q), sizeof(*kept), compare_offsets);
	for (size_t i = q->first + 1; i < q->end; i++)
		if (q->items[i].offset_bytes >= kept->offset_bytes + kept->length_bytes)
			*++kept = q->items[i];
	q->end = kept + 1 - q->items;
}

static bool may_overwrite(const struct job_spec *spec)
{
	if (spec->modifier || spec->strided)
		return true;
	return spec->random && (spec->norandommap || spec->distribution.kind != DIST_UNIFORM ||
				spec->random_percent[SIM_WRITE] < 100 ||
				spec->blockalign_bytes[SIM_WRITE] % spec_min_bs(spec, SIM_WRITE) ||
				spec->blockalign_bytes[SIM_WRITE] > spec_min_bs(spec, SIM_WRITE));
}

void verify_end_pass(struct verifier *v, const struct job_spec *spec)
{
	if (length_of(&v->reads) && may_overwrite(spec))
		drop_overwritten(&v->reads);
	v->reads.due = length_of(&v->reads);
}

enum sim_op verify_next(struct verifier *v, struct written *range)
{
	struct written_queue *q = v->trims.due ? &v->trims : &v->reads;

	q->due--;
	*range = q->items[q->first++];
	return q == &v->trims ? SIM_TRIM : SIM_READ;
}

void verify_clear(struct verifier *v)
{
	free(v->reads.items);
	free(v->trims.items);
	*v = (struct verifier){};
}
