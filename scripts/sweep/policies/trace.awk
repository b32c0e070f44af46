# SPDX-License-Identifier: GPL-2.0
#
# Usage: awk -f trace.awk >files.csv
#
# Make up a file server's trace, in MSR's format.  Each visit reads one whole file, the lower
# numbers more often.  Visits come at random, faster in every other tenth of a second.  A log
# is appended to.

# Park and Miller's generator, which is the same in every awk.
function uniform()
{
	state = state * 16807 % 2147483647
	return state / 2147483647
}

# The time is in ticks of 100 ns since 1601, and too long for awk's numbers.
function request(type, offset, bytes)
{
	printf "1283000000%08.0f,files,0,%s,%.0f,%d,0\n", seconds * 1e7, type, offset, bytes
}

BEGIN {
	SECONDS = 4; FILES = 8192; VISITS_A_SECOND = 2500; VISITS_A_WRITE = 100
	PAGE = 16384; START = 200 * 2^30; LOG = 300 * 2^30
	state = 1

	for (file = 0; file < FILES; file++)
		first[file + 1] = first[file] + PAGE * 2^int(6 * uniform())
	while (seconds < SECONDS) {
		file = int(FILES * uniform()^3)
		request("Read", START + first[file], first[file + 1] - first[file])
		if (++visits % VISITS_A_WRITE == 0)
			request("Write", LOG + PAGE * visits / VISITS_A_WRITE, PAGE)
		seconds -= log(uniform()) / VISITS_A_SECOND / (int(10 * seconds) % 2 ? 1.5 : 0.5)
	}
}
