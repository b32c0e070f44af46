#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: job-options.sh RDSSD-SIM
#
# Print Documentation/jobs.rst, with the list at its end as the simulator has it.

set -euo pipefail

sed '/^\.\. "make reference" writes the rest/q' "$(dirname "$0")/../../../Documentation/jobs.rst"
"$1" --list-job-options | awk -F '\t' '
	function end_line()
	{
		if (line)
			print "   " line
		line = ""
	}

	$2 != status {
		end_line()
		status = $2
		rule = status
		gsub(/./, "-", rule)
		printf "\n%s\n%s\n", toupper(substr(status, 1, 1)) substr(status, 2), rule
	}

	$3 != note {
		end_line()
		note = $3
		printf "\n%s\n", toupper(substr(note, 1, 1)) substr(note, 2)
	}

	{
		if (length(line $1) > 91)
			end_line()
		line = line " ``" $1 "``"
	}

	END { end_line() }'
