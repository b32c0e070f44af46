// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <pthread.h>
#include <semaphore.h>

#include "watch.h"

/* A long recording gets fewer snapshots: each gap is at least this part of its length so far. */
#define LEAST_GAP	0.02
/* Each gap is also at least this many times as long as the last snapshot took. */
#define REST_FACTOR	20

static struct {
	const struct sampler *sampler;	/* for its drive, start and interval, which are fixed */
	FILE *csv;
	pthread_t thread;
	sem_t stop;
} heat;

static void put_words(const char *first, char *const *words, int count)
{
	fputs(first, heat.csv);
	for (int i = 0; i < count; i++)
		fprintf(heat.csv, ",%s", words[i]);
	fputc('\n', heat.csv);
}

/* Write the drive's ranges to the file, and return when the next snapshot is due. */
static double snapshot(bool first)
{
	double now = clock_seconds();
	struct rows rows;
	char time[32];

	snprintf(time, sizeof(time), "%.6f", now - heat.sampler->start);
	rows_open(&rows, drive_debug(heat.sampler->drive), "ranges", true);
	if (first)
		put_words("time_s", rows.headings, rows.nr_headings);
	while (rows_next(&rows))
		put_words(time, rows.words, rows.nr_words);
	fflush(heat.csv);
	return now + fmax(fmax(heat.sampler->interval, (now - heat.sampler->start) * LEAST_GAP),
			  (clock_seconds() - now) * REST_FACTOR);
}

static void *watch(void *unused)
{
	struct timespec due = timespec_of(snapshot(true));

	while (sem_clockwait(&heat.stop, CLOCK_MONOTONIC, &due))
		due = timespec_of(snapshot(false));
	snapshot(false);
	return NULL;
}

void heat_start(const struct sampler *sampler, FILE *csv)
{
	heat.sampler = sampler;
	heat.csv = csv;
	sem_init(&heat.stop, 0, 0);
	errno = pthread_create(&heat.thread, NULL, watch, NULL);
	if (errno)
		die_errno("cannot start a thread");
}

void heat_stop(void)
{
	sem_post(&heat.stop);
	pthread_join(heat.thread, NULL);
}
