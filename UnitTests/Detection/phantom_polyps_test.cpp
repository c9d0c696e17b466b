#include <gtest/gtest.h>

#include "Engine/Centerline/lumen_extraction.h"
#include "Engine/Detection/detector.h"
#include "UnitTests/Support/phantoms.h"

namespace
{

// Returns the marked finding nearest to polyp, within the larger of its radius and 5 mm, or nullptr.
const CtcFinding *find_mark(const CtcPhantomPolyp &polyp, const GPtrArray *findings, float threshold)
{
    const CtcFinding *mark = nullptr;
    float max_distance_mm = ctc_max(polyp.lesion.diameter_mm / 2, 5);
    for (guint i = 0; i < findings->len; i++) {
        const auto *finding = static_cast<const CtcFinding *>(findings->pdata[i]);
        float distance_mm = ctc_vec3_get_distance(finding->center_mm, polyp.center_mm);
        if (finding->score >= threshold && distance_mm <= max_distance_mm) {
            mark = finding;
            max_distance_mm = distance_mm;
        }
    }
    return mark;
}

using PhantomPolyps = testing::TestWithParam<CtcPosition>;

TEST_P(PhantomPolyps, EverySessilePolypIsMarkedAndMeasuredWithinOneMillimeter)
{
    Phantom phantom = make_phantom({}, GetParam());
    g_autoptr(CtcModel) model = ctc_model_load(nullptr, nullptr);
    g_autoptr(CtcLumen) lumen = ctc_lumen_extract(phantom->ct, false, nullptr);
    ASSERT_NE(model, nullptr);
    ASSERT_NE(lumen, nullptr);
    g_autoptr(CtcAnatomy) anatomy = ctc_anatomy_trace(lumen);
    float threshold = ctc_model_get_threshold(model);
    g_autoptr(GPtrArray) findings = ctc_detect_findings(lumen, anatomy, model, threshold);

    int measured_count = 0;
    for (const CtcPhantomPolyp &polyp : get_polyps(phantom)) {
        if (polyp.lesion.morphology != CTC_MORPHOLOGY_SESSILE)
            continue;
        SCOPED_TRACE(testing::Message() << "polyp " << polyp.number << (polyp.submerged ? ", under fluid" : ""));
        const CtcFinding *mark = find_mark(polyp, findings, threshold);
        EXPECT_NE(mark, nullptr);
        if (mark == nullptr)
            continue;
        EXPECT_NEAR(mark->diameter.mm, polyp.lesion.diameter_mm, 1);
        EXPECT_NEAR(mark->height.mm, polyp.lesion.height_mm, 1);
        measured_count++;
    }
    EXPECT_EQ(measured_count, 10);
}

INSTANTIATE_TEST_SUITE_P(InPosition, PhantomPolyps, testing::Values(CTC_POSITION_SUPINE, CTC_POSITION_PRONE),
                         [](const auto &tested) { return ctc_position_get_name(tested.param); });

} // namespace
