// SPDX-License-Identifier: GPL-2.0
/*
 * What a stretch does to the drive. It goes by slices. In each, the drive does its part of its own
 * work, and the flows make the requests that have come due: every write, and one read for many.
 */
#include "skipper.h"

/* A slice has about so many reads of whole rows, other reads, or writes of a flow. */
#define SLICE_ROWS	2
#define SLICE_READS	8
#define SLICE_WRITES	32
/* Whole passes are read once so many rows are due, and so many passes at most. */
#define PASS_ROWS	8.0
#define MOST_PASSES	65535
/* A read stands for this many, or in a long run for this part of all, as far as limits allow. */
#define LEAST_WEIGHT	16
#define RUN_DRAWS	3e5
/* A hot page shows the drive at once when to reclaim, so its reads may be so much coarser. */
#define HOT_WEIGHT	4
/* If writes need the drive's work so far ahead of its pace, the sample does not hold. */
#define MOST_AHEAD_NS	(50 * SIM_MSEC)
/* What drawing a read and going through a slice cost: see @spent in &struct warming. */
#define DRAW_COST	0.2
#define SLICE_COST	0.5

static u32 read_weight(const struct skipper *sk)
{
	double reads = expected_count(sk, RDSSD_NAND_PAGE_READS);
	u32 most = HOT_WEIGHT * warm_most_weight(sk->warming);

	for_each_flow(sk, f)
		if (f->op == SIM_READ && (f->job->source.next ||
					  pattern_hottest(f->job->pattern[SIM_READ]) < HOT_SHARE))
			most = warm_most_weight(sk->warming);
	return fmin(fmax(reads / RUN_DRAWS, LEAST_WEIGHT), most);
}

/* The flow's request, with this range. */
static struct rdssd_request *request(struct flow *f, u64 offset_bytes, u32 length_bytes)
{
	f->req.op = sim_model_op(f->op);
	f->req.tenant = f->job->spec.tenant;
	f->req.offset_bytes = offset_bytes;
	f->req.length_bytes = length_bytes;
	return &f->req;
}

/*
 * Where neighbours are read alike, a read is widened to a row of pages, going round the job's
 * range. That disturbs all blocks of a stripe equally, so that none reaches a limit by chance.
 */
static u64 read_row(struct skipper *sk, struct flow *f, u32 weight)
{
	const struct job_extent *extent = &f->job->extent;
	u64 row_units = rdssd_model_geometry(sk->sim->model)->row_units;
	u64 bytes = min(row_units * RDSSD_UNIT_BYTES, extent->size_bytes);
	u64 from = f->req.offset_bytes - extent->offset_bytes, first, reads;
	u32 units = DIV_ROUND_UP(f->req.length_bytes, RDSSD_UNIT_BYTES);

	from -= from % rdssd_model_config(sk->sim->model)->page_size;
	first = min(bytes, extent->size_bytes - from);
	reads = warm_read(sk->warming, request(f, extent->offset_bytes + from, first), units,
			  weight);
	return reads + warm_read(sk->warming, request(f, extent->offset_bytes, bytes - first),
				 units, weight);
}

/*
 * A reader in order brings the stripes of its range to a limit one after the other. So do these
 * offsets, which visit each stripe once in a round, and another row of it in the next round.
 */
static u64 next_in_round(struct flow *f, u64 stripe_bytes)
{
	f->round_bytes += stripe_bytes;
	while (f->round_bytes >= f->job->extent.size_bytes)
		f->round_bytes = sim_even_below(&f->phase, stripe_bytes);
	return f->round_bytes;
}

