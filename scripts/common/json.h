/* SPDX-License-Identifier: GPL-2.0 */
/* Building and printing JSON, for every tool. */
#ifndef _COMMON_JSON_H
#define _COMMON_JSON_H

#include <err.h>
#include <json-c/json.h>
#include <linux/types.h>
#include <stdio.h>

#define JSON_PRETTY	(JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED)

/* Add @value to an object; with no @key, to an array; with no @parent, to nothing. */
static inline json_object *put_value(json_object *parent, const char *key, json_object *value)
{
	if (!value || (parent && (key ? json_object_object_add(parent, key, value) :
					json_object_array_add(parent, value))))
		errx(1, "out of memory");
	return value;
}

#define put_object(parent, key)		put_value(parent, key, json_object_new_object())
#define put_array(parent, key)		put_value(parent, key, json_object_new_array())
#define put_text(parent, key, text)	put_value(parent, key, json_object_new_string(text))
#define put_number(parent, key, value)	put_value(parent, key, json_object_new_uint64(value))

static inline void put_real(json_object *parent, const char *key, double value, int decimals)
{
	char text[64];

	snprintf(text, sizeof(text), "%.*f", decimals, value);
	put_value(parent, key, json_object_new_double_s(value, text));
}

/* Print @root and a newline, and free it. */
static inline void print_json(FILE *out, json_object *root, int style)
{
	style |= JSON_C_TO_STRING_NOSLASHESCAPE;
	fprintf(out, "%s\n", json_object_to_json_string_ext(root, style));
	json_object_put(root);
}

#endif
