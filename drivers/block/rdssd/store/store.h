/* SPDX-License-Identifier: GPL-2.0 */
/* The account of RAM against ram_limit, and the user's bytes. */
#ifndef _RDSSD_STORE_H
#define _RDSSD_STORE_H

#include <linux/atomic.h>
#include <linux/xarray.h>

void rdssd_ram_init(void);
int rdssd_ram_set_limit(const char *text);
u64 rdssd_ram_limit(void);
u64 rdssd_ram_used(void);

int rdssd_ram_admit(u64 bytes);
bool rdssd_ram_overdrawn(void);
void rdssd_ram_charge(u64 bytes);
void rdssd_ram_charge_table(u64 bytes);
void rdssd_ram_uncharge(u64 bytes);

/* RAM that is charged before it is allocated, for its holder to uncharge. */
struct rdssd_claim {
	u64 bytes;
};

struct rdssd_error;

int rdssd_ram_claim(void *claim, u64 bytes, struct rdssd_error *why);

u64 rdssd_ram_promised(void);
u64 rdssd_ram_unpromised(void);
bool rdssd_ram_promise(u64 bytes);
void rdssd_ram_withdraw(u64 bytes);

struct request;

/**
 * struct rdssd_data - the user's bytes, by address
 * @pages: indexed by offset over PAGE_SIZE; an absent page reads as zeroes
 * @nr_pages: how many are present
 * @keep: false for store=none, where every page stays absent
 */
struct rdssd_data {
	struct xarray pages;
	atomic_long_t nr_pages;
	bool keep;
};

void rdssd_store_init(struct rdssd_data *data, bool keep);
void rdssd_store_destroy(struct rdssd_data *data);
u64 rdssd_store_cost(u64 nr_pages);

int rdssd_store_reserve(struct rdssd_data *data, struct request *rq);
void rdssd_store_prefetch(struct rdssd_data *data, struct request *rq);
void rdssd_store_write(struct rdssd_data *data, struct request *rq);
void rdssd_store_read(struct rdssd_data *data, struct request *rq);
void rdssd_store_zero(struct rdssd_data *data, u64 offset_bytes, u32 length_bytes, bool keep_pages);

void rdssd_store_peek(struct rdssd_data *data, u32 unit, void *to);
int rdssd_store_copy(struct rdssd_data *data, u32 unit, void **copy);
void rdssd_store_poke(struct rdssd_data *data, u64 offset_bytes, const void *from,
		      u32 length_bytes);
int rdssd_store_restore(struct rdssd_data *data, u64 offset_bytes, const void *from,
			u32 length_bytes);

#endif
