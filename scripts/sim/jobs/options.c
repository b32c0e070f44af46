// SPDX-License-Identifier: GPL-2.0
#include <stddef.h>
#include <string.h>

#include "options.h"
#include "values.h"

#define AT(field)	.offset = offsetof(struct job_spec, field)
#define NAMES(...)	.names = (const char * const[]){ __VA_ARGS__, NULL }
#define SECONDS		.max = SIM_SEC
#define MICROSECONDS	.max = SIM_USEC
#define REQUEST_BYTES	.min = 1, .max = SIM_MAX_REQUEST_BYTES

enum option_status { MODELLED, IGNORED, WARNED, REFUSED };

/**
 * struct option_group - options that share a fate
 * @status: WARNED is ignored, but with @note as a warning
 * @note: the topic of modelled options; for the others, the reason
 * @options: the modelled
 * @names: the others, as lists of words; a '=' follows those that are not switches
 * @harmless: values that bring no warning or refusal
 */
struct option_group {
	enum option_status status;
	const char *note;
	const struct job_option *options;
	const char * const *names;
	const char *harmless;
};

/* Those that warn come early, as each has a bit of a spec's caveats. */
static const struct option_group groups[] = {
	{ MODELLED, "Pattern", (const struct job_option[]){
		{ "rw readwrite", parse_rw, AT(op) },
		{ "rw_sequencer", parse_choice, AT(identical),
		  .choices = "sequential=0 identical=1" },
		{ "rwmixread", parse_number, AT(read_percent), .max = 100 },
		{ "rwmixwrite", parse_write_percent, AT(read_percent), .max = 100 },
		{ "percentage_random", parse_numbers, AT(random_percent), .max = 100 },
		{ "random_distribution", parse_distribution, AT(distribution) },
		{ "random_sequence_stride", parse_flag, AT(sequence_stride) },
		{ "random_generator", parse_choice, AT(lfsr),
		  .choices = "tausworthe|tausworthe64=0 lfsr=1" },
		{ "norandommap", parse_flag, AT(norandommap) },
		{ "randrepeat allrandrepeat", parse_flag, AT(randrepeat) },
		{ "randseed", parse_number, AT(randseed) },
		{ "zonemode", parse_zonemode, AT(strided), .choices = "none=0 strided=1" },
		{ "zonerange", parse_number, AT(zonerange_bytes) },
		{ "zonesize", parse_number, AT(zonesize_bytes) },
		{ "zoneskip", parse_number, AT(zoneskip_bytes) },
		{} } },
	{ MODELLED, "Request size", (const struct job_option[]){
		{ "bs blocksize", parse_numbers, AT(bs_bytes), REQUEST_BYTES },
		{ "bsrange blocksize_range", parse_bsrange, AT(sizes), REQUEST_BYTES },
		{ "bssplit", parse_bssplit, AT(sizes) },
		{ "bs_unaligned blocksize_unaligned", parse_flag, AT(bs_unaligned) },
		{ "bs_is_seq_rand", parse_flag, AT(bs_is_seq_rand) },
		{ "blockalign ba", parse_numbers, AT(blockalign_bytes), .min = 1 },
		{ "kb_base", parse_choice, AT(kb_base), .choices = "1000=1000 1024=1024" },
		{} } },
	{ MODELLED, "Range and amount", (const struct job_option[]){
		{ "offset fileoffset", parse_amount, AT(offset), .max = 100 },
		{ "offset_align", parse_number, AT(offset_align_bytes) },
		{ "offset_increment", parse_amount, AT(offset_increment), .max = 100 },
		{ "size", parse_amount, AT(size), .max = 100 },
		{ "io_size io_limit", parse_amount, AT(io_size), .max = U32_MAX },
		{ "number_ios", parse_number, AT(number_ios) },
		{ "loops", parse_number, AT(loops), .min = 1, .max = U32_MAX },
		{} } },
	{ MODELLED, "Files", (const struct job_option[]){
		{ "filename", parse_filename, AT(files.filename) },
		{ "directory", parse_path, AT(files.directory) },
		{ "filename_format", parse_path, AT(files.format) },
		{ "filetype", parse_choice, AT(files.type), .choices = "none|file=0 block|char=1" },
		{ "filesize", parse_size_range, AT(files.filesize_bytes), .min = 1 },
		{ "nrfiles nr_files", parse_number, AT(files.nrfiles), .min = 1,
		  .max = SPEC_MAX_FILES },
		{ "openfiles", parse_number, AT(files.openfiles) },
		{ "file_service_type", parse_file_service, AT(files) },
		{ "file_append", parse_flag, AT(files.append) },
		{ "fill_device fill_fs", parse_flag, AT(files.fill) },
		{ "overwrite", parse_flag, AT(files.overwrite) },
		{ "create_only", parse_flag, AT(files.create_only) },
		{ "create_on_open", parse_flag, AT(files.create_on_open) },
		{ "allow_file_create", parse_flag, AT(files.may_create) },
		{} } },
	{ MODELLED, "Queue", (const struct job_option[]){
		{ "ioengine", parse_ioengine, AT(synchronous) },
		{ "direct", parse_direct, AT(direct) },
		{ "buffered", parse_buffered, AT(direct) },
		{ "iodepth", parse_number, AT(iodepth), .min = 1, .max = SPEC_MAX_DEPTH },
		{ "iodepth_low", parse_number, AT(iodepth_low) },
		{ "iodepth_batch_complete_min iodepth_batch_complete", parse_number,
		  AT(batch_complete_min) },
		{ "iodepth_batch_complete_max", parse_number, AT(batch_complete_max) },
		{ "iodepth_batch_submit iodepth_batch", parse_number, AT(batch_submit) },
		{ "io_submit_mode", parse_choice, AT(offload), .choices = "inline=0 offload=1" },
		{ "serialize_overlap", parse_flag, AT(serialize_overlap) },
		{ "numjobs", parse_number, AT(numjobs), .min = 1, .max = SPEC_MAX_JOBS },
		{} } },
	{ MODELLED, "Pace", (const struct job_option[]){
		{ "rate", parse_numbers, AT(rate_bytes) },
		{ "rate_iops", parse_numbers, AT(rate_iops), .max = U32_MAX },
		{ "rate_process", parse_choice, AT(poisson), .choices = "linear=0 poisson=1" },
		{ "rate_ignore_thinktime", parse_flag, AT(rate_ignore_thinktime) },
		{ "thinktime", parse_time, AT(thinktime_ns), MICROSECONDS },
		{ "thinktime_blocks", parse_number, AT(thinktime_blocks), .max = U32_MAX },
		{ "thinktime_blocks_type", parse_choice, AT(think_by_issue),
		  .choices = "complete=0 issue=1" },
		{ "thinktime_iotime", parse_time, AT(thinktime_iotime_ns), SECONDS },
		{ "flow", parse_number, AT(flow), .max = U32_MAX },
		{ "flow_id", parse_number, AT(flow_id) },
		{ "flow_sleep", parse_flow_sleep, AT(flow_sleep_ns), MICROSECONDS },
		{ "latency_target", parse_time, AT(latency_target_ns), MICROSECONDS },
		{ "latency_window", parse_time, AT(latency_window_ns), MICROSECONDS },
		{ "latency_percentile", parse_real, AT(latency_percentile), .max = 100 },
		{ "latency_run", parse_flag, AT(latency_run) },
		{} } },
	{ MODELLED, "Flushes", (const struct job_option[]){
		{ "fsync", parse_number, AT(fsync_blocks), .max = U32_MAX },
		{ "fdatasync", parse_number, AT(fdatasync_blocks), .max = U32_MAX },
		{ "end_fsync", parse_flag, AT(end_fsync) },
		{ "end_syncfs", parse_flag, AT(end_syncfs) },
		{ "fsync_on_close", parse_flag, AT(fsync_on_close) },
		{ "sync", parse_choice, AT(sync), .choices = "none|0=0 sync|dsync|1=1" },
		{ "writefua", parse_flag, AT(writefua) },
		{} } },
	{ MODELLED, "Verification", (const struct job_option[]){
		{ "verify", parse_verify, AT(verify.method) },
		{ "verify_pattern", parse_path, AT(verify.pattern), .min = 1 },
		{ "do_verify", parse_flag, AT(verify.do_verify) },
		{ "verify_only", parse_flag, AT(verify.only) },
		{ "verify_backlog", parse_number, AT(verify.backlog) },
		{ "verify_backlog_batch", parse_number, AT(verify.backlog_batch) },
		{} } },
	{ MODELLED, "Replay", (const struct job_option[]){
		{ "read_iolog", parse_path, AT(replay.paths), .min = 1 },
		{ "replay_redirect", parse_path, AT(replay.redirect) },
		{ "replay_no_stall", parse_flag, AT(replay.no_stall) },
		{ "replay_time_scale", parse_number, AT(replay.time_scale_percent),
		  .min = 1, .max = U32_MAX },
		{ "replay_align", parse_number, AT(replay.align_bytes) },
		{ "replay_scale", parse_number, AT(replay.scale), .min = 1, .max = 1 << 20 },
		{ "replay_skip", parse_replay_skip, AT(replay.skip) },
		{} } },
	{ MODELLED, "Start and end", (const struct job_option[]){
		{ "runtime timeout", parse_time, AT(runtime_ns), SECONDS },
		{ "time_based", parse_flag, AT(time_based) },
		{ "ramp_time", parse_time, AT(ramp_ns), SECONDS },
		{ "ramp_size", parse_number, AT(ramp_bytes) },
		{ "startdelay", parse_time_range, AT(startdelay_ns), SECONDS },
		{ "stonewall wait_for_previous", parse_flag, AT(stonewall) },
		{ "wait_for", parse_name, AT(wait_for) },
		{ "exitall", parse_exitall, AT(exitall) },
		{ "exit_what", parse_choice, AT(exit_what),
		  .choices = "group=0 stonewall=1 all=2" },
		{ "steadystate ss", parse_steadystate, AT(steady) },
		{ "steadystate_duration ss_dur", parse_time, AT(steady.duration_ns), SECONDS },
		{ "steadystate_ramp_time ss_ramp", parse_time, AT(steady.ramp_ns), SECONDS },
		{ "steadystate_check_interval ss_interval", parse_time, AT(steady.interval_ns),
		  SECONDS },
		{} } },
	{ MODELLED, "Errors", (const struct job_option[]){
		{ "max_latency", parse_times, AT(max_latency_ns), MICROSECONDS },
		{ "rate_min ratemin", parse_numbers, AT(rate_min_bytes) },
		{ "rate_iops_min", parse_numbers, AT(rate_iops_min) },
		{ "rate_cycle ratecycle", parse_number, AT(rate_cycle_ms), .min = 1,
		  .max = U32_MAX },
		{ "exitall_on_error", parse_flag, AT(exitall_on_error) },
		{ "continue_on_error", parse_choice, AT(continue_on_error),
		  .choices = "none|verify|0=0 read=1 write=2 io|all|1=3" },
		{ "ignore_error", parse_ignore_error, AT(ignore_error) },
		{} } },
	{ MODELLED, "Reports", (const struct job_option[]){
		{ "name", parse_name, AT(name) },
		{ "new_group", parse_flag, AT(new_group) },
		{ "group_reporting", parse_flag, AT(group_reporting) },
		{ "stats", parse_flag, AT(stats) },
		{ "unified_rw_reporting", parse_choice, AT(unified),
		  .choices = "none|0=0 mixed|1=1 both|2=2" },
		{ "percentile_list", parse_percentiles, AT(percentiles) },
		{ "lat_percentiles", parse_flag, AT(lat_percentiles) },
		{} } },
	{ MODELLED, "Logs", (const struct job_option[]){
		{ "write_bw_log", parse_log, AT(bw_log) },
		{ "write_iops_log", parse_log, AT(iops_log) },
		{ "write_lat_log", parse_log, AT(lat_log) },
		{ "write_hist_log", parse_log, AT(hist_log) },
		{ "write_iolog", parse_name, AT(write_iolog) },
		{ "per_job_logs", parse_flag, AT(per_job_logs) },
		{ "log_avg_msec", parse_number, AT(log_avg_msec), .max = U32_MAX },
		{ "log_window_value log_max_value", parse_choice, AT(log_window_value),
		  .choices = "avg|0=0 max|1=1 both=2" },
		{ "log_hist_msec", parse_number, AT(log_hist_msec), .max = U32_MAX },
		{ "log_hist_coarseness", parse_number, AT(log_hist_coarseness), .max = 6 },
		{ "log_offset", parse_flag, AT(log_offset) },
		{ "log_issue_time", parse_flag, AT(log_issue_time) },
		{} } },

	{ WARNED, "the commands of exec_prerun and exec_postrun are not run",
	  NAMES("exec_prerun= exec_postrun=") },
	{ WARNED, "there is no I/O scheduler; requests reach the drive as they are issued",
	  NAMES("ioscheduler="), .harmless = "none noop" },
	{ WARNED, "there is no page cache for pre_read to fill", NAMES("pre_read"),
	  .harmless = "0" },
	{ WARNED, "logs are written as plain text, and their times begin at zero",
	  NAMES("log_store_compressed log_unix_epoch log_alternate_epoch"), .harmless = "0" },
	{ IGNORED, "the host's processes, CPUs and clocks take no time",
	  NAMES("thread threads comm= nice= uid= gid= cpus_allowed= cpus_allowed_policy=",
		"cpumask= numa_cpu_nodes= numa_mem_policy= cgroup= cgroup_weight=",
		"cgroup_nodelete clocksource= gtod_reduce gtod_cpu= job_start_clock_id=",
		"thinktime_spin= verify_async= verify_async_cpus=") },
	{ IGNORED, "how a request is submitted or reaped takes no time",
	  NAMES("userspace_reap hipri hipri_percentage= nowait fixedbufs registerfiles",
		"nonvectored= force_async= sqthread_poll sqthread_poll_cpu= cmd_type= cdb_len=",
		"libaio_vectored thp= no_completion_thread") },
	{ IGNORED, "the host's memory takes no time",
	  NAMES("iomem= mem= iomem_align= mem_align= hugepage-size= lockmem= softrandommap",
		"read_iolog_chunked gpu_dev_id=") },
	{ IGNORED, "the drive treats all data alike",
	  NAMES("zero_buffers refill_buffers scramble_buffers buffer_pattern=",
		"buffer_compress_percentage= buffer_compress_chunk= dedupe_percentage=",
		"dedupe_mode= dedupe_working_set_percentage= dedupe_global") },
	{ IGNORED, "no data is kept, so none is compared",
	  NAMES("verify_offset= verify_interval= verify_pattern_interval= verify_fatal",
		"verify_dump verify_state_save verify_policy= verify_write_sequence",
		"verify_header_seed experimental_verify verifysort verifysort_nr=") },
	{ IGNORED, "the drive has no priorities, hints or read cache",
	  NAMES("prio= prioclass= priohint= cmdprio= cmdprio_class= cmdprio_hint=",
		"cmdprio_percentage= cmdprio_bssplit= write_hint= stream_id= atomic readfua") },
	{ IGNORED, "direct I/O passes by the page cache",
	  NAMES("invalidate fadvise_hint sync_file_range= write_barrier= uncached=") },
	{ IGNORED, "a file system's own work is not modelled",
	  NAMES("fallocate= create_serialize create_fsync unique_filename unlink",
		"unlink_each_loop allow_mounted_write") },
	{ IGNORED, "it changes only how fio measures or prints",
	  NAMES("description= unit_base= significant_figures= disk_util disable_lat",
		"disable_clat disable_slat disable_bw_measurement disable_bw slat_percentiles",
		"clat_percentiles bwavgtime= iopsavgtime= rwmixcycle= use_os_rand",
		"block_error_percentiles error_dump log_entries= log_prio log_compression=",
		"log_compression_cpus= log_alternate_epoch_clock_id=") },
	{ IGNORED, "the simulated drive stands in for the engine's target",
	  NAMES("clustername= rbdname= clientname= conf= pool= busy_poll",
		"touch_objects rbd_encryption_format= rbd_encryption_passphrase= cont=",
		"chunk_size= object_class= namenode= hdfsdirectory= hostname= port= volume=",
		"brick= single-instance initiator= uri= nfs_url= skip_bad gpu_dev_ids= cuda_io=",
		"rocm_io= xnvme_async= xnvme_sync= xnvme_admin= xnvme_be= xnvme_dev_nsid=",
		"xnvme_dev_subnqn= xnvme_mem= xnvme_iovec= libblkio_driver= libblkio_path=",
		"libblkio_pre_connect_props= libblkio_pre_start_props= libblkio_num_entries=",
		"libblkio_queue_size= libblkio_vectored libblkio_wait_mode=",
		"libblkio_force_enable_completion_eventfd spdk_conf= spdk_json_conf= serverip=",
		"direct_write_to_pmem busy_wait_polling chunck_size= single_instance",
		"hdfs_use_direct svcl=") },
	{ IGNORED, "it acts only with an option or a value that is refused",
	  NAMES("zonecapacity= read_beyond_wp max_open_zones= job_max_open_zones=",
		"ignore_zone_limits zone_reset_threshold= zone_reset_frequency=",
		"recover_zbd_write_error write_zone_remainder plid_select= fdp_pli_select=",
		"plids= fdp_pli= dp_scheme= pi_act= apptag= apptag_mask= verify_bytchk=",
		"spr_num_regions= spr_op= spr_cs= merge_blktrace_scalars= merge_blktrace_iters=",
		"cpuload= cpuchunks= cpumode= exit_on_io_done interface= ttl= nodelay protocol=",
		"proto= listen pingpong window_size= mss= verb= bindname= donorname= inplace=",
		"stat_type= program= arguments= grace_time= std_redirect http_host= http_user=",
		"http_pass= https= http_mode= http_s3_region= http_s3_key= http_s3_keyid=",
		"http_s3_security_token= http_s3_sse_customer_key=",
		"http_s3_sse_customer_algorithm= http_s3_storage_class= http_swift_auth_token=",
		"http_verbose= http_object_mode= block= dir= numruns= device-names= load= prep",
		"test-duration= threads-per-queue= read-req-num-512-blocks=",
		"large-block-op-kbytes= deac trim_percentage=",
		"trim_backlog_batch= trim_verify_zero") },
	{ IGNORED, "fio no longer acts on it", NAMES("flow_watermark=") },

	{ REFUSED, "a plain block device has no data placement or protection information",
	  NAMES("fdp dataplacement= data_placement= md_per_io_size= pi_chk="),
	  .harmless = "0 none" },
	{ REFUSED, "the simulator sends only reads, writes, trims and flushes",
	  NAMES("write_mode= sg_write_mode= read_mode= verify_mode=",
		"libblkio_write_zeroes_on_trim"), .harmless = "0 read write" },
	{ REFUSED, "a block device takes one range to a trim",
	  NAMES("num_range="), .harmless = "0 1" },
	{ REFUSED, "its pauses depend on the host's CPU; use thinktime",
	  NAMES("thinkcycles="), .harmless = "0" },
	{ REFUSED, "jobs do not wait for each other's locks here",
	  NAMES("lockfile="), .harmless = "none" },
	{ REFUSED, "the files of another machine are not known here; use nrfiles and filesize",
	  NAMES("opendir=") },
	{ REFUSED, "the state that fio saved is not known here",
	  NAMES("verify_state_load"), .harmless = "0" },
	{ REFUSED, "merge the traces with fio --merge-blktrace-only, and replay the result",
	  NAMES("merge_blktrace_file=") },
	{ REFUSED, "its order is not modelled; use --set prefill=100 prefill_pattern=random",
	  NAMES("sprandom"), .harmless = "0" },
	{ REFUSED, "fio 3.33 aborts at such a trim; use a job that trims, or trimwrite",
	  NAMES("trim_backlog="), .harmless = "0" },
	{ REFUSED, "fio no longer takes it; use percentage_random",
	  NAMES("percentage_sequential=") },
	{ REFUSED, "fio's built-in workloads are not known here; write out their jobs",
	  NAMES("profile=") },
	{}
};

