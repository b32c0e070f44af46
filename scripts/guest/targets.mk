# SPDX-License-Identifier: GPL-2.0

host-tests: build/guest/nvme_ioctl

build/guest/nvme_ioctl: $(call fast,selftests/rdssd/nvme_ioctl.c)
	$(call link,$(FAST_FLAGS))
