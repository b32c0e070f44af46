// SPDX-License-Identifier: GPL-2.0
/*
 * See rdssd/nvme.h. The offsets are those of NVMe 1.4, and the comments have its
 * names for the fields. A page starts zeroed, which stands for "not supported".
 */
#include <linux/string.h>
#include <rdssd/nvme.h>

#include "layers.h"

enum { GET_LOG_PAGE = 0x02, IDENTIFY = 0x06 };
enum { CNS_NAMESPACE, CNS_CONTROLLER, CNS_ACTIVE_NAMESPACES, CNS_DESCRIPTORS };
enum { LOG_ERRORS = 0x01, LOG_SMART = 0x02, LOG_COUNTERS = 0xc0 };

#define ALL_NAMESPACES		U32_MAX
#define ERROR_ENTRY_BYTES	64
#define SMART_BYTES		512
#define COUNTERS_BYTES		1024
/* SMART counts data in thousands of 512 bytes. */
#define DATA_UNIT_BYTES		512000
#define ZERO_CELSIUS_K		273
#define WARNING_CELSIUS		70
#define CRITICAL_CELSIUS	85
#define SPARE_THRESHOLD		10
/* A drive's EUI-64 is this plus its serial: 02, for "not from an IEEE registry", then "RDS". */
#define EUI64_BASE		0x0252445300000000ULL

/* Store @value in a little-endian field of @bytes. The upper half of one of 16 bytes stays zero. */
static void put(u8 *at, u32 bytes, u64 value)
{
	for (; bytes--; value >>= 8)
		*at++ = value & 0xff;
}

static void put_text(u8 *at, u32 bytes, const char *text)
{
	memset(at, ' ', bytes);
	memcpy(at, text, strnlen(text, bytes));
}

static u64 eui64(const struct rdssd_model *m)
{
	return EUI64_BASE | m->cfg.serial;
}

static void put_eui64(u8 *at, const struct rdssd_model *m)
{
	put(at, 8, __builtin_bswap64(eui64(m)));
}

void rdssd_model_identity(const struct rdssd_model *m, struct rdssd_identity *identity)
{
	scnprintf(identity->model, sizeof(identity->model), "rdssd %s",
		  rdssd_profile(m->cfg.profile)->name);
	scnprintf(identity->serial, sizeof(identity->serial), "RDSSD%08llu", m->cfg.serial);
	scnprintf(identity->wwid, sizeof(identity->wwid), "eui.%016llx", eui64(m));
}

void rdssd_model_set_serial(struct rdssd_model *m, u32 serial)
{
	m->cfg.serial = serial;
}

static void describe_controller(const struct rdssd_model *m, u8 *page)
{
	struct rdssd_identity identity;

	rdssd_model_identity(m, &identity);
	put_text(page + 4, 20, identity.serial);		/* SN */
	put_text(page + 24, 40, identity.model);		/* MN */
	put_text(page + 64, 8, RDSSD_FIRMWARE_REV);		/* FR */
	put(page + 77, 1, __ffs(RDSSD_MAX_TRANSFER_BYTES / RDSSD_NVME_PAGE_BYTES)); /* MDTS */
	put(page + 80, 4, 0x10400);				/* VER */
	put(page + 111, 1, 1);					/* CNTRLTYPE: for I/O */
	put(page + 260, 1, 0x03);				/* FRMW: one slot, read-only */
	put(page + 261, 1, 0x05);				/* LPA: SMART by nsid, offsets */
	put(page + 262, 1, RDSSD_LOGGED_ERRORS - 1);		/* ELPE */
	put(page + 266, 2, ZERO_CELSIUS_K + WARNING_CELSIUS);	/* WCTEMP */
	put(page + 268, 2, ZERO_CELSIUS_K + CRITICAL_CELSIUS);	/* CCTEMP */
	put(page + 280, 16, m->cfg.capacity);			/* TNVMCAP */
	put(page + 512, 1, 0x66);				/* SQES */
	put(page + 513, 1, 0x44);				/* CQES */
	put(page + 514, 2, m->cfg.queue_depth);			/* MAXCMD */
	put(page + 516, 4, 1);					/* NN */
	put(page + 520, 2, 0x0c);				/* ONCS: discard, write-zeroes */
	put(page + 525, 1, m->cfg.buffer_protected ? 4 : 5);	/* VWC */
	scnprintf((char *)page + 768, 256,			/* SUBNQN */
		  "nqn.2014-08.org.nvmexpress:uuid:72647373-6400-8000-8000-%012llx", m->cfg.serial);
}

