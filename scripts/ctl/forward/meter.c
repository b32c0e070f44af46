// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "load.h"

#define TERMINAL_NS	(250 * SIM_MSEC)
#define LOG_NS		(5 * SIM_SEC)
#define CLEAR_LINE	"\r\033[K"

static u64 began_ns, next_ns;

void meter_show(const char *doing, u64 done_ns, u64 all_ns)
{
	u64 now_ns = wall_ns();
	bool terminal;

	if (now_ns < next_ns)
		return;
	terminal = isatty(STDERR_FILENO);
	began_ns = began_ns ?: now_ns;
	next_ns = now_ns + (terminal ? TERMINAL_NS : LOG_NS);
	done_ns = min(done_ns, all_ns);
	fflush(stdout);
	fprintf(stderr, "%s%s: %.0f of %g s, %.0f%%", terminal ? CLEAR_LINE : "", doing,
		(double)done_ns / SIM_SEC, (double)all_ns / SIM_SEC, 100.0 * done_ns / all_ns);
	if (now_ns > began_ns && done_ns > all_ns / 100)
		fprintf(stderr, ", about %.0f s to go",
			(double)(now_ns - began_ns) / SIM_SEC * (all_ns - done_ns) / done_ns);
	if (!terminal)
		fputc('\n', stderr);
}

void meter_end(void)
{
	if (began_ns && isatty(STDERR_FILENO))
		fputs(CLEAR_LINE, stderr);
	began_ns = 0;
	next_ns = 0;
}
