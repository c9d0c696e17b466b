#include <string>

#include <gtest/gtest.h>

#include "Plugin/Store/backfill_state.h"

namespace
{

void expect_status(const char *stored_text, const char *expected_text)
{
    g_autoptr(json_t) stored = json_loads(stored_text, 0, nullptr);
    g_autoptr(CtcBackfillState) state = ctc_backfill_state_from_json(stored, nullptr);
    ASSERT_NE(state, nullptr);
    g_autoptr(json_t) status = ctc_backfill_status_to_json(state);
    g_autoptr(json_t) expected = json_loads(expected_text, 0, nullptr);
    EXPECT_TRUE(json_equal(status, expected));
}

TEST(BackfillState, IsIdleIfNothingIsStored)
{
    expect_status("{}", R"({"State": "Idle", "Total": 0, "Examined": 0, "Queued": 0, "StoreReports": false,
                            "Outdated": false})");
}

TEST(BackfillState, DecodesAStateWithoutCounts)
{
    expect_status(R"({"State": "Running", "StoreReports": true, "Outdated": false, "Total": 9, "Open": []})",
                  R"({"State": "Running", "Total": 9, "Examined": 0, "Queued": 0, "StoreReports": true,
                      "Outdated": false})");
}

TEST(BackfillState, DoesNotCountActiveStudiesAsExamined)
{
    expect_status(R"({"State": "Paused", "StoreReports": false, "Outdated": true, "Total": 9, "Passed": 5, "Queued": 3,
                      "After": "b", "Open": ["a", "b"]})",
                  R"({"State": "Paused", "Total": 9, "Examined": 3, "Queued": 3, "StoreReports": false,
                      "Outdated": true})");
}

TEST(BackfillState, NamesAnInvalidMember)
{
    g_autoptr(json_t) json = json_loads(
        R"({"State": "Done", "StoreReports": false, "Outdated": false, "Total": "9", "Open": []})", 0, nullptr);
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcBackfillState) state = ctc_backfill_state_from_json(json, &error);
    ASSERT_EQ(state, nullptr);
    EXPECT_TRUE(std::string(error->message).contains("backfill.Total"));
}

} // namespace
