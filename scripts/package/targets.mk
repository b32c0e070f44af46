# SPDX-License-Identifier: GPL-2.0

PREFIX ?= /usr/local

installer = DESTDIR="$(DESTDIR)" PREFIX="$(PREFIX)" KDIR="$(KDIR)" VERSION=$(VERSION) \
	scripts/package/install.sh

.PHONY: install install-dkms install-tools uninstall deb test-install

install: module tools
	@$(installer) tools module

install-dkms: tools
	@$(installer) tools source dkms

install-tools: tools
	@$(installer) tools

uninstall:
	@$(installer) uninstall

deb:
	@scripts/install-deps.sh build package
	@$(MAKE) --no-print-directory -j2 tools
	@scripts/package/build-deb.sh $(VERSION)

test-install:
	@scripts/install-deps.sh guest
	@scripts/package/test-install.sh

help::
	@echo 'make install     install the module and the tools [PREFIX=DIR] [DESTDIR=DIR]'
	@echo 'make install-dkms  the same, with the module rebuilt for each new kernel'
	@echo 'make install-tools  install only the tools'
	@echo 'make uninstall   remove what any of these installed'
	@echo 'make deb         build Debian packages into build/deb/'
	@echo 'make test-install  try each way of installing in a scratch root; needs root'
