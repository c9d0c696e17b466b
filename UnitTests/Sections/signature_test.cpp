#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "Engine/Sections/codebook.h"
#include "UnitTests/Support/volumes.h"

namespace
{

using Signature = std::array<float, CTC_SIGNATURE_BIN_COUNT>;

// Returns the sections around the origin of a solid whose signed depth at each point is depth_mm.
CtcSections measure_sections(const std::function<float(CtcVec3)> &depth_mm, float radius_mm,
                             float tissue_hu = CTC_TISSUE_HU)
{
    const CtcGrid grid = {33, 33, 33, {-16, -16, -16}, {1, 1, 1}};
    Volume clean = make_volume(grid, [&](CtcVec3 p) { return CTC_WALL_HU + 520 * erff(depth_mm(p)); });
    Volume ct = make_volume(grid, [&](CtcVec3) { return tissue_hu; });
    CtcSections sections;
    ctc_measure_sections(clean.get(), ct.get(), {0, 0, 0}, radius_mm, &sections);
    return sections;
}

CtcSections measure_polyp(CtcVec3 up)
{
    return measure_sections([=](CtcVec3 p) { return std::max(4 - ctc_vec3_get_length(p), -2 - ctc_vec3_dot(p, up)); },
                            4);
}

CtcSections measure_fold(CtcVec3 up)
{
    CtcFrame frame = ctc_make_frame({0, 0, 0}, up);
    return measure_sections(
        [=](CtcVec3 p) {
            CtcVec3 local = ctc_frame_transform_to_local(&frame, p);
            return std::max(4 - hypotf(local.x, local.z), -2 - local.z);
        },
        4);
}

float compute_median(const CtcSections &sections, int plane, CtcSectionFeature feature)
{
    std::vector<float> values;
    for (const float *triple : sections.triple)
        values.push_back(triple[plane * CTC_SECTION_FEATURE_COUNT + feature]);
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

Signature compute_signature(const CtcCodebook &codebook, const CtcSections &sections)
{
    Signature signature;
    ctc_codebook_compute_signature(&codebook, &sections, signature.data());
    return signature;
}

float compute_l1_distance(const Signature &a, const Signature &b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0f, std::plus<>(),
                              [](float x, float y) { return fabsf(x - y); });
}

CtcCodebook fit_codebook(const std::vector<CtcSections> &section_sets, uint32_t seed)
{
    std::vector<const CtcSections *> pointers(section_sets.size());
    std::transform(section_sets.begin(), section_sets.end(), pointers.begin(), [](const CtcSections &s) { return &s; });
    CtcCodebook codebook;
    ctc_fit_codebook(pointers.data(), pointers.size(), seed, &codebook);
    return codebook;
}

TEST(Sections, EverySectionOfASphereIsACircleOfNearlyItsRadius)
{
    CtcSections sphere = measure_sections([](CtcVec3 p) { return 6 - ctc_vec3_get_length(p); }, 6, 75);
    for (int plane = 0; plane < 3; plane++) {
        EXPECT_NEAR(1 / compute_median(sphere, plane, CTC_SECTION_CURVATURE), 5.8, 0.3);
        EXPECT_LT(compute_median(sphere, plane, CTC_SECTION_CIRCLE_ERROR), 0.01);
        EXPECT_GT(compute_median(sphere, plane, CTC_SECTION_ELLIPTICITY), 0.95);
        EXPECT_NEAR(compute_median(sphere, plane, CTC_SECTION_MEAN_HU), 75, 0.01);
        EXPECT_NEAR(compute_median(sphere, plane, CTC_SECTION_DEVIATION_HU), 0, 0.1);
    }
}

TEST(Sections, AGasPocketHasNegativeCurvature)
{
    CtcSections pocket = measure_sections([](CtcVec3 p) { return ctc_vec3_get_length(p) - 6; }, 6);
    EXPECT_NEAR(1 / compute_median(pocket, 1, CTC_SECTION_CURVATURE), -5.8, 0.3);
}

TEST(Sections, TheBestWindowContainsAPolypWithoutTheSurroundingWall)
{
    CtcSections sections = measure_polyp({0, 0, 1});
    EXPECT_LT(expf(compute_median(sections, 1, CTC_SECTION_WINDOW)), 6.5);
    EXPECT_NEAR(1 / compute_median(sections, 1, CTC_SECTION_CURVATURE), 4, 0.6);
}

TEST(Sections, PlanesAreSortedByCurvature)
{
    for (const float *triple : measure_fold({0, 1, 0}).triple)
        for (int plane = 1; plane < 3; plane++)
            EXPECT_GE(triple[(plane - 1) * CTC_SECTION_FEATURE_COUNT + CTC_SECTION_CURVATURE],
                      triple[plane * CTC_SECTION_FEATURE_COUNT + CTC_SECTION_CURVATURE]);
}

TEST(Signature, OpenGasAndSolidTissueGiveAFiniteHistogram)
{
    for (float depth_mm : {-9.0f, 9.0f}) {
        CtcSections sections = measure_sections([=](CtcVec3) { return depth_mm; }, 0);
        Signature signature = compute_signature(fit_codebook({sections}, 1), sections);
        EXPECT_NEAR(std::accumulate(signature.begin(), signature.end(), 0.0f), 1, 1e-4);
    }
}

TEST(Signature, DependsOnShapeMoreThanOnOrientation)
{
    const CtcVec3 up = {0, 0, 1}, tilted = ctc_vec3_normalize({1, 2, -1}), other = ctc_vec3_normalize({-3, 1, 1});
    CtcCodebook codebook =
        fit_codebook({measure_polyp(up), measure_polyp({1, 0, 0}), measure_fold(up), measure_fold({1, 0, 0})}, 1);
    Signature polyps[] = {compute_signature(codebook, measure_polyp(tilted)),
                          compute_signature(codebook, measure_polyp(other))};
    Signature folds[] = {compute_signature(codebook, measure_fold(tilted)),
                         compute_signature(codebook, measure_fold(other))};
    EXPECT_GT(compute_l1_distance(polyps[0], folds[0]), 2 * compute_l1_distance(polyps[0], polyps[1]));
    EXPECT_GT(compute_l1_distance(polyps[1], folds[1]), 2 * compute_l1_distance(folds[0], folds[1]));
}

TEST(Signature, IsDeterministicForTheSameSeed)
{
    auto run_pipeline = [] {
        return compute_signature(fit_codebook({measure_polyp({0, 0, 1}), measure_fold({0, 0, 1})}, 7),
                                 measure_polyp({1, 0, 0}));
    };
    EXPECT_EQ(run_pipeline(), run_pipeline());
}

TEST(Signature, VotesAreInverselyProportionalToDistance)
{
    CtcCodebook codebook = {};
    for (int bin = 0; bin < CTC_SIGNATURE_BIN_COUNT; bin++)
        codebook.center[bin][0] = bin + 1;
    Signature signature = compute_signature(codebook, {});
    EXPECT_NEAR(signature[0] / signature[4], 5, 1e-4);
}

TEST(Codebook, FindsSeparateClusters)
{
    std::vector<CtcSections> section_sets(4);
    for (size_t c = 0; c < section_sets.size(); c++)
        for (int i = 0; i < CTC_SIGNATURE_BIN_COUNT; i++) {
            section_sets[c].triple[i][0] = 100.0f * i + 0.1f * c;
        }
    CtcCodebook codebook = fit_codebook(section_sets, 3);
    std::vector<float> centers;
    for (const float *center : codebook.center)
        centers.push_back(center[0] / codebook.scale[0] + codebook.mean[0]);
    std::sort(centers.begin(), centers.end());
    for (int i = 0; i < CTC_SIGNATURE_BIN_COUNT; i++)
        EXPECT_NEAR(centers[i], 100 * i + 0.15, 0.01);
}

} // namespace
