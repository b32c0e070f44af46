# SPDX-License-Identifier: GPL-2.0

.PHONY: reference

reference: build/rdssd-sim build/rdssdctl
	@scripts/reference/generate.sh >build/reference.rst
	@cp build/reference.rst Documentation/reference.rst
	@scripts/reference/job-options.sh build/rdssd-sim >build/jobs.rst
	@cp build/jobs.rst Documentation/jobs.rst

help::
	@echo 'make reference   regenerate Documentation/reference.rst, and the options in jobs.rst'
