// SPDX-License-Identifier: GPL-2.0
/* --load-state and --save-state. */
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "common/state_file.h"

static struct state_input loaded;
/* The drive was saved with timing=off: it is simulated with timing on, and saved with it off. */
static bool lent_timing;

static const struct rdssd_setting *timing(void)
{
	return rdssd_setting_find("timing", strlen("timing"));
}

static int read_state(struct sim_error *err)
{
	FILE *file = input_open(command.load_path, err);
	struct rdssd_frame frame;
	int ret;

	if (!file)
		return -EINVAL;
	ret = state_input_begin(&loaded, file, input_name(command.load_path), &command.options,
				err);
	while (ret >= 0 && (ret = state_input_frame(&loaded, &frame, err)) > 0)
		;
	input_close(file);
	return ret;
}

int state_resolve(struct sim_error *err)
{
	struct rdssd_error why;

	/* Try the file now, so that a path that cannot be written does not waste the run. */
	if (command.save_path) {
		FILE *trial = state_output_begin(command.save_path, false, err);

		if (!trial)
			return -EINVAL;
		state_output_cancel(trial);
	}
	if (!command.load_path) {
		if (rdssd_config_resolve(&command.config, &command.options, RDSSD_CAPACITY_NATIVE,
					 &why))
			return sim_fail(err, "%s", why.text);
		return 0;
	}
	if (read_state(err))
		return -EINVAL;
	if (command.save_path && rdssd_state_has_data(&loaded.state))
		sim_warn("%s holds the drive's data too, which the simulator leaves out of %s",
			 loaded.name, command.save_path);
	command.config = loaded.cfg;
	lent_timing = !loaded.cfg.timing && !rdssd_options_give(&command.options, "timing");
	return 0;
}

struct sim *state_create_sim(struct sim_error *err)
{
	struct rdssd_loading how = { .changes = &command.options };
	struct rdssd_model *model;
	struct rdssd_error why;
	int error;

	if (!command.load_path)
		return sim_create(&command.config, err);
	error = rdssd_state_load(&loaded.state, &how, &model, &why);
	free(loaded.state.bytes);
	loaded.state = (struct rdssd_state){};
	if (error) {
		sim_fail(err, "%s: %s", loaded.name, why.text);
		return NULL;
	}
	if (lent_timing)
		rdssd_model_set(model, timing(), true, &why);
	return sim_adopt(model, err);
}

int state_save(struct sim *sim, struct sim_error *err)
{
	struct rdssd_state state;
	struct rdssd_error why;
	FILE *file;

	if (!command.save_path)
		return 0;
	if (lent_timing)
		rdssd_model_set(sim->model, timing(), false, &why);
	if (rdssd_state_save(sim->model, false, &state, &why))
		return sim_fail(err, "cannot write %s: %s", command.save_path, why.text);
	file = state_output_begin(command.save_path, false, err);
	if (file)
		fwrite(state.bytes, 1, state.size, file);
	free(state.bytes);
	return file ? state_output_end(file, command.save_path, err) : -EINVAL;
}
