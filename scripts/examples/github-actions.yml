# SPDX-License-Identifier: GPL-2.0
#
# For .github/workflows/: fail if the project's reader loses over a fifth in a day, or if a figure
# moves from those in drives.csv.  It expects rdssd's source in rdssd/, as a submodule.
# This has not been run on GitHub.

name: drives
on: [pull_request]
jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: { submodules: true }
      - uses: actions/cache@v4
        with:
          path: ~/.cache/rdssd
          key: rdssd-${{ hashFiles('rdssd/scripts/um/*', 'rdssd/drivers/**', 'rdssd/include/**') }}
          restore-keys: rdssd-
      - run: rdssd/scripts/install-deps.sh build guest um plot sweep fit && make -C rdssd tools
      - run: >
          rdssd/build/rdssd-compare --profiles ssd-g,ssd-l --after 1d --stands-for 100G
          --baseline drives.csv --tolerance 5% --max-loss 20% -o results
          --setup 'head -c 200M /dev/urandom >data' -- ./reader data
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: drives, path: results/index.html }
