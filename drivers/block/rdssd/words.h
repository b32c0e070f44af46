/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RDSSD_WORDS_H
#define _RDSSD_WORDS_H

#include <linux/types.h>

struct rdssd_drive;
struct rdssd_range;

/**
 * struct rdssd_words - what a user wrote to one of a drive's files
 * @drive: whose file it is
 * @file: its name, for the log
 * @text: the words not yet taken; it is cut up as they are
 */
struct rdssd_words {
	struct rdssd_drive *drive;
	const char *file;
	char *text;
};

char *rdssd_next_word(char **text);
unsigned int rdssd_count_words(const char *text);

/* These log what is wrong and return -EINVAL. */
int rdssd_words_expect(const struct rdssd_words *words, const char *usage);
int rdssd_words_range(struct rdssd_words *words, struct rdssd_range *range);
int rdssd_words_number(struct rdssd_words *words, const char *what, u32 least, u32 most,
		       u32 *number);

#endif
