// SPDX-License-Identifier: GPL-2.0
/*
 * The drives. Each is a list of the settings in which it differs from generic,
 * and no other code knows one from another.
 */
#include <linux/kernel.h>
#include <rdssd/settings.h>

static const struct rdssd_profile profiles[] = {
	{ "generic", "PCIe 4.0 TLC drive that reclaims at 400,000 reads a block", "" },
	{ "retry-study", "the 512 GiB TLC drive of the read-retry study",
	  "native_capacity=512G spare_percent=3 channels=4 dies_per_channel=4 planes=2 "
	  "pages_per_block=576 sense_setup_ns=0 sense_ns=39000 program_ns=700000 "
	  "erase_ns=5000000 channel_mbps=1024 decode_ns=20000 cache_read=off "
	  "independent_planes=off wear_errors=55 retention_errors=146 retention_wear_percent=0 "
	  "block_variation=8 wordline_variation=15 retry_step_errors=10 max_retry_steps=40 "
	  "soft_errors=600 reclaim_errors=0" },
};

const struct rdssd_profile *rdssd_profile(u64 index)
{
	return index < ARRAY_SIZE(profiles) ? &profiles[index] : NULL;
}
