#include "UnitTests/Support/scenes.h"

#include "UnitTests/Support/volumes.h"

namespace
{

constexpr float BLUR_MM = 0.75f, FAT_HU = -100;

float compute_inside_fraction(float distance_mm)
{
    return 0.5f * erfcf(distance_mm / (BLUR_MM * sqrtf(2)));
}

} // namespace

Solid make_sphere(CtcVec3 center, float radius)
{
    return make_capsule(center, center, radius);
}

Solid make_capsule(CtcVec3 from, CtcVec3 to, float radius)
{
    CtcVec3 direction = ctc_vec3_normalize(ctc_vec3_subtract(to, from));
    float length = ctc_vec3_get_distance(from, to);
    return [=](CtcVec3 p) {
        return ctc_vec3_get_distance(
                   p, ctc_vec3_add_scaled(from, direction,
                                          ctc_clamp(ctc_vec3_dot(ctc_vec3_subtract(p, from), direction), 0, length))) -
               radius;
    };
}

Solid make_flat_wall()
{
    return [](CtcVec3 p) { return p.z; };
}

Solid make_tube_wall(float radius)
{
    return [=](CtcVec3 p) { return radius - hypotf(p.y, p.z - radius); };
}

Solid operator|(const Solid &a, const Solid &b)
{
    return [=](CtcVec3 p) { return ctc_min(a(p), b(p)); };
}

Solid operator&(const Solid &a, const Solid &b)
{
    return [=](CtcVec3 p) { return ctc_max(a(p), b(p)); };
}

Solid transform_solid(const Solid &solid, const CtcFrame &frame)
{
    return [=](CtcVec3 p) { return solid(ctc_frame_transform_to_local(&frame, p)); };
}

Lumen make_scene(const Solid &wall, const Solid &lesion, int radius_mm)
{
    int side = 2 * radius_mm + 1;
    CtcGrid grid = {side, side, side, ctc_vec3_scale({1, 1, 1}, -radius_mm), {1, 1, 1}};
    Lumen lumen(g_new0(CtcLumen, 1), ctc_lumen_free);
    lumen->ct = make_volume(grid, [&](CtcVec3 p) {
                    float wall_mm = wall(p), tissue = compute_inside_fraction(ctc_min(wall_mm, lesion(p)));
                    return ctc_interpolate_linear(CTC_GAS_HU, CTC_TISSUE_HU, tissue) +
                           compute_inside_fraction(wall_mm + 1) * (FAT_HU - CTC_TISSUE_HU);
                }).release();
    lumen->cleansed = ctc_volume_copy(lumen->ct);
    lumen->labels = g_new(uint8_t, ctc_grid_get_voxel_count(&grid));
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&grid); i++)
        lumen->labels[i] = lumen->ct->hu[i] < CTC_WALL_HU ? CTC_LUMEN_GAS : CTC_NOT_LUMEN;
    return lumen;
}
