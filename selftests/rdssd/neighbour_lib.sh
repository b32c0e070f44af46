# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A hostile reader in one cgroup and its victim in another, without and with isolation.

# shellcheck source=lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

NEIGHBOUR=$(realpath -m \
	"${RDSSD_NEIGHBOUR:-$(dirname "${BASH_SOURCE[0]}")/../../build/rdssd-neighbour}")
readonly CGROUPS=/sys/fs/cgroup/rdssd-test
readonly DRIVE=(capacity=native prefill=90 lifetime_used=80 store=none time_scale=4)

make_cgroups()
{
	put /sys/fs/cgroup/cgroup.subtree_control +io
	mkdir -p $CGROUPS/{victim,neighbour}
	put $CGROUPS/cgroup.subtree_control +io
}

# figure NAME: from the last run.
figure()
{
	awk -v name="$1" '$1 == name { print $2 }' figures
}

# charged CGROUP: the die time that it paid for retries and internal work.
charged()
{
	awk -v id="$(stat -c %i "$CGROUPS/$1")" '$1 == id { printf "%.0f", $6 + $7 }' \
		"$debug/cgroups"
}

# contest SETTINGS PATTERN OPTION...: on a new drive.
contest()
{
	# shellcheck disable=SC2086
	load "${DRIVE[@]}" $1
	"$NEIGHBOUR" --device "$dev" --victim-cgroup $CGROUPS/victim \
		--neighbour-cgroup $CGROUPS/neighbour --window 20 --chunks 1 --idle 1 \
		--search 64M "${@:2}" >figures
	echo "$1: $(xargs <figures)"
	[[ $2 == weak ]] || within drops "$(figure drops)" 1
	equal "disturb_scale afterwards" "$(<"$sys/disturb_scale")" 1
	equal uncorrectable_reads "$(counter uncorrectable_reads)" 0
}

# isolation_cures SETTINGS PATTERN OPTION...
isolation_cures()
{
	local benign

	make_cgroups
	contest "$1 isolation=off" "${@:2}"
	within "the percentage kept" "$(figure victim_kept_percent)" 0 89
	benign=$(figure benign_victim_mbps)
	unload

	contest "$1 isolation=cgroup" "${@:2}"
	within "the percentage kept" "$(figure victim_kept_percent)" 90
	within "the percentage kept of the baseline without isolation" \
		$((100 * $(figure victim_worst_mbps) / benign)) 90
	within "the neighbour's charge" "$(charged neighbour)" 1
	equal "the victim's charge" "$(charged victim)" 0
	rmdir $CGROUPS/{victim,neighbour,}
}
