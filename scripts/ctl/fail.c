// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "ctl.h"

static void (*undo_first)(void);
static int only_status;

void on_failure(void (*undo)(void))
{
	undo_first = undo;
}

void fail_with(int status)
{
	only_status = status;
}

void say(const char *format, ...)
{
	va_list args;

	fflush(stdout);
	va_start(args, format);
	vwarnx(format, args);
	va_end(args);
}

void die(enum ctl_status status, const char *format, ...)
{
	void (*undo)(void) = undo_first;
	int cause = errno;
	va_list args;

	undo_first = NULL;
	if (undo)
		undo();
	fflush(stdout);
	errno = cause;
	va_start(args, format);
	verrx(only_status ?: status, format, args);
}

void die_errno(const char *format, ...)
{
	int cause = errno;
	bool denied = cause == EACCES || cause == EPERM;
	char text[2 * PATH_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	die(denied ? CTL_DENIED : CTL_FAILED, "%s: %s%s", text, strerror(cause),
	    denied && geteuid() ? "; run this as root" : "");
}

void *must(void *memory)
{
	if (!memory)
		die(CTL_FAILED, "out of memory");
	return memory;
}

char *text_of(const char *format, ...)
{
	va_list args;
	char *text;
	int len;

	va_start(args, format);
	len = vasprintf(&text, format, args);
	va_end(args);
	return must(len < 0 ? NULL : text);
}
