// SPDX-License-Identifier: GPL-2.0
/* Changes a script by whole lines, as changed bytes would seldom make sense. */
#include "fuzz.h"
#include "values.h"

#define LINE_BYTES	160

static int setting_line(u64 *random, char *line)
{
	const struct rdssd_setting *setting =
		&rdssd_settings[sim_random_below(random, RDSSD_NR_SETTINGS)];
	bool live = setting->live && sim_random_below(random, 2);
	char value[64];

	random_value(random, setting, value, sizeof(value));
	return snprintf(line, LINE_BYTES, "%s %s=%s\n", live ? "set" : "drive", setting->name,
			value);
}

static int command_line(u64 *random, char *line)
{
	const struct script_command *command =
		&script_commands[sim_random_below(random, nr_script_commands)];
	int len = snprintf(line, LINE_BYTES, "%s", command->name);

	for (u32 i = 0; i < SCRIPT_NUMBERS && command->most[i]; i++)
		len += snprintf(line + len, LINE_BYTES - len, " %llu",
				random_magnitude(random, 0, command->most[i]));
	line[len] = '\n';
	return len + 1;
}

static size_t line_start(const u8 *data, size_t at)
{
	while (at && data[at - 1] != '\n')
		at--;
	return at;
}

static size_t change_a_line(u64 *random, u8 *data, size_t size, size_t max_size)
{
	size_t at = line_start(data, sim_random_below(random, size + 1));
	const u8 *end = memchr(data + at, '\n', size - at);
	size_t cut = 0, len = 0;
	char line[LINE_BYTES];

	if (sim_random_below(random, 4))
		len = (sim_random_below(random, 3) ? setting_line : command_line)(random, line);
	if (end && (!len || size + len > max_size))
		cut = end + 1 - (data + at);
	if (size - cut + len > max_size)
		len = 0;
	memmove(data + at + len, data + at + cut, size - at - cut);
	memcpy(data + at, line, len);
	return size - cut + len;
}

size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t max_size, unsigned int seed)
{
	u64 random = seed;

	for (u32 changes = random_magnitude(&random, 1, 12); changes; changes--)
		size = change_a_line(&random, data, size, max_size);
	return size;
}
