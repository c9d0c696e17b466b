#include <filesystem>
#include <string>

#include <gtest/gtest.h>

#include "Plugin/Store/analysis_state_json.h"

namespace
{

void expect_round_trip(const char *text)
{
    g_autoptr(json_t) json = json_loads(text, 0, nullptr);
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_from_json(json, &error);
    ASSERT_NE(state, nullptr) << error->message;
    g_autoptr(json_t) encoded = ctc_analysis_state_to_json(state);
    EXPECT_TRUE(json_equal(encoded, json)) << text;
}

std::string get_decoding_error(const char *text)
{
    g_autoptr(json_t) json = json_loads(text, 0, nullptr);
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_from_json(json, &error);
    return state == nullptr ? error->message : "";
}

TEST(AnalysisState, PreservesEveryStateThatVersion1Stored)
{
    int state_count = 0;
    for (const auto &file :
         std::filesystem::directory_iterator(CTC_SOURCE_DIR "/UnitTests/Fixtures/Version1/studies")) {
        g_autoptr(json_t) fixture = json_load_file(file.path().c_str(), 0, nullptr);
        expect_round_trip(ctc_json_get_string(json_object_get(json_object_get(fixture, "Stored"), "Metadata"), "4203"));
        state_count++;
    }
    EXPECT_GT(state_count, 0);
}

TEST(AnalysisState, PreservesTheMembersOfAnUnfinishedRetry)
{
    expect_round_trip(R"({"FormatVersion": 1, "Serial": 7, "Pending": "Backfill", "Attempts": 2, "Error": "Timeout",
        "RetryAt": 1700000000.25, "Runs": 3, "FalseStart": true, "ImagesChanged": true, "ReportedDigest": "",
        "Lease": {"Node": "a", "Since": 1700000000123, "Until": 1700000030123,
                  "Progress": {"Fraction": 0.4, "Stage": "Anatomy"}}})");
}

TEST(AnalysisState, NamesAnInvalidMember)
{
    EXPECT_TRUE(get_decoding_error(R"({"Serial": 1, "ReportDue": "yes"})").contains("state.ReportDue"));
    EXPECT_TRUE(get_decoding_error(R"({"Serial": 1, "Pending": "Later"})").contains("state.Pending"));
    EXPECT_TRUE(get_decoding_error(R"({"Serial": 1, "Lease": {"Node": "a", "Since": 1}})").contains("Lease.Until"));
    EXPECT_TRUE(get_decoding_error(R"({"Serial": 1, "Summary": {}})").contains("Summary.Status"));
}

TEST(AnalysisState, RetainsTheCauseOfHighestPriority)
{
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_new();
    ctc_analysis_state_set_pending(state, CTC_CAUSE_BACKFILL);
    EXPECT_EQ(ctc_analysis_state_get_cause(state), CTC_CAUSE_BACKFILL);
    ctc_analysis_state_set_pending(state, CTC_CAUSE_REQUEST);
    ctc_analysis_state_set_pending(state, CTC_CAUSE_ARRIVAL);
    EXPECT_EQ(ctc_analysis_state_get_cause(state), CTC_CAUSE_REQUEST);
}

TEST(AnalysisState, ResetsFailedAttemptsOnlyForAnExplicitRequest)
{
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_new();
    state->attempt_count = 2;
    ctc_analysis_state_request_analysis(state, CTC_CAUSE_ARRIVAL, true);
    EXPECT_EQ(state->attempt_count, 2);
    ctc_analysis_state_request_analysis(state, CTC_CAUSE_REQUEST, true);
    EXPECT_EQ(state->attempt_count, 0);
    EXPECT_EQ(state->request_count, 1);
}

TEST(AnalysisState, DoesNotSuppressAReportThatIsAlreadyDue)
{
    g_autoptr(CtcAnalysisState) settled = ctc_analysis_state_new();
    ctc_analysis_state_request_analysis(settled, CTC_CAUSE_BACKFILL, false);
    EXPECT_TRUE(settled->is_report_suppressed);

    g_autoptr(CtcAnalysisState) unsettled = ctc_analysis_state_new();
    unsettled->is_report_due = true;
    ctc_analysis_state_request_analysis(unsettled, CTC_CAUSE_BACKFILL, false);
    EXPECT_FALSE(unsettled->is_report_suppressed);
}

} // namespace
