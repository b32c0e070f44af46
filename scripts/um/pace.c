// SPDX-License-Identifier: GPL-2.0
/*
 * Built into user-mode Linux. Its virtual clock skips idle time, so a drive would
 * age by days for each second that a person spends at the prompt. With the boot
 * argument "pace.on", that clock never runs faster than the host's.
 */
#include <linux/hrtimer.h>
#include <linux/init.h>
#include <linux/moduleparam.h>
#include <os.h>

#define STEP_NS		(10 * NSEC_PER_MSEC)

/* Of the host's C library. It stops the whole machine. */
int usleep(unsigned int us);

static bool on;
module_param(on, bool, 0444);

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
