// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "rules.h"

const char * const steady_metric_names[] = { "", "iops", "bw", "lat" };

u64 steady_samples(const struct steady_spec *spec)
{
	return spec->metric && spec->duration_ns ? spec->duration_ns / spec->interval_ns : 0;
}

/* The slope is that of least squares, by the sample. */
static void judge(struct steady_watch *w, const struct steady_spec *spec, u64 count)
{
	double moment = 0, squares = 0, mean;

	w->mean = (struct steady_sample){};
	for (u64 i = 0; i < count; i++)
		for (enum steady_metric m = STEADY_IOPS; m <= STEADY_LAT; m++)
			w->mean.of[m] += w->samples[i].of[m] / count;
	mean = w->mean.of[spec->metric];
	w->deviation = 0;
	for (u64 i = 0; i < count; i++) {
		double y = w->samples[(w->nr_taken + i) % count].of[spec->metric] - mean;
		double x = i - (count - 1) / 2.0;

		w->deviation = fmax(w->deviation, fabs(y));
		moment += x * y;
		squares += x * x;
	}
	w->slope = squares ? moment / squares : 0;
	w->criterion = spec->slope ? w->slope : w->deviation;
	if (spec->percent)
		w->criterion = mean ? 100 * w->criterion / mean : 0;
	w->attained = fabs(w->criterion) < spec->limit;
}

void steady_sample(struct steady_watch *w, const struct steady_spec *spec, struct job_totals now)
{
	double seconds = (double)spec->interval_ns / SIM_SEC, ios = now.ios - w->before.ios;
	u64 count = steady_samples(spec);

	if (w->begun)
		w->samples[w->nr_taken++ % count] = (struct steady_sample){ {
			[STEADY_IOPS] = ios / seconds,
			[STEADY_BW] = (now.bytes - w->before.bytes) / seconds,
			[STEADY_LAT] = ios ? (now.latency_ns - w->before.latency_ns) / ios : 0,
		} };
	w->begun = true;
	w->before = now;
	if (w->nr_taken >= count)
		judge(w, spec, count);
}
