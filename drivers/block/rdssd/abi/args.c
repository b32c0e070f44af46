// SPDX-License-Identifier: GPL-2.0
/* The arguments that users write to a drive's files: ranges and numbers. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "abi/abi.h"

#define RDSSD_BLANKS	" \t\r\n"

/* Cut the first argument off *@text and return it. Past the last, the result is empty. */
char *rdssd_next_arg(char **text)
{
	char *arg = *text + strspn(*text, RDSSD_BLANKS);
	char *end = arg + strcspn(arg, RDSSD_BLANKS);

	*text = *end ? end + 1 : end;
	*end = '\0';
	return arg;
}

unsigned int rdssd_count_args(const char *text)
{
	unsigned int count;

	for (count = 0; *(text += strspn(text, RDSSD_BLANKS)); count++)
		text += strcspn(text, RDSSD_BLANKS);
	return count;
}

static int take_units(struct rdssd_args *args, const char *what, u32 least, u32 most, u32 *units)
{
	const char *arg = rdssd_next_arg(&args->text);
	u64 least_bytes = (u64)least << RDSSD_UNIT_SHIFT;
	u64 most_bytes = (u64)most << RDSSD_UNIT_SHIFT;
	u64 bytes;

	if (rdssd_parse_size(arg, strlen(arg), &bytes) || !IS_ALIGNED(bytes, RDSSD_UNIT_BYTES) ||
	    bytes < least_bytes || bytes > most_bytes)
		return rdssd_fail(&args->why, -EINVAL,
				  "%s: %s is '%.40s'; it must be a multiple of 4K from %llu to %llu",
				  args->file, what, arg, least_bytes, most_bytes);
	*units = bytes >> RDSSD_UNIT_SHIFT;
	return 0;
}

/*
 * Check that there is an argument for each word of @usage; a last one in brackets is optional.
 * If it begins with an offset and a length, take those, which must lie within the drive.
 */
int rdssd_args_begin(struct rdssd_args *args, const char *usage)
{
	unsigned int given = rdssd_count_args(args->text), most = rdssd_count_args(usage);
	u32 capacity = args->drive->engine.geo.user_units;
	struct rdssd_range *range = &args->range;

	if (given != most && !(given + 1 == most && strchr(usage, '[')))
		return rdssd_fail(&args->why, -EINVAL, "%s takes %s, not '%.*s'", args->file, usage,
				  (int)min_t(size_t, strcspn(args->text, "\n"), 60), args->text);
	if (!str_has_prefix(usage, "OFFSET LENGTH"))
		return 0;
	return take_units(args, "offset", 0, capacity - 1, &range->first_unit) ?:
	       take_units(args, "length", 1, capacity - range->first_unit, &range->units);
}

int rdssd_args_number(struct rdssd_args *args, const char *what, u32 least, u32 most,
		      u32 *number)
{
	const char *arg = rdssd_next_arg(&args->text);

	if (!kstrtou32(arg, 10, number) && *number >= least && *number <= most)
		return 0;
	return rdssd_fail(&args->why, -EINVAL,
			  "%s: %s is '%.40s'; it must be a number from %u to %u", args->file, what,
			  arg, least, most);
}
