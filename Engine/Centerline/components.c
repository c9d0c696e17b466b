#include "Engine/Centerline/components.h"

#include "Engine/Centerline/medial_axis.h"
#include "Engine/Centerline/tagged_branches.h"
#include "Engine/Image/distance_transform.h"

/* A core voxel has lumen on all six sides, about 7 mm across, which is wider than the appendix or a hole in a thin
 * wall. */
constexpr int CORE_MIN_SQUARED_DEPTH = 2;
constexpr int UNVISITED_CORE = CTC_DOWNSAMPLED_LABEL_COUNT;

static void component_free(void *data)
{
    CtcComponent *component = data;
    g_array_unref(component->core);
    g_array_unref(component->axis);
    g_free(component);
}

static int compare_by_descending_size(const void *a, const void *b)
{
    return (int)(*(CtcComponent *const *)b)->core->len - (int)(*(CtcComponent *const *)a)->core->len;
}

static void remove_cores(CtcMask *mask, CtcSphere cut)
{
    const CtcGrid *grid = &mask->grid;
    CtcBox box = ctc_grid_get_box_around(grid, cut.center_mm, cut.radius_mm);
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++)
            for (int x = box.low[0]; x < box.high[0]; x++) {
                uint8_t *label = mask->labels + ctc_grid_get_index(grid, x, y, z);
                if (*label == UNVISITED_CORE &&
                    ctc_vec3_get_distance(ctc_grid_get_point(grid, x, y, z), cut.center_mm) < cut.radius_mm)
                    *label = CTC_DOWNSAMPLED_FULL;
            }
}

/* Labels the cores of `mask`. Returns the squared distance transform of the lumen. */
static uint16_t *label_cores(CtcMask *mask, const CtcLumen *lumen, CtcSeparation separation)
{
    g_autoptr(CtcRegion) full = ctc_mask_find_voxels(mask, CTC_DOWNSAMPLED_FULL);
    uint16_t *squared_depths = ctc_region_compute_squared_distances(full, &mask->grid);
    for (size_t i = 0; i < full->len; i++) {
        uint32_t voxel = ctc_region_get_voxel(full, i);
        if (squared_depths[voxel] < CORE_MIN_SQUARED_DEPTH)
            continue;
        bool is_bridge =
            separation.bridge_body != nullptr &&
            ctc_lumen_may_be_bridge(lumen, separation.bridge_body,
                                    (CtcSphere){ctc_grid_get_point_at_index(&mask->grid, voxel),
                                                sqrtf(squared_depths[voxel]) * CTC_DOWNSAMPLED_SPACING_MM});
        if (!is_bridge)
            mask->labels[voxel] = UNVISITED_CORE;
    }
    for (int i = 0; i < (int)separation.cuts->len; i++)
        remove_cores(mask, ctc_path_get_sphere(separation.cuts, i));
    return squared_depths;
}

static CtcComponent *component_new(const CtcPathTree *tree, const CtcLumen *lumen)
{
    CtcComponent *component = g_new(CtcComponent, 1);
    CtcPath *axis = ctc_path_tree_trace_axis(tree);
    *component = (CtcComponent){ctc_path_tree_copy_voxels(tree), axis,
                                ctc_lumen_compute_tagged_fraction(lumen, axis, 0), CTC_ASSIGNMENT_AUTOMATIC};
    return component;
}

GPtrArray *ctc_find_components(CtcMask *mask, const CtcLumen *lumen, CtcSeparation separation)
{
    g_autofree uint16_t *squared_depths = label_cores(mask, lumen, separation);
    g_autoptr(GPtrArray) regions = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    CtcRegion *core;
    for (size_t cursor = 0; (core = ctc_mask_find_next_region(mask, &cursor, UNVISITED_CORE, CTC_DOWNSAMPLED_CORE));)
        g_ptr_array_add(regions, core);
    GPtrArray *components = g_ptr_array_new_with_free_func(component_free);
    for (guint i = 0; i < regions->len; i++) {
        g_autoptr(CtcPathTree) tree = ctc_path_tree_new(regions->pdata[i], &mask->grid, squared_depths);
        ctc_path_tree_detach_tagged_branches(tree, lumen, regions);
        g_ptr_array_add(components, component_new(tree, lumen));
    }
    g_ptr_array_sort(components, compare_by_descending_size);
    return components;
}
