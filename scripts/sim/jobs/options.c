// SPDX-License-Identifier: GPL-2.0
/* The fio options that the simulator knows, and how each one's value is read. */
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../lines.h"
#include "distribution.h"
#include "spec.h"
#include "units.h"

/* @field points into @spec. @text is empty only for an option that may stand alone. */
struct option_value {
	struct job_spec *spec;
	void *field;
	char *text;
	u64 min, max;
	struct sim_error *err;
};

struct job_option {
	const char *name;
	int (*parse)(const struct option_value *v);
	size_t offset;
	u64 min, max;
};

/* Is @word in the space-separated @list? */
static bool listed(const char *list, const char *word)
{
	while (*list) {
		size_t len = strcspn(list, " ");

		if (len == strlen(word) && !strncasecmp(list, word, len))
			return true;
		list += len + !!list[len];
	}
	return false;
}

static int parse_flag(const struct option_value *v)
{
	if (*v->text && !listed("0 1", v->text))
		return sim_fail(v->err, "expected 0 or 1");
	*(bool *)v->field = *v->text != '0';
	return 0;
}

static int parse_number(const struct option_value *v)
{
	u64 *value = v->field;

	if (units_parse_size(v->text, value, v->err))
		return -EINVAL;
	if (*value < v->min || *value > v->max)
		return sim_fail(v->err, "must be from %llu to %llu", v->min, v->max);
	return 0;
}

static int parse_write_percent(const struct option_value *v)
{
	if (parse_number(v))
		return -EINVAL;
	v->spec->read_percent = 100 - v->spec->read_percent;
	return 0;
}

static int parse_seconds(const struct option_value *v)
{
	return units_parse_time(v->text, SIM_SEC, v->field, v->err);
}

static int parse_microseconds(const struct option_value *v)
{
	return units_parse_time(v->text, SIM_USEC, v->field, v->err);
}

static int parse_delay(const struct option_value *v)
{
	char *rest = v->text, *first = text_trim(strsep(&rest, "-:"));
	u64 *range_ns = v->field, a_ns, b_ns;

	if (units_parse_time(first, SIM_SEC, &a_ns, v->err) ||
	    units_parse_time(rest ? text_trim(rest) : first, SIM_SEC, &b_ns, v->err))
		return -EINVAL;
	range_ns[0] = min(a_ns, b_ns);
	range_ns[1] = max(a_ns, b_ns);
	return 0;
}

static int parse_amount(const struct option_value *v)
{
	struct amount *amount = v->field;
	char *last = v->text + strlen(v->text) - 1;

	amount->percent = *last == '%';
	if (amount->percent)
		*last = '\0';
	if (units_parse_size(text_trim(v->text), &amount->value, v->err))
		return -EINVAL;
	if (amount->percent && amount->value > v->max)
		return sim_fail(v->err, "must be at most %llu%%", v->max);
	return 0;
}

/* "read,write,trim": the last value holds for those after it, and an empty one is skipped. */
static int parse_directions(const struct option_value *v)
{
	struct option_value one = *v;
	char *rest = v->text;

	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		if (rest)
			one.text = text_trim(strsep(&rest, ","));
		one.field = (u64 *)v->field + op;
		if (one.text[0] == '0' && strspn(one.text, "0123456789") == 3)
			return sim_fail(v->err, "commas separate directions, not thousands");
		if (*one.text && parse_number(&one))
			return -EINVAL;
	}
	return rest ? sim_fail(v->err, "at most three values: read,write,trim") : 0;
}

static int parse_name(const struct option_value *v)
{
	size_t len = strlen(v->text);

	if (len >= SPEC_NAME_BYTES)
		return sim_fail(v->err, "longer than %d bytes", SPEC_NAME_BYTES - 1);
	memcpy(v->field, v->text, len + 1);
	return 0;
}

static int parse_log(const struct option_value *v)
{
	struct log_spec *log = v->field;
	struct option_value prefix = *v;

	log->wanted = true;
	prefix.field = log->prefix;
	return parse_name(&prefix);
}

static int parse_rw(const struct option_value *v)
{
	struct job_spec *spec = v->spec;
	const char *kind = v->text;

	spec->random = !strncasecmp(kind, "rand", 4);
	if (spec->random)
		kind += 4;
	spec->mixed = listed("rw readwrite", kind);
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		spec->op = op;
		if (spec->mixed || !strcasecmp(kind, sim_op_names[op]))
			return 0;
	}
	return sim_fail(v->err, "use read, write, trim or rw, with or without rand in front");
}

static int parse_ioengine(const struct option_value *v)
{
	if (strpbrk(v->text, "\"' \t"))
		return sim_fail(v->err, "expected one word, without quotes");
	*(bool *)v->field = listed("sync psync vsync pvsync pvsync2 mmap splice", v->text);
	return 0;
}

