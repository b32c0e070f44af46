// SPDX-License-Identifier: GPL-2.0
/* Reading one line by a layout. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "columns.h"

/* Where a semicolon separates, a comma is a decimal point. */
u32 layout_split(const struct trace_layout *layout, char *line, char **fields)
{
	if (!(layout->traits & TRACE_HOMEMADE))
		return trace_split_cells(line, fields);
	return trace_split(line, strchr(line, ';') != strrchr(line, ';') ? " \t;\"" : " \t,;|\"",
			   fields);
}

bool trace_take_rwbs(const char *rwbs, struct trace_record *record)
{
	const char *letters = "RWD", *letter;	/* in the order of enum sim_op */

	record->preflush = toupper((unsigned char)*rwbs) == 'F';
	rwbs += record->preflush;
	letter = *rwbs ? strchr(letters, toupper((unsigned char)*rwbs)) : NULL;
	record->op = letter ? letter - letters : SIM_FLUSH;
	record->fua = record->op == SIM_WRITE && toupper((unsigned char)rwbs[1]) == 'F';
	return letter || record->preflush;
}

/* These four return 1 for a request, 0 for something else, or -errno. */
static int op_of_word(const char *text, struct trace_record *record, struct sim_error *err)
{
	static const struct {
		const char *word;
		enum sim_op op;
	} words[] = {
		{ "read", SIM_READ }, { "write", SIM_WRITE }, { "trim", SIM_TRIM },
		{ "discard", SIM_TRIM }, { "flush", SIM_FLUSH }, { "sync", SIM_FLUSH },
	};
	const char *kind = text + (strspn(text, "Ff") && strspn(text + 1, "RWDNrwdn"));

	/* N is a command that is none of the others. */
	if (*kind && strchr("RWDFN", toupper((unsigned char)*kind)) &&
	    !kind[1 + strspn(kind + 1, "FASMUfasmu")])
		return trace_take_rwbs(text, record);
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (!strcasecmp(text, words[i].word)) {
			record->op = words[i].op;
			return 1;
		}
	return sim_fail(err, "the type '%.40s' is not Read, Write, Discard, Flush or an initial",
			text);
}

static int op_of_code(const char *codes, const char *text, enum sim_op *op, struct sim_error *err)
{
	const char *code = codes;
	size_t len;

	for (*op = 0; *code; ++*op, code += len + !!code[len]) {
		len = strcspn(code, "/");
		if (len && len == strlen(text) && !strncasecmp(text, code, len))
			return 1;
	}
	len = strcspn(codes, "/");
	return sim_fail(err, "the type '%.40s' is not %.*s (read) or %.*s (write)", text, (int)len,
			codes, (int)strcspn(codes + len + 1, "/"), codes + len + 1);
}

static bool read_hex(const char *text, unsigned long *value)
{
	char *end;

	*value = strtoul(text, &end, 16);
	return !*end && isxdigit((unsigned char)*text);
}

static int op_of_flags(const char *text, enum sim_op *op, struct sim_error *err)
{
	unsigned long flags;

	if (!read_hex(text, &flags))
		return sim_fail(err, "the flags '%.40s' are not hexadecimal", text);
	*op = flags & 1 ? SIM_READ : SIM_WRITE;
	return 1;
}

static int op_of_scsi(const char *text, enum sim_op *op, struct sim_error *err)
{
	unsigned long opcode;

	if (!read_hex(text, &opcode) || opcode > 0xff)
		return sim_fail(err, "the type '%.40s' is not a SCSI opcode in hexadecimal", text);
	switch (opcode) {
	case 0x08: case 0x28: case 0xa8: case 0x88:	/* READ (6), (10), (12) and (16) */
		*op = SIM_READ;
		return 1;
	case 0x0a: case 0x2a: case 0xaa: case 0x8a:	/* WRITE */
	case 0x2e: case 0xae: case 0x8e:		/* WRITE AND VERIFY */
		*op = SIM_WRITE;
		return 1;
	case 0x35: case 0x91:				/* SYNCHRONIZE CACHE */
		*op = SIM_FLUSH;
		return 1;
	}
	return 0;
}

