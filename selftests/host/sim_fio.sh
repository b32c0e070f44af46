#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Generated jobs make the same requests in the simulator as in fio.  Both write an iolog,
# and both are seeded, so a comparison that passes once passes always.

. "$(dirname "$0")/sim_lib.sh"

# The chosen jobs each hold a point that the generator may miss.
readonly chosen=(
	'rw=randwrite io_size=32m random_distribution=zipf:0.8'
	'rw=randread size=4000k io_size=32m random_distribution=zipf:1.2'
	'rw=randread size=6m io_size=32m random_distribution=pareto:0.9:0.3'
	'rw=randread io_size=32m random_distribution=normal:80'
	'rw=randread size=1t io_size=32m random_distribution=zipf:0.9'
	'rw=randrw io_size=32m random_distribution=zoned:90/10:10/'
	'rw=randwrite norandommap random_generator=lfsr'
	'rw=randtrimwrite:4 norandommap'
	'rw=write fsync=8 fdatasync=0' 'rw=write fsync=4 fdatasync=3'
	'rw=read:12k' 'rw=read:8k loops=2' 'rw=write:8k io_size=6m' 'rw=read:-8k'
	'rw=read io_size=10m loops=2' 'rw=read number_ios=5 loops=2'
	'rw=read zonemode=strided zonesize=16k zonerange=8k zoneskip=8k'
	'rw=write zonemode=strided zonesize=64k zonerange=256k filename=file'
	'rw=write verify=null verify_backlog=4 verify_backlog_batch=2'
	'rw=write verify=null io_size=12m' 'rw=write verify=null verify_only'
	'rw=write:4k verify=null' 'rw=write verify=null do_verify=0'
	'rw=write end_fsync=1 loops=2' 'rw=write nrfiles=4 end_fsync=1' 'rw=write fsync_on_close=1'
	'rw=read nrfiles=4 openfiles=2' 'rw=read nrfiles=4 file_service_type=roundrobin:3'
	'rw=read nrfiles=4 filesize=1m size=3m' 'rw=read nrfiles=4 file_service_type=zipf:0.8:0'
	'rw=randwrite loops=2 norandommap' 'rw=randrw loops=3' 'rw=randrw loops=3 randrepeat=0'
	'rw=randread bs=4k,16k bs_is_seq_rand=1 percentage_random=50 norandommap size=1t io_size=32m'
)

# Print a job.  What is left out is where fio's result hangs on its luck, or on its version.
generate()
{
	local rw sizes spread='' amount extra=''

	pick rw read write trim trimwrite rw randread randwrite randtrim randrw randtrimwrite
	pick sizes bs=4k bs=8k bsrange=4k-16k bssplit=4k/70:16k/20:64k/ bssplit=8k/50:20k/50
	pick amount '' loops=2 io_size=8m io_size=48m number_ios=1500 offset=1m
	[[ $rw != rand* ]] ||
		pick spread '' norandommap blockalign=4k random_distribution=zipf:1.1 \
			random_distribution=normal:20 random_distribution=zoned:60/10:40/90 \
			'percentage_random=60 norandommap' "rw=$rw:4 norandommap"
	[[ $rw != *rw ]] || pick extra rwmixread=30 rwmixwrite=20
	[[ $rw != @(rand|)write || $amount == @(loops*|*48m) ]] || pick extra '' fsync=16 verify=null
	[[ $rw != @(rand|)read || $spread$amount ]] ||
		pick extra nrfiles=4 'nrfiles=8 file_service_type=sequential'
	[[ $rw != rw && $rw$amount != *trimwrite@(*48m|offset*) ]] || amount=''
	[[ $rw$sizes != randrwbs[rs]* ]] || extra+=" randseed=7"
	echo "size=32m rw=$rw $sizes $spread $amount $extra"
}

# requests IOLOG FILE_BYTES: kind, offset and length.  fio's files are put side by side.
requests()
{
	awk -v file_bytes="$2" 'NF == 5 {
		if ($3 ~ /sync/) {
			print "flush 0 0"
			next
		}
		printf "%s %.0f %d\n", $3, $4 + (split($2, name, ".") > 1) * name[3] * file_bytes, $5
	}' "$1"
}

