// SPDX-License-Identifier: GPL-2.0
/* Reading and writing one setting as text. */
#include <linux/ctype.h>
#include <linux/overflow.h>
#include <linux/string.h>

#include "config/config.h"

static const char size_suffixes[] = "KMGT";

static bool is_space(char c)
{
	return isspace((unsigned char)c);
}

static void trim(const char **text, size_t *len)
{
	while (*len && is_space(**text)) {
		++*text;
		--*len;
	}
	while (*len && is_space((*text)[*len - 1]))
		--*len;
}

static bool is_word(const char *text, size_t len, const char *word)
{
	return strlen(word) == len && !strncasecmp(text, word, len);
}

/* Take the decimal number off the front of @text. */
static int take_number(const char **text, size_t *len, u64 *value)
{
	size_t before = *len;

	for (*value = 0; *len && isdigit((unsigned char)**text); ++*text, --*len)
		if (check_mul_overflow(*value, 10ULL, value) ||
		    check_add_overflow(*value, (u64)(**text - '0'), value))
			return -EINVAL;
	return *len < before ? 0 : -EINVAL;
}

int rdssd_parse_size(const char *text, size_t len, u64 *bytes)
{
	u32 i;

	trim(&text, &len);
	if (take_number(&text, &len, bytes))
		return -EINVAL;
	trim(&text, &len);
	if (!len || is_word(text, len, "B"))
		return 0;
	if (len > 1 && !is_word(text + 1, len - 1, "B") && !is_word(text + 1, len - 1, "iB"))
		return -EINVAL;
	for (i = 0; size_suffixes[i]; i++)
		if (toupper((unsigned char)*text) == size_suffixes[i])
			return check_mul_overflow(*bytes, 1024ULL << 10 * i, bytes) ? -EINVAL : 0;
	return -EINVAL;
}

static int parse_switch(const char *text, size_t len, u64 *value)
{
	static const char *const words[] = { "off", "on", "0", "1", "no", "yes", "n", "y",
					     "false", "true" };
	u32 i;

	for (i = 0; i < ARRAY_SIZE(words); i++) {
		*value = i % 2;
		if (is_word(text, len, words[i]))
			return 0;
	}
	return -EINVAL;
}

static int parse(const struct rdssd_setting *setting, const char *text, size_t len, u64 *value)
{
	for (*value = 0; setting->word && setting->word(*value); ++*value)
		if (is_word(text, len, setting->word(*value)))
			return 0;

	switch (setting->type) {
	case RDSSD_SWITCH:
		return parse_switch(text, len, value);
	case RDSSD_NUMBER:
		if (take_number(&text, &len, value) || len)
			return -EINVAL;
		break;
	case RDSSD_SIZE:
		if (rdssd_parse_size(text, len, value))
			return -EINVAL;
		break;
	default:
		return -EINVAL;
	}
	return *value < setting->min || *value > setting->max ? -EINVAL : 0;
}

int rdssd_setting_parse(const struct rdssd_setting *setting, const char *text, size_t len,
			u64 *value, struct rdssd_error *err)
{
	u64 parsed;
	int used;

	trim(&text, &len);
	if (!parse(setting, text, len, &parsed)) {
		*value = parsed;
		return 0;
	}
	used = scnprintf(err->text, sizeof(err->text), "%s: bad value \"%.*s\"; allowed: ",
			 setting->name, rdssd_quoted(len), text);
	rdssd_setting_allowed(setting, err->text + used, sizeof(err->text) - used);
	return -EINVAL;
}

static int format_number(const struct rdssd_setting *setting, u64 value, char *buf, size_t size)
{
	int suffix = -1;

	while (setting->type == RDSSD_SIZE && value && value % 1024 == 0 &&
	       size_suffixes[suffix + 1]) {
		value /= 1024;
		suffix++;
	}
	if (suffix < 0)
		return scnprintf(buf, size, "%llu", value);
	return scnprintf(buf, size, "%llu%c", value, size_suffixes[suffix]);
}

/* Write @value as text. Sizes come out in plain bytes, for scripts to compute with. */
int rdssd_setting_format(const struct rdssd_setting *setting, u64 value, char *buf, size_t size)
{
	if (setting->type == RDSSD_SWITCH)
		return scnprintf(buf, size, "%s", value ? "on" : "off");
	if (setting->word && setting->word(value))
		return scnprintf(buf, size, "%s", setting->word(value));
	return scnprintf(buf, size, "%llu", value);
}

int rdssd_setting_allowed(const struct rdssd_setting *setting, char *buf, size_t size)
{
	int used = 0;
	u64 i;

	if (setting->type == RDSSD_SWITCH)
		return scnprintf(buf, size, "on, off");
	if (setting->type != RDSSD_CHOICE) {
		used += format_number(setting, setting->min, buf, size);
		used += scnprintf(buf + used, size - used, " to ");
		used += format_number(setting, setting->max, buf + used, size - used);
	}
	for (i = 0; setting->word && setting->word(i); i++)
		used += scnprintf(buf + used, size - used, "%s%s", used ? ", " : "",
				  setting->word(i));
	return used;
}

bool rdssd_setting_is(const struct rdssd_setting *setting, const char *name, size_t len)
{
	trim(&name, &len);
	return is_word(name, len, setting->name);
}
