/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Saving and loading are one walk over the model, so that they cannot disagree.
 * It passes each field through a codec, which writes it down or replaces it by what
 * the file says. A load starts from a new, empty drive; whatever follows from the
 * fields, such as the reverse map and the lists, it works out as it goes.
 *
 * The codec's first error sticks, and all values read as zero from then on.
 */
#ifndef _RDSSD_SAVED_H
#define _RDSSD_SAVED_H

#include <rdssd/state.h>

#include "core/field.h"
#include "layers.h"

#define RDSSD_NAME_BYTES	128
#define RDSSD_DAMAGED		"the state is damaged: "

struct rdssd_record {
	const u8 *name, *payload, *end;
	u8 name_bytes;
	bool needed, taken;
};

struct rdssd_codec {
	struct rdssd_model *m;
	bool loading;
	int error;
	struct rdssd_error *err;
	char name[RDSSD_NAME_BYTES];	/* of the record in hand */

	/* Saving */
	struct rdssd_state out;
	size_t room, payload_start;

	/* Loading */
	const struct rdssd_loading *how;
	struct rdssd_record *records;
	u32 nr_records;
	const u8 *at, *end;

	/* The column in hand: @repeats values are yet to be written or read, @step apart. */
	u64 value, step, repeats;
	bool step_is_new;
};

/* envelope.c */
void rdssd_put_le(u8 *to, u64 value, u32 bytes);
u64 rdssd_get_le(const u8 *from, u32 bytes);
void rdssd_envelope_seal(const struct rdssd_state *state, bool with_data);
int rdssd_envelope_check(const struct rdssd_state *state, struct rdssd_error *err);

/* codec.c */
__printf(2, 3) void rdssd_refuse(struct rdssd_codec *io, const char *format, ...);
bool rdssd_reserve(struct rdssd_codec *io, u64 bytes);
bool rdssd_reserve_tables(struct rdssd_codec *io);
bool rdssd_is_word(const u8 *text, size_t count);
void rdssd_codec_put(struct rdssd_codec *io, const void *bytes, size_t count);
void rdssd_codec_index(struct rdssd_codec *io, const struct rdssd_state *state);
void rdssd_codec_check_unknown(struct rdssd_codec *io, const char *prefix);
/* A record that was opened must be closed. A loader that does not know a @needed one refuses. */
__printf(3, 4) bool rdssd_record_open(struct rdssd_codec *io, bool needed, const char *format, ...);
void rdssd_record_close(struct rdssd_codec *io);
void rdssd_put_run(struct rdssd_codec *io, u64 first, u64 step, u32 count);
u64 rdssd_get_run(struct rdssd_codec *io, u32 *count);
u64 rdssd_pass(struct rdssd_codec *io, u64 value, u64 most);
u64 rdssd_pass_one(struct rdssd_codec *io, const char *name, u64 value, u64 most);

/* fields.c. The records are named @prefix.NAME, and hold @count structs that lie @stride apart. */
void rdssd_pass_fields(struct rdssd_codec *io, const char *prefix, const struct rdssd_field *fields,
		       void *first, size_t stride, u32 count);

#define rdssd_pass_array(io, prefix, fields, first, count) \
	rdssd_pass_fields(io, prefix, fields, first, sizeof((first)[0]), count)

/* The parts of the walk, each in its file. */
void rdssd_save_settings(struct rdssd_codec *io);
void rdssd_load_settings(struct rdssd_codec *io, struct rdssd_config *cfg);
void rdssd_pass_flash(struct rdssd_codec *io);
void rdssd_pass_ftl(struct rdssd_codec *io);
void rdssd_pass_work(struct rdssd_codec *io);
u64 rdssd_uncounted_bytes(const struct rdssd_bg *bg, enum rdssd_counter counter);

/* Refuse the state as damaged unless @condition holds. True while there is no error. */
#define rdssd_require(io, condition, format, ...) ({				\
	struct rdssd_codec *__io = (io);					\
										\
	if (!__io->error && !(condition))					\
		rdssd_refuse(__io, RDSSD_DAMAGED format, ##__VA_ARGS__);	\
	!__io->error;								\
})

static inline bool rdssd_stripe_in_use(const struct rdssd_stripe *stripe)
{
	return stripe->state == RDSSD_STRIPE_OPEN || stripe->state == RDSSD_STRIPE_FULL;
}

/* A file refers to a stripe by one more than its index, and to none by 0. */
static inline struct rdssd_stripe *rdssd_pass_stripe(struct rdssd_codec *io, const char *name,
						     const struct rdssd_stripe *stripe)
{
	u32 number = rdssd_pass_one(io, name, stripe ? stripe->sb.index + 1 : 0,
				    io->m->geo.stripes);

	return number ? &io->m->ftl.stripes[number - 1] : NULL;
}

/**
 * struct rdssd_order - the stripes on some lists, in their order
 * @name: of the record
 * @heads: the lists
 * @nr_heads: how many
 * @links: the first stripe's link in them
 * @stride: from there to the next stripe's
 * @append: move a stripe to the end of its list, or return false if it belongs on none
 */
struct rdssd_order {
	const char *name;
	const struct list_head *heads;
	u32 nr_heads;
	const struct list_head *links;
	size_t stride;
	bool (*append)(struct rdssd_model *m, struct rdssd_stripe *stripe);
};

void rdssd_pass_order(struct rdssd_codec *io, const struct rdssd_order *order);

#endif
