// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/lines.h"
#include "common/units.h"
#include "values.h"

#define OPEN_SHARE	255

static bool is_word(const char *text, size_t length, const char *word)
{
	return length == strlen(word) && !strncasecmp(text, word, length);
}

bool word_is_listed(const char *list, const char *word)
{
	for (; *list; list += strspn(list, "= ")) {
		size_t length = strcspn(list, "= ");

		if (is_word(list, length, word))
			return true;
		list += length;
	}
	return false;
}

bool word_is_in_lists(const char * const *lists, const char *word)
{
	while (*lists && !word_is_listed(*lists, word))
		lists++;
	return *lists;
}

int parse_flag(const struct option_value *v)
{
	if (*v->text && !word_is_listed("0 1", v->text))
		return sim_fail(v->err, "expected 0 or 1");
	*(bool *)v->field = *v->text != '0';
	return 0;
}

int parse_exitall(const struct option_value *v)
{
	if (*v->text == '0')
		return sim_fail(v->err, "fio turns exitall on whatever its value; leave it out");
	return parse_flag(v);
}

static int read_number(const struct option_value *v, const char *text, u64 least, u64 most,
		       u64 *value)
{
	if (units_parse_based(text, v->spec->kb_base, value, v->err))
		return -EINVAL;
	if (*value < least || *value > most)
		return sim_fail(v->err, "must be from %llu to %llu", least, most);
	return 0;
}

int parse_number(const struct option_value *v)
{
	return read_number(v, v->text, v->option->min, v->option->max ?: SIM_MAX_BYTES, v->field);
}

int parse_real(const struct option_value *v)
{
	if (units_parse_real(v->text, v->field, v->err))
		return -EINVAL;
	if (*(double *)v->field > v->option->max)
		return sim_fail(v->err, "must be at most %llu", v->option->max);
	return 0;
}

int parse_time(const struct option_value *v)
{
	const char *unit = v->text + strspn(v->text, "0123456789");

	if (word_is_listed("sec min", unit))
		return sim_fail(v->err, "fio takes '%s' for microseconds; use '%c'", unit, *unit);
	return units_parse_time(v->text, v->option->max, v->field, v->err);
}

int parse_flow_sleep(const struct option_value *v)
{
	if (isalpha((unsigned char)v->text[strspn(v->text, "0123456789")]))
		return sim_fail(v->err,
				"fio reads a unit here as a size's; give microseconds alone");
	return parse_time(v);
}

static int read_choice(const char *choices, const char *text, u32 *value, struct sim_error *err)
{
	char names[512] = "";
	size_t used = 0;

	for (const char *at = choices; *at; at += strspn(at, "| ")) {
		int length = strcspn(at, "|=");

		if (is_word(at, length, text)) {
			*value = atoi(strchr(at, '=') + 1);
			return 0;
		}
		if (used < sizeof(names))
			used += snprintf(names + used, sizeof(names) - used, "%s%.*s",
					 used ? ", " : "", length, at);
		at += strcspn(at, "| ");
	}
	return sim_fail(err, "use one of %s", names);
}

int parse_choice(const struct option_value *v)
{
	return read_choice(v->option->choices, v->text, v->field, v->err);
}

static bool strip_percent(char *text)
{
	size_t length = strlen(text);
	bool percent = length && text[length - 1] == '%';

	if (percent)
		text[length - 1] = '\0';
	return percent;
}

int parse_amount(const struct option_value *v)
{
	struct amount *amount = v->field;

	amount->percent = strip_percent(v->text);
	if (read_number(v, text_trim(v->text), 0, SIM_MAX_BYTES, &amount->value))
		return -EINVAL;
	if (amount->percent && amount->value > v->option->max)
		return sim_fail(v->err, "must be at most %llu%%", v->option->max);
	return 0;
}

/* "read,write,trim": the last value holds for those after it, and an empty one is skipped. */
static int for_directions(const struct option_value *v, value_fn *parse, size_t field_bytes)
{
	char *rest = v->text, *text = NULL, copy[LINE_MAX_BYTES + 1];
	struct option_value one = *v;

	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		if (rest)
			text = units_next(&rest, ",");
		if (text[0] == '0' && strspn(text, "0123456789") == 3)
			return sim_fail(v->err, "commas separate directions, not thousands");
		snprintf(copy, sizeof(copy), "%s", text);
		one.text = copy;
		one.field = (char *)v->field + op * field_bytes;
		if (*text && parse(&one))
			return -EINVAL;
	}
	return rest ? sim_fail(v->err, "at most three values: read,write,trim") : 0;
}

