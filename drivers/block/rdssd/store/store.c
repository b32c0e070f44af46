// SPDX-License-Identifier: GPL-2.0
/*
 * The sparse RAM store. It knows nothing of flash: the model moves mappings and
 * takes time, and a read returns the bytes kept here whatever the map says.
 *
 * A copy finds and uses its pages under RCU, and a discard frees them after a
 * grace period. Only a request that covers a whole page frees it. So a write
 * that misses a page which it reserved has raced with a discard of the same
 * sectors, and may count as the earlier of the two.
 *
 * A large write takes its pages side by side if it can, so that one copy serves
 * them all. They are split from the start, and a discard frees any one of them.
 *
 * Everything here runs in process context, without the engine's lock.
 */
#include <linux/blk-mq.h>
#include <linux/highmem.h>
#include <linux/prefetch.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <rdssd/model.h>

#include "store/store.h"

/* Reclaim must not write to a drive for the sake of a write to a drive. */
#define RDSSD_STORE_GFP		(GFP_NOIO | __GFP_NOWARN)
/* Zeroed even for a write that covers it, as a read may find it before the copy. */
#define RDSSD_STORE_PAGE_GFP	(RDSSD_STORE_GFP | __GFP_HIGHMEM | __GFP_ZERO)
/* Pages side by side are worth neither reclaim nor the kernel's reserves. */
#define RDSSD_STORE_RUN_GFP	((RDSSD_STORE_PAGE_GFP & ~__GFP_RECLAIM) | __GFP_NOMEMALLOC)

/*
 * Deals with the start of @len bytes at @buffer, which belong at @pos on the
 * drive. Returns how many it took, or an error.
 */
typedef int (*rdssd_step_fn)(u64 pos, void *buffer, unsigned int len, void *arg);

static unsigned int within_page(u64 pos, unsigned int len)
{
	return min_t(unsigned int, len, PAGE_SIZE - offset_in_page(pos));
}

/* Call @step until it has taken all of @bv. Inlining turns that into a direct call. */
static __always_inline int walk_bvec(struct bio_vec bv, u64 pos, rdssd_step_fn step, void *arg)
{
	do {
		unsigned int offset = offset_in_page(bv.bv_offset), len = bv.bv_len;
		void *buffer = kmap_local_page(bv.bv_page + (bv.bv_offset >> PAGE_SHIFT));
		int done;

		if (IS_ENABLED(CONFIG_HIGHMEM))
			len = within_page(offset, len);
		done = step(pos, buffer + offset, len, arg);
		kunmap_local(buffer);
		if (done < 0)
			return done;
		pos += done;
		bv.bv_offset += done;
		bv.bv_len -= done;
	} while (bv.bv_len);
	return 0;
}

/* Go through @rq in ascending order. Its buffers are aligned only to 512 bytes. */
static __always_inline int walk_request(struct request *rq, rdssd_step_fn step, void *arg)
{
	struct bio_vec bv = mp_bvec_iter_bvec(rq->bio->bi_io_vec, rq->bio->bi_iter);
	u64 pos = (u64)blk_rq_pos(rq) << SECTOR_SHIFT;
	struct req_iterator iter;
	int err;

	/* Most small requests have one buffer, and need no iterator. */
	if (bv.bv_len == blk_rq_bytes(rq))
		return walk_bvec(bv, pos, step, arg);

	rq_for_each_bvec(bv, rq, iter) {
		err = walk_bvec(bv, pos, step, arg);
		if (err)
			return err;
		pos += bv.bv_len;
	}
	return 0;
}

static pgoff_t first_index(struct request *rq)
{
	return blk_rq_pos(rq) >> PAGE_SECTORS_SHIFT;
}

/* Find page @index, under RCU. It is that of @xas or the next, so no walk starts at the root. */
static __always_inline struct page *find_page(struct xa_state *xas, pgoff_t index)
{
	struct page *page = index == xas->xa_index ? xas_load(xas) : xas_next(xas);

	while (unlikely(xas_retry(xas, page)))
		page = xas_load(xas);
	return page;
}

