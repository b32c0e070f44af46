# SPDX-License-Identifier: GPL-2.0
#
# Usage: awk -f list-params.awk include/rdssd/settings.h
#
# The module loader needs each parameter's name at compile time, which an array
# of settings cannot give.  A field of struct rdssd_config has its setting's
# name, so declare a parameter for each.  params.c checks the count.

/^struct rdssd_config \{/ { inside = 1 }
/^\}/ { inside = 0 }

inside && $1 == "u64" {
	sub(/;.*/, "")
	gsub(/,/, " ")
	for (i = 2; i <= NF; i++) {
		printf "module_param_cb(%s, &setting_ops, \"%s\", 0);\n", $i, $i
		printf "MODULE_PARM_DESC(%s, \"this setting of rdssd0\");\n", $i
		count++
	}
}

END { print "#define RDSSD_NR_PARAMS " count }
