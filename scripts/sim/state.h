/* SPDX-License-Identifier: GPL-2.0 */
/* What the command line says of saved drives. */
#ifndef _SIM_STATE_H
#define _SIM_STATE_H

#include "flag.h"

struct state_flags {
};

extern const struct flag_group state_flag_group;

#endif