# A line for each figure: its name, its value, and by how much chance may move it.
describe()
{
	awk '{
		count[$1]++
		bytes[$1] += $3
		if (!$3)
			next
		all++
		follows += $2 == end[$1]
		end[$1] = $2 + $3
		reached += !seen[$1, $2]++
		hits[$2]++
		pairs += 2 * (hits[$2] - 1)
		if (hits[$2] > hottest)
			hottest = hits[$2]
		sum[$1] += $2
		if ($2 > top)
			top = $2
	} END {
		split("read write trim flush", kinds)
		for (i = 1; i <= 4; i++) {
			k = kinds[i]
			noise = 7 / sqrt(count[k] + 1)
			print k "s", count[k] + 0, count[k] * noise
			printf "%s_bytes %.0f %.0f\n", k, bytes[k], bytes[k] * noise
			# Hot blocks are anywhere, so their place says nothing.
			print k "_place", count[k] ? sum[k] / count[k] / top : 0,
			      (hottest > all / 100 ? 1 : 0.02 + 2 * sqrt(pairs + all) / all)
		}
		print "offsets_reached", reached, 0.03 * reached + 4 * sqrt(reached)
		print "hottest", hottest, 6 + 6 * sqrt(hottest)
		print "sequential", follows / all, 0.02 + 2 / sqrt(all)
	}' "$1"
}

# compare NUMBER JOB
compare()
{
	local file_bytes mib=4

	# shellcheck disable=SC2086
	printf '%s\n' '[job]' ioengine=null direct=1 size=4m write_iolog=sim.log $2 >job.fio
	"$RDSSD_SIM" --set capacity=1T --job-files=existing job.fio &>err || fail "$2: $(<err)"
	[[ $2 != size=32m* ]] || mib=32
	file_bytes=$((mib * 1048576 / $(grep -c ' add$' "$1.log")))
	requests "$1.log" $file_bytes >theirs
	requests sim.log 0 >ours
	[[ -s theirs ]] || fail "$2: fio made no requests"
	if [[ $2 != *@(rand|rw=rw|bsrange|bssplit|zipf)* ]]; then
		cmp theirs ours || fail "$2: $(diff theirs ours | head)"
		return
	fi
	describe theirs >theirs.figures || exit
	describe ours >ours.figures || exit
	paste theirs.figures ours.figures |
		awk '($2 - $5) ^ 2 > ($3 > $6 ? $3 : $6) ^ 2 { print $1, "fio", $2, "simulator", $5 }' >err ||
		exit
	[[ ! -s err ]] || fail "$2: $(<err)"
}

# One run of fio does them all, as it is slow to start.
compare_all()
{
	local i status=0

	for ((i = 1; i <= $#; i++)); do
		# shellcheck disable=SC2086
		printf '%s\n' "[job$i]" ioengine=null size=4m "write_iolog=$i.log" ${!i}
	done >all.fio
	quietly fio --thread all.fio
	for ((i = 1; i <= $#; i++)); do
		(compare $i "${!i}") || status=1
	done
	return $status
}

test_chosen_jobs()
{
	compare_all "${chosen[@]}"
}

test_generated_jobs()
{
	local seed=${RDSSD_JOB_SEED:-1} i list

	for ((i = 0; i < 40; i++)); do
		generate
	done >generated
	mapfile -t list <generated
	compare_all "${list[@]}"
}

# The numbers of the requests that follow a pause.
after_pauses()
{
	awk 'NF == 5 { if (n++ && $1 - last >= 10000) print n; last = $1 }' "$1"
}

# A busy machine adds pauses to fio's, but can take none away.
test_thinktime_pauses_where_fio_does()
{
	local options

	head -c 400k /dev/zero >scratch
	for options in 4:32:complete 10:8:complete 6:8:issue; do
		IFS=: read -ra options <<<"$options"
		job '[a]' filename=scratch direct=0 size=400k thinktime=20ms \
			"thinktime_blocks=${options[0]}" "iodepth=${options[1]}" \
			"thinktime_blocks_type=${options[2]}"
		rm -f fio.log
		quietly fio --thread --write_iolog=fio.log job.fio
		run --write_iolog=sim.log job.fio
		after_pauses sim.log >ours
		[[ -s ours ]]
		same "$(grep -cxFf <(after_pauses fio.log) ours)" "$(wc -l <ours)"
	done
}

test_every_option_of_fio_is_listed()
{
	local manual

	manual=$("$top/scripts/guest/fetch.sh" programs)/usr/share/doc/fio/HOWTO.rst.gz
	sim --list-job-options | cut -f1 | sort >ours
	same "$(uniq -d ours)" ''
	fio --cmdhelp | awk '{ print $1 }' | tr -d : >theirs
	zcat "$manual" | sed -n 's/^\.\. option:: \([a-z][^ =,]*\).*/\1/p' >>theirs
	(($(wc -l <theirs) > 200))
	same "$(sort -u theirs | comm -23 - ours | xargs)" ''
}

run_tests
