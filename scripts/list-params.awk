# SPDX-License-Identifier: GPL-2.0
#
# Usage: awk -f list-params.awk include/rdssd/settings.h
#
# The module loader needs each parameter's name at compile time, which an array
# of settings cannot give.  A field of struct rdssd_config has its setting's
# name, so declare a parameter for each, and then for those of the policies.

BEGIN {
	print "#define PARAMETER(name) module_param_cb(name, &setting_ops, #name, 0); \\"
	print "\tMODULE_PARM_DESC(name, \"this setting of rdssd0\");"
}

/^struct rdssd_config \{/ { inside = 1 }
/^\}/ { inside = 0 }

inside && $1 == "u64" && !/\[/ {
	sub(/;.*/, "")
	gsub(/,/, " ")
	for (i = 2; i <= NF; i++) {
		print "PARAMETER(" $i ")"
		count++
	}
}

END {
	print "static_assert(" count " == RDSSD_NR_DRIVE_SETTINGS, \"settings.h was misread\");"
	print "#define RDSSD_LIST_PARAMETERS\n#include \"rdssd-policies.h\""
}
