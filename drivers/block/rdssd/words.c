// SPDX-License-Identifier: GPL-2.0
/* The arguments that users write to a drive's files: ranges and numbers. */
#define pr_fmt(fmt) "rdssd: " fmt

#include <linux/kernel.h>
#include <linux/string.h>

#include "drive.h"
#include "words.h"

#define RDSSD_BLANKS	" \t\r\n"

/* Cut the first word off *@text. After the last, the word is empty. */
char *rdssd_next_word(char **text)
{
	char *word = *text + strspn(*text, RDSSD_BLANKS);
	char *end = word + strcspn(word, RDSSD_BLANKS);

	*text = *end ? end + 1 : end;
	*end = '\0';
	return word;
}

unsigned int rdssd_count_words(const char *text)
{
	unsigned int count;

	for (count = 0; *(text += strspn(text, RDSSD_BLANKS)); count++)
		text += strcspn(text, RDSSD_BLANKS);
	return count;
}

/* There must be a word for each of @usage, but for a last one in brackets. */
int rdssd_words_expect(const struct rdssd_words *words, const char *usage)
{
	unsigned int given = rdssd_count_words(words->text), most = rdssd_count_words(usage);

	if (given == most || (given + 1 == most && strchr(usage, '[')))
		return 0;

	pr_err("%s: %s takes %s, not '%.*s'\n", words->drive->disk->disk_name, words->file, usage,
	       (int)min_t(size_t, strcspn(words->text, "\n"), 60), words->text);
	return -EINVAL;
}

static int take_units(struct rdssd_words *words, const char *what, u32 least, u32 most, u32 *units)
{
	const char *word = rdssd_next_word(&words->text);
	u64 least_bytes = (u64)least << RDSSD_UNIT_SHIFT;
	u64 most_bytes = (u64)most << RDSSD_UNIT_SHIFT;
	u64 bytes;

	if (rdssd_parse_size(word, strlen(word), &bytes) || !IS_ALIGNED(bytes, RDSSD_UNIT_BYTES) ||
	    bytes < least_bytes || bytes > most_bytes) {
		pr_err("%s: %s: %s is '%.40s'; it must be a multiple of 4K from %llu to %llu\n",
		       words->drive->disk->disk_name, words->file, what, word, least_bytes,
		       most_bytes);
		return -EINVAL;
	}
	*units = bytes >> RDSSD_UNIT_SHIFT;
	return 0;
}

/* Take an offset and a length, which must lie within the drive. */
int rdssd_words_range(struct rdssd_words *words, struct rdssd_range *range)
{
	u32 capacity = words->drive->cfg->capacity >> RDSSD_UNIT_SHIFT;

	return take_units(words, "offset", 0, capacity - 1, &range->first_unit) ?:
	       take_units(words, "length", 1, capacity - range->first_unit, &range->units);
}

int rdssd_words_number(struct rdssd_words *words, const char *what, u32 least, u32 most,
		       u32 *number)
{
	const char *word = rdssd_next_word(&words->text);

	if (!kstrtou32(word, 10, number) && *number >= least && *number <= most)
		return 0;

	pr_err("%s: %s: %s is '%.40s'; it must be a number from %u to %u\n",
	       words->drive->disk->disk_name, words->file, what, word, least, most);
	return -EINVAL;
}
