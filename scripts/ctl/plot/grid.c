// SPDX-License-Identifier: GPL-2.0
/* A grid of panels, from a file that names each of them and its curves. See plot's help. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plot.h"

#define ROW_WIDTH	1440
#define MARKERS		5	/* on a line */

/* The key goes below the panels if one has more lines than this, or more curves of any kind. */
#define INSIDE_LINES	2
#define INSIDE_CURVES	5
#define OUTSIDE		"below height 1"
#define KEY_ROW		15
#define KEY_LETTER	7
#define KEY_SAMPLE	45

struct grid {
	struct csv *csv;
	FILE *data, *commands;
	int width;		/* of a panel */
	int panels, curves;	/* in all */
	int key_rows;		/* that the fullest key needs */
	bool key_outside;
	struct {
		int curves, lines, levels, entries, letters;
		double end, top;
		bool same_scale;
	} panel;
	int row_values, rows;	/* that the open block of data wants, or 0; and that it has */
};

/* Hollow ones, which show through one another. */
static int marker(int curve)
{
	static const int types[NR_COLOURS] = { 4, 6, 8, 10, 12, 1, 2, 3, 14, 7 };

	return types[curve % NR_COLOURS];
}

/* Each line has its markers at other rows, so that lines which coincide all show. */
static void mark_line(struct grid *g)
{
	int curve = g->panel.curves - 1, step = DIV_ROUND_UP(g->rows, MARKERS);

	if (g->rows == 1)
		fprintf(g->commands, "$c%d using 1:3:2:4 with yerrorbars", g->curves);
	else
		fprintf(g->commands, "$c%d every %d::%d using 1:3 with points pointsize markers",
			g->curves, step, step * (curve % NR_COLOURS) / NR_COLOURS);
	fprintf(g->commands, " pointtype %d linecolor '%s' notitle, ", marker(curve),
		gnuplot_colour(curve));
}

static void end_block(struct grid *g)
{
	if (g->row_values)
		fputs("END\n", g->data);
	if (g->row_values == 4 && g->rows)
		mark_line(g);
	g->row_values = 0;
	g->rows = 0;
}

/* The panel's axes are known only now, so they are a macro that goes before the commands. */
static void end_panel(struct grid *g)
{
	int per_row = (g->width - 2 * KEY_SAMPLE) / (KEY_SAMPLE + KEY_LETTER * g->panel.letters);
	double end = g->panel.end ?: 1;

	if (!g->panels)
		return;
	g->key_outside |= g->panel.lines > INSIDE_LINES || g->panel.curves > INSIDE_CURVES;
	g->key_rows = max(g->key_rows, DIV_ROUND_UP(g->panel.entries, max(per_row, 1)));
	fputs("NaN notitle\n", g->commands);
	fprintf(g->data, "axis%d = 'markers = %d; set yrange [0:%s]; set ", g->panels,
		g->panel.lines > 1,
		g->panel.same_scale ? "GPVAL_Y_MAX" : g->panel.top ? "*" : "1");
	if (g->panel.lines)
		fprintf(g->data, "xrange [0:%.9g]; set xtics %.0e; eval key_low; ", end * 1.002,
			end / 3);
	else
		fputs("xrange [*:*]; set xtics auto; eval key_high; ", g->data);
	fprintf(g->data, "set xlabel offset 0,%g'\n", g->panel.lines ? 0.5 : -0.7);
}

static void start_panel(struct grid *g, char *rest)
{
	static const char *const texts[] = { "set title '", "set xlabel '", "set ylabel '" };

	end_panel(g);
	memset(&g->panel, 0, sizeof(g->panel));
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		gnuplot_text(g->commands, texts[i], strsep(&rest, "\t") ?: "", "'\n");
	g->panel.same_scale = g->panels && rest && !strcmp(rest, "same-scale");
	fprintf(g->commands, "eval axis%d\nplot ", ++g->panels);
}

