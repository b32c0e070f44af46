// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: nvme_ioctl DRIVE
 *
 * For observe.sh: the ioctls that no tool would send. It has random commands, whose
 * buffers end at an unmapped page, and checks that each writes only what it should.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/nvme_ioctl.h>
#include <rdssd/nvme.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define ROUNDS		5000
#define ROOM		8192
#define UNTOUCHED	0xa5

#define expect(holds)	((holds) ? (void)0 : errx(1, "%d: not true: " #holds, __LINE__))
#define pick(...)	({ const u32 of[] = { __VA_ARGS__ }; of[random() % (sizeof(of) / 4)]; })

static int fd;
static u8 *end;

static int call(unsigned long code, void *arg)
{
	int status = ioctl(fd, code, arg);

	return status < 0 ? -errno : status;
}

#define identify(buffer, ...) call(NVME_IOCTL_ADMIN_CMD, &(struct nvme_passthru_cmd){	\
	.opcode = 0x06, .cdw10 = 1, .addr = (unsigned long)(buffer), .data_len = 4096,	\
	__VA_ARGS__ })

static bool is_all(const u8 *from, const u8 *to, u8 byte)
{
	return from >= to || (*from == byte && !memcmp(from, from + 1, to - from - 1));
}

/* Whether it was carried out. */
static bool try_random(void)
{
	u32 room = pick(0, 4, 512, 4095, 4096, ROOM), words = pick(1, 128, 1024, 2048, 2049, 65536);
	struct nvme_passthru_cmd64 cmd = {
		.opcode = pick(0x02, 0x02, 0x06, random()),
		.nsid = pick(0, 1, 1, ~0U, random()),
		.addr = (unsigned long)(end - room),
		.data_len = pick(room, room, room, ~0U),
		.cdw10 = (words - 1) << 16 | pick(0, 1, 2, 3, 0xc0, random() % 65536),
		.cdw11 = pick(0, 0, 0, 0, random()),
		.cdw12 = pick(0, 0, 0, 4, 508, 1024, random()),
		.cdw13 = pick(0, 0, 0, 0, 1),
		.result = ~0ULL,
	};
	u32 bytes = cmd.opcode == 0x06 ? 4096 : 4 * words;
	u8 *buffer = end - room;
	int status;

	memset(end - ROOM, UNTOUCHED, ROOM);
	status = call(NVME_IOCTL_ADMIN64_CMD, &cmd);
	expect(is_all(end - ROOM, buffer, UNTOUCHED));
	if (status < 0) {
		expect(status == -EFAULT && cmd.data_len > room);
		return false;
	}
	expect(!cmd.result);
	expect((status == RDSSD_NVME_INVALID_OPCODE) == (cmd.opcode != 0x02 && cmd.opcode != 0x06));
	expect(is_all(buffer + (status ? 0 : bytes), end, UNTOUCHED));
	/* No log is longer than 1 KiB. */
	expect(status || (bytes <= room && is_all(buffer + 1024, buffer + bytes, 0)));
	return !status;
}

int main(int argc, char **argv)
{
	u8 *map = mmap(NULL, 2 * ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct nvme_passthru_cmd64 read = { .opcode = 0x02, .nsid = 1 };
	u32 done = 0;

	expect(argc == 2 && map != MAP_FAILED);
	end = map + ROOM;
	expect(!mprotect(end, ROOM, PROT_NONE));
	fd = open(argv[1], O_RDONLY);
	expect(call(NVME_IOCTL_ID, NULL) == 1);

	expect(identify(map) == 0);
	expect(identify(NULL) == -EFAULT);
	expect(identify(end - 4095) == -EFAULT);
	expect(identify(map, .flags = 1) == -EINVAL);
	expect(identify(map, .metadata_len = 8) == -EINVAL);
	expect(call(NVME_IOCTL_ADMIN_CMD, end - 8) == -EFAULT);
	expect(call(NVME_IOCTL_IO64_CMD, &read) == RDSSD_NVME_INVALID_OPCODE);
	expect(call(NVME_IOCTL_RESET, NULL) == -ENOTTY);

	for (u32 round = 0; round < ROUNDS; round++)
		done += try_random();
	expect(done > ROUNDS / 50);

	expect(!setuid(65534));
	expect(call(NVME_IOCTL_ID, NULL) == -EACCES);
	expect(identify(map) == -EACCES);
	expect(call(NVME_IOCTL_ADMIN64_CMD, &read) == -EACCES);
	return 0;
}
