#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Installing into a directory, and what is installed.  "make test-install" tries
# the packages and DKMS for real.

. "$(dirname "$0")/sim_lib.sh"

# It must not rebuild the tools under the tests that run beside it.
make_in()
{
	MAKEFLAGS='' make -s -C "$top" -o tools DESTDIR="$PWD/$1" "${@:2}" >out 2>err
}

test_uninstall_leaves_what_it_found()
{
	local root='a root' program

	mkdir -p "$root"/opt/{bin,share/man/man1}
	touch "$root/opt/share/man/man1/other.1"
	find "$root" | sort >before
	make_in "$root" install-dkms PREFIX=/opt
	for program in rdssdctl rdssd-sim rdssd-sweep; do
		"$root/opt/bin/$program" --help >/dev/null
		ls "$root"/opt/share/{man/man?/$program.?,bash-completion/completions/$program} >out
	done
	# It finds the simulator beside itself.
	job '[a]' size=1m
	env -u RDSSD_SIM "$root/opt/bin/rdssd-sweep" --commands -o results job.fio >out
	cmp "$root/opt/bin/rdssd-sim" results/input/rdssd-sim
	echo 1000,1000,0,0 >a_bw.log
	ln -s "$root/opt/bin/rdssdctl" link
	same "$(./link plot a_bw.log)" a_bw.png
	cmp "$top/scripts/package/60-rdssd.rules" "$root/opt/lib/udev/rules.d/60-rdssd.rules"
	grep -q '^set .threads=100$' "$root/opt/share/rdssd/workloads/web-read.f"
	diff -r "$top/drivers" "$root"/usr/src/rdssd-*/drivers
	grep -qx 'PACKAGE_VERSION="[0-9.]*"' "$root"/usr/src/rdssd-*/dkms.conf

	make_in "$root" install-tools PREFIX=/opt/
	make_in "$root" uninstall
	says "nothing is installed under"
	make_in "$root" uninstall PREFIX=/opt
	find "$root" | sort | diff before -

	! make_in "$root" install-tools PREFIX=opt || fail "it took a relative PREFIX"
	says "must start with /"
}

# This reads the scripts of the packages that are installed, as those of "make test" are.
test_no_target_installs_a_boot_hook()
{
	local packages hooks='update-(initramfs|grub)'

	mapfile -t packages < <("$top/scripts/install-deps.sh" --list all)
	apt-cache depends --recurse --installed --important "${packages[@]}" |
		grep '^[a-z]' | xargs dpkg-query --showformat "\${binary:Package}\n" --show \
		>closure 2>/dev/null || true
	grep -qx qemu-system-common closure || fail "QEMU's dependencies were not found"
	(cd /var/lib/dpkg/info && xargs -I @ grep -slE "^[^#]*$hooks" @.{preinst,postinst,triggers}) \
		<closure >hooked || true
	same "$(xargs <hooked)" ""
}

test_example_jobs_run()
{
	local file

	for file in "$top"/scripts/examples/*.fio; do
		DEVICE=/dev/rdssd0 RANGE=1G RUNTIME=1 run --set time_scale=20 capacity=2G "$file"
		if grep -q '^rw=.*read' "$file"; then
			within .rdssd.nand_page_reads 1000 1e9
		else
			within '.rdssd.nand_write_bytes / 16384' 1000 1e9
		fi
	done
}

test_reference_is_current()
{
	"$top/scripts/dev/reference/generate.py" reference |
		diff "$top/Documentation/reference.rst" - ||
		fail "run 'make reference', and commit the result"
}

run_tests
