#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Every released name is still offered.  rdssd/ctl.sh has those that need the module.

. "$(dirname "$0")/sim_lib.sh"
. "$top/selftests/rdssd/released_lib.sh"

test_settings_profiles_and_counters()
{
	sim --list-settings >settings
	cut -f1 settings | still_offered settings
	awk -F '\t' '$3 == "live" { print $1 }' settings | still_offered live
	cut -f4 settings | still_offered values
	sim --list-counters | cut -f1 | still_offered counters
}

test_reports()
{
	job '[a]' rw=randrw size=1m fsync=4
	run --stats-log stats.csv job.fio
	json_keys <out.json | still_offered "rdssd-sim keys"
	head -n 1 stats.csv | still_offered "stats-log columns"
	"$top/build/rdssdctl" profiles --json | json_keys | still_offered "profiles keys"
}

test_flags()
{
	local command

	cd "$top/scripts"
	PATH=$top/build:.:$PATH
	while read -ra command; do
		"${command[@]}" --help | grep -oE -- '^ +(-[a-z], )?--[-a-z]+' |
			still_offered "${command[*]} flags"
	done < <(sed -n 's/ flags:.*//p' "$RELEASED")
}

# A target counts if it has prerequisites or a recipe.
test_make_targets()
{
	MAKEFLAGS='' make -C "$top" --print-data-base help >rules
	awk -F ':+ *' '/^[^#\t]/ { target = $1 } $2 && /^[a-z]/ || /^#  recipe/ { print target }' \
		rules | still_offered targets
	grep '^make \|^   ' rules | grep -o '[A-Z_]*=' | still_offered "make variables"
}

test_a_lost_or_moved_name_is_noticed()
{
	sim --list-counters | cut -f1 >counters
	! sed /^patrols/d counters | still_offered counters 2>err || fail "a loss passed"
	says "counters has lost patrols"
	! sed '2i new' counters | still_offered counters 2>err || fail "a move passed"
	says "the place of host_writes"
}

# The C examples of the manual stand in released/, as they were released.
test_the_example_of_the_engine()
{
	cat >mine.c <<-END
		#include "engine.h"
		int main(void)
		{
			static struct rdssd_options options;
			struct rdssd_config config;
			struct job_spec spec;
			struct sim_error err;
			struct sim_job *job;
			struct sim *sim;
			u64 bytes;

			rdssd_config_resolve(&config, &options, 1 << 30, NULL);
			$(<"$top/selftests/host/released/engine.txt")
			return bytes != 32 << 20;
		}
	END
	gcc -I"$top"/{scripts/sim,scripts/shim,include} mine.c "$top/build/librdssd-sim.a" -ljson-c -lm
	./a.out
}

run_tests
