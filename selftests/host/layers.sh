#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The checks of the layers, on made-up objects and sources.

top=$(realpath "$(dirname "$0")/../..")
. "$top/selftests/rdssd/ktap_lib.sh"

# object FILE SYMBOL [USED-SYMBOL...]
object()
{
	mkdir -p "$(dirname "$1")"
	{ echo ".globl $2; $2:" && printf '.long %s\n' 0 "${@:3}"; } | as -o "$1.o"
}

# finds [COMPLAINT]: exactly that, or nothing.
finds()
{
	local status=0

	echo 'int rdssd_public(void); /* Unlike rdssd_private(). */' >public.h
	echo '/* A policy may call rdssd_offered(). */' >policy.h
	"$top/scripts/dev/check-layers.sh" . policy.h public.h >out || status=$?
	[[ $status == "$#" && $(<out) == "${1-}" ]] || fail "status $status: $(<out)"
}

test_folders_depend_one_way()
{
	object abi/trace __tracepoint_x
	object blk/a a rdssd_public __tracepoint_x memcpy
	object model/b rdssd_public rdssd_private
	object model/policy/c rdssd_private
	finds
	object store/d d a
	finds 'store/d.c uses a of blk/a.c, which is not below it'
	object store/d d rdssd_private
	finds 'store/d.c uses rdssd_private of model/policy/c.c, which is not public'
	mv store model/hostif
	finds 'model/hostif/d.c uses rdssd_private of model/policy/c.c, which is not below it'
	object model/hostif/d d
	object misc/e e
	finds 'misc/e.c is in no layer'
}

test_a_policy_uses_only_what_its_header_names()
{
	object model/bg/a rdssd_offered
	object model/bg/b rdssd_private
	object model/policy/c c rdssd_offered
	finds
	object model/policy/c c rdssd_private
	finds 'model/policy/c.c uses rdssd_private of model/bg/b.c, which is not for policies'
}

test_a_circle_has_at_most_six_files()
{
	for i in 1 2 3 4 5 6 7; do
		object $i f$i f$((i % 6 + 1))
	done
	finds
	object 6 f6 f7
	object 7 f7 f1
	finds '7 files form a circle: 1.c 2.c 3.c 4.c 5.c 6.c 7.c'
}

# including FILE HEADER [COMPLAINT]: with that line added to the real sources.
including()
{
	local status=0

	cp -r "$top"/scripts/{common,sim,ctl,neighbour} .
	echo "#include \"$2\"" >>"$1"
	"$top/scripts/dev/check-includes.sh" . >out || status=$?
	[[ $status == "$((${#} > 2 ? 123 : 0))" && $(<out) == "${3-}" ]] || fail "status $status: $(<out)"
}

test_the_programs_depend_one_way()
{
	including sim/report/text.c jobs/job.h
	including sim/engine/loop.c skip/skip.h \
		'sim/engine/loop.c includes sim/skip/skip.h, which is not below it'
	including sim/jobs/job.c ../trace/trace.h \
		'sim/jobs/job.c includes sim/trace/trace.h, which is not below it'
	including common/files.c sim/engine.h 'common/files.c includes sim/engine.h, which is not below it'
	including ctl/main.c sim/jobs/job.h 'ctl/main.c includes sim/jobs/job.h, which is not public'
}

run_tests
