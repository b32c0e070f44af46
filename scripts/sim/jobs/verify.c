// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "verify.h"

/* With a synchronous engine a time_based job's pass never ends, so only a backlog makes it read. */
bool verify_is_needed(const struct job_spec *spec)
{
	const struct verify_spec *verify = &spec->verify;

	return (verify->method || verify->pattern) && verify->do_verify && !verify->only &&
	       spec_uses(spec, SIM_WRITE) &&
	       (!spec->time_based || spec_queues(spec, SIM_WRITE) || verify->backlog);
}

static size_t length_of(const struct verifier *v)
{
	return v->end - v->first;
}

static void push(struct verifier *v, struct written write)
{
	if (v->end == v->room && v->first > v->room / 2) {
		memmove(v->items, v->items + v->first, length_of(v) * sizeof(*v->items));
		v->end -= v->first;
		v->first = 0;
	} else if (v->end == v->room) {
		v->room = 2 * v->room + 64;
		v->items = sim_resize(v->items, v->room, sizeof(*v->items));
	}
	v->items[v->end++] = write;
}

void verify_note_write(struct verifier *v, const struct job_spec *spec, struct written write)
{
	const struct verify_spec *s = &spec->verify;

	push(v, write);
	if (s->backlog && length_of(v) % s->backlog == 0)
		v->due = min_t(u64, s->backlog_batch ?: s->backlog, length_of(v));
}

static int compare_offsets(const void *a, const void *b)
{
	const struct written *x = a, *y = b;

	return (x->offset_bytes > y->offset_bytes) - (x->offset_bytes < y->offset_bytes);
}

/* Where writes may have met, fio reads what is left of them once, in rising order. */
static void drop_overwritten(struct verifier *v)
{
	struct written *kept = v->items + v->first;

	qsort(kept, length_of(v), sizeof(*kept), compare_offsets);
	for (size_t i = v->first + 1; i < v->end; i++)
		if (v->items[i].offset_bytes >= kept->offset_bytes + kept->length_bytes)
			*++kept = v->items[i];
	v->end = kept + 1 - v->items;
}

static bool may_overwrite(const struct job_spec *spec)
{
	if (spec->modifier || (spec->strided && !spec->random))
		return true;
	return spec->random && (!spec_has_map(spec) || spec->distribution.kind != DIST_UNIFORM ||
				(spec->lfsr && spec_sizes_vary(spec, SIM_WRITE)) ||
				spec->random_percent[SIM_WRITE] < 100);
}

void verify_end_pass(struct verifier *v, const struct job_spec *spec)
{
	if (length_of(v) && may_overwrite(spec))
		drop_overwritten(v);
	v->due = length_of(v);
}

struct written verify_next(struct verifier *v)
{
	v->due--;
	return v->items[v->first++];
}

void verify_clear(struct verifier *v)
{
	free(v->items);
	*v = (struct verifier){};
}
