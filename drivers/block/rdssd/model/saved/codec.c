// SPDX-License-Identifier: GPL-2.0
/*
 * Named records, and the columns of numbers that most of them hold. A column has
 * the step from each number to the next, and a step that comes twice is followed by
 * how often it comes again. So whatever is constant or counts up takes a few bytes.
 */
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/vmalloc.h>

#include "saved/saved.h"

#define MAX_RECORDS		16384
#define FIRST_ROOM		65536
#define RECORD_NEEDED		1
#define LENGTH_BYTES		8
#define MAX_VARINT_BYTES	10

void rdssd_refuse(struct rdssd_codec *io, const char *format, ...)
{
	va_list args;

	if (io->error)
		return;
	io->error = -EINVAL;
	va_start(args, format);
	vsnprintf(io->err->text, sizeof(io->err->text), format, args);
	va_end(args);
}

/* Ask the loader's caller for @bytes, or just whether to go on. */
bool rdssd_reserve(struct rdssd_codec *io, u64 bytes)
{
	cond_resched();
	if (!io->error && io->how && io->how->reserve)
		io->error = io->how->reserve(io->how->context, bytes, io->err);
	return !io->error;
}

/* See to it that the pool of tables is not low. */
bool rdssd_reserve_tables(struct rdssd_codec *io)
{
	u32 wanted = rdssd_model_tables_wanted(io->m);

	if (wanted && rdssd_reserve(io, (u64)wanted * RDSSD_TABLE_BYTES) &&
	    rdssd_pool_fill(&io->m->ftl.tables))
		io->error = rdssd_fail(io->err, -ENOMEM, "out of memory for the drive's maps");
	return !io->error;
}

static bool grow(struct rdssd_codec *io)
{
	size_t room = max_t(size_t, 2 * io->room, FIRST_ROOM);
	u8 *bytes = room > io->room ?
		    __vmalloc(room, GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL) : NULL;

	if (!bytes) {
		io->error = rdssd_fail(io->err, -ENOMEM, "out of memory for a state of over %zuK",
				       io->room >> 10);
		return false;
	}
	if (io->out.size)
		memcpy(bytes, io->out.bytes, io->out.size);
	kvfree(io->out.bytes);
	io->out.bytes = bytes;
	io->room = room;
	return true;
}

static bool has_room(struct rdssd_codec *io, size_t count)
{
	return !io->error && (io->room - io->out.size >= count || grow(io));
}

/* Append @count bytes to the state: at most a few hundred, so that one doubling makes room. */
void rdssd_codec_put(struct rdssd_codec *io, const void *bytes, size_t count)
{
	if (!has_room(io, count))
		return;
	memcpy(io->out.bytes + io->out.size, bytes, count);
	io->out.size += count;
}

/* Whether @text is short and printable, as names and values must be for a message to quote them. */
bool rdssd_is_word(const u8 *text, size_t count)
{
	size_t i = 0;

	while (i < min_t(size_t, count, RDSSD_NAME_BYTES - 1) && text[i] > ' ' && text[i] <= '~')
		i++;
	return i && i == count;
}

/* Parse the record at @at. Returns where the next begins, or NULL if this one makes no sense. */
static const u8 *parse_record(const u8 *at, const u8 *end, struct rdssd_record *record)
{
	size_t head_bytes = 1 + at[0] + 1 + LENGTH_BYTES;
	u64 length;

	if (end - at < head_bytes || !rdssd_is_word(at + 1, at[0]))
		return NULL;
	length = rdssd_get_le(at + head_bytes - LENGTH_BYTES, LENGTH_BYTES);
	if (length > end - at - head_bytes)
		return NULL;
	*record = (struct rdssd_record){
		.name = at + 1,
		.name_bytes = at[0],
		.needed = at[1 + at[0]] & RECORD_NEEDED,
		.payload = at + head_bytes,
		.end = at + head_bytes + length,
	};
	return record->end;
}

/* Check the envelope and find the records. The caller frees io->records. */
void rdssd_codec_index(struct rdssd_codec *io, const struct rdssd_state *state)
{
	const u8 *at, *end;
	struct rdssd_record record;
	u32 i;

	io->error = rdssd_envelope_check(state, io->err);
	if (io->error)
		return;
	end = state->bytes + state->size;
	for (at = state->bytes + RDSSD_STATE_HEADER_BYTES; at != end; io->nr_records++) {
		at = parse_record(at, end, &record);
		if (!rdssd_require(io, at && io->nr_records < MAX_RECORDS,
				   "record %u makes no sense", io->nr_records + 1))
			return;
	}
	io->records = kvcalloc(io->nr_records + 1, sizeof(record), GFP_KERNEL);
	if (!io->records)
		io->error = rdssd_fail(io->err, -ENOMEM, "out of memory");
	at = state->bytes + RDSSD_STATE_HEADER_BYTES;
	for (i = 0; io->records && i < io->nr_records; i++)
		at = parse_record(at, end, &io->records[i]);
}

static bool starts_with(const struct rdssd_record *record, const char *text, size_t length)
{
	return record->name_bytes >= length && !memcmp(record->name, text, length);
}

