#include "Engine/Anatomy/untagged_fluid.h"

#include "Engine/Anatomy/caliber.h"
#include "Engine/Lumen/body.h"

/* Within this radius, the wall of even an 80 mm cecum rises by more than the tolerance. */
constexpr int LEVEL_RADIUS_MM = 6;
constexpr float LEVEL_TOLERANCE_MM = 0.35f;
/* Probes start at this height, above the meniscus and the blur. */
constexpr int PROBE_HEIGHT_MM = 2;
/* At this depth, the attenuation of water and mucus lies between those of fat and tagging. */
constexpr int FLUID_DEPTH_MM = 4;
constexpr int FLUID_MIN_HU = -60;
constexpr int FLUID_MAX_HU = 150;
constexpr int MAX_CHORD_MM = 100;
/* The sum for a pool about 20 mm long. A smaller pool does not determine gravity. */
constexpr int MIN_FRACTION_SUM = 2;
/* Folds and a pool's rim hide its level from some points, so fractions are averaged over this many points on each
 * side. */
constexpr int POOL_RADIUS_POINTS = 3;

/* Returns whether the surface PROBE_HEIGHT_MM below `above_mm` is horizontal. One probe may be blocked by a fold. */
static bool is_level(const CtcLumen *lumen, CtcVec3 above_mm, CtcVec3 gravity)
{
    const int probe_count = 8, min_level_count = 7;
    CtcFrame frame = ctc_make_frame(above_mm, gravity);
    int level_count = 0;
    for (int i = 0; i < probe_count; i++) {
        float angle = 2 * (float)G_PI * i / probe_count;
        CtcVec3 probe = ctc_frame_transform_to_patient(
            &frame, ctc_vec3_scale(ctc_make_vec3(cosf(angle), sinf(angle), 0), LEVEL_RADIUS_MM));
        level_count += fabsf(ctc_lumen_cast_ray(lumen, probe, gravity, 2 * PROBE_HEIGHT_MM) - PROBE_HEIGHT_MM) <
                       LEVEL_TOLERANCE_MM;
    }
    return level_count >= min_level_count;
}

bool ctc_lumen_is_untagged_level(const CtcLumen *lumen, CtcVec3 surface_mm, CtcVec3 gravity)
{
    float below_hu = ctc_volume_sample(lumen->ct, ctc_vec3_add_scaled(surface_mm, gravity, FLUID_DEPTH_MM));
    return below_hu >= FLUID_MIN_HU && below_hu <= FLUID_MAX_HU &&
           is_level(lumen, ctc_vec3_add_scaled(surface_mm, gravity, -PROBE_HEIGHT_MM), gravity);
}

static float compute_submerged_fraction(const CtcLumen *lumen, const CtcCenterlinePoint *point, CtcVec3 gravity)
{
    float limit_mm = 2 * point->radius_mm, drop_mm = ctc_lumen_cast_ray(lumen, point->point_mm, gravity, limit_mm);
    if (drop_mm == 0 || drop_mm == limit_mm)
        return 0;
    CtcVec3 above_mm = ctc_vec3_add_scaled(point->point_mm, gravity, drop_mm - PROBE_HEIGHT_MM);
    if (!ctc_lumen_is_untagged_level(lumen, ctc_vec3_add_scaled(point->point_mm, gravity, drop_mm), gravity))
        return 0;
    CtcVec3 chord_direction = ctc_vec3_normalize(ctc_vec3_cross(gravity, point->direction));
    float chord_mm = ctc_lumen_cast_ray(lumen, above_mm, chord_direction, MAX_CHORD_MM / 2.0f) +
                     ctc_lumen_cast_ray(lumen, above_mm, ctc_vec3_scale(chord_direction, -1), MAX_CHORD_MM / 2.0f);
    float height_mm = drop_mm + ctc_lumen_cast_ray(lumen, point->point_mm, ctc_vec3_scale(gravity, -1), limit_mm);
    /* The fraction of a circle's circumference that lies beyond the chord. */
    return atan2f(chord_mm / 2, height_mm) / (float)G_PI_2;
}

/* Fills `fractions` for all centerline points, and returns their sum. */
static float compute_submerged_fractions(const CtcAnatomy *anatomy, const CtcLumen *lumen, CtcVec3 gravity,
                                         float *fractions)
{
#pragma omp parallel for schedule(dynamic, 32)
    for (int i = 0; i < anatomy->point_count; i++) {
        const CtcCenterlinePoint *point = &anatomy->points[i];
        fractions[i] = point->patency == CTC_PATENCY_OPEN ? compute_submerged_fraction(lumen, point, gravity) : 0;
    }
    float sum = 0;
    for (int i = 0; i < anatomy->point_count; i++)
        sum += fractions[i];
    return sum;
}

/* Without tagged pools, tries the supine, prone and both decubitus directions, and selects the one with the most
 * fluid. */
static CtcVec3 estimate_gravity(const CtcAnatomy *anatomy, const CtcLumen *lumen, float *scratch)
{
    const CtcVec3 directions[] = {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}};
    CtcVec3 gravity = lumen->gravity;
    float max_sum = MIN_FRACTION_SUM;
    for (size_t k = 0; k < G_N_ELEMENTS(directions) && ctc_vec3_get_length(lumen->gravity) == 0; k++) {
        float sum = compute_submerged_fractions(anatomy, lumen, directions[k], scratch);
        if (sum > max_sum) {
            max_sum = sum;
            gravity = directions[k];
        }
    }
    return gravity;
}

void ctc_anatomy_measure_untagged_fluid(CtcAnatomy *anatomy, const CtcLumen *lumen)
{
    int count = anatomy->point_count;
    g_autofree float *fractions = g_new0(float, count);
    CtcVec3 gravity = estimate_gravity(anatomy, lumen, fractions);
    anatomy->gravity = ctc_rotate_quarter_turns(gravity, anatomy->quarter_turns);
    if (ctc_vec3_get_length(gravity) == 0)
        return;
    compute_submerged_fractions(anatomy, lumen, gravity, fractions);
    for (int i = 0; i < count; i++) {
        float sum = 0;
        int level_count = 0;
        for (int k = MAX(i - POOL_RADIUS_POINTS, 0); k <= MIN(i + POOL_RADIUS_POINTS, count - 1); k++) {
            sum += fractions[k];
            level_count += fractions[k] > 0;
        }
        /* A single horizontal point is flat wall, not fluid. */
        if (level_count > 1 && anatomy->points[i].patency == CTC_PATENCY_OPEN)
            anatomy->points[i].under_untagged_fraction = sum / level_count;
    }
}
