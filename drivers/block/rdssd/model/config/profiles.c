// SPDX-License-Identifier: GPL-2.0
/*
 * The drives. Each is a list of the settings in which it differs from generic,
 * and no other code knows one from another. Documentation/drives.rst says which
 * values were measured, which fitted and which assumed.
 */
#include <linux/kernel.h>
#include <linux/string.h>
#include <rdssd/settings.h>

#define SETTINGS(...)	((const char *const []){ __VA_ARGS__, NULL })

/* What is assumed of all the measured drives, unless their own rows say otherwise. */
#define MEASURED \
	"spare_percent=16 sense_setup_ns=24000 program_ns=540000 slc_program_ns=140000", \
	"slc_buffer=100G slc_full_percent=8 slc_keep=4G", \
	"reclaim_errors=0 reclaim_unit=stripe soft_errors=2000", \
	"wear_errors=2 disturb_wear_percent=0 block_variation=2"

static const struct rdssd_profile profiles[] = {
	{ "generic", "PCIe 4.0 TLC drive that reclaims at 400,000 reads a block",
	  SETTINGS("") },
	{ "ssd-a", "TLC: sags for 15 minutes of every hour, then stalls to reclaim",
	  SETTINGS(MEASURED,
		   "native_capacity=500107862016 channels=4 dies_per_channel=4",
		   "pages_per_block=1536 program_ns=1200000 slc_program_ns=190000",
		   "channel_mbps=1508 link_mbps=6400 read_firmware_ns=600",
		   "disturb_reads=46460000 wordline_variation=87 retry_step_errors=9",
		   "reclaim_threshold=22910000 reclaim_share=100") },
	{ "ssd-b", "TLC: tracks stress by wordline; one long sag in eight hours",
	  SETTINGS(MEASURED,
		   "native_capacity=500107862016 channels=4 dies_per_channel=4",
		   "pages_per_block=1152 program_ns=1200000 slc_program_ns=190000",
		   "channel_mbps=1345 read_firmware_ns=500 write_share=22 gc_share=20",
		   "wear_gap=12 wear_share=90 slc_buffer=50G slc_full_percent=60",
		   "disturb_reads=153700000 block_variation=0 wordline_variation=18",
		   "retry_step_errors=100 reclaim_threshold=0 reclaim_stress=122000000",
		   "reclaim_share=82 wear_urgency=88") },
	{ "ssd-c", "QLC, DRAM-less: speeds up as it migrates hot data, then starts over",
	  SETTINGS(MEASURED,
		   "channels=4 dies_per_channel=2 pages_per_block=3456 bits_per_cell=4",
		   "sub_blocks=6 sense_ns=35600 program_ns=2400000 slc_program_ns=245000",
		   "sense_planes=2 channel_mbps=1200 link_mbps=3190 read_firmware_ns=3000",
		   "max_commands=128 command_size=32K gc_share=3 map_cache=768K",
		   "map_rewrite_reads=25000000 slc_buffer=60G slc_full_percent=40",
		   "promote_reads=3650000 promote_idle_ms=1000 promote_size=32M promote_bits=3",
		   "promote_limit=2G demote_reads=11750000 rated_pe_cycles=1000 wear_errors=8",
		   "disturb_reads=20000000 disturb_ceiling=45 wordline_variation=10",
		   "weak_percent=14 weak_size=12M weak_gain_percent=400 retry_step_errors=200",
		   "reclaim_threshold=0 reclaim_share=10") },
	{ "ssd-d", "TLC: steady, with a short reclaim every 45 minutes",
	  SETTINGS(MEASURED,
		   "channels=4 dies_per_channel=2 pages_per_block=3072 sub_blocks=8",
		   "program_ns=575000 slc_program_ns=110000 channel_mbps=1418 link_mbps=6900",
		   "read_firmware_ns=2200 disturb_reads=90000000 adjacent_percent=100",
		   "reclaim_threshold=29000000 reclaim_share=90") },
	{ "ssd-e", "TLC: slow, with a deep drop every few minutes",
	  SETTINGS(MEASURED,
		   "native_capacity=500107862016 channels=4 dies_per_channel=2",
		   "sense_setup_ns=31500 program_ns=610000 slc_program_ns=110000",
		   "cache_read=off sense_planes=1 channel_mbps=1800 link_mbps=7300",
		   "read_firmware_ns=8500 disturb_reads=50000 disturb_ceiling=45",
		   "wordline_variation=10 weak_percent=10 weak_size=6M weak_gain_percent=400",
		   "retry_step_errors=200 reclaim_threshold=536100 reclaim_share=81") },
	{ "ssd-f", "TLC, DRAM-less: steady for half a day at a time",
	  SETTINGS(MEASURED,
		   "native_capacity=500107862016 channels=4 dies_per_channel=2 planes=6",
		   "pages_per_block=2784 sense_setup_ns=36400 slc_program_ns=360000",
		   "cache_read=off sense_planes=3 channel_mbps=1600 link_mbps=4700",
		   "read_firmware_ns=11500 map_cache=512K disturb_reads=500000",
		   "disturb_ceiling=45 wordline_variation=10 weak_percent=1 weak_size=10M",
		   "weak_gain_percent=400 retry_step_errors=200 reclaim_threshold=246000000",
		   "reclaim_share=50") },
	{ "ssd-g", "TLC: patrols every five minutes, and learns voltages",
	  SETTINGS(MEASURED,
		   "native_capacity=500107862016 channels=4 dies_per_channel=3",
		   "channel_mbps=1720 link_mbps=6818 read_firmware_ns=700",
		   "disturb_reads=2200000 disturb_ceiling=110 adjacent_percent=100",
		   "wordline_variation=5 retry_step_errors=100 reclaim_threshold=0",
		   "patrol_reads=2818000 patrol_senses=545 patrol_final_senses=8",
		   "patrol_share=72 voltage_cache=30G wear_urgency=85") },
	{ "ssd-h", "TLC: steady for a day at a time",
	  SETTINGS(MEASURED,
		   "channels=4 dies_per_channel=2 pages_per_block=2688 sub_blocks=8",
		   "slc_program_ns=110000 channel_mbps=1440 read_firmware_ns=1100",
		   "disturb_reads=500000 disturb_ceiling=45 wordline_variation=10",
		   "weak_percent=3 weak_size=12M weak_gain_percent=400 retry_step_errors=200",
		   "reclaim_threshold=730000000 reclaim_share=50") },
	{ "ssd-i", "QLC, DRAM-less: long, shallow patrols",
	  SETTINGS(MEASURED,
		   "channels=4 planes=6 pages_per_block=2816 bits_per_cell=4 sense_ns=30000",
		   "program_ns=3300000 slc_program_ns=850000 cache_read=off channel_mbps=1200",
		   "link_mbps=4200 read_firmware_ns=3000 map_cache=512K",
		   "map_rewrite_reads=15000000 rated_pe_cycles=1000 disturb_reads=900000000",
		   "reclaim_threshold=0 patrol_reads=4227000 patrol_senses=365",
		   "patrol_final_senses=8 patrol_share=22") },
	{ "ssd-j", "TLC: stalls for half a second every 13 seconds",
	  SETTINGS(MEASURED,
		   "native_capacity=500107862016 channels=4 dies_per_channel=2 planes=6",
		   "pages_per_block=2784 program_ns=575000 slc_program_ns=130000",
		   "suspend_writes=off channel_mbps=1800 link_mbps=6694 read_firmware_ns=1900",
		   "write_share=15 gc_share=20 slc_buffer=50G slc_full_percent=60",
		   "slc_keeps=most-read disturb_reads=20000000 disturb_wear_percent=80",
		   "adjacent_percent=100 retry_step_errors=100 reclaim_threshold=6900000",
		   "reclaim_share=55 patrol_reads=110000 patrol_gap_reads=3600000",
		   "patrol_idle_ms=100 patrol_senses=52 patrol_share=100") },
	{ "ssd-k", "TLC: defers reclaim; declines by a fifth",
	  SETTINGS(MEASURED,
		   "native_capacity=500107862016 channels=6 dies_per_channel=2",
		   "channel_mbps=2400 link_mbps=6530 decode_ns=2000 read_firmware_ns=2000",
		   "wear_errors=22 disturb_reads=36700000 disturb_ceiling=130",
		   "disturb_wear_percent=150 adjacent_percent=100 wordline_variation=10",
		   "retry_step_errors=80 reclaim_threshold=0 patrol_reads=4691000",
		   "patrol_senses=130 patrol_final_senses=12 patrol_share=6 wear_urgency=78") },
	{ "ssd-l", "TLC: defers reclaim; declines by two thirds",
	  SETTINGS(MEASURED,
		   "channels=4 dies_per_channel=3 program_ns=1300000 suspend_writes=off",
		   "channel_mbps=1676 link_mbps=6612 read_firmware_ns=4300 max_commands=88",
		   "arbitration=writes-first write_share=13 gc_share=25 slc_buffer=50G",
		   "slc_full_percent=60 slc_keeps=most-read wear_errors=15",
		   "disturb_reads=13820000 disturb_ceiling=140 disturb_wear_percent=100",
		   "adjacent_percent=100 wordline_variation=10 retry_step_errors=45",
		   "reclaim_threshold=0 patrol_reads=3589000 patrol_idle_ms=100",
		   "patrol_senses=218 patrol_share=53 wear_urgency=75") },
	{ "ssd-m", "TLC: defers reclaim; its weak regions stay slow",
	  SETTINGS(MEASURED,
		   "channels=4 dies_per_channel=3 program_ns=575000 suspend_writes=off",
		   "channel_mbps=1880 link_mbps=6930 read_firmware_ns=1700",
		   "arbitration=writes-first write_share=62 slc_buffer=50G slc_full_percent=60",
		   "slc_keeps=most-read disturb_reads=20070000 disturb_ceiling=45",
		   "adjacent_percent=100 wordline_variation=10 weak_percent=44",
		   "weak_gain_percent=400 retry_step_errors=200 reclaim_threshold=0",
		   "patrol_reads=3020000 patrol_idle_ms=100 patrol_senses=236",
		   "patrol_final_senses=22 patrol_share=31 wear_urgency=75") },
	{ "ssd-n", "QLC, DRAM-less: defers reclaim; sinks into soft decoding",
	  SETTINGS(MEASURED,
		   "channels=4 planes=6 pages_per_block=3712 bits_per_cell=4 sense_ns=31500",
		   "program_ns=3300000 slc_program_ns=2200000 cache_read=off channel_mbps=1200",
		   "link_mbps=6300 read_firmware_ns=100000 map_cache=32K",
		   "map_rewrite_reads=2300000 rated_pe_cycles=1000 disturb_reads=4600000",
		   "disturb_ceiling=600 block_variation=0 wordline_variation=3",
		   "retry_step_errors=30 soft_decode_ns=69000 reclaim_threshold=0",
		   "patrol_reads=41000 patrol_senses=3 patrol_share=60") },
	{ "ssd-o", "TLC: defers reclaim; declines by half",
	  SETTINGS(MEASURED,
		   "channels=4 dies_per_channel=3 channel_mbps=2150 link_mbps=6372",
		   "read_firmware_ns=3500 disturb_reads=39490000 disturb_ceiling=200",
		   "adjacent_percent=100 wordline_variation=10 retry_step_errors=50",
		   "reclaim_threshold=0 patrol_reads=6000000 patrol_senses=79 patrol_share=100") },
	{ "retry-study", "the 512 GiB TLC drive of the read-retry study",
	  SETTINGS("native_capacity=512G spare_percent=3 channels=4 dies_per_channel=4",
		   "planes=2 pages_per_block=576 sense_setup_ns=0 sense_ns=39000",
		   "program_ns=700000 erase_ns=5000000 cache_read=off independent_planes=off",
		   "channel_mbps=1024 decode_ns=20000 write_firmware_ns=0 flush_firmware_ns=0",
		   "write_delay_ns=0 wear_errors=55 retention_errors=146",
		   "retention_wear_percent=0 block_variation=8 wordline_variation=15",
		   "retry_step_errors=10 max_retry_steps=40 soft_errors=600 reclaim_errors=0") },
	{ "980pro-1t", "Samsung 980 PRO, 1 TB: latency and writes as measured",
	  SETTINGS("native_capacity=1000204886016 spare_percent=27 channels=8",
		   "dies_per_channel=4 pages_per_block=512 sense_setup_ns=8000 sense_ns=13000",
		   "program_ns=1180000 slc_program_ns=460000 erase_ns=10000000",
		   "suspend_ns=50000 suspend_writes=off independent_planes=off",
		   "channel_mbps=1200 decode_ns=17000 write_firmware_ns=0 write_delay_ns=15200",
		   "slc_buffer=117G slc_full_percent=6") },
	{ "7450max-800g", "Micron 7450 MAX, 800 GB: a data-centre drive with a protected buffer",
	  SETTINGS("native_capacity=800166076416 spare_percent=42 channels=8",
		   "dies_per_channel=2 pages_per_block=1056 sense_setup_ns=30000",
		   "sense_ns=12000 program_ns=680000 link_mbps=6800 read_firmware_ns=885",
		   "flush_firmware_ns=1000 write_delay_ns=7700 buffer_protected=on") },
};

