/* SPDX-License-Identifier: GPL-2.0 */
/* A figure as a gnuplot script, which holds its data and draws to standard output. */
#ifndef _CTL_GNUPLOT_H
#define _CTL_GNUPLOT_H

#include "csv.h"
#include "figure.h"

enum plot_format { FORMAT_PNG, FORMAT_SVG, FORMAT_PDF, FORMAT_TEXT };

void gnuplot_script(FILE *out, const struct figure *fig, enum plot_format format);
void gnuplot_grid(FILE *out, struct csv *csv, int columns, enum plot_format format);

/* What both are made with. @text stays text, if the other two put it in single quotes. */
void gnuplot_begin(FILE *out, enum plot_format format, int width, int height);
void gnuplot_text(FILE *out, const char *before, const char *text, const char *after);
const char *gnuplot_colour(int number);

#endif
