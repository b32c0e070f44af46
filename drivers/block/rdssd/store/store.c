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
 * Everything here runs in process context, without the engine's lock.
 */
#include <linux/blk-mq.h>
#include <linux/highmem.h>
#include <linux/prefetch.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "store/store.h"

/* Reclaim must not write to a drive for the sake of a write to a drive. */
#define RDSSD_STORE_GFP		(GFP_NOIO | __GFP_NOWARN)

/* The part of a request that lies in one page of the store and one of its buffer. */
struct rdssd_piece {
	pgoff_t index;
	unsigned int offset, len;
	struct page *buffer;
	unsigned int buffer_offset;
};

/* Most small requests are one piece, and need no walk. */
static __always_inline bool sole_piece(struct request *rq, struct rdssd_piece *piece)
{
	struct bio_vec bv = bio_iovec(rq->bio);
	u64 pos = (u64)blk_rq_pos(rq) << SECTOR_SHIFT;

	*piece = (struct rdssd_piece){ pos >> PAGE_SHIFT, offset_in_page(pos), bv.bv_len,
				       bv.bv_page, bv.bv_offset };
	OPTIMIZER_HIDE_VAR(piece->len);
	return bv.bv_len == blk_rq_bytes(rq) && piece->offset + bv.bv_len <= PAGE_SIZE;
}

/*
 * Call @fn for each piece of @rq in ascending order, until it returns an error.
 * A segment is aligned only to 512 bytes, so it may straddle two stored pages.
 * Inlining turns @fn into a direct call.
 */
static __always_inline int walk_pieces(struct request *rq,
				       int (*fn)(const struct rdssd_piece *, void *), void *arg)
{
	u64 pos = (u64)blk_rq_pos(rq) << SECTOR_SHIFT;
	struct rdssd_piece piece;
	struct req_iterator iter;
	struct bio_vec bv;
	unsigned int done;
	int err;

	if (sole_piece(rq, &piece))
		return fn(&piece, arg);

	rq_for_each_segment(bv, rq, iter) {
		for (done = 0; done < bv.bv_len; done += piece.len, pos += piece.len) {
			piece.index = pos >> PAGE_SHIFT;
			piece.offset = offset_in_page(pos);
			piece.len = min_t(unsigned int, bv.bv_len - done, PAGE_SIZE - piece.offset);
			/* Knowing its bound, gcc would inline a copy in place of the CPU's best. */
			OPTIMIZER_HIDE_VAR(piece.len);
			piece.buffer = bv.bv_page;
			piece.buffer_offset = bv.bv_offset + done;
			err = fn(&piece, arg);
			if (err)
				return err;
		}
	}
	return 0;
}

static pgoff_t first_index(struct request *rq)
{
	return blk_rq_pos(rq) >> PAGE_SECTORS_SHIFT;
}

/* Under RCU, with @xas set up at first_index(). The next page needs no walk from the root. */
static __always_inline struct page *find_page(struct xa_state *xas, pgoff_t index)
{
	struct page *page;

	if (index == xas->xa_index + 1) {
		page = xas_next(xas);
	} else {
		xas_set(xas, index);
		page = xas_load(xas);
	}
	while (unlikely(xas_retry(xas, page)))
		page = xas_load(xas);
	return page;
}

/* What @nr_pages count against ram_limit: themselves and their share of the index. */
u64 rdssd_store_cost(u64 nr_pages)
{
	return nr_pages * (PAGE_SIZE + DIV_ROUND_UP(sizeof(struct xa_node), XA_CHUNK_SIZE - 1));
}

static bool is_zero(const struct rdssd_piece *piece)
{
	void *buffer = kmap_local_page(piece->buffer);
	bool zero = !memchr_inv(buffer + piece->buffer_offset, 0, piece->len);

	kunmap_local(buffer);
	return zero;
}

static __always_inline bool piece_needs_page(struct rdssd_data *data,
					     const struct rdssd_piece *piece)
{
	return !xa_load(&data->pages, piece->index) && !is_zero(piece);
}

struct rdssd_reservation {
	struct rdssd_data *data;
	pgoff_t last_counted;
	unsigned int counted, added;
};

static int count_piece(const struct rdssd_piece *piece, void *arg)
{
	struct rdssd_reservation *res = arg;

	if (res->counted && piece->index == res->last_counted)
		return 0;
	if (piece_needs_page(res->data, piece)) {
		res->last_counted = piece->index;
		res->counted++;
	}
	return 0;
}

static __always_inline int add_page(struct rdssd_data *data, pgoff_t index)
{
	/* Zeroed even for a whole piece, as a read may find it before the copy. */
	struct page *page = alloc_page(RDSSD_STORE_GFP | __GFP_HIGHMEM | __GFP_ZERO);
	int err;

	if (!page)
		return -ENOMEM;

	err = xa_insert(&data->pages, index, page, RDSSD_STORE_GFP);
	if (err)
		__free_page(page);
	return err;
}

