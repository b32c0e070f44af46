/* SPDX-License-Identifier: GPL-2.0 */
/* What a job is asked to do: one section of a fio job file, or a program's own. */
#ifndef _SIM_SPEC_H
#define _SIM_SPEC_H

#include <rdssd/settings.h>

#include "../util.h"

#define SPEC_NAME_BYTES		256
#define SPEC_MAX_ZONES		64
#define SPEC_MAX_JOBS		4096
#define SPEC_MAX_DEPTH		65536

/* Numbered as in fio's logs. The first SIM_NR_DIRS move data. */
enum sim_op { SIM_READ, SIM_WRITE, SIM_TRIM, SIM_FLUSH, SIM_NR_OPS };
#define SIM_NR_DIRS		SIM_FLUSH

extern const char * const sim_op_names[SIM_NR_OPS];

struct amount {
	u64 value;		/* bytes, or percent */
	bool percent;
};

enum distribution_kind { DIST_UNIFORM, DIST_ZIPF, DIST_PARETO, DIST_NORMAL, DIST_ZONED };

struct distribution {
	enum distribution_kind kind;
	double shape;		/* zipf's theta, pareto's power, normal's deviation in percent */
	u32 nr_zones;
	struct {
		u32 access_percent;
		struct amount size;
	} zone[SPEC_MAX_ZONES];
};

struct log_spec {
	bool wanted;
	char prefix[SPEC_NAME_BYTES];	/* empty: the job's name */
};

/* Fields have the meaning of fio's option of that name. Zero is unset, or no limit. */
struct job_spec {
	char name[SPEC_NAME_BYTES];
	u64 line;		/* of its section, if it has one */
	u64 tenant;

	enum sim_op op;
	bool mixed;		/* reads and writes, in place of @op */
	bool random;
	u64 read_percent;
	u64 bs_bytes[SIM_NR_DIRS];
	u64 iodepth;
	bool synchronous;	/* the ioengine holds one request at a time */
	u64 numjobs;

	struct amount offset, offset_increment, size, io_size;
	u64 loops;
	u64 runtime_ns;
	bool time_based;
	u64 startdelay_ns[2];	/* least and most */
	bool stonewall;

	u64 rate_bytes[SIM_NR_DIRS], rate_iops[SIM_NR_DIRS];
	bool poisson;
	bool offload;		/* requests go out on time, whatever is in flight */
	u64 thinktime_ns, thinktime_blocks;
	u64 fsync_blocks;

	bool norandommap;
	u64 randseed;
	struct distribution distribution;

	bool new_group, group_reporting;
	struct log_spec bw_log, iops_log;
	u64 log_avg_msec;
};

/* The part of the drive that one of a section's @numjobs copies works on. */
struct job_extent {
	u64 offset_bytes, size_bytes;
	u64 total_bytes;	/* to transfer, over all loops; U64_MAX if time_based */
};

/* fio's defaults, which include a synchronous ioengine. */
void spec_init(struct job_spec *spec);

/* Set one option by fio's name for it. @value is NULL if the name stands alone. */
int spec_set(struct job_spec *spec, const char *name, char *value, struct sim_error *err);
bool spec_ignores(const char *name);

bool spec_uses(const struct job_spec *spec, enum sim_op op);
u32 spec_depth(const struct job_spec *spec);

/* Check @spec against the drive, and place its copy number @copy there. */
int spec_place(const struct job_spec *spec, u32 copy, const struct rdssd_config *cfg,
	       struct job_extent *extent, struct sim_error *err);

#endif
