// SPDX-License-Identifier: GPL-2.0
/*
 * The files that every request passes through are compiled as one, so that the
 * calls between them can be inlined. Kbuild leaves out what is listed here.
 */
#include "queue.c"
#include "store.c"
#include "ram.c"
#include "pacer.c"
#include "lateness.c"
#include "refill.c"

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
