// SPDX-License-Identifier: GPL-2.0
/* Single pages, for policies that move less than a block: which hold data, and which is worst. */
#include "ftl/ftl.h"

struct rdssd_page rdssd_page_at(const struct rdssd_ftl *ftl, const struct rdssd_stripe *stripe,
				u32 column, u32 row)
{
	return (struct rdssd_page){
		.stripe = &ftl->stripes[stripe->sb.index],
		.column = column,
		.row = row,
		.wordline = row / rdssd_wordline_rows(ftl->nand, &stripe->sb),
		.type = row % stripe->sb.bits,
	};
}

static u32 page_offset(const struct rdssd_ftl *ftl, u32 column, u32 row)
{
	return row * ftl->geo.row_units + column * ftl->geo.page_units;
}

static u32 valid_at(const struct rdssd_ftl *ftl, const struct rdssd_stripe *stripe, u32 offset)
{
	u32 units = 0;

	if (offset < stripe->sb.written)
		rdssd_map_valid_planes(ftl, rdssd_address(ftl, stripe, offset),
				       min(ftl->geo.page_units, stripe->sb.written - offset),
				       &units);
	return units;
}

/* How many of @page's units are valid. */
u32 rdssd_page_valid(const struct rdssd_ftl *ftl, const struct rdssd_page *page)
{
	return valid_at(ftl, page->stripe, page_offset(ftl, page->column, page->row));
}

/* Whether the page in @row, or a later one of its type and wordline, holds data or may yet. */
bool rdssd_type_matters(const struct rdssd_ftl *ftl, const struct rdssd_stripe *stripe, u32 column,
			u32 row)
{
	u32 i;

	for (i = 0; i < ftl->cfg->sub_blocks; i++, row += stripe->sb.bits) {
		u32 offset = page_offset(ftl, column, row);

		if (valid_at(ftl, stripe, offset) ||
		    (stripe->state == RDSSD_STRIPE_OPEN && offset >= stripe->sb.written &&
		     offset < stripe->size))
			return true;
	}
	return false;
}

/*
 * Among the wordlines @first to @end of a block, find the page with the most errors that is not
 * garbage, and return its wordline. If there is none, @worst is all zero.
 */
u32 rdssd_worst_page(const struct rdssd_ftl *ftl, const struct rdssd_stripe *stripe, u32 column,
		     u32 first, u32 end, struct rdssd_reading *worst)
{
	u32 rows = rdssd_wordline_rows(ftl->nand, &stripe->sb), wordline, found = first, row;
	struct rdssd_reading reading;

	*worst = (struct rdssd_reading){};
	for (wordline = first; wordline < end; wordline++) {
		for (row = wordline * rows; row < wordline * rows + stripe->sb.bits; row++) {
			rdssd_page_read(ftl->nand, &stripe->sb, column, row, &reading);
			if (reading.errors > worst->errors &&
			    rdssd_type_matters(ftl, stripe, column, row)) {
				*worst = reading;
				found = wordline;
			}
		}
	}
	return found;
}
