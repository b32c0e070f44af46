/* SPDX-License-Identifier: GPL-2.0 */
/* Reading files of numbers, and drawing them. */
#ifndef _CTL_PLOT_H
#define _CTL_PLOT_H

#include <csv.h>

#include "../../sim/lines.h"
#include "../ctl.h"

#define CSV_MAX_COLUMNS	512

struct csv_row {
	char *cells[CSV_MAX_COLUMNS];
	int count, filled;	/* in all, and up to the last that is not empty */
	size_t used;
	char text[LINE_MAX_BYTES + 1];
};

struct csv {
	struct line_reader lines;
	struct csv_row heading;		/* in small letters; empty in a file that has none */
	struct csv_row row;

	/* private: */
	struct csv_parser parser;
	bool row_ended, row_pending, told_of_rounding;
};

void csv_open(struct csv *csv, const char *path);
void csv_close(struct csv *csv);

/* Pass over a title, up to a heading with time_s or a row of numbers. False in an empty file. */
bool csv_find_start(struct csv *csv);

/* The next row that is not empty, or the next line as it is. */
bool csv_next(struct csv *csv);
char *csv_line(struct csv *csv);

/* A cell of the row as a whole number or as a time; and @text as either, which is in @column. */
double csv_count(struct csv *csv, int column);
double csv_seconds(struct csv *csv, int column);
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
	const char *source;	/* names the recording or the run of fio */
	const char *label;
	bool is_maximum;	/* of what another series has the mean of */
	struct patch *patches;
	size_t count;
};

struct figure {
	const char *title;
	double window;		/* to average over, in seconds; 0 if the user gave none */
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

/* A series is averaged over longer windows sooner than it grows past this. */
static inline size_t figure_most_patches(const struct figure *fig)
{
	return fig->window ? 1 << 22 : 1 << 17;
}

/* The files that fio's write_bw_log, write_iops_log and write_lat_log make. */
enum log_kind { LOG_BW, LOG_IOPS, LOG_LAT, LOG_CLAT, LOG_SLAT, NR_LOG_KINDS, LOG_UNKNOWN };
enum direction { LOG_READ, LOG_WRITE, LOG_TRIM, NR_DIRECTIONS };

#define NR_RUN_SERIES	(NR_LOG_KINDS * NR_DIRECTIONS)
#define LOG_MAX_JOBS	4096
#define LOG_LOOKAHEAD	256

/* A file to draw, and what its name tells. */
struct input {
	const char *path;
	enum log_kind kind;
	int job;		/* from 1; 0 if the name has no number */
	int stem;		/* the length of @path before a log's _bw or the like, or -1 */
	int source;		/* the index of the first input of its recording or run */
	char *label;		/* of the source, in that first input */
};

struct inputs {
	struct input *files, *end;
	bool stonewall_given, stonewall[LOG_MAX_JOBS + 1];
};

/* The last three are the values of plot's options, or NULL. No file is opened yet. */
void inputs_plan(struct inputs *in, char **paths, const char *labels, const char *kind,
		 const char *stonewall);
void inputs_read(const struct inputs *in, struct figure *fig, struct csv *csv);
void inputs_free(struct inputs *in);

/* From record, or from rdssd-sim --stats-log. */
void input_recording(struct figure *fig, struct csv *csv, const char *source);

/* From record --heat. */
void input_heat(struct figure *fig, struct csv *csv);

/* One line of a log. The values are in the log's unit. */
struct log_sample {
	double from, to;	/* in seconds; equal for a single request */
	double value, most;	/* the second is 0 if the log has no maximum */
	double request_bytes;
	enum direction direction;
	bool is_request, starts_job;
};

struct fio_log {
	struct csv *csv;
	enum log_kind kind;
	bool epoch;		/* the times count from 1970 */

	/* private: */
	bool has_most, sized_rates, interleaved;
	int columns, held, taken;
	double window, latest, last[NR_DIRECTIONS];
	struct log_line {
		double cells[5];
		u64 number;
	} ahead[LOG_LOOKAHEAD];
};

void fio_log_open(struct fio_log *log, struct csv *csv, enum log_kind kind);
bool fio_log_next(struct fio_log *log, struct log_sample *sample);

/* The logs of one run of fio add up. They are given in the order of their jobs. */
struct fio_run {
	struct figure *fig;
	const struct inputs *inputs;
	const char *source;

	/* private: */
	struct series *bins[NR_RUN_SERIES];
	double origin, window;	/* where the first bin starts, and the width of each */
	double begin, end;
	double epoch_s;		/* the time since 1970 that the bins call 0 */
	bool unplaced_jobs;	/* there are several, and their logs do not say when they ran */
	int first_job, last_job;
	double job_start[LOG_MAX_JOBS + 1];
};

void fio_run_add(struct fio_run *run, struct csv *csv, const struct input *input);
void fio_run_finish(struct fio_run *run);

/* A figure as a gnuplot script, which holds its data and draws to standard output. */
enum plot_format { FORMAT_PNG, FORMAT_SVG, FORMAT_PDF, FORMAT_TEXT };

void gnuplot_script(FILE *out, const struct figure *fig, enum plot_format format);
void gnuplot_grid(FILE *out, struct csv *csv, int columns, enum plot_format format);

#define NR_COLOURS	10

/* What both are made with. @text stays text, if the other two put it in single quotes. */
void gnuplot_begin(FILE *out, enum plot_format format, int width, int height);
void gnuplot_text(FILE *out, const char *before, const char *text, const char *after);
const char *gnuplot_colour(int number);

#endif
