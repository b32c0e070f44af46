// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>

#include "files.h"
#include "lines.h"
#include "settings_text.h"

int settings_set_profile(struct rdssd_options *opts, const char *name, struct sim_error *err)
{
	const struct rdssd_setting *setting = rdssd_setting_find("profile", strlen("profile"));
	struct rdssd_error cause;

	if (rdssd_options_set(opts, setting, name, strlen(name), &cause))
		return sim_fail(err, "%s", cause.text);
	return 0;
}

int settings_parse_words(struct rdssd_options *opts, const char *words, struct sim_error *err)
{
	struct rdssd_error cause;

	return rdssd_options_parse(opts, words, &cause) ? sim_fail(err, "%s", cause.text) : 0;
}

/* Turn key = "value", as people write it in files, into the key=value that the model takes. */
static void join_assignments(char *line)
{
	char *out = line;

	for (char *quote = line; (quote = strpbrk(quote, "\"'"));)
		*quote = ' ';
	for (const char *in = line; *in; in++) {
		bool after_sign = out > line && out[-1] == '=';

		if (!isblank((unsigned char)*in) || !(after_sign || in[strspn(in, " \t")] == '='))
			*out++ = *in;
	}
	*out = '\0';
}

static int parse_lines(struct rdssd_options *opts, struct line_reader *lines,
		       struct sim_error *err)
{
	bool any = false;
	char *line;
	int ret;

	while ((ret = lines_next(lines, &line, err)) > 0) {
		line[strcspn(line, "#")] = '\0';
		any |= *line;
		join_assignments(line);
		if (settings_parse_words(opts, line, err))
			return lines_blame(lines, err);
	}
	if (!ret && !any)
		sim_warn("%s has no setting", lines->name);
	return ret;
}

int settings_load(struct rdssd_options *opts, const char *path, struct sim_error *err)
{
	struct line_reader lines = { input_open(path, err), input_name(path) };
	int ret;

	if (!lines.file)
		return -EINVAL;
	ret = parse_lines(opts, &lines, err);
	input_close(lines.file);
	return ret;
}
