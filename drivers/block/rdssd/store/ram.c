// SPDX-License-Identifier: GPL-2.0
/*
 * The account of the RAM that all drives take, against ram_limit.
 *
 * "Used" is what they hold now. "Promised" is what they would hold if all were
 * full; it may exceed the limit, as with any thinly provisioned storage.
 *
 * New drives and new data must fit below the limit, less a margin. Map tables
 * are never refused, because admitted writes, discards and GC would wait for
 * ever. They use up the margin first, and once they pass the limit, even writes
 * that need no page are refused. Discards are the way out of that, and always
 * succeed. Once the tables have used up an overdraft, they take no new one.
 *
 * Whatever the limit, writes leave the machine a reserve. The kernel can neither
 * reclaim a drive's pages nor kill their owner, so it would stall without one.
 */
#include <linux/atomic.h>
#include <linux/jiffies.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <linux/swap.h>
#include <rdssd/model.h>

#include "store/store.h"

#define RDSSD_RAM_MIN_LIMIT	SZ_1M
/* The margin is 1/128 of the limit. */
#define RDSSD_RAM_MARGIN_SHIFT	7
#define RDSSD_RAM_OVERDRAFT	SZ_16M
#define RDSSD_RAM_MAX_RESERVE	SZ_128M
/* How long writes wait for a shortage of the machine's memory to pass. */
#define RDSSD_RAM_PATIENCE	HZ

static atomic64_t limit_bytes, used_bytes, promised_bytes;
/* When writes stop waiting, in jiffies; 0 if the last one found memory. */
static unsigned long give_up_at;
/* The last table came out of the machine's reserve. */
static bool tables_starve;

static u64 machine_bytes(void)
{
	return (u64)totalram_pages() << PAGE_SHIFT;
}

static bool machine_has_room(u64 bytes)
{
	u64 reserve = min_t(u64, machine_bytes() / 64, RDSSD_RAM_MAX_RESERVE);
	long anonymous = global_node_page_state(NR_ACTIVE_ANON) +
			 global_node_page_state(NR_INACTIVE_ANON);
	u64 pages = si_mem_available() + clamp(get_nr_swap_pages(), 0L, anonymous);

	return pages << PAGE_SHIFT >= reserve + bytes;
}

/* Default ram_limit to half the machine's RAM, unless a module parameter has set it. */
void rdssd_ram_init(void)
{
	if (!rdssd_ram_limit())
		atomic64_set(&limit_bytes, round_down(machine_bytes() / 2, SZ_1M));
}

int rdssd_ram_set_limit(const char *text)
{
	u64 least = max_t(u64, rdssd_ram_used(), RDSSD_RAM_MIN_LIMIT);
	u64 bytes;

	if (rdssd_parse_size(text, strlen(text), &bytes) ||
	    bytes < least || bytes > machine_bytes()) {
		pr_err("ram_limit is '%.*s'; it must be a size from %lluK to %lluK\n",
		       (int)min_t(size_t, strcspn(text, "\n"), 40), text,
		       DIV_ROUND_UP_ULL(least, SZ_1K), machine_bytes() / SZ_1K);
		return -EINVAL;
	}
	if (bytes > machine_bytes() / 4 * 3)
		pr_warn("ram_limit (%lluM) leaves the machine little of its %lluM, so writes may fail below the limit\n",
			bytes / SZ_1M, machine_bytes() / SZ_1M);
	atomic64_set(&limit_bytes, bytes);
	return 0;
}

u64 rdssd_ram_limit(void)
{
	return atomic64_read(&limit_bytes);
}

u64 rdssd_ram_used(void)
{
	return atomic64_read(&used_bytes);
}

static u64 limit_less_margin(void)
{
	u64 limit = rdssd_ram_limit();

	return limit - (limit >> RDSSD_RAM_MARGIN_SHIFT);
}

/* Charge @bytes if they fit. With none, say whether the map tables are within the limit. */
static bool try_charge(u64 bytes)
{
	s64 used = rdssd_ram_used();

	if (!bytes)
		return used <= rdssd_ram_limit();
	do {
		if (used + bytes > limit_less_margin())
			return false;
	} while (!atomic64_try_cmpxchg(&used_bytes, &used, used + bytes));
	return true;
}

/* Charge @bytes to a &struct rdssd_claim, or with none check for a signal: a loading's @reserve. */
int rdssd_ram_claim(void *claim, u64 bytes, struct rdssd_error *why)
{
	u64 *claimed = &((struct rdssd_claim *)claim)->bytes;
	u64 available;

	if (!bytes)
		return signal_pending(current) ? rdssd_fail(why, -EINTR, "interrupted") : 0;

	/* Asking the allocator for more than there is would wake the OOM killer. */
	available = (u64)si_mem_available() << PAGE_SHIFT;
	if (bytes > available || (*claimed && !machine_has_room(bytes)))
		return rdssd_fail(why, -ENOMEM,
				  "out of memory: the drive needs %lluK%s, and the machine has %lluK available",
				  bytes / SZ_1K, *claimed ? " more" : "", available / SZ_1K);
	if (!try_charge(bytes))
		return rdssd_fail(why, -ENOMEM,
				  "out of memory: the drive needs %lluK%s, and ram_limit is %lluK with %lluK in use",
				  bytes / SZ_1K, *claimed ? " more" : "", rdssd_ram_limit() / SZ_1K,
				  rdssd_ram_used() / SZ_1K);
	*claimed += bytes;
	return 0;
}

static int ask_machine(u64 bytes)
{
	unsigned long deadline = READ_ONCE(give_up_at);

	if (machine_has_room(bytes)) {
		if (deadline) {
			WRITE_ONCE(give_up_at, 0);
			WRITE_ONCE(tables_starve, false);
		}
		return 0;
	}
	if (!deadline)
		WRITE_ONCE(give_up_at, (jiffies + RDSSD_RAM_PATIENCE) | 1);
	return deadline && time_after(jiffies, deadline) ? -ENOSPC : -ENOMEM;
}

/*
 * Charge the @bytes that a write needs. Returns -EDQUOT at the limit. If the
 * machine is out of memory, returns -ENOMEM while that may pass, then -ENOSPC.
 */
int rdssd_ram_admit(u64 bytes)
{
	int err = bytes || READ_ONCE(tables_starve) ? ask_machine(bytes) : 0;

	return err ?: try_charge(bytes) ? 0 : -EDQUOT;
}

void rdssd_ram_charge_table(u64 bytes)
{
	WRITE_ONCE(tables_starve, !machine_has_room(0));
	rdssd_ram_charge(bytes);
}

bool rdssd_ram_overdrawn(void)
{
	return rdssd_ram_used() > rdssd_ram_limit() + RDSSD_RAM_OVERDRAFT;
}

void rdssd_ram_charge(u64 bytes)
{
	atomic64_add(bytes, &used_bytes);
}

void rdssd_ram_uncharge(u64 bytes)
{
	atomic64_sub(bytes, &used_bytes);
}

u64 rdssd_ram_promised(void)
{
	return atomic64_read(&promised_bytes);
}

u64 rdssd_ram_unpromised(void)
{
	u64 limit = limit_less_margin(), promised = rdssd_ram_promised();

	return limit - min(limit, promised);
}

/* Add @bytes to what is promised, even past the limit. Returns whether all promises can be kept. */
bool rdssd_ram_promise(u64 bytes)
{
	return atomic64_add_return(bytes, &promised_bytes) <= limit_less_margin();
}

void rdssd_ram_withdraw(u64 bytes)
{
	atomic64_sub(bytes, &promised_bytes);
}
