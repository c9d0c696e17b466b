#include "Engine/Centerline/chain_path.h"

/* An axis ends in the farthest pouch of its component, up to this many spheres beyond the exit to the next
 * component. */
constexpr int MAX_TRIMMED_SPHERES = 15;
/* Each trimmed millimeter must shorten the gap by this much. Along straight bowel, trimming lengthens the gap. */
constexpr float TRIM_COST = 0.2f;
/* Removes the oscillation between haustra, and shortens a flexure of 30 mm radius by only 2%. */
constexpr float SMOOTHING_MM = 6.0f;
/* The rectum ends where the lumen's area within this radius is no larger than that of the widest rectal tube. */
constexpr int ANUS_SEARCH_RADIUS_MM = 20;
constexpr int TUBE_MAX_MM2 = 150;
constexpr int ANUS_MAX_DESCENT_MM = 60;
/* An axis may extend into the rectal tube, the appendix or a side pouch. Among this many spheres at an end, it is
 * trimmed to the one that extends farthest and has at least this fraction of their maximum radius. */
constexpr int END_SPHERES = 40;
constexpr float END_MIN_RADIUS_FRACTION = 0.4f;
/* The cecal pole is searched with a square grid of rays, this many on each side, up to 45 degrees from the end's
 * direction. */
constexpr int POLE_RAYS = 3;

static CtcSphere get_link_sphere(CtcChainLink link, bool from_exit, int i)
{
    return ctc_path_get_sphere_from_end(link.component->axis, link.reversed != from_exit, i);
}

/* Sets `trims` to the numbers of spheres to omit at the exit of `before` and at the entry of `after`. */
static void find_trims(CtcChainLink before, CtcChainLink after, int trims[2])
{
    float min_cost = INFINITY;
    for (int i = 0; i <= MIN(MAX_TRIMMED_SPHERES, ((int)before.component->axis->len - 1) / 2); i++)
        for (int j = 0; j <= MIN(MAX_TRIMMED_SPHERES, ((int)after.component->axis->len - 1) / 2); j++) {
            float cost = ctc_vec3_get_distance(get_link_sphere(before, true, i).center_mm,
                                               get_link_sphere(after, false, j).center_mm) +
                         TRIM_COST * (i + j) * CTC_DOWNSAMPLED_SPACING_MM;
            if (cost < min_cost) {
                min_cost = cost;
                trims[0] = i;
                trims[1] = j;
            }
        }
}

static CtcPath *join_axes(const GArray *chain)
{
    CtcPath *path = ctc_path_new();
    for (int k = 0, first = 0; k < (int)chain->len; k++) {
        CtcChainLink link = g_array_index(chain, CtcChainLink, k);
        int trims[2] = {0, 0};
        if (k + 1 < (int)chain->len)
            find_trims(link, g_array_index(chain, CtcChainLink, k + 1), trims);
        for (int i = first; i < (int)link.component->axis->len - trims[0]; i++)
            ctc_path_append_sphere(path, get_link_sphere(link, false, i));
        first = trims[1];
    }
    return path;
}

/* Removes the spheres at one end of `path` beyond the one that extends farthest along `direction`. */
static void trim_end(CtcPath *path, bool last, CtcVec3 direction)
{
    int count = (int)path->len, sphere_count = MIN(END_SPHERES, (count + 1) / 2), best = 0;
    float max_radius_mm = last ? ctc_path_get_max_radius_mm(path, count - sphere_count, count)
                               : ctc_path_get_max_radius_mm(path, 0, sphere_count);
    float farthest_mm = -INFINITY;
    for (int i = 0; i < sphere_count; i++) {
        CtcSphere sphere = ctc_path_get_sphere_from_end(path, last, i);
        float extent_mm = ctc_vec3_dot(sphere.center_mm, direction) + sphere.radius_mm;
        if (sphere.radius_mm >= END_MIN_RADIUS_FRACTION * max_radius_mm && extent_mm > farthest_mm) {
            farthest_mm = extent_mm;
            best = i;
        }
    }
    g_array_remove_range(path, last ? count - best : 0, best);
}

