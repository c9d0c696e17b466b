#include "Engine/Anatomy/caliber.h"

#include <gsl/gsl_statistics_float.h>

#include "Engine/Image/directions.h"
#include "Engine/Image/kernel.h"

constexpr float RAY_STEP_MM = 1.0f;
/* A ray is sampled this many steps at a time, with vector instructions. */
constexpr int RAY_BATCH_STEPS = 16;
constexpr int RAY_PAIRS = 8;
constexpr int MAX_RADIUS_MM = 60;
/* The smoothed centerline may pass through the edge of a fold, so lumen within this distance also counts. */
constexpr int LUMEN_SEARCH_MM = 3;
/* A narrower lumen cannot show a polyp of 6 mm. */
constexpr float OPEN_MIN_RADIUS_MM = 2.5f;
/* A closed run of at most this many points is a fold or the rectal tube, not a collapse. */
constexpr int MAX_FOLD_POINTS = 4;
constexpr int EXIT_SEARCH_POINTS = 20;
/* The radius is averaged over about one haustrum. */
constexpr int AVERAGE_RADIUS_POINTS = 5;

CTC_VECTORIZED static void sample_ray(const CtcVolume *volume, CtcVec3 from_mm, CtcVec3 direction, int first_step,
                                      float hu[RAY_BATCH_STEPS])
{
    CtcVec3 points[RAY_BATCH_STEPS];
#pragma omp simd
    for (int i = 0; i < RAY_BATCH_STEPS; i++)
        points[i] = ctc_grid_locate_point(&volume->grid,
                                          ctc_vec3_add_scaled(from_mm, direction, (first_step + i) * RAY_STEP_MM));
    ctc_volume_sample_points(volume, points, RAY_BATCH_STEPS, hu);
}

float ctc_lumen_cast_ray(const CtcLumen *lumen, CtcVec3 from_mm, CtcVec3 direction, float limit_mm)
{
    float samples_hu[RAY_BATCH_STEPS], previous_hu = 0;
    for (int step = 0; step * RAY_STEP_MM <= limit_mm; step++) {
        if (step % RAY_BATCH_STEPS == 0)
            sample_ray(lumen->cleansed, from_mm, direction, step, samples_hu);
        float hu = samples_hu[step % RAY_BATCH_STEPS];
        if (hu >= CTC_WALL_HU)
            return step == 0 ? 0 : RAY_STEP_MM * (step - (hu - CTC_WALL_HU) / (hu - previous_hu));
        previous_hu = hu;
    }
    return limit_mm;
}

static CtcVec3 get_ray_direction(const CtcFrame *frame, int i)
{
    float angle = (float)G_PI * i / RAY_PAIRS;
    return ctc_frame_get_direction(frame, angle);
}

/* Returns half the median chord, which is robust to single rays that hit a fold or follow a bend. */
static float measure_section_radius_mm(const CtcLumen *lumen, const CtcFrame *frame)
{
    float chords[RAY_PAIRS];
    for (int i = 0; i < RAY_PAIRS; i++)
        chords[i] = ctc_lumen_cast_ray(lumen, frame->origin, get_ray_direction(frame, i), MAX_RADIUS_MM) +
                    ctc_lumen_cast_ray(lumen, frame->origin, get_ray_direction(frame, i + RAY_PAIRS), MAX_RADIUS_MM);
    return gsl_stats_float_median(chords, 1, RAY_PAIRS) / 2;
}

static bool is_scanned(const CtcVolume *ct, CtcVec3 point_mm)
{
    int slice = (int)floorf(ctc_grid_locate_point(&ct->grid, point_mm).z + 0.5f);
    return slice >= 0 && slice < ct->grid.nz && !ct->missing[slice];
}

