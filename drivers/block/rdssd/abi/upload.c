// SPDX-License-Identifier: GPL-2.0
/* Gathering a state from a user's writes. Its memory counts against ram_limit. */
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "abi/abi.h"

/* Copy what fits behind the *@have of the @size bytes at @to. Returns how much, or -EFAULT. */
ssize_t rdssd_gather(void *to, size_t size, size_t *have, const char __user *buf, size_t count)
{
	count = min(count, size - *have);
	if (copy_from_user(to + *have, buf, count))
		return -EFAULT;
	*have += count;
	return count;
}

static int begin_state(struct rdssd_upload *in, struct rdssd_error *why)
{
	u64 size;
	int err;

	err = rdssd_state_size(in->header, in->have, &size, why) ?:
	      rdssd_ram_claim(&in->claim, size, why);
	if (err)
		return err;

	if (size == (size_t)size)
		in->state.bytes = __vmalloc(size, GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
	if (!in->state.bytes)
		return rdssd_fail(why, -ENOMEM, "out of memory for a state of %llu bytes", size);
	in->state.size = size;
	memcpy(in->state.bytes, in->header, in->have);
	return 0;
}

/* Returns how many bytes it took: none beyond the state's end. */
ssize_t rdssd_upload_add(struct rdssd_upload *in, const char __user *buf, size_t count,
			 struct rdssd_error *why)
{
	ssize_t taken;

	if (in->state.bytes)
		return rdssd_gather(in->state.bytes, in->state.size, &in->have, buf, count);

	taken = rdssd_gather(in->header, sizeof(in->header), &in->have, buf, count);
	if (taken < 0 || in->have < sizeof(in->header))
		return taken;
	return begin_state(in, why) ?: taken;
}

void rdssd_upload_free(struct rdssd_upload *in)
{
	kvfree(in->state.bytes);
	rdssd_ram_uncharge(in->claim.bytes);
	*in = (struct rdssd_upload){ };
}
