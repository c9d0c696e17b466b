#include <gtest/gtest.h>

#include "Plugin/Analysis/arrivals.h"

namespace
{

/* Records arrivals that start 100 s after the latest one. Returns the time of the last. */
double record_upload(int instance_count, double instances_per_second)
{
    double start_time = ctc_arrivals_get_latest_time() + 100;
    for (int i = 0; i < instance_count; i++)
        ctc_arrivals_record_time(start_time + i / instances_per_second);
    return start_time + (instance_count - 1) / instances_per_second;
}

TEST(Arrivals, DetectsAFastUploadUntilItStops)
{
    double last_time = record_upload(50, 300);
    EXPECT_DOUBLE_EQ(ctc_arrivals_get_latest_time(), last_time);
    EXPECT_TRUE(ctc_arrivals_is_fast_upload(last_time));
    EXPECT_FALSE(ctc_arrivals_is_fast_upload(last_time + 0.1));
}

TEST(Arrivals, IgnoresASlowOrShortUpload)
{
    EXPECT_FALSE(ctc_arrivals_is_fast_upload(record_upload(50, 25)));
    EXPECT_FALSE(ctc_arrivals_is_fast_upload(record_upload(3, 1000)));
}

TEST(Arrivals, EndsAFastUploadWhenTheClockIsSetBack)
{
    EXPECT_FALSE(ctc_arrivals_is_fast_upload(record_upload(50, 300) - 60));
}

TEST(Arrivals, EstimatesAnUpperBoundFromLastUpdate)
{
    constexpr double YEAR_2000 = 946684800;
    ctc_arrivals_record_time(YEAR_2000 + 5.25);
    EXPECT_EQ(ctc_arrivals_estimate_time("20000101T000002", YEAR_2000 + 6), YEAR_2000 + 3);
    EXPECT_EQ(ctc_arrivals_estimate_time("20000101T000005", YEAR_2000 + 6), YEAR_2000 + 5.25);
    EXPECT_EQ(ctc_arrivals_estimate_time("20000101T010000", YEAR_2000 + 6), 0);
}

} // namespace