static int populate_piece(const struct rdssd_piece *piece, void *arg)
{
	struct rdssd_reservation *res = arg;
	int err;

	if (!piece_needs_page(res->data, piece))
		return 0;

	err = add_page(res->data, piece->index);
	res->added += !err;
	return err == -EBUSY ? 0 : err;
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
		walk_pieces(rq, count_piece, &res);
	err = rdssd_ram_admit(rdssd_store_cost(res.counted));
	if (err || !res.counted)
		return err;

	err = walk_pieces(rq, populate_piece, &res);
	atomic_long_add(res.added, &data->nr_pages);

	/* Other requests may have added or freed some of the pages meanwhile. */
	if (res.added > res.counted)
		rdssd_ram_charge(rdssd_store_cost(res.added - res.counted));
	else if (res.added < res.counted)
		rdssd_ram_uncharge(rdssd_store_cost(res.counted - res.added));
	return err;
}

static int write_piece(const struct rdssd_piece *piece, void *xas)
{
	struct page *page = find_page(xas, piece->index);

	if (page)
		memcpy_page(page, piece->offset, piece->buffer, piece->buffer_offset, piece->len);
	return 0;
}

/* Where the copy of @rq will begin. The cache misses of several such calls overlap. */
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
	walk_pieces(rq, write_piece, &xas);
	rcu_read_unlock();
}

/* @xas is NULL for store=none. */
static __always_inline int read_piece(const struct rdssd_piece *piece, void *xas)
{
	struct page *page = xas ? find_page(xas, piece->index) : NULL;

	if (page)
		memcpy_page(piece->buffer, piece->buffer_offset, page, piece->offset, piece->len);
	else if (piece->len == PAGE_SIZE)
		clear_highpage(piece->buffer);
	else
		memzero_page(piece->buffer, piece->buffer_offset, piece->len);
	flush_dcache_page(piece->buffer);
	return 0;
}

/* Even store=none fills the buffer, or the page cache would show stale kernel memory. */
void rdssd_store_read(struct rdssd_data *data, struct request *rq)
{
	XA_STATE(xas, &data->pages, first_index(rq));

	rcu_read_lock();
	walk_pieces(rq, read_piece, data->keep ? &xas : NULL);
	rcu_read_unlock();
}

void rdssd_store_peek(struct rdssd_data *data, u64 offset_bytes, void *to, u32 length_bytes)
{
	struct page *page;

	rcu_read_lock();
	page = xa_load(&data->pages, offset_bytes >> PAGE_SHIFT);
	if (page)
		memcpy_from_page(to, page, offset_in_page(offset_bytes), length_bytes);
	else
		memset(to, 0, length_bytes);
	rcu_read_unlock();
}

void rdssd_store_poke(struct rdssd_data *data, u64 offset_bytes, const void *from, u32 length_bytes)
{
	struct page *page;

	rcu_read_lock();
	page = xa_load(&data->pages, offset_bytes >> PAGE_SHIFT);
	if (page)
		memcpy_to_page(page, offset_in_page(offset_bytes), from, length_bytes);
	rcu_read_unlock();
}

/* Poke, adding the page if need be. For a store that no request uses yet. */
int rdssd_store_restore(struct rdssd_data *data, u64 offset_bytes, const void *from,
			u32 length_bytes)
{
	if (data->keep && !xa_load(&data->pages, offset_bytes >> PAGE_SHIFT)) {
		int err = rdssd_ram_admit(rdssd_store_cost(1));

		if (err)
			return err;
		err = add_page(data, offset_bytes >> PAGE_SHIFT);
		if (err) {
			rdssd_ram_uncharge(rdssd_store_cost(1));
			return err;
		}
		atomic_long_inc(&data->nr_pages);
	}
	rdssd_store_poke(data, offset_bytes, from, length_bytes);
	return 0;
}

static void zero_within_page(struct rdssd_data *data, u64 start, u64 end)
{
	struct page *page;

	if (start == end)
		return;

	rcu_read_lock();
	page = xa_load(&data->pages, start >> PAGE_SHIFT);
	if (page)
		memzero_page(page, offset_in_page(start), end - start);
	rcu_read_unlock();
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

	zero_within_page(data, offset_bytes, whole_start);
	for (; keep_pages && whole_start < whole_end; whole_start += PAGE_SIZE) {
		zero_within_page(data, whole_start, whole_start + PAGE_SIZE);
		cond_resched();
	}
	if (whole_start < whole_end)
		drop_pages(data, whole_start >> PAGE_SHIFT, (whole_end >> PAGE_SHIFT) - 1);
	zero_within_page(data, whole_end, end);
}

void rdssd_store_init(struct rdssd_data *data, bool keep)
{
	xa_init(&data->pages);
	atomic_long_set(&data->nr_pages, 0);
	data->keep = keep;
}

/* No request may be running. */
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
