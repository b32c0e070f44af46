# SPDX-License-Identifier: GPL-2.0

# The timing_*.sh tests need a guest with exact time, and skip elsewhere.
TEST_FILES := $(wildcard *lib.sh) released.txt settings
TEST_PROGS := $(sort $(filter-out $(TEST_FILES),$(wildcard *.sh)))

# Present when this directory sits in a kernel's tools/testing/selftests.
-include ../lib.mk
