#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <random>
#include <set>
#include <vector>

#include "Engine/Learning/logistic_regression.h"
#include "Engine/Learning/stepwise_selection.h"

namespace
{

using Features = std::array<int8_t, 12>;

// Random feature vectors, with targets from compute_target.
struct Dataset {
    Dataset(int count, const std::function<float(const Features &)> &compute_target) : feature_rows(count)
    {
        std::mt19937 random(count);
        for (Features &features : feature_rows) {
            for (int8_t &value : features)
                value = static_cast<int8_t>(random() % 255 - 127);
            CtcTrainingRow row = {features.data(), compute_target(features), static_cast<int>(rows->len % 4)};
            g_array_append_val(rows, row);
        }
    }
    ~Dataset()
    {
        g_array_unref(rows);
    }
    std::vector<Features> feature_rows;
    GArray *rows = g_array_new(false, false, sizeof(CtcTrainingRow));
};

CtcKernel create_kernel(CtcKernelType type, int feature_count)
{
    CtcKernel kernel = {type, 1, 0, {}};
    ctc_kernel_add_features(&kernel, 0, feature_count);
    return kernel;
}

float classify_by_circle(const Features &features)
{
    return hypotf(features[0], features[1]) < 100 ? 1 : -1;
}

TEST(Svm, EveryKernelButTheLinearLearnsACircle)
{
    Dataset training(300, classify_by_circle), test(200, classify_by_circle);
    for (CtcKernelType type : {CTC_KERNEL_RBF, CTC_KERNEL_EXPONENTIAL, CTC_KERNEL_POLYNOMIAL, CTC_KERNEL_LINEAR}) {
        CtcKernel kernel = create_kernel(type, 2);
        g_auto(CtcSvm) svm = ctc_fit_svm(training.rows, &kernel, {10, 0});
        int correct_count = 0;
        for (const Features &features : test.feature_rows)
            correct_count += ctc_svm_compute_decision_value(&svm, features.data()) * classify_by_circle(features) > 0;
        EXPECT_EQ(correct_count > 185, type != CTC_KERNEL_LINEAR) << type << ": " << correct_count;
    }
}

TEST(Svm, RegressionFollowsASmoothFunction)
{
    auto evaluate_sine = [](const Features &features) { return sinf(features[0] / 60.0f); };
    Dataset training(200, evaluate_sine);
    CtcKernel kernel = create_kernel(CTC_KERNEL_RBF, 1);
    g_auto(CtcSvm) svm = ctc_fit_svm(training.rows, &kernel, {10, 0.01f});
    for (Features features : {Features{-100}, Features{5}, Features{77}})
        EXPECT_NEAR(ctc_svm_compute_decision_value(&svm, features.data()), evaluate_sine(features), 0.03);
}

TEST(Committee, TheMergedSvmEqualsTheMeanOfTheMembers)
{
    Dataset training(120, classify_by_circle);
    CtcKernel kernel = create_kernel(CTC_KERNEL_RBF, 3);
    g_auto(CtcSvm) mean = {};
    CtcSvm members[4];
    ctc_fit_committee(&mean, members, 4, training.rows, &kernel, {4, 0});
    Features features = {40, -90, 3};
    EXPECT_NEAR(ctc_svm_compute_decision_value(&mean, features.data()),
                ctc_committee_compute_decision_value(members, 4, features.data()), 1e-4);
    EXPECT_NE(members[0].intercept, members[1].intercept);
    for (CtcSvm &member : members)
        ctc_svm_clear(&member);
}

TEST(Committee, StepwiseSelectionSelectsTheInformativeFeatures)
{
    Dataset training(600, [](const Features &features) { return features[3] + features[9] > 0 ? 1 : -1; });
    CtcSvm members[CTC_COMMITTEE_SIZE];
    ctc_fit_stepwise_committee(members, training.rows, 0, 12, 0);
    const uint16_t *feature_indices = members[0].kernel.feature_indices;
    EXPECT_EQ(std::set<int>(feature_indices, feature_indices + 2), (std::set<int>{3, 9}));
    for (CtcSvm &member : members) {
        EXPECT_EQ(member.kernel.feature_count, 4);
        ctc_svm_clear(&member);
    }
}

TEST(LogisticRegression, RecoversTheGeneratingCoefficients)
{
    constexpr int COUNT = 20000;
    std::mt19937 random(2);
    std::vector<float> inputs(COUNT);
    auto labels = std::make_unique<bool[]>(COUNT);
    for (int i = 0; i < COUNT; i++) {
        inputs[i] = (random() % 4000) / 1000.0f - 2;
        labels[i] = (random() % 10000) / 10000.0f < ctc_compute_sigmoid(2 * inputs[i] - 1);
    }
    float weights[2];
    ctc_logistic_fit_weights(weights, inputs.data(), labels.get(), COUNT, 1);
    EXPECT_NEAR(weights[0], 2, 0.1);
    EXPECT_NEAR(weights[1], -1, 0.1);
}

} // namespace
