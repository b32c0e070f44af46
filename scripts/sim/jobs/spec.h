/* SPDX-License-Identifier: GPL-2.0 */
/* What a job is asked to do: one section of a fio job file, or a program's own. */
#ifndef _SIM_SPEC_H
#define _SIM_SPEC_H

#include <rdssd/settings.h>

/* By this path, so that a user's program needs only -Iscripts/sim to include engine.h. */
#include "../../common/util.h"

#define SPEC_NAME_BYTES		256
#define SPEC_MAX_ZONES		256
#define SPEC_MAX_SPLITS		64
#define SPEC_MAX_PERCENTILES	20
#define SPEC_MAX_JOBS		4096
#define SPEC_MAX_DEPTH		65536
#define SPEC_MAX_FILES		1048576
#define SPEC_MAX_SAMPLES	1000000
#define SPEC_PAGE_BYTES		4096	/* of the page cache */

/* Linux holds back a batch of so many requests or more, and merges those that are adjacent. */
#define SPEC_PLUGGED_BATCH	3

/* Numbered as in fio's logs. The first SIM_NR_DIRS move data. */
enum sim_op { SIM_READ, SIM_WRITE, SIM_TRIM, SIM_FLUSH, SIM_NR_OPS };
#define SIM_NR_DIRS		SIM_FLUSH

extern const char * const sim_op_names[SIM_NR_OPS];

struct amount {
	u64 value;		/* bytes, or percent */
	bool percent;
};

/* Values that each have a share in percent: the sizes of zones, or of requests. */
struct split {
	u32 count;
	u8 percent[SPEC_MAX_ZONES];
	u64 value[SPEC_MAX_ZONES];
};

/* bsrange, or bssplit if @split has values. */
struct size_mix {
	u64 min_bytes, max_bytes;
	struct split split;
};

enum distribution_kind {
	DIST_UNIFORM, DIST_ZIPF, DIST_PARETO, DIST_NORMAL, DIST_ZONED, DIST_ZONED_ABS,
	DIST_SEQUENCE,
};

struct distribution {
	enum distribution_kind kind;
	double shape;		/* zipf's theta, pareto's power, normal's deviation in percent */
	double centre;		/* as a fraction of the range, if @centred */
	bool centred;
};

enum file_service { SERVICE_ROUNDROBIN, SERVICE_RANDOM, SERVICE_SEQUENTIAL, SERVICE_SKEWED };

/* The strings are the caller's of spec_set(), and are read only until the job is added. */
struct file_spec {
	const char *filename, *directory, *format;
	u64 nrfiles, openfiles;
	u64 filesize_bytes[2];	/* least and most */
	u32 type;		/* not zero for a device */
	bool overwrite, append, fill, create_only, create_on_open, may_create;
	enum file_service service;
	u64 service_ios;
	struct distribution skew;
};

struct verify_spec {
	u32 method;		/* zero: none */
	const char *pattern;	/* only whether it is set counts */
	bool do_verify, only;
	u64 backlog, backlog_batch;
};

struct replay_spec {
	const char *paths, *redirect;	/* as the strings of struct file_spec */
	u64 time_scale_percent, align_bytes, scale;
	bool no_stall, skip[SIM_NR_OPS];
};

enum steady_metric { STEADY_NONE, STEADY_IOPS, STEADY_BW, STEADY_LAT };

struct steady_spec {
	enum steady_metric metric;
	bool slope, percent;
	double limit;		/* in percent, or IOPS, bytes a second or ns */
	u64 duration_ns, ramp_ns, interval_ns;
};

struct log_spec {
	bool wanted;
	char prefix[SPEC_NAME_BYTES];	/* empty: the job's name */
};

/* The part of one file that a job works on, as it lies on the drive. */
struct job_range {
	u64 offset_bytes, size_bytes;
	u64 head_bytes, tail_bytes;	/* of the file, before and after this part */
};

