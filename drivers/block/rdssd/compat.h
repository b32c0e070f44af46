/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Everything that differs between kernels. scripts/probe-kernel.sh finds the
 * RDSSD_HAVE_ macros by compiling; the versions below are those of mainline.
 */
#ifndef _RDSSD_COMPAT_H
#define _RDSSD_COMPAT_H

#include <linux/blk-cgroup.h>
#include <linux/blk-mq.h>
#include <linux/cgroup.h>
#include <linux/hrtimer.h>

#include "rdssd-probes.h"

/* Since 6.5, ->open() takes the disk. */
#ifdef RDSSD_HAVE_OPEN_GENDISK
#define rdssd_open_target	gendisk
#define rdssd_open_mode		blk_mode_t
#define rdssd_opened_disk(disk)	(disk)
#else
#define rdssd_open_target	block_device
#define rdssd_open_mode		fmode_t
#define rdssd_opened_disk(bdev)	((bdev)->bd_disk)
#endif

/* Since 6.9, a disk is born with its limits. */
#ifdef RDSSD_HAVE_ALLOC_DISK_LIMITS
#define rdssd_alloc_disk	blk_mq_alloc_disk
#else
static inline struct gendisk *rdssd_alloc_disk(struct blk_mq_tag_set *set,
					       struct queue_limits *lim, void *queuedata)
{
	struct gendisk *disk = blk_mq_alloc_disk(set, queuedata);
	struct request_queue *q;

	if (IS_ERR(disk))
		return disk;

	q = disk->queue;
	blk_queue_logical_block_size(q, lim->logical_block_size);
	blk_queue_physical_block_size(q, lim->physical_block_size);
	blk_queue_max_hw_sectors(q, lim->max_hw_sectors);
	blk_queue_max_segments(q, lim->max_segments);
	blk_queue_max_segment_size(q, lim->max_segment_size);
	blk_queue_max_discard_sectors(q, lim->max_hw_discard_sectors);
	blk_queue_max_write_zeroes_sectors(q, lim->max_write_zeroes_sectors);
	q->limits.discard_granularity = lim->discard_granularity;
	return disk;
}
#endif

/* A disk that does not rotate, perhaps with a volatile @cache and FUA: limits too, since 6.11. */
#ifdef RDSSD_HAVE_LIMITS_FEATURES
static inline struct gendisk *rdssd_alloc_ssd(struct blk_mq_tag_set *set, struct queue_limits *lim,
					      bool cache, void *queuedata)
{
	if (cache)
		lim->features |= BLK_FEAT_WRITE_CACHE | BLK_FEAT_FUA;
	return rdssd_alloc_disk(set, lim, queuedata);
}
#else
static inline struct gendisk *rdssd_alloc_ssd(struct blk_mq_tag_set *set, struct queue_limits *lim,
					      bool cache, void *queuedata)
{
	struct gendisk *disk = rdssd_alloc_disk(set, lim, queuedata);

	if (!IS_ERR(disk)) {
		blk_queue_flag_set(QUEUE_FLAG_NONROT, disk->queue);
		blk_queue_write_cache(disk->queue, cache, cache);
	}
	return disk;
}
#endif

/*
 * rdssd_plug_take() empties the argument of ->queue_rqs(), and returns its requests,
 * oldest first, linked by rq_next. Before 6.13 and 6.12.25, which brought both the type
 * and the order, a plug held its newest request first. At one time it also left it to
 * the driver to publish a request under its tag.
 */
#ifdef RDSSD_HAVE_RQ_LIST
#define rdssd_plug		typeof(struct rq_list)

static inline struct request *rdssd_plug_take(struct rq_list *plug)
{
	struct request *first = rq_list_peek(plug);

	rq_list_init(plug);
	return first;
}
#else
#define rdssd_plug		typeof(struct request *)

static inline struct request *rdssd_plug_take(struct request **plug)
{
	struct request *rq, *first = NULL;

	while ((rq = rq_list_pop(plug))) {
		rq->mq_hctx->tags->rqs[rq->tag] = rq;
		rq_list_add(&first, rq);
	}
	return first;
}
#endif

/* Since 6.13, a timer is given its function when it is set up. */
#ifndef RDSSD_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

/*
 * Freeze and thaw the file system on a device, whose functions changed in 6.8.
 *
 * The kernel's thaw fails if it finds a file system that is not frozen: the user has thawed
 * it, or, since 6.8, a mount has just claimed the device. The device then keeps its count of
 * freezes, and refuses mounts for good. So rdssd_thaw() takes the count back itself. Trying
 * again would not do: it fails while that file system lives, or undoes a later fsfreeze.
 */
#ifdef RDSSD_HAVE_BDEV_FREEZE
static inline int rdssd_freeze(struct block_device *bdev)
{
	/* Use up any write error. bdev_freeze() would return it with the file system frozen. */
	sync_blockdev(bdev);
	return bdev_freeze(bdev);
}

static inline void rdssd_thaw(struct block_device *bdev)
{
	if (bdev_thaw(bdev))
		atomic_dec_if_positive(&bdev->bd_fsfreeze_count);
}
#else
static inline int rdssd_freeze(struct block_device *bdev)
{
	int err = freeze_bdev(bdev);

	/* thaw_bdev() uses the superblock even if the user has thawed and unmounted it. */
	if (!err && bdev->bd_fsfreeze_sb)
		atomic_inc(&bdev->bd_fsfreeze_sb->s_active);
	return err;
}

static inline void rdssd_thaw(struct block_device *bdev)
{
	struct super_block *sb = bdev->bd_fsfreeze_sb;

	if (thaw_bdev(bdev)) {
		mutex_lock(&bdev->bd_fsfreeze_mutex);
		if (!--bdev->bd_fsfreeze_count)
			bdev->bd_fsfreeze_sb = NULL;
		mutex_unlock(&bdev->bd_fsfreeze_mutex);
	}
	if (sb)
		deactivate_super(sb);
}
#endif

/* Since 6.14, merging needs no flag. */
#ifdef RDSSD_HAVE_SHOULD_MERGE
#define RDSSD_MQ_F_MERGE	BLK_MQ_F_SHOULD_MERGE
#else
#define RDSSD_MQ_F_MERGE	0
#endif

/* The id of the cgroup that @bio is charged to, or 0. @bio may be NULL. */
#ifdef CONFIG_BLK_CGROUP
static inline u64 rdssd_bio_cgroup_id(struct bio *bio)
{
	struct cgroup_subsys_state *css = bio ? bio_blkcg_css(bio) : NULL;

	return css ? cgroup_id(css->cgroup) : 0;
}
#else
static inline u64 rdssd_bio_cgroup_id(struct bio *bio)
{
	return 0;
}
#endif

#endif
