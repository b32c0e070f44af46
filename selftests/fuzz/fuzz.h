/* SPDX-License-Identifier: GPL-2.0 */
/* What the fuzzers share. Each NAME_fuzz.c is one, and starts from corpus/NAME/. */
#ifndef _FUZZ_H
#define _FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util.h"

/* libFuzzer's side. */
int LLVMFuzzerTestOneInput(const u8 *data, size_t size);
size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t max_size, unsigned int seed);

static inline void require_at(bool holds, const char *file, int line, const char *text)
{
	if (holds)
		return;
	fprintf(stderr, "%s:%d: not true: %s\n", file, line, text);
	abort();
}

#define require(condition)	require_at(condition, __FILE__, __LINE__, #condition)

static inline FILE *open_bytes(const u8 *data, size_t size)
{
	FILE *file = fmemopen((void *)data, size, "r");

	require(file);
	return file;
}

/* A refusal must say something, and on one line. */
static inline void require_message(const char *text)
{
	require(*text && !strchr(text, '\n'));
}

#endif
