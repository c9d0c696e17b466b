#include <cmath>

#include <gtest/gtest.h>

#include "Plugin/Store/result_summary.h"

namespace
{

CtcSeriesResult *add_series(CtcStudyResult *result, const char *uid, CtcStatus status, const char *reason = nullptr)
{
    CtcSeriesResult *series = ctc_series_result_new(uid, status, reason);
    g_ptr_array_add(result->series, series);
    return series;
}

void add_candidate(CtcSeriesResult *series, int lesion_number, double diameter_mm, bool is_marked)
{
    CtcCandidate candidate = {};
    candidate.lesion_number = lesion_number;
    candidate.diameter_mm = diameter_mm;
    candidate.marked = is_marked;
    g_array_append_val(series->candidates, candidate);
}

TEST(ResultSummary, CountsALesionInTwoSeriesOnceAndIgnoresUnmarkedCandidates)
{
    g_autoptr(CtcStudyResult) result = ctc_study_result_new("1", "model", 0.5);
    add_candidate(add_series(result, "1.1", CTC_STATUS_ANALYZED), 1, 8, true);
    CtcSeriesResult *prone = add_series(result, "1.2", CTC_STATUS_ANALYZED);
    add_candidate(prone, 1, 9, true);
    add_candidate(prone, 2, 6, true);
    add_candidate(prone, 3, 20, false);

    g_autoptr(CtcResultSummary) study_summary = ctc_summarize_result(result, nullptr);
    EXPECT_EQ(study_summary->mark_count, 2);
    EXPECT_EQ(study_summary->largest_diameter_mm, 9);
    g_autoptr(CtcResultSummary) series_summary = ctc_summarize_result(result, "1.1");
    EXPECT_EQ(series_summary->mark_count, 1);
    EXPECT_EQ(series_summary->largest_diameter_mm, 8);
}

TEST(ResultSummary, IsFailedIfASeriesFailedThatNoneSupersedes)
{
    g_autoptr(CtcStudyResult) result = ctc_study_result_new("1", "model", 0.5);
    add_series(result, "1.1", CTC_STATUS_SKIPPED, "Localizer");
    add_series(result, "1.2", CTC_STATUS_FAILED, "Truncated");
    add_series(result, "1.3", CTC_STATUS_ANALYZED);
    g_autoptr(CtcResultSummary) summary = ctc_summarize_result(result, nullptr);
    EXPECT_EQ(summary->status, CTC_STATUS_FAILED);
    EXPECT_STREQ(summary->reason, "Truncated");
    EXPECT_EQ(summary->mark_count, 0);
}

TEST(ResultSummary, IgnoresAFailedSeriesWhosePositionWasAnalyzed)
{
    g_autoptr(CtcStudyResult) result = ctc_study_result_new("1", "model", 0.5);
    add_series(result, "1.1", CTC_STATUS_FAILED, "Too thick")->position = CTC_POSITION_SUPINE;
    add_series(result, "1.2", CTC_STATUS_ANALYZED)->position = CTC_POSITION_SUPINE;
    g_autoptr(CtcResultSummary) study_summary = ctc_summarize_result(result, nullptr);
    g_autoptr(CtcResultSummary) series_summary = ctc_summarize_result(result, "1.1");
    EXPECT_EQ(study_summary->status, CTC_STATUS_ANALYZED);
    EXPECT_EQ(series_summary->status, CTC_STATUS_FAILED);
}

TEST(ResultSummary, HasNoMarkCountIfNoSeriesWasAnalyzed)
{
    g_autoptr(CtcStudyResult) result = ctc_study_result_new("1", nullptr, NAN);
    g_autoptr(CtcResultSummary) summary = ctc_summarize_result(result, nullptr);
    EXPECT_EQ(summary->status, CTC_STATUS_SKIPPED);
    EXPECT_EQ(summary->mark_count, CTC_MARK_COUNT_UNKNOWN);
    EXPECT_TRUE(std::isnan(summary->largest_diameter_mm));
}

} // namespace
