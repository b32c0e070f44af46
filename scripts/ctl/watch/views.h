/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which top and record show their samples. */
#ifndef _CTL_VIEWS_H
#define _CTL_VIEWS_H

#include "../drive/drive.h"
#include "sample.h"

/* One line of text for each sample, with a bar for the bandwidth. */
void ticker_heading(FILE *out);
void ticker_line(FILE *out, const struct sampler *sampler);

/* The blocks that are nearest to being reclaimed. */
#define NEAREST_BLOCKS	8

struct near_block {
	u64 block, die, pe_cycles, reads, stress, errors;
	double percent;
	const char *limit;	/* the setting that it is nearest to */
};

/* Starts zeroed. */
struct nearest {
	struct near_block blocks[NEAREST_BLOCKS];	/* the nearest first */
	int count;
	double due;
};

/* A large drive's list takes long to read, so this spends a tenth of the time at most. */
void nearest_refresh(struct nearest *nearest, const struct drive *drive);

/* top's full-screen display. */
void screen_open(void);
void screen_close(void);

/* Add the sampler's last span to the graph. */
void screen_remember(const struct sample *span);

/* Show the state until the next sample is due. Returns false if the user leaves. */
bool screen_show(const struct sampler *sampler, const struct nearest *nearest);

/*
 * Recording a drive's disturbance by address. Reading it can take a large drive
 * seconds, so a thread does that, and the counters' samples stay on time.
 */
void heat_start(const struct sampler *sampler, FILE *csv);

/* Adds a last snapshot. */
void heat_stop(void);

#endif
