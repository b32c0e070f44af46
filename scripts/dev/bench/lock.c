// SPDX-License-Identifier: GPL-2.0
/*
 * bench-lock THREADS IN-FLIGHT READS [SETTINGS]: how long the model's lock is
 * held for a 4 KiB random read.
 *
 * The module's own pacer.c runs here, in real time. Each thread is a CPU that
 * submits reads one at a time, and takes its timer interrupts in between. It
 * fails if a read ends early or is lost, or if the model's invariants break.
 */
#include <err.h>
#include <stdlib.h>
#include <time.h>

#include "engine/engine.h"

#define MAX_THREADS	16
#define MAX_IN_FLIGHT	4096
/* No slice takes so long. The thread lost its CPU, as a kernel's holder cannot. */
#define PREEMPTED_NS	200000ULL
#define IDLE_PAUSES	8
#define CAPACITY	(8ULL << 30)

struct read {
	struct rdssd_cmd cmd;
	struct cpu *owner;
} ____cacheline_aligned_in_smp;

struct cpu {
	struct llist_head returned ____cacheline_aligned_in_smp;
	u64 expires_ns ____cacheline_aligned_in_smp;
	pthread_t thread;
	unsigned int seed;
	u64 depth, to_read;
	u64 locked_ns, held_ns, holds, preempted;
};

struct workqueue_struct *rdssd_wq;

static struct rdssd_engine engine;
static __thread struct cpu *this_cpu;
static struct work_struct *queued_work ____cacheline_aligned_in_smp;
static int busy_cpus;

u64 ktime_get_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

void spin_lock_irq(spinlock_t *lock)
{
	pthread_spin_lock(lock);
	this_cpu->locked_ns = ktime_get_ns();
}

void spin_unlock_irq(spinlock_t *lock)
{
	const struct rdssd_pacer *pacer = &engine.pacer;
	u64 held_ns = ktime_get_ns() - this_cpu->locked_ns;

	if ((pacer->inbox_open || pacer->nr_cmds) && pacer->due_ns == RDSSD_NEVER)
		errx(1, "reads may be waiting, but no slice is planned");
	pthread_spin_unlock(lock);

	this_cpu->holds++;
	this_cpu->preempted += held_ns > PREEMPTED_NS;
	this_cpu->held_ns += min(held_ns, PREEMPTED_NS);
}

void hrtimer_arm(struct hrtimer *timer, u64 expires_ns)
{
	pthread_spin_lock(&timer->lock);
	if (!timer->running && timer->cpu != this_cpu) {
		WRITE_ONCE(timer->cpu->expires_ns, RDSSD_NEVER);
		timer->cpu = this_cpu;
	}
	WRITE_ONCE(timer->cpu->expires_ns, expires_ns);
	WRITE_ONCE(timer->queued, expires_ns != RDSSD_NEVER);
	pthread_spin_unlock(&timer->lock);
}

void hrtimer_try_to_cancel(struct hrtimer *timer)
{
	hrtimer_arm(timer, RDSSD_NEVER);
}

void queue_work(void *queue, struct work_struct *work)
{
	WRITE_ONCE(queued_work, work);
}

static void run_timer(struct hrtimer *timer)
{
	u64 now_ns = ktime_get_ns();

	if (now_ns < READ_ONCE(this_cpu->expires_ns))
		return;

	pthread_spin_lock(&timer->lock);
	if (now_ns >= this_cpu->expires_ns) {
		WRITE_ONCE(this_cpu->expires_ns, RDSSD_NEVER);
		WRITE_ONCE(timer->queued, false);
		timer->running = true;
		pthread_spin_unlock(&timer->lock);
		timer->function(timer);
		pthread_spin_lock(&timer->lock);
		timer->running = false;
	}
	pthread_spin_unlock(&timer->lock);
}

static void take_interrupts(void)
{
	struct work_struct *work = READ_ONCE(queued_work);

	run_timer(&engine.pacer.timer);
	if (work && __atomic_exchange_n(&queued_work, NULL, __ATOMIC_SEQ_CST))
		work->function(work);
}

static void give_back(struct read *read)
{
	llist_add_batch(&read->cmd.node, &read->cmd.node, &read->owner->returned);
}

static void end_reads(struct llist_head *done)
{
	u64 now_ns = ktime_get_ns();
	struct read *read, *next;

	llist_for_each_entry_safe(read, next, done->first, cmd.node) {
		const struct rdssd_request *req = &read->cmd.req;

		if (req->status)
			errx(1, "a read failed with status %d", req->status);
		if (now_ns < read->cmd.start_ns + (req->done_ns - req->arrival_ns))
			errx(1, "a read ended before its modelled time");
		give_back(read);
	}
}

void rdssd_refill_check(struct rdssd_engine *unused)
{
	if (rdssd_model_tables_wanted(engine.model))
		errx(1, "the map has grown; with these settings, reads move data");
}

void rdssd_undo_buffered(struct rdssd_undo *undo, u64 sequence)
{
	errx(1, "a read has an undo record");
}

