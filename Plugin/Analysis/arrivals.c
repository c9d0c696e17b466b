#include "Plugin/Analysis/arrivals.h"

#include <math.h>
#include <stdatomic.h>

/* With every CPU busy, storing an instance takes less than 1 ms longer, which is negligible below 100 instances/s. */
constexpr unsigned WINDOW_INSTANCE_COUNT = 8;
constexpr double FAST_UPLOAD_WINDOW_S = 0.08;

constexpr double MAX_CLOCK_SKEW_S = 60;

static _Atomic double arrival_times[WINDOW_INSTANCE_COUNT]; /* a ring buffer */
static atomic_uint arrival_count;

void ctc_arrivals_record_time(double now)
{
    arrival_times[arrival_count % WINDOW_INSTANCE_COUNT] = now;
    arrival_count++;
}

double ctc_arrivals_get_latest_time(void)
{
    return arrival_times[(arrival_count - 1) % WINDOW_INSTANCE_COUNT];
}

bool ctc_arrivals_is_fast_upload(double now)
{
    return fabs(now - arrival_times[arrival_count % WINDOW_INSTANCE_COUNT]) < FAST_UPLOAD_WINDOW_S;
}

/* Orthanc truncates LastUpdate to seconds. The bound is the end of that second, or this node's latest arrival if that
 * lies within it. */
double ctc_arrivals_estimate_time(const char *last_update, double now)
{
    g_autofree char *iso_text = g_strconcat(last_update, "Z", nullptr);
    g_autoptr(GDateTime) date_time = g_date_time_new_from_iso8601(iso_text, nullptr);
    double truncated_time = date_time != nullptr ? (double)g_date_time_to_unix(date_time) : 0;
    double latest_time = ctc_arrivals_get_latest_time();
    double estimate = floor(latest_time) == truncated_time ? latest_time : truncated_time + 1;
    return estimate < now + MAX_CLOCK_SKEW_S ? estimate : 0;
}
