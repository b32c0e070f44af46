/* SPDX-License-Identifier: GPL-2.0 */
/* One line of text for each sample, with a bar for the bandwidth. */
#ifndef _CTL_TICKER_H
#define _CTL_TICKER_H

#include "sample.h"

void ticker_heading(FILE *out);
void ticker_line(FILE *out, const struct sampler *sampler);

#endif
