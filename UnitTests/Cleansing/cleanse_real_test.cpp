// The effect of cleansing on detection and measurement, in the two real tagged series.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "Engine/Candidates/proposal.h"
#include "Engine/Centerline/lumen_extraction.h"
#include "Engine/Detection/detector.h"
#include "Engine/Simulation/Lesions/implant.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/scans.h"

namespace
{

// Each series, with the location of a real, model-labelled polyp. In b-supine, the polyp is in a pool.
const std::map<std::string, CtcSphere> SERIES = {{"b-supine", {{-78, -8, -118}, 10}},
                                                 {"b-prone", {{-95, -16, -149}, 10}}};

struct DetectionCounts {
    int implants = 0, candidates = 0, measured = 0;
    float error_sum_mm = 0;

    float get_candidate_percent() const
    {
        return 100.0f * candidates / implants;
    }
    float get_bias_mm() const
    {
        return error_sum_mm / measured;
    }
};

template <typename Item> std::vector<const Item *> get_items(const GPtrArray *array)
{
    auto first = reinterpret_cast<const Item *const *>(array->pdata);
    return {first, first + array->len};
}

bool is_within_implant(const CtcImplant &implant, CtcVec3 point_mm)
{
    return ctc_vec3_get_distance(implant.center_mm, point_mm) <= std::max(implant.diameter_mm / 2, 5.0f);
}

// The pools of one series have room for about 55 polyps at a time.
CtcImplantOptions make_polyp_options(guint32 seed, const CtcSphere &excluded_region)
{
    CtcImplantOptions options = ctc_implant_get_default_options(seed);
    options.lesion_count = 140;
    options.fluid_fraction = 0.7f;
    std::fill(options.kind_weights + CTC_IMPLANT_POLYPOID_MASS, options.kind_weights + CTC_IMPLANT_KIND_COUNT, 0);
    options.excluded_regions = &excluded_region;
    options.excluded_region_count = 1;
    return options;
}

void count_detections(const CtcVolume *scan, const std::vector<CtcImplant> &implants,
                      std::map<CtcImmersion, DetectionCounts> &counts_by_immersion)
{
    g_autoptr(CtcModel) model = ctc_model_load(nullptr, nullptr);
    g_autoptr(CtcLumen) lumen = ctc_lumen_extract(scan, false, nullptr);
    g_autoptr(CtcPyramid) pyramid = ctc_pyramid_new(lumen);
    g_autoptr(GArray) seeds = ctc_find_seeds(pyramid);
    g_autoptr(GPtrArray) proposals = ctc_grow_proposals(pyramid, seeds);
    g_autoptr(CtcAnatomy) anatomy = ctc_anatomy_trace(lumen);
    g_autoptr(GPtrArray) detected = ctc_detect_findings(lumen, anatomy, model, ctc_model_get_threshold(model));
    auto candidates = get_items<CtcProposal>(proposals);
    auto findings = get_items<CtcFinding>(detected);
    for (const CtcImplant &implant : implants) {
        DetectionCounts &counts = counts_by_immersion[implant.immersion];
        counts.implants++;
        counts.candidates += std::any_of(candidates.begin(), candidates.end(), [&](const CtcProposal *c) {
            return is_within_implant(implant, c->extent.center_mm);
        });
        auto finding = std::find_if(findings.begin(), findings.end(),
                                    [&](const CtcFinding *f) { return is_within_implant(implant, f->center_mm); });
        if (finding == findings.end())
            continue;
        counts.measured++;
        counts.error_sum_mm += (*finding)->diameter.mm - implant.diameter_mm;
    }
}

TEST(RealCleansing, PolypsUnderFluidAreFoundAndMeasuredLikeThoseInGas)
{
    if (!has_real_scans())
        GTEST_SKIP() << NO_REAL_SCANS;
    std::map<CtcImmersion, DetectionCounts> counts_by_immersion;
    guint32 seed = 0;
    for (const auto &[name, polyp] : SERIES) {
        Volume scan = read_real_scan(name.c_str());
        g_autoptr(CtcLumen) lumen = ctc_lumen_extract(scan.get(), false, nullptr);
        g_autoptr(CtcAnatomy) anatomy = ctc_anatomy_trace(lumen);
        for (int round = 0; round < 2; round++) {
            Volume copy = wrap_volume(ctc_volume_copy(scan.get()));
            CtcImplantOptions options = make_polyp_options(++seed, polyp);
            g_autoptr(GArray) implants = ctc_insert_implants(copy.get(), lumen, anatomy, &options);
            count_detections(copy.get(), copy_elements<CtcImplant>(implants), counts_by_immersion);
        }
    }
    for (const auto &[immersion, counts] : counts_by_immersion)
        printf("%s: %d implants, %.1f%% candidates, %d measured with a bias of %+.2f mm\n",
               ctc_immersion_get_name(immersion), counts.implants, counts.get_candidate_percent(), counts.measured,
               counts.get_bias_mm());

    const DetectionCounts &submerged = counts_by_immersion[CTC_IMMERSION_UNDER_FLUID],
                          &in_gas = counts_by_immersion[CTC_IMMERSION_IN_GAS];
    EXPECT_GE(submerged.implants, 200);
    EXPECT_NEAR(submerged.get_candidate_percent(), in_gas.get_candidate_percent(), 3);
    EXPECT_NEAR(submerged.get_bias_mm(), in_gas.get_bias_mm(), 1);
}

// Returns whether gas lies directly above at least 2 mm of tagged fluid within 4 mm of `point_mm`.
bool is_at_level(const CtcLumen *lumen, CtcVec3 point_mm)
{
    const CtcGrid *grid = &lumen->ct->grid;
    auto get_label = [&](CtcVec3 point, float below_mm) {
        return lumen->labels[ctc_grid_find_nearest_index(grid, ctc_vec3_add_scaled(point, lumen->gravity, below_mm))];
    };
    CtcBox box = ctc_grid_get_box_around(grid, point_mm, 4);
    CtcGrid neighborhood = ctc_grid_crop(grid, box);
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&neighborhood); i++) {
        CtcVec3 point = ctc_grid_get_point_at_index(&neighborhood, i);
        if (get_label(point, -1) == CTC_LUMEN_GAS && get_label(point, 0) == CTC_LUMEN_FLUID &&
            get_label(point, 2) == CTC_LUMEN_FLUID)
            return true;
    }
    return false;
}

TEST(RealCleansing, NoFalseMarkLiesOnAFluidLevel)
{
    if (!has_real_scans())
        GTEST_SKIP() << NO_REAL_SCANS;
    g_autoptr(CtcModel) model = ctc_model_load(nullptr, nullptr);
    for (const auto &[name, polyp] : SERIES) {
        g_autoptr(CtcLumen) lumen = ctc_lumen_extract(read_real_scan(name.c_str()).get(), false, nullptr);
        g_autoptr(CtcAnatomy) anatomy = ctc_anatomy_trace(lumen);
        g_autoptr(GPtrArray) findings = ctc_detect_findings(lumen, anatomy, model, ctc_model_get_threshold(model));
        EXPECT_EQ(lumen->gravity.y, name == "b-supine" ? 1 : -1);
        for (const CtcFinding *finding : get_items<CtcFinding>(findings)) {
            CtcVec3 point = finding->center_mm;
            bool is_false_mark = finding->score >= ctc_model_get_threshold(model) &&
                                 ctc_vec3_get_distance(point, polyp.center_mm) > polyp.radius_mm;
            EXPECT_FALSE(is_false_mark && is_at_level(lumen, point))
                << name << ": " << point.x << ", " << point.y << ", " << point.z;
        }
    }
}

} // namespace
