# SPDX-License-Identifier: GPL-2.0
#
# rdssd-sweep: its Python modules, packed into one program.

PYTHON ?= /usr/bin/python3
comma := ,

.PHONY: compare-policies

tools: build/rdssd-sweep build/man/rdssd-sweep.1

build/rdssd-sweep: $(wildcard scripts/sweep/*.py) scripts/sweep/run.sh
	@echo "  ZIP     $@"
	@rm -rf $@.d && mkdir -p $@.d/sweep && cp $^ $@.d/sweep
	@$(PYTHON) -m zipapp $@.d --main sweep.main:main --python $(PYTHON) --output $@.new
	@chmod 755 $@.new && mv $@.new $@ && rm -r $@.d

build/man/rdssd-sweep.1: build/rdssd-sweep scripts/ctl/man.awk
	@mkdir -p $(@D)
	@echo "  MAN     $@"
	@$< --help >$@.help
	@$(call man,rdssd-sim(1)$(comma) parallel(1))

compare-policies:
	@scripts/install-deps.sh build plot json sweep
	@$(MAKE) --no-print-directory -j2 build/rdssd-sim build/rdssdctl build/rdssd-sweep
	@scripts/sweep/policies/compare.sh

help::
	@echo 'make compare-policies  regenerate the comparison in Documentation/policies.rst'
