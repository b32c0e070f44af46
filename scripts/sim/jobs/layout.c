// SPDX-License-Identifier: GPL-2.0
/*
 * First each use of a file says how large the file has to be, if it can. Then the files are
 * put on the drive in the order of their first mention, and those of unknown size share
 * the rest. Last, each use gets its range within its file.
 */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "jobfile.h"

#define FILE_ALIGN_BYTES	0x100000ULL
#define SMALL_ALIGN_BYTES	4096

struct file {
	const char *name;
	bool device, is_new;
	bool unsized;			/* some job would take its size from the file system */
	u64 first_bytes, bytes;		/* the first byte that is used, and its size */
	u64 spare_bytes;		/* of @bytes, what no job's size has asked for */
	u64 unwritten_bytes;		/* how much of it fio would write first */
	u64 base_bytes;			/* of its offset 0 on the drive */
	struct file *next;
};

struct use {
	struct file *file;
	u64 skip_bytes, bytes;		/* what file_append passes over; filesize or zero */
};

struct planner {
	struct job_file *jobs;
	const struct rdssd_config *cfg;
	void *by_name;
	struct file *files, **tail;
	u32 nr_files, nr_uses;
	struct use *uses;
	u64 random;
	struct sim_error *err;
};

bool path_list_item(const char *list, u32 index, char item[LAYOUT_PATH_BYTES])
{
	size_t length = 0;

	for (; *list && length < LAYOUT_PATH_BYTES - 1; list++) {
		if (*list == ':' && length && !index)
			break;
		if (*list == ':') {
			index -= !!length;
			length = 0;
		} else {
			list += list[0] == '\\' && list[1] == ':';
			item[length++] = *list;
		}
	}
	item[length] = '\0';
	return length && !index;
}

u32 path_list_length(const char *list)
{
	u32 count = 0;

	for (const char *at = list; *at; at++)
		count += (*at != ':' || (at != list && at[-1] == '\\')) &&
			 (!at[1] || (at[1] == ':' && *at != '\\'));
	return count;
}

static u32 count_files(const struct job_spec *spec)
{
	if (spec->replay.paths)
		return 0;
	return spec->files.filename ? path_list_length(spec->files.filename) ?: 1 :
				      spec->files.nrfiles;
}

/* A job that uses any of these is written for a file system, where fio makes its files. */
static bool makes_files(const struct planner *p, const struct file_spec *files)
{
	return p->jobs->files == FILES_NEW || files->directory || files->format ||
	       files->filesize_bytes[0] || files->nrfiles > 1 || files->overwrite ||
	       files->create_only;
}

static void print_made_up_name(FILE *out, const struct job_spec *spec, u32 copy, u32 index)
{
	for (const char *at = spec->files.format ?: "$jobname.$jobnum.$filenum"; *at;) {
		if (!strncasecmp(at, "$jobname", 8)) {
			fputs(spec->name, out);
			at += 8;
		} else if (!strncasecmp(at, "$jobnum", 7)) {
			fprintf(out, "%u", copy);
			at += 7;
		} else if (!strncasecmp(at, "$filenum", 8)) {
			fprintf(out, "%u", index);
			at += 8;
		} else {
			fputc(*at++, out);
		}
	}
}

/* Drop each "./" and each doubled slash, so that one file has one name. */
static void tidy_path(char *path)
{
	char *to = path;

	for (const char *from = path; *from;) {
		bool begins = to == path || to[-1] == '/';

		if (begins && !strncmp(from, "./", 2))
			from += 1 + strspn(from + 1, "/");
		else if (begins && to != path && *from == '/')
			from++;
		else
			*to++ = *from++;
	}
	*to = '\0';
}

/* The caller frees it. It is empty for a job that means the drive without naming it. */
static char *name_file(const struct planner *p, const struct job_spec *spec, u32 copy, u32 index)
{
	const struct file_spec *files = &spec->files;
	char item[LAYOUT_PATH_BYTES], *path;
	size_t length;
	FILE *out = sim_must(open_memstream(&path, &length));

	if (files->directory &&
	    path_list_item(files->directory, files->filename ? 0 :
			   copy % (path_list_length(files->directory) ?: 1), item))
		fprintf(out, "%s/", item);
	if (files->filename && path_list_item(files->filename, index, item))
		fputs(item, out);
	else if (makes_files(p, files))
		print_made_up_name(out, spec, copy, index);
	fclose(out);
	tidy_path(sim_must(path));
	return path;
}

static bool is_device(const char *name)
{
	return (!strncmp(name, "/dev/", 5) && strncmp(name, "/dev/shm/", 9)) ||
	       !strncmp(name, "\\\\.\\", 4);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct file *)a)->name, ((const struct file *)b)->name);
}

static struct file *add_file(struct planner *p, const struct job_spec *spec, const char *name)
{
	struct file *file = jobfile_alloc(p->jobs, sizeof(*file));