static void measure_point(CtcCenterlinePoint *point, const CtcLumen *lumen)
{
    CtcFrame frame = ctc_make_frame(point->point_mm, point->direction);
    point->patency = is_scanned(lumen->ct, point->point_mm) ? CTC_PATENCY_COLLAPSED : CTC_PATENCY_NOT_SCANNED;
    for (int i = -1; i < RAY_PAIRS && point->patency == CTC_PATENCY_COLLAPSED; i++) {
        frame.origin =
            ctc_vec3_add_scaled(point->point_mm, get_ray_direction(&frame, 2 * i), i < 0 ? 0 : LUMEN_SEARCH_MM);
        if (lumen->labels[ctc_grid_find_nearest_index(&lumen->ct->grid, frame.origin)] == CTC_NOT_LUMEN)
            continue;
        float radius_mm = measure_section_radius_mm(lumen, &frame);
        if (radius_mm >= OPEN_MIN_RADIUS_MM) {
            point->radius_mm = radius_mm;
            point->patency = CTC_PATENCY_OPEN;
        }
    }
}

bool ctc_lumen_reaches_scan_end(const CtcLumen *lumen, CtcVec3 point_mm)
{
    for (int k = 0; k < 18; k++) {
        int x = k % 3 - 1, y = k / 3 % 3 - 1, z = k < 9 ? -2 : 2;
        CtcVec3 direction = ctc_vec3_normalize(ctc_make_vec3(x, y, z));
        float wall_distance_mm = ctc_lumen_cast_ray(lumen, point_mm, direction, MAX_RADIUS_MM);
        if (!is_scanned(lumen->ct, ctc_vec3_add_scaled(point_mm, direction, wall_distance_mm + LUMEN_SEARCH_MM)))
            return true;
    }
    return false;
}

/* Tests several points, because the centerline leaves the lumen through its side wall, so the last point before a
 * gap may have no line of sight to the end of the scan. */
static bool has_point_at_scan_end(const CtcAnatomy *anatomy, const CtcLumen *lumen, int from, int step)
{
    for (int k = 0, i = from; k < EXIT_SEARCH_POINTS && i >= 0 && i < anatomy->point_count; k++, i += step)
        if (ctc_lumen_reaches_scan_end(lumen, anatomy->points[i].point_mm))
            return true;
    return false;
}

/* The closed points `from` to `to` (exclusive) may be a collapse, a fold, or the gap between two limbs of a bend
 * outside the scan. */
static CtcPatency classify_closed_run(const CtcAnatomy *anatomy, const CtcLumen *lumen, int from, int to)
{
    if (has_point_at_scan_end(anatomy, lumen, from - 1, -1) && has_point_at_scan_end(anatomy, lumen, to, 1))
        return CTC_PATENCY_NOT_SCANNED;
    return to - from <= MAX_FOLD_POINTS ? CTC_PATENCY_OPEN : CTC_PATENCY_COLLAPSED;
}

static void classify_closed_runs(CtcAnatomy *anatomy, const CtcLumen *lumen)
{
    for (int from = 0, to; from < anatomy->point_count; from = to + 1) {
        for (to = from; to < anatomy->point_count && anatomy->points[to].patency == CTC_PATENCY_COLLAPSED;)
            to++;
        CtcPatency patency = to > from ? classify_closed_run(anatomy, lumen, from, to) : CTC_PATENCY_OPEN;
        for (int i = from; i < to; i++)
            anatomy->points[i].patency = patency;
    }
}

static void average_radii(CtcCenterlinePoint *points, int count)
{
    g_autofree CtcCenterlinePoint *raw = g_memdup2(points, count * sizeof *points);
    for (int i = 0; i < count; i++) {
        float sum = 0, open_count = 0;
        for (int k = MAX(i - AVERAGE_RADIUS_POINTS, 0); k <= MIN(i + AVERAGE_RADIUS_POINTS, count - 1); k++) {
            sum += raw[k].radius_mm;
            open_count += raw[k].radius_mm > 0;
        }
        if (points[i].patency == CTC_PATENCY_OPEN)
            points[i].radius_mm = open_count > 0 ? sum / open_count : OPEN_MIN_RADIUS_MM;
    }
}

void ctc_anatomy_measure_caliber(CtcAnatomy *anatomy, const CtcLumen *lumen)
{
#pragma omp parallel for schedule(dynamic, 32)
    for (int i = 0; i < anatomy->point_count; i++)
        measure_point(&anatomy->points[i], lumen);
    classify_closed_runs(anatomy, lumen);
    average_radii(anatomy->points, anatomy->point_count);
}
