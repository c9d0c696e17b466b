/* Chooses the camera of a finding's endoluminal view. */
#include "Engine/Image/directions.h"
#include "Engine/Rendering/ray_bundle.h"
#include "Engine/Rendering/views.h"

constexpr float MAX_FREE_PATH_MM = 70.0f;
constexpr float EXIT_STEP_MM = 0.6f;
constexpr int AZIMUTH_COUNT = 12;
constexpr int TILT_COUNT = 4;
constexpr int DISTANCE_COUNT = 3;
constexpr int RING_POINT_COUNT = 8;
constexpr float RING_DIAMETERS = 0.6f;
constexpr float TILT_STEP_RADIANS = 0.35f;
constexpr float MIN_HALF_FIELD_MM = 15.0f;
constexpr float MAX_TAN_HALF_ANGLE = 1.3f;
constexpr float CAMERA_CLEARANCE_MM = 2.5f;

static bool is_scanned(const CtcVolume *volume, int x, int y, int z)
{
    return ctc_grid_contains_voxel(&volume->grid, x, y, z) && !volume->missing[z];
}

/* Returns the distance from @start_mm along @direction that lies in scanned voxels, at most @max_distance_mm. */
static float measure_scanned_path_mm(const CtcVolume *volume, CtcVec3 start_mm, CtcVec3 direction,
                                     float max_distance_mm)
{
    for (int step = 1; step < max_distance_mm + 1; step++) {
        CtcVec3 position = ctc_grid_locate_point(&volume->grid, ctc_vec3_add_scaled(start_mm, direction, step));
        if (!is_scanned(volume, (int)lrintf(position.x), (int)lrintf(position.y), (int)lrintf(position.z)))
            return step - 1;
    }
    return max_distance_mm;
}

/* Returns the largest distance from the center of @finding along @direction, at most @max_distance_mm, from which a
 * camera sees it. */
static float find_camera_distance_mm(const CtcFinding *finding, const CtcVolume *clean, CtcVec3 direction,
                                     float max_distance_mm)
{
    float exit_mm = 0;
    while (ctc_volume_sample(clean, ctc_vec3_add_scaled(finding->center_mm, direction, exit_mm)) >= CTC_WALL_HU) {
        exit_mm += EXIT_STEP_MM;
        if (exit_mm > finding->diameter.mm + CAMERA_CLEARANCE_MM)
            return 0;
    }
    CtcRayBundle ray = {ctc_vec3_add_scaled(finding->center_mm, direction, exit_mm), MAX_FREE_PATH_MM, CTC_WALL_HU,
                        .count = 1, .directions = {direction}};
    float free_mm = 0;
    ctc_ray_bundle_cast(&ray, clean, &free_mm);
    return measure_scanned_path_mm(
        clean, finding->center_mm, direction,
        ctc_min(exit_mm + ctc_max(free_mm - CAMERA_CLEARANCE_MM, free_mm / 2), max_distance_mm));
}

/* Returns the unoccluded fraction of a ring around @finding, for a camera at @distance_mm along @direction. */
static float compute_visible_fraction(const CtcFinding *finding, const CtcVolume *clean, CtcVec3 direction,
                                      float distance_mm)
{
    CtcFrame frame = ctc_make_frame(finding->center_mm, direction);
    float radius_mm = RING_DIAMETERS * finding->diameter.mm;
    CtcRayBundle rays = {ctc_vec3_add_scaled(finding->center_mm, direction, distance_mm),
                         ctc_max(hypotf(distance_mm, radius_mm) - radius_mm, CAMERA_CLEARANCE_MM), CTC_WALL_HU,
                         .count = RING_POINT_COUNT};
    for (int i = 0; i < RING_POINT_COUNT; i++) {
        CtcVec3 radial = ctc_frame_get_direction(&frame, 2 * G_PI * i / RING_POINT_COUNT);
        rays.directions[i] =
            ctc_vec3_normalize(ctc_vec3_add_scaled(ctc_vec3_scale(radial, radius_mm), direction, -distance_mm));
    }
    float free_mm[RING_POINT_COUNT], visible_count = 0;
    ctc_ray_bundle_cast(&rays, clean, free_mm);
    for (int i = 0; i < RING_POINT_COUNT; i++)
        visible_count += free_mm[i] >= rays.max_distance_mm;
    return visible_count / RING_POINT_COUNT;
}

/* The score favors distant, unoccluded cameras, and the second tilt, which shows both contour and height. */
static float compute_score(float distance_mm, float visible_fraction, int ring)
{
    return sqrtf(distance_mm) * (visible_fraction + 0.1f) * (ring == 2 ? 1.1f : 1);
}

CtcCamera ctc_find_endoluminal_camera(const CtcFinding *finding, const CtcVolume *clean)
{
    const CtcFrame *frame = &finding->map->frame;
    float half_field_mm = ctc_max(MIN_HALF_FIELD_MM, 1.2f * finding->diameter.mm);
    float best_mm = 0, best_score = -1;
    CtcVec3 best = frame->normal;
    for (int i = 0; i < TILT_COUNT * AZIMUTH_COUNT; i++) {
        int ring = 1 + i / AZIMUTH_COUNT;
        float tilt = ring * TILT_STEP_RADIANS, azimuth = 2 * G_PI * i / AZIMUTH_COUNT;
        CtcVec3 lateral = ctc_frame_get_direction(frame, azimuth);
        CtcVec3 direction = ctc_vec3_add_scaled(ctc_vec3_scale(frame->normal, cosf(tilt)), lateral, sinf(tilt));
        float farthest_mm = find_camera_distance_mm(finding, clean, direction, 1.6f * half_field_mm);
        for (int step = DISTANCE_COUNT; step > 0; step--) {
            float distance_mm = farthest_mm * step / DISTANCE_COUNT;
            if (compute_score(distance_mm, 1, ring) <= best_score)
                break;
            float score =
                compute_score(distance_mm, compute_visible_fraction(finding, clean, direction, distance_mm), ring);
            if (score > best_score) {
                best = direction;
                best_mm = distance_mm;
                best_score = score;
            }
        }
    }
    best_mm = ctc_max(best_mm, CAMERA_CLEARANCE_MM);
    /* The up vector is the projected wall normal, so that the finding protrudes upward in the image. */
    CtcVec3 up = ctc_vec3_normalize(ctc_vec3_add_scaled(frame->normal, best, -ctc_vec3_dot(frame->normal, best)));
    return (CtcCamera){ctc_vec3_add_scaled(finding->center_mm, best, best_mm), finding->center_mm, up,
                       ctc_min(half_field_mm / best_mm, MAX_TAN_HALF_ANGLE)};
}
