// SPDX-License-Identifier: GPL-2.0
/* Reading a drive's file "requests" for a while. */
#include <rdssd/requests.h>
#include <stdlib.h>
#include <unistd.h>

#include "ctl/drive/drive.h"
#include "load.h"

#define POLL_US		10000
#define BATCH_RECORDS	4096
#define MOST_REQUESTS	8000000

/* The requests are those that arrived from @from_ns on, in wall time. */
struct watch {
	struct watched seen;
	u64 time_scale;
	u64 from_ns, until_ns;
	u64 last_ns;		/* when the latest of them ended */
	u64 longest_ns;		/* that one of them took */
	u64 dropped;
};

/* Records were dropped: keep the longer side of the gap. Returns false if that is the earlier. */
static bool survive_gap(struct watch *watch, const struct rdssd_request_record *record)
{
	watch->dropped += record->dropped;
	if (watch->last_ns - watch->from_ns + record->end_ns > watch->until_ns) {
		watch->until_ns = watch->last_ns;
		return false;
	}
	watch->from_ns = record->end_ns;
	watch->last_ns = record->end_ns;
	watch->seen.count = 0;
	return true;
}

/* Add the request of @record to the watch. Returns false if the watch has to end. */
static bool note_request(struct watch *watch, const struct rdssd_request_record *record)
{
	static const enum sim_op ops[] = {
		[RDSSD_OP_READ] = SIM_READ, [RDSSD_OP_WRITE] = SIM_WRITE,
		[RDSSD_OP_FLUSH] = SIM_FLUSH, [RDSSD_OP_DISCARD] = SIM_TRIM,
		[RDSSD_OP_WRITE_ZEROES] = SIM_TRIM,
	};
	struct watched *seen = &watch->seen;
	u64 start_ns, end_ns;

	if (record->op >= ARRAY_SIZE(ops))
		die(CTL_FAILED, "an unknown kind of request; is the module of another version?");
	if (record->time_scale != watch->time_scale)
		die(CTL_FAILED, "timing or time_scale changed during the watch");
	if (record->dropped && !survive_gap(watch, record))
		return false;
	if (record->start_ns < watch->from_ns)
		return true;
	if (record->end_ns > watch->until_ns)
		return false;
	if (seen->count == MOST_REQUESTS) {
		watch->until_ns = watch->last_ns;
		return false;
	}
	seen->requests = sim_grow(seen->requests, seen->count, sizeof(*seen->requests));
	start_ns = (record->start_ns - watch->from_ns) / watch->time_scale;
	end_ns = (record->end_ns - watch->from_ns) / watch->time_scale;
	seen->requests[seen->count++] = (struct seen){
		.start_ns = start_ns,
		.done_ns = min(start_ns + record->latency_ns, end_ns),
		.end_ns = end_ns,
		.offset_bytes = record->offset_bytes,
		.tenant = record->tenant,
		.length_bytes = record->length_bytes,
		.thread = record->thread,
		.op = ops[record->op],
		.fua = record->fua,
	};
	watch->last_ns = record->end_ns;
	watch->longest_ns = max(watch->longest_ns, record->end_ns - record->start_ns);
	return true;
}

/* Take the records that wait, or a batch of them. Returns their number, or -1 at the end. */
static int read_records(struct watch *watch, const struct drive *drive, int fd)
{
	static struct rdssd_request_record records[BATCH_RECORDS];
	ssize_t bytes = read(fd, records, sizeof(records));

	if (bytes < 0 && errno == EIO)
		die(CTL_ABSENT, "%s is gone", drive->name);
	if (bytes < 0)
		die_errno("cannot watch %s", drive->name);
	for (size_t i = 0; i < bytes / sizeof(*records); i++)
		if (!note_request(watch, &records[i]))
			return -1;
	return bytes / sizeof(*records);
}

/* Cut off the watch's end, where only the quick requests have completed and been seen. */
static void trim_end(struct watch *watch)
{
	u64 wall_span_ns = watch->until_ns - watch->from_ns;
	struct watched *seen = &watch->seen;
	size_t kept = 0;

	wall_span_ns -= min(watch->longest_ns, wall_span_ns / 10);
	seen->span_ns = max(wall_span_ns / watch->time_scale, 1ULL);
	for (size_t i = 0; i < seen->count; i++)
		if (seen->requests[i].start_ns < seen->span_ns)
			seen->requests[kept++] = seen->requests[i];
	seen->count = kept;
}

struct watched watch_drive(const struct drive *drive, u64 span_ns, json_object *warnings)
{
	struct watch watch = { .time_scale = attr_number(drive->sys, "time_scale") };
	FILE *file = attr_open(drive_debug(drive), "requests");
	u64 began_ns = wall_ns();
	bool over;
	int count;

	watch.from_ns = began_ns;
	watch.last_ns = began_ns;
	watch.until_ns = began_ns + span_ns;
	do {
		meter_show("watching", wall_ns() - began_ns, span_ns);
		over = wall_ns() >= watch.until_ns;
		count = read_records(&watch, drive, fileno(file));
		if (count >= 0 && count < BATCH_RECORDS && !over)
			usleep(POLL_US);
	} while (count > 0 || (!count && !over));
	fclose(file);
	meter_end();

	if (watch.dropped)
		add_warning(warnings, "the watch fell behind and missed %llu requests, so only %.1f s of it count; raise time_scale",
			    watch.dropped, (double)(watch.until_ns - watch.from_ns) / SIM_SEC);
	if (watch.seen.count == MOST_REQUESTS)
		add_warning(warnings, "the watch ended after %.1f s, as it holds at most %u requests",
			    (double)(watch.until_ns - watch.from_ns) / SIM_SEC, MOST_REQUESTS);
	trim_end(&watch);
	return watch.seen;
}