/* A job may be skipped over only if its options are among those that skip_jobs.py tests. */
static const char * const covered[] = {
	"rw rwmixread rwmixwrite percentage_random random_distribution random_generator",
	"norandommap randrepeat randseed bs bsrange bssplit blockalign offset offset_increment",
	"size io_size loops filename filesize nrfiles openfiles file_service_type ioengine direct",
	"iodepth iodepth_low iodepth_batch_complete_min iodepth_batch_complete_max",
	"iodepth_batch_submit io_submit_mode numjobs rate rate_iops rate_process",
	"rate_ignore_thinktime thinktime thinktime_blocks thinktime_blocks_type fsync fdatasync",
	"end_fsync fsync_on_close sync writefua runtime time_based ramp_time startdelay stonewall",
	"exitall", NULL
};

/* Or among these, which decide where files lie or when jobs stop, or are for reports and logs. */
static const char * const neutral[] = {
	"kb_base buffered offset_align directory filename_format filetype file_append fill_device",
	"overwrite create_only create_on_open allow_file_create wait_for exit_what",
	"exitall_on_error continue_on_error ignore_error", NULL
};

static bool is_switch(const struct job_option *option)
{
	return option->parse == parse_flag || option->parse == parse_direct ||
	       option->parse == parse_buffered || option->parse == parse_exitall;
}

