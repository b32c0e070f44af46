// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ctl.h"

pid_t child_start(const char *const *argv)
{
	posix_spawnattr_t attr;
	sigset_t none;
	pid_t pid;
	int cause;

	/* Inherited as ignored, it would make the kernel drop the child's status. */
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&none);
	posix_spawnattr_init(&attr);
	posix_spawnattr_setsigmask(&attr, &none);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK);

	cause = posix_spawnp(&pid, *argv, NULL, &attr, (char *const *)argv, environ);
	posix_spawnattr_destroy(&attr);
	errno = cause;
	return cause ? -1 : pid;
}

int child_wait(pid_t pid)
{
	int status;

	if (waitpid(pid, &status, 0) < 0)
		die_errno("cannot wait for process %d", pid);
	return WIFSIGNALED(status) ? CHILD_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

int child_run(const char *const *argv)
{
	pid_t pid = child_start(argv);

	if (pid < 0)
		die(CTL_ABSENT, "cannot run %s: %m", *argv);
	return child_wait(pid);
}