static void submit(struct rdssd_cmd *cmd)
{
	u64 unit = rand_r(&this_cpu->seed) % (CAPACITY >> RDSSD_UNIT_SHIFT);
	LLIST_HEAD(done);

	cmd->req.op = RDSSD_OP_READ;
	cmd->req.offset_bytes = unit << RDSSD_UNIT_SHIFT;
	cmd->req.length_bytes = RDSSD_UNIT_BYTES;
	rdssd_pacer_submit(&engine, cmd, &done);
	rdssd_pacer_copied(&engine, cmd, &done);
	if (!llist_empty(&done))
		end_reads(&done);
}

static void *run_cpu(void *arg)
{
	struct cpu *cpu = arg;
	struct read *read, *next;

	this_cpu = cpu;
	while (READ_ONCE(busy_cpus)) {
		take_interrupts();
		if (llist_empty(&cpu->returned)) {
			for (int i = 0; i < IDLE_PAUSES; i++)
				cpu_relax();
			continue;
		}
		llist_for_each_entry_safe(read, next, llist_del_all(&cpu->returned), cmd.node) {
			if (cpu->to_read) {
				cpu->to_read--;
				submit(&read->cmd);
				take_interrupts();
			} else if (!--cpu->depth) {
				__atomic_sub_fetch(&busy_cpus, 1, __ATOMIC_SEQ_CST);
			}
		}
	}
	return NULL;
}

static void create_drive(const char *settings)
{
	struct rdssd_options options = { };
	struct rdssd_config config;
	struct rdssd_error why;

	if (rdssd_options_parse(&options, "prefill=100", &why) ||
	    rdssd_options_parse(&options, settings, &why) ||
	    rdssd_config_resolve(&config, &options, CAPACITY, &why))
		errx(2, "%s", why.text);
	engine.model = rdssd_model_create(&config, NULL);
	if (!engine.model)
		errx(1, "out of memory");
	engine.cfg = rdssd_model_config(engine.model);
	engine.end = end_reads;
	pthread_spin_init(&engine.lock, PTHREAD_PROCESS_PRIVATE);
	pthread_spin_init(&engine.pacer.timer.lock, PTHREAD_PROCESS_PRIVATE);
	engine.pacer.timer.cpu = this_cpu;
	rdssd_pacer_init(&engine);
}

static void check_model(u64 reads)
{
	const u64 *counter = rdssd_model_stats(engine.model)->counter;
	struct rdssd_check check = { };
	struct rdssd_error why;
	int err;

	/* By chance a read may follow on the last, and find its page in the read buffer. */
	if (counter[RDSSD_HOST_READS] != reads || counter[RDSSD_NAND_PAGE_READS] < reads * 0.999)
		errx(1, "of %llu reads, the model completed %llu and sensed %llu", reads,
		     counter[RDSSD_HOST_READS], counter[RDSSD_NAND_PAGE_READS]);
	do {
		err = rdssd_model_check(engine.model, &check, &why);
	} while (err == -EAGAIN);
	if (err)
		errx(1, "%s", why.text);
}

static u64 number(const char *what, const char *text, u64 least, u64 most)
{
	char *end;
	u64 value = strtoull(text, &end, 10);

	if (*end || value < least || value > most)
		errx(2, "%s is '%s'; it must be from %llu to %llu", what, text, least, most);
	return value;
}

int main(int argc, char **argv)
{
	static struct read reads[MAX_IN_FLIGHT];
	static struct cpu cpus[MAX_THREADS];
	u64 threads, in_flight, total, elapsed_ns, held_ns = 0, holds = 0, preempted = 0, i;

	if (argc != 4 && argc != 5)
		errx(2, "expected THREADS IN-FLIGHT READS [SETTINGS]");
	threads = number("THREADS", argv[1], 1, MAX_THREADS);
	in_flight = number("IN-FLIGHT", argv[2], threads, MAX_IN_FLIGHT);
	total = number("READS", argv[3], threads, U32_MAX) / threads * threads;

	this_cpu = &cpus[0];
	create_drive(argc == 5 ? argv[4] : "");
	for (i = 0; i < in_flight; i++) {
		reads[i].owner = &cpus[i % threads];
		reads[i].owner->depth++;
		give_back(&reads[i]);
	}
	for (i = 0; i < threads; i++) {
		cpus[i].seed = i + 1;
		cpus[i].to_read = total / threads;
		cpus[i].expires_ns = RDSSD_NEVER;
	}

	rdssd_pacer_retime(&engine);
	busy_cpus = threads;
	elapsed_ns = ktime_get_ns();
	for (i = 0; i < threads; i++)
		if (pthread_create(&cpus[i].thread, NULL, run_cpu, &cpus[i]))
			errx(1, "cannot start a thread");
	for (i = 0; i < threads; i++) {
		pthread_join(cpus[i].thread, NULL);
		held_ns += cpus[i].held_ns;
		holds += cpus[i].holds;
		preempted += cpus[i].preempted;
	}
	elapsed_ns = ktime_get_ns() - elapsed_ns;

	check_model(total);
	printf("%llu ns and %.2f holds for each of %llu reads, at %llu IOPS; ", held_ns / total,
	       (double)holds / total, total, total * NSEC_PER_SEC / elapsed_ns);
	printf("threads: %llu; holds cut to %llu ns: %llu\n", threads, PREEMPTED_NS, preempted);
	rdssd_model_destroy(engine.model);
	return 0;
}
