// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state_file.h"

static char target[PATH_MAX], temporary[PATH_MAX];

static int cannot_read(const struct state_input *in, struct sim_error *err)
{
	return sim_fail(err, "cannot read %s: %s", in->name, strerror(errno));
}

/* The memory grows with what is there, as the header's size may be wrong. */
static void read_up_to(struct state_input *in, u64 size)
{
	struct rdssd_state *state = &in->state;

	while (state->size < size && !feof(in->file) && !ferror(in->file)) {
		size_t more = min_t(u64, size - state->size, state->size + (1 << 20));

		state->bytes = sim_resize(state->bytes, state->size + more, 1);
		state->size += fread(state->bytes + state->size, 1, more, in->file);
	}
}

int state_input_begin(struct state_input *in, FILE *file, const char *name,
		      const struct rdssd_options *changes, struct sim_error *err)
{
	struct rdssd_error why;
	u64 size;

	*in = (struct state_input){ .file = file, .name = name };
	read_up_to(in, RDSSD_STATE_HEADER_BYTES);
	if (!rdssd_state_size(in->state.bytes, in->state.size, &size, &why))
		read_up_to(in, size);
	if (ferror(file))
		return cannot_read(in, err);
	if (rdssd_state_config(&in->state, changes, &in->cfg, &why))
		return sim_fail(err, "%s: %s", name, why.text);
	in->chain = rdssd_state_checksum(&in->state);
	in->more = rdssd_state_has_data(&in->state);
	return 0;
}

int state_input_frame(struct state_input *in, struct rdssd_frame *frame, struct sim_error *err)
{
	bool wanted = in->more;
	struct rdssd_error why;
	u32 unit;

	if (wanted && fread(frame, sizeof(*frame), 1, in->file) != 1)
		return ferror(in->file) ? cannot_read(in, err) :
		       sim_fail(err, "%s: the saved data is cut off", in->name);
	if (wanted && rdssd_frame_check(frame, &in->cfg, &unit, &in->chain, &why))
		return sim_fail(err, "%s: %s", in->name, why.text);
	in->more = wanted && unit != RDSSD_LAST_FRAME;
	if (!in->more && getc(in->file) != EOF)
		return sim_fail(err, "%s: the file is damaged: it goes on after its end", in->name);
	return wanted;
}

static void remove_temporary(void)
{
	if (*temporary)
		unlink(temporary);
	*temporary = '\0';
}

static void end_by_signal(int number)
{
	remove_temporary();
	signal(number, SIG_DFL);
	raise(number);
}

static void guard_temporary(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGTERM, SIGXFSZ };

	atexit(remove_temporary);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		struct sigaction old;

		if (!sigaction(signals[i], NULL, &old) && old.sa_handler == SIG_DFL)
			signal(signals[i], end_by_signal);
	}
}

FILE *state_output_begin(const char *path, bool private, struct sim_error *err)
{
	mode_t mask = umask(0);
	struct stat old;
	int fd = -1;

	umask(mask);
	if (!strcmp(path, "-") || (!stat(path, &old) && !S_ISREG(old.st_mode))) {
		sim_fail(err, "cannot write %s: a drive is saved only to a regular file", path);
		return NULL;
	}
	guard_temporary();
	if (!realpath(path, target))
		snprintf(target, sizeof(target), "%s", path);
	errno = *path ? ENAMETOOLONG : ENOENT;
	if (*path &&
	    snprintf(temporary, sizeof(temporary), "%s.XXXXXX", target) < sizeof(temporary))
		fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0) {
		sim_fail(err, "cannot write %s: %s", path, strerror(errno));
		*temporary = '\0';
		return NULL;
	}
	fchmod(fd, (private ? 0600 : 0666) & ~mask);
	return sim_must(fdopen(fd, "w"));
}

void state_output_cancel(FILE *file)
{
	fclose(file);
	remove_temporary();
}

int state_output_end(FILE *file, const char *path, struct sim_error *err)
{
	int ret = 0, dir;

	/* After a failed write, errno is still that write's. */
	if (ferror(file) || fflush(file) || fsync(fileno(file)) || rename(temporary, target))
		ret = sim_fail(err, "cannot write %s: %s", path, strerror(errno));
	state_output_cancel(file);
	dir = open(dirname(target), O_RDONLY | O_CLOEXEC);
	if (dir >= 0) {
		fsync(dir);
		close(dir);
	}
	return ret;
}
