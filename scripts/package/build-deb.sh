#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: build-deb.sh VERSION
#
# Pack the tools that make has built, and the module's source, into
# build/deb/rdssd-{tools,dkms}_*.deb.  $DEBFULLNAME and $DEBEMAIL name the
# maintainer.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

(($# == 1)) || usage_error "expected a version"
need package dpkg-buildpackage dh dh_dkms

out=$top/build/deb
maintainer="${DEBFULLNAME:-Local build} <${DEBEMAIL:-root@localhost}>"

rm -rf "$out"
mkdir -p "$out/rdssd"
cd "$out/rdssd"
cp -r "$top/scripts/package/debian" .
cp "$top/scripts/package/dkms.conf" debian/rdssd-dkms.dkms
{
	printf 'Source: rdssd\nMaintainer: %s\n' "$maintainer"
	sed '/^#/d' "$top/scripts/package/debian/control"
} >debian/control
cat >debian/changelog <<-END
	rdssd ($1) unstable; urgency=medium

	  * Built from a checkout with "make deb".

	 -- $maintainer  $(date -R ${SOURCE_DATE_EPOCH:+-d "@$SOURCE_DATE_EPOCH"})
END

# The check of build dependencies would ask for a C++ compiler, through build-essential.
if ! CHECKOUT=$top MAKEFLAGS='' dpkg-buildpackage --build=binary --no-sign --no-pre-clean \
	--no-check-builddeps &>"$out/log"; then
	cat "$out/log" >&2
	die "the packages did not build"
fi
cd "$top"
rm -r "$out/rdssd"
ls -1 build/deb/*.deb
