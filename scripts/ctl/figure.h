/* SPDX-License-Identifier: GPL-2.0 */
/* A figure: panels above one another, on one axis of time. */
#ifndef _CTL_FIGURE_H
#define _CTL_FIGURE_H

#include "fail.h"

enum panel { PANEL_BANDWIDTH, PANEL_IOPS, PANEL_LATENCY, PANEL_RETRIES, PANEL_INTERNAL, NR_PANELS };

/* What a series measures, which gives it its colour. */
enum role { ROLE_READ, ROLE_WRITE, ROLE_RETRY, ROLE_RECLAIM, ROLE_OTHER, ROLE_PATROL, NR_ROLES };

/* A value over a span of seconds; in the heat map, also over a range of bytes. */
struct patch {
	double from, to, value;
	double low, high;
};

struct series {
	struct series *next;
	enum panel panel;
	enum role role;
	const char *source;	/* a recording's name, or "fio" */
	const char *label;
	struct patch *patches;
	size_t count;
};

struct figure {
	const char *title;
	struct series *series;
	int nr_recordings;
	struct series heat;	/* its label names the column that it shows */
};

/* A recording's patrols are a series of PANEL_INTERNAL that is shaded, and not drawn. */
struct series *figure_add(struct figure *fig, enum panel panel, enum role role, const char *source,
			  const char *label);
void series_add(struct series *series, struct patch patch);
void figure_free(struct figure *fig);

/* Drop the series that are zero throughout. Returns false if that leaves nothing to draw. */
bool figure_prune(struct figure *fig);

#endif
