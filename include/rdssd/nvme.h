/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a drive says of itself: its names, and its answers to NVMe's admin
 * commands. Documentation/identity.rst lists the fields.
 */
#ifndef _RDSSD_NVME_H
#define _RDSSD_NVME_H

#include <rdssd/model.h>

#define RDSSD_FIRMWARE_REV	"1.1"
#define RDSSD_NSID		1
#define RDSSD_NVME_PAGE_BYTES	4096

/* The status field of a completion, without its phase bit. None is worth a retry. */
enum rdssd_nvme_status {
	RDSSD_NVME_SUCCESS		= 0,
	RDSSD_NVME_INVALID_OPCODE	= 0x4001,
	RDSSD_NVME_INVALID_FIELD	= 0x4002,
	RDSSD_NVME_INVALID_NAMESPACE	= 0x400b,
	RDSSD_NVME_INVALID_LOG_PAGE	= 0x4109,
	RDSSD_NVME_UNRECOVERED_READ	= 0x4281,
};

struct rdssd_identity {
	char model[41];
	char serial[21];
	char wwid[21];
};

/* An admin command. @data_bytes is the size of the host's buffer. */
struct rdssd_nvme_command {
	u8 opcode;
	u32 nsid, data_bytes;
	u32 cdw10, cdw11, cdw12, cdw13;
};

/* The host gets @bytes, no more than its buffer holds: those of @page, and then zeroes. */
struct rdssd_nvme_data {
	u32 bytes;
	u8 page[RDSSD_NVME_PAGE_BYTES];
};

void rdssd_model_identity(const struct rdssd_model *m, struct rdssd_identity *identity);

/* Set the serial, for a caller that chooses it, before the drive is first seen. */
void rdssd_model_set_serial(struct rdssd_model *m, u32 serial);

/* Answer an admin command, in none of the drive's time. After an error there is no data. */
enum rdssd_nvme_status rdssd_nvme_admin(const struct rdssd_model *m,
					const struct rdssd_nvme_command *command,
					struct rdssd_nvme_data *data);

#endif
