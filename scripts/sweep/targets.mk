# SPDX-License-Identifier: GPL-2.0
#
# The man pages of rdssd-sweep and rdssd-compare, and the comparison of policies.

comma := ,

.PHONY: compare-policies

tools: build/man/rdssd-sweep.1 build/man/rdssd-compare.1

build/man/rdssd-sweep.1 build/man/rdssd-compare.1: build/man/%.1: build/% scripts/ctl/man.awk
	@mkdir -p $(@D)
	@echo "  MAN     $@"
	@$< --help >$@.help
	@$(call man,rdssd-sim(1)$(comma) parallel(1))

compare-policies:
	@scripts/install-deps.sh build plot sweep
	@$(MAKE) --no-print-directory -j2 build/rdssd-sim
	@PYTHONPATH=scripts $(PYTHON) scripts/sweep/policies/policies.py

help::
	@echo 'make compare-policies  regenerate the comparison in Documentation/policies.rst'
