// SPDX-License-Identifier: GPL-2.0
/* Passing tables of fields, and the order of lists, through the codec. */
#include <linux/sched.h>

#include "saved/saved.h"

static u64 read_member(const void *at, u32 width)
{
	if (width < 4)
		return width == 1 ? *(const u8 *)at : *(const u16 *)at;
	return width == 4 ? *(const u32 *)at : *(const u64 *)at;
}

static void write_member(void *at, u32 width, u64 value)
{
	if (width == 1)
		*(u8 *)at = (u8)value;
	else if (width == 2)
		*(u16 *)at = (u16)value;
	else if (width == 4)
		*(u32 *)at = (u32)value;
	else
		*(u64 *)at = value;
}

static u64 highest(const struct rdssd_geometry *geo, const struct rdssd_field *field)
{
	const u32 counts[] = {
		[RDSSD_STRIPE_INDEX] = geo->stripes,
		[RDSSD_COLUMN_INDEX] = geo->stripe_blocks,
		[RDSSD_WORDLINE_INDEX] = geo->wordlines,
		[RDSSD_UNIT_INDEX] = geo->user_units,
	};

	if (field->index)
		return counts[field->index] - 1;
	return field->most ?: U64_MAX >> (64 - 8 * field->width + field->is_signed);
}

/* A signed number is stored as its two's complement in 64 bits. */
static void pass_member(struct rdssd_codec *io, const struct rdssd_field *field, void *at, u64 most)
{
	u64 sign = field->is_signed ? BIT_ULL(8 * field->width - 1) : 0;
	u64 value = (read_member(at, field->width) ^ sign) - sign;
	u64 below_zero = field->index ? 0 : most + !field->most;

	value = rdssd_pass(io, value, sign ? U64_MAX : most);
	if (io->loading && rdssd_require(io, !sign || value <= most || -value <= below_zero,
					 "%s is out of range with %lld", io->name, (s64)value))
		write_member(at, field->width, value);
}

void rdssd_pass_fields(struct rdssd_codec *io, const char *prefix, const struct rdssd_field *fields,
		       void *first, size_t stride, u32 count)
{
	const struct rdssd_field *field;
	u32 i, j;

	for (field = fields; field && field->name; field++) {
		u64 most = highest(&io->m->geo, field);
		u8 *member = (u8 *)first + field->offset;

		if (!rdssd_record_open(io, false, "%s.%s", prefix, field->name))
			continue;
		for (i = 0; i < count; i++) {
			for (j = 0; j < field->count; j++)
				pass_member(io, field, member + i * stride + j * field->width,
					    most);
			if (i % 4096 == 0)
				cond_resched();
		}
		rdssd_record_close(io);
	}
}

/* Count the stripes on @order's lists, and write their indexes down if @io is given. */
static u32 walk_lists(struct rdssd_codec *io, const struct rdssd_order *order)
{
	const struct list_head *head, *link;
	const u8 *first = (const u8 *)order->links;
	u32 count = 0;

	for (head = order->heads; head < order->heads + order->nr_heads; head++) {
		for (link = head->next; link != head; link = link->next, count++)
			if (io)
				rdssd_pass(io, ((const u8 *)link - first) / order->stride, 0);
		cond_resched();
	}
	return count;
}

void rdssd_pass_order(struct rdssd_codec *io, const struct rdssd_order *order)
{
	struct rdssd_model *m = io->m;
	u32 count;

	if (!rdssd_record_open(io, false, "%s", order->name))
		return;
	count = rdssd_pass(io, walk_lists(NULL, order), m->geo.stripes);
	if (!io->loading)
		walk_lists(io, order);
	while (io->loading && count--) {
		u32 index = rdssd_pass(io, 0, m->geo.stripes - 1);

		rdssd_require(io, order->append(m, &m->ftl.stripes[index]),
			      "stripe %u does not belong in %s", index, order->name);
		cond_resched();
	}
	rdssd_record_close(io);
}
