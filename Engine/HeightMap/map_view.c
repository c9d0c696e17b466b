#include "Engine/HeightMap/map_view.h"

#include "Engine/Image/ray.h"

/* The map's side is Yao's 25 mm, enlarged for lesions that would fill it. */
constexpr float MIN_SIDE_MM = 25.0f;
constexpr float SIDE_PER_DIAMETER = 2.0f;
/* Heights are clamped to this fraction of the side, which gives Yao's clipping plane at 10 mm. */
constexpr float RANGE_FRACTION = 0.4f;
/* Flattening is limited to this fraction of the tube's radius; beyond it, the wall is too steep. */
constexpr float FLATTENED_FRACTION = 0.8f;

constexpr int COARSE_STRIDE = 4;
constexpr int COARSE_RAY_COUNT = CTC_MAP_SIDE_PIXELS / COARSE_STRIDE + 1;
constexpr float DISCONTINUITY_MM = 2.0f;

bool ctc_map_view_init(CtcMapView *view, const CtcVolume *clean, const CtcLocation *location, CtcVec3 center_mm,
                       float diameter_mm, CtcVec3 direction)
{
    float apex_mm = ctc_ray_find_wall(clean, center_mm, direction, diameter_mm);
    *view = (CtcMapView){
        clean, ctc_make_frame(ctc_vec3_add_scaled(center_mm, direction, apex_mm), direction),
        ctc_max(MIN_SIDE_MM, SIDE_PER_DIAMETER * diameter_mm), ctc_vec3_cross(location->axis_direction, direction),
        ctc_max(location->radius_mm,
                location->on_centerline ? ctc_vec3_get_distance(location->axis_point_mm, center_mm) : 0)};
    return fabsf(apex_mm) < diameter_mm;
}

static float compute_sagitta_mm(const CtcMapView *view, CtcVec3 offset_mm)
{
    float radius = view->tube_radius_mm,
          transverse_mm =
              ctc_min(fabsf(ctc_vec3_dot(offset_mm, view->transverse_direction)), FLATTENED_FRACTION * radius);
    return radius - sqrtf(radius * radius - transverse_mm * transverse_mm);
}

static CtcVec3 compute_ray_offset(const CtcFrame *frame, const CtcMapRay *ray)
{
    return ctc_vec3_add_scaled(ctc_vec3_scale(frame->u, ray->u_mm), frame->v, ray->v_mm);
}

void ctc_map_view_cast_rays(const CtcMapView *view, CtcMapRay *rays, int count)
{
    static_assert(CTC_MAP_SIDE_PIXELS <= CTC_MAX_RAYS);
    const CtcFrame *frame = &view->frame;
    float range_mm = RANGE_FRACTION * view->side_mm, wall_mm[CTC_MAP_SIDE_PIXELS];
    CtcVec3 starts[CTC_MAP_SIDE_PIXELS];
    CtcMapRay *active[CTC_MAP_SIDE_PIXELS];
    int active_count = 0;
    for (CtcMapRay *ray = rays; ray < rays + count; ray++) {
        starts[active_count] = ctc_vec3_add_scaled(ctc_vec3_add(frame->origin, compute_ray_offset(frame, ray)),
                                                   frame->normal, ray->depth_mm);
        /* A ray that starts at the limit of the range is skipped if the wall lies beyond that limit. */
        if (fabsf(ray->depth_mm) < range_mm ||
            (ctc_volume_sample(view->clean, starts[active_count]) < CTC_WALL_HU) != (ray->depth_mm < 0))
            active[active_count++] = ray;
    }
    if (active_count > 0)
        ctc_rays_find_wall(view->clean, starts, active_count, frame->normal, range_mm, wall_mm);
    for (int i = 0; i < active_count; i++)
        active[i]->depth_mm = ctc_clamp(active[i]->depth_mm + wall_mm[i], -range_mm, range_mm);
    for (CtcMapRay *ray = rays; ray < rays + count; ray++)
        ray->height_mm = ray->depth_mm - compute_sagitta_mm(view, compute_ray_offset(frame, ray));
}

static float convert_pixel_to_mm(const CtcMapView *view, int pixel)
{
    return ((pixel + 0.5f) / CTC_MAP_SIDE_PIXELS - 0.5f) * view->side_mm;
}

/* Returns the midrange of the four coarse depths around pixel (@u, @v), from which its ray converges in one or two
 * steps, or 0 at a discontinuity. */
static float estimate_start_depth_mm(float coarse[COARSE_RAY_COUNT][COARSE_RAY_COUNT], int u, int v)
{
    const float *first_row = &coarse[v / COARSE_STRIDE][u / COARSE_STRIDE],
                *second_row = &coarse[v / COARSE_STRIDE + 1][u / COARSE_STRIDE];
    float min_mm = ctc_min(ctc_min(first_row[0], first_row[1]), ctc_min(second_row[0], second_row[1]));
    float max_mm = ctc_max(ctc_max(first_row[0], first_row[1]), ctc_max(second_row[0], second_row[1]));
    return max_mm - min_mm < DISCONTINUITY_MM ? (min_mm + max_mm) / 2 : 0;
}

void ctc_map_view_render_map(const CtcMapView *view, CtcHeightMap *map)
{
    map->frame = view->frame;
    map->side_mm = view->side_mm;
    float coarse[COARSE_RAY_COUNT][COARSE_RAY_COUNT];
    CtcMapRay row[CTC_MAP_SIDE_PIXELS];
    for (int v = 0; v < COARSE_RAY_COUNT; v++) {
        for (int u = 0; u < COARSE_RAY_COUNT; u++)
            row[u] = (CtcMapRay){convert_pixel_to_mm(view, u * COARSE_STRIDE),
                                 convert_pixel_to_mm(view, v * COARSE_STRIDE), 0, 0};
        ctc_map_view_cast_rays(view, row, COARSE_RAY_COUNT);
        for (int u = 0; u < COARSE_RAY_COUNT; u++)
            coarse[v][u] = row[u].depth_mm;
    }
    for (int v = 0; v < CTC_MAP_SIDE_PIXELS; v++) {
        for (int u = 0; u < CTC_MAP_SIDE_PIXELS; u++)
            row[u] = (CtcMapRay){convert_pixel_to_mm(view, u), convert_pixel_to_mm(view, v),
                                 estimate_start_depth_mm(coarse, u, v), 0};
        ctc_map_view_cast_rays(view, row, CTC_MAP_SIDE_PIXELS);
        for (int u = 0; u < CTC_MAP_SIDE_PIXELS; u++)
            map->height_mm[v][u] = row[u].height_mm;
    }
}

CtcVec3 ctc_map_view_project_point(const CtcMapView *view, CtcVec3 point_mm)
{
    CtcVec3 local = ctc_frame_transform_to_local(&view->frame, point_mm);
    local.z -= compute_sagitta_mm(view, ctc_vec3_subtract(point_mm, view->frame.origin));
    return local;
}
