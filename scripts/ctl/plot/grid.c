// SPDX-License-Identifier: GPL-2.0
/* A grid of panels, from a file that names each of them and its curves. See plot's help. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plot.h"

#define ROW_WIDTH	1440

struct grid {
	struct csv *csv;
	FILE *data, *commands;
	int panels, curves;	/* in all */
	int lines, levels;	/* of this panel */
	int row_values;		/* that the open block of data wants, or 0 */
	double end;		/* of this panel's lines */
};

static void end_block(struct grid *g)
{
	if (g->row_values)
		fputs("END\n", g->data);
	g->row_values = 0;
}

/* The panel's axis is known only now, so it is a macro that goes before the commands. */
static void end_panel(struct grid *g)
{
	if (!g->panels)
		return;
	fputs("NaN notitle\n", g->commands);
	fprintf(g->data, "axis%d = 'set ", g->panels);
	if (g->end)
		fprintf(g->data, "xrange [0:%.9g]; set xtics %.0e; set key bottom; ",
			g->end * 1.002, g->end / 3);
	else
		fputs("xrange [*:*]; set xtics auto; set key top; ", g->data);
	fprintf(g->data, "set xlabel offset 0,%g'\n", g->end ? 0.5 : -0.7);
}

static void start_panel(struct grid *g, char *rest)
{
	static const char *const texts[] = { "set title '", "set xlabel '", "set ylabel '" };

	end_panel(g);
	g->lines = 0;
	g->levels = 0;
	g->end = 0;
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		gnuplot_text(g->commands, texts[i], strsep(&rest, "\t") ?: "", "'\n");
	fprintf(g->commands, "eval axis%d\nplot [][0:%s] ", ++g->panels,
		rest && !strcmp(rest, "same-scale") ? "GPVAL_Y_MAX" : "*");
}

static void add_curve(struct grid *g, const char *kind, char *rest)
{
	const char *label = strsep(&rest, "\t") ?: "";
	FILE *out = g->commands;

	if (!g->panels)
		csv_blame(g->csv, "a grid starts with a panel");
	if (!strcmp(kind, "level")) {
		fprintf(out, "%.9g linecolor 'black' dashtype %d",
			csv_number(g->csv, rest ?: "", 3), ++g->levels);
	} else if (!strcmp(kind, "line")) {
		fprintf(out, "$c%d using 1:2:4 with filledcurves fill transparent solid 0.25 ",
			++g->curves);
		fprintf(out, "noborder linecolor '%s' notitle, $c%d using 1:3 with lines",
			gnuplot_colour(g->lines), g->curves);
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
		fprintf(out, " linecolor '%s'", gnuplot_colour(g->lines++));
	}
	gnuplot_text(out, " title '", label, "', ");
}

static void add_row(struct grid *g, char *rest)
{
	if (!g->row_values)
		csv_blame(g->csv, "numbers belong after 'line' or 'bars'");
	for (int i = 0; i < g->row_values; i++) {
		double value = csv_number(g->csv, strsep(&rest, "\t") ?: "", i + 1);

		if (!i && g->row_values == 4)
			g->end = fmax(g->end, value);
		fprintf(g->data, "%.9g%c", value, i + 1 < g->row_values ? ' ' : '\n');
	}
	if (rest)
		csv_blame(g->csv, "more than %d values", g->row_values);
}

void gnuplot_grid(FILE *out, struct csv *csv, int columns, enum plot_format format)
{
	struct grid g = { .csv = csv, .data = out };
	char *line, *commands;
	size_t size;
	int width = ROW_WIDTH / columns, rows;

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
	gnuplot_begin(out, format, columns * width, rows * width * 5 / 8);
	fprintf(out, "set key left horizontal reverse Left samplen 1 font ',9'\nset rmargin 4\n"
		"set title offset 0,-0.6\nset ylabel offset 1\nset format x '%%.0f'\n"
		"set multiplot layout %d,%d\n%sunset multiplot\n", rows, columns, commands);
	free(commands);
}
