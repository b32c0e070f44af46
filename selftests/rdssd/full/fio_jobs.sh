#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Many generated jobs give the same results in the simulator as in fio on the module.
# $RDSSD_JOB_SEED chooses others.
#
# Kernels: host

. "$(dirname "$0")/../../host/fio_lib.sh"

run_tests 'jobs_agree 500'
