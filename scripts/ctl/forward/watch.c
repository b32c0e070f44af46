// SPDX-License-Identifier: GPL-2.0
/*
 * Reading the drives' files "requests" until the load is known. To tell takes longer than the
 * driver can keep its records, so a child looks at a copy while this process reads on.
 */
#include <fcntl.h>
#include <rdssd/requests.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "forward.h"

#define POLL_US		10000
#define BATCH_RECORDS	4096
/* The first look is after this time, or from a quarter of it on, after so many requests. */
#define FIRST_LOOK_NS	SIM_SEC
#define MANY_REQUESTS	20000
/* For that, a large request counts once more for each so many bytes. */
#define LARGE_BYTES	(64 << 10)
/* A drive that nothing has reached for so long is not waited for. */
#define IDLE_NS		(30 * SIM_SEC)
/* The drive is slowed for a quarter of the watch, within these bounds. */
#define LEAST_SLOWED_NS	(250 * SIM_MSEC)
#define MOST_SLOWED_NS	(2 * SIM_SEC)
#define DOING_BYTES	160
#define WATCHING_ON	"watching on, as "

static void begin(struct member *m, u64 now_ns)
{
	history_begin(&m->history, attr_number(m->drive.sys, "capacity"));
	m->from_ns = now_ns;
	m->dirtied_bytes = member_dirtied_bytes(m);
}

static void note_request(struct member *m, const struct rdssd_request_record *record)
{
	static const enum sim_op ops[] = {
		[RDSSD_OP_READ] = SIM_READ, [RDSSD_OP_WRITE] = SIM_WRITE,
		[RDSSD_OP_FLUSH] = SIM_FLUSH, [RDSSD_OP_DISCARD] = SIM_TRIM,
		[RDSSD_OP_WRITE_ZEROES] = SIM_TRIM,
	};
	bool slowed = m->slowed_ns && record->time_scale == RDSSD_SLOWDOWN * m->time_scale;
	u64 from_ns = m->slowed_ns ?: m->from_ns;
	struct seen seen = {
		.start_ns = (record->start_ns - from_ns) / m->time_scale,
		.end_ns = (record->end_ns - from_ns) / m->time_scale,
		.offset_bytes = record->offset_bytes, .length_bytes = record->length_bytes,
		.tenant = record->tenant, .thread = record->thread, .fua = record->fua,
	};

	if (record->op >= ARRAY_SIZE(ops))
		die(CTL_FAILED, "an unknown kind of request; is the module of another version?");
	if (!slowed && record->time_scale != m->time_scale)
		die(CTL_FAILED, "timing or time_scale changed during the watch");
	/* Only an unbroken watch tells a pace. */
	if (record->dropped && !m->slowed_ns) {
		if (!json_object_array_length(m->warnings))
			member_warn(m, "the watch fell behind, and began again; raise time_scale");
		return begin(m, wall_ns());
	}
	if (record->start_ns < from_ns)
		return;
	seen.op = ops[record->op];
	seen.done_ns = min(seen.start_ns + record->latency_ns * (slowed ? RDSSD_SLOWDOWN : 1),
			   seen.end_ns);
	if (slowed) {
		watched_add(&m->history.slowed, &seen);
		m->history.slowed.span_ns = seen.end_ns;
	} else if (!m->slowed_ns) {
		history_add(&m->history, &seen);
		m->history.large_parts += seen.length_bytes / LARGE_BYTES;
		m->longest_ns = max(m->longest_ns, record->end_ns - record->start_ns);
	}
}

/* Take the records that wait, and return when that began. */
static u64 read_records(const struct members *members)
{
	static struct rdssd_request_record records[BATCH_RECORDS];
	u64 now_ns = wall_ns();

	for_each_member(members, m) {
		ssize_t bytes;

		do {
			bytes = read(m->requests_fd, records, sizeof(records));
			if (bytes < 0 && errno == EIO)
				die(CTL_ABSENT, "%s is gone", m->drive.name);
			if (bytes < 0)
				die_errno("cannot watch %s", m->drive.name);
			for (size_t i = 0; i < bytes / sizeof(*records); i++)
				note_request(m, &records[i]);
		} while (bytes == sizeof(records) && records[BATCH_RECORDS - 1].end_ns < now_ns);
	}
	return now_ns;
}

