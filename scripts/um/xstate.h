/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Built into user-mode Linux 6.12, which keeps 2,696 bytes of a process's floating-point state.
 * A CPU with AMX has more, and its host sets only a whole state, so the guest could not boot.
 * The rest is for registers that no guest is allowed to use, and zeroes will do for it.
 *
 * The state is also set after each system call, which seldom changes it. That is left out.
 */
#include <skas.h>
#include <string.h>

#define XSTATE_SLOTS	64

/* What the host's processes are known to have, by their ids. */
static struct {
	int pid;
	unsigned long state[512];
} known[XSTATE_SLOTS];

/* For when the process has run the kernel's own code. */
void forget_xstate(int pid)
{
	known[pid % XSTATE_SLOTS].pid = 0;
}

/* Note that the process has this state. Returns whether that was known. */
static int note_xstate(int pid, const struct iovec *kept)
{
	unsigned long *state = known[pid % XSTATE_SLOTS].state, *words = kept->iov_base;
	unsigned long news = known[pid % XSTATE_SLOTS].pid ^ pid;

	/* The kernel's memcmp() goes byte by byte. */
	for (size_t i = 0; i < kept->iov_len / sizeof(*words); i++) {
		news |= state[i] ^ words[i];
		state[i] = words[i];
	}
	known[pid % XSTATE_SLOTS].pid = pid;
	return !news;
}

static long get_xstate(int pid, struct iovec *kept)
{
	long error = ptrace(PTRACE_GETREGSET, pid, NT_X86_XSTATE, kept);

	if (!error)
		note_xstate(pid, kept);
	return error;
}

static long set_whole_xstate(int pid, const struct iovec *kept)
{
	static char state[64 * 1024];
	static struct iovec whole;

	if (note_xstate(pid, kept))
		return 0;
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
