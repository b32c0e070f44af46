// SPDX-License-Identifier: GPL-2.0
/* Usage: soak SECONDS SEED. The module must be loaded, with rdssd0, which is left alone. */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "soak.h"
#include "values.h"

#define CONTROL		"/sys/kernel/rdssd/%s"
#define CONTROLLERS	3
#define FIRST_ID	10

struct soak_drive soak_drives[SOAK_DRIVES];
struct soak_totals soak_totals;
atomic_bool soak_over;

struct thread {
	pthread_t id;
	void (*run)(struct soak_drive *drive, u64 seed);
	struct soak_drive *drive;
	u64 seed;
	u64 offset_bytes;	/* of a worker, which has no @run */
};

static u64 end_ns;

void soak_fail(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	exit(EXIT_FAILURE);
}

/* Returns 0 or an errno. */
int write_file(const char *text, const char *path_format, ...)
{
	char path[128];
	va_list args;
	int fd, err;

	va_start(args, path_format);
	vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);
	fd = open(path, O_WRONLY);
	if (fd < 0)
		return errno;
	err = write(fd, text, strlen(text)) < 0 ? errno : 0;
	close(fd);
	return err;
}

void nap_ms(u64 ms)
{
	usleep(ms * 1000);
}

static void *thread_main(void *arg)
{
	struct thread *thread = arg;

	if (thread->run)
		thread->run(thread->drive, thread->seed);
	else
		work_on_region(thread->drive, thread->offset_bytes, thread->seed);
	return NULL;
}

static void start(struct thread *thread, struct soak_drive *drive, u64 *random)
{
	thread->drive = drive;
	thread->seed = sim_random(random);
	if (pthread_create(&thread->id, NULL, thread_main, thread))
		soak_fail("cannot create a thread");
}

/* Flash so small that seconds of I/O bring GC and reclaim, under any profile's firmware. */
static void add_drive(struct soak_drive *drive, bool faulty, u64 *random)
{
	static const char *const variants[] = {
		"", "logical_block_size=4096", "prefill=100", "prefill=100 queue_depth=4",
		"write_buffer=32K", "map_cache=4K prefill=50", "slc_buffer=4M slc_keep=1M",
		"patrol_reads=200 prefill=100", "poll_queues=1",
	};
	char text[512], profile[64];
	int err;

	random_value(random, rdssd_setting_find("profile", strlen("profile")), profile,
		     sizeof(profile));
	snprintf(text, sizeof(text),
		 "id=%u profile=%s seed=%llu capacity=%u channels=%u dies_per_channel=2 planes=2 page_size=16K pages_per_block=12 spare_percent=%u power_fault=%u disturb_scale=%llu %s",
		 drive->id, profile, sim_random(random), SOAK_WORKERS * REGION_BYTES,
		 faulty ? 2 : 1, faulty ? 300 : 7, faulty, random_magnitude(random, 1, 20000),
		 variants[sim_random_below(random, ARRAY_SIZE(variants))]);
	begin_life(drive, faulty);
	err = write_file(text, CONTROL, "add");
	if (err)
		soak_fail("cannot add '%s': %s", text, strerror(err));
	soak_totals.drives++;
}

static void remove_drive(unsigned int id)
{
	char text[16];
	int err;

	snprintf(text, sizeof(text), "%u", id);
	err = write_file(text, CONTROL, "remove");
	if (err)
		soak_fail("cannot remove rdssd%u: %s", id, strerror(err));
}

static void use_drive(struct soak_drive *drive, u64 *random)
{
	struct thread workers[SOAK_WORKERS] = {};

	drive->closing = false;
	for (u32 i = 0; i < SOAK_WORKERS; i++) {
		workers[i].offset_bytes = i * REGION_BYTES;
		start(&workers[i], drive, random);
	}
	nap_ms(random_magnitude(random, 0, 30) * 1000);
	drive->closing = true;
	for (u32 i = 0; i < SOAK_WORKERS; i++)
		pthread_join(workers[i].id, NULL);
}

/* What the drive has counted since reset_stats last hit it. */
static void add_up_counters(const struct soak_drive *drive)
{
	char path[64];
	FILE *stats;
	u64 value;

	snprintf(path, sizeof(path), "/sys/kernel/debug/rdssd/rdssd%u/stats", drive->id);
	stats = fopen(path, "r");
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++) {
		if (!stats || fscanf(stats, "%*s %llu", &value) != 1)
			soak_fail("cannot read %s", path);
		soak_totals.counter[i] += value;
	}
	fclose(stats);
}

/* Returns the number of mechanisms that never ran. */
static u32 report_counters(void)
{
	static const enum rdssd_counter needed[] = {
		RDSSD_GC_WRITE_BYTES, RDSSD_RECLAIM_WRITE_BYTES, RDSSD_READ_RETRIES,
	};
	u32 missed = 0;

	for (u32 i = 0; i < ARRAY_SIZE(needed); i++) {
		u64 value = soak_totals.counter[needed[i]];

		printf("%s: at least %llu\n", rdssd_counters[needed[i]].name, value);
		missed += !value;
	}
	return missed;
}

static void come_and_go(struct soak_drive *drive, u64 random)
{
	for (u32 life = drive->id; wall_ns() < end_ns; life++) {
		add_drive(drive, life % 2, &random);
		use_drive(drive, &random);
		add_up_counters(drive);
		remove_drive(drive->id);
	}
}

int main(int argc, char **argv)
{
	struct thread owners[SOAK_DRIVES], controllers[SOAK_DRIVES * CONTROLLERS];
	typeof(read_files) *const control[CONTROLLERS] = {
		change_settings, run_actions, read_files,
	};
	u64 random;

	if (argc != 3)
		soak_fail("usage: %s SECONDS SEED", argv[0]);
	end_ns = wall_ns() + atoi(argv[1]) * SIM_SEC;
	random = strtoull(argv[2], NULL, 0);
	discover_files();

	for (u32 i = 0; i < SOAK_DRIVES; i++) {
		soak_drives[i].id = FIRST_ID + i;
		owners[i].run = come_and_go;
		start(&owners[i], &soak_drives[i], &random);
	}
	for (u32 i = 0; i < ARRAY_SIZE(controllers); i++) {
		controllers[i].run = control[i % CONTROLLERS];
		start(&controllers[i], &soak_drives[i / CONTROLLERS], &random);
	}
	for (u32 i = 0; i < SOAK_DRIVES; i++)
		pthread_join(owners[i].id, NULL);
	soak_over = true;
	for (u32 i = 0; i < ARRAY_SIZE(controllers); i++)
		pthread_join(controllers[i].id, NULL);

	printf("drives: %llu\nrequests: %llu, of which %llu failed\nverified: %llu MiB\n",
	       soak_totals.drives, soak_totals.requests, soak_totals.failed_requests,
	       soak_totals.verified_bytes >> 20);
	return report_counters() + report_files() || !soak_totals.verified_bytes;
}
