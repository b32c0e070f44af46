/* SPDX-License-Identifier: GPL-2.0 */
/* The syntax of fio's jobs: sections, comments, include, ${VARIABLES} and the command line. */
#ifndef _SIM_JOBFILE_H
#define _SIM_JOBFILE_H

#include "common/lines.h"
#include "spec.h"

/* Are the files that jobs name there before the run? By default their options tell. */
enum file_age { FILES_BY_OPTIONS, FILES_EXIST, FILES_NEW };

struct job_file {
	struct job_spec *specs;		/* one a section; its tenant is its number, from 1 */
	u32 nr_specs;
	enum file_age files;
	bool defaults_lapsed;		/* the command line's did not reach every job file */
	struct job_memory *memory;	/* what the specs and @unwritten point to */

	/* From layout_place() */
	u32 nr_devices;			/* that have to share the drive */
	u32 nr_unnamed;			/* jobs that name no file, and so share one range */
	struct job_range *unwritten;	/* what fio would write before the jobs start */
	u32 nr_unwritten;
};

static inline struct job_spec *jobfile_end(const struct job_file *jobs)
{
	return jobs->specs + jobs->nr_specs;
}

/* An option of the command line. @value may be NULL. */
struct job_word {
	char name[SPEC_NAME_BYTES];
	const char *value;
};

/**
 * struct job_input - where jobs come from
 * @words: options, of which each "name" begins a job; those before the first are defaults
 * @nr_words: how many
 * @paths: job files, which run one after another
 * @nr_paths: how many
 * @sections: if there are any, only these jobs of the files are read
 * @nr_sections: how many
 * @open: opens a job file or one that it includes; input_open() if NULL
 */
struct job_input {
	struct job_word *words;
	u32 nr_words;
	const char **paths;
	u32 nr_paths;
	const char **sections;
	u32 nr_sections;
	FILE *(*open)(const char *path, struct sim_error *err);
};

/* On failure there is nothing to free. */
int jobfile_read(struct job_file *jobs, const struct job_input *input, struct sim_error *err);

/* The same for one open file. @name is for messages. */
int jobfile_parse(struct job_file *jobs, FILE *file, const char *name, struct sim_error *err);

/* Zeroed memory, and a copy of @text or NULL. They last until jobfile_free(). */
void *jobfile_alloc(struct job_file *jobs, size_t bytes);
char *jobfile_keep(struct job_file *jobs, const char *text);
void jobfile_free(struct job_file *jobs);

/* layout.c: give each file that @jobs name a range of the drive, and each spec its ranges. */
int layout_place(struct job_file *jobs, const struct rdssd_config *cfg, struct sim_error *err);

#define LAYOUT_PATH_BYTES	(LINE_MAX_BYTES + 1)

/* fio's lists of paths have colons between them, and "\:" for a colon within one. */
u32 path_list_length(const char *list);
bool path_list_item(const char *list, u32 index, char item[LAYOUT_PATH_BYTES]);

#endif
