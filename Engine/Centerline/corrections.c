#include "Engine/Centerline/corrections.h"

#include "Engine/Centerline/path_tree.h"
#include "Engine/Centerline/tagged_branches.h"
#include "Engine/Image/directions.h"
#include "Engine/Image/distance_transform.h"
#include "Engine/Image/ray.h"
#include "Engine/Model/centerline.h"

/* The core is searched along this many rays, which stop at the wall. */
constexpr int CORE_RAY_COUNT = 64;
constexpr int CORE_MAX_DISTANCE_MM = 14;
/* The colon begins where the radius exceeds that of the excluded bowel by this much, and at least reaches the second
 * value. Their junction is the narrowest sphere within the third before it. */
constexpr float COLON_MIN_EXCESS_MM = 4;
constexpr float COLON_MIN_RADIUS_MM = 11;
constexpr float JUNCTION_MAX_DISTANCE_MM = 40;

bool ctc_lumen_find_nearest_gas(const CtcLumen *lumen, CtcVec3 point_mm, CtcVec3 *gas_mm)
{
    const CtcVolume *cleansed = lumen->cleansed;
    CtcBox box = ctc_grid_get_box_around(&cleansed->grid, point_mm, CTC_CORRECTION_MAX_DISTANCE_MM);
    float min_distance_mm = CTC_CORRECTION_MAX_DISTANCE_MM;
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1] && !cleansed->missing[z]; y++)
            for (int x = box.low[0]; x < box.high[0]; x++) {
                CtcVec3 voxel_mm = ctc_grid_get_point(&cleansed->grid, x, y, z);
                float distance_mm = ctc_vec3_get_distance(voxel_mm, point_mm);
                if (distance_mm < min_distance_mm &&
                    cleansed->hu[ctc_grid_get_index(&cleansed->grid, x, y, z)] < CTC_WALL_HU) {
                    min_distance_mm = distance_mm;
                    *gas_mm = voxel_mm;
                }
            }
    return min_distance_mm < CTC_CORRECTION_MAX_DISTANCE_MM;
}

/* Sets @voxel to the nearest core voxel of @mask on the same side of the wall as @point_mm, if there is one. */
static bool find_core_voxel(const CtcMask *mask, const CtcLumen *lumen, CtcVec3 point_mm, uint32_t *voxel)
{
    CtcVec3 gas_mm = {};
    if (!ctc_lumen_find_nearest_gas(lumen, point_mm, &gas_mm))
        return false;
    for (int distance_mm = 1; distance_mm <= CORE_MAX_DISTANCE_MM; distance_mm++)
        for (int i = 0; i < CORE_RAY_COUNT; i++) {
            CtcVec3 backward = ctc_get_fibonacci_direction(i, CORE_RAY_COUNT);
            *voxel = ctc_grid_find_nearest_index(&mask->grid, ctc_vec3_add_scaled(gas_mm, backward, -distance_mm));
            if (mask->labels[*voxel] == CTC_DOWNSAMPLED_CORE &&
                -ctc_ray_find_wall(lumen->cleansed, gas_mm, backward, distance_mm) >= distance_mm)
                return true;
        }
    return false;
}

/* Returns the element of @components at @point_mm, and sets @voxel to a voxel of its core there; or nullptr. */
static CtcComponent *find_component(const GPtrArray *components, const CtcMask *mask, const CtcLumen *lumen,
                                    CtcVec3 point_mm, uint32_t *voxel)
{
    if (!find_core_voxel(mask, lumen, point_mm, voxel))
        return nullptr;
    for (guint k = 0; k < components->len; k++) {
        CtcComponent *component = components->pdata[k];
        for (size_t i = 0; i < component->core->len; i++)
            if (ctc_region_get_voxel(component->core, i) == *voxel)
                return component;
    }
    return nullptr;
}

/* Returns a new path of the inscribed spheres from @voxel of @component to its widest point. */
static CtcPath *trace_to_widest_point(const CtcComponent *component, const CtcMask *mask, uint32_t voxel)
{
    g_autoptr(CtcRegion) lumen_voxels = ctc_mask_find_voxels(mask, CTC_DOWNSAMPLED_FULL);
    g_autoptr(CtcRegion) cores = ctc_mask_find_voxels(mask, CTC_DOWNSAMPLED_CORE);
    g_array_append_vals(lumen_voxels, cores->data, cores->len);
    g_autofree uint16_t *squared_depths = ctc_region_compute_squared_distances(lumen_voxels, &mask->grid);
    g_autoptr(CtcPathTree) tree = ctc_path_tree_new(component->core, &mask->grid, squared_depths);
    uint32_t node = tree->node_count - 1;
    while (node > 0 && tree->nodes[node].voxel != voxel)
        node--;
    CtcPath *path = ctc_path_new();
    for (; node > 0; node = tree->nodes[node].parent)
        ctc_path_append_sphere(path, ctc_path_tree_get_sphere(tree, node));
    ctc_path_append_sphere(path, ctc_path_tree_get_sphere(tree, 0));
    return path;
}

