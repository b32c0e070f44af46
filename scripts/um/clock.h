/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Built into user-mode Linux. A system call takes microseconds of the host's time there, and half
 * of a database's only read the clock. So while a process runs, the kernel lends it the virtual
 * clock (pace.c), which the vDSO reads and moves on as the kernel would, up to the next timer.
 */
#ifndef _UM_CLOCK_H
#define _UM_CLOCK_H

#include <linux/time.h>

/* What reading the clock costs, as in the kernel. */
#define CLOCK_READ_NS	256

/* The times are on CLOCK_MONOTONIC. On the real clock all stay 0, and nothing is lent. */
struct lent_clock {
	s64 now_ns, until_ns, real_offset_ns;
};

/* Put @object at the end of the page that has @address. */
#define PAGE_TAIL(object, address) \
	((typeof(object))(((unsigned long)(address) | 4095) + 1) - 1)

/* For the vDSO, whose page ends with the address of the process's struct lent_clock. */
static inline bool read_lent_clock(clockid_t id, long *seconds, long *fraction, long unit_ns)
{
	struct lent_clock *clock, **pointer;
	s64 ns;

	asm("lea 0(%%rip), %0" : "=r" (pointer));
	clock = *PAGE_TAIL(pointer, pointer);
	if (id != CLOCK_REALTIME && id != CLOCK_MONOTONIC)
		return false;
	/* One instruction, as the kernel may take the clock back between any two. */
	ns = __atomic_add_fetch(&clock->now_ns, CLOCK_READ_NS, __ATOMIC_SEQ_CST);
	if (ns >= clock->until_ns)
		return false;
	ns += id == CLOCK_REALTIME ? clock->real_offset_ns : 0;
	*seconds = ns / NSEC_PER_SEC;
	*fraction = ns % NSEC_PER_SEC / unit_ns;
	return true;
}

#endif
