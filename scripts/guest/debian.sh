# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Unpack Debian packages without installing them.  apt runs unprivileged on
# package lists of its own, so the host may be any Debian or Ubuntu release.
# Source this file after lib.sh.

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
	local keyring=/usr/share/keyrings/debian-archive-keyring.gpg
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
	[[ -e $keyring ]] ||
		die "$keyring is missing; run scripts/install-deps.sh guest"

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

# debian_closure PACKAGE...: these, and all that installing them would bring.
debian_closure()
{
	private_apt apt-get --simulate --no-install-recommends install "$@" |
		awk '$1 == "Inst" { print $2 }'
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
