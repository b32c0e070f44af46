# SPDX-License-Identifier: GPL-2.0

# The timing tests need a guest with exact time, and skip elsewhere.
TEST_PROGS := timing_disturb.sh filesystems.sh overwrite.sh io.sh settings.sh \
	      drives.sh observe.sh timing_latency.sh
TEST_FILES := lib.sh settings

# Present when this directory sits in a kernel's tools/testing/selftests.
-include ../lib.mk