static int parse_either(const struct option_value *v, const char *off, const char *on)
{
	if (strcasecmp(v->text, off) && strcasecmp(v->text, on))
		return sim_fail(v->err, "use %s or %s", off, on);
	*(bool *)v->field = !strcasecmp(v->text, on);
	return 0;
}

static int parse_rate_process(const struct option_value *v)
{
	return parse_either(v, "linear", "poisson");
}

static int parse_submit_mode(const struct option_value *v)
{
	return parse_either(v, "inline", "offload");
}

static int parse_distribution(const struct option_value *v)
{
	return distribution_parse(v->field, v->text, v->err);
}

#define AT(field)	.offset = offsetof(struct job_spec, field)

/* A row's name lists the option's aliases too. */
static const struct job_option options[] = {
	{ "name", parse_name, AT(name) },
	{ "rw readwrite", parse_rw, AT(op) },
	{ "rwmixread", parse_number, AT(read_percent), .max = 100 },
	{ "rwmixwrite", parse_write_percent, AT(read_percent), .max = 100 },
	{ "bs blocksize", parse_directions, AT(bs_bytes),
	  .min = 1, .max = SIM_MAX_REQUEST_BYTES },
	{ "ioengine", parse_ioengine, AT(synchronous) },
	{ "iodepth", parse_number, AT(iodepth), .min = 1, .max = SPEC_MAX_DEPTH },
	{ "numjobs", parse_number, AT(numjobs), .min = 1, .max = SPEC_MAX_JOBS },
	{ "offset fileoffset", parse_amount, AT(offset), .max = 100 },
	{ "offset_increment", parse_amount, AT(offset_increment), .max = 100 },
	{ "size", parse_amount, AT(size), .max = 100 },
	{ "io_size io_limit", parse_amount, AT(io_size), .max = U32_MAX },
	{ "loops", parse_number, AT(loops), .min = 1, .max = U32_MAX },
	{ "runtime timeout", parse_seconds, AT(runtime_ns) },
	{ "time_based", parse_flag, AT(time_based) },
	{ "startdelay", parse_delay, AT(startdelay_ns) },
	{ "stonewall wait_for_previous", parse_flag, AT(stonewall) },
	{ "rate", parse_directions, AT(rate_bytes), .max = SIM_MAX_BYTES },
	{ "rate_iops", parse_directions, AT(rate_iops), .max = U32_MAX },
	{ "rate_process", parse_rate_process, AT(poisson) },
	{ "io_submit_mode", parse_submit_mode, AT(offload) },
	{ "thinktime", parse_microseconds, AT(thinktime_ns) },
	{ "thinktime_blocks", parse_number, AT(thinktime_blocks), .min = 1, .max = U32_MAX },
	{ "fsync fdatasync", parse_number, AT(fsync_blocks), .max = U32_MAX },
	{ "norandommap", parse_flag, AT(norandommap) },
	{ "randseed", parse_number, AT(randseed), .max = SIM_MAX_BYTES },
	{ "random_distribution", parse_distribution, AT(distribution) },
	{ "new_group", parse_flag, AT(new_group) },
	{ "group_reporting", parse_flag, AT(group_reporting) },
	{ "write_bw_log", parse_log, AT(bw_log) },
	{ "write_iops_log", parse_log, AT(iops_log) },
	{ "log_avg_msec", parse_number, AT(log_avg_msec), .max = U32_MAX },
};

/* They choose the device, the host's CPUs and memory, or the bytes written. */
bool spec_ignores(const char *name)
{
	return listed("filename direct buffered invalidate allow_file_create", name) ||
	       listed("allow_mounted_write description thread cpus_allowed", name) ||
	       listed("cpus_allowed_policy cpumask nice cgroup cgroup_nodelete", name) ||
	       listed("mem iomem mem_align iomem_align fixedbufs registerfiles", name) ||
	       listed("refill_buffers scramble_buffers zero_buffers buffer_pattern", name) ||
	       listed("randrepeat random_generator clocksource gtod_reduce disk_util", name);
}

int spec_set(struct job_spec *spec, const char *name, char *value, struct sim_error *err)
{
	const struct job_option *option = options;
	char none[] = "";

	if (spec_ignores(name))
		return 0;
	while (!listed(option->name, name))
		if (++option == options + ARRAY_SIZE(options))
			return sim_fail(err, "the simulator does not support this option");
	if (!(value && *value) && option->parse != parse_flag && option->parse != parse_log)
		return sim_fail(err, "needs a value");
	return option->parse(&(struct option_value){
		.spec = spec,
		.field = (char *)spec + option->offset,
		.text = value ?: none,
		.min = option->min,
		.max = option->max,
		.err = err,
	});
}
