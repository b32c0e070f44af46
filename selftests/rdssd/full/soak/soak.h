/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The soak: threads that verify I/O on drives which come and go, and threads
 * that use whatever files those drives have. soak.sh runs it.
 */
#ifndef _SOAK_H
#define _SOAK_H

#include <rdssd/stats.h>
#include <stdatomic.h>
#include <stdio.h>

#include "common/util.h"

#define SOAK_DRIVES	2
#define SOAK_WORKERS	3	/* for each drive, each on a region of its own */
#define REGION_BYTES	(4U << 20)

/**
 * struct soak_drive - what the threads know of rdssd@id
 * @id: fixed; the drive behind it changes
 * @life: odd while the drive may be given faults; changes before a drive is added
 * @power_epoch: odd during a write to "power", which may undo buffered writes
 * @closing: the workers must check all their data and finish
 */
struct soak_drive {
	unsigned int id;
	atomic_uint life, power_epoch;
	atomic_bool closing;
};

struct soak_totals {
	atomic_ullong drives, requests, verified_bytes, failed_requests;
	atomic_ullong counter[RDSSD_MAX_COUNTERS];
};

extern struct soak_drive soak_drives[SOAK_DRIVES];
extern struct soak_totals soak_totals;
extern atomic_bool soak_over;

/* main.c */
__printf(1, 2) __attribute((noreturn)) void soak_fail(const char *format, ...);
__printf(2, 3) int write_file(const char *text, const char *path_format, ...);
void nap_ms(u64 ms);

/* worker.c */
void work_on_region(struct soak_drive *drive, u64 offset_bytes, u64 seed);

/* control.c */
void discover_files(void);
void change_settings(struct soak_drive *drive, u64 seed);
void run_actions(struct soak_drive *drive, u64 seed);
void read_files(struct soak_drive *drive, u64 seed);
void begin_life(struct soak_drive *drive, bool faulty);
u32 report_files(void);

#endif
