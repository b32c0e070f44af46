#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The comparison of retry schemes.

. "$(dirname "$0")/sim_lib.sh"

compare()
{
	"$top/scripts/retry/compare.sh" --set capacity=2G --output . "$@" >out 2>err
}

# holds CONDITION: an awk condition on us(CYCLES, REUSE, SCHEME), the mean response time.
holds()
{
	awk -F '\t' "function us(c, r, s) { return mean[c, r, s] + 0 }
		{ mean[\$2, \$4, \$5] = \$6 } END { exit !($1) }" runs.tsv ||
		fail "not so: $1"$'\n'"$(<out)"
}

test_schemes_rank_and_gain_with_wear()
{
	sed 's/^runtime=.*/runtime=300ms/; s/^size=.*/size=8m/' \
		"$top/scripts/retry/workloads/mix.fio" >job.fio
	COLD_IOPS=1764 HOT_IOPS=196 WRITE_IOPS=40 compare --wear '0 2000' --age=365 job.fio
	same "$(wc -l <runs.tsv)" 21
	holds 'us(2000, "off", "regular") > us(2000, "off", "ar2")'
	holds 'us(2000, "off", "ar2") > us(2000, "off", "pr2")'
	holds 'us(2000, "off", "pr2") > us(2000, "off", "pnar2")'
	holds 'us(2000, "off", "pnar2") > us(2000, "off", "none")'
	holds 'us(2000, "off", "regular") > us(2000, "on", "regular")'
	holds 'us(2000, "off", "pr2") / us(2000, "off", "regular") < \
	       us(0, "off", "pr2") / us(0, "off", "regular")'
	grep -q "^  2000   365 *$(awk '/2000.*off.regular/ { printf "%.1f", $6 }' runs.tsv) " out
	same "$(head -c 4 retry.png | tail -c 3)" PNG
}

test_trace_and_its_errors()
{
	echo '0 0 999999999 8 1' >trace
	compare --wear 1000 --age 90 --trace trace || same $? 2
	says --wrap
	compare --wear 1000 --age 90 --trace trace --wrap
	holds 'us(1000, "off", "regular") > 5 * us(1000, "off", "none")'

	# Neither a failure nor a file of the user's own costs anything.
	cp runs.tsv before
	! compare --wear 1000 --age 90 --trace trace || fail "it took the trace unwrapped"
	cmp before runs.tsv
	echo mine >table.txt
	! compare --wear 1000 --age 90 --trace trace --wrap || fail "it replaced table.txt"
	says "table.txt is not from this comparison; --force"
}

# In place of the simulator, a script shortens the job, and keeps a report on each mix.
# With only the hot range written, the cold reads are the unmapped ones.
test_workloads_have_their_ratios()
{
	local name

	cat >sim <<-END
		#!/bin/bash
		[[ \$* != *--list-settings ]] || exec "$RDSSD_SIM" "\$@"
		sed 's/^runtime=.*/runtime=2/; s/^size=.*/size=8m/' "\${!#}" >short.fio
		if [[ \$* == *=off*=regular* ]]; then
			"$RDSSD_SIM" --exact --output-format=json --set capacity=2G short.fio \\
				>$PWD/\$COLD_IOPS.json
			echo $PWD/\$COLD_IOPS.json >>$PWD/reports
		fi
		exec "$top/build/rdssd-sim" "\${@:1:\$#-1}" short.fio
	END
	chmod +x sim
	RDSSD_SIM=$PWD/sim compare --wear 0 --age 0
	cut -f1 runs.tsv | uniq | sed 1d | paste - reports >mixes
	same "$(wc -l <mixes)" 6
	while read -r name report; do
		[[ $name =~ read([0-9]+)-cold([0-9]+) ]]
		cp "$report" out.json
		within ".jobs[1] | 100 * .read.total_ios / .response_ns.N - ${BASH_REMATCH[1]}" -3 3
		within ".rdssd | 100 * .unmapped_read_bytes / .host_read_bytes - ${BASH_REMATCH[2]}" \
			-4 4
	done <mixes
}

run_tests
