// SPDX-License-Identifier: GPL-2.0
/* A load as jobs of the simulator. */
#include <math.h>
#include <stdlib.h>

#include "load.h"

/* Skipping needs a sample of every job, so a group of more threads makes only one. */
#define MOST_APART	8
/* Requests that are further apart than this are made one by one, even in a skip. */
#define SLOW_NS		(2 * SIM_MSEC)
#define TUNINGS		16	/* the pauses in which a source adjusts their length */
/* A burst that took more than this many times its usual time counts as stalled, not as slowed. */
#define MOST_SLOWDOWN	8
/* At full scale, a reader in order hops after so many bytes, so that a window samples its range. */
#define RUN_BYTES	(32 << 20)
/* The mean response, by which a source's pauses give, is that of so many requests. */
#define RESPONSES	256
/* The fractions of the golden ratio and of the roots of 2 and 3, whose multiples never line up. */
#define GOLDEN_STEP	0x9e3779b97f4a7c15ULL
#define SILVER_STEP	0x6a09e667f3bcc909ULL
#define THIRD_STEP	0xbb67ae8584caa73bULL

/* The state of one stream of a source. The stream with the least @turn issues the next request. */
struct voice {
	struct stream stream;
	size_t position;
	u64 copy;		/* of the place at @position, at full scale */
	double turn;
	u64 draws, hops, run_bytes;
};

/* The requests of one job. Its times are on the pacing clock, from the job's start. */
struct source {
	struct pace pace;
	struct voice *voices;
	u32 nr_voices;
	double requests[SIM_NR_OPS];	/* of all its voices, in the time of the watch */
	const struct scale *scale;
	const struct sim *sim;
	struct sim_job *job;
	u64 random, in_burst, paused_ns;
	double due_ns, least_pause_ns;
	u32 tunings_left;
	double given_ns, responses, responses_ns;	/* see give_way() */
};

/* Streams take turns in proportion, so that even a short sample has the right mix. */
static struct voice *next_voice(struct source *source)
{
	struct voice *next = source->voices;

	for (u32 i = 1; i < source->nr_voices; i++)
		if (source->voices[i].turn < next->turn)
			next = &source->voices[i];
	next->turn += 1 / next->stream.requests;
	return next;
}

static struct voice *any_voice(struct source *source, enum sim_op op)
{
	double left = sim_random_unit(&source->random) * source->requests[op];
	struct voice *any = NULL;

	for (u32 i = 0; i < source->nr_voices && left >= 0; i++) {
		if (source->voices[i].stream.op == op) {
			any = &source->voices[i];
			left -= any->stream.requests;
		}
	}
	return any;
}

static double even_unit(u64 draws, u64 step)
{
	return (draws * step >> 11) / 0x1p53;
}

static void hop(struct voice *voice, u64 times)
{
	double place = even_unit(++voice->hops, GOLDEN_STEP) * voice->stream.places->count;

	voice->position = place;
	voice->copy = (place - voice->position) * times;
	voice->run_bytes = 0;
}

static void take(struct source *source, struct voice *voice, struct arrival *arrival)
{
	const struct places *places = voice->stream.places;
	double where = sim_random_unit(&source->random), which = sim_random_unit(&source->random);
	size_t index = voice->position;

	*arrival = (struct arrival){ .op = voice->stream.op };
	if (!places)
		return;
	if (voice->stream.sequential) {
		voice->copy = min(voice->copy, source->scale->times - 1);
		which = (voice->copy + 0.5) / source->scale->times;
		voice->copy = (voice->copy + 1) % source->scale->times;
		voice->position = (index + !voice->copy) % places->count;
	} else {
		index = sim_random_below(&source->random, places->count);
	}
	places_take(places, index, where, arrival);
	scale_take(source->scale, places, index, where, which, arrival);
	voice->run_bytes += arrival->length_bytes;
	if (source->scale->times > 1 && arrival->op == SIM_READ && voice->run_bytes >= RUN_BYTES)
		hop(voice, source->scale->times);
}