	file->name = jobfile_keep(p->jobs, name);
	file->device = !*name || is_device(name) || spec->files.type;
	file->is_new = !file->device && makes_files(p, &spec->files) && spec->files.may_create &&
		       p->jobs->files != FILES_EXIST && !spec->verify.only;
	file->first_bytes = U64_MAX;
	p->jobs->nr_devices += file->device;
	p->nr_files++;
	*p->tail = file;
	p->tail = &file->next;
	sim_must(tsearch(file, &p->by_name, compare_names));
	return file;
}

/* The drive without a name is the first device that has one, whichever is mentioned first. */
static struct file *find_file(struct planner *p, const struct job_spec *spec, const char *name)
{
	struct file **known = tfind(&(struct file){ .name = name }, &p->by_name, compare_names);

	if (known)
		return *known;
	if (*name && !is_device(name))
		return add_file(p, spec, name);
	for (struct file *alias = p->files; alias; alias = alias->next) {
		if (!alias->device || (*name && *alias->name))
			continue;
		if (*name) {
			tdelete(alias, &p->by_name, compare_names);
			alias->name = jobfile_keep(p->jobs, name);
			sim_must(tsearch(alias, &p->by_name, compare_names));
		}
		return alias;
	}
	return add_file(p, spec, name);
}

/* A size from filesize, unless an earlier job has drawn one that will do. */
static u64 draw_filesize(struct planner *p, const struct job_spec *spec, const struct file *file)
{
	const u64 *range = spec->files.filesize_bytes;
	u64 bytes = range[0] + (u64)(sim_random_unit(&p->random) * (range[1] - range[0]));

	if (file->bytes >= range[0] && file->bytes <= range[1])
		return file->bytes;
	return max(range[0], bytes - bytes % spec_smallest_bs(spec));
}

/* fio writes a file that is too short if the job reads it, or is to overwrite it. */
static bool wants_data(const struct job_spec *spec)
{
	return !spec->files.create_on_open &&
	       (spec_uses(spec, SIM_READ) || (spec->files.overwrite && spec_uses(spec, SIM_WRITE)));
}

static int size_use(struct planner *p, const struct job_spec *spec, u32 copy, struct use *use)
{
	bool relative = spec->offset.percent || spec->offset_increment.percent;
	struct file *file = use->file;
	u64 start_bytes = relative ? 0 : spec_start(spec, copy, 0), end_bytes;

	if (is_device(file->name) && spec_fills_pages(spec) &&
	    spec_smallest_bs(spec) % SPEC_PAGE_BYTES)
		return sim_fail(p->err,
				"Linux would first read a device's pages that a buffered write covers in part; use a bs of whole pages");
	if (spec->files.append && !file->device)
		use->skip_bytes = round_up(file->bytes, p->cfg->logical_block_size);
	if (spec->files.filesize_bytes[0])
		use->bytes = draw_filesize(p, spec, file);
	end_bytes = use->bytes;
	if (!end_bytes && spec->size.value && !spec->size.percent && !relative)
		end_bytes = start_bytes + DIV_ROUND_UP(spec->size.value, count_files(spec));
	file->first_bytes = min(file->first_bytes, start_bytes);
	if (end_bytes) {
		end_bytes = min_t(u64, end_bytes + use->skip_bytes, 4 * SIM_MAX_BYTES);
		if (file->is_new && end_bytes > file->bytes && wants_data(spec))
			file->unwritten_bytes = max(file->unwritten_bytes, end_bytes);
		file->bytes = max(file->bytes, end_bytes);
	} else if (file->is_new && !file->bytes && !spec->files.filename && !spec->files.fill) {
		return sim_fail(p->err, "%s", relative ? "an offset in percent needs a filesize" :
				"a new file needs a size or a filesize, in bytes");
	} else if (file->device || !file->bytes || spec->files.fill) {
		if (file->is_new && spec->files.fill && wants_data(spec))
			file->unwritten_bytes = U64_MAX;
		file->unsized = true;
	}
	return 0;
}

static int add_uses(struct planner *p, const struct job_spec *spec)
{
	u32 count = count_files(spec);

	if (spec->numjobs * count > SPEC_MAX_FILES - p->nr_uses)
		return sim_fail(p->err, "more than %d files", SPEC_MAX_FILES);
	p->uses = sim_resize(p->uses, p->nr_uses + spec->numjobs * count, sizeof(*p->uses));
	for (u32 i = 0; i < spec->numjobs * count; i++) {
		char *name = name_file(p, spec, i / count, i % count);
		struct use *use = &p->uses[p->nr_uses++];

		*use = (struct use){ .file = find_file(p, spec, name) };
		p->jobs->nr_unnamed += !*name;
		free(name);
		if (size_use(p, spec, i / count, use))
			return -EINVAL;
	}
	return 0;
}

