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
#include "engine/defer.c"
#include "engine/lateness.c"
#include "engine/refill.c"

#include "model/events.c"
#include "model/faults.c"
#include "model/model.c"
#include "model/hostif/request.c"
#include "model/hostif/controller.c"
#include "model/hostif/tenant.c"
#include "model/hostif/read.c"
#include "model/hostif/write.c"
#include "model/nand/die.c"
#include "model/nand/sense.c"
#include "model/nand/cells.c"
#include "model/ftl/stream.c"
#include "model/ftl/stripe.c"
#include "model/ftl/map.c"
#include "model/core/table.c"
#include "model/core/table_pool.c"