/* Make one of a flow's reads, out of the next @span_bytes if they are in order. */
static void draw_read(struct skipper *sk, struct flow *f, double request_pages, u64 span_bytes,
		      u32 weight)
{
	const struct job_extent *extent = &f->job->extent;
	const struct rdssd_geometry *geo = rdssd_model_geometry(sk->sim->model);
	u64 stripe_bytes = (u64)geo->stripe_units * RDSSD_UNIT_BYTES;
	u64 position_bytes = job_read_position(f->job);
	struct arrival arrival;
	enum job_heat heat = job_draw(f->job, SIM_READ, &arrival);

	if (position_bytes != U64_MAX && extent->size_bytes > 2 * stripe_bytes &&
	    (span_bytes >= extent->size_bytes || flow_passes(sk, f) >= RUN_PASSES))
		arrival.offset_bytes = extent->offset_bytes + next_in_round(f, stripe_bytes);
	else if (position_bytes != U64_MAX && span_bytes < extent->size_bytes)
		arrival.offset_bytes = extent->offset_bytes + (position_bytes +
				       sim_even_below(&f->phase, span_bytes)) % extent->size_bytes;
	warm_announce(sk->warming, request(f, arrival.offset_bytes, arrival.length_bytes), weight);
	sk->warming->spent += DRAW_COST;
	/* A request of more than a row needs no widening, and a row could not stand for it. */
	if (heat == READ_COLD && request_pages > geo->stripe_blocks)
		heat = READ_HOT;
	if (heat == READ_COLD) {
		f->unmade -= request_pages * weight;
		f->cold_reads += request_pages * weight;
		if (f->cold_reads > 0)
			f->cold_reads -= read_row(sk, f, weight);
		return;
	}
	/* Unwritten data takes no page read, but the loop has to end even if there is no other. */
	f->unmade -= fmax(heat == READ_HOT ? warm_read(sk->warming, &f->req, U32_MAX, weight) :
					     read_row(sk, f, weight), weight / 64.0);
}

/* Whether a flow's reads are made just as they come, so that blocks fall due in their order. */
static bool reads_in_order(const struct skipper *sk, const struct flow *f)
{
	return f->op == SIM_READ && sk->warming->careful && isinf(sk->cost_holds_ns) &&
	       job_read_position(f->job) != U64_MAX;
}

/* Read @bytes from where the job is, @times over. */
static void read_on(struct skipper *sk, struct flow *f, u64 bytes, u32 times)
{
	const struct job_extent *extent = &f->job->extent;
	u64 at = job_read_position(f->job), piece;

	warm_announce(sk->warming, request(f, extent->offset_bytes, f->request_bytes), times);
	for (; bytes; bytes -= piece, at = (at + piece) % extent->size_bytes) {
		piece = min_t(u64, min(bytes, extent->size_bytes - at), SIM_MAX_REQUEST_BYTES);
		warm_read(sk->warming, request(f, extent->offset_bytes + at, piece), U32_MAX,
			  times);
	}
}

/* Make the whole passes that are due, if they have @least_pages; or at 0, all that is due. */
static void read_passes(struct skipper *sk, struct flow *f, double request_pages,
			double least_pages)
{
	double pass_pages = f->job->extent.size_bytes / f->request_bytes * request_pages;
	u32 passes = fmin(fmax(f->unmade / pass_pages, 0), MOST_PASSES);
	double requests;

	if (!request_pages || f->unmade <= least_pages)
		return;
	if (passes)
		read_on(sk, f, f->job->extent.size_bytes, passes);
	f->unmade -= passes * pass_pages;
	requests = least_pages ? 0 : round(f->unmade / request_pages);
	if (requests)
		read_on(sk, f, requests * f->request_bytes, 1);
	f->unmade -= requests * request_pages;
}

/* This rounds as crediting does, so that as many are made. */
static bool write_is_due(const struct flow *f)
{
	return f->rate && f->unmade > 0 && f->unmade >= f->request_bytes / 2;
}

/* Writes are drawn a few at a time, so that the CPU fetches their entries of the map together. */
static bool make_writes(struct skipper *sk, struct flow *f)
{
	struct arrival writes[SLICE_WRITES], *write, *end;

	for (end = writes; end < writes + SLICE_WRITES && write_is_due(f); end++) {
		job_draw(f->job, f->op, end);
		f->unmade -= end->length_bytes ?: 1;
		warm_prefetch(sk->warming, end->offset_bytes);
	}
	for (write = writes; write < end; write++)
		if (!warm_write(sk->warming, request(f, write->offset_bytes, write->length_bytes)))
			return false;
	return true;
}

