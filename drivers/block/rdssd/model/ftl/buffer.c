// SPDX-License-Identifier: GPL-2.0
/* The write buffer, which the host's stream shares with a policy's own: see ftl.h. */
#include "ftl/ftl.h"

/* Stream @i of those that share the write buffer, or NULL past the last. */
static struct rdssd_stream *sharer(struct rdssd_ftl *ftl, u32 i)
{
	if (i > ftl->own.busy)
		return NULL;
	return &ftl->streams[i ? RDSSD_STREAM_OWN + i - 1 : RDSSD_STREAM_HOST];
}

/* A stream has more of its data in flash: free the buffer up to the oldest unit that is not. */
void rdssd_buffer_release(struct rdssd_ftl *ftl)
{
	u64 oldest = ftl->buffer.placed;
	struct rdssd_stream *stream;
	u32 i;

	for (i = 0; (stream = sharer(ftl, i)); i++) {
		struct rdssd_flash_op *op = list_first_entry_or_null(&stream->programs,
								     struct rdssd_flash_op, order);

		if (op || stream->placed != stream->programmed)
			oldest = min(oldest, op ? op->sequence : stream->sequence);
	}
	ftl->buffer.programmed = oldest;
}

/* A few units that wait for more of their stream must not hold up the ring for the others. */
void rdssd_buffer_push_stragglers(struct rdssd_ftl *ftl)
{
	u64 half = ftl->cfg->write_buffer >> RDSSD_UNIT_SHIFT >> 1;
	struct rdssd_stream *stream;
	u32 i;

	for (i = 0; (stream = sharer(ftl, i)); i++) {
		u64 since = ftl->buffer.placed - stream->sequence;

		if (since >= half && since > rdssd_stream_tail(stream))
			rdssd_stream_flush(stream);
	}
}

/* Send everything in the write buffer to flash. False if that has to wait. */
bool rdssd_buffer_flush(struct rdssd_ftl *ftl)
{
	struct rdssd_stream *stream;
	u32 i;

	for (i = 0; (stream = sharer(ftl, i)); i++)
		if (!rdssd_stream_flush(stream))
			return false;
	return true;
}
