// SPDX-License-Identifier: GPL-2.0
/*
 * A log or a recording is refused with a reason, or gives finite values in order
 * of time. Each input is read under several names, as the name tells a log's kind.
 */
#include <math.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../ctl/plot/plot.h"
#include "fuzz.h"

static jmp_buf refused;

void die(enum ctl_status status, const char *format, ...)
{
	char text[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	require(status == CTL_BAD_INPUT && *text);
	longjmp(refused, 1);
}

/* The rest of what the readers ask of rdssdctl. No option is wrong here. */
void usage_error(const char *format, ...)
{
	abort();
}

u64 parse_count(const char *option, const char *text, u64 least, u64 most)
{
	return strtoull(text, NULL, 10);
}

void say(const char *format, ...)
{
}

void *must(void *memory)
{
	return sim_must(memory);
}

char *text_of(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	require(vasprintf(&text, format, args) >= 0);
	va_end(args);
	return text;
}

static void check(const struct figure *fig, const struct series *series)
{
	double time = 0;

	require(series->count <= figure_most_patches(fig) + 2);
	for (const struct patch *p = series->patches; p < series->patches + series->count; p++) {
		require(isfinite(p->value) && p->value >= 0 && p->from >= time && p->to > p->from);
		time = p->to;
	}
}

static void draw(struct figure *fig)
{
	FILE *out;

	if (!figure_prune(fig))
		return;
	for (const struct series *s = fig->series; s; s = s->next) {
		check(fig, s);
		if (s->count > 1000)
			return;
	}
	out = must(fopen("/dev/null", "w"));
	gnuplot_script(out, fig, FORMAT_PNG);
	fclose(out);
}

static void plot(const char *path, char **names, const char *stonewall)
{
	static struct inputs in;
	static struct figure fig;
	static struct csv csv;

	fig = (struct figure){ .title = "", .heat.label = "worst_stress" };
	inputs_plan(&in, names, NULL, NULL, stonewall);
	for (struct input *file = in.files; file < in.end; file++)
		file->path = path;
	if (!setjmp(refused)) {
		inputs_read(&in, &fig, &csv);
		draw(&fig);
	}
	csv_close(&csv);
	figure_free(&fig);
	inputs_free(&in);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	int fd = memfd_create("plot", 0);
	char path[32];

	require(fd >= 0 && write(fd, data, size) == size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	plot(path, (char *[]){ "a_bw.log", "a_lat.log", NULL }, "2");
	plot(path, (char *[]){ "a_iops.1.log", NULL }, NULL);
	close(fd);
	return 0;
}