/*
 * Map the stored byte at @pos, or return NULL if its page is absent. *@len
 * shrinks to the bytes that follow it in RAM, or to the rest of that page.
 * @xas is NULL for store=none.
 */
static __always_inline void *map_run(struct xa_state *xas, u64 pos, unsigned int *len)
{
	struct page *page = xas ? find_page(xas, pos >> PAGE_SHIFT) : NULL;
	void *start = page ? kmap_local_page(page) + offset_in_page(pos) : NULL;
	unsigned int run = within_page(pos, *len);

	while (unlikely(run < *len) && start && !IS_ENABLED(CONFIG_HIGHMEM)) {
		page = find_page(xas, xas->xa_index + 1);
		if (!page || page_address(page) != start + run)
			break;
		run += within_page(0, *len - run);
	}
	/* Knowing a bound, gcc would inline a copy in place of the CPU's best. */
	OPTIMIZER_HIDE_VAR(run);
	*len = run;
	return start;
}

/* What @nr_pages count against ram_limit: themselves and their share of the index. */
u64 rdssd_store_cost(u64 nr_pages)
{
	return nr_pages * (PAGE_SIZE + DIV_ROUND_UP(sizeof(struct xa_node), XA_CHUNK_SIZE - 1));
}

static __always_inline bool needs_page(struct rdssd_data *data, u64 pos, void *buffer,
				       unsigned int len)
{
	return !xa_load(&data->pages, pos >> PAGE_SHIFT) && memchr_inv(buffer, 0, len);
}

/**
 * struct rdssd_reservation - the pages that one write adds
 * @data: the store
 * @last_counted: the index of the last page that the write was found to need
 * @counted: how many pages it was found to need
 * @added: how many of them have been put into the store
 * @spare: the first of those that are allocated and not yet used
 * @nr_spare: how many those are
 * @fragmented: pages side by side were refused, so the rest come one at a time
 */
struct rdssd_reservation {
	struct rdssd_data *data;
	pgoff_t last_counted;
	unsigned int counted, added;
	struct page *spare;
	unsigned int nr_spare;
	bool fragmented;
};

static __always_inline int count_step(u64 pos, void *buffer, unsigned int len, void *arg)
{
	struct rdssd_reservation *res = arg;
	pgoff_t index = pos >> PAGE_SHIFT;

	len = within_page(pos, len);
	if ((!res->counted || index != res->last_counted) &&
	    needs_page(res->data, pos, buffer, len)) {
		res->last_counted = index;
		res->counted++;
	}
	return len;
}

static struct page *take_page(struct rdssd_reservation *res)
{
	if (!res->nr_spare && !res->fragmented && res->counted > res->added + 1) {
		unsigned int order = ilog2(res->counted - res->added);

		res->spare = alloc_pages(RDSSD_STORE_RUN_GFP, order);
		res->fragmented = !res->spare;
		if (res->spare) {
			split_page(res->spare, order);
			res->nr_spare = 1 << order;
		}
	}
	if (!res->nr_spare)
		return alloc_page(RDSSD_STORE_PAGE_GFP);
	res->nr_spare--;
	return res->spare++;
}

/* Put @page into the store, or else free it. NULL stands for an allocation that failed. */
static int add_page(struct rdssd_data *data, pgoff_t index, struct page *page)
{
	int err;

	if (!page)
		return -ENOMEM;

	err = xa_insert(&data->pages, index, page, RDSSD_STORE_GFP);
	if (err)
		__free_page(page);
	return err;
}

static int populate_step(u64 pos, void *buffer, unsigned int len, void *arg)
{
	struct rdssd_reservation *res = arg;
	int err;

	len = within_page(pos, len);
	if (!needs_page(res->data, pos, buffer, len))
		return len;

	err = add_page(res->data, pos >> PAGE_SHIFT, take_page(res));
	res->added += !err;
	return err && err != -EBUSY ? err : len;
}

