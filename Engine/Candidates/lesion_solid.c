/* The depth of points in the solid under a lesion surface, and that solid's mask. */
#include "Engine/Candidates/cross_section.h"
#include "Engine/Candidates/extent.h"
#include "Engine/Image/kernel.h"

/* Edges of zero length fill up a whole number of vectors. */
constexpr int EDGE_COUNT = 16;
/* The mask falls from 1 to 0 between this far inside the surface and this far outside. */
constexpr float RAMP_MM = 1;

/* A cross-section's edges, each from (x, y) by (dx, dy). x is radial and y axial. */
typedef struct {
    float x[EDGE_COUNT], y[EDGE_COUNT], dx[EDGE_COUNT], dy[EDGE_COUNT], inverse_squared_length[EDGE_COUNT];
    float end_y[EDGE_COUNT], x_per_y[EDGE_COUNT];
} Polygon;

typedef struct {
    CtcFrame frame;
    Polygon sections[CTC_DIRECTION_COUNT];
    float max_radial_mm, min_axial_mm, max_axial_mm;
} Solid;

static void init_solid(Solid *solid, const CtcLesionSurface *surface, float height_mm)
{
    *solid = (Solid){.frame = surface->frame};
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        CtcProfilePoint points[CTC_CROSS_SECTION_POINT_COUNT];
        ctc_build_cross_section(points, surface, d, height_mm);
        Polygon *polygon = &solid->sections[d];
        for (int i = 0; i < EDGE_COUNT; i++) {
            CtcProfilePoint a = points[MIN(i, CTC_CROSS_SECTION_POINT_COUNT - 1)],
                            b = points[MIN(i + 1, CTC_CROSS_SECTION_POINT_COUNT - 1)];
            float dx = polygon->dx[i] = b.radial_mm - a.radial_mm, dy = polygon->dy[i] = b.axial_mm - a.axial_mm;
            polygon->x[i] = a.radial_mm;
            polygon->y[i] = a.axial_mm;
            polygon->end_y[i] = b.axial_mm;
            polygon->inverse_squared_length[i] = 1 / (dx * dx + dy * dy + 1e-9f);
            polygon->x_per_y[i] = dy != 0 ? dx / dy : 0;
            solid->max_radial_mm = ctc_max(solid->max_radial_mm, a.radial_mm);
            solid->min_axial_mm = ctc_min(solid->min_axial_mm, a.axial_mm);
            solid->max_axial_mm = ctc_max(solid->max_axial_mm, a.axial_mm);
        }
    }
}

/* Returns the distance from @point to the boundary of @polygon: positive inside, negative outside. */
CTC_VECTORIZED static float compute_signed_depth_mm(const Polygon *polygon, CtcProfilePoint point)
{
    float min_squared_distance = INFINITY;
    int crossings = 0;
#pragma omp simd reduction(min : min_squared_distance) reduction(+ : crossings)
    for (int i = 0; i < EDGE_COUNT; i++) {
        float x = point.radial_mm - polygon->x[i], y = point.axial_mm - polygon->y[i];
        float along = ctc_clamp((x * polygon->dx[i] + y * polygon->dy[i]) * polygon->inverse_squared_length[i], 0, 1);
        float residual_x = x - along * polygon->dx[i], residual_y = y - along * polygon->dy[i];
        min_squared_distance = ctc_min(min_squared_distance, residual_x * residual_x + residual_y * residual_y);
        crossings +=
            ((polygon->y[i] > point.axial_mm) != (polygon->end_y[i] > point.axial_mm)) & (x < y * polygon->x_per_y[i]);
    }
    return crossings % 2 ? sqrtf(min_squared_distance) : -sqrtf(min_squared_distance);
}

/* Interpolates between the two sections of @solid whose half-planes enclose @local, a point in its frame. */
static float interpolate_depth_mm(const Solid *solid, CtcVec3 local)
{
    float direction = (atan2f(local.y, local.x) / (2 * (float)G_PI) + 1) * CTC_DIRECTION_COUNT;
    CtcProfilePoint in_plane = {sqrtf(local.x * local.x + local.y * local.y), local.z};
    return ctc_interpolate_linear(
        compute_signed_depth_mm(&solid->sections[(int)direction % CTC_DIRECTION_COUNT], in_plane),
        compute_signed_depth_mm(&solid->sections[((int)direction + 1) % CTC_DIRECTION_COUNT], in_plane),
        direction - (int)direction);
}

float ctc_lesion_surface_compute_depth_mm(const CtcLesionSurface *surface, const CtcExtent *extent, CtcVec3 point_mm)
{
    Solid solid;
    init_solid(&solid, surface, extent->height_mm);
    return interpolate_depth_mm(&solid, ctc_frame_transform_to_local(&solid.frame, point_mm));
}

static float compute_mask_value(const Solid *solid, const CtcVolume *clean, CtcVec3 point_mm)
{
    CtcVec3 local = ctc_frame_transform_to_local(&solid->frame, point_mm);
    if (local.z < solid->min_axial_mm - RAMP_MM || local.z > solid->max_axial_mm + RAMP_MM ||
        sqrtf(local.x * local.x + local.y * local.y) > solid->max_radial_mm + RAMP_MM ||
        clean->hu[ctc_grid_find_nearest_index(&clean->grid, point_mm)] < CTC_GAS_HU + 100)
        return 0;
    return ctc_clamp(0.5f + interpolate_depth_mm(solid, local) / (2 * RAMP_MM), 0, 1);
}

CtcField *ctc_lesion_surface_create_mask(const CtcLesionSurface *surface, const CtcExtent *extent,
                                         const CtcVolume *clean)
{
    Solid solid;
    init_solid(&solid, surface, extent->height_mm);
    float radius_mm = extent->diameter.mm / 2;
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        radius_mm =
            ctc_max(radius_mm, ctc_vec3_get_distance(ctc_lesion_surface_get_point(surface, d, surface->necks[d].step),
                                                     extent->center_mm));
    radius_mm += 3;
    CtcGrid grid = ctc_grid_crop(&clean->grid, ctc_grid_get_box_around(&clean->grid, extent->center_mm, radius_mm));
    CtcField *mask = ctc_field_new(&grid);
    for (int z = 0; z < grid.nz; z++)
        for (int y = 0; y < grid.ny; y++)
            for (int x = 0; x < grid.nx; x++) {
                CtcVec3 point_mm = ctc_grid_get_point(&grid, x, y, z);
                if (ctc_vec3_get_distance(point_mm, extent->center_mm) <= radius_mm)
                    mask->values[ctc_grid_get_index(&grid, x, y, z)] = compute_mask_value(&solid, clean, point_mm);
            }
    return mask;
}