int parse_numbers(const struct option_value *v)
{
	return for_directions(v, parse_number, sizeof(u64));
}

int parse_times(const struct option_value *v)
{
	return for_directions(v, parse_time, sizeof(u64));
}

/* "A-B", "A:B" or "A", into two numbers of which the smaller is first. */
static int read_range(const struct option_value *v, value_fn *parse, u64 *least, u64 *most)
{
	struct option_value one = *v;
	char *rest = v->text;
	u64 ends[2];

	for (int i = 0; i < 2; i++) {
		if (rest)
			one.text = units_next(&rest, i ? "" : "-:");
		one.field = &ends[i];
		if (parse(&one))
			return -EINVAL;
	}
	*least = min(ends[0], ends[1]);
	*most = max(ends[0], ends[1]);
	return 0;
}

int parse_size_range(const struct option_value *v)
{
	return read_range(v, parse_number, v->field, (u64 *)v->field + 1);
}

int parse_time_range(const struct option_value *v)
{
	return read_range(v, parse_time, v->field, (u64 *)v->field + 1);
}

int parse_name(const struct option_value *v)
{
	size_t length = strlen(v->text);

	if (length >= SPEC_NAME_BYTES)
		return sim_fail(v->err, "longer than %d bytes", SPEC_NAME_BYTES - 1);
	memcpy(v->field, v->text, length + 1);
	return 0;
}

int parse_path(const struct option_value *v)
{
	*(const char **)v->field = *v->text ? v->text : NULL;
	return 0;
}

/* One that is empty, as from a variable that is not set, means the drive. */
int parse_filename(const struct option_value *v)
{
	v->spec->files.filename = *v->text ? v->text : "/dev/rdssd0";
	return 0;
}

int parse_zonemode(const struct option_value *v)
{
	if (!strcasecmp(v->text, "zbd"))
		return sim_fail(v->err, "a plain block device has no zones to reset");
	return parse_choice(v);
}

int parse_log(const struct option_value *v)
{
	struct log_spec *log = v->field;
	struct option_value prefix = *v;

	log->wanted = true;
	prefix.field = log->prefix;
	return parse_name(&prefix);
}

int parse_direct(const struct option_value *v)
{
	v->spec->direct = strcmp(v->text, "0");
	return 0;
}

int parse_buffered(const struct option_value *v)
{
	v->spec->direct = !strcmp(v->text, "0");
	return 0;
}

int parse_write_percent(const struct option_value *v)
{
	if (parse_number(v))
		return -EINVAL;
	v->spec->read_percent = 100 - v->spec->read_percent;
	return 0;
}

int parse_rw(const struct option_value *v)
{
	struct job_spec *spec = v->spec;
	char *rest = v->text, *kind = units_next(&rest, ":");
	char *number = rest ? text_trim(rest) : NULL;
	bool backwards = number && *number == '-';
	u64 modifier = 0;

	if (number && read_number(v, number + backwards, 0, SIM_MAX_BYTES, &modifier))
		return -EINVAL;
	spec->modifier = backwards ? -modifier : modifier;
	spec->random = !strncasecmp(kind, "rand", 4);
	if (spec->random)
		kind += 4;
	spec->mixed = word_is_listed("rw readwrite", kind);
	spec->trimwrite = !strcasecmp(kind, "trimwrite");
	if (spec->trimwrite)
		kind += strlen("trim");
	for (spec->op = 0; spec->op < SIM_NR_DIRS; spec->op++)
		if (spec->mixed || !strcasecmp(kind, sim_op_names[spec->op]))
			return 0;
	return sim_fail(v->err,
			"use read, write, trim, rw or trimwrite, with or without rand in front");
}

static int parse_one_range(const struct option_value *v)
{
	struct size_mix *mix = v->field;

	mix->split.count = 0;
	return read_range(v, parse_number, &mix->min_bytes, &mix->max_bytes);
}

int parse_bsrange(const struct option_value *v)
{
	/* A slash parts the directions too. */
	for (char *at = v->text; !strchr(v->text, '(') && (at = strchr(at, '/'));)
		*at = ',';
	return for_directions(v, parse_one_range, sizeof(struct size_mix));
}

