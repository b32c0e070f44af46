# SPDX-License-Identifier: GPL-2.0
#
# The package, packed into a program for rdssd-sweep, rdssd-compare and rdssdctl plot.  It holds
# byte code too, so that it starts sooner; another version of Python falls back on the source.

PYTHON ?= /usr/bin/python3

tools: build/rdssd-sweep build/rdssd-compare
build/rdssdctl: | build/rdssd-plot
build/asan/rdssdctl: | build/asan/rdssd-plot

build/rdssd-sweep build/rdssd-compare build/rdssd-plot build/asan/rdssd-plot: \
		$(wildcard scripts/rdssd/*.py scripts/rdssd/*/*.py) scripts/rdssd/run.sh
	@echo "  ZIP     $@"
	@rm -rf $@.d && mkdir -p $@.d && cp --parents $^ $@.d
	@$(PYTHON) -m compileall -q -b -s $@.d/scripts --invalidation-mode unchecked-hash $@.d
	@$(PYTHON) -m zipapp $@.d/scripts --main $(subst -,.,$(@F)).main:main --python $(PYTHON) \
		--output $@.new
	@chmod 755 $@.new && mv $@.new $@ && rm -r $@.d
