// SPDX-License-Identifier: GPL-2.0
/* Checking the settings against each other, and the geometry that follows from them. */
#include <linux/log2.h>

#include "config/config.h"
#include "core/table.h"

/* Addresses are 32 bits, and a run of them must not reach RDSSD_LOST. */
#define MAX_FLASH_UNITS		(RDSSD_UNMAPPED - 2 * RDSSD_CHUNK_UNITS)
/* These keep the work for one stripe short, and the arrays within reach of kvmalloc(). */
#define MAX_STRIPE_BLOCKS	1024
#define MAX_STRIPE_WORDLINES	262144
#define MAX_BLOCKS		4194304

static int check_relations(const struct rdssd_config *cfg, struct rdssd_error *err)
{
	u64 retried = cfg->ecc_errors + cfg->max_retry_steps * cfg->retry_step_errors;

	if (cfg->logical_block_size != 512 && cfg->logical_block_size != 4096)
		return rdssd_fail(err, -EINVAL,
				  "logical_block_size: bad value %llu; allowed: 512, 4096",
				  cfg->logical_block_size);
	if (cfg->capacity % RDSSD_UNIT_BYTES)
		return rdssd_fail(err, -EINVAL, "capacity: %llu is not a multiple of 4K",
				  cfg->capacity);
	if (!is_power_of_2(cfg->page_size))
		return rdssd_fail(err, -EINVAL, "page_size: %llu is not a power of two",
				  cfg->page_size);
	if (cfg->write_buffer < cfg->planes * cfg->page_size)
		return rdssd_fail(err, -EINVAL,
				  "write_buffer: %llu is under planes x page_size, %llu",
				  cfg->write_buffer, cfg->planes * cfg->page_size);
	if (cfg->slc_keep > cfg->slc_buffer)
		return rdssd_fail(err, -EINVAL, "slc_keep: %llu is more than slc_buffer, %llu",
				  cfg->slc_keep, cfg->slc_buffer);
	if (cfg->map_cache && cfg->map_cache < RDSSD_TABLE_BYTES)
		return rdssd_fail(err, -EINVAL,
				  "map_cache: bad value %llu; allowed: 0, or 4K and more",
				  cfg->map_cache);
	if (cfg->soft_errors < retried)
		return rdssd_fail(err, -EINVAL,
				  "soft_errors: %llu is under the %llu that ecc_errors, max_retry_steps and retry_step_errors reach",
				  cfg->soft_errors, retried);
	return 0;
}

static int derive_stripe(const struct rdssd_config *cfg, struct rdssd_geometry *geo,
			 struct rdssd_error *err)
{
	geo->dies = cfg->channels * cfg->dies_per_channel;
	geo->planes = cfg->planes;
	geo->stripe_blocks = geo->dies * geo->planes;
	geo->wordlines = DIV_ROUND_UP((u32)cfg->pages_per_block,
				      (u32)(cfg->bits_per_cell * cfg->sub_blocks));
	if (geo->stripe_blocks > MAX_STRIPE_BLOCKS)
		return rdssd_fail(err, -EINVAL,
				  "channels x dies_per_channel x planes: %u is more than %u",
				  geo->stripe_blocks, MAX_STRIPE_BLOCKS);
	if (geo->stripe_blocks * geo->wordlines > MAX_STRIPE_WORDLINES)
		return rdssd_fail(err, -EINVAL,
				  "pages_per_block: %llu makes more than %u wordlines in a stripe",
				  cfg->pages_per_block, MAX_STRIPE_WORDLINES);
	geo->page_units = cfg->page_size >> RDSSD_UNIT_SHIFT;
	geo->die_units = geo->page_units * geo->planes;
	geo->row_units = geo->die_units * geo->dies;
	geo->stripe_units = geo->row_units * cfg->pages_per_block;
	return 0;
}

/* The stripes that @units take with spare_percent, before the minimum is applied. */
static u64 stripes_asked(const struct rdssd_config *cfg, const struct rdssd_geometry *geo,
			 u64 units)
{
	return div_u64(div_u64(units * (100 + cfg->spare_percent), 100) + geo->stripe_units - 1,
		       geo->stripe_units);
}

static u64 stripes_for(const struct rdssd_config *cfg, const struct rdssd_geometry *geo, u64 units)
{
	return max(stripes_asked(cfg, geo, units),
		   div_u64(units + geo->stripe_units - 1, geo->stripe_units) +
		   RDSSD_MIN_SPARE_STRIPES);
}

static u32 largest_mib(const struct rdssd_config *cfg, const struct rdssd_geometry *geo,
		       u32 stripes)
{
	u32 mib = 0, bit;

	for (bit = BIT(24); bit; bit /= 2)
		if (stripes_for(cfg, geo, (u64)(mib + bit) << (20 - RDSSD_UNIT_SHIFT)) <= stripes)
			mib += bit;
	return mib;
}

static int derive_capacity(const struct rdssd_config *cfg, struct rdssd_geometry *geo,
			   struct rdssd_error *err)
{
	u32 by_map = MAX_FLASH_UNITS / geo->stripe_units,
		     by_blocks = MAX_BLOCKS / geo->stripe_blocks;
	u64 units = cfg->capacity >> RDSSD_UNIT_SHIFT, stripes = stripes_for(cfg, geo, units);

	if (stripes > by_map && by_map <= by_blocks)
		return rdssd_fail(err, -EINVAL,
				  "capacity: %llu and its spare need more than the 16T of flash that 32-bit map entries reach; at most %uM works",
				  cfg->capacity, largest_mib(cfg, geo, by_map));
	if (stripes > by_blocks)
		return rdssd_fail(err, -EINVAL,
				  "pages_per_block: %llu makes more than %u blocks at this capacity; at most %uM works",
				  cfg->pages_per_block, MAX_BLOCKS,
				  largest_mib(cfg, geo, by_blocks));
	geo->user_units = units;
	geo->stripes = stripes;
	geo->blocks = geo->stripes * geo->stripe_blocks;
	geo->spare_permille = div_u64((stripes * geo->stripe_units - units) * 1000, units);
	geo->minimum_spare = stripes > stripes_asked(cfg, geo, units);
	return 0;
}

/* Check the settings against each other, and fill in @geo. Each is within its own range already. */
int rdssd_config_validate(const struct rdssd_config *cfg, struct rdssd_geometry *geo,
			  struct rdssd_error *err)
{
	return check_relations(cfg, err) ?: derive_stripe(cfg, geo, err) ?:
	       derive_capacity(cfg, geo, err);
}