/* Shares that were left open get equal parts of what the others leave of 100. */
static u32 fill_shares(u8 *shares, u32 count)
{
	u32 total = 0, open = 0;

	for (u32 i = 0; i < count; i++) {
		open += shares[i] == OPEN_SHARE;
		total += shares[i] == OPEN_SHARE ? 0 : shares[i];
	}
	for (u32 i = 0; i < count && total <= 100; i++) {
		if (shares[i] != OPEN_SHARE)
			continue;
		shares[i] = (100 - total) / open--;
		total += shares[i];
	}
	return total;
}

static int read_share(const struct option_value *v, char *text, u8 *share)
{
	u64 percent = OPEN_SHARE;

	if (text && *text && read_number(v, text_trim(text), 0, 100, &percent))
		return -EINVAL;
	*share = percent;
	return 0;
}

static int parse_one_split(const struct option_value *v)
{
	struct size_mix *mix = v->field;
	struct split *split = &mix->split;
	u32 total, likeliest = 0;

	*mix = (struct size_mix){ .min_bytes = U64_MAX };
	for (char *rest = v->text; rest && *rest; split->count++) {
		char *share = units_next(&rest, ":"), *size = units_next(&share, "/");
		u64 *bytes = &split->value[split->count];

		if (split->count == SPEC_MAX_SPLITS)
			return sim_fail(v->err, "at most %d sizes", SPEC_MAX_SPLITS);
		if (read_number(v, size, 1, SIM_MAX_REQUEST_BYTES, bytes) ||
		    read_share(v, share, &split->percent[split->count]))
			return -EINVAL;
		mix->min_bytes = min(mix->min_bytes, *bytes);
		mix->max_bytes = max(mix->max_bytes, *bytes);
	}
	total = fill_shares(split->percent, split->count);
	if (total > 100)
		return sim_fail(v->err, "the shares add up to %u%%, more than 100%%", total);
	/* fio gives what is missing to the size that has the most. */
	for (u32 i = 0; i < split->count; i++)
		if (split->percent[i] >= split->percent[likeliest])
			likeliest = i;
	split->percent[likeliest] += 100 - total;
	return 0;
}

int parse_bssplit(const struct option_value *v)
{
	return for_directions(v, parse_one_split, sizeof(struct size_mix));
}

static int parse_zones(const struct option_value *v)
{
	bool absolute = v->spec->distribution.kind == DIST_ZONED_ABS;
	struct split *zones = v->field;
	u8 sizes[SPEC_MAX_ZONES];
	u32 total;

	memset(zones, 0, sizeof(*zones));
	for (char *rest = v->text; rest && *rest; zones->count++) {
		char *size = units_next(&rest, ":"), *share = units_next(&size, "/");
		u32 i = zones->count;

		if (i == SPEC_MAX_ZONES)
			return sim_fail(v->err, "at most %d zones", SPEC_MAX_ZONES);
		if (!size)
			return sim_fail(v->err, "a zone is ACCESSES/SIZE, as in zoned:80/20:20/80");
		if (read_share(v, share, &zones->percent[i]))
			return -EINVAL;
		if (absolute ? read_number(v, text_trim(size), 1, SIM_MAX_BYTES, &zones->value[i]) :
			       read_share(v, size, &sizes[i]))
			return -EINVAL;
	}
	total = fill_shares(zones->percent, zones->count);
	if (total != 100)
		return sim_fail(v->err, "the zones' accesses add up to %u%%, not 100%%", total);
	if (!absolute && fill_shares(sizes, zones->count) > 100)
		return sim_fail(v->err, "the zones' sizes add up to more than 100%%");
	for (u32 i = 0; !absolute && i < zones->count; i++) {
		zones->value[i] = sizes[i];
		if (!sizes[i] && zones->percent[i])
			return sim_fail(v->err, "a zone that has accesses needs a size");
	}
	return 0;
}

static int parse_sequence(const struct option_value *v, char *rest)
{
	struct split *list = v->spec->zones;

	for (; rest; list->count++) {
		if (list->count == SPEC_MAX_SPLITS)
			return sim_fail(v->err, "at most %d blocks", SPEC_MAX_SPLITS);
		if (read_number(v, units_next(&rest, ","), 0, SIM_MAX_BYTES,
				&list->value[list->count]))
			return -EINVAL;
	}
	list[SIM_WRITE] = *list;
	list[SIM_TRIM] = *list;
	return 0;
}

