/* SPDX-License-Identifier: GPL-2.0 */
/* What the fuzzers share. Each NAME_fuzz.c is one, and starts from corpus/NAME/. */
#ifndef _FUZZ_H
#define _FUZZ_H

#include <rdssd/model.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util.h"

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

/*
 * The model's fuzzer reads a script, so that what it finds is legible and
 * survives changes to the table of settings. A line is one of:
 *
 *   drive KEY=VALUE	a setting that the drive is created with
 *   set KEY=VALUE	a change while it runs
 *   COMMAND NUMBER...	see the table in model_fuzz.c; numbers wrap into range
 */
#define SCRIPT_NUMBERS	4

struct script_host;

struct script_command {
	const char *name;
	void (*run)(struct script_host *host, const u64 *number);
	u64 most[SCRIPT_NUMBERS];	/* what is worth trying; 0 ends the list */
	enum rdssd_op op;		/* of the requests, if it makes any */
	bool fua;
};

extern const struct script_command script_commands[];
extern const u32 nr_script_commands;

#endif
