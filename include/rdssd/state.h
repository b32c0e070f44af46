/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Saved states: a model as bytes that any later release, on any machine, turns
 * back into a model. Documentation/saved-drives.rst has the format.
 *
 * These calls may sleep, and their work grows with the drive. Those that return
 * an int return 0, or an error with its cause in @err: -EINVAL if the bytes or
 * the settings are at fault.
 */
#ifndef _RDSSD_SAVED_STATE_H
#define _RDSSD_SAVED_STATE_H

#include <rdssd/model.h>

#define RDSSD_STATE_VERSION		1
#define RDSSD_STATE_HEADER_BYTES	32
#define RDSSD_MAX_STATE_BYTES		BIT_ULL(36)

/* A saved state in memory. Its owner frees @bytes with kvfree(), which is free() on the host. */
struct rdssd_state {
	u8 *bytes;
	size_t size;
};

/*
 * The drive as at a flush: what is in the write buffer counts as programmed, and
 * requests in flight are left out. Its own work goes on from where it is.
 * @with_data says that the caller will append frames.
 */
int rdssd_state_save(struct rdssd_model *m, bool with_data, struct rdssd_state *state,
		     struct rdssd_error *err);

/**
 * struct rdssd_loading - how a state is loaded; any member may be NULL
 * @changes: settings to change: live ones, serial, store, queue_depth, poll_queues or power_fault
 * @observer: of the new model
 * @reserve: is asked before the model takes @bytes more memory, and now and then for
 *	     none. An error from it, with its cause in @err, ends the loading.
 * @context: for @reserve
 */
struct rdssd_loading {
	const struct rdssd_options *changes;
	const struct rdssd_observer *observer;
	int (*reserve)(void *context, u64 bytes, struct rdssd_error *err);
	void *context;
};

/* Check all of @state and make *@model of it, with its clock at zero. @how may be NULL. */
int rdssd_state_load(const struct rdssd_state *state, const struct rdssd_loading *how,
		     struct rdssd_model **model, struct rdssd_error *err);

/* Only check the checksum and the settings, and say what the drive's would be. */
int rdssd_state_config(const struct rdssd_state *state, const struct rdssd_options *changes,
		       struct rdssd_config *cfg, struct rdssd_error *err);

/* For reading a file: the size of the state that begins with these @count bytes. */
int rdssd_state_size(const u8 *header, size_t count, u64 *size, struct rdssd_error *err);

/*
 * For a loaded model that is to take the place of a running one, whose data it has
 * to agree with. rdssd_model_holding() does bounded work: it says what @unit holds,
 * and shrinks *@units to a run that holds the same. rdssd_state_impose() makes a range
 * hold that, by writing, discarding or losing the units that do not; it runs the model,
 * which must have no request. rdssd_state_inherit() takes over what no file has.
 */
enum rdssd_holding { RDSSD_HOLDS_NOTHING, RDSSD_HOLDS_DATA, RDSSD_HOLDS_LOST };

enum rdssd_holding rdssd_model_holding(const struct rdssd_model *m, u32 unit, u32 *units);
int rdssd_state_impose(struct rdssd_model *m, struct rdssd_range range, enum rdssd_holding holding,
		       const struct rdssd_loading *how, struct rdssd_error *err);
void rdssd_state_inherit(struct rdssd_model *m, const struct rdssd_model *old);

/*
 * The user's bytes follow a state as frames, one for each unit that is not all
 * zeroes, and then one for RDSSD_LAST_FRAME. Each checksum takes in the one before:
 * *@chain starts as rdssd_state_checksum().
 */
#define RDSSD_LAST_FRAME	0xffffffffU

struct rdssd_frame {
	u8 checksum[4], unit[4];
	u8 bytes[RDSSD_UNIT_BYTES];
};

bool rdssd_state_has_data(const struct rdssd_state *state);
u32 rdssd_state_checksum(const struct rdssd_state *state);
void rdssd_frame_seal(struct rdssd_frame *frame, u32 unit, u32 *chain);
int rdssd_frame_check(const struct rdssd_frame *frame, const struct rdssd_config *cfg, u32 *unit,
		      u32 *chain, struct rdssd_error *err);

#endif