/* "SHAPE[:CENTRE]", or NULL. */
static int parse_shape(struct distribution *dist, char *rest, struct sim_error *err)
{
	double shape = 0;

	if (rest && units_parse_real(units_next(&rest, ":"), &shape, err))
		return -EINVAL;
	dist->shape = shape;
	dist->centred = rest;
	if (rest && (units_parse_real(text_trim(rest), &dist->centre, err) || dist->centre > 1))
		return sim_fail(err, "the centre is a number from 0 to 1");
	if (dist->kind == DIST_ZIPF && !(shape > 0 && shape <= 100 && shape != 1))
		return sim_fail(err, "zipf needs a theta in (0, 100] but not 1, as in zipf:1.2");
	if (dist->kind == DIST_PARETO && !(shape > 0 && shape < 1))
		return sim_fail(err, "pareto needs a power between 0 and 1, as in pareto:0.9");
	if (dist->kind == DIST_NORMAL && shape >= 100)
		return sim_fail(err, "normal needs a deviation from 0 to under 100");
	return 0;
}

int parse_distribution(const struct option_value *v)
{
	struct distribution *dist = &v->spec->distribution;
	struct option_value zones = *v;
	char *rest = v->text;
	u32 kind;

	if (read_choice("random=0 zipf=1 pareto=2 normal|gauss=3 zoned=4 zoned_abs=5 sequence=6",
			units_next(&rest, ":="), &kind, v->err))
		return -EINVAL;
	*dist = (struct distribution){ .kind = kind };
	memset(v->spec->zones, 0, sizeof(v->spec->zones));
	if (kind == DIST_UNIFORM)
		return rest ? sim_fail(v->err, "random takes no number") : 0;
	if (kind < DIST_ZONED)
		return parse_shape(dist, rest, v->err);
	if (!rest)
		return sim_fail(v->err, "a colon and a list have to follow");
	if (kind == DIST_SEQUENCE)
		return parse_sequence(v, rest);
	zones.text = rest;
	zones.field = v->spec->zones;
	if (for_directions(&zones, parse_zones, sizeof(struct split)))
		return -EINVAL;
	/* A direction that was left out is uniform. */
	for (struct split *s = v->spec->zones; s < v->spec->zones + SIM_NR_DIRS; s++) {
		if (!s->count && kind == DIST_ZONED_ABS)
			return sim_fail(v->err, "give zones for each of read,write,trim");
		if (!s->count)
			*s = (struct split){ 1, { 100 }, { 100 } };
	}
	return 0;
}

int parse_file_service(const struct option_value *v)
{
	struct file_spec *files = v->field;
	char *rest = v->text;
	u32 choice;

	if (read_choice("roundrobin=0 random=1 sequential=2 zipf=3 pareto=4 normal|gauss=5",
			units_next(&rest, ":"), &choice, v->err))
		return -EINVAL;
	files->service = min_t(u32, choice, SERVICE_SKEWED);
	files->service_ios = 1;
	if (choice < SERVICE_SKEWED)
		return rest ? read_number(v, text_trim(rest), 1, U32_MAX, &files->service_ios) : 0;
	files->skew.kind = DIST_ZIPF + choice - SERVICE_SKEWED;
	return parse_shape(&files->skew, rest, v->err);
}

int parse_ioengine(const struct option_value *v)
{
	static const char * const synchronous[] = {
		"sync psync pvsync pvsync2 sg libzbc mtd gfapi libhdfs libcufile",
		"libhipfile libpmem pmemblk dev-dax ime_psync ime_psyncv", NULL
	};
	static const char * const asynchronous[] = {
		"io_uring_cmd solarisaio windowsaio xnvme libblkio libiscsi nbd rbd rados nfs dfs",
		"gfapi_async ime_aio", NULL
	};
	static const char * const kinds[] = {
		[ENGINE_LIBAIO] = "libaio aio", [ENGINE_IO_URING] = "io_uring",
		[ENGINE_POSIXAIO] = "posixaio", [ENGINE_VSYNC] = "vsync",
		[ENGINE_NULL] = "null cpp_null", [ENGINE_PLUGIN] = "spdk spdk_nvme spdk_bdev",
	};
	static const char * const blockless[] = {
		"cpuio exec net netsplice rdma librpma_apm_client librpma_gpspm_client http",
		"page_fault falloc ftruncate e4defrag filecreate filestat filedelete dircreate",
		"dirstat dirdelete librpma_apm_server librpma_gpspm_server", NULL
	};
	/* One that comes as a library, as SPDK's do, is named by its path. */
	const char *name = basename(v->text);
	struct job_spec *spec = v->spec;

	spec->engine = ENGINE_PLUGIN;
	while (spec->engine && !word_is_listed(kinds[spec->engine], name))
		spec->engine--;
	spec->synchronous = word_is_in_lists(synchronous, name);
	if (spec->engine || spec->synchronous || word_is_in_lists(asynchronous, name))
		return 0;
	if (strpbrk(v->text, "/:") || strstr(name, ".so")) {
		spec->engine = ENGINE_PLUGIN;
		return 0;
	}
	if (word_is_listed("mmap splice", name))
		return sim_fail(v->err,
				"this engine's requests are made by the page cache or a pipe, which are not modelled");
	if (word_is_in_lists(blockless, name))
		return sim_fail(v->err, "this engine neither reads nor writes a drive's blocks");
	return sim_fail(v->err, "fio has no such engine; try libaio, io_uring or psync");
}

