// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

#include <linux/aio_abi.h>

/* A buffer within one huge page is one segment, and far cheaper for the kernel to pin. */
#define HUGE_PAGE_BYTES	(2 * MIB)

void reader_init(struct reader *reader, int fd)
{
	*reader = (struct reader){ .fd = fd };
	reader->buffer = aligned_alloc(HUGE_PAGE_BYTES, HUGE_PAGE_BYTES);
	if (!reader->buffer || syscall(SYS_io_setup, DEPTH, &reader->context))
		err(EXIT_FAILURE, "cannot set up asynchronous I/O");
	madvise(reader->buffer, HUGE_PAGE_BYTES, MADV_HUGEPAGE);
	memset(reader->buffer, 0, REQUEST_BYTES);
}

static void queue_read(struct reader *reader)
{
	struct iocb request = {
		.aio_lio_opcode = IOCB_CMD_PREAD,
		.aio_fildes = reader->fd,
		.aio_buf = (unsigned long)reader->buffer,
		.aio_nbytes = REQUEST_BYTES,
		.aio_offset = reader->range.offset + reader->position,
	}, *list = &request;

	if (syscall(SYS_io_submit, reader->context, 1, &list) != 1)
		err(EXIT_FAILURE, "cannot submit a read");
	reader->position = (reader->position + REQUEST_BYTES) % reader->range.bytes;
	reader->in_flight++;
}

/* Wait for at least one request, or for @timeout if there is one. Returns the bytes read. */
static u64 reap(struct reader *reader, struct timespec *timeout)
{
	struct io_event events[DEPTH];
	long count = syscall(SYS_io_getevents, reader->context, 1, DEPTH, events, timeout);

	if (count < 0 && errno == EINTR)
		return 0;
	if (count < 0)
		err(EXIT_FAILURE, "cannot wait for a read");
	for (long i = 0; i < count; i++)
		if (events[i].res != REQUEST_BYTES)
			errx(EXIT_FAILURE, "the drive failed a read: %s",
			     events[i].res < 0 ? strerror(-events[i].res) : "it came back short");
	reader->in_flight -= count;
	return count * REQUEST_BYTES;
}

u64 reader_run(struct reader *reader, struct range range, u64 until_ns)
{
	u64 bytes = 0, now_ns;

	if (!same_range(range, reader->range)) {
		reader->range = range;
		reader->position = 0;
	}
	for (;;) {
		while (reader->in_flight < DEPTH)
			queue_read(reader);
		now_ns = wall_ns();
		if (now_ns >= until_ns)
			return bytes;
		bytes += reap(reader, &(struct timespec){ (until_ns - now_ns) / SIM_SEC,
							  (until_ns - now_ns) % SIM_SEC });
	}
}

void reader_pass(struct reader *reader, struct range range)
{
	reader->range = range;
	reader->position = 0;
	do {
		while (reader->in_flight == DEPTH)
			reap(reader, NULL);
		queue_read(reader);
	} while (reader->position);
	reader_drain(reader);
}

void reader_drain(struct reader *reader)
{
	while (reader->in_flight)
		reap(reader, NULL);
}
