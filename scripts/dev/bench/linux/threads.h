/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Host stand-in: what pacer.c needs of a kernel, where threads are its CPUs.
 * The build includes this first, and leaves the headers that it replaces empty.
 * lock.c has the functions.
 */
#ifndef _SHIM_THREADS_H
#define _SHIM_THREADS_H

#include <linux/kernel.h>
#include <linux/time64.h>
#include <pthread.h>

#define _RDSSD_COMPAT_H
#define L1_CACHE_BYTES			64
#define ____cacheline_aligned_in_smp	__attribute((__aligned__(L1_CACHE_BYTES)))
#define KTIME_MAX			0x7fffffffffffffffULL

#define READ_ONCE(x)			__atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, value)		__atomic_store_n(&(x), value, __ATOMIC_RELAXED)
/* Also orders a store before a load. */
#define smp_mb()			__atomic_thread_fence(__ATOMIC_SEQ_CST)
#define pr_warn(...)			((void)sizeof(printf(__VA_ARGS__)))
#define lockdep_assert_held(lock)	((void)(lock))
#define trace_rdssd_request_enabled()	false
#define __acquires(...)
#define __releases(...)
#define in_hardirq()			true
#define is_idle_task(...)		false
#define single_task_running()		false
#define ns_to_ktime(ns)			(ns)

/* On x86, gcc's own prefetch would only share the line, where the kernel's takes it. */
#ifdef __x86_64__
#define prefetchw(address)		({ asm volatile("prefetchw %0" : : "m" (*(address))); })
#define cpu_relax()			__builtin_ia32_pause()
#else
#define prefetchw(address)		__builtin_prefetch(address, 1)
#define cpu_relax()			((void)0)
#endif

typedef int atomic_t;
#define atomic_set(v, value)		WRITE_ONCE(*(v), value)
#define atomic_read_acquire(v)		__atomic_load_n(v, __ATOMIC_ACQUIRE)
#define atomic_dec_and_test(v)		(!__atomic_sub_fetch(v, 1, __ATOMIC_SEQ_CST))

struct llist_node {
	struct llist_node *next;
};

struct llist_head {
	struct llist_node *first;
};

#define LLIST_HEAD(name)		struct llist_head name = { }
#define llist_empty(head)		(!READ_ONCE((head)->first))
#define llist_del_all(head)		__atomic_exchange_n(&(head)->first, NULL, __ATOMIC_SEQ_CST)

#define __llist_item(node, item, member) ({				\
	struct llist_node *__node = node;				\
	__node ? container_of(__node, typeof(*(item)), member) : NULL;	\
})

#define llist_for_each_entry(item, node, member)			\
	for (item = __llist_item(node, item, member); item;		\
	     item = __llist_item((item)->member.next, item, member))

#define llist_for_each_entry_safe(item, later, node, member)		\
	for (item = __llist_item(node, item, member);			\
	     (item) && (later = __llist_item((item)->member.next, item, member), true); \
	     item = later)

static inline void __llist_add(struct llist_node *node, struct llist_head *head)
{
	node->next = head->first;
	head->first = node;
}

static inline void llist_add_batch(struct llist_node *first, struct llist_node *last,
				   struct llist_head *head)
{
	struct llist_node *seen = READ_ONCE(head->first);

	do {
		last->next = seen;
	} while (!__atomic_compare_exchange_n(&head->first, &seen, first, true, __ATOMIC_SEQ_CST,
					      __ATOMIC_RELAXED));
}

typedef pthread_spinlock_t spinlock_t;
void spin_lock_irq(spinlock_t *lock);
void spin_unlock_irq(spinlock_t *lock);
#define spin_lock_irqsave(lock, flags)		((flags) = 0, spin_lock_irq(lock))
#define spin_unlock_irqrestore(lock, flags)	((void)(flags), spin_unlock_irq(lock))

enum hrtimer_restart { HRTIMER_NORESTART };

/* As in Linux, it moves to the CPU that starts it, unless it is running. */
struct hrtimer {
	enum hrtimer_restart (*function)(struct hrtimer *timer);
	pthread_spinlock_t lock;
	struct cpu *cpu;
	bool queued, running;
};

u64 ktime_get_ns(void);
void hrtimer_arm(struct hrtimer *timer, u64 expires_ns);
void hrtimer_try_to_cancel(struct hrtimer *timer);
#define hrtimer_setup(timer, fn, ...)	((timer)->function = (fn))
#define hrtimer_start(timer, ns, ...)	hrtimer_arm(timer, ns)
#define hrtimer_cancel(timer)		hrtimer_try_to_cancel(timer)
#define hrtimer_is_queued(timer)	READ_ONCE((timer)->queued)

struct work_struct {
	void (*function)(struct work_struct *work);
};

/* Parts of an engine that the pacer does not use. */
struct delayed_work { struct work_struct work; };
struct mutex { };

void queue_work(void *queue, struct work_struct *work);
#define INIT_WORK(work, fn)		((work)->function = (fn))
#define cancel_work_sync(work)		((void)(work))

#endif
