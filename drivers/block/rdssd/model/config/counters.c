// SPDX-License-Identifier: GPL-2.0
/* The table of counters and histograms. */
#include <linux/build_bug.h>
#include <linux/kernel.h>
#include <rdssd/stats.h>

#define OWN_COUNTER(name, help)	{ #name, help }

const struct rdssd_stat_info rdssd_counters[] = {
	[RDSSD_HOST_READS] = { "host_reads", "Read requests completed." },
	[RDSSD_HOST_WRITES] = { "host_writes", "Write requests completed." },
	[RDSSD_HOST_FLUSHES] = { "host_flushes", "Flush requests completed." },
	[RDSSD_HOST_READ_BYTES] = { "host_read_bytes", "Bytes read by the host." },
	[RDSSD_HOST_WRITE_BYTES] = { "host_write_bytes", "Bytes written by the host." },
	[RDSSD_HOST_DISCARD_BYTES] = { "host_discard_bytes", "Bytes discarded or zeroed." },
	[RDSSD_UNMAPPED_READ_BYTES] = { "unmapped_read_bytes",
		"Bytes read that were never written, and so touched no flash." },
	[RDSSD_BUFFER_READ_BYTES] = { "buffer_read_bytes", "Bytes read from the write buffer." },
	[RDSSD_NAND_PAGE_READS] = { "nand_page_reads",
		"Pages of data read from flash, for the host or to move them; retries apart." },
	[RDSSD_RMW_READS] = { "rmw_reads", "Reads for writes that covered part of a 4 KiB unit." },
	[RDSSD_MAP_READS] = { "map_reads", "Reads of the map from flash, on a DRAM-less drive." },
	[RDSSD_PATROL_PAGE_READS] = { "patrol_page_reads", "Pages sensed by patrol scans." },
	[RDSSD_NAND_WRITE_BYTES] = { "nand_write_bytes",
		"Bytes written to flash: the sum of the counters of flash writes by cause." },
	[RDSSD_USER_WRITE_BYTES] = { "user_write_bytes", "Flash writes of the host's data." },
	[RDSSD_PADDING_WRITE_BYTES] = { "padding_write_bytes",
			     "Flash writes that fill up a page at a flush." },
	[RDSSD_GC_WRITE_BYTES] = { "gc_write_bytes", "Bytes moved by garbage collection." },
	[RDSSD_WEAR_WRITE_BYTES] = { "wear_write_bytes", "Bytes rewritten by wear levelling." },
	[RDSSD_RECLAIM_WRITE_BYTES] = { "reclaim_write_bytes", "Bytes rewritten by read reclaim." },
	[RDSSD_REFRESH_WRITE_BYTES] = { "refresh_write_bytes",
			     "Bytes rewritten because of their age." },
	[RDSSD_FOLD_WRITE_BYTES] = { "fold_write_bytes", "Bytes moved out of the SLC buffer." },
	[RDSSD_PROMOTE_WRITE_BYTES] = { "promote_write_bytes",
		"Read-hot data moved to cells with fewer bits, or back to make room there." },
	[RDSSD_PIN_WRITE_BYTES] = { "pin_write_bytes", "Pinned data moved to SLC." },
	[RDSSD_RETIRE_WRITE_BYTES] = { "retire_write_bytes", "Bytes copied out of bad blocks." },
	[RDSSD_MAP_WRITE_BYTES] = { "map_write_bytes",
			     "Bytes of a DRAM-less drive's map rewritten." },
	[RDSSD_RECLAIMED_BLOCKS] = { "reclaimed_blocks", "Blocks erased by read reclaim." },
	[RDSSD_ERASED_BLOCKS] = { "erased_blocks", "Blocks erased for any reason." },
	[RDSSD_PATROLS] = { "patrols", "Patrol scans of a stripe completed." },
	[RDSSD_SUSPENSIONS] = { "suspensions", "Programs and erases suspended for a host read." },
	[RDSSD_RETRIED_READS] = { "retried_reads", "Host page reads that failed hard decoding." },
	[RDSSD_READ_RETRIES] = { "read_retries", "Retry steps of host page reads." },
	[RDSSD_RETRY_FALLBACKS] = { "retry_fallbacks",
		"Shortened retries that failed, and were repeated at normal timing." },
	[RDSSD_SOFT_DECODES] = { "soft_decodes", "Host page reads that needed soft decoding." },
	[RDSSD_RESCUED_READS] = { "rescued_reads",
		"Host page reads past soft decoding, rebuilt from parity as protection is on." },
	[RDSSD_UNCORRECTABLE_READS] = { "uncorrectable_reads", "Host page reads that failed." },
	[RDSSD_PROGRAM_FAILURES] = { "program_failures", "Injected failures of a program." },
	[RDSSD_ERASE_FAILURES] = { "erase_failures", "Injected failures of an erase." },
	[RDSSD_LATE_COMPLETIONS] = { "late_completions",
		"Requests that the machine completed well after their modelled time." },
	[RDSSD_SLC_READ_BYTES] = { "slc_read_bytes",
		"Bytes read from the SLC buffer, or from data pinned or promoted to SLC." },
	[RDSSD_MISPLACED_BYTES] = { "misplaced_bytes",
		"Bytes that went to the usual stream, as the policy's choice had no room." },
	[RDSSD_READ_AHEAD_BYTES] = { "read_ahead_bytes", "Bytes read through the read buffer." },
	[RDSSD_MERGED_WRITE_BYTES] = { "merged_write_bytes",
		"Flash writes saved, as the unit was still in the write buffer." },
#define RDSSD_LIST_COUNTERS
#include "rdssd-policies.h"
};

const int rdssd_nr_counters = ARRAY_SIZE(rdssd_counters);
static_assert(ARRAY_SIZE(rdssd_counters) <= RDSSD_MAX_COUNTERS, "raise RDSSD_MAX_COUNTERS");

const struct rdssd_stat_info rdssd_histograms[RDSSD_NR_HISTOGRAMS] = {
	[RDSSD_HIST_READ_LATENCY] = { "read_latency", "Modelled latency of reads, in ns." },
	[RDSSD_HIST_WRITE_LATENCY] = { "write_latency", "Modelled latency of writes, in ns." },
	[RDSSD_HIST_RETRY_STEPS] = { "retry_steps", "Retry steps of each host page read." },
	[RDSSD_HIST_LATENESS] = { "lateness", "Real ns from the modelled time to the completion." },
};

u64 rdssd_histogram_floor(u32 bucket)
{
	u32 shift = max(bucket >> RDSSD_HIST_STEP_BITS, 1U) - 1;

	return (u64)(bucket - (shift << RDSSD_HIST_STEP_BITS)) << shift;
}
