// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <syslog.h>
#include <unistd.h>

#include "drive.h"

/* The module always starts with a drive. This one costs little, and is removed at once. */
#define TINY_SIZE	"capacity=1M"
#define NO_STORE	"store=none"

/* udev opens a drive for a moment when it appears, and after it is written. */
#define BUSY_TRIES	20
#define BUSY_PAUSE_US	50000

#define LOG_BYTES	8192
static int kernel_log = -1;

bool module_loaded(void)
{
	return attr_exists(MODULE_CONTROL, "add");
}

void module_require(void)
{
	if (!module_loaded())
		die(CTL_ABSENT, "the rdssd module is not loaded; 'rdssdctl create' loads it");
}

void module_log_mark(void)
{
	if (kernel_log < 0)
		kernel_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	lseek(kernel_log, 0, SEEK_END);
}

/* The module's next message of that level to this process, valid until the next call, or NULL. */
static const char *log_next(int level)
{
	static const char mark[] = ";rdssd: ";
	static char record[LOG_BYTES + 1];
	char ours[32];
	ssize_t len;

	snprintf(ours, sizeof(ours), " (pid %d)", getpid());
	while ((len = read(kernel_log, record, LOG_BYTES)) > 0 || (len && errno == EPIPE)) {
		char *text, *end;

		record[max_t(ssize_t, len, 0)] = '\0';
		record[strcspn(record, "\n")] = '\0';
		text = strstr(record, mark);
		end = strrchr(record, '(');
		if (!text || !end || strcmp(--end, ours) || atoi(record) != level)
			continue;
		*end = '\0';
		return text + strlen(mark);
	}
	return NULL;
}

void module_repeat_warnings(void)
{
	const char *message;

	while ((message = log_next(LOG_WARNING)))
		say("warning: %s", message);
}

void module_refused(const char *prefix, const char *attempt)
{
	int cause = errno;
	const char *message = log_next(LOG_ERR);

	if (message)
		die(cause == EINVAL ? CTL_BAD_INPUT : CTL_FAILED, "%s%s%s", prefix,
		    *prefix ? ": " : "", message);
	errno = cause;
	die_errno("cannot %s", attempt);
}

void module_store(const char *dir, const char *name, const char *text)
{
	module_log_mark();
	if (attr_try_write(dir, name, text))
		module_refused("", text_of("write '%s' to %s/%s", text, dir, name));
	module_repeat_warnings();
}

void module_remove_drive(unsigned int id)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", id);
	for (int tries = 1; attr_try_write(MODULE_CONTROL, "remove", text); tries++) {
		if (errno != EBUSY)
			die_errno("cannot remove rdssd%u", id);
		if (tries == BUSY_TRIES)
			die(CTL_FAILED, "rdssd%u is in use; unmount it, or stop what has it open",
			    id);
		usleep(BUSY_PAUSE_US);
	}
}

static bool signatures_enforced(void)
{
	struct attr_value value;

	if (!attr_try_read("/sys/module/module/parameters", "sig_enforce", &value) &&
	    *value.text == 'Y')
		return true;
	return !attr_try_read("/sys/kernel/security", "lockdown", &value) &&
	       !strstr(value.text, "[none]");
}

static noreturn void explain_signatures(void)
{
	die(CTL_DENIED, "this kernel loads only signed modules, as under Secure Boot; %s",
	    "install rdssd through DKMS and enrol its key: mokutil --import /var/lib/dkms/mok.pub");
}

static void load_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct utsname system;

	if (fd < 0)
		die(CTL_ABSENT, "cannot read %s: %s; 'make' builds it", path, strerror(errno));
	if (!syscall(SYS_finit_module, fd, TINY_SIZE " " NO_STORE, 0)) {
		close(fd);
		return;
	}
	if (errno == EKEYREJECTED || (errno == EPERM && signatures_enforced()))
		explain_signatures();
	if (errno == ENOEXEC && !uname(&system))
		die(CTL_FAILED, "%s is not a module for Linux %s; run 'make' again", path,
		    system.release);
	die_errno("cannot load %s", path);
}

static void load_installed(void)
{
	static const char *const probe[] = { "modprobe", "--quiet", "--dry-run", "rdssd", NULL };
	static const char *const load[] = { "modprobe", "rdssd", TINY_SIZE, NO_STORE, NULL };

	if (child_run(probe))
		die(CTL_ABSENT, "the rdssd module is not installed for this kernel; %s",
		    "install it, or give --module rdssd.ko");
	if (!child_run(load))
		return;
	if (signatures_enforced())
		explain_signatures();
	die(CTL_FAILED, "modprobe could not load rdssd; dmesg may say why");
}

void module_load(const char *path)
{
	if (geteuid())
		die(CTL_DENIED, "the rdssd module is not loaded; run this as root to load it");
	if (path)
		load_file(path);
	else
		load_installed();
	module_remove_drive(0);
}
