#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Usage: probe-kernel.sh CC [FLAG...]
#
# Print a header that says which variants of the kernel's interfaces compile,
# for compat.h.  Distributions backport, so a version number cannot tell.

set -eu

# One probe a line: its name, then a statement.
probes='
ALLOC_DISK_LIMITS	blk_mq_alloc_disk(NULL, NULL, NULL)
LIMITS_FEATURES		struct queue_limits lim = { .features = BLK_FEAT_FUA }
OPEN_GENDISK		struct block_device_operations ops; ops.open((struct gendisk *)1, 0)
BDEV_FREEZE		bdev_freeze(NULL)
RQ_LIST			struct rq_list list
SHOULD_MERGE		int flags = BLK_MQ_F_SHOULD_MERGE
HRTIMER_SETUP		hrtimer_setup(NULL, NULL, CLOCK_MONOTONIC, HRTIMER_MODE_ABS)
'

# compile STATEMENT CC [FLAG...]
compile()
{
	statement=$1
	shift
	"$@" -DKBUILD_MODNAME='"probe"' -DKBUILD_BASENAME='"probe"' -Wno-error \
		-Werror=implicit-function-declaration \
		-Werror=incompatible-pointer-types -fsyntax-only -x c - <<-END
		#include <linux/blk-mq.h>
		#include <linux/hrtimer.h>
		void probe(void);
		void probe(void) { $statement; }
	END
}

# A compiler that refuses everything would otherwise pass for an old kernel.
if ! log=$(compile 'blk_mq_start_request(NULL)' "$@" 2>&1); then
	printf '%s\n' "$log" "$0: $1 cannot compile this kernel's headers" >&2
	exit 1
fi
if compile 'no_such_function()' "$@" 2>/dev/null; then
	echo "$0: $1 accepts a call to a function that does not exist" >&2
	exit 1
fi

echo "/* Written by probe-kernel.sh. */"
echo "$probes" | {
	while read -r name statement; do
		if [ "$name" ] && compile "$statement" "$@" 2>/dev/null; then
			echo "#define RDSSD_HAVE_$name"
		fi &
	done
	wait
} | sort
