#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The rows forward-SPAN-APPLICATION.  It takes their names, and prints "ROW ours SECONDS".
# There is one round, as each boots a guest and loads a database.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../lib.sh"

for row; do
	IFS=- read -r _ span application <<<"$row"
	report=$("$top/scripts/dev/applications/run.sh" "$span" "$application" ssd-l --quiet)
	say "$row: $(jq .read_retries <<<"$report") retries"
	echo "$row ours $(jq .host_seconds <<<"$report")"
done
