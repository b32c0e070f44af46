// SPDX-License-Identifier: GPL-2.0
#include <endian.h>
#include <linux/crc32.h>
#include <stdlib.h>
#include <string.h>

#include "records.h"

void reseal(const struct rdssd_state *state)
{
	u64 size = htole64(state->size);
	u32 crc;

	memcpy(state->bytes + 16, &size, sizeof(size));
	crc = htole32(~crc32_le(~0U, state->bytes + 12, state->size - 12));
	memcpy(state->bytes + 8, &crc, sizeof(crc));
}

bool next_record(const struct rdssd_state *state, struct record *record)
{
	u8 *at = record->end ?: state->bytes + 32;
	u64 size;

	*record = (struct record){ .start = at, .payload = at, .end = at };
	if (at == state->bytes + state->size)
		return false;
	memcpy(record->name, at + 1, *at);
	memcpy(&size, at + *at + 2, sizeof(size));
	record->payload = at + *at + 2 + sizeof(size);
	record->end = record->payload + le64toh(size);
	return true;
}

/* One that is not there is empty, and at the end. */
static struct record find(const struct rdssd_state *state, const char *name)
{
	struct record record = {};

	while (next_record(state, &record) && strcmp(record.name, name))
		;
	return record;
}

void put_record(struct rdssd_state *state, const char *name, bool needed, const void *payload,
		size_t size)
{
	struct record old = find(state, name);
	u8 *bytes = malloc(state->size + strlen(name) + 10 + size);
	u8 *to = mempcpy(bytes, state->bytes, old.start - state->bytes);
	u64 length = htole64(size);

	if (payload) {
		*to++ = strlen(name);
		to = mempcpy(to, name, strlen(name));
		*to++ = needed;
		to = mempcpy(mempcpy(to, &length, sizeof(length)), payload, size);
	}
	to = mempcpy(to, old.end, state->bytes + state->size - old.end);
	free(state->bytes);
	*state = (struct rdssd_state){ bytes, to - bytes };
	reseal(state);
}

static u64 get_varint(u8 **at)
{
	u64 low = *(*at)++;

	return low < 128 ? low : low - 128 + 128 * get_varint(at);
}

static u8 *put_varint(u8 *to, u64 number)
{
	*to = number % 128 + (number < 128 ? 0 : 128);
	return number < 128 ? to + 1 : put_varint(to + 1, number / 128);
}

u64 *get_numbers(const struct rdssd_state *state, const char *name, size_t *count)
{
	struct record record = find(state, name);
	u64 *numbers = NULL, number = 0, previous = 0;
	bool may_repeat = false;
	size_t room = 0;

	for (*count = 0; record.payload < record.end;) {
		u64 code = get_varint(&record.payload), times = 1;

		may_repeat = !may_repeat || code != previous;
		previous = code;
		if (!may_repeat)
			times += get_varint(&record.payload);
		if (*count + times > room) {
			room = 2 * (*count + times);
			numbers = realloc(numbers, room * sizeof(*numbers));
		}
		while (times--) {
			number += code % 2 ? ~(code / 2) : code / 2;
			numbers[(*count)++] = number;
		}
	}
	return numbers;
}

/* Less tightly than the model would: a step is repeated only once at a time. */
void put_numbers(struct rdssd_state *state, const char *name, const u64 *numbers, size_t count)
{
	u8 *payload = malloc(11 * count + 1), *to = payload;
	bool may_repeat = false;
	u64 previous = 0;

	for (size_t i = 0; i < count; i++) {
		u64 step = numbers[i] - (i ? numbers[i - 1] : 0);

		to = put_varint(to, (s64)step < 0 ? 2 * ~step + 1 : 2 * step);
		may_repeat = !may_repeat || step != previous;
		previous = step;
		if (!may_repeat)
			*to++ = 0;
	}
	put_record(state, name, false, payload, to - payload);
	free(payload);
}
