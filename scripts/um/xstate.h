/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Built into user-mode Linux 6.12, which keeps 2,696 bytes of a process's floating-point state.
 * A CPU with AMX has more, and its host sets only a whole state, so the guest could not boot.
 * The rest is for registers that no guest is allowed to use, and zeroes will do for it.
 */
#include <string.h>

static long set_whole_xstate(int pid, const struct iovec *kept)
{
	static char state[64 * 1024];
	static struct iovec whole;

	/* Reading a state tells its size. */
	if (!whole.iov_base) {
		whole = (struct iovec){ state, sizeof(state) };
		if (ptrace(PTRACE_GETREGSET, pid, NT_X86_XSTATE, &whole) < 0)
			return -1;
		memset(state, 0, sizeof(state));
	}
	memcpy(state, kept->iov_base, kept->iov_len);
	return ptrace(PTRACE_SETREGSET, pid, NT_X86_XSTATE, &whole);
}
