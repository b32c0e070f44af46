# SPDX-License-Identifier: GPL-2.0
#
# What the kernel's build reads.  Use "make", which keeps objects under build/.

rdssd-dir := drivers/block/rdssd
rdssd-sources := $(wildcard $(addprefix $(src)/$(rdssd-dir)/,*.c */*.c */*/*.c))

obj-m := rdssd.o
rdssd-y := $(sort $(rdssd-sources:$(src)/%.c=%.o))

ccflags-y := -I$(src)/include -I$(src)/$(rdssd-dir) -I$(src)/$(rdssd-dir)/model -I$(obj)
ccflags-y += -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

quiet_cmd_probe = PROBE   $@
      cmd_probe = $(CONFIG_SHELL) $< $(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) \
		  $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) $(KBUILD_CFLAGS_MODULE) > $@

$(obj)/rdssd-probes.h: $(src)/scripts/probe-kernel.sh $(objtree)/Module.symvers FORCE
	$(call if_changed,probe)

quiet_cmd_list = GEN     $@
      cmd_list = $(AWK) -f $(real-prereqs) > $@

$(obj)/rdssd-policies.h: $(src)/scripts/list-policies.awk \
		$(src)/include/rdssd/settings_rows.h $(src)/include/rdssd/counter_rows.h \
		$(sort $(wildcard $(src)/$(rdssd-dir)/model/policy/*.c)) FORCE
	$(call if_changed,list)

$(addprefix $(obj)/,$(rdssd-y)): $(obj)/rdssd-probes.h | $(obj)/rdssd-policies.h

targets += rdssd-probes.h rdssd-policies.h