/* Add the pages that were counted. It is not inlined, to keep the path of an overwrite short. */
static noinline int populate(struct rdssd_reservation *res, struct request *rq)
{
	int err = walk_request(rq, populate_step, res);

	while (res->nr_spare)
		__free_page(take_page(res));
	atomic_long_add(res->added, &res->data->nr_pages);

	/* Other requests may have added or freed some of the pages meanwhile. */
	if (res->added > res->counted)
		rdssd_ram_charge(rdssd_store_cost(res->added - res->counted));
	else if (res->added < res->counted)
		rdssd_ram_uncharge(rdssd_store_cost(res->counted - res->added));
	return err;
}

/*
 * Add the pages that the write @rq needs, which changes no byte that a read
 * sees. They are counted first, so that a refusal leaves nothing behind. After
 * -ENOMEM the call may be repeated.
 */
int rdssd_store_reserve(struct rdssd_data *data, struct request *rq)
{
	struct rdssd_reservation res = { .data = data };
	int err;

	if (data->keep)
		walk_request(rq, count_step, &res);
	err = rdssd_ram_admit(rdssd_store_cost(res.counted));
	return err || !res.counted ? err : populate(&res, rq);
}

static __always_inline int write_step(u64 pos, void *buffer, unsigned int len, void *xas)
{
	void *stored = map_run(xas, pos, &len);

	if (stored) {
		memcpy(stored, buffer, len);
		kunmap_local(stored);
	}
	return len;
}

/* Prefetch where the copy of @rq will begin. The cache misses of several such calls overlap. */
void rdssd_store_prefetch(struct rdssd_data *data, struct request *rq)
{
	struct page *page = xa_load(&data->pages, first_index(rq));

	if (page && !PageHighMem(page))
		prefetch(lowmem_page_address(page));
}

void rdssd_store_write(struct rdssd_data *data, struct request *rq)
{
	XA_STATE(xas, &data->pages, first_index(rq));

	if (!data->keep)
		return;

	rcu_read_lock();
	walk_request(rq, write_step, &xas);
	rcu_read_unlock();
}

static __always_inline int read_step(u64 pos, void *buffer, unsigned int len, void *xas)
{
	void *stored = map_run(xas, pos, &len);

	if (stored) {
		memcpy(buffer, stored, len);
		kunmap_local(stored);
	} else {
		memset(buffer, 0, len);
	}
	return len;
}

/* Even store=none fills the buffer, or the page cache would show stale kernel memory. */
void rdssd_store_read(struct rdssd_data *data, struct request *rq)
{
	XA_STATE(xas, &data->pages, first_index(rq));
	struct req_iterator iter;
	struct bio_vec bv;

	rcu_read_lock();
	walk_request(rq, read_step, data->keep ? &xas : NULL);
	rcu_read_unlock();

	if (ARCH_IMPLEMENTS_FLUSH_DCACHE_PAGE)
		rq_for_each_segment(bv, rq, iter)
			flush_dcache_page(bv.bv_page);
}

void rdssd_store_peek(struct rdssd_data *data, u32 unit, void *to)
{
	u64 offset_bytes = (u64)unit << RDSSD_UNIT_SHIFT;
	struct page *page;

	rcu_read_lock();
	page = xa_load(&data->pages, offset_bytes >> PAGE_SHIFT);
	if (page)
		memcpy_from_page(to, page, offset_in_page(offset_bytes), RDSSD_UNIT_BYTES);
	else
		memset(to, 0, RDSSD_UNIT_BYTES);
	rcu_read_unlock();
}

/* Copy @unit aside, for the caller to kfree(). *@copy is NULL if the unit is all zeroes. */
int rdssd_store_copy(struct rdssd_data *data, u32 unit, void **copy)
{
	*copy = kmalloc(RDSSD_UNIT_BYTES, RDSSD_STORE_GFP);
	if (!*copy)
		return -ENOMEM;

	rdssd_store_peek(data, unit, *copy);
	if (!memchr_inv(*copy, 0, RDSSD_UNIT_BYTES)) {
		kfree(*copy);
		*copy = NULL;
	}
	return 0;
}