/* Make what @ns of a stretch of @span_ns bring. False if a write found no room. */
static bool make_requests(struct skipper *sk, struct flow *f, const struct totals *sample, u64 ns,
			  u64 span_ns, u32 weight)
{
	const struct flow_totals *t = FLOW(sk, sample, f);
	double request_pages = t->page_reads / (t->ios ?: 1);

	f->unmade += f->rate * ns * (f->op == SIM_READ ? request_pages : f->request_bytes);
	if (reads_in_order(sk, f)) {
		read_passes(sk, f, request_pages, !ns ? 0 : PASS_ROWS * weight *
			    rdssd_model_geometry(sk->sim->model)->stripe_blocks);
		return true;
	}
	while (f->op == SIM_READ && f->unmade > 0 && request_pages)
		draw_read(sk, f, request_pages, f->rate * f->request_bytes * span_ns + 1, weight);
	while (f->op != SIM_READ && write_is_due(f))
		if (!make_writes(sk, f))
			return false;
	return true;
}

/*
 * A slice makes all its writes at once, so its reads would find pauses between them that the jobs
 * never made, or miss those that they did. Draw the pause as often as @sample found each.
 */
static s64 draw_pause_ns(struct skipper *sk, const struct totals *sample)
{
	const struct pause_counts *pauses = &sample->write_pauses;
	u64 poll = sim_even_below(&sk->pause_phase, ceil(pauses->polls));
	s64 ns = 0;

	for (u32 i = 0; i < WARM_PAUSES && poll < pauses->found[i]; i++)
		ns = warm_awaited_pause_ns(sk->warming, i);
	return ns;
}

/* Make the requests of a slice of @ns. False if a write found no room. */
static bool make_slice(struct skipper *sk, const struct totals *sample, u64 ns, u64 span_ns,
		       u32 weight)
{
	bool holds = true, writes = false;

	for_each_flow(sk, f)
		writes |= f->op == SIM_WRITE && f->rate;
	for_each_flow(sk, f) {
		s64 shift_ns = writes && f->op == SIM_READ ?
			       draw_pause_ns(sk, sample) - warm_pause_ns(sk->warming) : 0;

		warm_lengthen_pause(sk->warming, shift_ns);
		holds &= make_requests(sk, f, sample, ns, span_ns, weight);
		warm_lengthen_pause(sk->warming, -shift_ns);
	}
	return holds;
}

/* Only the reads of @ns, for a lap. */
void stretch_read(struct skipper *sk, const struct totals *sample, u64 ns)
{
	for_each_flow(sk, f)
		if (f->op == SIM_READ && !job_is_unsampled(f->job))
			make_requests(sk, f, sample, ns, ns, read_weight(sk));
}

/* Let @ns pass for a source that is not sampled. Returns the time until its next request. */
static u64 run_source(struct skipper *sk, struct sim_job *job, u64 ns)
{
	struct sim *sim = sk->sim;
	struct sim_io *io = job->free_ios;
	enum job_step step;

	job->origin_ns -= ns;
	while ((step = job_next(job, io, sim->clock_ns, &sim->error)) == JOB_ISSUE) {
		struct rdssd_request req = io->req;

		req.op = sim_model_op(io->op);
		if (io->op == SIM_READ) {
			warm_announce(sk->warming, &req, 1);
			warm_read(sk->warming, &req, U32_MAX, 1);
		} else {
			warm_write(sk->warming, &req);
		}
		credit_host(sim, io->op, 1, req.length_bytes);
		job->results.op[io->op].ios++;
		job->results.op[io->op].bytes += req.length_bytes;
	}
	sim->failed |= step == JOB_FAIL;
	timer_arm(&sim->paces, &job->pace, step == JOB_SLEEP ? job->wake_ns : sim->clock_ns);
	return job->pace.due_ns - sim->clock_ns;
}

static u64 run_sources(struct skipper *sk, u64 ns)
{
	u64 next_ns = RDSSD_NEVER;

	for_each_flow(sk, f)
		if (job_is_unsampled(f->job) && (f == sk->flows || f->job != f[-1].job))
			next_ns = min(next_ns, run_source(sk, f->job, ns));
	return next_ns;
}

