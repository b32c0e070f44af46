/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RDSSD_RAM_H
#define _RDSSD_RAM_H

#include <linux/types.h>

void rdssd_ram_init(void);
int rdssd_ram_set_limit(const char *text);
u64 rdssd_ram_limit(void);
u64 rdssd_ram_used(void);

bool rdssd_ram_try_charge(u64 bytes);
int rdssd_ram_admit(u64 bytes);
bool rdssd_ram_overdrawn(void);
void rdssd_ram_charge(u64 bytes);
void rdssd_ram_charge_table(u64 bytes);
void rdssd_ram_uncharge(u64 bytes);

u64 rdssd_ram_promised(void);
u64 rdssd_ram_unpromised(void);
bool rdssd_ram_promise(u64 bytes);
void rdssd_ram_withdraw(u64 bytes);

#endif