/* Draw a request for a skip. A drawn read stands for many, so reads are spread evenly. */
static void draw(void *context, enum sim_op op, struct arrival *arrival)
{
	struct source *source = context;
	struct voice *voice = any_voice(source, op);
	const struct places *places = voice->stream.places;
	double place, where, which;

	if (op != SIM_READ)
		return take(source, voice, arrival);
	voice->draws++;
	place = even_unit(voice->draws, GOLDEN_STEP) * places->count;
	where = even_unit(voice->draws, SILVER_STEP);
	which = voice->stream.sequential ? place - floor(place) :
					   even_unit(voice->draws, THIRD_STEP);
	places_take(places, place, where, arrival);
	scale_take(source->scale, places, place, where, which, arrival);
}

/*
 * A queue that is always full gets more from a drive than one that fills and drains.
 * So the first pauses are drawn out until the source is as fast as it was watched to be.
 */
static void tune(struct source *source, u64 now_ns)
{
	struct pace *pace = &source->pace;
	double cycle_ns = (double)(now_ns - source->paused_ns) / pace->burst;

	/* The first burst has had no pause. */
	if (source->paused_ns) {
		pace->pause_ns += (pace->cycle_ns - cycle_ns) /
				  sqrt(TUNINGS - source->tunings_left);
		pace->pause_ns = fmin(fmax(pace->pause_ns, source->least_pause_ns),
				      pace->most_pause_ns);
	}
	source->paused_ns = now_ns;
	source->tunings_left--;
}

/* The pause after a burst. The part that tune() added grows as the drive gets slower. */
static double burst_pause_ns(const struct source *source, u64 now_ns)
{
	const struct pace *pace = &source->pace;
	double busy_ns = (now_ns - source->due_ns) / pace->burst;
	double slowdown = busy_ns / (pace->cycle_ns - pace->pause_ns);

	return pace->burst * (source->least_pause_ns + (pace->pause_ns - source->least_pause_ns) *
						       fmin(fmax(slowdown, 0), MOST_SLOWDOWN));
}

/* The pause of a source with one request at a time, less what it gives as responses grow. */
static double give_way(struct source *source)
{
	const struct op_results *all = source->job->results.op;
	const struct pace *pace = &source->pace;
	double count = -source->responses, sum_ns = -source->responses_ns;

	for (enum sim_op op = 0; pace->give && op < SIM_NR_OPS; op++) {
		count += all[op].latency.count;
		sum_ns += all[op].latency.sum_ns;
	}
	if (count >= RESPONSES) {
		source->given_ns = pace->give * (sum_ns / count / pace->depth -
						 (pace->cycle_ns - pace->pause_ns));
		source->responses += count;
		source->responses_ns += sum_ns;
	}
	return fmax(pace->pause_ns - source->given_ns, 0);
}

static void pause_source(struct source *source)
{
	u64 now_ns = sim_job_elapsed_ns(source->sim, source->job);
	const struct pace *pace = &source->pace;

	if (source->tunings_left)
		tune(source, now_ns);
	if (pace->kind == PACE_RATE)
		source->due_ns += pace->burst * pace->pause_ns;
	else if (pace->burst > 1)
		source->due_ns = now_ns + burst_pause_ns(source, now_ns);
	else	/* Each place in the queue is a thread; the more think, the sooner one ends. */
		source->due_ns = now_ns + give_way(source) * pace->depth /
					  (pace->depth - sim_job_in_flight(source->job));
}

static int next(void *context, struct arrival *arrival, struct sim_error *err)
{
	struct source *source = context;

	take(source, next_voice(source), arrival);
	source->due_ns += source->pace.gap_ns;
	if (++source->in_burst == source->pace.burst) {
		source->in_burst = 0;
		pause_source(source);
	}
	arrival->time_ns = source->due_ns;
	arrival->timed = source->pace.kind == PACE_RATE;
	return 1;
}

static void add_voice(struct source *source, const struct stream *stream)
{
	source->requests[stream->op] += stream->requests;
	for (struct voice *v = source->voices; v < source->voices + source->nr_voices; v++) {
		if (v->stream.places == stream->places) {
			v->stream.requests += stream->requests;
			return;
		}
	}
	source->voices = sim_resize(source->voices, source->nr_voices + 1, sizeof(*source->voices));
	source->voices[source->nr_voices++] = (struct voice){ .stream = *stream };
}

/* Rates and depths add up, and pauses keep their share of the time. */
static struct pace joint_pace(const struct thread *threads, u32 count)
{
	struct pace joint = { .kind = threads->pace.kind };
	bool bounded = true;
	double rate = 0;

