/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RDSSD_IMAGE_H
#define _RDSSD_IMAGE_H

#include "store/store.h"

/**
 * struct rdssd_image - a store's bytes as they were, read once in order while writes go on
 * @data: the store
 * @kept: by unit, what has been replaced since and is not read yet; a value for zeroes
 * @next_unit: where the reading has got to
 * @error: why something could not be kept
 *
 * Its user serialises the calls.
 */
struct rdssd_image {
	struct rdssd_data *data;
	struct xarray kept;
	u32 next_unit;
	int error;
};

void rdssd_image_init(struct rdssd_image *image, struct rdssd_data *data);
void rdssd_image_keep(struct rdssd_image *image, u32 unit, u32 end);
int rdssd_image_next(struct rdssd_image *image, u32 *unit, void *bytes);
void rdssd_image_destroy(struct rdssd_image *image);

#endif
