#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# At depth 1, an application sees each retry scheme's equation.
#
# Subject: model

. "$(dirname "$0")/lib.sh"

readonly READS=60 TICKED=3

# compare SCHEME: for each read, print its retry steps and how many nanoseconds
# fio's completion latency lies above the equation.  The times are the read-retry
# study's.  A row of the drive is 512 KiB, and every third takes three senses.
compare()
{
	traced request '{ print f["offset"], f["retry_steps"] }' |
		paste -d ' ' - <(cut -d, -f2 fio_clat.1.log) | awk -v scheme="$1" '{
		n = $2
		sense = (int($1 / 524288) % 3 == 1 ? 3 : 2) * 39000
		out = 16000 + 20000
		firmware_and_link = 1000 + 16384 / 7

		retry["regular"] = n * (sense + out)
		retry["pr2"] = n * sense + out
		retry["ar2"] = 1000 + n * (0.75 * sense + out)
		retry["pnar2"] = 1000 + n * 0.75 * sense + out
		retry["none"] = 0
		printf "%d %.0f\n", n, $3 - (firmware_and_link + sense + out + retry[scheme])
	}'
}

test_each_scheme_meets_its_equation()
{
	local scheme least most

	load profile=retry-study capacity=8G prefill=100 store=none pe_cycles=2000 \
		retention_days=365
	for scheme in regular pr2 ar2 pnar2 none; do
		put "$sys/retry_scheme" $scheme
		start_trace request
		# The pause lets the die finish a surplus step.
		run_fio --rw=randread --bs=16k --number_ios=$READS --thinktime=100 \
			--write_lat_log=fio
		stop_trace
		compare $scheme | sort -n -k2 >excess
		equal reads "$(wc -l <excess)" $READS

		[[ $scheme == none ]] ||
			within "$scheme's fewest steps" "$(sort -n excess | awk 'NR == 1 { print $1 }')" 10

		# The kernel's tick takes over 10 us, and falls on a few reads.
		read -r least most < <(awk -v last=$((READS - TICKED)) -v first=$((TICKED + 1)) '
			NR == first { least = $2 } NR == last { print least, $2 }' excess)
		echo "$scheme: $least to $most ns above the equation"
		within "$scheme's least excess" "$least" 0 10000
		within "$scheme's greatest excess" "$most" 0 10000
	done
}

need_exact_time
run_tests
