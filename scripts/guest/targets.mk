# SPDX-License-Identifier: GPL-2.0
#
# A guest for people (see Documentation/user-mode.rst), and the programs that tests run in guests.

.PHONY: shell

# $(call given,NAME): as typed on make's command line.  The environment has other uses for these.
given = $(if $(findstring command line,$(origin $(1))),$(value $(1)))
quoted = '$(subst ','\'',$(1))'
guest_option = $(if $(call given,$(2)),--$(1) $(call quoted,$(call given,$(2))))
guest_drive = $(strip $(addprefix profile=,$(call given,PROFILE)) $(call given,SETTINGS))
virtual_time = $(if $(filter-out 0 1,$(VIRTUAL_TIME)), \
	$(error VIRTUAL_TIME is '$(VIRTUAL_TIME)'; it must be 0 or 1),$(filter 1,$(VIRTUAL_TIME)))

unexport COMMAND

# A command of several lines would not survive in a recipe.
shell: export RDSSD_COMMAND := $(call given,COMMAND)
shell:
	@scripts/install-deps.sh build guest plot $(if $(filter um,$(KERNEL))$(virtual_time),um)
	@MAKEFLAGS= $(MAKE) -s -j2 tools >&2
	@scripts/guest/run.sh $(KERNEL:%=--kernel %) $(if $(virtual_time),--virtual-time) \
		$(call guest_option,memory,MEMORY) $(call guest_option,out,OUT) \
		$(call guest_option,share,SHARE) $(if $(guest_drive),--drive $(call quoted,$(guest_drive))) \
		$(if $(call given,COMMAND),--script "$$RDSSD_COMMAND",--interactive)

host-tests: build/guest/nvme_ioctl

build/guest/nvme_ioctl: $(call fast,selftests/rdssd/nvme_ioctl.c)
	$(call link,$(FAST_FLAGS))

help::
	@echo 'make shell       open a guest with the module loaded [KERNEL=6.1|um] [VIRTUAL_TIME=1]'
	@echo '                 and a drive on /mnt [PROFILE=ssd-l] [SETTINGS="capacity=1G ..."],'
	@echo '                 or run [COMMAND="..."] there [OUT=DIR] [SHARE=DIR] [MEMORY=8G]'
