# SPDX-License-Identifier: GPL-2.0
#
# The programs that run the model on the host.  Its sources compile unchanged
# against the stand-in kernel headers of scripts/shim/.  Everything is built
# twice: for speed under build/host/, and with sanitizers under build/asan/.

MODEL_DIR := drivers/block/rdssd/model
MODEL_SRC := $(wildcard $(MODEL_DIR)/*.c $(MODEL_DIR)/*/*.c)
CLI_SRC := $(wildcard scripts/sim/cli/*.c)
LIB_SRC := $(filter-out $(CLI_SRC),$(wildcard scripts/sim/*.c scripts/sim/*/*.c)) \
	$(wildcard scripts/common/*.c) $(MODEL_SRC)
TEST_SRC := $(wildcard selftests/model/*_test.c)
TEST_LIB_SRC := $(filter-out $(TEST_SRC),$(wildcard selftests/model/*.c))

CFLAGS ?= -O2 -g
# The tools cannot see the model's private headers.
# The two -fno options are the kernel's; gcc 12 drops stores to the settings without the second.
HOST_FLAGS = -std=gnu11 -Wall -Wextra -Wno-unused-parameter -Wno-sign-compare \
	-Wno-missing-field-initializers -Wmissing-prototypes -D_GNU_SOURCE -MMD -MP \
	-fno-strict-aliasing -fno-delete-null-pointer-checks \
	-Iscripts/shim -Iinclude -Iscripts -Iscripts/sim \
	$(if $(filter-out scripts/sim/model/%,$(filter scripts/%,$<)),,-I$(MODEL_DIR) -Ibuild/include) \
	$(CPPFLAGS)
FAST_FLAGS = $(CFLAGS) -DNDEBUG -flto=auto
ASAN_FLAGS = -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
HOST_LIBS = -ljson-c -lm

fast = $(1:%.c=build/host/%.o)
asan = $(1:%.c=build/asan/%.o)

.PHONY: tools host-tests digests
.SECONDARY:

tools: build/rdssd-sim build/librdssd-sim.a
host-tests: $(TEST_SRC:selftests/model/%.c=build/host-tests/%) build/asan/rdssd-sim

# The folder is a prerequisite so that the removal of a policy is noticed.
build/include/rdssd-policies.h: scripts/list-policies.awk include/rdssd/settings_rows.h \
		include/rdssd/counter_rows.h $(sort $(wildcard $(MODEL_DIR)/policy/*.c)) \
		$(MODEL_DIR)/policy/
	@mkdir -p $(@D)
	@echo "  GEN     $@"
	@awk -f $(filter-out %/,$^) >$@.new$$$$ && mv $@.new$$$$ $@

# One stand-in serves for these headers of the kernel.
SERVICES := $(patsubst %,build/include/linux/%.h,bug build_bug ctype log2 overflow prefetch sched \
	slab string vmalloc)
$(SERVICES):
	@mkdir -p $(@D) && echo '#include <linux/services.h>' >$@.new$$$$ && mv $@.new$$$$ $@

# $(call objects,DIRECTORY,COMMAND,NOTE,PREREQUISITES): the rule for one build under build/.
define objects
build/$(1)/%.o: %.c scripts/host.mk $(4) | build/include/rdssd-policies.h $(SERVICES)
	@mkdir -p $$(@D)
	@echo "  CC      $$<$(if $(3), ($(3)))"
	@$(2) -c -o $$@ $$<
-include $(shell find build/$(1) -name '*.d' 2>/dev/null)
endef

$(eval $(call objects,host,$$(CC) $$(HOST_FLAGS) $$(FAST_FLAGS)))
$(eval $(call objects,asan,$$(CC) $$(HOST_FLAGS) $$(ASAN_FLAGS),sanitizers))

# Linking to another name first leaves a running program undisturbed.
define link
@mkdir -p $(@D)
@echo "  LD      $@"
@$(CC) $(1) $(LDFLAGS) -o $@.new$$$$ $^ $(HOST_LIBS) && mv $@.new$$$$ $@
endef

build/rdssd-sim: $(call fast,$(CLI_SRC) $(LIB_SRC))
	$(call link,$(FAST_FLAGS))

# For experiments of the user's own.  It needs gcc, as it holds code for link-time optimisation.
build/librdssd-sim.a: $(call fast,$(LIB_SRC))
	@echo "  AR      $@"
	@rm -f $@ && gcc-ar qcs $@ $^

build/asan/rdssd-sim: $(call asan,$(CLI_SRC) $(LIB_SRC))
	$(call link,$(ASAN_FLAGS))

build/host-tests/%: $(call asan,selftests/model/%.c $(TEST_LIB_SRC) $(MODEL_SRC))
	$(call link,$(ASAN_FLAGS))

# Built for speed, like the simulator whose results it pins.
build/host-tests/digest_test: $(call fast,selftests/model/digest_test.c $(TEST_LIB_SRC)) \
		build/librdssd-sim.a
	$(call link,$(FAST_FLAGS))

# For speed too, as they run every profile.
build/host-tests/resume_test build/host-tests/laws_test: build/host-tests/%: \
		$(call fast,selftests/model/%.c $(TEST_LIB_SRC) $(MODEL_SRC))
	$(call link,$(FAST_FLAGS))

digests: build/host-tests/digest_test
	@$< --renew >build/digests.txt && cp build/digests.txt selftests/model/digests.txt

help::
	@echo 'make digests     accept a change in what the model does'
