// SPDX-License-Identifier: GPL-2.0
/* fio's JSON, as far as it applies: times in ns or ms, and bandwidth in KiB/s, as there. */
#include "../../common/json.h"
#include "report.h"

#define DECIMALS	6

static void put_percentiles(json_object *parent, const struct latency *lat)
{
	static const double percents[] = {
		1, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99, 99.5, 99.9, 99.95, 99.99,
	};
	json_object *object = put_object(parent, "percentile");
	char key[16];

	for (size_t i = 0; i < ARRAY_SIZE(percents); i++) {
		snprintf(key, sizeof(key), "%f", percents[i]);
		put_number(object, key, latency_percentile_ns(lat, percents[i]));
	}
}

static void put_latency(json_object *parent, const char *key, const struct latency *lat,
			bool percentiles)
{
	json_object *object = put_object(parent, key);

	put_number(object, "min", lat->min_ns);
	put_number(object, "max", lat->max_ns);
	put_real(object, "mean", latency_mean_ns(lat), DECIMALS);
	put_real(object, "stddev", latency_stddev_ns(lat), DECIMALS);
	put_number(object, "N", lat->count);
	if (percentiles && lat->count)
		put_percentiles(object, lat);
}

static void put_windows(json_object *object, const struct job_results *res, enum sim_op op)
{
	const struct op_results *r = &res->op[op];
	double request_bytes = r->bytes ? (double)r->bytes / r->ios : 1;
	struct window_summary windows;

	report_windows(res, op, &windows);
	put_number(object, "bw_min", windows.min / 1024);
	put_number(object, "bw_max", windows.max / 1024);
	put_real(object, "bw_mean", windows.mean / 1024, DECIMALS);
	put_real(object, "bw_dev", windows.stddev / 1024, DECIMALS);
	put_number(object, "bw_samples", windows.count);
	put_number(object, "iops_min", windows.min / request_bytes);
	put_number(object, "iops_max", windows.max / request_bytes);
	put_real(object, "iops_mean", windows.mean / request_bytes, DECIMALS);
	put_real(object, "iops_stddev", windows.stddev / request_bytes, DECIMALS);
	put_number(object, "iops_samples", windows.count);
}

static void put_direction(json_object *job, const struct job_results *res, enum sim_op op)
{
	json_object *object = put_object(job, sim_op_names[op]);
	const struct op_results *r = &res->op[op];

	put_number(object, "io_bytes", r->bytes);
	put_number(object, "io_kbytes", r->bytes / 1024);
	put_number(object, "bw_bytes", report_per_second(res, r->bytes));
	put_number(object, "bw", report_per_second(res, r->bytes) / 1024);
	put_real(object, "iops", report_per_second(res, r->ios), DECIMALS);
	put_number(object, "runtime", r->ios ? (res->end_ns + SIM_MSEC - 1) / SIM_MSEC : 0);
	put_number(object, "total_ios", r->ios);
	/* Submission takes no time here, so the two latencies are the same. */
	put_latency(object, "clat_ns", &r->latency, true);
	put_latency(object, "lat_ns", &r->latency, false);
	put_windows(object, res, op);
}

static void add_entry(void *jobs, const struct report_entry *entry)
{
	const struct job_results *res = &entry->results;
	json_object *job = put_object(jobs, NULL), *sync;

	put_text(job, "jobname", entry->first->spec.name);
	put_number(job, "groupid", entry->first->group);
	put_number(job, "error", res->error);
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		put_direction(job, res, op);
	sync = put_object(job, sim_op_names[SIM_FLUSH]);
	put_number(sync, "total_ios", res->op[SIM_FLUSH].ios);
	put_latency(sync, "lat_ns", &res->op[SIM_FLUSH].latency, true);
	put_number(job, "job_runtime", entry->busy_ns / SIM_MSEC);
	put_latency(job, "response_ns", &entry->response, true);
}

static void put_counters(json_object *object, const struct rdssd_stats *stats)
{
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		put_number(object, rdssd_counters[i].name, stats->counter[i]);
}

static void put_settings(json_object *object, const struct rdssd_config *cfg)
{
	char text[64];

	for (size_t i = 0; i < RDSSD_NR_SETTINGS; i++) {
		const struct rdssd_setting *setting = &rdssd_settings[i];

		rdssd_setting_format(setting, rdssd_config_get(cfg, setting), text, sizeof(text));
		put_text(object, setting->name, text);
	}
}

void report_json(FILE *out, const struct sim *sim)
{
	json_object *root = put_object(NULL, NULL), *run;

	report_each(sim, add_entry, put_array(root, "jobs"));
	put_counters(put_object(root, "rdssd"), rdssd_model_stats(sim->model));
	run = put_object(root, "simulation");
	put_number(run, "time_ns", sim_now(sim));
	put_number(run, "skipped_ns", sim->skipped_ns);
	put_settings(put_object(run, "settings"), rdssd_model_config(sim->model));
	print_json(out, root, JSON_PRETTY);
}
