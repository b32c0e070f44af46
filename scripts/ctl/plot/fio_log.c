// SPDX-License-Identifier: GPL-2.0
/*
 * A line of a fio log has milliseconds, a value, the direction and a request's
 * size. Under log_avg_msec the size is 0, the value is the mean of the window
 * that ends then, and a window without requests has no line. The log says
 * neither how long a window is nor whether a maximum follows the mean, so its
 * first lines are read ahead to tell.
 */
#include <math.h>
#include <stdlib.h>

#include "plot.h"

enum { TIME, VALUE, DIRECTION, SIZE };

/* Later than this, a time can only be from log_unix_epoch. */
#define EPOCH_SECONDS	1e9
#define TICK_SECONDS	0.001
#define MOST_SECONDS	1e10
/* With a maximum come at least these: time, mean, maximum, direction, size and priority. */
#define BOTH_COLUMNS	6
/* fio 2 wrote these, with a request's size beside a rate that it took about every 500 ms. */
#define OLD_COLUMNS	4
#define OLD_SECONDS	0.45
/* Lines this close belong to one window, unless the first line came as quickly as this. */
#define SAME_SECONDS	0.01
#define QUICK_SECONDS	0.1
/* A line comes late when the machine is busy. Past so many windows, one was idle. */
#define MOST_LATE	1.4

static bool read_line(struct fio_log *log, struct log_line *line)
{
	struct csv *csv = log->csv;

	if (!csv_next(csv))
		return false;
	log->columns = log->columns ?: csv->row.filled;
	if (csv->row.filled != log->columns)
		csv_blame(csv, "%d columns, where the first line has %d", csv->row.filled,
			  log->columns);
	*line = (struct log_line){ .number = csv->lines.number };
	for (int i = 0; i < min_t(int, log->columns, ARRAY_SIZE(line->cells)); i++)
		line->cells[i] = csv_count(csv, i);
	return true;
}

static void interpret(struct fio_log *log, const struct log_line *line, struct log_sample *s)
{
	const double *cells = line->cells, direction = cells[DIRECTION + log->has_most];
	const char *fault = NULL;

	*s = (struct log_sample){
		.to = cells[TIME] / 1000,
		.value = cells[VALUE],
		.most = log->has_most ? cells[VALUE + 1] : 0,
		.request_bytes = cells[SIZE + log->has_most],
	};
	if (direction >= NR_DIRECTIONS || direction != floor(direction))
		fault = "the direction is not 0 (read), 1 (write) or 2 (trim)";
	else if (log->has_most && (s->most < s->value || s->request_bytes))
		fault = "column 3 is no direction or maximum; is there a comma in a number?";
	else if (s->to > MOST_SECONDS)
		fault = "the time is not in milliseconds";
	else if ((s->to > EPOCH_SECONDS) != log->epoch)
		fault = "some times count from 1970, and some from the job's start";
	if (fault) {
		log->csv->lines.number = line->number;
		csv_blame(log->csv, "%s", fault);
	}
	s->direction = direction;
	s->is_request = s->request_bytes && !log->sized_rates;
}

static int compare(const void *a, const void *b)
{
	const double *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/* Sets the window to the median time between lines. Returns the part of those that are near it. */
static double find_window(struct fio_log *log)
{
	double gaps[LOG_LOOKAHEAD + 1], last[NR_DIRECTIONS] = { }, first = INFINITY;
	int count = 0, close = 0, near = 0;
	struct log_sample s;

	for (int i = 0; i < log->held; i++) {
		interpret(log, &log->ahead[i], &s);
		if (last[s.direction])
			gaps[count++] = fabs(s.to - last[s.direction]);
		last[s.direction] = s.to;
		first = fmin(first, s.to);
	}
	if (!count)
		gaps[count++] = log->epoch ? 1 : first;
	qsort(gaps, count, sizeof(*gaps), compare);
	while (close < count - 1 &&
	       gaps[close] < (first < QUICK_SECONDS ? TICK_SECONDS / 2 : SAME_SECONDS))
		close++;
	log->interleaved = 3 * close > count;
	log->window = fmax(gaps[(close + count - 1) / 2], TICK_SECONDS);
	/* No line comes before the first window is over. */
	if (first >= QUICK_SECONDS && first * MOST_LATE < log->window)
		log->window = first;
	for (int i = close; i < count; i++)
		near += gaps[i] < log->window * MOST_LATE && gaps[i] * MOST_LATE > log->window;
	return (double)near / (count - close);
}

void fio_log_open(struct fio_log *log, struct csv *csv, enum log_kind kind)
{
	const char *name = csv->lines.name;
	double most = 0, size = 0, regular;

	*log = (struct fio_log){ .csv = csv, .kind = kind };
	for (; log->held < LOG_LOOKAHEAD && read_line(log, &log->ahead[log->held]); log->held++) {
		const double *cells = log->ahead[log->held].cells;

		log->has_most |= log->columns >= BOTH_COLUMNS && cells[DIRECTION] >= NR_DIRECTIONS;
		most = fmax(most, cells[VALUE]);
		size = fmax(size, cells[SIZE + log->has_most]);
	}
	log->epoch = log->ahead[0].cells[TIME] / 1000 > EPOCH_SECONDS;
	regular = find_window(log);
	if (kind >= LOG_LAT) {
		if (log->columns == OLD_COLUMNS && most < 10000)
			say("warning: %s is read as nanoseconds; fio 2 wrote microseconds", name);
		return;
	}

	/* For a single request, the value in a log of IOPS is 1. */
	if (size && kind == LOG_IOPS)
		log->sized_rates = most > 1;
	else if (size)
		log->sized_rates = log->columns == OLD_COLUMNS && log->window >= OLD_SECONDS;
	if (log->sized_rates && kind == LOG_BW)
		say("%s is read as rates from fio 2, and not as single requests", name);
	if (log->has_most)
		say("%s is read as means and maximums, from log_window_value=both", name);
	if (!size && regular <= 0.5)
		say("warning: the lines of %s are unevenly spaced; each is taken to cover %.0f ms",
		    name, log->window * 1000);
}

bool fio_log_next(struct fio_log *log, struct log_sample *s)
{
	struct log_line line;
	double *last;

	if (log->taken < log->held)
		line = log->ahead[log->taken++];
	else if (log->held < LOG_LOOKAHEAD || !read_line(log, &line))
		return false;
	interpret(log, &line, s);

	/* Jobs that share a file follow one another in it. */
	last = &log->last[s->direction];
	s->starts_job = s->to < log->latest - fmax(log->window / 2, QUICK_SECONDS) ||
			(s->to < *last && !s->is_request);
	if (s->starts_job) {
		for (int i = 0; i < NR_DIRECTIONS; i++)
			log->last[i] = 0;
		log->latest = 0;
	}
	if (s->is_request)
		s->from = s->to;
	else if (log->sized_rates && (*last || !log->epoch))
		s->from = *last;
	else if (log->interleaved || s->to - *last > log->window * MOST_LATE)
		s->from = fmax(s->to - log->window, 0);
	else
		s->from = *last;
	*last = s->to;
	log->latest = fmax(log->latest, s->to);
	return true;
}
