// Regression tests of the figures that Docs/model-card.md claims for the built-in model. Every bound follows from a
// claimed figure and the sampling error of the test's sample size; none is taken from the detector's output.
#include <gsl/gsl_cdf.h>
#include <gtest/gtest.h>

#include <cmath>
#include <format>
#include <iostream>

#include "Engine/Evaluation/evaluation.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/scans.h"

namespace
{

constexpr double CLAIMED_SENSITIVITY = 570.0 / 600;
constexpr int CLAIMED_FALSE_MARKS_PER_SERIES = 3;
constexpr double CLAIMED_DIAMETER_BIAS_MM = 0.01; // absolute value
constexpr double CLAIMED_DIAMETER_TOLERANCE_MM = 1.7;
constexpr double CLAIMED_FRACTION_WITHIN_TOLERANCE = 0.95;

// The probability that an assertion fails, over all seeds, for a detector that has exactly the claimed figures.
constexpr double SIGNIFICANCE_LEVEL = 0.001;

// Neither the training seed (Resources/model-config.sh) nor that of the model card (Resources/evaluate-model.sh).
constexpr guint32 SEED = 271828;
constexpr int PHANTOM_COUNT = 3;
constexpr int ROUND_COUNT = 4;
constexpr int LESIONS_PER_SERIES = 40; // as for the model card

// Returns the largest count that a binomial variable is below with a probability of at most SIGNIFICANCE_LEVEL.
int compute_binomial_lower_bound(int trial_count, double probability)
{
    int count = 0;
    while (gsl_cdf_binomial_P(count, probability, trial_count) <= SIGNIFICANCE_LEVEL)
        count++;
    return count;
}

// Returns the smallest count that a Poisson variable exceeds with a probability of at most SIGNIFICANCE_LEVEL.
int compute_poisson_upper_bound(double mean)
{
    int count = 0;
    while (gsl_cdf_poisson_Q(count, mean) > SIGNIFICANCE_LEVEL)
        count++;
    return count;
}

void expect_claimed_sensitivity(const CtcPopulationMetrics &population, int min_lesion_count)
{
    const CtcSensitivity &actual = population.subgroups[CTC_SLICE_CLASS_ANY][CTC_SUBGROUP_REPORTABLE].sensitivity;
    // A smaller sample would widen every bound.
    ASSERT_GE(actual.count, min_lesion_count);
    int min_found_count = compute_binomial_lower_bound(actual.count, CLAIMED_SENSITIVITY);
    std::cout << std::format("Found {} of {} lesions; minimum {}\n", actual.found_count, actual.count, min_found_count);
    EXPECT_GE(actual.found_count, min_found_count);
}

void expect_claimed_diameter_error(const CtcPopulationMetrics &population)
{
    ASSERT_GT(population.agreements->len, 0U);
    const CtcAgreement &agreement = g_array_index(population.agreements, CtcAgreement, 0);
    ASSERT_EQ(agreement.measure, CTC_SIZE_POLYP_DIAMETER);
    int count = static_cast<int>(agreement.pairs->len), within_count = 0;
    for (const CtcSizePair &pair : copy_elements<CtcSizePair>(agreement.pairs))
        within_count += std::abs(pair.measured_mm - pair.true_mm) <= CLAIMED_DIAMETER_TOLERANCE_MM;
    int min_within_count = compute_binomial_lower_bound(count, CLAIMED_FRACTION_WITHIN_TOLERANCE);

    // The standard deviation of normally distributed errors that have the claimed fraction within the tolerance.
    double deviation_mm =
        CLAIMED_DIAMETER_TOLERANCE_MM / gsl_cdf_ugaussian_Qinv((1 - CLAIMED_FRACTION_WITHIN_TOLERANCE) / 2);
    double max_bias_mm =
        CLAIMED_DIAMETER_BIAS_MM + gsl_cdf_ugaussian_Qinv(SIGNIFICANCE_LEVEL) * deviation_mm / std::sqrt(count);
    std::cout << std::format("{} of {} diameters within tolerance; minimum {}. Bias {:+.2f} mm; limit {:.2f} mm\n",
                             within_count, count, min_within_count, agreement.bias_mm, max_bias_mm);
    EXPECT_GE(within_count, min_within_count);
    EXPECT_LE(std::abs(agreement.bias_mm), max_bias_mm);
}

void expect_false_marks_at_most(const CtcFalseMarkMetrics &actual, int series_count, int max_mark_count)
{
    ASSERT_EQ(actual.series_count, series_count);
    std::cout << std::format("{} false marks in {} series; maximum {}\n", actual.mark_count, series_count,
                             max_mark_count);
    EXPECT_LE(actual.mark_count, max_mark_count);
}

class ClaimedFigures : public testing::Test
{
  protected:
    // Evaluates the built-in model at its own threshold. This fails if the model was trained on one of the cases.
    void evaluate_model(const CtcCohortOptions &options, int round_count, int phantom_count)
    {
        CtcAugmentationConfig config = {{ctc_implant_get_default_options(SEED), false}, round_count, phantom_count};
        config.synthesis.implants.lesion_count = LESIONS_PER_SERIES;
        g_autoptr(GError) error = nullptr;
        g_autoptr(CtcModel) model = ctc_model_load(nullptr, &error);
        ASSERT_NE(model, nullptr) << error->message;
        cohort = ctc_cohort_open(&options, &error);
        ASSERT_NE(cohort, nullptr) << error->message;
        evaluation = ctc_evaluate_model(cohort, &config, model, NAN, &error);
        ASSERT_NE(evaluation, nullptr) << error->message;
    }

