#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: profile.sh 'SETTING...' [FIO-OPTION...]
#
# Fill 256 MiB of a drive with these settings under user-mode Linux, run fio there
# for three seconds, and list the functions in which the host's perf found it.
# Without options, fio reads 4 KiB at random.

set -euo pipefail
. "$(dirname "$0")/../../lib.sh"

(($#)) || usage_error "no settings given"
need_packages linux-perf:perf
out=$top/build/profile
job=(fio --name=job --filename=/dev/rdssd0 --ioengine=libaio --direct=1 --size=256M)
load=(--rw=randread --bs=4k --iodepth=64 --iodepth_batch=64 --iodepth_batch_complete_min=64
      --norandommap --time_based --ramp_time=1 --runtime=3 "${@:2}")

mkdir -p "$out"
# The build of the kernel and the module is not for perf to see.
"$top/scripts/guest/run.sh" --kernel um --out "$out" true
perf record --quiet --event cpu-clock --freq 2000 --clockid realtime --output "$out/perf.data" \
	"$top/scripts/guest/run.sh" --kernel um --out "$out" --script "set -e
		rmmod rdssd
		insmod \$RDSSD_KO $1
		${job[*]} --rw=write --bs=1M --end_fsync=1 >/dev/null
		${job[*]} ${load[*]@Q} | grep IOPS=
		date +%s.%N >/out/end
		cp /proc/kallsyms /out"

# perf cannot name that kernel's functions, so its samples are sorted in among the symbols.
# The guest's programs lie below and far above them.
{
	printf '%016x t (programs)\n' 0 $((1 << 38))
	cat "$out/kallsyms"
	perf script --input "$out/perf.data" --fields time,ip,dso |
		awk -v end="$(<"$out/end")" '$1 + 0 > end - 2.7 && $1 + 0 < end - 0.2 {
			print substr("0000000000000000", length($2) + 1) $2, "~", $3 ~ /vmlinux|memfd/ }'
} | LC_ALL=C sort | awk '
	$2 != "~" { name = $3 " " $4; next }
	{ samples[$3 ? name : "(the host)"]++; all++ }
	$3 && name ~ /\[rdssd\]/ { samples["(all of rdssd)"]++ }
	END {
		for (name in samples)
			if (samples[name] >= all / 250)
				printf "%5.1f%% %s\n", 100 * samples[name] / all, name
	}' | sort -rn
