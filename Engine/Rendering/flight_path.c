/* The centerline is smoothed, so it may graze a fold, and it ends on the wall. The camera's path is an elastic band
 * that is tied to it and that the wall repels. */
#include "Engine/Rendering/flight_path.h"

#include "Engine/Image/directions.h"
#include "Engine/Image/kernel.h"
#include "Engine/Image/ray.h"

/* Wall within this distance repels the camera. */
constexpr int CLEARANCE_MM = 6;
constexpr int RAY_COUNT = 20;
constexpr int ITERATION_COUNT = 12;
constexpr float REPULSION_GAIN = 0.1f;
/* A centerline point in tissue moves to lumen within this distance. */
constexpr int MAX_SNAP_MM = 6;
/* The last view is from this range of distances before the end, and spans at most 70 degrees. */
constexpr float END_MIN_DISTANCE_MM = 25;
constexpr int END_MAX_POINTS = 70;
constexpr float END_MIN_COSINE = 0.342f;
/* A landmark is visible if a ray gets this near to it. The valve's center lies inside its lips. */
constexpr float LANDMARK_RADIUS_MM = 12;

static bool is_in_lumen(const CtcWall *wall, CtcVec3 point_mm)
{
    return wall->mask->labels[ctc_grid_find_nearest_index(&wall->mask->grid, point_mm)] & CTC_WALL_MASK_LUMEN &&
           ctc_volume_sample(wall->field, point_mm) < CTC_WALL_HU;
}

/* Returns whether the lumen is open from @from_mm, which is in it, to within @radius_mm of @to_mm. */
static bool is_visible(const CtcWall *wall, CtcVec3 from_mm, CtcVec3 to_mm, float radius_mm)
{
    float distance_mm = ctc_vec3_get_distance(from_mm, to_mm) - radius_mm;
    CtcVec3 backward = ctc_vec3_normalize(ctc_vec3_subtract(from_mm, to_mm));
    return distance_mm <= 0 || -ctc_ray_find_wall(wall->field, from_mm, backward, distance_mm) >= distance_mm;
}

/* Moves @point_mm to the nearest lumen, unless it is there. Returns false if there is none within MAX_SNAP_MM. */
static bool snap_to_lumen(const CtcWall *wall, CtcVec3 *point_mm)
{
    for (int distance_mm = 0; distance_mm <= MAX_SNAP_MM; distance_mm++)
        for (int i = 0; i < RAY_COUNT; i++) {
            CtcVec3 moved_mm = ctc_vec3_add_scaled(*point_mm, ctc_get_fibonacci_direction(i, RAY_COUNT), distance_mm);
            if (is_in_lumen(wall, moved_mm)) {
                *point_mm = moved_mm;
                return true;
            }
        }
    return false;
}

/* Sets @voxels to the voxel of @grid at each distance from @point_mm along each of the unit vectors @rays. */
CTC_VECTORIZED static void find_ray_voxels(CtcGrid grid, const CtcVec3 rays[RAY_COUNT], CtcVec3 point_mm,
                                           uint32_t voxels[restrict CLEARANCE_MM][RAY_COUNT])
{
    for (int step = 0; step < CLEARANCE_MM; step++)
        for (int i = 0; i < RAY_COUNT; i++)
            voxels[step][i] = ctc_grid_find_nearest_index(&grid, ctc_vec3_add_scaled(point_mm, rays[i], step + 1));
}

/* Returns the sum of a step away from each wall within CLEARANCE_MM of @point_mm along the unit vectors @rays. */
static CtcVec3 compute_repulsion_mm(const CtcWall *wall, const CtcVec3 rays[RAY_COUNT], CtcVec3 point_mm)
{
    uint32_t voxels[CLEARANCE_MM][RAY_COUNT];
    find_ray_voxels(wall->mask->grid, rays, point_mm, voxels);
    CtcVec3 sum = {};
    for (int i = 0; i < RAY_COUNT; i++)
        for (int step = 0; step < CLEARANCE_MM; step++)
            if (!wall->mask->labels[voxels[step][i]]) {
                sum = ctc_vec3_add_scaled(sum, rays[i], -REPULSION_GAIN * (CLEARANCE_MM - step));
                break;
            }
    return sum;
}

/* Averages the offset of each open position from the centerline with its neighbors', and moves it away from the wall.
 */