static bool is_lenient(const struct job_option *option)
{
	return (option->parse == parse_path && !option->min) || option->parse == parse_filename ||
	       option->parse == parse_direct || option->parse == parse_buffered;
}

/* Every name of the table above, in its order. An empty one ends the list. */
static struct option_name *names;
static size_t nr_names;

static void add_names(const struct option_group *group, const struct job_option *option,
		      const char *list)
{
	for (const char *at = list; *at; at += strspn(at, "= ")) {
		size_t length = strcspn(at, "= ");

		names = sim_resize(names, nr_names + 2, sizeof(*names));
		names[nr_names++] = (struct option_name){
			.name = sim_must(strndup(at, length)), .group = group, .option = option,
			.chief = option ? sim_must(strndup(list, strcspn(list, " "))) : NULL,
			.is_switch = option ? is_switch(option) : at[length] != '=',
			.is_lenient = option ? is_lenient(option) : group->status != REFUSED,
		};
		at += length;
	}
	names[nr_names].name = NULL;
}

static const struct option_name *all_names(void)
{
	if (names)
		return names;
	for (const struct option_group *group = groups; group->note; group++) {
		for (const struct job_option *o = group->options; o && o->names; o++)
			add_names(group, o, o->names);
		for (const char * const *list = group->names; list && *list; list++)
			add_names(group, NULL, *list);
	}
	return names;
}