int parse_verify(const struct option_value *v)
{
	static const char * const methods[] = {
		"1 md5 crc64 crc32c crc32c-intel crc32 crc16 crc7 xxhash sha512 sha256 sha1",
		"sha3-224 sha3-256 sha3-384 sha3-512 meta pattern pattern_hdr null", NULL
	};

	v->spec->verify.method = word_is_in_lists(methods, v->text);
	if (v->spec->verify.method || word_is_listed("0 none", v->text))
		return 0;
	return sim_fail(v->err, "fio has no such method; try crc32c, md5 or 0");
}

int parse_steadystate(const struct option_value *v)
{
	struct steady_spec *steady = v->field;
	char *limit = v->text;
	u64 whole;
	u32 choice;

	if (read_choice("iops=2 iops_slope=3 bw=4 bw_slope=5 lat=6 lat_slope=7",
			units_next(&limit, ":"), &choice, v->err))
		return -EINVAL;
	if (!limit)
		return sim_fail(v->err, "a limit has to follow, as in iops:2%%");
	steady->metric = choice / 2;
	steady->slope = choice % 2;
	steady->percent = strip_percent(limit);
	limit = text_trim(limit);
	if (steady->percent || steady->metric == STEADY_IOPS)
		return units_parse_real(limit, &steady->limit, v->err);
	if (steady->metric == STEADY_BW ? read_number(v, limit, 0, SIM_MAX_BYTES, &whole) :
					  units_parse_time(limit, SIM_USEC, &whole, v->err))
		return -EINVAL;
	steady->limit = whole;
	return 0;
}

/* They are kept in rising order. */
int parse_percentiles(const struct option_value *v)
{
	double *list = v->spec->percentiles, percent;
	u32 count = 0, at;

	memset(list, 0, sizeof(v->spec->percentiles));
	for (char *rest = v->text; rest && *rest; count++) {
		if (count == SPEC_MAX_PERCENTILES)
			return sim_fail(v->err, "at most %d percentiles", SPEC_MAX_PERCENTILES);
		if (units_parse_real(units_next(&rest, ":"), &percent, v->err))
			return -EINVAL;
		if (!percent || percent > 100)
			return sim_fail(v->err, "a percentile is over 0, and at most 100");
		for (at = count; at && list[at - 1] > percent; at--)
			list[at] = list[at - 1];
		list[at] = percent;
	}
	return 0;
}

static int read_errno(const struct option_value *v, const char *text, u64 *number)
{
	if (*text != 'E' && *text != 'e')
		return read_number(v, text, 0, 4095, number);
	for (*number = 1; *number <= EHWPOISON; ++*number)
		if (!strcasecmp(strerrorname_np(*number) ?: "", text))
			return 0;
	return sim_fail(v->err, "there is no error %.40s", text);
}

/* The third list is for data that fails to verify, and the drive's errors are all under 64. */
int parse_ignore_error(const struct option_value *v)
{
	char *lists = v->text;
	u64 number;

	memset(v->spec->ignore_error, 0, sizeof(v->spec->ignore_error));
	for (u32 i = 0; lists; i++) {
		for (char *rest = units_next(&lists, ","); rest && *rest;) {
			if (read_errno(v, units_next(&rest, ":"), &number))
				return -EINVAL;
			if (i < ARRAY_SIZE(v->spec->ignore_error))
				v->spec->ignore_error[i] |= 1ULL << (number < 64 ? number : 0);
		}
	}
	return 0;
}

int parse_replay_skip(const struct option_value *v)
{
	bool *skip = v->field;
	u32 op;

	memset(skip, 0, SIM_NR_OPS * sizeof(*skip));
	for (char *rest = v->text; rest; skip[op] = true)
		if (read_choice("read=0 write=1 trim=2 sync=3", units_next(&rest, ","), &op,
				v->err))
			return -EINVAL;
	return 0;
}
