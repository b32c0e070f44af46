// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "watch.h"

#define BAR	"########################"

void ticker_heading(FILE *out)
{
	fprintf(out, "%7s %9s %10s %-*s %9s %12s\n", "s", "read MB/s", "write MB/s",
		(int)sizeof(BAR) - 1, "", "retries/s", "reclaim MB/s");
}

/* The bar is full at the rate of the drive's link. */
void ticker_line(FILE *out, const struct sampler *sampler)
{
	const struct sample *span = &sampler->span;
	double link = attr_number(sampler->drive->sys, "link_mbps") / fmax(span->time_scale, 1);
	double read = span_mbps(span, RDSSD_HOST_READ_BYTES);
	double written = span_mbps(span, RDSSD_HOST_WRITE_BYTES);
	int width = sizeof(BAR) - 1;

	fprintf(out, "%7.1f %9.1f %10.1f %-*.*s %9.0f %12.1f%s\n", sampler_elapsed(sampler), read,
		written, width, (int)ceil(fmin((read + written) / link, 1) * width), BAR,
		span_rate(span, RDSSD_READ_RETRIES), span_mbps(span, RDSSD_RECLAIM_WRITE_BYTES),
		span_too_late(span) ? " late" : "");
	fflush(out);
}
