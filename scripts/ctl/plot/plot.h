/* SPDX-License-Identifier: GPL-2.0 */
/* Reading files of numbers, and drawing them. */
#ifndef _CTL_PLOT_H
#define _CTL_PLOT_H

#include "../../sim/lines.h"
#include "../ctl.h"

#define CSV_MAX_COLUMNS	128

struct csv {
	struct line_reader lines;
	char heading[LINE_MAX_BYTES + 1];
	char *names[CSV_MAX_COLUMNS];
	int nr_names;			/* 0 without a heading */
	double row[CSV_MAX_COLUMNS];
	int nr_values;

	/* private: */
	char *pending;
};

void csv_open(struct csv *csv, const char *path);
void csv_read_heading(struct csv *csv);

/* The next row, or the next line as it is. Both close the file at its end. */
bool csv_next(struct csv *csv);
char *csv_line(struct csv *csv);
double csv_number(const struct csv *csv, const char *text, int column);

/* A column's index. One that is absent is -1 to the first, and a fault to the second. */
int csv_find(const struct csv *csv, const char *name);
int csv_column(const struct csv *csv, const char *name);

noreturn __printf(2, 3) void csv_blame(const struct csv *csv, const char *format, ...);

/* A figure: panels above one another, on one axis of time. */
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

/* What plot can read. Each takes an open file, and adds what it holds to a figure. */

/* From record, or from rdssd-sim --stats-log. Rows are merged up to @window seconds. */
void input_recording(struct figure *fig, struct csv *csv, double window);

/* From record --heat. */
void input_heat(struct figure *fig, struct csv *csv);

/* The logs of several jobs add up, so they enter the figure after the last. */
void input_fio_log(struct csv *csv, double window);
void input_fio_finish(struct figure *fig, double window);

/* A figure as a gnuplot script, which holds its data and draws to standard output. */
enum plot_format { FORMAT_PNG, FORMAT_SVG, FORMAT_PDF, FORMAT_TEXT };

void gnuplot_script(FILE *out, const struct figure *fig, enum plot_format format);
void gnuplot_grid(FILE *out, struct csv *csv, int columns, enum plot_format format);

/* What both are made with. @text stays text, if the other two put it in single quotes. */
void gnuplot_begin(FILE *out, enum plot_format format, int width, int height);
void gnuplot_text(FILE *out, const char *before, const char *text, const char *after);
const char *gnuplot_colour(int number);

#endif
