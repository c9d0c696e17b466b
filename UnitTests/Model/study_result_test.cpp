#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "Engine/Model/study_result.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/temporary_directory.h"

namespace
{

// Returns the text of each result in the storage directory that version 0.1.0 wrote, longest first.
const std::vector<std::string> &get_stored_results()
{
    static const std::vector<std::string> results = [] {
        TemporaryDirectory storage;
        std::string archive = CTC_SOURCE_DIR "/UnitTests/Fixtures/Version1/storage.tar.zst";
        run_program({"tar", "-xf", archive, "-C", storage.path});
        std::vector<std::string> texts;
        for (const auto &entry : std::filesystem::recursive_directory_iterator(storage.path))
            if (entry.is_regular_file())
                if (std::string text = read_file(entry.path());
                    text.starts_with(R"({"FormatVersion":1,"StudyInstanceUID")"))
                    texts.push_back(text);
        std::ranges::sort(texts, std::greater{}, &std::string::size);
        return texts;
    }();
    return results;
}

std::string format_json(const json_t *json)
{
    g_autofree char *text = json_dumps(json, CTC_JSON_FLAGS);
    return text;
}

// Returns `text` decoded and encoded again, or the decoder's error message.
std::string reencode_result(const std::string &text)
{
    g_autoptr(json_t) json = json_loads(text.c_str(), 0, nullptr);
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcStudyResult) result = ctc_study_result_from_json(json, &error);
    if (result == nullptr)
        return error->message;
    g_autoptr(json_t) encoded = ctc_study_result_to_json(result);
    return format_json(encoded);
}

// Returns the longest stored result, which has two analyzed series, with the first `original` replaced.
std::string edit_stored_result(const std::string &original, const std::string &replacement)
{
    std::string text = get_stored_results().at(0);
    return text.replace(text.find(original), original.size(), replacement);
}

void append_candidate(CtcStudyResult *result, size_t series_index, double score, bool marked, int lesion_number)
{
    while (result->series->len <= series_index)
        g_ptr_array_add(result->series, ctc_series_result_new("1.2", CTC_STATUS_ANALYZED, nullptr));
    CtcCandidate candidate = {};
    candidate.score = score;
    candidate.marked = marked;
    candidate.lesion_number = lesion_number;
    g_array_append_val(ctc_study_result_get_series(result, series_index)->candidates, candidate);
}

} // namespace

TEST(StudyResult, EveryStoredResultIsEncodedToTheSameBytes)
{
    // Analyzed, failed, skipped by the probe, skipped for its modality, and failed without any engine output.
    ASSERT_EQ(get_stored_results().size(), 10U);
    for (const std::string &text : get_stored_results())
        EXPECT_EQ(reencode_result(text), text);
}

TEST(StudyResult, AnUnknownWarningCodeIsPreserved)
{
    std::string text = edit_stored_result(R"("Warnings":[])", R"("Warnings":[{"Code":"Motion","Message":"Blurred."}])");
    EXPECT_EQ(reencode_result(text), text);
}

TEST(StudyResult, AnUnknownMemberIsIgnored)
{
    EXPECT_EQ(reencode_result(edit_stored_result(R"("Marked":)", R"("Added":1,"Marked":)")),
              get_stored_results().at(0));
}

TEST(StudyResult, AnInvalidMemberIsAnErrorThatNamesItsPath)
{
    const struct {
        const char *original, *replacement, *expected;
    } cases[] = {
        {R"("FormatVersion":1)", R"("FormatVersion":2)", "result.FormatVersion is invalid"},
        {R"("MinWidthMm")", R"("MinWidth")", "result.Series[0].Candidates[0].MinWidthMm is missing"},
        {R"("Lesion")", R"("Number")", "result.Series[0].Candidates[0].Lesion is missing"},
        {R"("Analyzed")", R"("Analysed")", "result.Series[0].Status is an unknown name"},
        {R"("Geometry")", R"("Grid")", "result.Series[0].Geometry is missing"},
        {R"("Name":"Rectum")", R"("Name":"Cecum")", "result.Series[0].Colon.Segments[0].Name is invalid"},
        {R"("Series":[0,1])", R"("Series":[0,2])", "result.Correspondences[0].Series[1] is invalid"},
    };
    for (const auto &test_case : cases)
        EXPECT_CONTAINS(reencode_result(edit_stored_result(test_case.original, test_case.replacement)),
                        test_case.expected);
}

TEST(StudyResult, MarkedLesionsAreOrderedByScoreAndIncludeTheirUnmarkedCandidates)
{
    g_autoptr(CtcStudyResult) result = ctc_study_result_new("1", "test", 0.5);
    append_candidate(result, 0, 0.6, true, 2);
    append_candidate(result, 0, 0.4, false, 3);
    append_candidate(result, 0, 0.3, false, 1);
    append_candidate(result, 1, 0.9, true, 1);
    g_autoptr(GPtrArray) lesions = ctc_study_result_list_marked_lesions(result);
    std::vector<std::vector<double>> scores(lesions->len);
    for (guint i = 0; i < lesions->len; i++) {
        const auto *lesion = static_cast<GArray *>(lesions->pdata[i]);
        for (guint k = 0; k < lesion->len; k++)
            scores[i].push_back(g_array_index(lesion, CtcCandidateRef, k).candidate->score);
    }
    EXPECT_EQ(scores, (std::vector<std::vector<double>>{{0.9, 0.3}, {0.6}}));
}

TEST(Candidate, RoundingInMemoryAgreesWithTheEncoder)
{
    CtcCandidate candidate = {};
    candidate.score = 0.123456;
    candidate.diameter_mm = 5.96;
    candidate.mean_hu = -12.5;
    candidate.distance_from_anus_mm = NAN;
    candidate.center_mm = {1.006f, -0.001f, -361.9f};
    g_autoptr(json_t) json = ctc_candidate_to_json(&candidate);
    for (const char *expected : {R"("Score":0.1235,)", R"("Center":[1.01,0.0,-361.9],)", R"("DiameterMm":6.0,)",
                                 R"("MeanHu":-13,)", R"("DistanceFromAnusMm":null,)", R"("Match":null})"})
        EXPECT_CONTAINS(format_json(json), expected);

    CtcCandidate decoded, rounded = ctc_candidate_round_values(&candidate);
    ASSERT_TRUE(ctc_candidate_from_json(json, &decoded, nullptr));
    EXPECT_EQ(rounded.score, decoded.score);
    EXPECT_EQ(rounded.diameter_mm, decoded.diameter_mm);
    EXPECT_EQ(rounded.mean_hu, decoded.mean_hu);
    EXPECT_EQ(rounded.center_mm.x, decoded.center_mm.x);
}
