# SPDX-License-Identifier: GPL-2.0

.PHONY: bench-repair

# An emulated CPU is slow to make random bytes, so the host does.
bench-repair:
	@scripts/install-deps.sh build guest
	@$(MAKE) --no-print-directory -s -j2 tools
	@mkdir -p build/repair
	@head -c 384M /dev/urandom >build/repair/data
	@scripts/guest/run.sh $(KERNEL:%=--kernel %) --icount --memory 3G --timeout 1800 \
		--out build/repair scripts/dev/repair/in-guest.sh; \
		status=$$?; rm build/repair/data; exit $$status

help::
	@echo 'make bench-repair  time the repair of a failed die against a rebuild by md'
