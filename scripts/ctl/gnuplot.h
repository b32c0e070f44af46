/* SPDX-License-Identifier: GPL-2.0 */
/* A figure as a gnuplot script, which holds its data and draws to standard output. */
#ifndef _CTL_GNUPLOT_H
#define _CTL_GNUPLOT_H

#include "figure.h"

enum plot_format { FORMAT_PNG, FORMAT_SVG, FORMAT_PDF, FORMAT_TEXT };

void gnuplot_script(FILE *out, const struct figure *fig, enum plot_format format);

#endif