    [[nodiscard]] CtcPopulationMetrics get_population(CtcCaseOrigin origin) const
    {
        for (const CtcPopulationMetrics &population :
             copy_elements<CtcPopulationMetrics>(evaluation->metrics->populations))
            if (population.origin == origin)
                return population;
        throw std::runtime_error(std::format("no population has the origin {}", static_cast<int>(origin)));
    }

    void TearDown() override
    {
        g_clear_pointer(&evaluation, ctc_evaluation_free);
        g_clear_pointer(&cohort, ctc_cohort_free);
    }

    CtcCohort *cohort = nullptr;
    CtcEvaluation *evaluation = nullptr;
};

TEST_F(ClaimedFigures, HoldOnHeldOutPhantomsWithImplants)
{
    ASSERT_NO_FATAL_FAILURE(evaluate_model({}, 0, PHANTOM_COUNT));
    expect_claimed_sensitivity(get_population(CTC_CASE_PHANTOM), PHANTOM_COUNT * LESIONS_PER_SERIES);
    expect_claimed_diameter_error(get_population(CTC_CASE_PHANTOM));
    expect_false_marks_at_most(evaluation->metrics->false_marks[CTC_CASE_PHANTOM], PHANTOM_COUNT,
                               compute_poisson_upper_bound(PHANTOM_COUNT * CLAIMED_FALSE_MARKS_PER_SERIES));
}

TEST_F(ClaimedFigures, HoldOnTheTestPatientWithImplants)
{
    if (!has_real_scans())
        GTEST_SKIP() << NO_REAL_SCANS;
    std::string scan_directory = get_real_scans_directory() / "a-supine";
    const char *paths[] = {scan_directory.c_str(), nullptr};
    CtcCohortOptions options = {};
    options.paths = paths;
    const char *label_paths[] = {CTC_SOURCE_DIR "/Resources/test-labels.csv", nullptr};
    options.label_paths = label_paths;
    ASSERT_NO_FATAL_FAILURE(evaluate_model(options, ROUND_COUNT, 0));
    expect_claimed_sensitivity(get_population(CTC_CASE_IMPLANTED), ROUND_COUNT * LESIONS_PER_SERIES);
    expect_claimed_diameter_error(get_population(CTC_CASE_IMPLANTED));
    // The claim was measured on this unaltered scan, so it has no sampling error.
    expect_false_marks_at_most(evaluation->metrics->false_marks[CTC_CASE_UNALTERED], 1, CLAIMED_FALSE_MARKS_PER_SERIES);
}

} // namespace
