// SPDX-License-Identifier: GPL-2.0
/*
 * The scheduler of a die. Each tenant's operations wait in three lanes, and
 * the choice among them is made only when the die comes free. Without
 * isolation, everything belongs to tenant 0. With it, a die serves the waiting
 * tenant that has had the least of its time.
 *
 * A tenant's time is shared by two debts. Internal work that runs for t at a
 * share of s percent leaves the host owed t * (100 - s) / s, and yields until
 * that is paid. Host programs owe host reads in the same way, by write_share. A
 * debt is not carried while the other side has nothing to run. A host read that
 * is owed time suspends a program or erase.
 */
#include "nand/nand.h"

/* How far down the lane a read looks for others to share its sense with. */
#define GATHER_DEPTH	12

static struct rdssd_flash_op *first_op(const struct list_head *list)
{
	return list_empty(list) ? NULL : list_first_entry(list, struct rdssd_flash_op, link);
}

static struct rdssd_flash_op *suspended_op(const struct rdssd_die *die, u32 tenant)
{
	return die->suspended && die->suspended->tenant == tenant ? die->suspended : NULL;
}

static bool lane_waits(const struct rdssd_die *die, enum rdssd_lane lane)
{
	const struct rdssd_flash_op *suspended = suspended_op(die, die->tenant);

	return !list_empty(&die->queues[die->tenant].lanes[lane]) ||
	       (suspended && suspended->lane == lane);
}

static void pay(s64 *owed_ns, s64 ns, bool debtor_waits)
{
	*owed_ns -= ns;
	if (!debtor_waits && *owed_ns < 0)
		*owed_ns = 0;
}

/* What work that has run for @ns at @share percent owes the other side. */
static s64 due_ns(u64 ns, u32 share)
{
	return div_u64(ns * (100 - share), share);
}

/* Charge the die's time until @end_ns to the tenant and the lane of its running batch. */
static __always_inline void charge(struct rdssd_nand *nand, struct rdssd_die *die, u64 end_ns)
{
	struct rdssd_tenant_info *tenant = &nand->core->tenants[die->tenant];
	struct rdssd_queue *queue = &die->queues[die->tenant];
	s64 ns = end_ns - die->started_ns;

	queue->served_ns += ns;
	if (die->lane == RDSSD_LANE_INTERNAL) {
		die->internal_ns += ns;
		tenant->internal_ns += ns;
		queue->host_owed_ns += due_ns(ns, die->share);
		return;
	}
	die->host_ns += ns;
	tenant->host_ns += ns;
	pay(&queue->host_owed_ns, ns, lane_waits(die, RDSSD_LANE_INTERNAL));
	if (die->lane == RDSSD_LANE_WRITE)
		queue->reads_owed_ns += due_ns(ns, die->share);
	else
		pay(&queue->reads_owed_ns, ns, lane_waits(die, RDSSD_LANE_WRITE));
}

/* A clock that runs while internal work keeps the host from this die. */
static u64 internal_clock_ns(const struct rdssd_nand *nand, const struct rdssd_die *die)
{
	u64 ns = die->internal_ns + nand->stalled_ns;

	if (die->busy && die->lane == RDSSD_LANE_INTERNAL && nand->core->now_ns > die->started_ns)
		ns += nand->core->now_ns - die->started_ns;
	if (nand->stalled == RDSSD_ALL_TENANTS)
		ns += nand->core->now_ns - nand->stall_began_ns;
	return ns;
}

static struct rdssd_flash_op *choose_lane(const struct rdssd_nand *nand, struct rdssd_die *die,
					  u32 tenant)
{
	struct rdssd_queue *queue = &die->queues[tenant];
	struct rdssd_flash_op *internal = first_op(&queue->lanes[RDSSD_LANE_INTERNAL]);
	struct rdssd_flash_op *read = NULL, *write = NULL;

	if (!(nand->stalled & BIT(tenant))) {
		read = first_op(&queue->lanes[RDSSD_LANE_READ]);
		write = first_op(&queue->lanes[RDSSD_LANE_WRITE]);
	}
	if (die->suspended) {
		/* Only reads can run in the middle of a program or erase. */
		struct rdssd_flash_op *own = suspended_op(die, tenant);

		internal = own && own->lane == RDSSD_LANE_INTERNAL ? own : NULL;
		write = internal ? NULL : own;
	}

	if (internal && (queue->host_owed_ns <= 0 || (!read && !write))) {
		queue->host_owed_ns = min_t(s64, queue->host_owed_ns, 0);
		return internal;
	}
	if (write && (queue->reads_owed_ns <= 0 || !read)) {
		queue->reads_owed_ns = min_t(s64, queue->reads_owed_ns, 0);
		return write;
	}
	return read;
}

/* Which of @tenants, at least one, the die has served least. */
static u32 least_served(const struct rdssd_die *die, u32 tenants)
{
	u32 best = __ffs(tenants);

	while ((tenants &= tenants - 1))
		if (die->queues[__ffs(tenants)].served_ns < die->queues[best].served_ns)
			best = __ffs(tenants);
	return best;
}

