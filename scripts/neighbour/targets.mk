# SPDX-License-Identifier: GPL-2.0

NEIGHBOUR_SRC := $(wildcard scripts/neighbour/*.c) scripts/ctl/fail.c scripts/ctl/drive/attr.c \
	$(LIB_SRC)

tools: build/rdssd-neighbour
host-tests: build/asan/rdssd-neighbour

build/rdssd-neighbour: $(call fast,$(NEIGHBOUR_SRC))
	$(call link,$(FAST_FLAGS))

build/asan/rdssd-neighbour: $(call asan,$(NEIGHBOUR_SRC))
	$(call link,$(ASAN_FLAGS))

.PHONY: neighbour

# Under icount, QEMU runs the string instructions that clear pages very slowly.
neighbour:
	@scripts/install-deps.sh build guest
	@$(MAKE) --no-print-directory -j2 tools
	@scripts/guest/run.sh $(KERNEL:%=--kernel %) --icount --timeout 0 \
		--append clearcpuid=rep_good \
		scripts/neighbour/isolation.sh $(CASES)

help::
	@echo 'make neighbour   test isolation against hostile readers, in a guest [CASES=NAME]'
