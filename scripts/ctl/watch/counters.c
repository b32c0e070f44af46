// SPDX-License-Identifier: GPL-2.0
/* The commands that show a drive's counters once. */
#include "watch.h"

static const char *reset;

static int run_stats(char **words)
{
	struct drive drive = drive_operand(words);
	json_object *stats = put_object(NULL, NULL);
	static struct sample now;

	sample_take(&drive, &now);
	if (reset)
		module_store(drive.sys, "reset_stats", "1");
	for (int i = 0; i < RDSSD_NR_COUNTERS; i++)
		put_number(stats, rdssd_counters[i].name, now.counter[i]);
	for (int i = 0; i < NR_LATENCIES; i++)
		put_number(stats, latency_names[i], sample_latency_ns(&now, i));
	print_pairs(stats, true);
	return CTL_OK;
}

const struct ctl_command cmd_stats = {
	.name = "stats",
	.operands = "[DRIVE]",
	.summary = "show a drive's counters and latency",
	.details = "Latency is the model's, before time_scale.\n",
	.examples = "  rdssdctl stats --reset >/dev/null\n"
		    "  rdssdctl stats --json | jq .reclaimed_blocks\n",
	.options = {
		{ "reset", 'r', NULL, &reset, "then set them to zero" },
	},
	.json = true,
	.run = run_stats,
};

static void put_wear(json_object *smart, const struct drive *drive)
{
	u64 blocks = 0, cycles = 0, most_cycles = 0, most_reads = 0, worst_errors = 0;
	struct rows rows;

	for (rows_open(&rows, drive_debug(drive), "blocks", true); rows_next(&rows); blocks++) {
		cycles += rows_number(&rows, "pe_cycles");
		most_cycles = max(most_cycles, rows_number(&rows, "pe_cycles"));
		most_reads = max(most_reads, rows_number(&rows, "reads"));
		worst_errors = max(worst_errors, rows_number(&rows, "worst_errors"));
	}
	put_real(smart, "life_used_percent",
		 100.0 * cycles / blocks / attr_number(drive->sys, "rated_pe_cycles"), 2);
	put_real(smart, "mean_pe_cycles", (double)cycles / blocks, 1);
	put_number(smart, "most_pe_cycles", most_cycles);
	put_number(smart, "most_block_reads", most_reads);
	put_number(smart, "worst_errors_per_kib", worst_errors);
}

static void put_work(json_object *smart, const struct drive *drive)
{
	static const enum rdssd_counter shown[] = {
		RDSSD_HOST_READ_BYTES, RDSSD_HOST_WRITE_BYTES, RDSSD_NAND_WRITE_BYTES,
		RDSSD_GC_WRITE_BYTES, RDSSD_RECLAIM_WRITE_BYTES, RDSSD_RECLAIMED_BLOCKS,
		RDSSD_READ_RETRIES, RDSSD_UNCORRECTABLE_READS,
	};
	static struct sample now;
	const u64 *count = now.counter;

	sample_take(drive, &now);
	for (size_t i = 0; i < ARRAY_SIZE(shown); i++)
		put_number(smart, rdssd_counters[shown[i]].name, count[shown[i]]);
	if (count[RDSSD_HOST_WRITE_BYTES])
		put_real(smart, "write_amplification",
			 (double)count[RDSSD_NAND_WRITE_BYTES] / count[RDSSD_HOST_WRITE_BYTES], 2);
	else
		json_object_object_add(smart, "write_amplification", NULL);
}

static void put_health(json_object *smart, const struct drive *drive)
{
	struct rows rows;

	for (rows_open(&rows, drive_debug(drive), "health", false); rows_next(&rows);)
		put_word(smart, rows.words[0], rows.nr_words > 1 ? rows.words[1] : "");
}

static int run_smart(char **words)
{
	struct drive drive = drive_operand(words);
	json_object *smart = put_object(NULL, NULL);

	put_text(smart, "drive", drive.node);
	put_text(smart, "profile", attr_read(drive.sys, "profile").text);
	put_number(smart, "temperature_c", attr_number(drive.sys, "temperature"));
	put_wear(smart, &drive);
	put_work(smart, &drive);
	put_health(smart, &drive);
	print_pairs(smart, false);
	return CTL_OK;
}

const struct ctl_command cmd_smart = {
	.name = "smart",
	.operands = "[DRIVE]",
	.summary = "show a drive's wear, flash writes and health",
	.details =
	"Life used is the blocks' mean wear over rated_pe_cycles. Write amplification is flash\n"
	"writes over host writes. The totals run from the last 'rdssdctl stats --reset'.\n",
	.examples = "  rdssdctl smart\n"
		    "  rdssdctl smart /dev/rdssd1 --json | jq .write_amplification\n",
	.json = true,
	.run = run_smart,
};
