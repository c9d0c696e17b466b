#include "Engine/WallMap/region_mask.h"

/* Half the distance between nodes: the balls of a thin plaque are enlarged by it, so that they leave no gaps. */
constexpr float NODE_RADIUS_MM = 1.1f;
constexpr float MAX_HEIGHT_SCALE = 2;
/* A lesion that is higher than this can thicken the wall, by a fraction of the excess and up to a limit. */
constexpr float MIN_INVASIVE_HEIGHT_MM = 4;
constexpr float INVASION_FRACTION = 0.8f;
constexpr float MAX_INVASION_MM = 5;
constexpr float MIN_MASS_DIAMETER_MM = 25;
/* Halfway between fat and soft tissue, and the contrast between them. */
constexpr float FAT_EDGE_HU = -30;
constexpr float FAT_CONTRAST_HU = 140;
constexpr float NEAR_GAS_HU = -120;
/* Large balls overlap widely, so this many nodes are skipped for each millimeter of radius. */
constexpr float SKIPPED_NODES_PER_MM = 0.7f;

/* The network underestimates the nodes of a tall lesion more than its peak, so the highest node is scaled up to that.
 */
static float get_radius_mm(const CtcWallRegion *region, const CtcWallMap *map, guint node)
{
    float scale = ctc_clamp(region->extent.height_mm / (region->max_node_height_mm + 1e-3f), 1, MAX_HEIGHT_SCALE);
    return hypotf(scale * ctc_wall_map_get_height_mm(map, node), NODE_RADIUS_MM);
}

/* The balls are shrunk, so that an overestimated height does not claim the wall beside the lesion. */
bool ctc_wall_region_contains_point(const CtcWallRegion *region, const CtcWallMap *map, CtcVec3 point_mm,
                                    float tolerance_mm)
{
    for (guint i = 0; i < region->nodes->len; i++) {
        guint node = g_array_index(region->nodes, guint, i);
        if (ctc_vec3_get_distance(map->mesh->nodes[node].point_mm, point_mm) <
            ctc_max(get_radius_mm(region, map, node) - NODE_RADIUS_MM, tolerance_mm + NODE_RADIUS_MM))
            return true;
    }
    return false;
}

static CtcBox compute_bounding_box(const CtcWallRegion *region, const CtcWallMap *map, const CtcGrid *grid,
                                   float margin_mm)
{
    CtcBox bounds = {{grid->nx, grid->ny, grid->nz}, {}};
    for (guint i = 0; i < region->nodes->len; i++) {
        guint node = g_array_index(region->nodes, guint, i);
        CtcBox box = ctc_grid_get_box_around(grid, map->mesh->nodes[node].point_mm,
                                             get_radius_mm(region, map, node) + margin_mm);
        for (int axis = 0; axis < 3; axis++) {
            bounds.low[axis] = MIN(bounds.low[axis], box.low[axis]);
            bounds.high[axis] = MAX(bounds.high[axis], box.high[axis]);
        }
    }
    return bounds;
}

/* Raises @depths to @margin_mm plus the depth inside the ball of @radius_mm around @center_mm, where that is positive.
 */
static void draw_ball(CtcField *depths, CtcVec3 center_mm, float radius_mm, float margin_mm)
{
    const CtcGrid *grid = &depths->grid;
    CtcBox box = ctc_grid_get_box_around(grid, center_mm, radius_mm + margin_mm);
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++) {
            float *row = depths->values + ctc_grid_get_index(grid, 0, y, z);
            for (int x = box.low[0]; x < box.high[0]; x++)
                row[x] = ctc_max(row[x], radius_mm + margin_mm -
                                             ctc_vec3_get_distance(ctc_grid_get_point(grid, x, y, z), center_mm));
        }
}

CtcField *ctc_wall_region_create_mask(const CtcWallRegion *region, const CtcWallMap *map, const CtcPyramid *pyramid)
{
    const CtcVolume *clean = pyramid->lumen->cleansed;
    float invasion_mm =
        region->extent.diameter.mm < MIN_MASS_DIAMETER_MM
            ? 0
            : ctc_clamp(INVASION_FRACTION * (region->extent.height_mm - MIN_INVASIVE_HEIGHT_MM), 0, MAX_INVASION_MM);
    float margin_mm = invasion_mm + 1;
    CtcGrid grid = ctc_grid_crop(&clean->grid, compute_bounding_box(region, map, &clean->grid, margin_mm + 1));
    CtcField *mask = ctc_field_new(&grid);
    for (guint i = 0; i < region->nodes->len; i++) {
        guint node = g_array_index(region->nodes, guint, i);
        float radius_mm = get_radius_mm(region, map, node);
        if (i % MAX((guint)(SKIPPED_NODES_PER_MM * (radius_mm - 2 * NODE_RADIUS_MM) + 1), 1) == 0)
            draw_ball(mask, map->mesh->nodes[node].point_mm, radius_mm, margin_mm);
    }
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&grid); i++) {
        if (mask->values[i] == 0)
            continue;
        CtcVec3 point_mm = ctc_grid_get_point_at_index(&grid, i);
        float depth_mm = mask->values[i] - margin_mm;
        float tissue = (ctc_volume_sample(clean, point_mm) - CTC_GAS_HU) / (CTC_TISSUE_HU - CTC_GAS_HU);
        float soft_tissue =
            0.5f + (ctc_interpolator_sample(ctc_pyramid_get_interpolator(pyramid, 0), point_mm) - FAT_EDGE_HU) /
                       FAT_CONTRAST_HU;
        /* Near the surface, the blurred gas is as dark as fat. */
        bool is_near_surface =
            ctc_interpolator_sample(ctc_pyramid_get_interpolator(pyramid, 1), point_mm) < NEAR_GAS_HU;
        float extent =
            is_near_surface ? 0.5f + depth_mm / 2 : ctc_min(soft_tissue, 0.5f + (depth_mm + invasion_mm) / 2);
        mask->values[i] = ctc_clamp(ctc_min(tissue, extent), 0, 1);
    }
    return mask;
}
