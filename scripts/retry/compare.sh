#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Run schemes.py on the package that lies beside this folder.

here=$(dirname "$(realpath "$0")")
PYTHONPATH=$here/.. exec /usr/bin/python3 "$here/schemes.py" "$@"