/* Write a range within one page: zeroes if @from is NULL. It does nothing to an absent page. */
void rdssd_store_poke(struct rdssd_data *data, u64 offset_bytes, const void *from, u32 length_bytes)
{
	struct page *page;

	rcu_read_lock();
	page = length_bytes ? xa_load(&data->pages, offset_bytes >> PAGE_SHIFT) : NULL;
	if (page && from)
		memcpy_to_page(page, offset_in_page(offset_bytes), from, length_bytes);
	else if (page)
		memzero_page(page, offset_in_page(offset_bytes), length_bytes);
	rcu_read_unlock();
}

/* Write saved bytes within one page, adding that if need be. No request may use the store yet. */
int rdssd_store_restore(struct rdssd_data *data, u64 offset_bytes, const void *from,
			u32 length_bytes)
{
	if (data->keep && !xa_load(&data->pages, offset_bytes >> PAGE_SHIFT)) {
		int err = rdssd_ram_admit(rdssd_store_cost(1));

		if (err)
			return err;
		err = add_page(data, offset_bytes >> PAGE_SHIFT, alloc_page(RDSSD_STORE_PAGE_GFP));
		if (err) {
			rdssd_ram_uncharge(rdssd_store_cost(1));
			return err;
		}
		atomic_long_inc(&data->nr_pages);
	}
	rdssd_store_poke(data, offset_bytes, from, length_bytes);
	return 0;
}

static void free_page_rcu(struct rcu_head *head)
{
	__free_page(container_of(head, struct page, rcu_head));
}

static void drop_pages(struct rdssd_data *data, pgoff_t first, pgoff_t last)
{
	unsigned long index, dropped = 0;
	struct page *page;

	xa_for_each_range(&data->pages, index, page, first, last) {
		/* Of two discards that find a page, only one takes it out. */
		page = xa_erase(&data->pages, index);
		if (page) {
			call_rcu(&page->rcu_head, free_page_rcu);
			dropped++;
		}
		cond_resched();
	}
	atomic_long_sub(dropped, &data->nr_pages);
	rdssd_ram_uncharge(rdssd_store_cost(dropped));
}

/* Make a range read as zeroes. It allocates nothing, so it works at ram_limit. */
void rdssd_store_zero(struct rdssd_data *data, u64 offset_bytes, u32 length_bytes, bool keep_pages)
{
	u64 end = offset_bytes + length_bytes;
	u64 whole_start = min(round_up(offset_bytes, (u64)PAGE_SIZE), end);
	u64 whole_end = max(round_down(end, (u64)PAGE_SIZE), whole_start);

	rdssd_store_poke(data, offset_bytes, NULL, whole_start - offset_bytes);
	for (; keep_pages && whole_start < whole_end; whole_start += PAGE_SIZE) {
		rdssd_store_poke(data, whole_start, NULL, PAGE_SIZE);
		cond_resched();
	}
	if (whole_start < whole_end)
		drop_pages(data, whole_start >> PAGE_SHIFT, (whole_end >> PAGE_SHIFT) - 1);
	rdssd_store_poke(data, whole_end, NULL, end - whole_end);
}

void rdssd_store_init(struct rdssd_data *data, bool keep)
{
	xa_init(&data->pages);
	atomic_long_set(&data->nr_pages, 0);
	data->keep = keep;
}

/* Free all of the store's pages. No request may be running. */
void rdssd_store_destroy(struct rdssd_data *data)
{
	unsigned long index;
	struct page *page;

	xa_for_each(&data->pages, index, page) {
		__free_page(page);
		cond_resched();
	}
	xa_destroy(&data->pages);
	rdssd_ram_uncharge(rdssd_store_cost(atomic_long_read(&data->nr_pages)));
}
