// SPDX-License-Identifier: GPL-2.0
/* rdssd-sim: the SSD model on a virtual clock. See Documentation/simulator.rst. */
#include <stdio.h>

#include "command.h"

int main(int argc, char **argv)
{
	enum sim_status status = STATUS_BAD_INPUT;
	struct sim_error err;

	if (!command_parse(argc, argv, &err))
		status = command.action(&err);
	if (status != STATUS_OK)
		fprintf(stderr, "rdssd-sim: %s\n", err.text);
	return status;
}
