// SPDX-License-Identifier: GPL-2.0
/* fio's JSON, as far as it applies: times in ns or ms, and bandwidth in KiB/s, as there. */
#include <math.h>

#include "common/basis.h"
#include "report.h"

#define DECIMALS	6

/* fio's last bin takes all longer latencies, and its tools expect none beyond it. */
#define LAST_BIN_NS	17112760320ULL

struct json_jobs {
	json_object *array;
	bool bins;
};

static void put_bins(json_object *parent, const struct latency *lat)
{
	json_object *object = put_object(parent, "bins");
	char key[24];

	for (u64 i = 0, left = lat->count; left && i < RDSSD_HIST_BUCKETS; i++) {
		u64 ns = (rdssd_histogram_floor(i) + rdssd_histogram_floor(i + 1)) / 2;
		u64 count = ns < LAST_BIN_NS ? min(lat->histogram.count[i], left) : left;

		if (!count)
			continue;
		snprintf(key, sizeof(key), "%llu", min(ns, LAST_BIN_NS));
		put_number(object, key, count);
		left -= count;
	}
}

static void put_percentiles(json_object *parent, const struct latency *lat,
			    const struct job_spec *spec, bool bins)
{
	json_object *object;
	char key[16];

	if (!lat->count)
		return;
	object = put_object(parent, "percentile");
	for (const double *percent = report_percents(spec); *percent; percent++) {
		snprintf(key, sizeof(key), "%f", *percent);
		put_number(object, key, latency_percentile_ns(lat, *percent));
	}
	if (bins)
		put_bins(parent, lat);
}

static json_object *put_latency(json_object *parent, const char *key, const struct latency *lat)
{
	json_object *object = put_object(parent, key);

	put_number(object, "min", lat->min_ns);
	put_number(object, "max", lat->max_ns);
	put_real(object, "mean", latency_mean_ns(lat), DECIMALS);
	put_real(object, "stddev", latency_stddev_ns(lat), DECIMALS);
	put_number(object, "N", lat->count);
	return object;
}

static void put_windows(json_object *object, const struct job_results *res,
			const struct job_results *group, enum sim_op op)
{
	const struct op_results *r = &res->op[op];
	double request_bytes = r->bytes ? (double)r->bytes / r->ios : 1;
	struct window_summary windows = report_windows(res, op);

	put_number(object, "bw_min", windows.min / 1024);
	put_number(object, "bw_max", windows.max / 1024);
	put_real(object, "bw_agg", report_share(&windows, group, op), DECIMALS);
	put_real(object, "bw_mean", windows.mean / 1024, DECIMALS);
	put_real(object, "bw_dev", windows.stddev / 1024, DECIMALS);
	put_number(object, "bw_samples", windows.count);
	put_number(object, "iops_min", windows.min / request_bytes);
	put_number(object, "iops_max", windows.max / request_bytes);
	put_real(object, "iops_mean", windows.mean / request_bytes, DECIMALS);
	put_real(object, "iops_stddev", windows.stddev / request_bytes, DECIMALS);
	put_number(object, "iops_samples", windows.count);
}

/* After a skip: the intervals, and the figures that cannot be relied on. */
static void put_doubt(json_object *object, const struct job_results *res, enum sim_op op,
		      const struct job_spec *spec)
{
	static const char * const by_window[] = {
		"bw_min", "bw_max", "bw_dev", "iops_min", "iops_max", "iops_stddev",
	};
	json_object *intervals, *unsupported;
	char key[16];

	if (!res->op[op].doubt.diverged)
		return;
	intervals = put_object(object, "interval");
	unsupported = put_array(object, "unsupported");
	for (enum report_figure i = op == SIM_FLUSH; i < REPORT_FIGURES; i++) {
		struct interval interval = report_interval(res, op, i);
		json_object *ends = put_array(intervals, report_figure_names[i]);

		put_number(ends, NULL, floor(interval.low));
		put_number(ends, NULL, ceil(interval.high));
		if (!interval.supported)
			put_text(unsupported, NULL, report_figure_names[i]);
	}
	for (const double *percent = report_percents(spec); *percent; percent++) {
		snprintf(key, sizeof(key), "%f", *percent);
		if (!report_supports(res, op, *percent))
			put_text(unsupported, NULL, key);
	}
	if (!res->op[op].doubt.ios)
		return;
	put_text(unsupported, NULL, "max");
	put_text(unsupported, NULL, "stddev");
	for (u32 i = 0; op != SIM_FLUSH && i < ARRAY_SIZE(by_window); i++)
		put_text(unsupported, NULL, by_window[i]);
}