/* Returns the wall point that is visible from the sphere `end` and lies farthest along `direction`. */
static CtcSphere find_pole(CtcSphere end, const CtcMask *mask, CtcVec3 direction)
{
    CtcFrame frame = ctc_make_frame(ctc_make_vec3(0, 0, 0), direction);
    CtcVec3 farthest = {};
    for (int u = -POLE_RAYS; u <= POLE_RAYS; u++)
        for (int v = -POLE_RAYS; v <= POLE_RAYS; v++) {
            CtcVec3 ray = ctc_vec3_normalize(ctc_frame_transform_to_patient(&frame, ctc_make_vec3(u, v, POLE_RAYS)));
            int extent_mm = 0;
            while (extent_mm < 2 * end.radius_mm &&
                   ctc_downsampled_mask_get_label(mask, ctc_vec3_add_scaled(end.center_mm, ray, extent_mm + 1)) >=
                       CTC_DOWNSAMPLED_FULL)
                extent_mm++;
            if (extent_mm * ctc_vec3_dot(ray, direction) > ctc_vec3_dot(farthest, direction))
                farthest = ctc_vec3_scale(ray, extent_mm);
        }
    return (CtcSphere){ctc_vec3_add(end.center_mm, farthest), end.radius_mm};
}

/* Returns the direction of the last part of `path`, measured before the very end, which may deviate. */
static CtcVec3 compute_end_direction(const CtcPath *path)
{
    return ctc_vec3_normalize(
        ctc_vec3_subtract(ctc_path_get_sphere_from_end(path, true, END_SPHERES / 2).center_mm,
                          ctc_path_get_sphere_from_end(path, true, 3 * END_SPHERES / 2).center_mm));
}

/* Moves `point_mm` to the centroid of the surrounding lumen in its axial slice. Returns the area of that lumen in
 * mm2. */
static float move_to_slice_centroid(const CtcMask *mask, CtcVec3 *point_mm)
{
    const CtcGrid *grid = &mask->grid;
    CtcBox box = ctc_grid_get_box_around(grid, *point_mm, ANUS_SEARCH_RADIUS_MM);
    CtcVec3 sum = {};
    int count = 0;
    for (int y = box.low[1]; y < box.high[1]; y++)
        for (int x = box.low[0]; x < box.high[0]; x++) {
            CtcVec3 voxel_mm = ctc_grid_get_point(grid, x, y, ctc_grid_locate_point(grid, *point_mm).z);
            if (ctc_downsampled_mask_get_label(mask, voxel_mm) >= CTC_DOWNSAMPLED_FULL) {
                sum = ctc_vec3_add(sum, voxel_mm);
                count++;
            }
        }
    *point_mm = ctc_vec3_scale(sum, 1.0f / MAX(count, 1));
    return count * grid->spacing_mm.x * grid->spacing_mm.y;
}

/* The lower rectum runs toward the feet, so axial centroids follow it even where the tube occupies its center. */
static void extend_to_anus(CtcPath *path, const CtcMask *mask)
{
    CtcSphere sphere = ctc_path_get_sphere(path, 0);
    for (int step = 0; step * CTC_DOWNSAMPLED_SPACING_MM < ANUS_MAX_DESCENT_MM; step++) {
        sphere.center_mm.z -= CTC_DOWNSAMPLED_SPACING_MM;
        CtcSphere centered = sphere;
        if (move_to_slice_centroid(mask, &centered.center_mm) <= TUBE_MAX_MM2)
            break;
        CtcVec3 offset = ctc_vec3_subtract(centered.center_mm, sphere.center_mm);
        sphere.center_mm = ctc_vec3_add_scaled(sphere.center_mm, ctc_vec3_normalize(offset),
                                               ctc_min(ctc_vec3_get_length(offset), CTC_DOWNSAMPLED_SPACING_MM / 2));
        g_array_prepend_val(path, sphere);
    }
}

CtcPath *ctc_chain_build_path(const GArray *chain, const CtcMask *mask)
{
    g_autoptr(CtcPath) axes = join_axes(chain);
    g_autoptr(CtcPath) joined = ctc_path_resample(axes, CTC_DOWNSAMPLED_SPACING_MM);
    trim_end(joined, false, ctc_make_vec3(0, 0, -1));
    extend_to_anus(joined, mask);
    CtcVec3 end_direction = compute_end_direction(joined);
    trim_end(joined, true, end_direction);
    ctc_path_append_sphere(joined, find_pole(ctc_path_get_sphere_from_end(joined, true, 0), mask, end_direction));
    g_autoptr(CtcPath) resampled = ctc_path_resample(joined, CTC_CENTERLINE_STEP_MM);
    g_autoptr(CtcPath) smoothed = ctc_path_smooth(resampled, SMOOTHING_MM / CTC_CENTERLINE_STEP_MM);
    return ctc_path_resample(smoothed, CTC_CENTERLINE_STEP_MM);
}
