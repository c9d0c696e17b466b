#include "Engine/Simulation/Phantom/canvas.h"

#include <string.h>

constexpr float SKIN_MM = 2.0f;
/* The depth range of the abdominal wall muscles, as fractions of half_depth_mm. */
constexpr float MUSCLE_START_FRACTION = 0.08f;
constexpr float MUSCLE_END_FRACTION = 0.14f;
constexpr int PLASTIC_HU = 160;

static float compute_body_hu(const CtcPhantomCanvas *canvas, const CtcPhantomLayout *layout, CtcVec3 point)
{
    /* The cross-section of the trunk is a superellipse with the exponent 2.5. */
    float normalized_radius = powf(
        powf(fabsf(point.x) / layout->half_width_mm, 2.5f) + powf(fabsf(point.y) / layout->half_depth_mm, 2.5f), 0.4f);
    float depth_mm = (1 - normalized_radius) * layout->half_depth_mm;
    float hu = ctc_interpolate_linear(CTC_GAS_HU, CTC_TISSUE_HU, ctc_canvas_compute_coverage(canvas, depth_mm));
    hu = ctc_interpolate_linear(hu, CTC_PHANTOM_FAT_HU, ctc_canvas_compute_coverage(canvas, depth_mm - SKIN_MM));
    hu = ctc_interpolate_linear(
        hu, CTC_TISSUE_HU,
        ctc_canvas_compute_coverage(canvas, depth_mm - MUSCLE_START_FRACTION * layout->half_depth_mm));
    return ctc_interpolate_linear(
        hu, CTC_PHANTOM_FAT_HU,
        ctc_canvas_compute_coverage(canvas, depth_mm - MUSCLE_END_FRACTION * layout->half_depth_mm));
}

static CtcVec3 divide_components(CtcVec3 v, CtcVec3 divisor)
{
    return ctc_make_vec3(v.x / divisor.x, v.y / divisor.y, v.z / divisor.z);
}

static CtcBox compute_organ_box(const CtcGrid *grid, const CtcLayoutOrgan *organ, CtcVec3 scale)
{
    float radius_mm = (organ->radius_mm + 1) * ctc_max(scale.x, ctc_max(scale.y, scale.z));
    CtcBox box = ctc_grid_get_box_around(grid, organ->start_mm, radius_mm);
    CtcBox end_box = ctc_grid_get_box_around(grid, organ->end_mm, radius_mm);
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = MIN(box.low[axis], end_box.low[axis]);
        box.high[axis] = MAX(box.high[axis], end_box.high[axis]);
    }
    return box;
}

static void rasterize_organ(CtcPhantomCanvas *canvas, const CtcLayoutOrgan *organ)
{
    const CtcGrid *grid = &canvas->image->grid;
    CtcVec3 scale = organ->scale.x > 0 ? organ->scale : ctc_make_vec3(1, 1, 1);
    CtcVec3 line = divide_components(ctc_vec3_subtract(organ->end_mm, organ->start_mm), scale),
            axis = ctc_vec3_normalize(line);
    float length_mm = ctc_vec3_get_length(line), step_mm = grid->spacing_mm.x / scale.x;
    CtcBox box = compute_organ_box(grid, organ, scale);
#pragma omp parallel for
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++)
            for (int x = box.low[0]; x < box.high[0];) {
                CtcVec3 point =
                    divide_components(ctc_vec3_subtract(ctc_grid_get_point(grid, x, y, z), organ->start_mm), scale);
                CtcVec3 nearest = ctc_vec3_scale(axis, ctc_clamp(ctc_vec3_dot(point, axis), 0, length_mm));
                float depth_mm = organ->radius_mm - ctc_vec3_get_distance(point, nearest);
                float coverage = ctc_canvas_compute_coverage(canvas, depth_mm);
                /* The next run_length voxels are too far from the surface to differ in coverage. */
                int run_length =
                    CLAMP((int)((fabsf(depth_mm) - canvas->edge_width_mm / 2) / step_mm), 1, box.high[0] - x);
                size_t first = ctc_grid_get_index(grid, x, y, z);
                for (size_t i = first; coverage > 0 && i < first + run_length; i++) {
                    canvas->image->hu[i] =
                        ctc_round_hu(ctc_interpolate_linear(canvas->image->hu[i], organ->hu, coverage));
                    if (coverage > 0.5f && canvas->lumen[i] != CTC_NOT_LUMEN)
                        canvas->lumen[i] = CTC_NOT_LUMEN;
                }
                x += run_length;
            }
}

void ctc_canvas_rasterize_body(CtcPhantomCanvas *canvas, const CtcPhantomLayout *layout)
{
    CtcVolume *image = canvas->image;
    size_t slice_voxel_count = (size_t)image->grid.nx * image->grid.ny;
    for (size_t i = 0; i < slice_voxel_count; i++)
        image->hu[i] = ctc_round_hu(compute_body_hu(canvas, layout, ctc_grid_get_point_at_index(&image->grid, i)));
#pragma omp parallel for
    for (int z = 1; z < image->grid.nz; z++)
        memcpy(image->hu + z * slice_voxel_count, image->hu, slice_voxel_count * sizeof *image->hu);
    for (int i = 0; i < layout->organ_count; i++)
        rasterize_organ(canvas, &layout->organs[i]);
}

void ctc_canvas_rasterize_tube(CtcPhantomCanvas *canvas)
{
    rasterize_organ(canvas, &(CtcLayoutOrgan){{0, 30, -30}, {0, 49, 42}, 4.5f, PLASTIC_HU, {0, 0, 0}});
    rasterize_organ(canvas, &(CtcLayoutOrgan){{0, 30, -30}, {0, 50, 46}, 2.5f, CTC_GAS_HU, {0, 0, 0}});
}
