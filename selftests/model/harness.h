/* SPDX-License-Identifier: GPL-2.0 */
/* What the model tests share: KTAP output, and a caller that drives one model. */
#ifndef _HARNESS_H
#define _HARNESS_H

#include <rdssd/state.h>

#include "layers.h"

#define KIB	BIT_ULL(10)
#define MIB	BIT_ULL(20)
#define GIB	BIT_ULL(30)

struct test {
	const char *name;
	void (*run)(void);
};

#define TEST(function)	{ #function, function }

int run_tests(const struct test *tests, size_t count);
__printf(1, 2) void note(const char *format, ...);
bool expect_at(int line, const char *text, double value, double low, double high);

#define expect(condition)		expect_at(__LINE__, #condition, !!(condition), 1, 1)
#define expect_range(value, low, high)	expect_at(__LINE__, #value, value, low, high)
#define expect_eq(value, wanted)	expect_near(value, wanted, 0)
#define expect_near(value, wanted, slack) ({					\
	double __wanted = (wanted), __slack = (slack);				\
	expect_at(__LINE__, #value, value, __wanted - __slack, __wanted + __slack);	\
})

/* NULL, with the cause in @err, if the settings are refused. */
struct rdssd_model *try_drive(const char *settings, struct rdssd_error *err);
/* The drive under test. It replaces the last one, and is destroyed after the test. */
__printf(1, 2) struct rdssd_model *drive(const char *format, ...);
int try_set(struct rdssd_model *m, const char *name, const char *value);
void set(struct rdssd_model *m, const char *name, const char *value);

void fill_table_pool(struct rdssd_model *m);
/* The next completion up to @until_ns, with the pool of tables kept full. */
struct rdssd_request *next_done(struct rdssd_model *m, u64 until_ns);
/* Run until the drive has nothing left to do. */
void settle(struct rdssd_model *m);
/* One request from start to end; the result lasts until the next call. */
const struct rdssd_request *io(struct rdssd_model *m, enum rdssd_op op, u64 offset, u32 bytes);

struct load {
	enum rdssd_op op;
	bool random;
	u64 offset, size;
	u32 bs, depth;
	u64 total;	/* bytes; 0 is once through */
};

/* Keep @load's depth in flight until its total is done, and return its MB/s. */
double run_load(struct rdssd_model *m, struct load load);

/* What loading @m's saved state gives, for the caller to destroy. It must save as the same. */
struct rdssd_model *copy_by_saving(struct rdssd_model *m);
/* Make @m the drive under test, in place of the last. */
struct rdssd_model *adopt(struct rdssd_model *m);

bool invariants_hold(struct rdssd_model *m);
u64 random_below(u64 limit);
void seed_random(u64 seed);

static inline u64 latency(const struct rdssd_request *req)
{
	return req->done_ns - req->arrival_ns;
}

static inline bool is_lost(const struct rdssd_model *m, u32 unit)
{
	u32 one = 1;

	return rdssd_model_lost(m, unit, &one);
}

static inline u64 counter(const struct rdssd_model *m, enum rdssd_counter which)
{
	return m->core.stats.counter[which];
}

/* Code built with -fsanitize-coverage=trace-pc calls this in every basic block. */
void __sanitizer_cov_trace_pc(void);

#endif