static void add_curve(struct grid *g, const char *kind, char *rest)
{
	const char *label = strsep(&rest, "\t") ?: "";
	FILE *out = g->commands;

	if (!g->panels)
		csv_blame(g->csv, "a grid starts with a panel");
	if (!strcmp(kind, "level")) {
		double level = csv_number(g->csv, rest ?: "", 2);

		fprintf(out, "%.9g linecolor 'black' dashtype %d", level, ++g->panel.levels);
		g->panel.top = fmax(g->panel.top, level);
	} else if (!strcmp(kind, "line")) {
		fprintf(out, "$c%d using 1:2:4 with filledcurves fill transparent solid 0.25 ",
			++g->curves);
		fprintf(out, "noborder linecolor '%s' notitle, $c%d using 1:3 with linespoints",
			gnuplot_colour(g->panel.curves), g->curves);
		/* These points are for the key. */
		fprintf(out, " pointtype %d pointsize markers pointinterval 1000000 dashtype %d",
			marker(g->panel.curves), 1 + g->panel.curves / NR_COLOURS);
		g->panel.lines++;
		g->row_values = 4;
	} else if (!strcmp(kind, "bars")) {
		fprintf(out, "$c%d using 3:xtic(strcol(1) . \"\\n\" . strcol(2)) with histograms ",
			++g->curves);
		fputs("fill solid noborder", out);
		g->row_values = 3;
	} else {
		csv_blame(g->csv, "'%.40s' is none of panel, line, bars and level", kind);
	}
	if (g->row_values) {
		fprintf(g->data, "$c%d << END\n", g->curves);
		fprintf(out, " linecolor '%s'", gnuplot_colour(g->panel.curves++));
	}
	g->panel.entries += !!*label;
	g->panel.letters = max_t(int, g->panel.letters, strlen(label));
	gnuplot_text(out, " title '", label, "', ");
}

static void add_row(struct grid *g, char *rest)
{
	if (!g->row_values)
		csv_blame(g->csv, "numbers belong after 'line' or 'bars'");
	for (int i = 0; i < g->row_values; i++) {
		double value = csv_number(g->csv, strsep(&rest, "\t") ?: "", i);

		if (!i && g->row_values == 4)
			g->panel.end = fmax(g->panel.end, value);
		if (i >= 2)
			g->panel.top = fmax(g->panel.top, value);
		fprintf(g->data, "%.9g%c", value, i + 1 < g->row_values ? ' ' : '\n');
	}
	g->rows++;
	if (rest)
		csv_blame(g->csv, "more than %d values", g->row_values);
}

void gnuplot_grid(FILE *out, struct csv *csv, int columns, enum plot_format format)
{
	struct grid g = { .csv = csv, .data = out, .width = ROW_WIDTH / columns };
	char *line, *commands;
	size_t size;
	int rows;

	g.commands = must(open_memstream(&commands, &size));
	while ((line = csv_line(csv))) {
		const char *kind = *line > '9' ? strsep(&line, "\t") : NULL;

		if (!kind) {
			add_row(&g, line);
			continue;
		}
		end_block(&g);
		if (strcmp(kind, "panel"))
			add_curve(&g, kind, line);
		else
			start_panel(&g, line);
	}
	if (!g.curves)
		csv_blame(csv, "there is nothing to plot");
	end_block(&g);
	end_panel(&g);
	fclose(g.commands);

	columns = min(columns, g.panels);
	rows = DIV_ROUND_UP(g.panels, columns);
	gnuplot_begin(out, format, columns * g.width,
		      rows * (g.width * 5 / 8 + g.key_outside * (g.key_rows + 1) * KEY_ROW));
	fprintf(out, "key_low = 'set key %s'\nkey_high = 'set key %s'\n",
		g.key_outside ? OUTSIDE : "bottom", g.key_outside ? OUTSIDE : "top");
	fprintf(out, "set key left horizontal reverse Left samplen 1 font ',9'\nset rmargin 4\n"
		"set title offset 0,-0.6\nset ylabel offset 1\nset format x '%%.9g'\n"
		"set multiplot layout %d,%d\n%sunset multiplot\n", rows, columns, commands);
	free(commands);
}
