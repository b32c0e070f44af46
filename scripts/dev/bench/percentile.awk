# SPDX-License-Identifier: GPL-2.0
#
# percentile.h for scripts: awk -v percent=P, on lines of "VALUE COUNT" in rising order.

{ value[NR] = $1; seen[NR] = total += $2 }
END { for (i = 1; 100 * seen[i] < percent * total; i++); print value[i] }