/* What sets an ioengine apart, beyond whether it is synchronous. */
enum engine_kind {
	ENGINE_OTHER,
	ENGINE_LIBAIO,		/* it waits for each trim and flush; Linux merges its batches */
	ENGINE_IO_URING,	/* as libaio, but it does not wait for a flush */
	ENGINE_POSIXAIO,	/* glibc serves one request of a file at a time */
	ENGINE_VSYNC,		/* a batch of adjacent requests is one system call */
	ENGINE_NULL,		/* it is synchronous at depth 1 */
	ENGINE_PLUGIN,		/* it has options of its own */
};

enum { EXIT_GROUP, EXIT_STONEWALL, EXIT_ALL };
enum { WINDOW_AVG, WINDOW_MAX, WINDOW_BOTH };
enum { UNIFIED_NONE, UNIFIED_MIXED, UNIFIED_BOTH };

/* An option as it was given, under fio's chief name for it. The last given heads the list. */
struct given_option {
	const struct given_option *next;
	const char *name, *value;
};

/* Fields have the meaning of fio's option of that name. Zero is unset, or no limit. */
struct job_spec {
	char name[SPEC_NAME_BYTES];
	const char *origin;	/* of its section, for messages; as the strings of @files */
	const struct given_option *given, *given_globally;	/* likewise; for reports */
	u64 tenant;
	u32 kb_base;
	u32 caveats;		/* for job_option_caveat() */
	char exact_option[32];		/* one that forbids skipping ahead, if any */

	enum sim_op op;
	bool mixed;		/* it writes too; @op is SIM_READ */
	bool trimwrite;		/* each write follows a trim of its range */
	bool random;
	s64 modifier;		/* rw=...:N: bytes to skip, or requests to a random offset */
	u32 identical;		/* rw_sequencer */
	u64 read_percent, random_percent[SIM_NR_DIRS];
	bool norandommap, sequence_stride, randrepeat;
	u32 lfsr;
	u64 randseed;
	struct distribution distribution;
	struct split zones[SIM_NR_DIRS];	/* a sequence is the values of the first */
	u32 strided;				/* zonemode */
	u64 zonerange_bytes, zonesize_bytes, zoneskip_bytes;

	u64 bs_bytes[SIM_NR_DIRS], blockalign_bytes[SIM_NR_DIRS];
	struct size_mix sizes[SIM_NR_DIRS];	/* if set, it overrides @bs_bytes */
	bool bs_unaligned, bs_is_seq_rand;

	struct amount offset, offset_increment, size, io_size;
	u64 offset_align_bytes, loops, number_ios;
	struct file_spec files;
	const struct job_range *ranges;		/* @nr_ranges for each copy; NULL: the drive */
	u32 nr_ranges;

	u64 iodepth, iodepth_low, batch_submit, batch_complete_min, batch_complete_max;
	enum engine_kind engine;
	bool synchronous;	/* the ioengine holds one request at a time */
	bool direct, serialize_overlap;
	u32 offload;		/* requests go out on time, whatever is in flight */
	u64 numjobs;

	u64 rate_bytes[SIM_NR_DIRS], rate_iops[SIM_NR_DIRS];
	u32 poisson;
	u64 thinktime_ns, thinktime_blocks, thinktime_iotime_ns;
	u32 think_by_issue;
	bool rate_ignore_thinktime;
	u64 flow, flow_id, flow_sleep_ns;

	u64 fsync_blocks, fdatasync_blocks;
	bool end_fsync, end_syncfs, fsync_on_close, writefua;
	u32 sync;
	struct verify_spec verify;
	struct replay_spec replay;

