#include "Engine/Anatomy/anatomy.h"

#include "Engine/Anatomy/caliber.h"
#include "Engine/Anatomy/rectal_tube.h"
#include "Engine/Anatomy/segments.h"
#include "Engine/Anatomy/untagged_fluid.h"
#include "Engine/Anatomy/valve.h"
#include "Engine/Centerline/geodesic_labels.h"
#include "Engine/Image/kernel.h"
#include "Engine/Model/centerline.h"

constexpr int TANGENT_RADIUS_POINTS = 2;
/* The maximum error of a geodesic label, which is propagated in steps along the grid axes. */
constexpr int LABEL_ERROR_POINTS = 15;
/* The colon wall lies within this many radii plus this margin of the centerline. */
constexpr int WALL_MAX_RADII = 2;
constexpr int WALL_MARGIN_MM = 15;
/* A lesion or pocket within this distance of a centerline point that is not open is assigned to that point. */
constexpr int CLOSED_MAX_DISTANCE_MM = 25;

static void set_centerline_points(CtcAnatomy *anatomy, const CtcPath *path)
{
    int count = anatomy->point_count = (int)path->len;
    anatomy->length_mm = (count - 1) * CTC_CENTERLINE_STEP_MM;
    anatomy->points = g_new0(CtcCenterlinePoint, count);
    for (int i = 0; i < count; i++) {
        CtcVec3 before = ctc_path_get_sphere(path, MAX(i - TANGENT_RADIUS_POINTS, 0)).center_mm;
        CtcVec3 after = ctc_path_get_sphere_from_end(path, false, i + TANGENT_RADIUS_POINTS).center_mm;
        anatomy->points[i].point_mm = ctc_path_get_sphere(path, i).center_mm;
        anatomy->points[i].direction = ctc_vec3_normalize(ctc_vec3_subtract(after, before));
    }
}

CtcAnatomy *ctc_anatomy_trace(const CtcLumen *lumen)
{
    CtcAnatomy *anatomy = g_new0(CtcAnatomy, 1);
    for (int s = 0; s < CTC_SEGMENT_COUNT; s++)
        anatomy->segments[s].distension = CTC_DISTENSION_UNKNOWN;
    if (lumen->colon_path == nullptr || lumen->colon_path->path->len < 2)
        return anatomy;
    anatomy->colon_path = ctc_colon_path_ref(lumen->colon_path);
    anatomy->quarter_turns = lumen->colon_path->body->quarter_turns;
    anatomy->from_anus = lumen->colon_path->starts_in_rectum;
    set_centerline_points(anatomy, lumen->colon_path->path);
    ctc_anatomy_measure_caliber(anatomy, lumen);
    ctc_anatomy_measure_untagged_fluid(anatomy, lumen);
    ctc_anatomy_locate_rectal_tube(anatomy, lumen);
    ctc_anatomy_locate_valve(anatomy, lumen);
    ctc_anatomy_assign_segments(anatomy, lumen);
    return anatomy;
}

void ctc_anatomy_free(CtcAnatomy *anatomy)
{
    if (anatomy == nullptr)
        return;
    ctc_colon_path_unref(anatomy->colon_path);
    g_free(anatomy->points);
    g_free(anatomy->tube_mm);
    g_free(anatomy);
}

static CtcSphere get_inscribed_sphere(const void *points, int index)
{
    const CtcCenterlinePoint *point = (const CtcCenterlinePoint *)points + index;
    return (CtcSphere){point->point_mm, point->radius_mm};
}

static CtcSphere get_zero_radius_sphere(const void *points, int index)
{
    return (CtcSphere){get_inscribed_sphere(points, index).center_mm, 0};
}

/* Returns the index from `from` to `to` nearest to `point_mm`. With `from_wall`, each radius is subtracted. */
static int find_nearest_point(const CtcAnatomy *anatomy, CtcVec3 point_mm, int from, int to, bool from_wall)
{
    int index = ctc_find_nearest_sphere(anatomy->points, from_wall ? get_inscribed_sphere : get_zero_radius_sphere,
                                        MAX(from, 0), MIN(to + 1, anatomy->point_count), point_mm, INFINITY);
    return MAX(index, 0);
}

static void locate_on_centerline(const CtcAnatomy *anatomy, CtcVec3 point_mm, CtcLocation *location)
{
    int label = ctc_colon_path_get_geodesic_label(anatomy->colon_path, point_mm);
    int approximate_index = label >= 0 ? label : find_nearest_point(anatomy, point_mm, 0, anatomy->point_count, true);
    int index = find_nearest_point(anatomy, point_mm, approximate_index - LABEL_ERROR_POINTS,
                                   approximate_index + LABEL_ERROR_POINTS, false);
    const CtcCenterlinePoint *point = &anatomy->points[index];
    bool open = point->patency == CTC_PATENCY_OPEN;
    /* Lumen off the path belongs to the colon only if it is a pouch within the usual distance of the wall. */
    float max_distance_mm = (label == CTC_GEODESIC_OFF_PATH ? 1 : WALL_MAX_RADII) * point->radius_mm + WALL_MARGIN_MM;
    if (ctc_vec3_get_distance(point->point_mm, point_mm) > (open ? max_distance_mm : CLOSED_MAX_DISTANCE_MM))
        return;
    location->segment = point->segment;
    location->arc_length_mm = index * CTC_CENTERLINE_STEP_MM;
    location->distance_from_anus_mm = anatomy->from_anus ? location->arc_length_mm : NAN;
    if (!open || label == CTC_GEODESIC_OFF_PATH)
        return;
    location->on_centerline = true;
    location->axis_point_mm = point->point_mm;
    location->axis_direction = point->direction;
    location->radius_mm = point->radius_mm;
}

CTC_VECTORIZED static float compute_tube_distance_mm(const CtcAnatomy *anatomy, CtcVec3 point_mm)
{
    float min_squared_mm2 = INFINITY;
#pragma omp simd reduction(min : min_squared_mm2)
    for (int i = 0; i < anatomy->tube_point_count; i++) {
        const CtcVec3 *tube_mm = &anatomy->tube_mm[i];
        float x = tube_mm->x - point_mm.x, y = tube_mm->y - point_mm.y, z = tube_mm->z - point_mm.z;
        min_squared_mm2 = ctc_min(min_squared_mm2, x * x + y * y + z * z);
    }
    return sqrtf(min_squared_mm2);
}

CtcLocation ctc_anatomy_locate_point(const CtcAnatomy *anatomy, CtcVec3 point_mm)
{
    CtcLocation location = {.segment = CTC_SEGMENT_UNKNOWN,
                            .distance_from_anus_mm = NAN,
                            .tube_distance_mm = INFINITY,
                            .valve_distance_mm = INFINITY,
                            .arc_length_mm = NAN};
    if (anatomy == nullptr || anatomy->point_count == 0)
        return location;
    locate_on_centerline(anatomy, point_mm, &location);
    location.tube_distance_mm = compute_tube_distance_mm(anatomy, point_mm);
    if (anatomy->has_valve)
        location.valve_distance_mm = ctc_vec3_get_distance(anatomy->valve_mm, point_mm);
    return location;
}

CtcVec3 ctc_anatomy_get_outward_direction(const CtcAnatomy *anatomy, CtcVec3 point_mm)
{
    CtcLocation location = ctc_anatomy_locate_point(anatomy, point_mm);
    if (!location.on_centerline)
        return ctc_make_vec3(0, 0, 0);
    return ctc_rotate_quarter_turns(ctc_vec3_normalize(ctc_vec3_subtract(point_mm, location.axis_point_mm)),
                                    anatomy->quarter_turns);
}