/* Returns the index of the sphere at which @path, which starts in narrow bowel, opens into the colon, or -1. */
static int find_junction(const CtcPath *path)
{
    int count = (int)path->len, center = 0;
    while (center + 1 < count &&
           ctc_path_get_sphere(path, center + 1).radius_mm > ctc_path_get_sphere(path, center).radius_mm)
        center++;
    float radius_mm = ctc_path_get_sphere(path, center).radius_mm;
    int wide = center;
    while (wide < count &&
           ctc_path_get_sphere(path, wide).radius_mm < ctc_max(radius_mm + COLON_MIN_EXCESS_MM, COLON_MIN_RADIUS_MM))
        wide++;
    if (wide == count || radius_mm > CTC_SMALL_BOWEL_MAX_RADIUS_MM)
        return -1;
    int junction = wide;
    for (int i = wide; i >= center && (wide - i) * CTC_DOWNSAMPLED_SPACING_MM < JUNCTION_MAX_DISTANCE_MM; i--)
        if (ctc_path_get_sphere(path, i).radius_mm < ctc_path_get_sphere(path, junction).radius_mm)
            junction = i;
    return junction;
}

bool ctc_find_excluded_junctions(const GArray *corrections, const GPtrArray *components, const CtcMask *mask,
                                 const CtcLumen *lumen, CtcPath *junctions)
{
    guint previous_count = junctions->len;
    for (guint i = 0; i < corrections->len; i++) {
        const CtcCenterlineCorrection *correction = ctc_centerline_corrections_get_element(corrections, i);
        uint32_t voxel = 0;
        const CtcComponent *component = correction->kind == CTC_CORRECTION_EXCLUDE
                                            ? find_component(components, mask, lumen, correction->point_mm, &voxel)
                                            : nullptr;
        if (component == nullptr || (component != components->pdata[0] &&
                                     ctc_path_get_max_radius_mm(component->axis, 0, (int)component->axis->len) <=
                                         CTC_SMALL_BOWEL_MAX_RADIUS_MM))
            continue;
        g_autoptr(CtcPath) path = trace_to_widest_point(component, mask, voxel);
        int junction = find_junction(path);
        if (junction >= 0)
            ctc_path_append_sphere(junctions, ctc_path_get_sphere(path, junction));
    }
    return junctions->len > previous_count;
}

static int compare_included_first(const void *a, const void *b)
{
    return ((*(CtcComponent *const *)b)->assignment == CTC_ASSIGNMENT_INCLUDED) -
           ((*(CtcComponent *const *)a)->assignment == CTC_ASSIGNMENT_INCLUDED);
}

void ctc_assign_components(const GArray *corrections, GPtrArray *components, const CtcMask *mask, const CtcLumen *lumen)
{
    for (guint i = 0; i < corrections->len; i++) {
        const CtcCenterlineCorrection *correction = ctc_centerline_corrections_get_element(corrections, i);
        uint32_t voxel = 0;
        CtcComponent *component = find_component(components, mask, lumen, correction->point_mm, &voxel);
        if (component != nullptr && correction->kind == CTC_CORRECTION_INCLUDE)
            component->assignment = CTC_ASSIGNMENT_INCLUDED;
        if (component != nullptr && correction->kind == CTC_CORRECTION_EXCLUDE && component != components->pdata[0])
            component->assignment = CTC_ASSIGNMENT_EXCLUDED;
    }
    /* The sort is stable. */
    g_ptr_array_sort(components, compare_included_first);
}

static CtcSphere get_path_sphere(const void *path, int index)
{
    return ctc_path_get_sphere(path, index);
}

bool ctc_corrections_include_path_beyond(const GArray *corrections, const CtcPath *path, int index)
{
    for (guint i = 0; i < corrections->len; i++) {
        const CtcCenterlineCorrection *correction = ctc_centerline_corrections_get_element(corrections, i);
        if (correction->kind == CTC_CORRECTION_INCLUDE &&
            ctc_find_nearest_sphere(path, get_path_sphere, 0, (int)path->len, correction->point_mm,
                                    2 * CTC_CORRECTION_MAX_DISTANCE_MM) > index)
            return true;
    }
    return false;
}