static double slice_ns(const struct skipper *sk, const struct totals *sample, u32 weight)
{
	const struct rdssd_geometry *geo = rdssd_model_geometry(sk->sim->model);
	double slices = 0;

	for_each_flow(sk, f) {
		bool rows = f->op == SIM_READ && !f->job->source.next && !job_is_skewed(f->job);

		if (f->op == SIM_READ)
			slices += FLOW(sk, sample, f)->page_reads / sample->ns / weight /
				  (rows ? SLICE_ROWS * geo->stripe_blocks : SLICE_READS);
		else if (f->op != SIM_FLUSH)
			slices += f->rate / SLICE_WRITES;
	}
	return fmax(sk->nr_flows / slices, SIM_USEC * sk->sim->time_scale);
}

static bool work_has_changed(const struct skipper *sk)
{
	struct activity now = warm_activity(sk->warming);

	return now.kind != sk->activity.kind || now.jobs != sk->activity.jobs || now.irregular;
}

/* Let the drive work at @pace for @ns. Returns how long that took, if the work ended sooner. */
static u64 work(struct skipper *sk, double pace, u64 ns)
{
	struct warming *w = sk->warming;

	w->work_ns = fmin(w->work_ns, sk->activity.working ? INFINITY : 0) + pace * ns;
	while (warm_work(w)) {
		if (work_has_changed(sk)) {
			ns = fmin(fmax(ns - w->work_ns / pace, 0), ns);
			w->work_ns = 0;
			break;
		}
	}
	return ns;
}

/* Returns how long it went on: @most_ns, unless the regime changed or the plan failed. */
u64 stretch_run(struct skipper *sk, const struct totals *sample, u64 most_ns)
{
	struct warming *w = sk->warming;
	double pace = sample->asked_ns / sample->ns;
	double map_reads = sample->counter[RDSSD_MAP_READS] / sample->ns, padding = 0;
	u64 scale = sk->sim->time_scale, done_ns = 0, source_ns = run_sources(sk, 0);
	u32 weight = read_weight(sk);
	double slice = slice_ns(sk, sample, weight);
	bool holds = true;

	w->padding = sample->counter[RDSSD_PADDING_WRITE_BYTES] /
		     (sample->counter[RDSSD_USER_WRITE_BYTES] ?: 1);
	w->merges = sample->counter[RDSSD_MERGED_WRITE_BYTES] /
		    (sample->counter[RDSSD_USER_WRITE_BYTES] ?: 1);
	w->flushes = w->padding || sample->counter[RDSSD_HOST_FLUSHES];
	/* A window may have seen only the small, flushed writes of a load that has bursts too. */
	for_each_flow(sk, f) {
		if (f->op != SIM_WRITE || !job_is_unsampled(f->job))
			continue;
		w->padding = 0;
		padding = sample->counter[RDSSD_PADDING_WRITE_BYTES] / RDSSD_UNIT_BYTES /
			  sample->ns;
	}
	while (done_ns < most_ns && holds && warm_timer_ns(w) && source_ns &&
	       !work_has_changed(sk)) {
		u64 ns = fmin(fmin(slice, (double)warm_timer_ns(w) * scale),
			      min(most_ns - done_ns, source_ns));

		ns = work(sk, pace, ns);
		warm_wait(w, ns / scale);
		w->padding_due += padding * ns;
		holds = make_slice(sk, sample, ns, most_ns, weight);
		source_ns = run_sources(sk, ns);
		if (map_reads)
			warm_read_map(w, dither(&sk->random, map_reads * ns));
		warm_settle(w);
		w->spent += SLICE_COST;
		holds &= !sk->activity.working ||
			 fabs(w->work_ns) <= pace * MOST_AHEAD_NS * scale + SIM_MSEC * 10;
		done_ns += ns;
	}
	for_each_flow(sk, f)
		if (reads_in_order(sk, f))
			make_requests(sk, f, sample, 0, most_ns, weight);
	warm_settle(w);
	warm_age(w, done_ns / scale);
	return done_ns;
}
