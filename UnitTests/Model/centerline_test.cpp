#include <gtest/gtest.h>

#include "Engine/Model/centerline.h"

// A wide cecum at x = 0 and a narrow sigmoid at x = 45, whose walls are 10 mm apart.
static const char TWO_LOOPS[] =
    R"({"Centreline":[{"Point":[45.0,0.0,0.0],"RadiusMm":5.0,"DistanceMm":0.0,"Segment":"Sigmoid","Gap":false},)"
    R"({"Point":[0.0,0.0,0.0],"RadiusMm":30.0,"DistanceMm":2.0,"Segment":"Cecum","Gap":false}],"FromAnus":true})";

static CtcStoredCenterline *parse_centerline(const char *text)
{
    g_autoptr(json_t) json = json_loads(text, 0, nullptr);
    return ctc_stored_centerline_from_json(json, nullptr);
}

TEST(StoredCenterline, DecodingAndEncodingGivesTheSameText)
{
    g_autoptr(CtcStoredCenterline) centerline = parse_centerline(TWO_LOOPS);
    ASSERT_NE(centerline, nullptr);
    g_autoptr(json_t) json = ctc_stored_centerline_to_json(centerline);
    g_autofree char *text = json_dumps(json, CTC_JSON_FLAGS);
    EXPECT_STREQ(text, TWO_LOOPS);
    EXPECT_EQ(parse_centerline(R"({"Centreline":[{}],"FromAnus":true})"), nullptr);
}

TEST(StoredCenterline, TheWallOfAWideLoopBelongsToItEvenIfANarrowLoopHasANearerCenter)
{
    g_autoptr(CtcStoredCenterline) centerline = parse_centerline(TWO_LOOPS);
    EXPECT_EQ(ctc_stored_centerline_find_nearest_sample(centerline, {31, 0, 0})->segment, CTC_SEGMENT_CECUM);
    EXPECT_EQ(ctc_stored_centerline_find_nearest_sample(centerline, {39, 0, 0})->segment, CTC_SEGMENT_SIGMOID);
}

TEST(StoredCenterline, APointTwentyMillimetersOutsideEverySphereHasNoSample)
{
    g_autoptr(CtcStoredCenterline) centerline = parse_centerline(TWO_LOOPS);
    EXPECT_NE(ctc_stored_centerline_find_nearest_sample(centerline, {-49.5f, 0, 0}), nullptr);
    EXPECT_EQ(ctc_stored_centerline_find_nearest_sample(centerline, {-50, 0, 0}), nullptr);
}
