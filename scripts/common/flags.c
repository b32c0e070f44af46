// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "flags.h"

#define HELP_COLUMN	26

const struct flag *flags_nth(const struct flag_group *groups, int n)
{
	for (; groups->flags; groups++)
		for (const struct flag *flag = groups->flags; flag->name; flag++)
			if (!n--)
				return flag;
	return NULL;
}

/* Act on @flag. @value is the text after it in @word; if NULL, a value is the next word. */
static int take(struct flag_parser *parser, const struct flag *flag, const char *word,
		const char *value, struct sim_error *err)
{
	if (value && !flag->argument)
		return sim_fail(err, "--%s takes no value", flag->name);
	if (!value && flag->argument && !*parser->words)
		return sim_fail(err, "%s needs a value", word);
	if (!value)
		value = flag->argument ? *parser->words++ : "";
	if (flag->reads && *flag->value)
		return sim_fail(err, "one --%s at a time, not both %s and %s", flag->name,
				*flag->value, value);
	parser->last = flag;
	if (flag->value)
		*flag->value = value;
	if (flag->set)
		*flag->set = true;
	return flag->take ? flag->take(value, err) : 0;
}

/* Take a word of short flags, as in -j, -jo FILE or -oFILE. */
static int take_letters(struct flag_parser *parser, const char *word, struct sim_error *err)
{
	for (const char *at = word + 1; *at; at++) {
		const struct flag *flag;
		int n = 0;

		do
			flag = flags_nth(parser->groups, n++);
		while (flag && flag->letter != *at);
		if (!flag)
			return sim_fail(err, "unknown option %s", word);
		if (flag->argument)
			return take(parser, flag, word, at[1] ? at + 1 : NULL, err);
		if (take(parser, flag, word, NULL, err))
			return -EINVAL;
	}
	return 0;
}

/* Count the flags called @name or, if @shortened, that begin with it. *@found gets the last. */
static u32 find(const struct flag_group *groups, const char *name, size_t length, bool shortened,
		const struct flag **found)
{
	const struct flag *flag;
	u32 count = 0;

	for (int n = 0; (flag = flags_nth(groups, n)); n++) {
		if (strncmp(flag->name, name, length) ||
		    (shortened ? !flag->help : flag->name[length]))
			continue;
		*found = flag;
		count++;
	}
	return count;
}

static int take_name(struct flag_parser *parser, const char *word, struct sim_error *err)
{
	const char *name = word + 1 + (word[1] == '-');
	int length = strcspn(name, "=");
	const char *value = name[length] ? name + length + 1 : NULL;

	for (int shortened = 0; shortened < 2; shortened++) {
		const struct flag *flag;
		u32 matches = find(parser->groups, name, length, shortened, &flag);
		int taken;

		if (matches > 1)
			return sim_fail(err, "ambiguous option --%.*s", length, name);
		if (matches)
			return take(parser, flag, word, value, err);
		taken = parser->foreign ? parser->foreign(word, shortened, &parser->words, err) : 0;
		if (taken)
			return min(taken, 0);
	}
	return sim_fail(err, "unknown option --%.*s", length, name);
}

int flags_next(struct flag_parser *parser, char **operand, struct sim_error *err)
{
	while (*parser->words) {
		char *word = *parser->words++;

		if (parser->only_operands || word[0] != '-' || !word[1]) {
			*operand = word;
			return 1;
		}
		parser->last = NULL;
		if (!strcmp(word, "--"))
			parser->only_operands = true;
		else if (word[1] == '-' || parser->foreign ? take_name(parser, word, err) :
							     take_letters(parser, word, err))
			return -EINVAL;
	}
	return 0;
}

int flag_number(const char *option, const char *text, u64 least, u64 most, u64 *value,
		struct sim_error *err)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, 10);
	if (!isdigit((unsigned char)*text) || *end || errno || *value < least || *value > most)
		return sim_fail(err, "%s is '%s'; it must be a number from %llu to %llu", option,
				text, least, most);
	return 0;
}

static void print_flag(FILE *out, const struct flag *flag)
{
	char letter[] = { '-', flag->letter, ',', ' ', '\0' };
	int column = fprintf(out, "  %s--%s %s", flag->letter ? letter : "", flag->name,
			     flag->argument ?: "");

	if (column > HELP_COLUMN - 2) {
		fputc('\n', out);
		column = 0;
	}
	for (const char *line = flag->help; *line; column = 0) {
		int length = strcspn(line, "\n");

		fprintf(out, "%*s%.*s\n", HELP_COLUMN - column, "", length, line);
		line += length + !!line[length];
	}
}

void flags_print(FILE *out, const struct flag_group *groups)
{
	for (; groups->flags; groups++) {
		fprintf(out, "\n%s:\n", groups->title);
		for (const struct flag *flag = groups->flags; flag->name; flag++)
			if (flag->help)
				print_flag(out, flag);
	}
}
