# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# User-mode Linux: a kernel that is a process of the host.  Source this file after lib.sh.
# The kernel runs in the directory $run, as its arguments cannot hold every path.

# um_share TAG DIR: init.sh mounts it through hostfs.
um_share()
{
	mkdir -p "$run/shares"
	ln -s "$2" "$run/shares/$1"
}

# um_explain <CONSOLE: a process for which the host has no mapping left only sees SIGSEGV.
um_explain()
{
	local line

	while read -r line; do
		[[ $line != *"ran out of memory on the host side"* ]] ||
			say "a process of the guest dies, as the host refused it a memory mapping;" \
			    "raise vm.max_map_count there from $(</proc/sys/vm/max_map_count)"
	done
}

# Every system call switches between two of the host's processes, which is twice as fast on
# one CPU.  The host has just chosen one for a new process, but guests that start together
# may be given the same.  So each locks its own, if one is free.  Sets "cpu".
um_claim_cpu()
{
	local here lock

	here=$(cut -d ' ' -f 39 /proc/self/stat)
	for cpu in "$here" $(seq 0 $(($(nproc --all) - 1))); do
		exec {lock}>"$cache/cpu-$cpu.lock"
		taskset --cpu-list "$cpu" true 2>/dev/null && flock --nonblock $lock && return
		exec {lock}>&-
	done
	cpu=$here
}

# Set the array "machine" to the command, with the array "arguments" for the kernel.
um_configure()
{
	local cpu

	um_claim_cpu
	# A panic would dump core.  The console is a file, and tty1 the terminal.
	# shellcheck disable=SC2016
	machine=(bash -c 'cd "$0" && ulimit -c 0 && exec "$@" 3>&1 >>console' "$run"
		 taskset --cpu-list "$cpu" "$image")
	arguments+=("mem=$memory" initrd=initramfs hostfs=/proc/self/cwd/shares uml_dir=. umid=um
		    con=null "con0=null,fd:1")
	((!interactive)) || arguments+=("con1=fd:0,fd:3")
	((!virtual_time)) || arguments+=(time-travel=inf-cpu "pace.on=$((interactive))")
	# shellcheck disable=SC2206
	machine+=(quiet "${arguments[@]}" $append)
}
