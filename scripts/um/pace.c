// SPDX-License-Identifier: GPL-2.0
/*
 * Built into user-mode Linux, for its virtual clock. That skips idle time, so a drive would
 * age by days for each second that a person spends at the prompt. With the boot argument
 * "pace.on", it never runs faster than the host's clock, which the parameter "host_ns" shows.
 */
#include <linux/hrtimer.h>
#include <linux/init.h>
#include <linux/moduleparam.h>
#include <linux/time-internal.h>
#include <os.h>
#include <skas.h>

#include <clock.h>

#define STEP_NS		(10 * NSEC_PER_MSEC)
#define HOST_READ_NS	(10 * NSEC_PER_USEC)

/* Of the host's C library. It stops the whole machine. */
int usleep(unsigned int us);

static bool on;
module_param(on, bool, 0444);

static int show_host_ns(char *text, const struct kernel_param *param)
{
	return sprintf(text, "%lld\n", os_nsecs());
}

module_param_call(host_ns, NULL, show_host_ns, NULL, 0444);

static s64 lent_ns, until_ns;

/* Before a process runs: see clock.h. With interrupts off, reading the clock costs nothing. */
void clock_lend(void)
{
	struct lent_clock *clock = PAGE_TAIL(clock, current_stub_stack());
	unsigned long flags;

	if (time_travel_mode != TT_MODE_INFCPU)
		return;
	local_irq_save(flags);
	lent_ns = ktime_get_ns();
	until_ns = lent_ns + time_travel_quiet_ns();
	*clock = (struct lent_clock){ lent_ns, until_ns, ktime_mono_to_real(0) };
	local_irq_restore(flags);
}

/* When it has stopped. It can write anything to its copy. */
void clock_take_back(void)
{
	struct lent_clock *clock = PAGE_TAIL(clock, current_stub_stack());
	s64 now_ns = min(clock->now_ns, until_ns - 1);

	if (time_travel_mode == TT_MODE_INFCPU && now_ns > lent_ns)
		time_travel_ndelay(now_ns - lent_ns);
}

/*
 * A program that is short of memory reads its own code from the host again and again. If that took
 * no time, the writeback that would free memory could never end.
 */
void clock_charge_host_read(void)
{
	if (time_travel_mode == TT_MODE_INFCPU)
		time_travel_ndelay(HOST_READ_NS);
}

static enum hrtimer_restart await_host(struct hrtimer *timer)
{
	static s64 due_ns;
	s64 now_ns;

	while ((now_ns = os_nsecs()) < due_ns)
		usleep(DIV_ROUND_UP(due_ns - now_ns, NSEC_PER_USEC));
	due_ns = now_ns + STEP_NS;
	hrtimer_forward_now(timer, STEP_NS);
	return HRTIMER_RESTART;
}

static int __init pace_init(void)
{
	static struct hrtimer timer;

	hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	timer.function = await_host;
	if (on)
		hrtimer_start(&timer, STEP_NS, HRTIMER_MODE_REL);
	return 0;
}
late_initcall(pace_init);
