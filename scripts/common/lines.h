/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one place where text is read: job files, settings and traces. It takes
 * UTF-8 or UTF-16 with a byte-order mark, and any of LF, CRLF and CR.
 */
#ifndef _COMMON_LINES_H
#define _COMMON_LINES_H

#include <stdio.h>

#include "util.h"

#define LINE_MAX_BYTES	4096

enum line_encoding { LINE_BYTES, LINE_UTF16_LE, LINE_UTF16_BE };

/* All but @file and @name start zeroed. */
struct line_reader {
	FILE *file;
	const char *name;
	u64 number;		/* of the line last read, from 1 */
	u64 unended;		/* the number of a last line that lacks its end, once read */
	enum line_encoding encoding;
	bool after_cr;
	char buffer[LINE_MAX_BYTES + 1];
};

/* The next line that is not blank, trimmed. Returns 1, 0 at the end, or -errno. */
int lines_next(struct line_reader *lines, char **line, struct sim_error *err);

/* Put the file's name and the line's number in front of @err. Returns -EINVAL. */
int lines_blame(const struct line_reader *lines, struct sim_error *err);

char *text_trim(char *text);

#endif