static struct rdssd_flash_op *choose(const struct rdssd_nand *nand, struct rdssd_die *die)
{
	u32 tenants = die->waiting | (die->suspended ? BIT(die->suspended->tenant) : 0);

	while (tenants) {
		u32 tenant = tenants == 1 ? 0 : least_served(die, tenants);
		struct rdssd_flash_op *op = choose_lane(nand, die, tenant);

		if (op) {
			die->fair_ns = max(die->fair_ns, die->queues[tenant].served_ns);
			return op;
		}
		tenants &= ~BIT(tenant);
	}
	return NULL;
}

static __always_inline void join_batch(const struct rdssd_nand *nand, struct rdssd_die *die,
				       struct rdssd_flash_op *op)
{
	list_move_tail(&op->link, &die->batch);
	if (!--die->queues[op->tenant].queued)
		die->waiting &= ~BIT(op->tenant);
	op->internal_ns = min(internal_clock_ns(nand, die) - op->internal_ns,
			      die->started_ns - op->queued_ns);
}

/* Reads on other planes share the sense: at the same row, or any if planes are independent. */
static void gather_reads(const struct rdssd_nand *nand, struct rdssd_die *die,
			 const struct rdssd_flash_op *first)
{
	u32 taken = first->planes, all = BIT(nand->geo.planes) - 1, looked = 0;
	struct rdssd_flash_op *op, *later;

	list_for_each_entry_safe(op, later, &die->queues[first->tenant].lanes[RDSSD_LANE_READ],
				 link) {
		if (taken == all || looked++ == GATHER_DEPTH)
			return;
		if (op->planes & taken || (op->row != first->row && !nand->cfg->independent_planes))
			continue;
		taken |= op->planes;
		join_batch(nand, die, op);
	}
}

/* The time of a program in @sb, or of the map for NULL. Fewer bits a cell take fewer pulses. */
static u32 program_ns(const struct rdssd_nand *nand, const struct rdssd_superblock *sb)
{
	const struct rdssd_config *cfg = nand->cfg;
	u32 bits = sb ? sb->bits : 1;

	if (bits == 1 && cfg->bits_per_cell > 1 && cfg->slc_program_ns)
		return cfg->slc_program_ns;
	return (u32)cfg->program_ns * bits / (u32)cfg->bits_per_cell;
}

/* Start @op, and return the time of the die's next event. */
static u64 start(struct rdssd_nand *nand, struct rdssd_die *die, struct rdssd_flash_op *op)
{
	if (op == die->suspended) {
		die->suspended = NULL;
		list_add(&op->link, &die->batch);
		return die->array_ns + op->left_ns;
	}

	join_batch(nand, die, op);
	switch (op->kind) {
	case RDSSD_FLASH_READ:
		if (op->lane == RDSSD_LANE_READ && die->waiting)
			gather_reads(nand, die, op);
		return rdssd_sense_start(nand, die);
	case RDSSD_FLASH_SCAN:
		return die->started_ns +
		       (op->steps + 1ULL) * rdssd_sense_ns(nand, op->sb, op->row);
	case RDSSD_FLASH_PROGRAM:
		die->array_ns = rdssd_book(die->channel_free_ns, max(die->started_ns, op->ready_ns),
					   rdssd_transfer_ns(nand, op->units));
		return die->array_ns + program_ns(nand, op->sb);
	default:
		return die->started_ns + nand->cfg->erase_ns;
	}
}

static __always_inline void set_event(struct rdssd_nand *nand, struct rdssd_die *die, u64 time_ns)
{
	rdssd_assert(time_ns >= nand->core->now_ns);
	die->end_ns = time_ns;
	rdssd_event_tree_set(&nand->events, die - nand->dies, time_ns);
}

static __always_inline void rest(struct rdssd_nand *nand, struct rdssd_die *die)
{
	die->busy = false;
	set_event(nand, die, RDSSD_NEVER);
}

static __always_inline void occupy(const struct rdssd_nand *nand, struct rdssd_die *die,
				   const struct rdssd_flash_op *op)
{
	die->busy = true;
	die->lane = op->lane;
	die->tenant = op->tenant;
	die->share = op->share;
	die->started_ns = max(nand->core->now_ns, die->free_ns);
	die->array_ns = die->started_ns;
}

static void dispatch(struct rdssd_nand *nand, struct rdssd_die *die)
{
	struct rdssd_flash_op *op = choose(nand, die);

	if (!op) {
		rest(nand, die);
		return;
	}
	occupy(nand, die, op);
	set_event(nand, die, start(nand, die, op));
}

/* What dispatch() would do for a host read that has a die to itself. */
static void read_at_once(struct rdssd_nand *nand, struct rdssd_die *die, struct rdssd_flash_op *op)
{
	die->fair_ns = die->queues[op->tenant].served_ns;
	occupy(nand, die, op);
	op->internal_ns = 0;
	list_add(&op->link, &die->batch);
	set_event(nand, die, rdssd_sense_start(nand, die));
}

