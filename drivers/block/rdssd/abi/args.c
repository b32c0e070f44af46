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

/* Check that there is an argument for each word of @usage; a last one in brackets is optional. */
int rdssd_args_expect(const struct rdssd_args *args, const char *usage)
{
	unsigned int given = rdssd_count_args(args->text), most = rdssd_count_args(usage);

	if (given == most || (given + 1 == most && strchr(usage, '[')))
		return 0;

	rdssd_err("%s: %s takes %s, not '%.*s'", args->drive->disk->disk_name, args->file, usage,
		  (int)min_t(size_t, strcspn(args->text, "\n"), 60), args->text);
	return -EINVAL;
}

static int take_units(struct rdssd_args *args, const char *what, u32 least, u32 most, u32 *units)
{
	const char *arg = rdssd_next_arg(&args->text);
	u64 least_bytes = (u64)least << RDSSD_UNIT_SHIFT;
	u64 most_bytes = (u64)most << RDSSD_UNIT_SHIFT;
	u64 bytes;

	if (rdssd_parse_size(arg, strlen(arg), &bytes) || !IS_ALIGNED(bytes, RDSSD_UNIT_BYTES) ||
	    bytes < least_bytes || bytes > most_bytes) {
		rdssd_err("%s: %s: %s is '%.40s'; it must be a multiple of 4K from %llu to %llu",
			  args->drive->disk->disk_name, args->file, what, arg, least_bytes,
			  most_bytes);
		return -EINVAL;
	}
	*units = bytes >> RDSSD_UNIT_SHIFT;
	return 0;
}

/* Take an offset and a length, which must lie within the drive. */
int rdssd_args_range(struct rdssd_args *args, struct rdssd_range *range)
{
	u32 capacity = args->drive->engine.geo.user_units;

	return take_units(args, "offset", 0, capacity - 1, &range->first_unit) ?:
	       take_units(args, "length", 1, capacity - range->first_unit, &range->units);
}

int rdssd_args_number(struct rdssd_args *args, const char *what, u32 least, u32 most,
		      u32 *number)
{
	const char *arg = rdssd_next_arg(&args->text);

	if (!kstrtou32(arg, 10, number) && *number >= least && *number <= most)
		return 0;

	rdssd_err("%s: %s: %s is '%.40s'; it must be a number from %u to %u",
		  args->drive->disk->disk_name, args->file, what, arg, least, most);
	return -EINVAL;
}
