// SPDX-License-Identifier: GPL-2.0
/*
 * blkparse's default output, such as
 *
 *   8,0  1  42  0.001234567  697  D  WS 223490 + 8 [jbd2]
 *
 * A request appears once for each step it takes, so only one step may count.
 * The drive gets what is issued (D), after merges and splits. A trace that was
 * filtered, or is of a device without a queue, has only what is queued (Q) or
 * completed (C).
 *
 * ftrace and perf print the same events from the kernel's tracepoints, such as
 *
 *   jbd2-697 [001] ..... 900.001234: block_rq_issue: 8,0 WS 4096 () 223490 + 8 [jbd2]
 */
#include <ctype.h>
#include <string.h>

#include "trace.h"

enum { DEVICE, CPU, SEQUENCE, TIME, PID, ACTION, RWBS, SECTOR, PLUS, SECTORS };

/*
 * A CPU may have events from before blkparse's time zero. It prints -x as this less x: 2^64 ns,
 * with the seconds cut to 32 bits. A day is added to all times, to keep those above zero.
 */
#define WRAPPED_ZERO_NS	1266874889709551616ULL
#define DAY_NS		(24 * 3600 * SIM_SEC)

/* In the order of enum blkparse_step; then a requeue, and what only a queue of requests does. */
static const char actions[] = "DQCRGIM";
enum { REQUEUED = BLKPARSE_NR_STEPS, FIRST_OF_QUEUE };

static int find_action(const char *text)
{
	const char *at = *text && !text[1] ? strchr(actions, toupper((unsigned char)*text)) : NULL;

	return at ? at - actions : -1;
}

static bool is_device(const char *text)
{
	const char *comma = strchr(text, ',');

	return comma && isdigit((unsigned char)*text) && trace_is_number(comma + 1);
}

static bool is_event(char **fields, u32 count)
{
	return count > ACTION && is_device(fields[DEVICE]) && trace_is_number(fields[CPU]);
}

static char *action_of_tracepoint(const char *name)
{
	static const struct {
		const char *name;
		char *action;
	} points[] = {
		{ "block_rq_issue:", "D" }, { "block_bio_queue:", "Q" },
		{ "block_rq_complete:", "C" }, { "block_bio_complete:", "C" },
		{ "block_rq_requeue:", "R" }, { "block_getrq:", "G" }, { "block_rq_insert:", "I" },
	};

	name += strncasecmp(name, "block:", 6) ? 0 : 6;
	for (size_t i = 0; i < ARRAY_SIZE(points); i++)
		if (!strcasecmp(name, points[i].name))
			return points[i].action;
	return "";
}

static bool ends_in_colon(const char *text)
{
	return text[strlen(text) - 1] == ':';
}

/* As trace_split_words(), but a tracepoint's line gets the fields that blkparse would print. */
static u32 split_tracepoint(char *line, char **fields)
{
	char *words[TRACE_MAX_FIELDS];
	u32 count = trace_split_words(line, words), at = 0, plus;

	memcpy(fields, words, count * sizeof(*words));
	/* The name of the process may have spaces, so look for "SECONDS: EVENT:". */
	while (at + 1 < count && !(isdigit((unsigned char)*words[at]) && strchr(words[at], '.') &&
				   ends_in_colon(words[at]) && ends_in_colon(words[at + 1])))
		at++;
	if (at + 1 >= count)
		return count;
	*strrchr(words[at], ':') = '\0';
	fields[TIME] = words[at];
	fields[ACTION] = action_of_tracepoint(words[at + 1]);
	fields[CPU] = "0";
	fields[DEVICE] = *fields[ACTION] && at + 2 < count ? words[at + 2] : "0,0";
	if (at + 3 >= count)
		return RWBS;
	fields[RWBS] = words[at + 3];
	/* Some events have bytes and a SCSI command before the range. */
	for (plus = at + 5; plus < count && strcmp(words[plus], "+");)
		plus++;
	if (plus + 1 >= count)
		return SECTOR;
	memcpy(&fields[SECTOR], &words[plus - 1], (SECTORS + 1 - SECTOR) * sizeof(*words));
	return SECTORS + 1;
}

/*
 * The tables at the end begin with "CPU0 (sda):", "Throughput (R/W):" or a
 * process, as in "Page Loader (4100)". blktrace's own begin with "=== sda ===".
 */