static int parse_op(const char *codes, const char *text, struct trace_record *record,
		    struct sim_error *err)
{
	if (strchr(codes, '/'))
		return op_of_code(codes, text, &record->op, err);
	if (!strcasecmp(codes, "flags"))
		return op_of_flags(text, &record->op, err);
	if (!strcasecmp(codes, "scsi"))
		return op_of_scsi(text, &record->op, err);
	return *text || !*codes ? op_of_word(text, record, err) : 0;
}

static int parse_time(const struct trace_layout *layout, const char *text,
		      struct trace_record *record, struct sim_error *err)
{
	if (trace_decimal(text, "timestamp", layout->unit[TRACE_TIME], &record->time_ns, err))
		return -EINVAL;
	record->fraction = trace_has_fraction(text);
	if (record->fraction && layout->traits & TRACE_WHOLE)
		return sim_fail(err,
				"the timestamp '%.40s' is not whole; --trace-columns gives its unit",
				text);
	return 0;
}

static int parse_numbers(const struct trace_layout *layout, const char **cell,
			 struct trace_record *record, struct sim_error *err)
{
	const u64 *unit = layout->unit;

	if ((cell[TRACE_TIME] && parse_time(layout, cell[TRACE_TIME], record, err)) ||
	    trace_number(cell[TRACE_LENGTH], "length", unit[TRACE_LENGTH], &record->length_bytes,
			 err))
		return -EINVAL;
	/* The kernel gives a flush the sector 2^64 - 1. */
	if (!record->length_bytes && trace_is_number(cell[TRACE_OFFSET]))
		return 0;
	return trace_number(cell[TRACE_OFFSET],
			    unit[TRACE_OFFSET] == TRACE_SECTOR_BYTES ? "sector" : "offset",
			    unit[TRACE_OFFSET], &record->offset_bytes, err);
}

/* The text column, if there is one, takes @spill fields more than one. */
static int parse_fields(const struct trace_layout *layout, char **fields, u32 spill,
			struct trace_record *record, struct sim_error *err)
{
	const char *cell[TRACE_NR_NAMED] = {};
	size_t len = 0;
	int ret;

	for (u32 i = 0; i < layout->nr_columns; i++) {
		enum trace_role role = layout->role[i];

		if (role < TRACE_NR_NAMED) {
			cell[role] = fields[i];
		} else if (role == TRACE_TEXT) {
			fields += spill;
		} else if (role == TRACE_DEVICE) {
			if (len && len < TRACE_DEVICE_BYTES - 1)
				record->device[len++] = ',';
			for (const char *c = fields[i]; *c && len < TRACE_DEVICE_BYTES - 1; c++)
				record->device[len++] = *c;
		}
	}
	record->device[len] = '\0';
	if (layout->traits & TRACE_NUMBERED && len && !trace_is_number(record->device))
		return sim_fail(err, "the device '%.40s' is not a whole number", record->device);
	ret = parse_op(layout->codes, cell[TRACE_OP], record, err);
	if (ret <= 0)
		return ret;
	return parse_numbers(layout, cell, record, err) ? -ERANGE : 1;
}

static int check_count(const struct trace_layout *layout, u32 count, struct sim_error *err)
{
	char text[TRACE_LAYOUT_BYTES];

	if (!(layout->traits & TRACE_EXTRA) && count != layout->nr_columns) {
		layout_to_text(layout, text);
		sim_fail(err, "%u fields; expected %u: %s", count, layout->nr_columns, text);
		return count < layout->nr_columns ? -ENODATA : -EINVAL;
	}
	for (u32 i = count; i < layout->nr_columns; i++)
		if (layout->role[i] <= TRACE_DEVICE) {
			sim_fail(err, "the line has no %s column",
				 trace_role_names[layout->role[i]]);
			return -ENODATA;
		}
	return 0;
}

int layout_parse(const struct trace_layout *layout, char **fields, u32 count,
		 struct trace_record *record, struct sim_error *err)
{
	int ret = check_count(layout, count, err) ?: parse_fields(layout, fields, 0, record, err);
	struct sim_error ignored;

	if (ret >= 0 || layout_column(layout, TRACE_TEXT) < 0)
		return ret;
	for (u32 spill = 1; layout->nr_columns + spill <= count; spill++)
		if (parse_fields(layout, fields, spill, record, &ignored) > 0)
			return 1;
	return ret;
}
