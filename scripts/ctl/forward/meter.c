// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <unistd.h>

#include "forward.h"

#define TERMINAL_NS	(250 * SIM_MSEC)
#define LOG_NS		(5 * SIM_SEC)
#define CLEAR_LINE	"\r\033[K"

static u64 began_ns, next_ns;
bool meter_off;

/* The clock of the person who waits. That of user-mode Linux may be virtual, and stand still. */
static u64 host_ns(void)
{
	struct attr_value value;

	return attr_try_read("/sys/module/pace/parameters", "host_ns", &value) ? wall_ns() :
	       strtoull(value.text, NULL, 10);
}

void meter_show(const char *doing, u64 done_ns, u64 all_ns)
{
	u64 now_ns = meter_off ? 0 : host_ns();
	bool terminal;

	if (now_ns <= next_ns)
		return;
	terminal = isatty(STDERR_FILENO);
	began_ns = began_ns ?: now_ns;
	next_ns = now_ns + (terminal ? TERMINAL_NS : LOG_NS);
	fflush(stdout);
	fprintf(stderr, "%s%s: ", terminal ? CLEAR_LINE : "", doing);
	if (all_ns)
		fprintf(stderr, "%.0f%%", 100.0 * min(done_ns, all_ns) / all_ns);
	else
		fprintf(stderr, "%.1f s", (double)done_ns / SIM_SEC);
	if (now_ns > began_ns && done_ns > all_ns / 100 && done_ns < all_ns)
		fprintf(stderr, ", about %.0f s to go",
			(double)(now_ns - began_ns) / SIM_SEC * (all_ns - done_ns) / done_ns);
	if (!terminal)
		fputc('\n', stderr);
	/* On a virtual clock, whoever passes the line on runs only once this process waits. */
	usleep(1);
}

void meter_end(void)
{
	if (began_ns && isatty(STDERR_FILENO))
		fputs(CLEAR_LINE, stderr);
	began_ns = 0;
	next_ns = 0;
}
