// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state_file.h"
#include "undo.h"

const struct output_kind state_output = { "a saved drive", "^RDSSDSAV" };

/* The file to replace, its directory, and the new file's name until it is complete. */
static char target[PATH_MAX], directory[PATH_MAX], temporary[PATH_MAX + 64];
static bool nameless;

/*
 * Saving reads all of a model, most of which has never been written. In user-mode Linux,
 * each such page takes one of the host's vm.max_map_count mappings, whereas a run of
 * written pages shares one. M_PERTURB makes calloc() write all that it returns.
 */
static void suit_user_mode_linux(void)
{
	if (getenv("RDSSD_USER_MODE"))
		mallopt(M_PERTURB, 0xff);
}

static int cannot_read(const struct state_input *in, struct sim_error *err)
{
	return sim_fail(err, "cannot read %s: %s", in->name, strerror(errno));
}

/* Read until the state has @size bytes. Allocate as they come, as a damaged header may lie. */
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

	suit_user_mode_linux();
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

	if (wanted && fread(frame, sizeof(*frame), 1, in->file) != 1)
		return ferror(in->file) ? cannot_read(in, err) :
		       sim_fail(err, "%s: the saved data is cut off", in->name);
	if (wanted && rdssd_frame_check(frame, &in->cfg, &in->unit, &in->chain, &why))
		return sim_fail(err, "%s: %s", in->name, why.text);
	in->more = wanted && in->unit != RDSSD_LAST_FRAME;
	if (!in->more && getc(in->file) != EOF)
		return sim_fail(err, "%s: the file is damaged: it goes on after its end", in->name);
	return wanted;
}

static bool has_data(const char *path)
{
	u8 header[RDSSD_STATE_HEADER_BYTES] = {};
	FILE *file = fopen(path, "re");
	bool whole = file && fread(header, sizeof(header), 1, file);

	if (file)
		fclose(file);
	return whole && rdssd_state_has_data(&(struct rdssd_state){ header, sizeof(header) });
}

static void remove_temporary(void)
{
	unlink(temporary);
}

/* A file without a name vanishes with the process, but not every file system has such files. */
static int create_temporary(const char *path, mode_t mode, struct sim_error *err)
{
	char copy[PATH_MAX];
	int fd;

	if (!realpath(path, target))
		snprintf(target, sizeof(target), "%s", path);
	memcpy(copy, target, sizeof(copy));
	snprintf(directory, sizeof(directory), "%s", dirname(copy));
	snprintf(temporary, sizeof(temporary), "%s/.rdssd-%d-%llx", directory, getpid(),
		 wall_ns());
	fd = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
	nameless = fd >= 0;
	if (undo_later(remove_temporary, err))
		return -EINVAL;
	if (!nameless)
		fd = open(temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
	return fd < 0 ? sim_fail(err, "cannot write %s: %s", path, strerror(errno)) : fd;
}

FILE *state_output_begin(const char *path, bool with_data, struct sim_error *err)
{
	struct stat old;
	bool exists = !stat(path, &old), had_data;
	int fd;

	suit_user_mode_linux();
	if (!*path || !strcmp(path, "-") || (exists && !S_ISREG(old.st_mode))) {
		sim_fail(err, "cannot write %s: a drive is saved only to a regular file", path);
		return NULL;
	}
	if (output_check(path, &state_output, err))
		return NULL;
	had_data = has_data(path);
	if (had_data && !with_data && !output_force) {
		sim_fail(err, "%s holds a drive's data, which would be lost; --force allows that",
			 path);
		return NULL;
	}
	fd = create_temporary(path, with_data || exists ? 0600 : 0666, err);
	if (fd < 0)
		return NULL;
	/* A file keeps its owner, if we may give it away, and its mode, unless it gains data. */
	if (exists && fchown(fd, old.st_uid, old.st_gid) && fchown(fd, -1, old.st_gid))
		old.st_mode &= ~0070;
	if (exists)
		fchmod(fd, old.st_mode & (with_data && !had_data ? 0700 : 0777));
	return sim_must(fdopen(fd, "w"));
}

void state_output_cancel(FILE *file)
{
	fclose(file);
	undo_now();
}

int state_output_end(FILE *file, const char *path, struct sim_error *err)
{
	char self[32];
	int ret = 0, dir;

	snprintf(self, sizeof(self), "/proc/self/fd/%d", fileno(file));
	/* After a failed write, errno is still that write's. */
	if (ferror(file) || fflush(file) || fsync(fileno(file)) ||
	    (nameless && linkat(AT_FDCWD, self, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW)) ||
	    rename(temporary, target))
		ret = sim_fail(err, "cannot write %s: %s", path, strerror(errno));
	state_output_cancel(file);
	dir = open(directory, O_RDONLY | O_CLOEXEC);
	if (dir >= 0) {
		fsync(dir);
		close(dir);
	}
	return ret;
}