/* Only what is used of it takes room, and it keeps its offsets if nothing is in the way. */
static u64 put_file(struct file *file, u64 free_bytes)
{
	u64 align_bytes = file->bytes < FILE_ALIGN_BYTES ? SMALL_ALIGN_BYTES : FILE_ALIGN_BYTES;
	u64 first_bytes = file->unwritten_bytes || file->unsized ? 0 : file->first_bytes;

	file->base_bytes = round_up(free_bytes - min(free_bytes, first_bytes), align_bytes);
	return min_t(u64, file->base_bytes + file->bytes, 4 * SIM_MAX_BYTES);
}

static int put_files(struct planner *p)
{
	u64 capacity = p->cfg->capacity, free_bytes = 0, share_bytes;
	u32 nr_unsized = 0;

	/* A file that exists, and has the drive to itself, is the drive. */
	if (p->nr_files == 1 && !p->files->is_new) {
		if (!p->files->unsized && !is_device(p->files->name))
			p->files->spare_bytes = capacity - min(capacity, p->files->bytes);
		p->files->bytes = capacity;
		return 0;
	}
	for (struct file *file = p->files; file; file = file->next) {
		nr_unsized += file->unsized;
		if (!file->unsized)
			free_bytes = put_file(file, free_bytes);
	}
	for (struct file *file = p->files; file; file = file->next) {
		if (!file->unsized)
			continue;
		free_bytes = round_up(free_bytes, FILE_ALIGN_BYTES);
		share_bytes = (capacity - min(capacity, free_bytes)) / nr_unsized--;
		file->bytes = max(file->bytes, (share_bytes - share_bytes % FILE_ALIGN_BYTES) ?: 1);
		free_bytes = put_file(file, free_bytes);
	}
	if (free_bytes > capacity)
		return sim_fail(p->err, "the jobs' files need %llu bytes, but the drive has %llu",
				free_bytes, capacity);
	return 0;
}

static int give_ranges(struct planner *p, struct job_spec *spec, const struct use **uses)
{
	u32 count = count_files(spec);
	struct job_range *ranges = jobfile_alloc(p->jobs, spec->numjobs * count * sizeof(*ranges));

	spec->ranges = ranges;
	spec->nr_ranges = count;
	for (u32 i = 0; i < spec->numjobs * count; i++) {
		const struct use *use = (*uses)++;
		const struct file *file = use->file;
		u64 room_bytes = file->bytes - min(file->bytes, use->skip_bytes);

		if (use->bytes > room_bytes)
			return sim_fail(p->err, "filesize %llu is more than the drive has (%llu)",
					use->bytes, room_bytes);
		if (spec_range(spec, i / count, count, use->bytes ?: room_bytes,
			       p->nr_files == 1 && !use->bytes ? "drive" : "file",
			       &ranges[i], p->err))
			return -EINVAL;
		/* Zones go on over the drive, unless the job names a file that ends at its size. */
		if (!spec->strided || *file->name)
			ranges[i].tail_bytes -= min(ranges[i].tail_bytes, file->spare_bytes);
		ranges[i].offset_bytes += file->base_bytes + use->skip_bytes;
	}
	return 0;
}

/* Neighbours are written as one, with any gap for alignment between them. */
static void list_unwritten(struct planner *p)
{
	struct job_range *list = jobfile_alloc(p->jobs, p->nr_files * sizeof(*list)), *last = NULL;

	p->jobs->unwritten = list;
	for (const struct file *file = p->files; file; file = file->next) {
		if (!file->unwritten_bytes)
			continue;
		if (!last ||
		    file->base_bytes - last->offset_bytes - last->size_bytes >= SMALL_ALIGN_BYTES) {
			last = &list[p->jobs->nr_unwritten++];
			last->offset_bytes = file->base_bytes;
		}
		last->size_bytes = file->base_bytes - last->offset_bytes +
				   round_up(min(file->bytes, file->unwritten_bytes),
					    p->cfg->logical_block_size);
	}
}

static int plan(struct planner *p)
{
	const struct use *uses;

	for (const struct job_spec *spec = p->jobs->specs; spec < jobfile_end(p->jobs); spec++)
		if (add_uses(p, spec))
			return spec_blame(spec, p->err);
	if (put_files(p))
		return -EINVAL;
	uses = p->uses;
	for (struct job_spec *spec = p->jobs->specs; spec < jobfile_end(p->jobs); spec++)
		if (give_ranges(p, spec, &uses))
			return spec_blame(spec, p->err);
	list_unwritten(p);
	return 0;
}

static void keep_node(void *file)
{
}

int layout_place(struct job_file *jobs, const struct rdssd_config *cfg, struct sim_error *err)
{
	struct planner p = { jobs, cfg, .tail = &p.files, .err = err };
	int ret = plan(&p);

	tdestroy(p.by_name, keep_node);
	free(p.uses);
	return ret;
}
