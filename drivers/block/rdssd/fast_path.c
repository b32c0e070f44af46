// SPDX-License-Identifier: GPL-2.0
/*
 * The files that every request passes through are compiled as one, so that the
 * calls between them can be inlined. Kbuild leaves out what is listed here.
 *
 * Without this, a 4 KiB random write takes 3.6% more instructions and a read 1.8%,
 * fio and the block layer included: Linux 6.12 under QEMU's icount, timing=off,
 * libaio in batches of 32.
 */
#include "blk/queue.c"
#include "blk/complete.c"
#include "store/store.c"
#include "store/ram.c"
#include "engine/pacer.c"
#include "engine/lateness.c"
#include "engine/refill.c"

#include "model/events.c"
#include "model/request.c"
#include "model/isolation.c"
#include "model/read.c"
#include "model/die.c"
#include "model/sense.c"
#include "model/cells.c"
#include "model/write.c"
#include "model/gc.c"
#include "model/stream.c"
#include "model/stripe.c"
#include "model/map.c"
#include "model/table.c"
#include "model/pool.c"
