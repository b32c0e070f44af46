// SPDX-License-Identifier: GPL-2.0
/*
 * Any bytes as a saved state, with the checksum made right. They are refused with a
 * message, or make a drive that took only the memory it asked for, and that loads
 * again when saved. The "tamper" of model_fuzz.c goes on to use such drives.
 */
#include "../model/records.h"
#include "fuzz.h"

#define MOST_BYTES	(4 << 20)

static int reserve(void *reserved, u64 bytes, struct rdssd_error *err)
{
	*(u64 *)reserved += bytes;
	return *(u64 *)reserved > MOST_BYTES ? rdssd_fail(err, -ENOMEM, "too large") : 0;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct rdssd_state state = { memcpy(malloc(size), data, size), size };
	u64 reserved = 0;
	struct rdssd_loading how = { .reserve = reserve, .context = &reserved };
	struct rdssd_error err = {};
	struct rdssd_model *m;

	if (size >= RDSSD_STATE_HEADER_BYTES)
		reseal(&state);
	if (rdssd_state_load(&state, &how, &m, &err)) {
		require_message(err.text);
	} else {
		require(rdssd_model_bytes(m) == reserved);
		free(state.bytes);
		require(!rdssd_state_save(m, false, &state, &err));
		rdssd_model_destroy(m);
		require_at(!rdssd_state_load(&state, NULL, &m, &err), __FILE__, __LINE__, err.text);
		rdssd_model_destroy(m);
	}
	free(state.bytes);
	return 0;
}
