// SPDX-License-Identifier: GPL-2.0
/*
 * The drives. Each is a list of the settings in which it differs from generic,
 * and no other code knows one from another. Documentation/drives.rst says which
 * values were measured, which fitted and which assumed.
 */
#include <linux/kernel.h>
#include <rdssd/settings.h>

/* What is assumed of all the measured drives, unless their own rows say otherwise. */
#define MEASURED \
	"reclaim_errors=0 reclaim_unit=stripe soft_errors=2000 slc_buffer=24G slc_keep=4G " \
	"wear_errors=2 disturb_wear_percent=0 block_variation=2 "

static const struct rdssd_profile profiles[] = {
	{ "generic", "PCIe 4.0 TLC drive that reclaims at 400,000 reads a block", "" },
	{ "ssd-a", "TLC: sags for 15 minutes of every hour, then stalls to reclaim", MEASURED
	  "native_capacity=500107862016 channels=4 dies_per_channel=4 pages_per_block=1536 "
	  "program_ns=1200000 channel_mbps=1508 link_mbps=6400 firmware_ns=3100 "
	  "disturb_reads=46460000 wordline_variation=87 retry_step_errors=9 "
	  "reclaim_threshold=22910000 reclaim_share=100" },
	{ "ssd-b", "TLC: tracks stress by wordline; one long sag in eight hours", MEASURED
	  "native_capacity=500107862016 channels=4 dies_per_channel=4 pages_per_block=1152 "
	  "program_ns=800000 channel_mbps=1345 firmware_ns=3200 disturb_reads=153700000 "
	  "block_variation=0 wordline_variation=18 retry_step_errors=100 reclaim_threshold=0 "
	  "reclaim_stress=122000000 reclaim_share=93 wear_urgency=75" },
	{ "ssd-c", "QLC, DRAM-less: speeds up as it migrates hot data, then starts over", MEASURED
	  "channels=4 dies_per_channel=2 pages_per_block=3456 bits_per_cell=4 sub_blocks=6 "
	  "sense_ns=17180 channel_mbps=1000 link_mbps=3161 firmware_ns=4000 gc_share=10 "
	  "map_cache=512K map_rewrite_reads=25000000 promote_reads=5135000 promote_size=32M "
	  "promote_bits=3 promote_limit=2G demote_reads=9800000 rated_pe_cycles=1000 "
	  "fresh_errors=80 disturb_reads=900000000 retry_step_errors=20 "
	  "reclaim_threshold=20000000 reclaim_share=10" },
	{ "ssd-d", "TLC: steady, with a short reclaim every 45 minutes", MEASURED
	  "channels=4 dies_per_channel=2 pages_per_block=3072 sub_blocks=8 program_ns=600000 "
	  "channel_mbps=1418 link_mbps=6900 firmware_ns=3000 disturb_reads=90000000 "
	  "reclaim_threshold=29000000 reclaim_share=89" },
	{ "ssd-e", "TLC: slow, with a deep drop every few minutes", MEASURED
	  "native_capacity=500107862016 channels=4 dies_per_channel=2 program_ns=681700 "
	  "channel_mbps=527 link_mbps=7300 firmware_ns=8500 disturb_reads=50000 "
	  "disturb_ceiling=45 wordline_variation=10 weak_percent=12 weak_size=6M "
	  "weak_gain_percent=400 retry_step_errors=200 reclaim_threshold=536100 "
	  "reclaim_share=92" },
	{ "ssd-f", "TLC, DRAM-less: steady for half a day at a time", MEASURED
	  "native_capacity=500107862016 channels=4 dies_per_channel=2 planes=6 "
	  "pages_per_block=2784 channel_mbps=1093 link_mbps=4700 firmware_ns=10000 "
	  "map_cache=512K disturb_reads=500000 disturb_ceiling=45 wordline_variation=10 "
	  "weak_percent=3 weak_size=32M weak_gain_percent=400 retry_step_errors=200 "
	  "reclaim_threshold=246000000 reclaim_share=50" },
	{ "ssd-g", "TLC: patrols every five minutes, and learns voltages", MEASURED
	  "native_capacity=500107862016 channels=4 dies_per_channel=3 channel_mbps=1720 "
	  "link_mbps=6818 firmware_ns=1700 disturb_reads=1750000 disturb_ceiling=110 "
	  "adjacent_percent=100 wordline_variation=5 retry_step_errors=100 reclaim_threshold=0 "
	  "patrol_reads=2818000 patrol_senses=647 patrol_share=75 voltage_cache=30G "
	  "wear_urgency=75" },
	{ "ssd-h", "TLC: steady for a day at a time", MEASURED
	  "channels=4 dies_per_channel=2 pages_per_block=2688 sub_blocks=8 channel_mbps=1440 "
	  "firmware_ns=2900 disturb_reads=500000 disturb_ceiling=45 wordline_variation=10 "
	  "weak_percent=2 weak_size=12M weak_gain_percent=400 retry_step_errors=200 "
	  "reclaim_threshold=730000000 reclaim_share=50" },
	{ "ssd-i", "QLC, DRAM-less: long, shallow patrols", MEASURED
	  "channels=4 planes=6 pages_per_block=2816 bits_per_cell=4 sense_ns=21000 "
	  "cache_read=off channel_mbps=812 link_mbps=4200 firmware_ns=4000 map_cache=512K "
	  "map_rewrite_reads=3000000 rated_pe_cycles=1000 disturb_reads=900000000 "
	  "reclaim_threshold=0 patrol_reads=4227000 patrol_senses=500 patrol_share=22" },
	{ "ssd-j", "TLC: stalls for half a second every 13 seconds", MEASURED
	  "native_capacity=500107862016 channels=4 dies_per_channel=2 planes=6 "
	  "pages_per_block=2784 channel_mbps=1800 link_mbps=6694 firmware_ns=2700 "
	  "disturb_reads=20000000 reclaim_threshold=6900000 reclaim_share=55 "
	  "patrol_reads=119600 patrol_gap_reads=4000000 patrol_senses=54 patrol_share=100" },
	{ "ssd-k", "TLC: defers reclaim; declines by a fifth", MEASURED
	  "native_capacity=500107862016 channels=4 dies_per_channel=3 channel_mbps=2753 "
	  "link_mbps=6530 firmware_ns=3000 disturb_reads=36700000 disturb_ceiling=130 "
	  "adjacent_percent=100 wordline_variation=10 retry_step_errors=80 reclaim_threshold=0 "
	  "patrol_reads=4691000 patrol_senses=255 patrol_share=10 wear_urgency=75" },
	{ "ssd-l", "TLC: defers reclaim; declines by two thirds", MEASURED
	  "channels=4 dies_per_channel=3 channel_mbps=1676 link_mbps=6612 firmware_ns=4800 "
	  "disturb_reads=13820000 disturb_ceiling=140 adjacent_percent=100 "
	  "wordline_variation=10 retry_step_errors=45 reclaim_threshold=0 patrol_reads=3589000 "
	  "patrol_senses=244 patrol_share=53 wear_urgency=75" },
	{ "ssd-m", "TLC: defers reclaim; its weak regions stay slow", MEASURED
	  "channels=4 dies_per_channel=3 channel_mbps=1922 link_mbps=6811 firmware_ns=2700 "
	  "disturb_reads=20070000 disturb_ceiling=45 adjacent_percent=100 wordline_variation=10 "
	  "weak_percent=44 weak_gain_percent=400 retry_step_errors=200 reclaim_threshold=0 "
	  "patrol_reads=2860000 patrol_senses=372 patrol_share=43" },
	{ "ssd-n", "QLC, DRAM-less: defers reclaim; sinks into soft decoding", MEASURED
	  "channels=4 planes=6 pages_per_block=3712 bits_per_cell=4 sense_ns=21000 "
	  "cache_read=off channel_mbps=776 link_mbps=6300 firmware_ns=90000 map_cache=512K "
	  "map_rewrite_reads=3000000 rated_pe_cycles=1000 disturb_reads=4786000 "
	  "disturb_ceiling=600 retry_step_errors=30 soft_decode_ns=90680 reclaim_threshold=0 "
	  "patrol_reads=39020 patrol_senses=17 patrol_share=100" },
	{ "ssd-o", "TLC: defers reclaim; declines by half", MEASURED
	  "channels=4 dies_per_channel=3 channel_mbps=2150 link_mbps=6372 firmware_ns=4500 "
	  "disturb_reads=39490000 disturb_ceiling=200 adjacent_percent=100 "
	  "wordline_variation=10 retry_step_errors=50 reclaim_threshold=0 patrol_reads=6000000 "
	  "patrol_senses=88 patrol_share=100" },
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