/* End the histories at @now_ns, but for their last moments, which show only quick requests. */
static void close_histories(const struct members *members, u64 now_ns)
{
	for_each_member(members, m) {
		u64 ns = now_ns - min(m->from_ns, now_ns);

		m->history.wall_ns = ns - min(m->longest_ns, ns / 10);
		m->history.seen.span_ns = max(m->history.wall_ns / m->time_scale,
					      m->history.seen.recent_ns + 1);
		m->history.dirtied_bytes = member_dirtied_bytes(m) - m->dirtied_bytes;
	}
}

/* Start a child that exits with 0 if the loads are known, and else says why not in @doing. */
static pid_t look(const struct members *members, u64 now_ns, char *doing)
{
	pid_t pid;

	close_histories(members, now_ns);
	pid = fork();
	if (pid < 0)
		die_errno("cannot start a process");
	if (pid)
		return pid;
	signal(SIGINT, SIG_DFL);
	for_each_member(members, m) {
		const char *doubt;

		load_infer(&m->load, &m->history, PACE_WAITS);
		doubt = load_doubt(&m->load);
		if (doubt) {
			snprintf(doing, DOING_BYTES, WATCHING_ON "%s%s%s", doubt,
				 members->count > 1 ? " on " : "",
				 members->count > 1 ? m->drive.name : "");
			_exit(1);
		}
	}
	_exit(0);
}

static void open_members(const struct members *members)
{
	for_each_member(members, m) {
		if (attr_is(m->drive.sys, "timing", "off"))
			die(CTL_BAD_INPUT,
			    "with timing=off, %s has no time to watch in; set timing=on, or give --job",
			    m->drive.name);
		m->time_scale = attr_number(m->drive.sys, "time_scale");
		drive_debug(&m->drive);
		/* Old dirty pages would pass for a writer, and hide one that rewrites them. */
		if (member_dirty_bytes(m))
			sync();
	}
	for_each_member(members, m) {
		m->requests_fd = drive_open_saved(&m->drive, "requests", O_RDWR);
		begin(m, wall_ns());
	}
}

const char *watch_members(const struct members *members, u64 limit_ns)
{
	char *doing = mmap(NULL, DOING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
			   -1, 0);
	u64 began_ns, ns, look_ns = FIRST_LOOK_NS / 4, signs;
	int status = -1;
	pid_t child = 0;

	snprintf(must(doing == MAP_FAILED ? NULL : doing), DOING_BYTES, "watching");
	open_members(members);
	began_ns = wall_ns();
	do {
		usleep(POLL_US);
		ns = read_records(members) - began_ns;
		meter_show(doing, ns, 0);
		signs = 0;
		for_each_member(members, m)
			signs += m->history.seen.count + m->history.large_parts +
				 !!m->history.dirtied_bytes;
		if (child && waitpid(child, &status, ns < limit_ns ? WNOHANG : 0))
			child = 0;
		if (!child && status && ns >= look_ns && ns < limit_ns &&
		    (ns >= FIRST_LOOK_NS || signs >= MANY_REQUESTS)) {
			child = look(members, began_ns + ns, doing);
			look_ns = ns + ns / 4;
		}
	} while (status && ns < limit_ns && (signs || child || ns < IDLE_NS));
	meter_end();
	close_histories(members, began_ns + ns);
	if (status)
		waitpid(look(members, began_ns + ns, doing), &status, 0);
	if (WIFSIGNALED(status))
		die(CTL_FAILED, "cannot infer the load: %s", strsignal(WTERMSIG(status)));
	return status ? doing + strlen(WATCHING_ON) : NULL;
}

void watch_slowed(const struct members *members)
{
	u64 ns = clamp_t(u64, members->at->history.wall_ns / 4, LEAST_SLOWED_NS, MOST_SLOWED_NS);

	for_each_member(members, m) {
		m->slowed_ns = wall_ns();
		if (dprintf(m->requests_fd, "%llu", 2 * ns / SIM_MSEC) < 0)
			die_errno("cannot slow %s; is the module of another version?",
				  m->drive.name);
	}
	while (read_records(members) < members->at->slowed_ns + ns) {
		meter_show("slowing the drive, to see who waits",
			   wall_ns() - members->at->slowed_ns, ns);
		usleep(POLL_US);
	}
	for_each_member(members, m) {
		dprintf(m->requests_fd, "0");
		close(m->requests_fd);
	}
	meter_end();
}
