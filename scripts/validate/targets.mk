# SPDX-License-Identifier: GPL-2.0

.PHONY: validate validate-long

validate validate-long:
	@scripts/install-deps.sh build plot fit
	@$(MAKE) --no-print-directory -j2 tools
	@scripts/validate/validate.py $(if $(filter %-long,$@),--long) \
		$(if $(PUBLISH),--publish) $(STUDIES)

help::
	@echo 'make validate    hold the profiles against the measured drives [STUDIES=NAME]'
	@echo 'make validate-long  the same for the runs of more than 30,000 s'