	u64 runtime_ns, ramp_ns, ramp_bytes;
	bool time_based;
	u64 startdelay_ns[2];	/* least and most */
	bool stonewall, exitall, exitall_on_error;
	u32 exit_what;
	char wait_for[SPEC_NAME_BYTES];
	struct steady_spec steady;
	u64 latency_target_ns, latency_window_ns, max_latency_ns[SIM_NR_DIRS];
	double latency_percentile;
	bool latency_run;
	u64 rate_min_bytes[SIM_NR_DIRS], rate_iops_min[SIM_NR_DIRS], rate_cycle_ms;
	u32 continue_on_error;	/* bit 0 for reads, bit 1 for all else */
	u64 ignore_error[2];	/* for the same two, a bit for each errno */

	bool new_group, group_reporting, stats, lat_percentiles;
	u32 unified;
	double percentiles[SPEC_MAX_PERCENTILES + 1];	/* up to a zero */
	struct log_spec bw_log, iops_log, lat_log, hist_log;
	char write_iolog[SPEC_NAME_BYTES];
	u64 log_avg_msec, log_hist_msec, log_hist_coarseness;
	u32 log_window_value;
	bool per_job_logs, log_offset, log_issue_time;
};

/* What one of a section's @numjobs copies works on. */
struct job_extent {
	u64 offset_bytes, size_bytes;	/* from its first file to its last */
	struct job_range first;
	u64 pass_bytes, io_bytes;	/* to transfer in one pass, and by io_size */
	bool under_limit;		/* it ends by its passes, before loops times io_size */
	u64 total_bytes;		/* over all loops; U64_MAX if time_based */
	const struct job_range *ranges;	/* if it has several files */
	u32 nr_ranges;
};

/* fio's defaults, which include a synchronous ioengine. */
void spec_init(struct job_spec *spec);

/* Set one option by fio's name for it. @value is NULL if the name stands alone. */
int spec_set(struct job_spec *spec, const char *name, char *value, struct sim_error *err);

bool spec_uses(const struct job_spec *spec, enum sim_op op);

/* fio seeds its generators again once it has reached every block, and so repeats itself. */
bool spec_repeats(const struct job_spec *spec);
u32 spec_depth(const struct job_spec *spec);

/* Its engine returns from a request of @op before the request is done. */
bool spec_queues(const struct job_spec *spec, enum sim_op op);

/* How many requests it submits at once, if they may then be merged; or else 1. */
u32 spec_merge_batch(const struct job_spec *spec);

/* It flushes after every so many writes. */
bool spec_flushes(const struct job_spec *spec);

/* fio keeps a map of the blocks that it has reached. */
bool spec_has_map(const struct job_spec *spec);
bool spec_sizes_vary(const struct job_spec *spec, enum sim_op op);

/* Some of its offsets are random, and some follow the request before. */
bool spec_is_blended(const struct job_spec *spec, enum sim_op op);

/* It flushes each buffered write, which the page cache therefore sends on as whole pages. */
bool spec_fills_pages(const struct job_spec *spec);
u64 spec_min_bs(const struct job_spec *spec, enum sim_op op);
u64 spec_smallest_bs(const struct job_spec *spec);

static inline u64 spec_zone_bytes(const struct job_spec *spec)
{
	return spec->zonerange_bytes ?: spec->zonesize_bytes;
}

/* Put the job's section and name before the message in @err. */
static inline int spec_blame(const struct job_spec *spec, struct sim_error *err)
{
	return sim_prefix(err, "%s: job %s", spec->origin, spec->name);
}

/* Where copy number @copy begins in a file of @file_bytes. */
u64 spec_start(const struct job_spec *spec, u32 copy, u64 file_bytes);

/* Its range in one of @nr_files such files. @what is "drive" or "file", for messages. */
int spec_range(const struct job_spec *spec, u32 copy, u32 nr_files, u64 file_bytes,
	       const char *what, struct job_range *range, struct sim_error *err);

/* Check what does not depend on the drive. spec_place() does so too. */
int spec_check(const struct job_spec *spec, struct sim_error *err);

/* Check @spec against the drive, and place its copy number @copy there. */
int spec_place(const struct job_spec *spec, u32 copy, const struct rdssd_config *cfg,
	       struct job_extent *extent, struct sim_error *err);

#endif
