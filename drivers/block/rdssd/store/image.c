// SPDX-License-Identifier: GPL-2.0
/*
 * Copy on write, for saving a drive that is in use. What is kept counts against
 * ram_limit. Where that has no room, the image fails and the write goes ahead.
 */
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <rdssd/model.h>

#include "store/image.h"

#define RDSSD_IMAGE_GFP		(GFP_NOIO | __GFP_NOWARN)
#define RDSSD_PAGE_UNITS	(PAGE_SIZE >> RDSSD_UNIT_SHIFT)
#define RDSSD_NO_UNIT		U32_MAX

void rdssd_image_init(struct rdssd_image *image, struct rdssd_data *data)
{
	image->data = data;
	xa_init(&image->kept);
}

/* The first unit from @unit on that lies in a page of the store. */
static u32 next_stored(const struct rdssd_image *image, u32 unit)
{
	unsigned long index = unit / RDSSD_PAGE_UNITS;

	if (!xa_find(&image->data->pages, &index, ULONG_MAX, XA_PRESENT))
		return RDSSD_NO_UNIT;
	return max_t(u32, unit, index * RDSSD_PAGE_UNITS);
}

static void free_kept(void *bytes)
{
	if (xa_is_value(bytes))
		return;
	kfree(bytes);
	rdssd_ram_uncharge(RDSSD_UNIT_BYTES);
}

static int keep_unit(struct rdssd_image *image, u32 unit)
{
	void *bytes;
	int err = rdssd_store_copy(image->data, unit, &bytes);

	if (err || (bytes && rdssd_ram_admit(RDSSD_UNIT_BYTES))) {
		kfree(bytes);
		return -ENOMEM;
	}
	bytes = bytes ?: xa_mk_value(0);
	err = xa_insert(&image->kept, unit, bytes, RDSSD_IMAGE_GFP);
	if (err)
		free_kept(bytes);
	return err;
}

/* Copy aside the units from @unit to @end, which are about to change. A write has its pages. */
void rdssd_image_keep(struct rdssd_image *image, u32 unit, u32 end)
{
	unit = max(unit, image->next_unit);
	for (; !image->error && (unit = next_stored(image, unit)) < end; unit++) {
		if (!xa_load(&image->kept, unit))
			image->error = keep_unit(image, unit);
		cond_resched();
	}
	if (image->error)
		rdssd_image_destroy(image);
}

/* Get the next unit that may hold more than zeroes. Returns -ENOENT after the last. */
int rdssd_image_next(struct rdssd_image *image, u32 *unit, void *bytes)
{
	unsigned long index = 0;
	void *kept = xa_find(&image->kept, &index, ULONG_MAX, XA_PRESENT);

	if (image->error)
		return image->error;

	*unit = next_stored(image, image->next_unit);
	if (kept && index <= *unit) {
		*unit = index;
		if (xa_is_value(kept))
			memset(bytes, 0, RDSSD_UNIT_BYTES);
		else
			memcpy(bytes, kept, RDSSD_UNIT_BYTES);
		free_kept(xa_erase(&image->kept, index));
	} else if (*unit != RDSSD_NO_UNIT) {
		rdssd_store_peek(image->data, *unit, bytes);
	} else {
		image->next_unit = RDSSD_NO_UNIT;
		return -ENOENT;
	}
	image->next_unit = *unit + 1;
	return 0;
}

/* Free the units that were copied aside. The store itself may be gone by now. */
void rdssd_image_destroy(struct rdssd_image *image)
{
	unsigned long index;
	void *bytes;

	xa_for_each(&image->kept, index, bytes) {
		free_kept(bytes);
		cond_resched();
	}
	xa_destroy(&image->kept);
}
