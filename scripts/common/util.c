// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "util.h"

int sim_fail(struct sim_error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(err->text, sizeof(err->text), format, args);
	va_end(args);
	return -EINVAL;
}

int sim_prefix(struct sim_error *err, const char *format, ...)
{
	struct sim_error cause = *err, prefix;
	va_list args;

	va_start(args, format);
	vsnprintf(prefix.text, sizeof(prefix.text), format, args);
	va_end(args);
	return sim_fail(err, "%s: %s", prefix.text, cause.text);
}

void sim_warn(const char *format, ...)
{
	va_list args;

	fprintf(stderr, "%s: warning: ", program_invocation_short_name);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
}

u64 wall_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SIM_SEC + now.tv_nsec;
}

void *sim_must(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

void *sim_zalloc(size_t count, size_t size)
{
	return sim_must(calloc(count ?: 1, size));
}

void *sim_resize(void *old, size_t count, size_t size)
{
	return sim_must(reallocarray(old, count ?: 1, size));
}
