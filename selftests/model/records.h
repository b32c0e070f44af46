/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Editing saved states, for the tests and the fuzzers. This follows
 * Documentation/saved-drives.rst, and shares only the CRC with the model.
 */
#ifndef _RECORDS_H
#define _RECORDS_H

#include <rdssd/state.h>

struct record {
	char name[256];
	u8 *start, *payload, *end;
};

/* Make the header's size and checksum right. */
void reseal(const struct rdssd_state *state);

/* Start with @record zeroed. False after the last. */
bool next_record(const struct rdssd_state *state, struct record *record);

/* Replace or add a record; or remove it, if @payload is NULL. */
void put_record(struct rdssd_state *state, const char *name, bool needed, const void *payload,
		size_t size);

/* A record's numbers, which the caller frees. */
u64 *get_numbers(const struct rdssd_state *state, const char *name, size_t *count);
void put_numbers(struct rdssd_state *state, const char *name, const u64 *numbers, size_t count);

#endif
