# SPDX-License-Identifier: GPL-2.0

.PHONY: reference

reference: build/rdssd-sim build/rdssdctl
	@scripts/dev/reference/generate.py reference >build/reference.rst
	@cp build/reference.rst Documentation/reference.rst
	@scripts/dev/reference/generate.py jobs >build/jobs.rst
	@cp build/jobs.rst Documentation/jobs.rst

help::
	@echo 'make reference   regenerate Documentation/reference.rst, and the options in jobs.rst'
