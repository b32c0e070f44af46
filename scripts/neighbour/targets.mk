# SPDX-License-Identifier: GPL-2.0

NEIGHBOUR_SRC := $(wildcard scripts/neighbour/*.c) \
	$(filter-out scripts/sim/main.c,$(SIM_SRC)) $(MODEL_SRC)

tools: build/rdssd-neighbour
host-tests: build/asan/rdssd-neighbour

build/rdssd-neighbour: $(call fast,$(NEIGHBOUR_SRC))
	$(call link,$(FAST_FLAGS))

build/asan/rdssd-neighbour: $(call asan,$(NEIGHBOUR_SRC))
	$(call link,$(ASAN_FLAGS))
