// SPDX-License-Identifier: GPL-2.0
/*
 * Changes settings, runs actions and reads files, heedless of whether the drive
 * is there. The files are found by listing a drive's directories, so a new one
 * is covered without a change here.
 */
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "soak.h"
#include "values.h"

#define SYSFS		"/sys/block/rdssd%u/rdssd/%s"
#define DEBUGFS		"/sys/kernel/debug/rdssd/rdssd%u/%s"
#define MOST_FILES	256
/* So many settings at a time have random values; the rest are as they were. */
#define CHANGED		6
#define ACTION_MS	300

struct file {
	char name[64];
	bool in_debugfs, writable;
	atomic_uint successes;
};

struct file_set {
	const char *what;
	u32 count;
	struct file files[MOST_FILES];
};

static struct file_set settings = { .what = "live settings" }, actions = { .what = "actions" };
static struct file_set readable = { .what = "files read" };

/* Held while a fault is injected, so that none reaches a drive which is to have none. */
static pthread_rwlock_t life_lock = PTHREAD_RWLOCK_INITIALIZER;

static void add_file(struct file_set *set, const char *name, bool in_debugfs, bool writable)
{
	struct file *file = &set->files[set->count];

	if (++set->count == MOST_FILES)
		soak_fail("too many files");
	snprintf(file->name, sizeof(file->name), "%.63s", name);
	file->in_debugfs = in_debugfs;
	file->writable = writable;
}

static void discover_in(bool debugfs)
{
	struct dirent *entry;
	char path[128];
	struct stat st;
	DIR *dir;

	snprintf(path, sizeof(path), debugfs ? DEBUGFS : SYSFS, 0, "");
	dir = opendir(path);
	if (!dir)
		soak_fail("%s: %m", path);
	while ((entry = readdir(dir))) {
		if (fstatat(dirfd(dir), entry->d_name, &st, 0) || !S_ISREG(st.st_mode))
			continue;
		if (st.st_mode & 0400)
			add_file(&readable, entry->d_name, debugfs, debugfs && st.st_mode & 0200);
		if (!debugfs && st.st_mode & 0200)
			add_file(rdssd_setting_find(entry->d_name, strlen(entry->d_name)) ?
				 &settings : &actions, entry->d_name, false, true);
	}
	closedir(dir);
}

/* rdssd0 must exist. */
void discover_files(void)
{
	discover_in(false);
	discover_in(true);
}

/* Half the time, one that has yet to succeed. */
static struct file *pick(struct file_set *set, u64 *random)
{
	u32 first = sim_random_below(random, set->count);

	for (u32 i = sim_random(random) % 2 ? 0 : set->count; i < set->count; i++)
		if (!set->files[(first + i) % set->count].successes)
			return &set->files[(first + i) % set->count];
	return &set->files[first];
}

/* Call this while the drive does not exist. */
void begin_life(struct soak_drive *drive, bool faulty)
{
	pthread_rwlock_wrlock(&life_lock);
	drive->life = (drive->life | 1) + 1 + faulty;
	pthread_rwlock_unlock(&life_lock);
}

static int put(struct soak_drive *drive, struct file *file, const char *text)
{
	int err = write_file(text, SYSFS, drive->id, file->name);

	file->successes += !err;
	return err;
}

static void put_fault(struct soak_drive *drive, struct file *file, const char *text)
{
	bool power = !strcmp(file->name, "power");

	pthread_rwlock_rdlock(&life_lock);
	if (drive->life % 2) {
		drive->power_epoch += power;
		put(drive, file, text);
		if (power) {
			nap_ms(20);
			put(drive, file, "on");
		}
		drive->power_epoch += power;
	}
	pthread_rwlock_unlock(&life_lock);
}

/* Returns the number of bytes, of which @text has the first; or -1. */
static ssize_t read_to_end(int fd, char *text, size_t size)
{
	ssize_t total = read(fd, text, size - 1), got = total;
	char rest[4096];

	text[max_t(ssize_t, total, 0)] = '\0';
	while (got > 0)
		total += got = read(fd, rest, sizeof(rest));
	return got < 0 ? -1 : total;
}

static bool get(struct soak_drive *drive, struct file *file, const char *query, char *text,
		size_t size)
{
	char path[128];
	bool ok;
	int fd;

	snprintf(path, sizeof(path), file->in_debugfs ? DEBUGFS : SYSFS, drive->id, file->name);
	fd = open(path, query ? O_RDWR : O_RDONLY);
	if (fd < 0)
		return false;
	ok = (!query || write(fd, query, strlen(query)) > 0) && read_to_end(fd, text, size) >= 0;
	close(fd);
	return ok;
}

