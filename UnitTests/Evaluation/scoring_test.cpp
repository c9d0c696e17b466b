#include <gtest/gtest.h>

#include <set>

#include "Engine/Detection/model_fit.h"
#include "Engine/Evaluation/evaluation_output.h"
#include "Engine/Training/listed_slices.h"
#include "Engine/Training/training_samples.h"
#include "UnitTests/Support/phantoms.h"

namespace
{

constexpr float THRESHOLD = 0.5f;
// The score of a candidate that the second stage rejects.
constexpr float REJECTED_SCORE = -1;

struct Candidate {
    CtcVec3 center_mm;
    float score = 0.9f, diameter_mm = 8;
    CtcSegment segment = CTC_SEGMENT_SIGMOID;
};

CtcGroundTruth make_ground_truth(CtcVec3 center_mm, float diameter_mm = 8,
                                 CtcGroundTruthRole role = CTC_GROUND_TRUTH_LESION, int lesion_id = 0)
{
    CtcGroundTruth ground_truth = {};
    ground_truth.role = role;
    ground_truth.properties.center_mm = center_mm;
    ground_truth.properties.diameter_mm = diameter_mm;
    ground_truth.properties.extent = {center_mm, diameter_mm / 2};
    ground_truth.properties.segment = CTC_SEGMENT_SIGMOID;
    ground_truth.lesion_id = lesion_id;
    return ground_truth;
}

CtcGroundTruth make_listed_slice(float z_mm)
{
    return make_ground_truth({0, 0, z_mm}, 8, CTC_GROUND_TRUTH_LISTED_SLICE);
}

// A lesion of a TCIA table, before slices are assigned.
CtcGroundTruth make_table_lesion(CtcSegment segment, float diameter_mm)
{
    CtcGroundTruth lesion = make_ground_truth({}, diameter_mm, CTC_GROUND_TRUTH_LESION_IN_SEGMENT);
    lesion.uses_listed_slices = true;
    lesion.properties.segment = segment;
    return lesion;
}

class Scoring : public testing::Test
{
  protected:
    // `candidates` must be sorted by descending score.
    void add_case(const std::string &patient, const std::vector<CtcGroundTruth> &ground_truths,
                  const std::vector<Candidate> &candidates, bool fully_labeled = true,
                  CtcCaseOrigin origin = CTC_CASE_UNALTERED)
    {
        CtcCase *scan_case = ctc_case_new(origin, patient.c_str());
        g_ptr_array_add(cases, scan_case);
        g_array_append_vals(scan_case->ground_truths, ground_truths.data(), ground_truths.size());
        std::vector<CtcSample> samples(candidates.size());
        g_autoptr(GArray) detections = g_array_new(false, false, sizeof(CtcDetection));
        for (size_t i = 0; i < candidates.size(); i++) {
            CtcDetection detection = {};
            detection.sample_index = static_cast<int>(i);
            detection.score = candidates[i].score;
            detection.center_mm = samples[i].center_mm = candidates[i].center_mm;
            detection.diameter_mm = samples[i].diameter_mm = candidates[i].diameter_mm;
            samples[i].location.segment = candidates[i].segment;
            g_array_append_vals(detections, &detection, detection.score != REJECTED_SCORE);
        }
        scan_case->samples = g_bytes_new(samples.data(), samples.size() * sizeof(CtcSample));
        scan_case->analyzed = true;
        scan_case->fully_labeled = fully_labeled;
        ctc_case_assign_listed_slices(scan_case);
        std::vector<GArray *> by_classifier(CTC_CLASSIFIER_COUNT, detections);
        ctc_outcomes_add_case(outcomes, scan_case, by_classifier.data(), THRESHOLD);
    }

    // Returns the number at a path such as "Populations/0/Groups/0/Found" in the encoded metrics, or NAN if it is
    // absent.
    double get_metric(const std::string &path)
    {
        g_autoptr(CtcMetrics) metrics = ctc_metrics_new(outcomes);
        g_autoptr(json_t) root = ctc_metrics_to_json(metrics);
        g_auto(GStrv) keys = g_strsplit(path.c_str(), "/", -1);
        const json_t *json = root;
        for (char **key = keys; *key != nullptr; key++)
            json = json_is_array(json) ? json_array_get(json, std::stoi(*key)) : json_object_get(json, *key);
        return json_is_number(json) ? json_number_value(json) : NAN;
    }

