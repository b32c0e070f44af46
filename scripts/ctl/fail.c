// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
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

static void print(const char *format, va_list args, const char *cause, const char *cure)
{
	fflush(stdout);
	fputs("rdssdctl: ", stderr);
	vfprintf(stderr, format, args);
	fprintf(stderr, "%s%s%s\n", *cause ? ": " : "", cause, cure);
}

static void run_undo(void)
{
	void (*undo)(void) = undo_first;

	undo_first = NULL;
	if (undo)
		undo();
}

void say(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print(format, args, "", "");
	va_end(args);
}

void die(enum ctl_status status, const char *format, ...)
{
	va_list args;

	run_undo();
	va_start(args, format);
	print(format, args, "", "");
	va_end(args);
	exit(only_status ?: status);
}

void die_errno(const char *format, ...)
{
	int cause = errno;
	bool denied = cause == EACCES || cause == EPERM;
	va_list args;

	run_undo();
	va_start(args, format);
	print(format, args, strerror(cause), denied && geteuid() ? "; run this as root" : "");
	va_end(args);
	exit(only_status ?: denied ? CTL_DENIED : CTL_FAILED);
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
