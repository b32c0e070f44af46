/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: a host program is preempted anyway. */
#ifndef _SHIM_SCHED_H
#define _SHIM_SCHED_H

static inline void cond_resched(void)
{
}

#endif