    std::vector<CtcLabeledSample> build_training_samples()
    {
        g_autoptr(GArray) samples = ctc_cases_build_training_samples(cases);
        return copy_elements<CtcLabeledSample>(samples);
    }

    void TearDown() override
    {
        ctc_outcomes_free(outcomes);
        g_ptr_array_unref(cases);
    }

    GPtrArray *cases = g_ptr_array_new_with_free_func(reinterpret_cast<GDestroyNotify>(ctc_case_free));
    CtcOutcomes *outcomes = ctc_outcomes_new();
};

TEST_F(Scoring, AHitIsWithinTheRadiusOrFiveMillimeters)
{
    add_case("a",
             {make_ground_truth({0, 0, 0}, 6), make_ground_truth({50, 0, 0}, 6), make_ground_truth({100, 0, 0}, 20)},
             {{{4.9f, 0, 0}}, {{55.1f, 0, 0}}, {{109.9f, 0, 0}}});
    EXPECT_EQ(get_metric("Populations/0/Groups/0/Found"), 2);
    EXPECT_EQ(get_metric("FalseMarks/Unaltered/Marks"), 1);
}

TEST_F(Scoring, OneMarkFindsOneLesionAndASecondMarkOnALesionIsFalse)
{
    add_case("a", {make_ground_truth({0, 0, 0}), make_ground_truth({6, 0, 0})}, {{{3, 0, 0}}});
    add_case("b", {make_ground_truth({0, 0, 0})}, {{{1, 0, 0}}, {{-1, 0, 0}}});
    EXPECT_EQ(get_metric("Populations/0/Groups/0/Found"), 2);
    EXPECT_EQ(get_metric("FalseMarks/Unaltered/Marks"), 1);
}

TEST_F(Scoring, EveryMissedLesionIsCountedAtItsStage)
{
    add_case("a",
             {make_ground_truth({0, 0, 0}), make_ground_truth({50, 0, 0}), make_ground_truth({100, 0, 0}),
              make_ground_truth({150, 0, 0})},
             {{{0, 0, 0}}, {{50, 0, 0}, 0.2f}, {{100, 0, 0}, REJECTED_SCORE}});
    EXPECT_EQ(get_metric("Populations/0/Groups/0/Sensitivity/Value"), 0.25);
    for (const char *stage : {"NoCandidate", "RejectedByCtCommittee", "BelowThreshold"})
        EXPECT_EQ(get_metric(std::string("Populations/0/Groups/0/Lost/") + stage), 1) << stage;
}

TEST_F(Scoring, MarksOnUndecidedPointsSmallPolypsAndPartlyLabeledSeriesAreNotFalse)
{
    add_case("a", {make_ground_truth({0, 0, 0}, 0, CTC_GROUND_TRUTH_UNDECIDED), make_ground_truth({50, 0, 0}, 4)},
             {{{0, 0, 0}}, {{50, 0, 0}}});
    add_case("b", {}, {{{0, 0, 0}}}, false);
    EXPECT_EQ(get_metric("FalseMarks/Unaltered/Marks"), 0);
    EXPECT_EQ(get_metric("FalseMarks/Unaltered/Series"), 1);
}

TEST_F(Scoring, LesionsLocatedBySliceAreASeparatePopulationAndMatchBySegmentAndSize)
{
    CtcGroundTruth in_slice = make_ground_truth({0, 0, 40}, 8, CTC_GROUND_TRUTH_LESION_IN_SLICE);
    add_case("a", {make_ground_truth({0, 0, 0}), in_slice}, {{{90, 70, 42}}});
    add_case("b", {in_slice}, {{{90, 70, 42}, 0.9f, 8, CTC_SEGMENT_CECUM}, {{90, 0, 42}, 0.9f, 20}});
    EXPECT_EQ(get_metric("Populations/0/Groups/0/Found"), 0);
    EXPECT_EQ(get_metric("Populations/1/Groups/0/Count"), 2);
    EXPECT_EQ(get_metric("Populations/1/Groups/0/Found"), 1);
}

TEST_F(Scoring, AListedSliceServesOneLesion)
{
    add_case("a",
             {make_listed_slice(40), make_listed_slice(90), make_table_lesion(CTC_SEGMENT_SIGMOID, 8),
              make_table_lesion(CTC_SEGMENT_SIGMOID, 9)},
             {{{0, 0, 41}}, {{50, 0, 39}}, {{0, 0, 65}}});
    EXPECT_EQ(get_metric("Populations/0/Groups/0/Count"), 2);
    EXPECT_EQ(get_metric("Populations/0/Groups/0/Found"), 1);
    EXPECT_EQ(get_metric("FalseMarks/Unaltered/Marks"), 2);
}

TEST_F(Scoring, AListedSliceGoesToTheLargestLesionWhoseSegmentPassesThroughItEvenIfThatIsMissed)
{
    add_case("a",
             {make_listed_slice(40), make_table_lesion(CTC_SEGMENT_CECUM, 25),
              make_table_lesion(CTC_SEGMENT_SIGMOID, 6), make_table_lesion(CTC_SEGMENT_RECTUM, 14)},
             {{{0, 0, 41}, 0.9f, 6}}, false);
    EXPECT_EQ(get_metric("Populations/0/Groups/0/Count"), 1);
    EXPECT_EQ(get_metric("Populations/0/Lesions/0/Truth/DiameterMm"), 14);
    EXPECT_EQ(get_metric("Populations/0/Groups/0/Found"), 0);
    EXPECT_EQ(get_metric("Populations/1/Groups/0/Count"), 2);
    EXPECT_EQ(get_metric("Populations/1/Groups/0/Found"), 1);
}

TEST_F(Scoring, ALesionWithoutASizeHasItsOwnGroupAndItsPatientIsNotNegative)
{
    add_case("a", {make_listed_slice(40), make_table_lesion(CTC_SEGMENT_SIGMOID, 0)}, {{{0, 0, 41}, 0.9f, 30}});
    g_autoptr(CtcMetrics) metrics = ctc_metrics_new(outcomes);
    const CtcSubgroupMetrics *subgroups = g_array_index(metrics->populations, CtcPopulationMetrics, 0).subgroups[0];
    EXPECT_EQ(subgroups[CTC_SUBGROUP_UNKNOWN_SIZE].sensitivity.found_count, 1);
    EXPECT_EQ(subgroups[CTC_SUBGROUP_DIMINUTIVE].sensitivity.count, 0);
    EXPECT_EQ(metrics->cohort.negative_patient_count, 0);
}

TEST_F(Scoring, ALesionMarkedInEitherPositionIsFoundAndSoIsItsPatient)
{
    std::vector<CtcGroundTruth> lesions = {make_ground_truth({0, 0, 0}, 8, CTC_GROUND_TRUTH_LESION, 1),
                                           make_ground_truth({50, 0, 0}, 8, CTC_GROUND_TRUTH_LESION, 2)};
    add_case("a", lesions, {});
    add_case("a", lesions, {{{0, 0, 0}}});
    add_case("b", {}, {});
    add_case("c", {}, {{{0, 0, 0}}});
    EXPECT_EQ(get_metric("Populations/0/Groups/0/Sensitivity/Value"), 0.25);
    EXPECT_EQ(get_metric("Populations/0/PerLesion/Sensitivity/Value"), 0.5);
    EXPECT_EQ(get_metric("Populations/0/PerPatient/Sensitivity/Value"), 1);
    EXPECT_EQ(get_metric("NegativePatients"), 2);
    EXPECT_EQ(get_metric("NegativePatientsWithoutFalseMarks"), 1);
}

TEST_F(Scoring, TheFrocOfImplantsUsesTheFalseMarksOfTheUnalteredScans)
{
    CtcGroundTruth first = make_ground_truth({0, 0, 0}), second = make_ground_truth({50, 0, 0});
    first.synthetic = second.synthetic = true;
    add_case("a", {}, {{{0, 0, 0}, 0.8f}});
    add_case("a", {first, second}, {{{0, 90, 0}, 0.95f}, {{0, 0, 0}, 0.9f}, {{50, 0, 0}, 0.7f}}, true,
             CTC_CASE_IMPLANTED);
    EXPECT_EQ(get_metric("Populations/0/Stages/0/Froc/0/Sensitivity/Value"), 0.5);
    EXPECT_EQ(get_metric("Populations/0/Stages/0/Froc/3/FalseMarks"), 1);
    EXPECT_EQ(get_metric("Populations/0/Stages/0/Froc/3/Sensitivity/Value"), 1);
    EXPECT_EQ(get_metric("Populations/0/Stages/0/AtEqualSensitivity/0/FalseMarks"), 1);
}

TEST_F(Scoring, AgreementIsTheMeanAndSampleDeviationOfTheErrors)
{
    add_case("a", {make_ground_truth({0, 0, 0}), make_ground_truth({50, 0, 0}), make_ground_truth({100, 0, 0})},
             {{{0, 0, 0}, 0.9f, 7.5f}, {{50, 0, 0}, 0.9f, 8.5f}, {{100, 0, 0}, 0.9f, 9.5f}});
    EXPECT_NEAR(get_metric("Populations/0/Agreement/0/BiasMm"), 0.5, 1e-6);
    EXPECT_NEAR(get_metric("Populations/0/Agreement/0/LimitsMm/1"), 0.5 + 1.96, 1e-6);
}

TEST_F(Scoring, TheIntervalAccountsForCorrelationWithinPatients)
{
    for (int i = 0; i < 25; i++) {
        std::vector<CtcGroundTruth> ground_truths;
        std::vector<Candidate> marks;
        for (float x : {0.0f, 50.0f, 100.0f, 150.0f}) {
            ground_truths.push_back(make_ground_truth({x, 0, 0}));
            marks.resize(i < 15 ? marks.size() + 1 : 0, {{x, 0, 0}});
        }
        add_case(std::to_string(i), ground_truths, marks);
    }
    // 25 independent patients, not 100 lesions.
    double margin = 1.96 * std::sqrt(0.6 * 0.4 / 25);
    EXPECT_NEAR(get_metric("Populations/0/Groups/0/Sensitivity/Interval/0"), 0.6 - margin, 0.04);
    EXPECT_NEAR(get_metric("Populations/0/Groups/0/Sensitivity/Interval/1"), 0.6 + margin, 0.04);
}

TEST_F(Scoring, OnlyUnambiguousCandidatesBecomeTrainingSamples)
{
    add_case("a",
             {make_ground_truth({0, 0, 0}), make_ground_truth({50, 0, 0}, 8, CTC_GROUND_TRUTH_UNDECIDED),
              make_ground_truth({0, 0, 90}, 8, CTC_GROUND_TRUTH_LESION_IN_SLICE)},
             {{{1, 0, 0}}, {{6, 0, 0}}, {{50, 0, 0}}, {{70, 0, 95}}, {{100, 0, 0}}});
    add_case("b", {make_ground_truth({7, 0, 0}, 8, CTC_GROUND_TRUTH_REJECTED)}, {{{7, 0, 0}}, {{60, 0, 0}}}, false);
    std::vector<std::pair<float, int>> actual;
    for (const CtcLabeledSample &labeled_sample : build_training_samples())
        actual.emplace_back(labeled_sample.sample->center_mm.x, labeled_sample.lesion_index);
    EXPECT_EQ(actual, (std::vector<std::pair<float, int>>{{1, 0}, {100, -1}, {7, -1}}));
}

TEST_F(Scoring, WithEnoughPatientsEachPatientIsInOneFold)
{
    for (int series = 0; series < 24; series++)
        add_case(std::to_string(series % 12), {}, {{{0, 0, 0}}, {{0, 0, 300}}});
    std::vector<CtcLabeledSample> samples = build_training_samples();
    std::set<int> folds;
    for (size_t i = 0; i < samples.size(); i++) {
        EXPECT_EQ(samples[i].fold, samples[i % 24 / 2 * 2].fold);
        folds.insert(samples[i].fold);
    }
    EXPECT_EQ(folds.size(), static_cast<size_t>(CTC_FOLD_COUNT));
}

TEST_F(Scoring, CrossValidationHoldsOutEveryCaseOfAPatientAndNoPhantom)
{
    add_case("a", {}, {});
    add_case("b", {}, {});
    add_case("a", {}, {}, true, CTC_CASE_IMPLANTED);
    add_case("phantom", {}, {}, true, CTC_CASE_PHANTOM);
    g_autoptr(GHashTable) patient_indices = ctc_cases_index_patients(cases);
    g_autoptr(GPtrArray) training_split = ctc_cases_select_fold(cases, patient_indices, 2, 0, false);
    ASSERT_EQ(training_split->len, 2U);
    EXPECT_EQ(training_split->pdata[0], cases->pdata[1]);
    EXPECT_EQ(training_split->pdata[1], cases->pdata[3]);
}

} // namespace
