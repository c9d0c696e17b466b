#include <fstream>

#include "Engine/Analysis/matching.h"
#include "Engine/Analysis/pending_files.h"
#include "Engine/Analysis/rescoring.h"
#include "UnitTests/Analysis/analysis_fixture.h"
#include "UnitTests/Support/analyzed_series.h"

namespace
{

// Its odds are 1 : 4.
constexpr float THRESHOLD = 0.2f;
constexpr CtcVec3 POSTERIOR = {0, 1, 0}, ANTERIOR = {0, -1, 0};

struct Rescoring : testing::Test {
    std::unique_ptr<CtcStudyResult, decltype(&ctc_study_result_free)> result{
        ctc_study_result_new("1.2.3", "model", THRESHOLD), ctc_study_result_free};
    std::vector<AnalyzedSeries> colons;

    void add_series(CtcPosition position)
    {
        CtcSeriesResult *series = ctc_series_result_new("1.2.3.4", CTC_STATUS_ANALYZED, nullptr);
        series->position = position;
        g_ptr_array_add(result->series, series);
        colons.emplace_back(get_phantom(position).ct);
    }

    // Appends a candidate to the last series, on the wall in the direction `outward` in the middle of `segment`.
    void add_candidate(float score, CtcSegment segment, CtcVec3 outward)
    {
        const CtcAnatomy *anatomy = colons.back().anatomy.get();
        std::vector<CtcCenterlinePoint> points;
        std::copy_if(anatomy->points, anatomy->points + anatomy->point_count, std::back_inserter(points),
                     [=](const CtcCenterlinePoint &point) { return point.segment == segment; });
        CtcCenterlinePoint middle = points.at(points.size() / 2);
        GArray *candidates = ctc_study_result_get_series(result.get(), colons.size() - 1)->candidates;
        CtcCandidate candidate = {};
        g_snprintf(candidate.id, sizeof candidate.id, "S%zuC%u", colons.size(), candidates->len + 1);
        candidate.score = score;
        candidate.marked = score >= THRESHOLD;
        candidate.center_mm = ctc_vec3_add_scaled(middle.point_mm, outward, middle.radius_mm - 2);
        candidate.diameter_mm = 8;
        candidate.segment = segment;
        g_array_append_val(candidates, candidate);
    }

    void match_series()
    {
        g_autoptr(GPtrArray) anatomies = g_ptr_array_new();
        for (const AnalyzedSeries &colon : colons)
            g_ptr_array_add(anatomies, colon.anatomy.get());
        ctc_match_series(result.get(), anatomies, THRESHOLD);
    }

    const CtcCandidate &get_candidate(int series_index, int index) const
    {
        return *ctc_series_result_get_candidate(ctc_study_result_get_series(result.get(), series_index), index);
    }
};

TEST_F(Rescoring, MarksIdsMatchesAndFilesFollowTheAdjustedScores)
{
    add_series(CTC_POSITION_SUPINE);
    add_candidate(0.25f, CTC_SEGMENT_DESCENDING, POSTERIOR);
    add_candidate(0.21f, CTC_SEGMENT_TRANSVERSE, POSTERIOR);
    add_candidate(0.1f, CTC_SEGMENT_ASCENDING, POSTERIOR);
    add_series(CTC_POSITION_PRONE);
    add_candidate(0.3f, CTC_SEGMENT_ASCENDING, POSTERIOR);
    add_candidate(0.25f, CTC_SEGMENT_DESCENDING, ANTERIOR);
    match_series();
    g_autofree int *detection_indices = ctc_sort_series_candidates(result.get(), 0);

    const std::tuple<const char *, CtcSegment, float, const char *> expected[] = {
        {"S1C1", CTC_SEGMENT_ASCENDING, 0.25f, "S2C1"},
        {"S1C2", CTC_SEGMENT_TRANSVERSE, 0.21f, ""},
        {"S1C3", CTC_SEGMENT_DESCENDING, 0.1f, "S2C2"}};
    TemporaryDirectory directory;
    for (int i = 0; i < 3; i++) {
        auto [id, segment, score, match_id] = expected[i];
        EXPECT_STREQ(get_candidate(0, i).id, id);
        EXPECT_EQ(get_candidate(0, i).segment, segment);
        EXPECT_NEAR(get_candidate(0, i).score, score, 1e-6);
        EXPECT_EQ(get_candidate(0, i).marked, i < 2);
        EXPECT_EQ(get_candidate(0, i).lesion_number, i + 1);
        EXPECT_STREQ(get_candidate(0, i).match_id, match_id);
        std::ofstream(directory / (id + std::string("-ct.png"))) << id;
    }
    EXPECT_STREQ(get_candidate(1, 0).match_id, "S1C1");
    EXPECT_STREQ(get_candidate(1, 1).match_id, "S1C3");

    std::ofstream(directory / "S1C10-ct.png") << "S1C10";
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    g_ptr_array_set_size(findings, 3);
    std::string path = directory.path;
    const CtcPendingFiles files = {path.data(), nullptr, nullptr, nullptr, findings};
    CtcResearchInput input = {};
    input.result = ctc_study_result_get_series(result.get(), 0);
    input.detection_indices = detection_indices;
    ASSERT_TRUE(ctc_pending_files_finish(&files, input, 0, nullptr));
    for (auto [id, previous_id] : {std::pair{"S1C1", "S1C3"}, {"S1C2", "S1C2"}, {"S1C3", "S1C1"}, {"S1C10", "S1C10"}})
        EXPECT_EQ(read_file(directory / (id + std::string("-ct.png"))), previous_id);
}

TEST_F(Rescoring, TwoReconstructionsDoNotGainFromEachOther)
{
    for (int i = 0; i < 2; i++) {
        add_series(CTC_POSITION_SUPINE);
        add_candidate(0.19f, CTC_SEGMENT_ASCENDING, ANTERIOR);
    }
    // Even if their headers disagree.
    ctc_study_result_get_series(result.get(), 1)->position = CTC_POSITION_PRONE;
    match_series();
    EXPECT_EQ(get_candidate(0, 0).lesion_number, get_candidate(1, 0).lesion_number);
    for (int i = 0; i < 2; i++) {
        EXPECT_FLOAT_EQ(get_candidate(i, 0).score, 0.19f);
        EXPECT_FALSE(get_candidate(i, 0).marked);
    }
}

} // namespace
