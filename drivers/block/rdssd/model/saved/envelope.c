// SPDX-License-Identifier: GPL-2.0
/* What stands around a state's records: the header with its checksum, and the frames of data. */
#include <linux/crc32.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "saved/saved.h"

/* Offsets in the header. No version moves them, so a newer file can be told from a damaged one. */
enum { MAGIC_AT = 0, CHECKSUM_AT = 8, VERSION_AT = 12, SIZE_AT = 16, FLAGS_AT = 24 };

#define MAGIC		"RDSSDSAV"
#define FLAG_DATA	BIT_ULL(0)
#define CHECKSUM_SLICE	BIT(20)

void rdssd_put_le(u8 *to, u64 value, u32 bytes)
{
	for (; bytes; bytes--, value >>= 8)
		*to++ = value & 0xff;
}

u64 rdssd_get_le(const u8 *from, u32 bytes)
{
	u64 value = 0;

	while (bytes)
		value = value << 8 | from[--bytes];
	return value;
}

/* Continue the CRC-32 @crc over @bytes. */
static u32 checksum(u32 crc, const u8 *bytes, size_t count)
{
	while (count) {
		size_t slice = min_t(size_t, count, CHECKSUM_SLICE);

		crc = ~crc32_le(~crc, bytes, slice);
		bytes += slice;
		count -= slice;
		cond_resched();
	}
	return crc;
}

static u32 checksum_of(const struct rdssd_state *state)
{
	return checksum(0, state->bytes + VERSION_AT, state->size - VERSION_AT);
}

void rdssd_envelope_seal(const struct rdssd_state *state, bool with_data)
{
	memcpy(state->bytes + MAGIC_AT, MAGIC, strlen(MAGIC));
	rdssd_put_le(state->bytes + VERSION_AT, RDSSD_STATE_VERSION, 4);
	rdssd_put_le(state->bytes + SIZE_AT, state->size, 8);
	rdssd_put_le(state->bytes + FLAGS_AT, with_data ? FLAG_DATA : 0, 8);
	rdssd_put_le(state->bytes + CHECKSUM_AT, checksum_of(state), 4);
}

int rdssd_state_size(const u8 *header, size_t count, u64 *size, struct rdssd_error *err)
{
	if (!count)
		return rdssd_fail(err, -EINVAL, "not a saved drive: it is empty");
	if (memcmp(header + MAGIC_AT, MAGIC, min_t(size_t, count, strlen(MAGIC))))
		return rdssd_fail(err, -EINVAL, "not a saved drive: it does not begin with " MAGIC);
	if (count < RDSSD_STATE_HEADER_BYTES)
		return rdssd_fail(err, -EINVAL, "the state is cut off within its header");
	*size = rdssd_get_le(header + SIZE_AT, 8);
	if (*size < RDSSD_STATE_HEADER_BYTES || *size > RDSSD_MAX_STATE_BYTES)
		return rdssd_fail(err, -EINVAL, RDSSD_DAMAGED "it gives its size as %llu", *size);
	return 0;
}

int rdssd_envelope_check(const struct rdssd_state *state, struct rdssd_error *err)
{
	u64 size, version;
	int error = rdssd_state_size(state->bytes, state->size, &size, err);

	if (error)
		return error;
	if (size != state->size)
		return rdssd_fail(err, -EINVAL, "the state is %s: it has %zu bytes, not %llu",
				  size > state->size ? "cut off" : "too long", state->size, size);
	if (checksum_of(state) != rdssd_state_checksum(state))
		return rdssd_fail(err, -EINVAL, RDSSD_DAMAGED "its checksum is wrong");
	version = rdssd_get_le(state->bytes + VERSION_AT, 4);
	if (version != RDSSD_STATE_VERSION)
		return rdssd_fail(err, -EINVAL,
				  "the state is of version %llu, and this release reads version %d; use a newer rdssd",
				  version, RDSSD_STATE_VERSION);
	if (rdssd_get_le(state->bytes + FLAGS_AT, 8) & ~FLAG_DATA)
		return rdssd_fail(err, -EINVAL,
				  "the state has flags that this release does not know; use a newer rdssd");
	return 0;
}

bool rdssd_state_has_data(const struct rdssd_state *state)
{
	return state->bytes[FLAGS_AT] & FLAG_DATA;
}

u32 rdssd_state_checksum(const struct rdssd_state *state)
{
	return rdssd_get_le(state->bytes + CHECKSUM_AT, 4);
}

static void extend_chain(const struct rdssd_frame *frame, u32 *chain)
{
	*chain = checksum(checksum(*chain, frame->unit, sizeof(frame->unit)), frame->bytes,
			  sizeof(frame->bytes));
}

void rdssd_frame_seal(struct rdssd_frame *frame, u32 unit, u32 *chain)
{
	rdssd_put_le(frame->unit, unit, sizeof(frame->unit));
	extend_chain(frame, chain);
	rdssd_put_le(frame->checksum, *chain, sizeof(frame->checksum));
}

int rdssd_frame_check(const struct rdssd_frame *frame, const struct rdssd_config *cfg, u32 *unit,
		      u32 *chain, struct rdssd_error *err)
{
	*unit = rdssd_get_le(frame->unit, sizeof(frame->unit));
	extend_chain(frame, chain);
	if (*chain != rdssd_get_le(frame->checksum, sizeof(frame->checksum)))
		return rdssd_fail(err, -EINVAL, "the saved data is damaged: a checksum is wrong");
	if (*unit != RDSSD_LAST_FRAME && *unit >= cfg->capacity >> RDSSD_UNIT_SHIFT)
		return rdssd_fail(err, -EINVAL,
				  "the saved data is damaged: it lies beyond the drive");
	return 0;
}
