// SPDX-License-Identifier: GPL-2.0
/* Which jobs may be skipped over: only those whose options the generated comparison covers. */
#include <string.h>

#include "jobs/options.h"
#include "jobs/values.h"
#include "skipper.h"

/* selftests/host/skip_jobs.py makes jobs with each of these, and a test holds it to that. */
static const char * const covered[] = {
	"rw rwmixread rwmixwrite percentage_random random_distribution random_generator norandommap",
	"randrepeat randseed bs bsrange bssplit blockalign offset offset_increment size io_size",
	"loops filename filesize nrfiles openfiles file_service_type ioengine direct iodepth",
	"iodepth_low iodepth_batch_complete_min iodepth_batch_complete_max iodepth_batch_submit",
	"io_submit_mode numjobs rate rate_iops rate_process rate_ignore_thinktime thinktime",
	"thinktime_blocks thinktime_blocks_type fsync fdatasync end_fsync fsync_on_close sync",
	"writefua runtime time_based ramp_time startdelay stonewall exitall", NULL
};

/* These decide where files lie, when jobs start and stop, or what is printed, but no request. */
static const char * const neutral[] = {
	"kb_base buffered offset_align directory filename_format filetype file_append fill_device",
	"overwrite create_only create_on_open allow_file_create wait_for exit_what exitall_on_error",
	"continue_on_error ignore_error", NULL
};

static const char *uncovered_option(const struct given_option *option)
{
	for (; option; option = option->next) {
		const char *topic = job_option_topic(option->name);

		if (topic && strcmp(topic, "Reports") && strcmp(topic, "Logs") &&
		    !word_is_in_lists(covered, option->name) && !word_is_in_lists(neutral, option->name))
			return option->name;
	}
	return NULL;
}

const char *job_objection(const struct sim *sim, const struct sim_job *job)
{
	const char *option = uncovered_option(job->spec.given) ?:
			     uncovered_option(job->spec.given_globally);

	if (option)
		return option;
	if (job->source.pass)
		return sim->unfinished == 1 && pass_of(job) && job_is_steady(job) ? NULL : "";
	return job_is_steady(job) || (sim->state_only && job->source.next) ? NULL : "";
}