	for (u32 i = 0; i < count; i++)
		rate += 1 / threads[i].pace.cycle_ns;
	joint.cycle_ns = 1 / rate;
	for (u32 i = 0; i < count; i++) {
		const struct pace *pace = &threads[i].pace;
		double scale = joint.cycle_ns / pace->cycle_ns / count;

		joint.depth = min_t(u32, joint.depth + pace->depth, SPEC_MAX_DEPTH);
		joint.burst += pace->burst;
		joint.gap_ns += pace->gap_ns * scale;
		joint.pause_ns += pace->pause_ns * scale;
		joint.most_pause_ns += pace->most_pause_ns * scale;
		joint.give += pace->give / count;
		bounded &= pace->depth > 0;
	}
	if (!bounded)
		joint.depth = 0;
	if (joint.burst == count)
		joint.burst = 1;
	return joint;
}

/*
 * May skipping draw this source's requests from a sample? If so, a rate loses its pauses.
 * Not if it is slow, or writes in bursts: the drive uses those pauses, and a sample has none.
 */
static bool is_sampled(struct source *source)
{
	struct pace *pace = &source->pace;

	if (pace->kind == PACE_WAITS)
		return pace->pause_ns < SLOW_NS;
	if (pace->cycle_ns > SLOW_NS ||
	    (pace->burst > 1 && source->requests[SIM_WRITE] > source->requests[SIM_READ]))
		return false;
	pace->gap_ns = pace->cycle_ns;
	pace->pause_ns = 0;
	return true;
}

static void add_source(struct source *source, const struct thread *threads, u32 count,
		       struct sim *sim, u64 runtime_ns)
{
	const struct pace *pace = &source->pace;
	struct job_spec spec;

	source->pace = joint_pace(threads, count);
	for (const struct thread *t = threads; t < threads + count; t++)
		for (const struct stream *s = t->streams; s < t->streams + t->nr_streams; s++)
			add_voice(source, s);

	spec_init(&spec);
	snprintf(spec.name, sizeof(spec.name), "the watched load");
	spec.tenant = threads->seen.requests->tenant;
	spec.synchronous = false;
	spec.iodepth = pace->depth ?: rdssd_model_config(sim->model)->queue_depth;
	spec.runtime_ns = runtime_ns;
	source->sim = sim;
	source->job = sim_add_source(sim, &spec, &(struct job_source){
		.next = next, .draw = is_sampled(source) ? draw : NULL, .context = source,
	});
	source->least_pause_ns = pace->pause_ns;
	if (pace->burst > 1 && pace->most_pause_ns > pace->pause_ns + pace->cycle_ns / 100)
		source->tunings_left = TUNINGS;

	/* Threads that are alike must not march in step. */
	source->random = sim_job_seed(source->job);
	source->due_ns = sim_random_unit(&source->random) * pace->gap_ns;
	for (struct voice *v = source->voices; v < source->voices + source->nr_voices; v++) {
		v->turn = sim_random_unit(&source->random) / v->stream.requests;
		v->draws = sim_random(&source->random);
		if (v->stream.places)
			v->position = sim_random_below(&source->random, v->stream.places->count);
	}
}

int load_start(struct app_load *load, struct sim *sim, u64 runtime_ns)
{
	bool exact = sim->exact;
	double tuning_ns = 0;
	int ret;

	load->nr_sources = 0;
	load->sources = sim_zalloc(load->nr_threads, sizeof(*load->sources));
	for_each_group(load, g) {
		u32 each = g->nr_threads > MOST_APART ? g->nr_threads : 1;

		for (u32 first = 0; first < g->nr_threads; first += each) {
			struct source *s = &load->sources[load->nr_sources++];

			s->scale = &load->scale;
			add_source(s, g->threads + first, each, sim, runtime_ns);
			tuning_ns = fmax(tuning_ns,
					 s->tunings_left * s->pace.burst * s->pace.cycle_ns);
		}
	}
	sim->exact = true;
	tuning_ns = fmin(tuning_ns, min(load->history->seen.span_ns, runtime_ns / 2));
	ret = sim_run_to(sim, sim_now(sim) + tuning_ns);
	sim->exact = exact;
	for (u32 i = 0; i < load->nr_sources; i++)
		load->sources[i].tunings_left = 0;
	return ret;
}
