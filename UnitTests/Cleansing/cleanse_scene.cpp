#include "UnitTests/Cleansing/cleanse_scene.h"

#include <algorithm>

#include "Engine/Simulation/random.h"

namespace
{

const CtcGrid GRID = {45, 45, 25, {-22, -22, -12}, {1, 1, 1}};
const CtcGrid FINE_GRID = {90, 90, 50, {-22.25f, -22.25f, -12.25f}, {0.5f, 0.5f, 0.5f}};

bool is_in_tube(CtcVec3 point)
{
    return hypotf(point.x, point.y) < FluidScene::RADIUS_MM;
}

Volume render_scene(const FluidScene &scene, bool with_fluid)
{
    g_autoptr(CtcField) fine = ctc_field_new(&FINE_GRID);
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&FINE_GRID); i++) {
        CtcVec3 point = scene.rotate_point(ctc_grid_get_point_at_index(&FINE_GRID, i));
        float content_hu = with_fluid && scene.is_fluid(point) ? scene.tagging_hu(point) : CTC_GAS_HU;
        fine->values[i] = scene.get_object_hu(point).value_or(is_in_tube(point) ? content_hu : CTC_TISSUE_HU);
    }
    ctc_field_blur(fine, {scene.blur_mm, scene.blur_mm, scene.blur_mm});
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(CtcField) noise = ctc_sample_noise_field(random, &GRID, {0.5f, 0.5f, 0.5f});
    return make_volume(GRID, [&](CtcVec3 point) {
        return ctc_field_sample(fine, point) + (with_fluid ? scene.noise_hu * ctc_field_sample(noise, point) : 0);
    });
}

// Returns the signed distance from `point` along `inward` to the nearest wall, or 3 mm if there is none within 3 mm.
float find_wall_offset_mm(const CtcVolume *volume, CtcVec3 point, CtcVec3 inward)
{
    const float max_distance_mm = 3, step_mm = 0.05f;
    bool solid = ctc_volume_sample(volume, point) >= CTC_WALL_HU;
    for (int step = 1; step * step_mm < max_distance_mm; step++) {
        float offset = (solid ? -step : step) * step_mm;
        if ((ctc_volume_sample(volume, ctc_vec3_add_scaled(point, inward, offset)) >= CTC_WALL_HU) != solid)
            return offset;
    }
    return max_distance_mm;
}

} // namespace

CleansedScene::CleansedScene(const FluidScene &scene, const std::function<void(CtcLumen &)> &prepare)
    : reference(render_scene(scene, false)), lumen(g_new0(CtcLumen, 1), ctc_lumen_free)
{
    lumen->ct = render_scene(scene, true).release();
    lumen->labels = g_new0(uint8_t, ctc_grid_get_voxel_count(&GRID));
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&GRID); i++) {
        CtcVec3 point = scene.rotate_point(ctc_grid_get_point_at_index(&GRID, i));
        if (lumen->ct->hu[i] < CTC_WALL_HU && point.y < FluidScene::RADIUS_MM / 2 &&
            is_in_tube(ctc_vec3_scale(point, 0.95f)))
            lumen->labels[i] = CTC_LUMEN_GAS;
    }
    if (prepare)
        prepare(*lumen);
    ctc_lumen_cleanse(lumen.get());
}

float CleansedScene::sample_cleansed(CtcVec3 point_mm) const
{
    return ctc_volume_sample(lumen->cleansed, point_mm);
}

int CleansedScene::get_label(CtcVec3 point_mm) const
{
    return lumen->labels[ctc_grid_find_nearest_index(&GRID, point_mm)];
}

float CleansedScene::compute_wall_error_mm() const
{
    constexpr float min_gradient_hu = 400;
    float max_error_mm = 0;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&GRID); i++) {
        if (abs(reference->hu[i] - CTC_WALL_HU) > 200)
            continue;
        CtcVec3 point = ctc_grid_get_point_at_index(&GRID, i);
        auto compute_difference = [&](CtcVec3 axis) {
            return ctc_volume_sample(reference.get(), ctc_vec3_add(point, axis)) -
                   ctc_volume_sample(reference.get(), ctc_vec3_subtract(point, axis));
        };
        CtcVec3 gradient = {compute_difference({1, 0, 0}), compute_difference({0, 1, 0}),
                            compute_difference({0, 0, 1})};
        if (ctc_vec3_get_length(gradient) < min_gradient_hu)
            continue;
        max_error_mm =
            std::max(max_error_mm, fabsf(find_wall_offset_mm(lumen->cleansed, point, ctc_vec3_normalize(gradient)) -
                                         find_wall_offset_mm(reference.get(), point, ctc_vec3_normalize(gradient))));
    }
    return max_error_mm;
}

int CleansedScene::count_residual_voxels() const
{
    int count = 0;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&GRID); i++)
        count += reference->hu[i] < CTC_GAS_HU + 50 && lumen->cleansed->hu[i] >= CTC_WALL_HU;
    return count;
}