/* Whether a read of @tenant is owed time by a program or erase that has run for @ran_ns. */
static bool read_is_owed(const struct rdssd_die *die, u32 tenant, u64 ran_ns)
{
	const struct rdssd_queue *queue = &die->queues[die->tenant];

	if (tenant != die->tenant)
		return die->queues[tenant].served_ns < queue->served_ns + ran_ns;
	if (die->lane == RDSSD_LANE_INTERNAL)
		return queue->host_owed_ns + due_ns(ran_ns, die->share) > 0;
	return queue->reads_owed_ns + due_ns(ran_ns, die->share) > 0;
}

/* A host read has arrived at a busy die: suspend its program or erase, if the read is owed time. */
static void try_suspend(struct rdssd_nand *nand, struct rdssd_die *die, u32 tenant)
{
	struct rdssd_flash_op *op = first_op(&die->batch);
	u64 at_ns = max(nand->core->now_ns, die->array_ns);
	u32 step_ns = nand->cfg->suspend_step_ns;

	/* A die finishes the pulses that it has begun, and verifies them, before it can stop. */
	if (step_ns)
		at_ns += step_ns - (u32)(at_ns - die->array_ns) % step_ns;
	if (!op || op->kind < RDSSD_FLASH_PROGRAM || op->suspends >= nand->cfg->max_suspends ||
	    (die->lane == RDSSD_LANE_WRITE && !nand->cfg->suspend_writes) ||
	    nand->stalled & BIT(tenant) || at_ns + nand->cfg->suspend_ns >= die->end_ns ||
	    !read_is_owed(die, tenant, at_ns - die->started_ns))
		return;

	rdssd_count(nand->core, RDSSD_SUSPENSIONS, 1);
	op->suspends++;
	op->left_ns = die->end_ns - at_ns;
	list_del(&op->link);
	die->suspended = op;
	die->free_ns = at_ns + nand->cfg->suspend_ns;
	charge(nand, die, die->free_ns);
	dispatch(nand, die);
}

void rdssd_nand_submit(struct rdssd_nand *nand, struct rdssd_flash_op *op)
{
	struct rdssd_die *die = &nand->dies[op->die];
	struct rdssd_queue *queue = &die->queues[op->tenant];

	rdssd_assert(op->lane == RDSSD_LANE_READ || op->share);
	op->suspends = 0;
	op->queued_ns = nand->core->now_ns;
	/* A tenant earns nothing by staying away. */
	queue->served_ns = max(queue->served_ns, die->fair_ns);
	if (op->lane == RDSSD_LANE_READ && !die->busy && !die->waiting && !die->suspended &&
	    !nand->stalled) {
		read_at_once(nand, die, op);
		return;
	}

	if (unlikely(nand->tap) && op->lane != RDSSD_LANE_READ && nand->tap->take(nand->tap, op))
		return;
	if (op->lane == RDSSD_LANE_READ && op->units <= nand->geo.page_units && op->sb)
		rdssd_sense_prefetch(nand, op);
	op->internal_ns = internal_clock_ns(nand, die);
	list_add_tail(&op->link, &queue->lanes[op->lane]);
	queue->queued++;
	die->waiting |= BIT(op->tenant);
	if (!die->busy)
		dispatch(nand, die);
	else if (op->lane == RDSSD_LANE_READ && die->lane != RDSSD_LANE_READ)
		try_suspend(nand, die, op->tenant);
}

/* Handle a die's due event. The die stays busy while it calls back, so a callback may add work. */
void rdssd_nand_event(struct rdssd_nand *nand, u32 index)
{
	struct rdssd_die *die = &nand->dies[index];
	struct rdssd_flash_op *op = list_first_entry(&die->batch, struct rdssd_flash_op, link);

	rdssd_assert(die->busy && !list_empty(&die->batch));
	if (op->kind == RDSSD_FLASH_READ) {
		u64 next_ns = rdssd_sense_step(nand, die);

		if (next_ns != RDSSD_NEVER) {
			set_event(nand, die, next_ns);
			return;
		}
	} else {
		die->free_ns = nand->core->now_ns;
		list_del(&op->link);
		op->done(op);
	}
	charge(nand, die, die->free_ns);
	if (die->waiting || die->suspended)
		dispatch(nand, die);
	else
		rest(nand, die);
}

/* Let each idle die start whatever it may. */
void rdssd_nand_resume(struct rdssd_nand *nand)
{
	u32 i;

	for (i = 0; i < nand->geo.dies; i++)
		if (!nand->dies[i].busy)
			dispatch(nand, &nand->dies[i]);
}

/* From now on, no die starts a read or write of these @tenants. */
void rdssd_nand_stall(struct rdssd_nand *nand, u32 tenants)
{
	if (nand->stalled == tenants)
		return;
	if (nand->stalled == RDSSD_ALL_TENANTS)
		nand->stalled_ns += nand->core->now_ns - nand->stall_began_ns;
	nand->stall_began_ns = nand->core->now_ns;
	nand->stalled = tenants;
	rdssd_nand_resume(nand);
}