const struct option_name *job_option_find(const char *name)
{
	for (const struct option_name *n = all_names(); n->name; n++)
		if (!strcasecmp(n->name, name))
			return n;
	return NULL;
}

u32 job_option_complete(const char *prefix, const struct option_name **found)
{
	u32 matches = 0;

	for (const struct option_name *n = all_names(); n->name; n++) {
		if (strncasecmp(n->name, prefix, strlen(prefix)))
			continue;
		*found = n;
		matches++;
	}
	return matches;
}

void job_options_print(FILE *out)
{
	static const char * const words[] = { "modelled", "ignored", "ignored", "refused" };

	for (const struct option_name *n = all_names(); n->name; n++)
		fprintf(out, "%s\t%s\t%s%s\n", n->name, words[n->group->status], n->group->note,
			n->group->status == WARNED ? " (with a warning)" : "");
}

const char *job_option_caveat(u32 bit)
{
	return groups[bit].note;
}

static int set_unmodelled(struct job_spec *spec, const struct option_group *group,
			  const char *value, struct sim_error *err)
{
	bool harmless = group->status == IGNORED || word_is_listed(group->harmless ?: "", value);

	if (group->status == WARNED && !harmless)
		spec->caveats |= 1U << (group - groups);
	return group->status == REFUSED && !harmless ? sim_fail(err, "%s", group->note) : 0;
}

static bool forbids_skipping(const struct option_group *group, const char *name)
{
	return !word_is_listed("Reports Logs", group->note) && !word_is_in_lists(covered, name) &&
	       !word_is_in_lists(neutral, name);
}

int spec_set(struct job_spec *spec, const char *name, char *value, struct sim_error *err)
{
	const struct option_name *found = job_option_find(name);
	const struct job_option *option;
	static char none[1];

	if (!found && spec->engine == ENGINE_PLUGIN) {
		sim_warn("%.80s is taken for an option of the plug-in engine, and ignored", name);
		return 0;
	}
	if (!found)
		return sim_fail(err, "fio has no such option; see --list-job-options");
	value = value ?: none;
	option = found->option;
	if (!option)
		return set_unmodelled(spec, found->group, value, err);
	if (!*value && !found->is_switch && !found->is_lenient && option->parse != parse_log)
		return sim_fail(err, "needs a value");
	if (forbids_skipping(found->group, found->chief))
		snprintf(spec->exact_option, sizeof(spec->exact_option), "%s", found->chief);
	return option->parse(&(struct option_value){
		option, spec, (char *)spec + option->offset, value, err
	});
}
