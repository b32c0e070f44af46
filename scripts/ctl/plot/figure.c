// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "plot.h"

struct series *figure_add(struct figure *fig, enum panel panel, enum role role, const char *source,
			  const char *label)
{
	struct series **end = &fig->series;

	while (*end)
		end = &(*end)->next;
	*end = must(malloc(sizeof(**end)));
	**end = (struct series){ .panel = panel, .role = role, .source = source, .label = label };
	return *end;
}

void series_add(struct series *series, struct patch patch)
{
	/* The array can be full only when the count is a power of two. */
	if (!(series->count & (series->count - 1)))
		series->patches = must(reallocarray(series->patches, 2 * series->count ?: 1,
						    sizeof(patch)));
	series->patches[series->count++] = patch;
}

static void drop(struct series **link)
{
	struct series *series = *link;

	*link = series->next;
	free(series->patches);
	free(series);
}

void figure_free(struct figure *fig)
{
	while (fig->series)
		drop(&fig->series);
	free(fig->heat.patches);
	*fig = (struct figure){ };
}

static bool is_zero(const struct series *series)
{
	for (size_t i = 0; i < series->count; i++)
		if (series->patches[i].value)
			return false;
	return true;
}

bool figure_prune(struct figure *fig)
{
	bool drawn = fig->heat.count;

	for (struct series **link = &fig->series; *link;) {
		if (is_zero(*link)) {
			drop(link);
		} else {
			drawn |= (*link)->role != ROLE_PATROL;
			link = &(*link)->next;
		}
	}
	return drawn;
}
