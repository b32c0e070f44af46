// SPDX-License-Identifier: GPL-2.0
/*
 * The ioctls through which nvme-cli and smartctl ask an NVMe namespace about itself.
 * Like the NVMe driver's, they return an error or else the command's status.
 */
#include <linux/capability.h>
#include <linux/nvme_ioctl.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "blk/drive.h"

/* The two forms of a command differ only in their result, which comes last. */
#define COMMAND_BYTES	offsetof(struct nvme_passthru_cmd, result)

static int ask_model(struct rdssd_engine *engine, const struct nvme_passthru_cmd *cmd,
		     struct rdssd_nvme_data *data)
{
	const struct rdssd_nvme_command command = {
		.opcode = cmd->opcode, .nsid = cmd->nsid, .data_bytes = cmd->data_len,
		.cdw10 = cmd->cdw10, .cdw11 = cmd->cdw11, .cdw12 = cmd->cdw12, .cdw13 = cmd->cdw13,
	};
	struct rdssd_health health;
	int status = -EIO;

	/* An idle model's clock stands still, and SMART's hours depend on it. */
	rdssd_pacer_run(engine);
	rdssd_engine_lock(engine);
	rdssd_model_health(engine->model, &health);
	if (health.powered)
		status = rdssd_nvme_admin(engine->model, &command, data);
	rdssd_engine_unlock(engine);
	return status;
}

static int send_data(u64 address, const struct rdssd_nvme_data *data)
{
	u32 bytes = min_t(u32, data->bytes, sizeof(data->page));
	void __user *buffer = u64_to_user_ptr(address);

	if (copy_to_user(buffer, data->page, bytes) ||
	    clear_user(buffer + bytes, data->bytes - bytes))
		return -EFAULT;
	return 0;
}

static int admin_command(struct rdssd_drive *drive, const void __user *arg, void __user *result,
			 size_t result_bytes)
{
	struct rdssd_nvme_data *data;
	struct nvme_passthru_cmd cmd;
	int status;

	if (copy_from_user(&cmd, arg, COMMAND_BYTES))
		return -EFAULT;
	if (cmd.flags || cmd.metadata_len)
		return -EINVAL;

	data = kmalloc(sizeof(*data), GFP_KERNEL);
	if (!data)
		return -ENOMEM;
	status = ask_model(&drive->engine, &cmd, data) ?: send_data(cmd.addr, data);
	kfree(data);

	/* None of the commands has a result. */
	return status >= 0 && clear_user(result, result_bytes) ? -EFAULT : status;
}

int rdssd_ioctl(struct rdssd_drive *drive, unsigned int code, void __user *arg)
{
	struct nvme_passthru_cmd64 __user *wide = arg;
	struct nvme_passthru_cmd __user *narrow = arg;

	switch (code) {
	case NVME_IOCTL_ID:
	case NVME_IOCTL_ADMIN_CMD:
	case NVME_IOCTL_ADMIN64_CMD:
	case NVME_IOCTL_SUBMIT_IO:
	case NVME_IOCTL_IO_CMD:
	case NVME_IOCTL_IO64_CMD:
		break;
	default:
		return -ENOTTY;
	}
	if (!capable(CAP_SYS_ADMIN))
		return -EACCES;

	if (code == NVME_IOCTL_ADMIN_CMD)
		return admin_command(drive, arg, &narrow->result, sizeof(narrow->result));
	if (code == NVME_IOCTL_ADMIN64_CMD)
		return admin_command(drive, arg, &wide->result, sizeof(wide->result));
	return code == NVME_IOCTL_ID ? RDSSD_NSID : RDSSD_NVME_INVALID_OPCODE;
}
