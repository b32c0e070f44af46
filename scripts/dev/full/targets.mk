# SPDX-License-Identifier: GPL-2.0
#
# The tests that are too long for "make test", and the programs that they run.

FULL_DIR := selftests/rdssd/full
SOAK_SRC := $(wildcard $(FULL_DIR)/soak/*.c) selftests/fuzz/values.c

.PHONY: test-full full-tests

# The kernels come first, so that no test's time runs while they are built.
test-full: $(if $(KERNEL)$(TESTS),,test)
	@scripts/install-deps.sh build guest plot full um
	@$(MAKE) --no-print-directory -j2 tools host-tests full-tests
	@scripts/guest/debug-kernel.sh >/dev/null
	@scripts/um/kernel.sh >/dev/null
	@scripts/dev/run-tests.sh --full $(KERNEL:%=--kernel %) $(BLKTESTS:%=--blktests %) \
		$(XFSTESTS:%=--xfstests %) $(TESTS)

full-tests: build/full/soak build/full/fail_each

$(call fast,$(SOAK_SRC)): HOST_FLAGS += -Iselftests/fuzz

build/full/soak: $(call fast,$(SOAK_SRC) scripts/common/util.c $(MODEL_SRC))
	$(call link,$(FAST_FLAGS) -pthread)

build/full/fail_each: $(call fast,$(FULL_DIR)/fail_each.c)
	$(call link,$(FAST_FLAGS))

help::
	@echo 'make test-full   test, also on debug, real-time and new kernels [TESTS=NAME]'
	@echo '                 and with outside suites [BLKTESTS=DIR] [XFSTESTS=DIR]'
