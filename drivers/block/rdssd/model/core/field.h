/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a saved state holds of a struct: a table of fields, ended by an empty row.
 * A field is an integer or bool member, or an array of them. The file knows it by
 * its name alone, so the struct is free to change; a name keeps its meaning for
 * ever. A member that the file lacks stays as it is in a new drive.
 *
 * A file is not trusted. The loader refuses a value beyond the field's bounds, and
 * whoever owns the struct must be safe with any values within them.
 */
#ifndef _RDSSD_FIELD_H
#define _RDSSD_FIELD_H

#include <linux/types.h>

/* Counts and times stay below this, so that they can go on growing and be added up. */
#define RDSSD_FIELD_MAX		((1ULL << 62) - 1)

enum rdssd_index {
	RDSSD_NO_INDEX,
	RDSSD_STRIPE_INDEX,
	RDSSD_COLUMN_INDEX,
	RDSSD_WORDLINE_INDEX,
	RDSSD_UNIT_INDEX,
};

/**
 * struct rdssd_field - one row of such a table
 * @name: lower case, digits and '_'
 * @offset: of the member
 * @width: of the member or of its elements: 1, 2, 4 or 8 bytes
 * @count: its elements, or 1
 * @is_signed: it may be as low as minus @most
 * @most: its highest value, or 0 for whatever it can hold
 * @index: or it is below the drive's number of these
 */
struct rdssd_field {
	const char *name;
	u32 offset, width, count;
	bool is_signed;
	u64 most;
	enum rdssd_index index;
};

#define rdssd_member(type, member...)	(((type *)0)->member)

/* @element is the member itself, or its first element. */
#define RDSSD_FIELD_AT(text, at, whole, element, ...) {					\
	.name = text, .offset = at, .width = sizeof(element),				\
	.count = sizeof(whole) / (sizeof(element)),					\
	.is_signed = (typeof(element))-1 < 1, __VA_ARGS__				\
}

/* Rows for a member and an array. Add ".most = N" or ".index = RDSSD_STRIPE_INDEX" to bound one. */
#define RDSSD_FIELD(name, type, member, ...)						\
	RDSSD_FIELD_AT(name, offsetof(type, member), rdssd_member(type, member),	\
		       rdssd_member(type, member), __VA_ARGS__)
#define RDSSD_FIELDS(name, type, array, ...)						\
	RDSSD_FIELD_AT(name, offsetof(type, array), rdssd_member(type, array),		\
		       *rdssd_member(type, array), __VA_ARGS__)
/* The row for a bool. */
#define RDSSD_FLAG(text, type, member) \
	{ .name = text, .offset = offsetof(type, member), .width = 1, .count = 1, .most = 1 }

#endif
