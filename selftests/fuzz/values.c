// SPDX-License-Identifier: GPL-2.0
#include <linux/bitops.h>
#include <stdio.h>

#include "common/util.h"
#include "values.h"

u64 random_magnitude(u64 *random, u64 least, u64 most)
{
	u32 bits = sim_random_below(random, fls64(most - least) + 1);
	u64 above = bits ? sim_random(random) >> (64 - bits) : 0;

	return least + min(above, most - least);
}

static u64 random_word(u64 *random, const struct rdssd_setting *setting)
{
	u64 count = 0;

	while (setting->word(count))
		count++;
	return sim_random_below(random, count);
}

void random_value(u64 *random, const struct rdssd_setting *setting, char *text, size_t size)
{
	u32 kind = sim_random_below(random, 8);
	u64 value;

	if (!kind) {
		snprintf(text, size, "%s", setting->initial);
		return;
	}
	if (setting->type == RDSSD_CHOICE)
		value = random_word(random, setting);
	else if (kind <= 2)
		value = kind == 1 ? setting->min : setting->max;
	else
		value = random_magnitude(random, setting->min, setting->max);

	/* Most sizes have to be round. */
	if (setting->type == RDSSD_SIZE && value > 4096 && kind > 3)
		value &= ~4095ULL;
	rdssd_setting_format(setting, value, text, size);
}