static void relax_positions(CtcVec3 *positions_mm, const bool *is_open, const CtcWall *wall, const CtcAnatomy *anatomy)
{
    const CtcCenterlinePoint *points = anatomy->points;
    CtcVec3 rays[RAY_COUNT];
    for (int i = 0; i < RAY_COUNT; i++)
        rays[i] = ctc_get_fibonacci_direction(i, RAY_COUNT);
    for (int i = 0; i < anatomy->point_count; i++) {
        CtcVec3 offset_sum = {};
        int offset_count = 0;
        for (int k = MAX(i - 1, 0); k <= MIN(i + 1, anatomy->point_count - 1); k++) {
            offset_sum =
                ctc_vec3_add_scaled(offset_sum, ctc_vec3_subtract(positions_mm[k], points[k].point_mm), is_open[k]);
            offset_count += is_open[k];
        }
        if (!is_open[i])
            continue;
        CtcVec3 smoothed_mm = ctc_vec3_add_scaled(points[i].point_mm, offset_sum, 1.0f / offset_count);
        if (is_in_lumen(wall, smoothed_mm))
            positions_mm[i] = smoothed_mm;
        CtcVec3 repulsion_mm = compute_repulsion_mm(wall, rays, positions_mm[i]);
        /* Only the ends may move along the path; elsewhere that would change the speed. */
        if (i > 0 && i + 1 < anatomy->point_count)
            repulsion_mm = ctc_vec3_add_scaled(repulsion_mm, points[i].direction,
                                               -ctc_vec3_dot(repulsion_mm, points[i].direction));
        CtcVec3 moved_mm = ctc_vec3_add(positions_mm[i], repulsion_mm);
        if (is_in_lumen(wall, moved_mm) && is_visible(wall, positions_mm[i], moved_mm, 0))
            positions_mm[i] = moved_mm;
    }
}

static void fill_gaps(CtcFlightPath *path, const bool *is_open)
{
    for (int i = 0; i < path->position_count; i++) {
        int source = i;
        for (int step = 1; source < 0 || source >= path->position_count || !is_open[source]; step++)
            source += step % 2 ? -step : step;
        path->positions_mm[i] = path->positions_mm[source];
    }
}

/* Sets the final view of @path to its last position that has @pole_mm and @landmark_mm in one view. Returns false if
 * none has. */
static bool find_final_view(CtcFlightPath *path, const CtcWall *wall, CtcVec3 pole_mm, CtcVec3 landmark_mm)
{
    for (int i = path->position_count - 1; i >= MAX(path->position_count - END_MAX_POINTS, 0); i--) {
        CtcVec3 position_mm = path->positions_mm[i];
        CtcVec3 to_pole = ctc_vec3_normalize(ctc_vec3_subtract(pole_mm, position_mm)),
                to_landmark = ctc_vec3_normalize(ctc_vec3_subtract(landmark_mm, position_mm));
        if (ctc_vec3_get_distance(position_mm, pole_mm) < END_MIN_DISTANCE_MM ||
            ctc_vec3_dot(to_pole, to_landmark) < END_MIN_COSINE ||
            !is_visible(wall, position_mm, pole_mm, LANDMARK_RADIUS_MM) ||
            !is_visible(wall, position_mm, landmark_mm, LANDMARK_RADIUS_MM))
            continue;
        path->end_direction = ctc_vec3_normalize(ctc_vec3_add(to_pole, to_landmark));
        path->end_index = i;
        return true;
    }
    return false;
}

CtcFlightPath *ctc_flight_path_new(const CtcWall *wall, const CtcAnatomy *anatomy)
{
    int count = anatomy->point_count, open_count = 0;
    g_autoptr(CtcFlightPath) path = g_new(CtcFlightPath, 1);
    *path = (CtcFlightPath){.positions_mm = g_new(CtcVec3, count), .position_count = count};
    g_autofree bool *is_open = g_new(bool, count);
    for (int i = 0; i < count; i++) {
        path->positions_mm[i] = anatomy->points[i].point_mm;
        is_open[i] = anatomy->points[i].patency == CTC_PATENCY_OPEN && snap_to_lumen(wall, &path->positions_mm[i]);
        open_count += is_open[i];
    }
    if (open_count == 0)
        return nullptr;
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++)
        relax_positions(path->positions_mm, is_open, wall, anatomy);
    fill_gaps(path, is_open);
    const CtcCenterlinePoint *pole = &anatomy->points[count - 1];
    path->end_index = count - 1;
    path->end_direction = pole->direction;
    if (!anatomy->has_valve || !find_final_view(path, wall, pole->point_mm, anatomy->valve_mm))
        find_final_view(path, wall, pole->point_mm, pole->point_mm);
    return g_steal_pointer(&path);
}

void ctc_flight_path_free(CtcFlightPath *path)
{
    if (path == nullptr)
        return;
    g_free(path->positions_mm);
    g_free(path);
}
