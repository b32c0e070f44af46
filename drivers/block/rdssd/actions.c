// SPDX-License-Identifier: GPL-2.0
/* Things that a user does to a running drive. The table is at the end. */
#define pr_fmt(fmt) "rdssd: " fmt

#include <linux/kernel.h>
#include <linux/string.h>

#include "actions.h"
#include "drive.h"

/* Units disturbed in one hold of the lock. */
#define RDSSD_DISTURB_SLICE	2048U

/* Cut the first word off *@text. After the last, the word is empty. */
char *rdssd_next_word(char **text)
{
	char *word = skip_spaces(*text);
	char *end = word + strcspn(word, " \t\r\n");

	*text = *end ? end + 1 : end;
	*end = '\0';
	return word;
}

static int parse_units(struct rdssd_drive *drive, const char *what, const char *word,
		       u32 least, u32 most, u32 *units)
{
	u64 least_bytes = (u64)least << RDSSD_UNIT_SHIFT;
	u64 most_bytes = (u64)most << RDSSD_UNIT_SHIFT;
	u64 bytes;

	if (rdssd_parse_size(word, strlen(word), &bytes) || !IS_ALIGNED(bytes, RDSSD_UNIT_BYTES) ||
	    bytes < least_bytes || bytes > most_bytes) {
		pr_err("%s: disturb's %s is '%.40s'; it must be a multiple of 4K from %llu to %llu\n",
		       drive->disk->disk_name, what, word, least_bytes, most_bytes);
		return -EINVAL;
	}
	*units = bytes >> RDSSD_UNIT_SHIFT;
	return 0;
}

static int disturb_range(struct rdssd_drive *drive, u32 unit, u32 left, u32 passes)
{
	while (left) {
		/* Slices end on round addresses, so that two seldom share a flash page. */
		u32 units = min(left, RDSSD_DISTURB_SLICE - unit % RDSSD_DISTURB_SLICE);
		int err = rdssd_drive_breathe(drive);

		if (err)
			return err;

		spin_lock_irq(&drive->lock);
		rdssd_model_disturb(drive->model, unit, units, passes);
		spin_unlock_irq(&drive->lock);
		unit += units;
		left -= units;
	}
	return 0;
}

static int run_disturb(struct rdssd_drive *drive, char *text)
{
	u32 capacity = drive->cfg->capacity >> RDSSD_UNIT_SHIFT;
	const char *offset = rdssd_next_word(&text);
	const char *length = rdssd_next_word(&text);
	const char *count = rdssd_next_word(&text);
	u32 first, units, passes;
	int err;

	if (!*count || *rdssd_next_word(&text)) {
		pr_err("%s: disturb takes three words: OFFSET LENGTH PASSES\n",
		       drive->disk->disk_name);
		return -EINVAL;
	}
	if (parse_units(drive, "offset", offset, 0, capacity - 1, &first) ||
	    parse_units(drive, "length", length, 1, capacity - first, &units))
		return -EINVAL;
	if (kstrtou32(count, 10, &passes) || !passes) {
		pr_err("%s: disturb's passes is '%.40s'; it must be a number from 1 to %u\n",
		       drive->disk->disk_name, count, U32_MAX);
		return -EINVAL;
	}

	err = disturb_range(drive, first, units, passes);
	rdssd_pacer_run(drive);
	return err;
}

static int run_reset(struct rdssd_drive *drive, char *text)
{
	const char *word = strim(text);

	if (strcmp(word, "1")) {
		pr_err("%s: reset_stats is '%.40s'; it must be 1\n", drive->disk->disk_name, word);
		return -EINVAL;
	}

	spin_lock_irq(&drive->lock);
	memset(rdssd_model_stats(drive->model), 0, sizeof(struct rdssd_stats));
	rdssd_pacer_forget_lateness(drive);
	spin_unlock_irq(&drive->lock);
	return 0;
}

const struct rdssd_action rdssd_actions[] = {
	{ "disturb",		run_disturb },
	{ "reset_stats",	run_reset },
};

const unsigned int rdssd_nr_actions = ARRAY_SIZE(rdssd_actions);
