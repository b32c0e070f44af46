// SPDX-License-Identifier: GPL-2.0
#include <curses.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "watch.h"

#define HISTORY		512
#define AXIS_COLUMNS	9
#define GRAPH_TOP	10
#define BLOCK_LINES	3	/* above the blocks themselves */

enum colour { PLAIN, CALM, RETRY, RECLAIM };

static struct moment {
	double mbps;
	enum colour colour;
	char mark;
} history[HISTORY];
static unsigned long moments;

void screen_open(void)
{
	if (!newterm(NULL, stdout, stdin))
		die(CTL_FAILED, "cannot drive the terminal '%s'; set TERM, or give --batch",
		    getenv("TERM") ?: "");
	on_failure(screen_close);
	cbreak();
	noecho();
	curs_set(0);
	start_color();
	use_default_colors();
	init_pair(CALM, COLOR_BLUE, -1);
	init_pair(RETRY, COLOR_YELLOW, -1);
	init_pair(RECLAIM, COLOR_RED, -1);
}

void screen_close(void)
{
	endwin();
}

void screen_remember(const struct sample *span)
{
	struct moment *now = &history[moments++ % HISTORY];

	*now = (struct moment){ .colour = CALM, .mark = ' ' };
	now->mbps = span_mbps(span, RDSSD_HOST_READ_BYTES) +
		    span_mbps(span, RDSSD_HOST_WRITE_BYTES);
	if (span->counter[RDSSD_RECLAIM_WRITE_BYTES])
		*now = (struct moment){ now->mbps, RECLAIM, 'R' };
	else if (span->counter[RDSSD_PATROL_PAGE_READS])
		*now = (struct moment){ now->mbps, RECLAIM, 'P' };
	else if (span->counter[RDSSD_READ_RETRIES])
		*now = (struct moment){ now->mbps, RETRY, 'r' };
}

/* A line is cut at the screen's edge, where printw() would wrap it. */
static __printf(3, 4) void line(int row, attr_t attributes, const char *format, ...)
{
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	attrset(attributes);
	mvaddnstr(row, 0, text, COLS);
}

static void draw_direction(int row, const struct sample *span, bool read)
{
	line(row, A_NORMAL, "%-6s %9.1f %9.0f %10.1f %10.1f", read ? "read" : "write",
	     span_mbps(span, read ? RDSSD_HOST_READ_BYTES : RDSSD_HOST_WRITE_BYTES),
	     span_rate(span, read ? RDSSD_HOST_READS : RDSSD_HOST_WRITES),
	     sample_latency_ns(span, read ? READ_P50 : WRITE_P50) * span->time_scale / 1e3,
	     sample_latency_ns(span, read ? READ_P99 : WRITE_P99) * span->time_scale / 1e3);
}

static void draw_figures(const struct sampler *sampler)
{
	const struct sample *span = &sampler->span;
	const struct drive *drive = sampler->drive;
	const char *const *advice = advice_on_load(span->counter, &sampler->config);

	line(0, A_BOLD, "%s  %s  %s  time_scale %s  disturb_scale %s  (q quits)", drive->node,
	     attr_read(drive->sys, "profile").text,
	     size_text(attr_number(drive->sys, "capacity")).text,
	     span->time_scale ? attr_read(drive->sys, "time_scale").text : "off",
	     attr_read(drive->sys, "disturb_scale").text);
	if (span_too_late(span))
		line(1, A_BOLD | COLOR_PAIR(RECLAIM),
		     "The host is too slow: %.0f%% of requests were late. Raise time_scale.",
		     span_too_late(span));

	line(2, A_REVERSE, "%-6s %9s %9s %10s %10s", "", "MB/s", "IOPS", "p50 us", "p99 us");
	draw_direction(3, span, true);
	draw_direction(4, span, false);
	line(5, A_NORMAL, "retries %8.0f/s     soft decodes %.0f/s, failed reads %llu",
	     span_rate(span, RDSSD_READ_RETRIES), span_rate(span, RDSSD_SOFT_DECODES),
	     sampler->last.counter[RDSSD_UNCORRECTABLE_READS]);
	line(6, A_NORMAL, "reclaim %8.1f MB/s  %llu blocks, %llu patrols so far; GC %.1f MB/s",
	     span_mbps(span, RDSSD_RECLAIM_WRITE_BYTES),
	     sampler->last.counter[RDSSD_RECLAIMED_BLOCKS], sampler->last.counter[RDSSD_PATROLS],
	     span_other_mbps(span));
	for (int i = 0; advice[i]; i++)
		line(7 + i, A_BOLD | COLOR_PAIR(RETRY), "Warning: %s", advice[i]);
}

static void draw_graph(int height)
{
	int width = clamp_t(long, COLS - AXIS_COLUMNS, 0, min_t(long, moments, HISTORY));
	int bottom = GRAPH_TOP + height - 1;
	double peak = 1;

	for (int x = 0; x < width; x++)
		peak = fmax(peak, history[(moments - width + x) % HISTORY].mbps);
	line(GRAPH_TOP - 1, A_BOLD, "MB/s, marked with r for retries, R for reclaim, P for patrol");
	line(GRAPH_TOP, A_NORMAL, "%*.0f", AXIS_COLUMNS - 2, peak);
	line(bottom, A_NORMAL, "%*d", AXIS_COLUMNS - 2, 0);

	for (int x = 0; x < width; x++) {
		const struct moment *then = &history[(moments - width + x) % HISTORY];

		attrset(COLOR_PAIR(then->colour));
		mvaddch(bottom + 1, AXIS_COLUMNS + x, then->mark);
		for (int y = 0; y < ceil(then->mbps / peak * height); y++)
			mvaddch(bottom - y, AXIS_COLUMNS + x, '#');
	}
}

static void draw_blocks(int row, const struct nearest *nearest)
{
	const struct near_block *end = nearest->blocks + nearest->count;

	line(row++, A_REVERSE, "%7s %4s %7s %12s %12s %7s  %-26s", "block", "die", "cycles",
	     "reads", "stress", "errors", "nearest its limit");
	for (const struct near_block *b = nearest->blocks; b < end; b++)
		line(row++, A_NORMAL, "%7llu %4llu %7llu %12llu %12llu %7llu  %3.0f%% of %s",
		     b->block, b->die, b->pe_cycles, b->reads, b->stress, b->errors, b->percent,
		     b->limit);
}

static void draw(const struct sampler *sampler, const struct nearest *nearest)
{
	int room = LINES - GRAPH_TOP - BLOCK_LINES;
	int height = max(room - min(room / 2, NEAREST_BLOCKS), 2);

	erase();
	draw_figures(sampler);
	draw_graph(height);
	draw_blocks(GRAPH_TOP + height + BLOCK_LINES - 1, nearest);
	refresh();
}

bool screen_show(const struct sampler *sampler, const struct nearest *nearest)
{
	int key;

	do {
		draw(sampler, nearest);
		timeout(ceil(sampler_wait(sampler) * 1000));
		key = getch();
		/* Without a terminal to read, getch() fails at once. */
		if (key == ERR)
			napms(ceil(fmin(sampler_wait(sampler), 0.1) * 1000));
	} while (key != 'q' && sampler_wait(sampler));
	return key != 'q';
}