static int parse_other(struct trace_reader *trace, char **fields, u32 count, struct sim_error *err)
{
	if (!count || !is_device(fields[0])) {
		for (u32 i = 0; i < count; i++)
			if (*fields[i] == '(' || !strcmp(fields[i], "==="))
				trace->blkparse.in_summary = true;
		if (trace->blkparse.in_summary || (count && !strcasecmp(fields[0], "input")))
			return 0;
	}
	sim_fail(err, "expected device, CPU, sequence, time, PID and action");
	return -ENODATA;
}

/* A call chain may follow an event: "ADDRESS SYMBOL (OBJECT)" from perf record -g. */
static int parse_call_chain(char **fields, u32 count, struct sim_error *err)
{
	if (count > 2 && !fields[0][strspn(fields[0], "0123456789abcdef")] &&
	    *fields[count - 1] == '(')
		return 0;
	sim_fail(err, "expected a time, and a tracepoint's name and fields");
	return -ENODATA;
}

static int parse_range(char **fields, u32 count, struct trace_record *record,
		       struct sim_error *err)
{
	if (count <= SECTORS || strcmp(fields[PLUS], "+")) {
		sim_fail(err, "expected SECTOR + SECTORS after '%.40s'", fields[RWBS]);
		return count <= SECTORS ? -ENODATA : -EINVAL;
	}
	if (trace_number(fields[SECTORS], "length", TRACE_SECTOR_BYTES, &record->length_bytes, err))
		return -EINVAL;
	/* The kernel gives a flush the sector 2^64 - 1. */
	if (!record->length_bytes)
		return 0;
	return trace_number(fields[SECTOR], "sector", TRACE_SECTOR_BYTES, &record->offset_bytes,
			    err);
}

/*
 * No sectors: the process, or the time that -t adds, comes at once, or after one
 * number. So does a SCSI command.
 */
static bool lacks_range(char **fields, u32 count)
{
	return (count > SECTOR && strchr("[(", *fields[SECTOR])) ||
	       (count > PLUS && strchr("[(", *fields[PLUS]));
}

static int parse_time(const char *text, u64 *time_ns, struct sim_error *err)
{
	if (trace_decimal(text, "time", SIM_SEC, time_ns, err))
		return -EINVAL;
	if (WRAPPED_ZERO_NS - *time_ns < DAY_NS)
		*time_ns -= WRAPPED_ZERO_NS;
	*time_ns += DAY_NS;
	return 0;
}

static int parse_request(char **fields, u32 count, struct trace_record *record,
			 struct sim_error *err)
{
	int ret;

	if (count <= RWBS) {
		sim_fail(err, "the line ends after its action");
		return -ENODATA;
	}
	if (!trace_take_rwbs(fields[RWBS], record) && toupper((unsigned char)*fields[RWBS]) != 'N')
		return sim_fail(err, "unknown kind of request '%.40s'", fields[RWBS]);
	ret = parse_time(fields[TIME], &record->time_ns, err);
	if (!ret && record->op != SIM_FLUSH && !lacks_range(fields, count))
		ret = parse_range(fields, count, record, err);
	if (!record->length_bytes)
		record->op = SIM_FLUSH;
	return ret ?: record->length_bytes || record->preflush;
}

/* A request's weight in comparing steps: its bytes plus 1, so flushes count; a huge trim only 1. */
static u64 weight(const struct trace_record *record)
{
	return record->op == SIM_TRIM ? 1 : min_t(u64, record->length_bytes, U32_MAX) + 1;
}

/* Look ahead for the first step that the trace has for most of its requests. */
static enum blkparse_step choose_step(struct trace_reader *trace)
{
	char copy[LINE_MAX_BYTES + 1], *fields[TRACE_MAX_FIELDS];
	enum blkparse_step step = BLKPARSE_ISSUED;
	struct trace_line *line = NULL;
	u64 bytes[BLKPARSE_NR_STEPS];
	bool has_queue = false;

	memcpy(bytes, trace->blkparse.bytes, sizeof(bytes));
	while ((line = trace_input_peek(&trace->input, line))) {
		struct trace_record record = {};
		struct sim_error ignored;
		u32 count;
		int action;

		memcpy(copy, line->text, strlen(line->text) + 1);
		count = trace->format->split(copy, fields);
		if (!is_event(fields, count) || !trace_wants_device(trace, fields[DEVICE]))
			continue;
		action = find_action(fields[ACTION]);
		/* The range tells a merge, M, from a scheduler's message, m. */
		has_queue |= action >= FIRST_OF_QUEUE && count > PLUS && !strcmp(fields[PLUS], "+");
		if (action >= 0 && action < BLKPARSE_NR_STEPS &&
		    parse_request(fields, count, &record, &ignored) > 0)
			bytes[action] += weight(&record);
		if (has_queue && bytes[BLKPARSE_ISSUED])
			return BLKPARSE_ISSUED;
	}
	for (enum blkparse_step other = 0; other < BLKPARSE_NR_STEPS; other++)
		if (bytes[other] > 2 * bytes[step])
			step = other;
	return step;
}

