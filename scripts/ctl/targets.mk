# SPDX-License-Identifier: GPL-2.0
#
# rdssdctl.  It takes the model and what it needs of the simulator from their library.

VERSION := 1.1

CTL_SRC := $(wildcard scripts/ctl/*.c scripts/ctl/*/*.c)

tools: build/rdssdctl
host-tests: build/asan/rdssdctl

$(call fast,scripts/ctl/main.c) $(call asan,scripts/ctl/main.c): scripts/ctl/targets.mk
$(call fast,scripts/ctl/main.c) $(call asan,scripts/ctl/main.c): \
	HOST_FLAGS += -DRDSSD_VERSION='"$(VERSION)"'
build/rdssdctl build/asan/rdssdctl: HOST_LIBS += -lblkid -lncurses -pthread

build/rdssdctl: $(call fast,$(CTL_SRC)) build/librdssd-sim.a
	$(call link,$(FAST_FLAGS))

build/asan/librdssd-sim.a: $(call asan,$(LIB_SRC))
	@rm -f $@ && $(AR) qcs $@ $^

build/asan/rdssdctl: $(call asan,$(CTL_SRC)) build/asan/librdssd-sim.a
	$(call link,$(ASAN_FLAGS))

LOAD_SRC := $(addprefix scripts/ctl/forward/,describe.c history.c load.c pace.c rounds.c sample.c \
	    scale.c source.c fio.c)

host-tests: build/host-tests/forward_test
build/host/selftests/host/forward_test.o: HOST_FLAGS += -Iselftests/model
build/host-tests/forward_test: $(call fast,selftests/host/forward_test.c $(LOAD_SRC) $(TEST_LIB_SRC)) \
		build/librdssd-sim.a
	$(call link,$(FAST_FLAGS))

# The man pages are made from --help, so the two cannot differ.
MAN_PAGES := build/man/rdssdctl.8 build/man/rdssd-sim.1

man = awk -v name=$(basename $(@F)) -v section=$(subst .,,$(suffix $@)) -v version=$(VERSION) \
	-v also='$(1)' -f scripts/ctl/man.awk $@.help >$@.new && mv $@.new $@ && rm $@.help

tools: $(MAN_PAGES)

build/man/rdssdctl.8: build/rdssdctl scripts/ctl/man.awk
	@mkdir -p $(@D)
	@echo "  MAN     $@"
	@$< --help >$@.help
	@$< --help | sed -n '/^Commands:/,/^$$/s/^  \([a-z-]*\).*/\1/p' | xargs -n 1 $< help >>$@.help
	@$(call man,rdssd-sim(1))

build/man/rdssd-sim.1: build/rdssd-sim scripts/ctl/man.awk
	@mkdir -p $(@D)
	@echo "  MAN     $@"
	@$< --help >$@.help
	@$(call man,rdssdctl(8))
