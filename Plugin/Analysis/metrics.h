/* The analysis metrics in Orthanc's /tools/metrics-prometheus. */
#pragma once

/** Resets the counters and registers the callback that publishes them. Call it while the plugin initializes. */
void ctc_metrics_init(void);

/** Counts a stored result that took @duration_s seconds. @has_failed is whether its status is Failed. */
void ctc_metrics_count_analysis(double duration_s, bool has_failed);

/** Counts an attempt that produced no result. */
void ctc_metrics_count_failed_attempt(void);
