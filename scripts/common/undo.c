// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "undo.h"

static pid_t owner, helper;
/* The helper waits for a byte from this pipe, or for the kernel to close its other end. */
static int trigger[2];

bool undo_now(void)
{
	int status = -1;

	if (getpid() != owner)
		return true;
	owner = 0;
	if (write(trigger[1], "", 1) == 1)
		waitpid(helper, &status, 0);
	close(trigger[0]);
	close(trigger[1]);
	return !status;
}

static void undo_at_exit(void)
{
	undo_now();
}

static void undo_at_signal(int number)
{
	undo_now();
	signal(number, SIG_DFL);
	raise(number);
}

/* Where the program can see its end coming, the change is undone before the shell goes on. */
static void catch_endings(void)
{
	static const int endings[] = { SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ };

	atexit(undo_at_exit);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (signal(endings[i], undo_at_signal) == SIG_IGN)
			signal(endings[i], SIG_IGN);
}

static void be_helper(void (*undo)(void))
{
	sigset_t all;
	char byte;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	prctl(PR_SET_NAME, "undo");
	close(trigger[1]);
	if (read(trigger[0], &byte, 1) >= 0)
		undo();
	_exit(EXIT_SUCCESS);
}

int undo_later(void (*undo)(void), struct sim_error *err)
{
	/* Inherited as ignored, SIGCHLD would make the kernel drop the helper's status. */
	signal(SIGCHLD, SIG_DFL);
	fflush(NULL);
	helper = pipe2(trigger, O_CLOEXEC) ?: fork();
	if (helper < 0)
		return sim_fail(err, "cannot start a process: %s", strerror(errno));
	if (!helper)
		be_helper(undo);
	/* With its own group and name, the helper outlives a kill of the program's. */
	setpgid(helper, helper);
	owner = getpid();
	catch_endings();
	return 0;
}
