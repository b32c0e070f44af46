#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: postgres.sh load | serve | bench [OPTION...]
#
# PostgreSQL in ./pg, for a user other than root: make pgbench's tables (150 MB), run the
# server until it is killed, or run pgbench once that is ready.

set -euo pipefail
PATH=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1):$PATH
export PGDATA=$PWD/pg PGHOST=/tmp PGDATABASE=postgres LC_ALL=C
# The log is kept short, to fit a small file system; and no vacuum disturbs a short measurement.
options=(-k "$PGHOST" -c listen_addresses= -c shared_buffers=16MB -c max_wal_size=256MB
	 -c autovacuum=off)

case ${1-} in
load)
	initdb --no-sync --auth=trust >/dev/null
	pg_ctl start --silent --log pg.log --options "${options[*]}"
	pgbench --initialize --init-steps=dtGvp --scale=10 --quiet
	pg_ctl stop --silent
	;;
serve)	exec postgres "${options[@]}" ;;
bench)
	until pg_isready --quiet; do sleep 0.1; done
	exec pgbench --no-vacuum --protocol=prepared "${@:2}"
	;;
*)	sed -n 's/^# \?//; 4,7p' "$0" >&2; exit 2 ;;
esac
