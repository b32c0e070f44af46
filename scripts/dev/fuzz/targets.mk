# SPDX-License-Identifier: GPL-2.0
#
# More builds of the host's code: the fuzzers of selftests/fuzz/ under build/fuzz/,
# and the model for 32 bits and with overflow checks, under build/i386/ and build/extremes/.

FUZZ_SRC := $(wildcard selftests/fuzz/*_fuzz.c)
FUZZERS := $(FUZZ_SRC:selftests/fuzz/%.c=build/fuzz/%)
FUZZ_SIM_SRC := $(wildcard scripts/sim/jobs/*.c scripts/sim/trace/*.c) \
	$(addprefix scripts/common/,files.c lines.c settings_text.c units.c util.c)
FUZZ_FLAGS = -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
FUZZ_SECONDS ?= 300
EXTREMES_FLAGS = -O1 -gline-tables-only -fno-sanitize-recover=all \
	-fsanitize=undefined,unsigned-integer-overflow,implicit-integer-truncation \
	-fsanitize-ignorelist=scripts/dev/fuzz/wrapping.txt

# Only gcc-multilib makes the link to asm/, whose files serve both sizes.
I386_CC = gcc-12 -m32 -msse2 -mfpmath=sse -idirafter /usr/include/x86_64-linux-gnu

fuzzed = $(1:%.c=build/fuzz/%.o)

.PHONY: fuzz

host-tests: $(FUZZERS) build/host-tests/property_32bit_test

FUZZ_CC = clang $(HOST_FLAGS) $(FUZZ_FLAGS) $(FUZZ_COVERAGE)
EXTREMES_CC = clang $(HOST_FLAGS) $(EXTREMES_FLAGS) -fsanitize-coverage=trace-pc
$(eval $(call objects,fuzz,$$(FUZZ_CC),fuzzing,scripts/dev/fuzz/targets.mk))
$(eval $(call objects,i386,$$(I386_CC) $$(HOST_FLAGS) -Werror -O1,32 bits,scripts/dev/fuzz/targets.mk))
$(eval $(call objects,extremes,$$(EXTREMES_CC),overflow checks,$(wildcard scripts/dev/fuzz/*)))

# Tracing comparisons helps to guess text, and only slows the model down.
build/fuzz/drivers/%.o: FUZZ_COVERAGE = -fno-sanitize-coverage=trace-cmp

build/fuzz/model_fuzz: $(call fuzzed,selftests/fuzz/model_mutate.c selftests/fuzz/values.c)
build/fuzz/model_fuzz build/fuzz/state_fuzz: $(call fuzzed,selftests/model/records.c)
$(FUZZERS): build/fuzz/%: $(call fuzzed,selftests/fuzz/%.c $(FUZZ_SIM_SRC) $(MODEL_SRC))
	@echo "  LD      $@"
	@clang $(FUZZ_FLAGS) -o $@ $^ -lm

build/host-tests/property_32bit_test: \
		$(patsubst %.c,build/i386/%.o,selftests/model/property_test.c $(TEST_LIB_SRC) $(MODEL_SRC))
	@mkdir -p $(@D)
	@echo "  LD      $@"
	@$(I386_CC) -o $@ $^ -lm

build/host-tests/extremes_test: selftests/model/extremes_test.c $(TEST_LIB_SRC) \
		$(MODEL_SRC:%.c=build/extremes/%.o)
	@mkdir -p $(@D)
	@echo "  LD      $@"
	@clang $(filter-out -M%,$(HOST_FLAGS)) $(EXTREMES_FLAGS) -o $@ $^ -lm

fuzz:
	@scripts/install-deps.sh build fuzz plot
	@$(MAKE) --no-print-directory -j2 $(FUZZERS)
	@RDSSD_FUZZ_SECONDS=$(FUZZ_SECONDS) selftests/host/fuzz.sh
	@cd build/fuzz && PYTHONPATH=../../scripts $(PYTHON) ../../selftests/host/plot_fuzz.py \
		$$((200 * $(FUZZ_SECONDS))) $$$$

help::
	@echo 'make fuzz        run each fuzzer for longer [FUZZ_SECONDS=300]'
