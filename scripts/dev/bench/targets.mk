# SPDX-License-Identifier: GPL-2.0

.PHONY: bench

# The module's pacer runs on the host with linux/threads.h in place of these headers.
PACER_SRC := scripts/dev/bench/lock.c $(addprefix drivers/block/rdssd/engine/,pacer.c lateness.c)
PACER_OBJ := $(call fast,$(PACER_SRC)) $(call asan,$(PACER_SRC) selftests/host/completion_test.c)
PACER_BLANKS := $(patsubst %,build/blank/%.h,trace/events/rdssd $(addprefix linux/,hrtimer \
	ktime llist lockdep mutex prefetch sched/stat spinlock workqueue))

$(PACER_BLANKS):
	@mkdir -p $(@D) && touch $@

$(PACER_OBJ): $(PACER_BLANKS)
$(PACER_OBJ): HOST_FLAGS := -Ibuild/blank -Idrivers/block/rdssd \
	-include scripts/dev/bench/linux/threads.h $(HOST_FLAGS)

build/bench-lock: $(call fast,$(PACER_SRC) $(MODEL_SRC))
	$(call link,$(FAST_FLAGS) -pthread)

build/asan/bench-lock: $(call asan,$(PACER_SRC) $(MODEL_SRC))
	$(call link,$(ASAN_FLAGS) -pthread)

$(call asan,selftests/host/completion_test.c): HOST_FLAGS += -Iselftests/model -Wno-missing-prototypes
build/host-tests/completion_test: \
		$(call asan,selftests/host/completion_test.c $(TEST_LIB_SRC) $(MODEL_SRC))
	$(call link,$(ASAN_FLAGS))

host-tests: build/asan/bench-lock build/host-tests/completion_test

bench:
	@scripts/install-deps.sh build guest json fit bench um applications
	@$(MAKE) --no-print-directory -j2 tools build/bench-lock $(if $(NATIVE),module)
	@scripts/dev/bench/bench.sh $(if $(NATIVE),--native) $(if $(MQSIM),--mqsim '$(MQSIM)') \
		$(if $(NVMEVIRT),--nvmevirt '$(NVMEVIRT)') $(ROWS)

help::
	@echo 'make bench       measure speed beside null_blk [ROWS=NAME] [NATIVE=1]'
	@echo '                 and other emulators [NVMEVIRT=DIR] [MQSIM=DIR]'