/* Refuse a state that needs a record, beginning with @prefix, that the loader has not taken. */
void rdssd_codec_check_unknown(struct rdssd_codec *io, const char *prefix)
{
	u32 i;

	for (i = 0; !io->error && i < io->nr_records; i++) {
		const struct rdssd_record *record = &io->records[i];

		if (record->needed && !record->taken && starts_with(record, prefix, strlen(prefix)))
			rdssd_refuse(io,
				     "the state needs %.*s, which this release does not know; use a newer rdssd",
				     record->name_bytes, record->name);
	}
}

static bool find_record(struct rdssd_codec *io, size_t length)
{
	struct rdssd_record *record;

	for (record = io->records; record < io->records + io->nr_records; record++) {
		if (record->name_bytes != length || !starts_with(record, io->name, length))
			continue;
		record->taken = true;
		io->at = record->payload;
		io->end = record->end;
		return true;
	}
	return false;
}

/* Begin to write or read the named record. False after an error or if the file lacks it. */
bool rdssd_record_open(struct rdssd_codec *io, bool needed, const char *format, ...)
{
	u8 length, tail[1 + LENGTH_BYTES] = { needed ? RECORD_NEEDED : 0 };
	va_list args;

	if (!rdssd_reserve(io, 0))
		return false;
	va_start(args, format);
	vsnprintf(io->name, sizeof(io->name), format, args);
	va_end(args);
	length = strlen(io->name);
	io->value = 0;
	io->repeats = 0;
	io->step_is_new = false;
	if (io->loading)
		return find_record(io, length);

	rdssd_codec_put(io, &length, 1);
	rdssd_codec_put(io, io->name, length);
	rdssd_codec_put(io, tail, sizeof(tail));
	io->payload_start = io->out.size;
	return !io->error;
}

static void put_varint(struct rdssd_codec *io, u64 number)
{
	u8 *to;

	if (!has_room(io, MAX_VARINT_BYTES))
		return;
	for (to = io->out.bytes + io->out.size; number > 0x7f; number >>= 7)
		*to++ = (number & 0x7f) | 0x80;
	*to++ = number;
	io->out.size = to - io->out.bytes;
}

static void flush_steps(struct rdssd_codec *io)
{
	/* The sign goes into the lowest bit, so that a small step down is a small number too. */
	u64 zigzag = io->step << 1 ^ -(io->step >> 63);

	if (io->repeats)
		put_varint(io, zigzag);
	if (io->repeats > 1) {
		put_varint(io, zigzag);
		put_varint(io, io->repeats - 2);
	}
	io->repeats = 0;
}

static void put_steps(struct rdssd_codec *io, u64 step, u32 count)
{
	if (step != io->step)
		flush_steps(io);
	io->step = step;
	io->repeats += count;
	io->value += step * count;
}

void rdssd_put_run(struct rdssd_codec *io, u64 first, u64 step, u32 count)
{
	put_steps(io, first - io->value, 1);
	if (count > 1)
		put_steps(io, step, count - 1);
}

void rdssd_record_close(struct rdssd_codec *io)
{
	if (io->loading) {
		rdssd_require(io, io->at == io->end && !io->repeats, "%s is too long", io->name);
		return;
	}
	flush_steps(io);
	if (!io->error)
		rdssd_put_le(io->out.bytes + io->payload_start - LENGTH_BYTES,
			     io->out.size - io->payload_start, LENGTH_BYTES);
}

static u64 get_varint(struct rdssd_codec *io)
{
	u64 number = 0;
	u32 shift;

	for (shift = 0; io->at < io->end && shift < 64; shift += 7) {
		number |= (u64)(*io->at & 0x7f) << shift;
		if (!(*io->at++ & 0x80))
			return number;
	}
	rdssd_refuse(io, RDSSD_DAMAGED "%s is too short", io->name);
	return 0;
}

/* Read a column's next number. *@count shrinks to how many, from it on, lie io->step apart. */
u64 rdssd_get_run(struct rdssd_codec *io, u32 *count)
{
	u64 first;

	if (!io->repeats && !io->error) {
		u64 zigzag = get_varint(io), step = zigzag >> 1 ^ -(zigzag & 1);
		bool again = io->step_is_new && step == io->step;

		io->repeats = 1 + (again ? min(get_varint(io), RDSSD_FIELD_MAX) : 0);
		io->step = step;
		io->step_is_new = !again;
	}
	if (io->error)
		return 0;
	*count = min_t(u64, *count, io->repeats);
	io->repeats -= *count;
	first = io->value + io->step;
	io->value += io->step * *count;
	return first;
}

/* When saving, write @value and return it. When loading, return the next number, at most @most. */
u64 rdssd_pass(struct rdssd_codec *io, u64 value, u64 most)
{
	u32 one = 1;

	if (!io->loading) {
		put_steps(io, value - io->value, 1);
		return value;
	}
	value = rdssd_get_run(io, &one);
	return rdssd_require(io, value <= most, "%s has %llu, and at most %llu is possible",
			     io->name, value, most) ? value : 0;
}

/* Save or load a record of one number. If the file has no such record, @value is returned. */
u64 rdssd_pass_one(struct rdssd_codec *io, const char *name, u64 value, u64 most)
{
	if (rdssd_record_open(io, false, "%s", name)) {
		value = rdssd_pass(io, value, most);
		rdssd_record_close(io);
	}
	return value;
}
