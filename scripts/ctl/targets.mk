# SPDX-License-Identifier: GPL-2.0
#
# rdssdctl.  It links the model for its tables of settings, counters and
# profiles, and the simulator's reader of text files.

VERSION := 1.0

CTL_SRC := $(wildcard scripts/ctl/*.c scripts/ctl/*/*.c) \
	$(addprefix scripts/sim/,advice.c files.c lines.c state_file.c util.c) $(MODEL_SRC)

tools: build/rdssdctl
host-tests: build/asan/rdssdctl

$(call fast,scripts/ctl/main.c) $(call asan,scripts/ctl/main.c): scripts/ctl/targets.mk
$(call fast,scripts/ctl/main.c) $(call asan,scripts/ctl/main.c): \
	HOST_FLAGS += -DRDSSD_VERSION='"$(VERSION)"'
build/rdssdctl build/asan/rdssdctl: HOST_LIBS += -lcsv -lncurses -pthread

build/rdssdctl: $(call fast,$(CTL_SRC))
	$(call link,$(FAST_FLAGS))

build/asan/rdssdctl: $(call asan,$(CTL_SRC))
	$(call link,$(ASAN_FLAGS))

# The man pages are made from --help, so the two cannot differ.
MAN_PAGES := build/man/rdssdctl.8 build/man/rdssd-sim.1

man = awk -v name=$(basename $(@F)) -v section=$(subst .,,$(suffix $@)) -v version=$(VERSION) \
	-v also='$(1)' -f scripts/ctl/man.awk $@.help >$@.new && mv $@.new $@ && rm $@.help

tools: $(MAN_PAGES)

build/man/rdssdctl.8: build/rdssdctl scripts/ctl/man.awk
	@mkdir -p $(@D)
	@echo "  MAN     $@"
	@$< --help >$@.help
	@$< --help | sed -n '/^Commands:/,/^$$/s/^  \([a-z]*\).*/\1/p' | xargs -n 1 $< help >>$@.help
	@$(call man,rdssd-sim(1))

build/man/rdssd-sim.1: build/rdssd-sim scripts/ctl/man.awk
	@mkdir -p $(@D)
	@echo "  MAN     $@"
	@$< --help >$@.help
	@$(call man,rdssdctl(8))