static void put_direction(json_object *object, const struct job_results *res,
			  const struct job_results *group, enum sim_op op,
			  const struct job_spec *spec, bool bins)
{
	const struct op_results *r = &res->op[op];
	json_object *clat, *lat;

	put_number(object, "io_bytes", r->bytes);
	put_number(object, "io_kbytes", r->bytes / 1024);
	put_number(object, "bw_bytes", report_per_second(res, op, r->bytes));
	put_number(object, "bw", report_per_second(res, op, r->bytes) / 1024);
	put_real(object, "iops", report_per_second(res, op, r->ios), DECIMALS);
	put_number(object, "runtime",
		   r->ios ? DIV_ROUND_UP(results_runtime_ns(res, op), SIM_MSEC) : 0);
	put_number(object, "total_ios", r->ios);
	put_number(object, "short_ios", 0);
	put_number(object, "drop_ios", 0);
	/* Submission takes no time here, so the two latencies are the same. */
	clat = put_latency(object, "clat_ns", &r->latency);
	lat = put_latency(object, "lat_ns", &r->latency);
	put_percentiles(clat, &r->latency, spec, bins);
	if (spec->lat_percentiles)
		put_percentiles(lat, &r->latency, spec, bins);
	put_windows(object, res, group, op);
	put_doubt(object, res, op, spec);
	put_latency(object, "slat_ns",
		    &(struct latency){ .count = spec->synchronous ? 0 : r->latency.count });
}

static void put_ranges(json_object *job, const struct report_entry *entry)
{
	static const char * const names[] = { "latency_ns", "latency_us", "latency_ms" };
	double percents[REPORT_RANGES];
	json_object *object = NULL;
	char key[16];

	report_ranges(entry, percents);
	for (u32 range = 0; range < REPORT_RANGES; range++) {
		u32 unit = range / REPORT_UNIT_RANGES;
		bool last = range == REPORT_RANGES - 1;

		if (range % REPORT_UNIT_RANGES == 0 && unit < ARRAY_SIZE(names))
			object = put_object(job, names[unit]);
		snprintf(key, sizeof(key), last ? ">=%u" : "%u", report_range_top(range - last));
		put_real(object, key, percents[range], DECIMALS);
	}
}

/* Of an option that was given twice, the last value counts. */
static void put_options(json_object *object, const struct given_option *option)
{
	for (; option; option = option->next)
		if (!json_object_object_get_ex(object, option->name, NULL))
			put_text(object, option->name, option->value);
}

static void put_steady(json_object *job, const struct steady_spec *spec,
		       const struct steady_watch *watch)
{
	json_object *object = put_object(job, "steadystate"), *data;
	const char *unit = spec->percent ? "%" : "";
	char text[400];

	snprintf(text, sizeof(text), "%s%s:%f%s", steady_metric_names[spec->metric],
		 spec->slope ? "_slope" : "", spec->limit, unit);
	put_text(object, "ss", text);
	put_number(object, "duration", spec->duration_ns / SIM_SEC);
	put_number(object, "attained", watch->attained);
	snprintf(text, sizeof(text), "%f%s", watch->criterion, unit);
	put_text(object, "criterion", text);
	put_real(object, "max_deviation", watch->deviation, DECIMALS);
	put_real(object, "slope", watch->slope, DECIMALS);
	data = put_object(object, "data");
	put_number(data, "bw_mean", round(watch->mean.of[STEADY_BW]));
	put_number(data, "iops_mean", round(watch->mean.of[STEADY_IOPS]));
}