/* Other parameters that give a profile's sequential test, as differences from that profile. */
static const struct {
	const char *profile;
	u64 number;
	const char *const *settings;
} fits[] = {
	{ "ssd-g", 2,
	  SETTINGS("dies_per_channel=2 pages_per_block=3072 sub_blocks=8 channel_mbps=2400",
		   "disturb_reads=6000000 disturb_ceiling=180 retry_step_errors=40",
		   "patrol_reads=4300000 patrol_senses=580 patrol_share=57") },
	{ "ssd-g", 3,
	  SETTINGS("dies_per_channel=4 pages_per_block=1600 sense_setup_ns=34000",
		   "disturb_reads=1200000 disturb_ceiling=80 wordline_variation=15",
		   "retry_step_errors=40 patrol_reads=2150000 patrol_senses=600 patrol_share=73") },
};

const struct rdssd_profile *rdssd_profile(u64 index)
{
	return index < ARRAY_SIZE(profiles) ? &profiles[index] : NULL;
}

const char *const *rdssd_profile_fit(const struct rdssd_profile *profile, u64 fit)
{
	static const char *const first[] = { NULL };
	u32 i;

	for (i = 0; i < ARRAY_SIZE(fits); i++)
		if (fits[i].number == fit && !strcmp(fits[i].profile, profile->name))
			return fits[i].settings;
	return fit == 1 ? first : NULL;
}
