// SPDX-License-Identifier: GPL-2.0
/*
 * Random requests to one region, and the check of every byte read from it.
 *
 * Each change has a version, from which with the address a sector's contents
 * follow. A sector must hold its latest version, unless that change failed or
 * the power may have gone since. Then any version back to the last durable one
 * will do.
 */
#include <fcntl.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "soak.h"
#include "values.h"

#define SECTOR_BYTES	512
#define SECTOR_WORDS	(SECTOR_BYTES / sizeof(u64))
#define SECTORS		(REGION_BYTES / SECTOR_BYTES)
#define MOST_SECTORS	3072	/* more than one request holds */
#define UNCERTAIN	U32_MAX

struct sector {
	u32 latest, durable;
	u32 zeroed;		/* the last version that was zeroes */
	u32 power_epoch;	/* in which @latest was made, or UNCERTAIN */
};

struct worker {
	struct soak_drive *drive;
	int fd;
	u64 offset_bytes, random;
	u32 block_sectors, version;
	u8 *buffer;
	struct sector sectors[SECTORS];
};

static void stamp(u64 *words, u64 address, u32 version)
{
	u64 word = address << 32 | version;

	for (u32 i = 0; i < SECTOR_WORDS; i++, word = word * 6364136223846793005ULL + 1)
		words[i] = version ? word : 0;
}

static u64 address(const struct worker *w, u32 sector)
{
	return w->offset_bytes / SECTOR_BYTES + sector;
}

/* The epoch if the power is not being switched, and has not been since @began. */
static u32 steady_since(const struct worker *w, u32 began)
{
	return began % 2 == 0 && w->drive->power_epoch == began ? began : UNCERTAIN;
}

/* Worn flash fails reads on any drive. Other errors need an injected fault. */
static bool succeeded(const struct worker *w, const char *what, bool ok)
{
	soak_totals.requests++;
	if (ok)
		return true;
	if (!(w->drive->life % 2) && !(errno == ENODATA && !strcmp(what, "read")))
		soak_fail("rdssd%u: %s failed without a fault: %m", w->drive->id, what);
	soak_totals.failed_requests++;
	nap_ms(5);
	return false;
}

static void verify(const struct worker *w, u32 sector, const u64 *words)
{
	const struct sector *s = &w->sectors[sector];
	bool certain = s->power_epoch == w->drive->power_epoch;
	u32 found = words[0], version = found ?: s->zeroed;
	u64 wanted[SECTOR_WORDS];

	stamp(wanted, address(w, sector), found);
	if (memcmp(words, wanted, SECTOR_BYTES))
		soak_fail("rdssd%u: sector %llu holds what was never written there",
			  w->drive->id, address(w, sector));
	if (version > s->latest || version < (certain ? s->latest : s->durable))
		soak_fail("rdssd%u: sector %llu holds version %u, not %u (durable: %u, zeroed: %u)",
			  w->drive->id, address(w, sector), found, s->latest, s->durable,
			  s->zeroed);
}

static struct iovec some_buffer(struct worker *w, u32 count)
{
	size_t skew = sim_random_below(&w->random, 8) * SECTOR_BYTES;

	return (struct iovec){ w->buffer + skew, count * SECTOR_BYTES };
}

static void read_sectors(struct worker *w, u32 first, u32 count)
{
	struct iovec iov = some_buffer(w, count);
	const u64 *words = iov.iov_base;

	memset(iov.iov_base, 0xa5, iov.iov_len);
	if (!succeeded(w, "read",
		       preadv(w->fd, &iov, 1, address(w, first) * SECTOR_BYTES) == iov.iov_len))
		return;
	for (u32 i = 0; i < count; i++)
		verify(w, first + i, words + i * SECTOR_WORDS);
	soak_totals.verified_bytes += iov.iov_len;
}

static void record(struct worker *w, u32 first, u32 count, u32 power_epoch, bool durable)
{
	for (struct sector *s = w->sectors + first; count; s++, count--) {
		s->latest = w->version;
		s->power_epoch = power_epoch;
		if (durable)
			s->durable = w->version;
	}
}

static void write_sectors(struct worker *w, u32 first, u32 count, bool fua)
{
	struct iovec iov = some_buffer(w, count);
	u32 began = w->drive->power_epoch, epoch;
	u64 *words = iov.iov_base;
	ssize_t written;

	w->version++;
	for (u32 i = 0; i < count; i++)
		stamp(words + i * SECTOR_WORDS, address(w, first + i), w->version);
	written = pwritev2(w->fd, &iov, 1, address(w, first) * SECTOR_BYTES, fua ? RWF_DSYNC : 0);
	epoch = succeeded(w, "write", written == iov.iov_len) ? steady_since(w, began) : UNCERTAIN;
	record(w, first, count, epoch, fua && epoch != UNCERTAIN);
}

static void clear_sectors(struct worker *w, u32 first, u32 count, unsigned long command)
{
	u64 range[2] = { address(w, first) * SECTOR_BYTES, count * SECTOR_BYTES };
	u32 began = w->drive->power_epoch;
	bool ok = succeeded(w, "discard", !ioctl(w->fd, command, range));

	w->version++;
	record(w, first, count, ok ? steady_since(w, began) : UNCERTAIN, false);
	while (count--)
		w->sectors[first + count].zeroed = w->version;
}

static void flush(struct worker *w)
{
	u32 began = w->drive->power_epoch;

	if (!succeeded(w, "flush", !fdatasync(w->fd)) || steady_since(w, began) == UNCERTAIN)
		return;
	for (struct sector *s = w->sectors; s < w->sectors + SECTORS; s++)
		if (s->power_epoch == began)
			s->durable = s->latest;
}

static void random_request(struct worker *w)
{
	u32 block = w->block_sectors, kind = sim_random_below(&w->random, 32);
	u32 count = random_magnitude(&w->random, 1, MOST_SECTORS / block) * block;
	u32 first = sim_random_below(&w->random, (SECTORS - count) / block + 1) * block;

	if (kind < 16)
		read_sectors(w, first, count);
	else if (kind < 28)
		write_sectors(w, first, count, kind == 16);
	else if (kind < 31)
		clear_sectors(w, first, count, kind == 28 ? BLKZEROOUT : BLKDISCARD);
	else
		flush(w);
}

/* Runs until the drive is closing. The region must not have been written before. */
void work_on_region(struct soak_drive *drive, u64 offset_bytes, u64 seed)
{
	struct worker *w = sim_zalloc(1, sizeof(*w));
	int block_bytes;
	char path[32];

	snprintf(path, sizeof(path), "/dev/rdssd%u", drive->id);
	w->fd = open(path, O_RDWR | O_DIRECT);
	if (w->fd < 0 || ioctl(w->fd, BLKSSZGET, &block_bytes))
		soak_fail("%s: %m", path);
	w->drive = drive;
	w->offset_bytes = offset_bytes;
	w->random = seed;
	w->block_sectors = block_bytes / SECTOR_BYTES;
	w->buffer = aligned_alloc(4096, MOST_SECTORS * SECTOR_BYTES + 4096);

	while (!drive->closing)
		random_request(w);
	for (u32 first = 0; first < SECTORS; first += 512)
		read_sectors(w, first, 512);

	close(w->fd);
	free(w->buffer);
	free(w);
}
