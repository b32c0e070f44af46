# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Unpack Debian packages without installing them.  apt runs unprivileged on
# package lists of its own, so the host may be any Debian or Ubuntu release.
# Source this file after lib.sh.

# Debian's public keys for the archives and security archives of 12 and 13, which
# an older host's debian-archive-keyring lacks.
debian_keyring=${top:?}/scripts/guest/debian-keyring.gpg
apt_state=${cache:?}/apt debian_suite=bookworm debian_arch=amd64

# debian_select SUITE ARCHITECTURE: in place of Debian 12 for amd64.  A suite
# that ends in -backports is laid over its release.
debian_select()
{
	apt_state=$cache/apt-$1-$2 debian_suite=$1 debian_arch=$2
}

private_apt()
{
	"$1" -o Dir::State="$apt_state" -o Dir::State::status=/dev/null \
		-o Dir::Cache="$apt_state" -o APT::Architecture="$debian_arch" \
		-o APT::Architectures="$debian_arch" -o APT::Sandbox::User="$(id -un)" \
		-o Acquire::Languages=none -o Acquire::Retries=3 \
		"${apt_sources[@]}" "${@:2}"
}

# The host's update hooks expect root and the host's own lists: drop them.
update_lists()
{
	mkdir -p "$apt_state/lists/partial"
	echo '#clear APT::Update;' >"$apt_state/apt.conf"
	private_apt apt-get -c "$apt_state/apt.conf" -qq update >&2
}

# host_mirror LABEL: where the host gets the Debian archive with that label.
host_mirror()
{
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n '1s,/$,,p'
}

debootstrap_mirror()
{
	sed -n 's/^DEF_MIRROR="\(.*\)"$/\1/p' /usr/sbin/debootstrap 2>/dev/null || true
}

use_debian_mirror()
{
	local keyring=$apt_state/keyring.gpg
	local mirror=${RDSSD_MIRROR-} security=${RDSSD_SECURITY_MIRROR-}
	local release=${debian_suite%-backports}

	if [[ ! $mirror ]]; then
		mirror=$(host_mirror Debian)
		: "${mirror:=$(debootstrap_mirror)}"
		: "${security:=$(host_mirror Debian-Security)}"
		: "${security:=$(debootstrap_mirror)-security}"
	fi
	[[ $mirror && $security != -security ]] ||
		die "no Debian mirror is known; set RDSSD_MIRROR to the URL of one"
	: "${security:=${mirror%/}-security}"

	cp "$debian_keyring" "$keyring"
	cat >"$apt_state/sources.list" <<-EOF
		deb [signed-by=$keyring] $mirror $release main
		deb [signed-by=$keyring] $security $release-security main
	EOF
	[[ $release == "$debian_suite" ]] ||
		echo "deb [signed-by=$keyring] $mirror $debian_suite main" >>"$apt_state/sources.list"
	apt_sources=(-o Dir::Etc::SourceList="$apt_state/sources.list"
		     -o Dir::Etc::SourceParts=/dev/null
		     -o Dir::Etc::Preferences=/dev/null
		     -o Dir::Etc::PreferencesParts=/dev/null)
	update_lists || true
	has_package "$1" ||
		die "found no $1 at $mirror or $security;" \
		    "set RDSSD_MIRROR and RDSSD_SECURITY_MIRROR to working mirrors"
}

has_package()
{
	[[ $(private_apt apt-cache show "$1" 2>/dev/null) ]]
}

# debian_open PACKAGE: get fresh lists that have PACKAGE, from the host's own
# sources if possible.  They are ours until this shell or subshell ends.
debian_open()
{
	command -v apt-get >/dev/null ||
		die "fetching $1 needs apt, which this machine lacks"
	lock "$apt_state/lock"

	apt_sources=()
	if [[ ! ${RDSSD_MIRROR-} && $debian_arch == amd64 ]] &&
	   grep -qx "VERSION_CODENAME=$debian_suite" /etc/os-release; then
		# One unrelated source that fails need not stop us.
		update_lists || true
		! has_package "$1" || return 0
	fi
	use_debian_mirror "$1"
}

debian_dependencies()
{
	private_apt apt-cache depends "$1" | sed -n 's/^ *Depends: //p'
}

# debian_dependency PACKAGE REGEX: the dependency of PACKAGE that REGEX matches.
debian_dependency()
{
	debian_dependencies "$1" | grep -E "$2" || die "$1 depends on nothing like $2"
}

# debian_unpack DIR PACKAGE...
debian_unpack()
{
	local dir=$1 deb

	say "unpacking ${*:2:4}${6:+ and more} into $cache"
	(cd "$dir" && private_apt apt-get -qq download "${@:2}" >&2)
	for deb in "$dir"/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x -C "$dir" --keep-directory-symlink
		rm "$deb"
	done
}

# debian_place_of DIR: its path when its programs run: $debian_place, or where "cached" puts it.
debian_place_of()
{
	echo "${debian_place:-${1%.new}}"
}

# debian_relocate ROOT DIR: make the programs under DIR run on ROOT's own C library
# and loader, whatever the host's are.  A script takes the place of each.  It
# calls the loader by the program's name, which is then the process's.
debian_relocate()
{
	local libraries place file loader

	libraries=$(debian_place_of "$1")/.libraries place=$(debian_place_of "$2")
	mkdir -p "$2/.loader"
	find "$2" -type f -executable ! -name '*.so*' -print0 | sort -z |
		while IFS= read -rd '' file; do
			cmp -sn 4 "$file" <(printf '\177ELF') || continue
			loader=$2/.loader/${file##*/}
			ln -sf "$libraries/ld-linux-x86-64.so.2" "$loader"
			mv "$file" "$file.elf"
			# shellcheck disable=SC2016
			printf '#!/bin/sh\nexec %q --library-path %q --argv0 "$0" %q "$@"\n' \
				"$place${loader#"$2"}" "$libraries" "$place${file#"$2"}.elf" >"$file"
			chmod +x "$file"
		done
}

# debian_unpack_programs DIR PACKAGE...: with their libraries, ready to run in place.
debian_unpack_programs()
{
	local dir=$1 needed link

	mapfile -t needed < <(private_apt apt-get --simulate --no-install-recommends install "${@:2}" |
		awk '$1 == "Inst" && $2 ~ /^(z?lib|gcc|cpp|binutils)/ && $2 !~ /perl|python|pam/ {
			print $2 }')
	mkdir -p "$dir"/{.libraries,usr/{bin,sbin,lib}}
	ln -s usr/{bin,sbin,lib} "$dir"
	debian_unpack "$dir" "${@:2}" "${needed[@]}"
	find "$dir" -lname '/*' -print0 | sort -z | while IFS= read -rd '' link; do
		ln -sfn "$(debian_place_of "$dir")$(readlink "$link")" "$link"
	done
	(cd "$dir/.libraries" && find ../usr/lib/x86_64-linux-gnu -name '*.so*' ! -path '*/gconv/*' \
		-exec ln -sft . {} +)
	debian_relocate "$dir" "$dir"
}