static int take_events(struct trace_reader *trace, struct sim_error *err)
{
	int action = find_action(trace->options.events);

	if (action < 0 || action >= BLKPARSE_NR_STEPS)
		return sim_fail(err, "--trace-events=%.40s: use D, Q or C", trace->options.events);
	trace->blkparse.step = action;
	trace->blkparse.chosen = true;
	return 0;
}

/* A request that the driver hands back is issued again, but the drive sees it once. */
static bool is_reissue(struct trace_reader *trace, int action, const struct trace_record *record)
{
	struct blkparse_state *b = &trace->blkparse;
	u64 key = record->offset_bytes + record->op;

	if (action == REQUEUED)
		b->requeued[b->nr_requeued < TRACE_MAX_REQUEUED ? b->nr_requeued++ : 0] = key;
	for (u32 i = 0; action == BLKPARSE_ISSUED && i < b->nr_requeued; i++)
		if (b->requeued[i] == key) {
			b->requeued[i] = b->requeued[--b->nr_requeued];
			return true;
		}
	return false;
}

static int blkparse_parse(struct trace_reader *trace, char **fields, u32 count,
			  struct trace_record *record, struct sim_error *err)
{
	struct blkparse_state *b = &trace->blkparse;
	int action, ret;

	if (!b->chosen && trace->options.events && take_events(trace, err))
		return -EINVAL;
	if (!is_event(fields, count))
		return trace->format == &trace_ftrace ? parse_call_chain(fields, count, err) :
							parse_other(trace, fields, count, err);
	b->in_summary = false;
	action = find_action(fields[ACTION]);
	if (action < 0 || action > REQUEUED)
		return 0;
	snprintf(record->device, sizeof(record->device), "%s", fields[DEVICE]);
	ret = parse_request(fields, count, record, err);
	if (ret < 0 && b->chosen && action != b->step)
		return 0;
	if (ret <= 0 || !trace_wants_device(trace, record->device))
		return ret;
	/* A requeue at the very start is of a request whose first issue was not seen. */
	if (action == REQUEUED && !b->bytes[BLKPARSE_ISSUED])
		return 0;
	if (is_reissue(trace, action, record) || action == REQUEUED)
		return 0;
	b->bytes[action] += weight(record);
	if (!b->chosen)
		b->step = choose_step(trace);
	b->chosen = true;
	return action == b->step;
}

static const char *blkparse_describe(const struct trace_reader *trace)
{
	static const char * const texts[BLKPARSE_NR_STEPS] = {
		"D events (issued to the drive); times in s, offsets and lengths in sectors",
		"Q events (queued, before any merge); times in s, offsets and lengths in sectors",
		"C events (completed); times in s, offsets and lengths in sectors",
	};

	return texts[trace->blkparse.step];
}

/* The step was chosen from the trace's start. Warn or fail if the whole trace favours another. */
static int blkparse_review(const struct trace_reader *trace, struct sim_error *err)
{
	const struct blkparse_state *b = &trace->blkparse;
	u64 taken = b->bytes[b->step];
	struct sim_error doubt;

	for (enum blkparse_step step = 0; step < BLKPARSE_NR_STEPS; step++) {
		bool issued = step == BLKPARSE_ISSUED;

		if (trace->options.events || step == b->step ||
		    b->bytes[step] <= (issued ? 0 : taken + taken / 10))
			continue;
		sim_fail(&doubt,
			 "%s: its %c events, which were left out, have %.0f%% of the bytes of its %c events; --trace-events decides",
			 trace->name, actions[step], 100.0 * b->bytes[step] / taken,
			 actions[b->step]);
		if (issued ? 2 * b->bytes[step] >= taken : b->bytes[step] > 2 * taken)
			return sim_fail(err, "%s", doubt.text);
		if (!trace->options.quiet)
			sim_warn("%s", doubt.text);
	}
	return 0;
}

const struct trace_format trace_blkparse = {
	"blkparse", .split = trace_split_words, .begins = is_event, .parse = blkparse_parse,
	.describe = blkparse_describe, .review = blkparse_review,
};

const struct trace_format trace_ftrace = {
	"ftrace", .split = split_tracepoint, .begins = is_event, .parse = blkparse_parse,
	.describe = blkparse_describe, .review = blkparse_review,
};
