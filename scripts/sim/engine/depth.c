// SPDX-License-Identifier: GPL-2.0
#include "rules.h"

void depth_begin(struct depth_search *s, struct sim_job *job, u64 now_ns)
{
	*s = (struct depth_search){ .bad = spec_depth(&job->spec) + 1, .window_ns = now_ns };
	job->depth = 1;
}

/* Double until a depth fails, and then bisect. With latency_run, old findings give way. */
static enum depth_event judge(struct depth_search *s, struct sim_job *job, bool met)
{
	u32 limit = spec_depth(&job->spec) + 1;

	if (met) {
		s->good = job->depth;
		s->bad = min(limit, max(s->bad, s->good + 1 + job->spec.latency_run));
	} else {
		s->bad = job->depth;
		s->good = min(s->good, s->bad - 1);
	}
	if (s->bad > s->good + 1)
		job->depth = s->bad == limit ? min(2 * s->good, limit - 1) : (s->good + s->bad) / 2;
	else
		job->depth = s->good;
	job->depth = job->depth ?: 1;
	s->found = s->good && s->bad == s->good + 1 && !job->spec.latency_run;
	return s->found ? DEPTH_FOUND : DEPTH_SEARCHING;
}

enum depth_event depth_note(struct depth_search *s, struct sim_job *job, u64 latency_ns, u64 now_ns)
{
	const struct job_spec *spec = &job->spec;
	bool over = now_ns - s->window_ns >= spec->latency_window_ns, met;

	if (s->found)
		return over ? DEPTH_MEASURED : DEPTH_SEARCHING;
	/* It was issued at another depth. */
	if (now_ns - latency_ns < s->window_ns)
		return DEPTH_SEARCHING;
	s->requests++;
	s->late += latency_ns > spec->latency_target_ns;
	met = 100.0 * (s->requests - s->late) >= spec->latency_percentile * s->requests;
	if (!over && (met || spec->latency_percentile < 100))
		return DEPTH_SEARCHING;
	if (!met && job->depth == 1 && spec->latency_percentile == 100)
		return DEPTH_MISSED;
	s->window_ns = now_ns;
	s->requests = 0;
	s->late = 0;
	return judge(s, job, met);
}
