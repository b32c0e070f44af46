// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "ctl.h"

#define MAX_COLUMNS	16
#define BYTES_SUFFIX	"_bytes"

const char *output_json;

void put_word(json_object *object, const char *key, const char *word)
{
	if (*word && !word[strspn(word, "0123456789")])
		put_number(object, key, strtoull(word, NULL, 10));
	else
		put_text(object, key, word);
}

struct size_text size_text(u64 bytes)
{
	const char *unit = "BKMGTPE";
	struct size_text size;
	double value = bytes;

	for (; value >= 1024; unit++)
		value /= 1024;
	snprintf(size.text, sizeof(size.text), "%.*f%c", value != (int)value, value, *unit);
	return size;
}

/* A key and its value as people see them. */
struct cell {
	char key[64], value[512];
};

static struct cell cell_of(const char *key, json_object *value, bool exact)
{
	const char *suffix = strrchr(key, '_');
	bool size = !exact && suffix && !strcmp(suffix, BYTES_SUFFIX);
	struct cell cell;

	snprintf(cell.key, sizeof(cell.key), "%.*s", (int)(size ? suffix - key : strlen(key)), key);
	snprintf(cell.value, sizeof(cell.value), "%s", !value ? "-" :
		 size ? size_text(json_object_get_uint64(value)).text :
		 json_object_get_string(value));
	return cell;
}

void print_pairs(json_object *object, bool exact)
{
	struct json_object_iter pair;
	int width = 0;

	if (output_json)
		return print_json(stdout, object, JSON_PRETTY);
	json_object_object_foreachC(object, pair)
		width = max_t(int, width, strlen(cell_of(pair.key, pair.val, exact).key));
	json_object_object_foreachC(object, pair) {
		struct cell cell = cell_of(pair.key, pair.val, exact);

		printf("%-*s  %s\n", width, cell.key, cell.value);
	}
	json_object_put(object);
}

static void measure_row(json_object *row, int *widths)
{
	struct json_object_iter pair;

	json_object_object_foreachC(row, pair) {
		struct cell cell = cell_of(pair.key, pair.val, false);

		*widths = max_t(int, *widths, max(strlen(cell.key), strlen(cell.value)));
		widths++;
	}
}

/* Text stands at the left of its column, and numbers at the right. */
static void print_row(json_object *row, const int *widths, bool headings)
{
	struct json_object_iter pair;

	json_object_object_foreachC(row, pair) {
		struct cell cell = cell_of(pair.key, pair.val, false);
		bool last = !pair.entry->next;
		int width = *widths++;

		for (char *c = cell.key; *c; c++)
			*c = toupper(*c);
		if (json_object_is_type(pair.val, json_type_string))
			width = last ? 0 : -width;
		printf("%*s%s", width, headings ? cell.key : cell.value, last ? "\n" : "  ");
	}
}

void print_table(json_object *array)
{
	size_t rows = json_object_array_length(array);
	int widths[MAX_COLUMNS] = { };

	if (output_json)
		return print_json(stdout, array, JSON_PRETTY);
	for (size_t i = 0; i < rows; i++)
		measure_row(json_object_array_get_idx(array, i), widths);
	if (rows)
		print_row(json_object_array_get_idx(array, 0), widths, true);
	for (size_t i = 0; i < rows; i++)
		print_row(json_object_array_get_idx(array, i), widths, false);
	json_object_put(array);
}