void change_settings(struct soak_drive *drive, u64 random)
{
	struct change {
		struct file *file;
		u32 life;
		char before[64];
	} changes[CHANGED] = {};

	for (u32 i = 0; !soak_over; i = (i + 1) % CHANGED) {
		struct change *change = &changes[i];
		const struct rdssd_setting *setting;
		struct file *file = pick(&settings, &random);
		bool taken = false;
		char value[64];

		if (change->file && change->life == drive->life)
			write_file(change->before, SYSFS, drive->id, change->file->name);
		*change = (struct change){ .life = drive->life };
		for (u32 other = 0; other < CHANGED; other++)
			taken |= changes[other].file == file;
		if (taken || !get(drive, file, NULL, change->before, sizeof(change->before)))
			continue;

		setting = rdssd_setting_find(file->name, strlen(file->name));
		random_value(&random, setting, value, sizeof(value));
		if (strcmp(setting->group, "Faults"))
			put(drive, file, value);
		else
			put_fault(drive, file, value);
		change->file = file;
		nap_ms(random_magnitude(&random, 1, 200));
	}
}

/* One of the forms that actions take. A form that does not fit tests a refusal. */
static void random_words(u64 *random, char *text, size_t size)
{
	u64 offset = sim_random_below(random, SOAK_WORKERS * 2) * (REGION_BYTES / 2);
	u64 length = 4096ULL << 4 * sim_random_below(random, 3);

	switch (sim_random_below(random, 6)) {
	case 0:
		snprintf(text, size, "%llu %llu %llu", offset, length,
			 random_magnitude(random, 1, 1000000));
		break;
	case 1:
	case 2:
		snprintf(text, size, "%llu %llu", offset, length);
		break;
	case 3:
	case 4:
		snprintf(text, size, "%llu", random_magnitude(random, 0, 100));
		break;
	default:
		snprintf(text, size, "off");
	}
}

static bool is_fault(const char *action)
{
	return !strcmp(action, "corrupt") || !strcmp(action, "power") ||
	       !strcmp(action, "fail_die");
}

static void interrupted(int signal)
{
}

/* A timer that interrupts this thread's system calls. */
static timer_t create_alarm(void)
{
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGUSR1 };
	struct sigaction action = { .sa_handler = interrupted };
	timer_t timer;

	event._sigev_un._tid = gettid();
	if (sigaction(SIGUSR1, &action, NULL) || timer_create(CLOCK_MONOTONIC, &event, &timer))
		soak_fail("cannot make a timer: %m");
	return timer;
}

void run_actions(struct soak_drive *drive, u64 random)
{
	const struct timespec period = { .tv_nsec = ACTION_MS * SIM_MSEC };
	timer_t alarm = create_alarm();
	char words[64] = "";

	timer_settime(alarm, 0, &(struct itimerspec){ period, period }, NULL);
	while (!soak_over) {
		struct file *file = pick(&actions, &random);

		/* Some actions undo what another did with the same words. */
		if (sim_random_below(&random, 3))
			random_words(&random, words, sizeof(words));
		if (is_fault(file->name))
			put_fault(drive, file, words);
		else
			put(drive, file, words);
		nap_ms(random_magnitude(&random, 5, 200));
	}
	timer_delete(alarm);
}

void read_files(struct soak_drive *drive, u64 random)
{
	while (!soak_over) {
		struct file *file = pick(&readable, &random);
		bool query = file->writable && sim_random(&random) % 2;
		char words[64], text[256];

		/* sysfs has a hundred files, and all do much the same. */
		if (!file->in_debugfs && file->successes && sim_random_below(&random, 10))
			continue;
		random_words(&random, words, sizeof(words));
		if (get(drive, file, query ? words : NULL, text, sizeof(text))) {
			file->successes++;
			if (!strcmp(file->name, "check") && strcmp(text, "ok\n"))
				soak_fail("rdssd%u: the FTL's check says: %s", drive->id, text);
		}
		nap_ms(random_magnitude(&random, 5, 200));
	}
}

static u32 report_set(const struct file_set *set)
{
	u64 successes = 0;
	u32 missed = 0;

	for (const struct file *file = set->files; file < set->files + set->count; file++) {
		successes += file->successes;
		missed += !file->successes;
		if (!file->successes)
			printf("never succeeded: %s\n", file->name);
	}
	printf("%s: %u, %llu times in all\n", set->what, set->count, successes);
	return missed;
}

/* Returns the number of files that were never used with success. */
u32 report_files(void)
{
	return report_set(&settings) + report_set(&actions) + report_set(&readable);
}
