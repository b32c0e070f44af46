// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>

#include "lines.h"

int lines_blame(const struct line_reader *lines, struct sim_error *err)
{
	return sim_prefix(err, "%s:%llu", lines->name, lines->number);
}

char *text_trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

/* Neither byte of a UTF-16 mark occurs in UTF-8, so one byte of lookahead tells. */
static void detect_encoding(struct line_reader *lines)
{
	int c = getc(lines->file);

	if (c != 0xff && c != 0xfe) {
		ungetc(c, lines->file);
		return;
	}
	lines->encoding = c == 0xff ? LINE_UTF16_LE : LINE_UTF16_BE;
	getc(lines->file);
}

/* Only ASCII has meaning in these files, so UTF-16 needs no real conversion. */
static int next_char(struct line_reader *lines)
{
	int first = getc_unlocked(lines->file), second, c;

	if (lines->encoding == LINE_BYTES)
		return first;
	second = getc_unlocked(lines->file);
	if (second == EOF)
		return EOF;
	c = lines->encoding == LINE_UTF16_LE ? second << 8 | first : first << 8 | second;
	if (c == 0xa0 || c == 0xfeff)
		return ' ';
	return c < 0x80 ? c : '?';
}

/* Marks that editors and web pages leave: byte order, no-break and zero-width space. */
static void blank_invisibles(char *text)
{
	static const char * const marks[] = { "\xef\xbb\xbf", "\xc2\xa0", "\xe2\x80\x8b" };
	char *at;

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		while ((at = strstr(text, marks[i])))
			memset(at, ' ', strlen(marks[i]));
}

static int read_line(struct line_reader *lines, struct sim_error *err)
{
	int c = next_char(lines), seen = 0;
	size_t len = 0;

	if (c == '\n' && lines->after_cr)
		c = next_char(lines);
	for (; c != EOF && c != '\n' && c != '\r'; c = next_char(lines)) {
		if (!c)
			return sim_fail(err, "not a text file; if it is compressed, unpack it");
		if (len == LINE_MAX_BYTES)
			return sim_fail(err, "the line is longer than %d bytes", LINE_MAX_BYTES);
		lines->buffer[len++] = c;
		seen |= c;
	}
	if (c == EOF && ferror(lines->file))
		return sim_fail(err, "cannot read: %s", strerror(errno));
	if (c == EOF && len)
		lines->unended = lines->number;
	lines->after_cr = c == '\r';
	lines->buffer[len] = '\0';
	if (seen & 0x80)
		blank_invisibles(lines->buffer);
	return c != EOF || len;
}

int lines_next(struct line_reader *lines, char **line, struct sim_error *err)
{
	int ret;

	if (!lines->number)
		detect_encoding(lines);
	do {
		lines->number++;
		ret = read_line(lines, err);
		if (ret <= 0)
			return ret ? lines_blame(lines, err) : 0;
		*line = text_trim(lines->buffer);
	} while (!**line);
	return 1;
}
