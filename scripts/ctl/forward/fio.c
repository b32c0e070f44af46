// SPDX-License-Identifier: GPL-2.0
/*
 * --save-load. The data is one file, without the holes that it had on the drive. Each kind of
 * stream is a job, which keeps the group's pace if it is the busiest, and else its rate. Reads and
 * writes that wait for each other are one job.
 */
#include <math.h>
#include <stdlib.h>

#include "load.h"

#define ZONES		10
/* Zones are listed if one's share of the requests is off by so many percent of all. */
#define UNEVEN_PERCENT	3

struct kind {
	enum sim_op op;
	bool sequential;
	struct total total;
};

static u64 block_size(const struct kind *kind)
{
	return fmax(round(kind->total.size_bytes / RDSSD_UNIT_BYTES), 1) * RDSSD_UNIT_BYTES;
}

/* The sample is in the order of its addresses, and so are the zones. */
static void write_zones(const struct scale *scale, const struct places *sample, FILE *file)
{
	u64 first = scale_position(scale, sample->at->offset_bytes);
	u64 span = scale_position(scale, sample->at[sample->count - 1].offset_bytes) - first + 1;
	int below[ZONES + 1] = { }, off = 0;
	size_t i = 0;

	for (int zone = 1; zone <= ZONES; zone++) {
		u64 end = first + span * zone / ZONES;

		while (i < sample->count && scale_position(scale, sample->at[i].offset_bytes) < end)
			i++;
		below[zone] = lround(100.0 * i / sample->count);
		off = max(off, abs(below[zone] - below[zone - 1] - 100 / ZONES));
	}
	for (int zone = 1; off >= UNEVEN_PERCENT && zone <= ZONES; zone++)
		fprintf(file, "%s%d/%d%s", zone == 1 ? "random_distribution=zoned:" : ":",
			below[zone] - below[zone - 1], 100 / ZONES, zone == ZONES ? "\n" : "");
}

static void write_places(const struct scale *scale, const struct group *group,
			 const struct kind *kind, FILE *file)
{
	const struct places *sample = &group->samples[kind->op];
	u64 size = max(kind->total.range_bytes * scale->times, block_size(kind));
	u64 room = scale->nr_cells * scale->times * CELL_BYTES;
	u64 offset;

	size = min(size, room);
	offset = min(scale_position(scale, kind->total.first_bytes), room - size);
	fprintf(file, "offset=%llu\nsize=%llu\n", offset - offset % RDSSD_UNIT_BYTES,
		size - size % RDSSD_UNIT_BYTES);
	if (kind->sequential)
		return;
	fputs("norandommap\n", file);
	if (sample->zipf)
		fprintf(file, "random_distribution=zipf:%.3f\n", sample->zipf);
	else
		write_zones(scale, sample, file);
}

static void write_pace(const struct group *group, const struct kind *kind, bool waits, FILE *file)
{
	const struct pace *pace = &group->threads->pace;
	u64 pause_us = llround(pace->burst * pace->pause_ns / SIM_USEC);

	if (!waits) {
		fprintf(file, "iodepth=%u\nrate=%.0f\n",
			pace->depth ? pace->depth * group->nr_threads : 32,
			ceil(kind->total.iops * kind->total.size_bytes));
		return;
	}
	fprintf(file, "numjobs=%u\niodepth=%u\n", group->nr_threads, pace->depth);
	if (pause_us)
		fprintf(file, "thinktime=%lluus\nthinktime_blocks=%llu\n", pause_us, pace->burst);
}

static void write_group(const struct app_load *load, const struct group *group, FILE *file)
{
	static const char *const modes[] = { "read", "write", "trim" };
	double flushes = group_total(group, SIM_FLUSH, false).iops;
	struct kind kinds[SIM_NR_DIRS][2], *main = kinds[0], *mate;

	for (struct kind *k = kinds[0]; k < kinds[0] + 2 * SIM_NR_DIRS; k++) {
		*k = (struct kind){ (k - kinds[0]) / 2, (k - kinds[0]) % 2 };
		k->total = group_total(group, k->op, k->sequential);
		main = k->total.iops > main->total.iops ? k : main;
	}
	main = group->threads->pace.kind == PACE_WAITS ? main : NULL;
	mate = main && main->op <= SIM_WRITE ? &kinds[!main->op][main->sequential] : NULL;
	for (struct kind *k = kinds[0]; k < kinds[0] + 2 * SIM_NR_DIRS; k++) {
		struct kind *reads = &kinds[SIM_READ][k->sequential], *writes = reads + 2;
		bool mixed = k == main && mate && mate->total.iops;
		const char *order = k->sequential ? "" : "rand";
		const char *mode = mixed ? "rw" : modes[k->op];

		if (!k->total.iops || k == mate)
			continue;
		fprintf(file, "\n[group%td-%s%s]\nrw=%s%s\nbs=%llu", group - load->groups + 1,
			order, mode, order, mode, block_size(mixed ? reads : k));
		if (mixed)
			fprintf(file, ",%llu\nrwmixread=%.0f", block_size(writes),
				100 * reads->total.iops / (reads->total.iops + writes->total.iops));
		fputc('\n', file);
		write_places(&load->scale, group, k, file);
		write_pace(group, k, k == main, file);
		if (flushes && (mixed || k->op == SIM_WRITE))
			fprintf(file, "fdatasync=%.0f\n", ceil((kinds[SIM_WRITE][0].total.iops +
				kinds[SIM_WRITE][1].total.iops) / flushes - 0.25) ?: 1);
	}
}

void load_write_jobs(const struct app_load *load, u64 runtime_ns, FILE *file)
{
	fprintf(file, "# A load that rdssdctl fast-forward watched.\n[global]\n");
	fprintf(file, "direct=1\nioengine=libaio\ntime_based\nfilename=load.data\n");
	fprintf(file, "filesize=%llum\nruntime=%llums\n", load->scale.nr_cells * load->scale.times,
		runtime_ns / SIM_MSEC);
	for_each_group(load, g)
		write_group(load, g, file);
}
