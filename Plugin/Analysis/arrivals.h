/* The times at which this node stored its last few instances, of any study. All times are Unix times in seconds. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/** Records that an instance arrived at @now. Only Orthanc's change callback, which runs on one thread, may call it. */
void ctc_arrivals_record_time(double now);

/** Returns the time of the latest arrival, or 0. */
double ctc_arrivals_get_latest_time(void);

/** Returns whether, at @now, instances arrive so fast that a busy CPU would slow their sender. */
bool ctc_arrivals_is_fast_upload(double now);

/**
 * Returns an upper bound for the arrival time of the last instance of a series with the LastUpdate @last_update.
 * Returns 0 if that time is so far after @now that the clock must have been set back.
 */
double ctc_arrivals_estimate_time(const char *last_update, double now);

G_END_DECLS