static u64 to_lbas(const struct rdssd_model *m, u64 bytes)
{
	return div64_u64(bytes, m->cfg.logical_block_size);
}

static void describe_namespace(const struct rdssd_model *m, u8 *page)
{
	u64 lbas = to_lbas(m, m->cfg.capacity);

	put(page, 8, lbas);					/* NSZE */
	put(page + 8, 8, lbas);					/* NCAP */
	put(page + 16, 8, lbas);				/* NUSE */
	put(page + 33, 1, 0x09);				/* DLFEAT: discards give zeroes */
	put(page + 48, 16, m->cfg.capacity);			/* NVMCAP */
	put_eui64(page + 120, m);				/* EUI64 */
	put(page + 130, 1, fls64(m->cfg.logical_block_size) - 1); /* LBAF0.LBADS */
}

static enum rdssd_nvme_status identify(const struct rdssd_model *m,
				       const struct rdssd_nvme_command *command, u8 *page)
{
	switch (command->cdw10 & 0xff) {
	case CNS_CONTROLLER:
		describe_controller(m, page);
		return RDSSD_NVME_SUCCESS;
	case CNS_ACTIVE_NAMESPACES:
		/* The list has the namespaces above the one that the command names. */
		put(page, 4, command->nsid < RDSSD_NSID ? RDSSD_NSID : 0);
		return command->nsid < ALL_NAMESPACES - 1 ? RDSSD_NVME_SUCCESS :
							    RDSSD_NVME_INVALID_NAMESPACE;
	case CNS_NAMESPACE:
		describe_namespace(m, page);
		break;
	case CNS_DESCRIPTORS:
		put(page, 1, 1);				/* NIDT: an EUI-64 */
		put(page + 1, 1, 8);				/* NIDL */
		put_eui64(page + 4, m);				/* NID */
		break;
	default:
		return RDSSD_NVME_INVALID_FIELD;
	}
	return command->nsid == RDSSD_NSID ? RDSSD_NVME_SUCCESS : RDSSD_NVME_INVALID_NAMESPACE;
}

static u64 total(const struct rdssd_model *m, enum rdssd_counter counter)
{
	return rdssd_life_total(&m->core.life, &m->core.stats, counter);
}

static u64 data_units(u64 bytes)
{
	return bytes ? div_u64(bytes - 1, DATA_UNIT_BYTES) + 1 : 0;
}

/* SMART's Percentage Used: the blocks' mean wear, worked out without a visit to each. */
static u64 percent_used(const struct rdssd_model *m)
{
	u64 erases = min_t(u64, total(m, RDSSD_ERASED_BLOCKS), U64_MAX / 200);
	u64 hundredths = m->cfg.pe_cycles * 100 + div_u64(erases * 100, m->geo.blocks);

	return m->cfg.lifetime_used + div64_u64(hundredths, m->cfg.rated_pe_cycles);
}

/* SMART's Available Spare: the part left of the stripes that can be lost before it is read-only. */
static u32 percent_spare(const struct rdssd_model *m)
{
	int left = rdssd_surplus_stripes(&m->ftl, m->nand.failed_dies);
	u32 lost = rdssd_surplus_stripes(&m->ftl, 0) - left + m->ftl.bad.stripes_owed;

	if (m->ftl.bad.read_only)
		return 0;
	left = max(left, 0) + 1;
	return (u32)div_u64(100ULL * left, left + lost);
}

static u32 describe_health(const struct rdssd_model *m, u8 *page)
{
	const struct rdssd_life *life = &m->core.life;
	u64 ms = life->powered_ms +
		 div_u64(m->core.now_ns - m->nand.cells.ticked_ns, NSEC_PER_MSEC);
	u32 spare = percent_spare(m);

	put(page, 1, (spare < SPARE_THRESHOLD) | (m->cfg.temperature >= WARNING_CELSIUS) << 1 |
		     !!m->nand.failed_dies << 2 | m->ftl.bad.read_only << 3); /* Critical Warning */
	put(page + 1, 2, ZERO_CELSIUS_K + m->cfg.temperature);	/* Composite Temperature */
	put(page + 3, 1, spare);				/* Available Spare */
	put(page + 4, 1, SPARE_THRESHOLD);			/* Available Spare Threshold */
	put(page + 5, 1, min_t(u64, percent_used(m), 255));	/* Percentage Used */
	put(page + 32, 16, data_units(total(m, RDSSD_HOST_READ_BYTES)));  /* Data Units Read */
	put(page + 48, 16, data_units(total(m, RDSSD_HOST_WRITE_BYTES))); /* Data Units Written */
	put(page + 64, 16, total(m, RDSSD_HOST_READS));		/* Host Read Commands */
	put(page + 80, 16, total(m, RDSSD_HOST_WRITES));	/* Host Write Commands */
	put(page + 112, 16, m->hostif.power_cuts + 1ULL);	/* Power Cycles */
	put(page + 128, 16, div_u64(ms, 3600 * MSEC_PER_SEC));	/* Power On Hours */
	put(page + 144, 16, m->hostif.power_cuts);		/* Unsafe Shutdowns */
	put(page + 160, 16, life->errors);			/* Media Errors */
	put(page + 176, 16, life->errors);			/* Error Information Log Entries */
	return SMART_BYTES;
}

