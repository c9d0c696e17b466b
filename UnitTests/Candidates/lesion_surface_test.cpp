#include <gtest/gtest.h>

#include "Engine/Candidates/ct_features.h"
#include "UnitTests/Support/scenes.h"

namespace
{

CtcProposal fit_proposal(const Lumen &lumen, CtcVec3 seed_mm, int level = 0)
{
    g_autoptr(CtcPyramid) pyramid = ctc_pyramid_new(lumen.get());
    CtcSeed seed = {seed_mm, {0, 0, 1}, level, CTC_SEED_FILTER_CURVATURE};
    CtcProposal proposal = {};
    EXPECT_TRUE(ctc_lesion_surface_fit_to_seed(&proposal.surface, pyramid, &seed));
    proposal.extent = ctc_lesion_surface_compute_extent(&proposal.surface);
    return proposal;
}

TEST(LesionSurface, ConvergesOnAHemisphereFromASeedOnItsFlank)
{
    CtcExtent extent = fit_proposal(make_scene(make_flat_wall(), make_sphere({0, 0, 0}, 5)), {2.5, 1, 4}).extent;
    EXPECT_NEAR(extent.diameter.mm, 10, 1);
    EXPECT_NEAR(extent.height_mm, 5, 0.6);
    EXPECT_NEAR(extent.volume_mm3, 2 * G_PI / 3 * 125, 40);
    EXPECT_LT(ctc_vec3_get_distance(extent.center_mm, {0, 0, 3.0 / 8 * 5}), 0.5);
}

TEST(LesionSurface, ExcludesTheStalk)
{
    Solid polyp = make_sphere({0, 0, 14}, 5) | make_capsule({0, 0, 0}, {0, 0, 14}, 1.5);
    CtcExtent extent = fit_proposal(make_scene(make_flat_wall(), polyp), {0, 0, 19}, 1).extent;
    EXPECT_NEAR(extent.diameter.mm, 10, 1);
    EXPECT_LT(ctc_vec3_get_distance(extent.center_mm, {0, 0, 14}), 0.7);
}

TEST(LesionSurface, ExcludesTheFoldUnderAPolyp)
{
    Solid fold = [](CtcVec3 p) { return ctc_max(fabsf(p.y) - 1.5f, p.z - 10); };
    CtcExtent extent = fit_proposal(make_scene(make_flat_wall(), fold | make_sphere({0, 0, 10}, 4)), {0, 0, 14}).extent;
    EXPECT_NEAR(extent.diameter.mm, 8, 1.2);
}

TEST(LesionSurface, FitFailsOnSmoothWall)
{
    Lumen lumen = make_scene(make_tube_wall(15), NO_LESION);
    g_autoptr(CtcPyramid) pyramid = ctc_pyramid_new(lumen.get());
    CtcSeed seed = {{0, 0, 0}, {0, 0, 1}, 0, CTC_SEED_FILTER_CURVATURE};
    CtcLesionSurface surface;
    EXPECT_FALSE(ctc_lesion_surface_fit_to_seed(&surface, pyramid, &seed));
}

TEST(LesionSurface, MaskContainsThePolypAndNeitherWallNorGas)
{
    Lumen lumen = make_scene(make_flat_wall(), make_sphere({0, 0, 0}, 5));
    CtcProposal proposal = fit_proposal(lumen, {0, 0, 5});
    g_autoptr(CtcField) mask = ctc_lesion_surface_create_mask(&proposal.surface, &proposal.extent, lumen->cleansed);
    EXPECT_GT(ctc_field_sample(mask, {1, 1, 2.5}), 0.9);
    EXPECT_LT(ctc_field_sample(mask, {0, 0, -2}), 0.1);
    EXPECT_LT(ctc_field_sample(mask, {0, 0, 7}), 0.1);
    EXPECT_NEAR(ctc_proposal_compute_mean_hu(&proposal, lumen.get()), CTC_TISSUE_HU, 15);
}

guint count_proposals(const Lumen &lumen)
{
    g_autoptr(CtcPyramid) pyramid = ctc_pyramid_new(lumen.get());
    g_autoptr(GArray) seeds = ctc_find_seeds(pyramid);
    g_autoptr(GPtrArray) proposals = ctc_grow_proposals(pyramid, seeds);
    return proposals->len;
}

TEST(Proposals, MetalIsRejected)
{
    Solid polyp = make_sphere({0, 0, 2}, 4);
    Lumen lumen = make_scene(make_flat_wall(), polyp);
    ASSERT_GT(count_proposals(lumen), 0U);
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&lumen->ct->grid); i++)
        if (polyp(ctc_grid_get_point_at_index(&lumen->ct->grid, i)) < -0.5f)
            lumen->ct->hu[i] = lumen->cleansed->hu[i] = 2500;
    EXPECT_EQ(count_proposals(lumen), 0U);
}

} // namespace
