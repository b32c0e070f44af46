# SPDX-License-Identifier: GPL-2.0
#
# The commands for people; see "make help".  The kernel's build reads Kbuild.

KDIR ?= /lib/modules/$(shell uname -r)/build

.PHONY: module demo test lint clean help

module:
	+@scripts/guest/build-module.sh "$(KDIR)" rdssd.ko

include scripts/host.mk

demo:
	@scripts/install-deps.sh build guest plot
	@scripts/demo/demo.sh

# A second make builds the tests, as this one may have started without a compiler.
test:
	@scripts/install-deps.sh build guest plot json fit fuzz sweep fio
	@$(MAKE) --no-print-directory -j2 tools host-tests
	@scripts/dev/run-tests.sh $(KERNEL:%=--kernel %) $(TESTS)

lint:
	@scripts/install-deps.sh build headers lint fit
	@scripts/dev/lint.sh $(FILES)

clean:
	rm -rf build rdssd.ko

help::
	@echo 'make [KDIR=DIR]  build rdssd.ko for this kernel, or the headers in DIR'
	@echo 'make tools       build the programs for the host into build/'
	@echo 'make demo        watch a drive slow down and recover, in a guest'
	@echo 'make test        test on the host and in guests [KERNEL=6.1] [TESTS=NAME]'
	@echo 'make lint        run the static checks [FILES=FILE]'
	@echo 'make clean       remove rdssd.ko and build/'

include $(sort $(wildcard scripts/*/targets.mk)) $(sort $(wildcard scripts/dev/*/targets.mk))

help::
	@echo
	@echo 'Targets that run guests or checks install the packages that they need,'
	@echo 'and unpack kernels and programs for guests into ~/.cache/rdssd ($$RDSSD_CACHE).'