static void put_rules(json_object *job, const struct report_entry *entry)
{
	const struct job_spec *spec = &entry->first->spec;

	if (report_counts_errors(spec)) {
		put_number(job, "total_err", entry->nr_errors);
		put_number(job, "first_error", entry->first_error);
	}
	if (spec->latency_target_ns) {
		put_number(job, "latency_depth", entry->first->depth);
		put_number(job, "latency_target", spec->latency_target_ns);
		put_real(job, "latency_percentile", spec->latency_percentile, DECIMALS);
		put_number(job, "latency_window", spec->latency_window_ns / SIM_USEC);
	}
	if (steady_samples(&spec->steady) && entry->first->rules)
		put_steady(job, &spec->steady, &entry->first->rules->steady);
}

static void add_entry(void *context, const struct report_entry *entry)
{
	const struct job_results *res = &entry->results;
	const struct job_spec *spec = &entry->first->spec;
	const struct latency *flushes = &res->op[SIM_FLUSH].latency;
	const struct report_entry *group = entry->group;
	const struct json_jobs *jobs = context;
	json_object *job = put_object(jobs->array, NULL), *sync, *response;

	put_text(job, "jobname", spec->name);
	put_number(job, "groupid", entry->first->group);
	put_number(job, "error", res->error);
	put_options(put_object(job, "job options"), entry->last->spec.given);
	for (enum sim_op op = 0; spec->unified != UNIFIED_MIXED && op < SIM_NR_DIRS; op++)
		put_direction(put_object(job, sim_op_names[op]), res, &group->results, op, spec,
			      jobs->bins);
	if (spec->unified)
		put_direction(put_object(job, "mixed"), &entry->unified, &group->unified, SIM_READ,
			      spec, jobs->bins);
	sync = put_object(job, sim_op_names[SIM_FLUSH]);
	put_number(sync, "total_ios", res->op[SIM_FLUSH].ios);
	put_percentiles(put_latency(sync, "lat_ns", flushes), flushes, spec, jobs->bins);
	put_doubt(sync, res, SIM_FLUSH, spec);
	put_number(job, "job_runtime", entry->busy_ns / SIM_MSEC);
	/* The host takes no time. */
	put_real(job, "usr_cpu", 0, DECIMALS);
	put_real(job, "sys_cpu", 0, DECIMALS);
	put_ranges(job, entry);
	if (*report_description(spec))
		put_text(job, "desc", report_description(spec));
	response = put_latency(job, "response_ns", &entry->response);
	put_percentiles(response, &entry->response, NULL, false);
	put_doubt(response, &entry->unified, SIM_READ, NULL);
	put_rules(job, entry);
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

/* A job that was ended before it could start has the time of that. */
static u64 first_start_ns(const struct sim *sim)
{
	u64 start_ns = sim_now(sim);

	for (u32 i = 0; i < sim->nr_jobs; i++)
		start_ns = min(start_ns, sim->jobs[i]->results.start_ns);
	return start_ns;
}

static void put_audits(json_object *run, const struct sim *sim)
{
	json_object *unsupported = put_array(run, "unsupported");

	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		if (!report_supports_counter(sim, i))
			put_text(unsupported, NULL, rdssd_counters[i].name);
	put_number(run, "audits", sim->audits);
	put_number(run, "failed_audits", sim->failed_audits);
}

void report_json(FILE *out, const struct sim *sim, bool bins)
{
	json_object *root = put_object(NULL, NULL), *run;

	put_text(root, "fio version", REPORT_VERSION);
	put_options(put_object(root, "global options"),
		    sim->nr_jobs ? sim->jobs[sim->nr_jobs - 1]->spec.given_globally : NULL);
	report_each(sim, add_entry, &(struct json_jobs){ put_array(root, "jobs"), bins });
	put_counters(put_object(root, "rdssd"), rdssd_model_stats(sim->model));
	put_value(root, "basis", basis_of(sim->model, rdssd_model_stats(sim->model)->counter));
	run = put_object(root, "simulation");
	put_number(run, "time_ns", sim_now(sim));
	put_number(run, "skipped_ns", sim->skipped_ns);
	put_settings(put_object(run, "settings"), rdssd_model_config(sim->model));
	put_number(run, "start_ns", first_start_ns(sim));
	if (sim->skipped_ns)
		put_audits(run, sim);
	print_json(out, root, JSON_PRETTY);
}