/* Fill in the log of errors, the newest first, and return its size. */
static u32 describe_errors(const struct rdssd_model *m, u8 *entry)
{
	const struct rdssd_life *life = &m->core.life;
	u64 n;

	for (n = life->errors; n && life->errors - n < RDSSD_LOGGED_ERRORS; n--) {
		u64 offset_bytes = life->error_offsets[(n - 1) % RDSSD_LOGGED_ERRORS];

		put(entry, 8, n);				/* Error Count */
		put(entry + 8, 2, 1);				/* Submission Queue ID */
		put(entry + 12, 2, RDSSD_NVME_UNRECOVERED_READ << 1); /* Status Field */
		put(entry + 14, 2, 0xffff);			/* Parameter Error Location: none */
		put(entry + 16, 8, to_lbas(m, offset_bytes));	/* LBA */
		put(entry + 24, 4, RDSSD_NSID);			/* Namespace */
		entry += ERROR_ENTRY_BYTES;
	}
	return RDSSD_LOGGED_ERRORS * ERROR_ENTRY_BYTES;
}

/* Fill in the vendor's log of counters, but not the policies', which have no fixed place. */
static u32 describe_counters(const struct rdssd_model *m, u8 *page)
{
	u32 i;

	for (i = 0; i < min_t(u32, RDSSD_NR_DRIVE_COUNTERS, COUNTERS_BYTES / sizeof(u64)); i++)
		put(page + i * sizeof(u64), sizeof(u64), total(m, i));
	return COUNTERS_BYTES;
}

static enum rdssd_nvme_status get_log_page(const struct rdssd_model *m,
					   const struct rdssd_nvme_command *command, u8 *page)
{
	u64 offset = (u64)command->cdw13 << 32 | command->cdw12;
	u32 size;

	switch (command->cdw10 & 0xff) {
	case LOG_ERRORS:
		size = describe_errors(m, page);
		break;
	case LOG_SMART:
		size = describe_health(m, page);
		break;
	case LOG_COUNTERS:
		size = describe_counters(m, page);
		break;
	default:
		return RDSSD_NVME_INVALID_LOG_PAGE;
	}
	if (command->nsid > RDSSD_NSID && command->nsid != ALL_NAMESPACES)
		return RDSSD_NVME_INVALID_NAMESPACE;
	if (offset > size || offset % 4)
		return RDSSD_NVME_INVALID_FIELD;
	memmove(page, page + offset, size - offset);
	memset(page + size - offset, 0, offset);
	return RDSSD_NVME_SUCCESS;
}

enum rdssd_nvme_status rdssd_nvme_admin(const struct rdssd_model *m,
					const struct rdssd_nvme_command *command,
					struct rdssd_nvme_data *data)
{
	enum rdssd_nvme_status status;
	u64 bytes;

	memset(data, 0, sizeof(*data));
	switch (command->opcode) {
	case IDENTIFY:
		bytes = RDSSD_NVME_PAGE_BYTES;
		status = identify(m, command, data->page);
		break;
	case GET_LOG_PAGE:
		/* NUMDU and NUMDL count words of four bytes, less one. */
		bytes = ((command->cdw11 & 0xffff) * 0x10000ULL + (command->cdw10 >> 16) + 1) * 4;
		status = get_log_page(m, command, data->page);
		break;
	default:
		return RDSSD_NVME_INVALID_OPCODE;
	}
	if (status)
		return status;
	if (bytes > command->data_bytes || bytes > RDSSD_MAX_TRANSFER_BYTES)
		return RDSSD_NVME_INVALID_FIELD;
	data->bytes = (u32)bytes;
	return RDSSD_NVME_SUCCESS;
}
