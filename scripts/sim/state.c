// SPDX-License-Identifier: GPL-2.0
#include "command.h"

static const struct flag flags[] = {
	{}
};

const struct flag_group state_flag_group = { "Saved drives", .flags = flags };
