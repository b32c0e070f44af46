# SPDX-License-Identifier: GPL-2.0

.PHONY: reference

reference: build/rdssd-sim build/rdssdctl
	@scripts/reference/generate.sh >build/reference.rst
	@cp build/reference.rst Documentation/reference.rst

help::
	@echo 'make reference   regenerate Documentation/reference.rst from the tables'
