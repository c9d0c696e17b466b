#include <gtest/gtest.h>

#include "Engine/Analysis/measure.h"
#include "Engine/Centerline/lumen_extraction.h"
#include "Engine/Detection/detector.h"
#include "UnitTests/Support/scans.h"

namespace
{

// The archive's table gives 19 mm for the sigmoid one. No model is trained on this scan.
TEST(RealScan, BothPolypsAreMarkedOnceWithFewFalseMarks)
{
    if (!has_real_scans())
        GTEST_SKIP() << NO_REAL_SCANS;
    g_autoptr(CtcModel) model = ctc_model_load(nullptr, nullptr);
    g_autoptr(CtcLumen) lumen = ctc_lumen_extract(read_real_scan("a-supine").get(), false, nullptr);
    ASSERT_NE(lumen, nullptr);
    g_autoptr(CtcAnatomy) anatomy = ctc_anatomy_trace(lumen);
    g_autoptr(GPtrArray) findings = ctc_detect_findings(lumen, anatomy, model, ctc_model_get_threshold(model));

    int mark_count = 0, polyp_mark_count = 0, flat_mark_count = 0;
    for (guint i = 0; i < findings->len; i++) {
        const auto *finding = static_cast<const CtcFinding *>(findings->pdata[i]);
        if (finding->score < ctc_model_get_threshold(model))
            continue;
        mark_count++;
        flat_mark_count += ctc_vec3_get_distance(finding->center_mm, {-61.4f, -120.3f, -319.5f}) < 6 &&
                           finding->morphology == CTC_MORPHOLOGY_FLAT;
        if (ctc_vec3_get_distance(finding->center_mm, {5.6f, -73.0f, -361.9f}) > 9.5f)
            continue;
        polyp_mark_count++;
        EXPECT_NEAR(finding->diameter.mm, 19, 3);
        EXPECT_EQ(finding->location.segment, CTC_SEGMENT_SIGMOID);
    }
    EXPECT_EQ(polyp_mark_count, 1);
    EXPECT_EQ(flat_mark_count, 1);
    EXPECT_LE(mark_count, 10);
}

// Returns the diameter at `point_mm` in the scan `name`, or 0 if the point is refused.
double measure_diameter_mm(const char *name, CtcVec3 point_mm)
{
    std::string directory = get_real_scans_directory() / name;
    const char *paths[] = {directory.c_str(), nullptr};
    CtcMeasureOptions options = {};
    options.point_mm = point_mm;
    CtcCandidate candidate;
    return ctc_measure_candidate(paths, &options, &candidate, nullptr) ? candidate.diameter_mm : 0;
}

TEST(RealScan, AClickGivesTheLesionUnderItAndNoAdjacentOrganOrFluid)
{
    if (!has_real_scans())
        GTEST_SKIP() << NO_REAL_SCANS;
    EXPECT_NEAR(measure_diameter_mm("a-supine", {5.6f, -73.0f, -361.9f}), 19, 3);
    EXPECT_NEAR(measure_diameter_mm("a-supine", {-61.4f, -120.3f, -319.5f}), 12, 4);
    EXPECT_NEAR(measure_diameter_mm("b-supine", {122.5f, 0.6f, -298.1f}), 4.9, 1) << "a bump beside small bowel";
    EXPECT_EQ(measure_diameter_mm("b-supine", {-74.9f, -59.1f, -139.5f}), 0) << "lumen beside the liver";
    EXPECT_EQ(measure_diameter_mm("c-prone", {-101.9f, -23.2f, -278.0f}), 0) << "untagged fluid";
}

} // namespace
