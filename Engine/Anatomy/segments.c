#include "Engine/Anatomy/segments.h"

#include "Engine/Anatomy/caliber.h"
#include "Engine/Anatomy/corrected_anatomy.h"
#include "Engine/Centerline/geodesic_labels.h"
#include "Engine/Centerline/landmarks.h"

constexpr int RECTUM_MM = 150;
/* The rectum is a tenth of a typical colon's length (Khashab 2009), and only slightly more of a very short colon's. */
constexpr float RECTUM_MAX_FRACTION = 0.13f;
/* The typical length of the cecum, used if the valve was not found. */
constexpr int CECUM_MM = 65;
/* The cecum ends at the upper lip of the valve. */
constexpr int VALVE_HALF_WIDTH_MM = 8;
/* The axis of the right colon at the valve is the chord over this many points to either side. */
constexpr int VALVE_AXIS_RADIUS_POINTS = 25;
/* If the path ends before the splenic flexure, only this length beyond the rectum is labeled sigmoid. */
constexpr int MIN_SIGMOID_MM = 200;
/* C-RADS calls an exam inadequate if it could hide a lesion of 10 mm. */
constexpr int COLLAPSED_MIN_MM = 10;
/* A segment is poorly distended if it is narrower than this diameter over more than this fraction of its open
 * length. */
constexpr int NARROW_DIAMETER_MM = 15;
constexpr float POOR_MIN_NARROW_FRACTION = 0.33f;
/* The minimum area of an opening at the edge of the scan, which exceeds that of the widest rectal tube. */
constexpr int CUT_OFF_MIN_MM2 = 200;
constexpr float CUT_PROBE_STEP_MM = 2.0f;

static int convert_mm_to_points(float length_mm)
{
    return (int)(length_mm / CTC_CENTERLINE_STEP_MM);
}

/* Returns the arc length at which the centerline crosses the plane through the valve, perpendicular to the right colon.
 * The nearest centerline point is unsuitable: the centerline curves around the valve, so many are about equally near.
 */
static float find_valve_level_mm(const CtcAnatomy *anatomy)
{
    float nearest_mm = anatomy->has_valve ? ctc_anatomy_locate_point(anatomy, anatomy->valve_mm).arc_length_mm : NAN;
    if (isnan(nearest_mm))
        return NAN;
    int first = MAX(convert_mm_to_points(nearest_mm) - VALVE_AXIS_RADIUS_POINTS, 0),
        last = MIN(convert_mm_to_points(nearest_mm) + VALVE_AXIS_RADIUS_POINTS, anatomy->point_count - 1),
        level = first;
    CtcVec3 axis = ctc_vec3_subtract(anatomy->points[last].point_mm, anatomy->points[first].point_mm);
    for (int i = first; i < last; i++)
        level += ctc_vec3_dot(ctc_vec3_subtract(anatomy->points[i].point_mm, anatomy->valve_mm), axis) < 0;
    return level * CTC_CENTERLINE_STEP_MM;
}

static int find_cecum_start(const CtcAnatomy *anatomy, int hepatic)
{
    float valve_mm = find_valve_level_mm(anatomy);
    float start_mm = isnan(valve_mm) ? anatomy->length_mm - CECUM_MM : valve_mm - VALVE_HALF_WIDTH_MM;
    return MAX(convert_mm_to_points(start_mm), (hepatic + anatomy->point_count) / 2);
}

static void assign_segment_from(CtcAnatomy *anatomy, int first, CtcSegment segment)
{
    for (int i = first; i < anatomy->point_count; i++)
        anatomy->points[i].segment = segment;
}

static void assign_point_segments(CtcAnatomy *anatomy, const CtcLumen *lumen)
{
    const CtcColonPath *colon_path = anatomy->colon_path;
    CtcFlexures flexures = ctc_landmarks_find_flexures(colon_path);
    float rectum_mm =
        colon_path->ends_in_cecum ? ctc_min(RECTUM_MM, RECTUM_MAX_FRACTION * anatomy->length_mm) : RECTUM_MM;
    int sigmoid = colon_path->starts_in_rectum ? convert_mm_to_points(rectum_mm) : 0;
    assign_segment_from(anatomy, 0, colon_path->starts_in_rectum ? CTC_SEGMENT_RECTUM : CTC_SEGMENT_UNKNOWN);
    if (colon_path->starts_in_rectum) {
        assign_segment_from(anatomy, sigmoid, CTC_SEGMENT_SIGMOID);
        assign_segment_from(anatomy, sigmoid + convert_mm_to_points(MIN_SIGMOID_MM), CTC_SEGMENT_UNKNOWN);
    }
    /* Without the rectum, a single flexure is ambiguous: it could be any loop. */
    if (flexures.splenic < sigmoid || (!colon_path->starts_in_rectum && flexures.hepatic < 0))
        return;
    assign_segment_from(anatomy, sigmoid, CTC_SEGMENT_SIGMOID);
    assign_segment_from(anatomy, ctc_landmarks_find_left_iliac_bend(colon_path, sigmoid, flexures.splenic),
                        CTC_SEGMENT_DESCENDING);
    assign_segment_from(anatomy, flexures.splenic + 1, CTC_SEGMENT_TRANSVERSE);
    if (flexures.hepatic >= 0)
        assign_segment_from(anatomy, flexures.hepatic, CTC_SEGMENT_ASCENDING);
    CtcVec3 end_mm = anatomy->points[anatomy->point_count - 1].point_mm;
    if (colon_path->ends_in_cecum && (anatomy->has_valve || !ctc_lumen_reaches_scan_end(lumen, end_mm)))
        assign_segment_from(anatomy, find_cecum_start(anatomy, flexures.hepatic), CTC_SEGMENT_CECUM);
}

static CtcSegmentSummary summarize_segment(const CtcAnatomy *anatomy, CtcSegment segment)
{
    CtcSegmentSummary summary = {.distension = CTC_DISTENSION_UNKNOWN};
    float open_mm = 0, narrow_mm = 0;
    for (int i = 1; i < anatomy->point_count; i++) {
        const CtcCenterlinePoint *point = &anatomy->points[i];
        if (point->segment != segment)
            continue;
        float *lengths_mm[] = {&open_mm, &summary.collapsed_mm, &summary.not_scanned_mm};
        *lengths_mm[point->patency] += CTC_CENTERLINE_STEP_MM;
        summary.length_mm += CTC_CENTERLINE_STEP_MM;
        summary.diameter_mm += 2 * point->radius_mm * CTC_CENTERLINE_STEP_MM;
        summary.under_untagged_fraction += point->under_untagged_fraction * CTC_CENTERLINE_STEP_MM;
        if (point->patency == CTC_PATENCY_OPEN && 2 * point->radius_mm < NARROW_DIAMETER_MM)
            narrow_mm += CTC_CENTERLINE_STEP_MM;
    }
    summary.diameter_mm /= ctc_max(open_mm, 1);
    summary.under_untagged_fraction /= ctc_max(open_mm, 1);
    if (summary.collapsed_mm >= COLLAPSED_MIN_MM)
        summary.distension = CTC_DISTENSION_COLLAPSED;
    else if (open_mm > summary.not_scanned_mm)
        summary.distension =
            narrow_mm > POOR_MIN_NARROW_FRACTION * open_mm ? CTC_DISTENSION_POOR : CTC_DISTENSION_ADEQUATE;
    return summary;
}

/* Adds the area of one probe to its segment in `open_mm2` if the colon is open at `point_mm`, on the edge of the
 * scan. */
static void probe_opening(const CtcAnatomy *anatomy, const CtcLumen *lumen, CtcVec3 point_mm, CtcVec3 outward,
                          float *open_mm2)
{
    int point_index = ctc_colon_path_get_geodesic_label(anatomy->colon_path, point_mm);
    if (point_index < 0 || lumen->labels[ctc_grid_find_nearest_index(&lumen->ct->grid, point_mm)] == CTC_NOT_LUMEN)
        return;
    /* The body contour lies slightly under the skin, so the ray must be long enough to reach the wall of superficial
     * bowel. */
    constexpr float beyond_skin_mm = 12;
    if (ctc_lumen_cast_ray(lumen, point_mm, ctc_vec3_normalize(outward), beyond_skin_mm) == beyond_skin_mm)
        open_mm2[anatomy->points[point_index].segment] += CUT_PROBE_STEP_MM * CUT_PROBE_STEP_MM;
}

/* Returns the index of the last probe of a row of `grid` at or before `x_mm`, clamped to the row. */
static int find_probe_index(const CtcGrid *grid, float x_mm)
{
    return (int)ctc_clamp((x_mm - grid->origin_mm.x) / CUT_PROBE_STEP_MM, 0, grid->nx - 1);
}

/* Probes row (y, z) of `grid`: all of it in the first and last slices, and otherwise the inside of the body contour,
 * which follows the edge of the field of view. */
static void probe_row(const CtcAnatomy *anatomy, const CtcLumen *lumen, const CtcGrid *grid, int y, int z,
                      float *open_mm2)
{
    constexpr float inset_mm = 3;
    const CtcBody *body = anatomy->colon_path->body;
    CtcVec3 probe_mm = ctc_grid_get_point(grid, 0, y, z);
    CtcSpan span = ctc_body_get_span(body, probe_mm);
    if (span.right_mm > span.left_mm)
        return;
    CtcSpan anterior = ctc_body_get_span(body, ctc_vec3_add(probe_mm, ctc_make_vec3(0, -2 * inset_mm, 0)));
    CtcSpan posterior = ctc_body_get_span(body, ctc_vec3_add(probe_mm, ctc_make_vec3(0, 2 * inset_mm, 0)));
    CtcSpan interior = {ctc_max(span.right_mm + inset_mm, ctc_max(anterior.right_mm, posterior.right_mm)),
                        ctc_min(span.left_mm - inset_mm, ctc_min(anterior.left_mm, posterior.left_mm))};
    bool is_end_slice = z == 0 || z == grid->nz - 1;
    int end = MIN(find_probe_index(grid, span.left_mm) + 2, grid->nx);
    for (int x = find_probe_index(grid, span.right_mm); x < end; x++) {
        probe_mm.x = grid->origin_mm.x + x * CUT_PROBE_STEP_MM;
        if (probe_mm.x < span.right_mm || probe_mm.x > span.left_mm)
            continue;
        if (!is_end_slice && probe_mm.x >= interior.right_mm && probe_mm.x <= interior.left_mm) {
            x = MAX(x, find_probe_index(grid, interior.left_mm) - 1);
            continue;
        }
        CtcVec3 outward = {(probe_mm.x > span.left_mm - inset_mm) - (probe_mm.x < span.right_mm + inset_mm),
                           (probe_mm.x < posterior.right_mm || probe_mm.x > posterior.left_mm) -
                               (probe_mm.x < anterior.right_mm || probe_mm.x > anterior.left_mm),
                           (z == grid->nz - 1) - (z == 0)};
        if (ctc_vec3_dot(outward, outward) > 0)
            probe_opening(anatomy, lumen, probe_mm, outward, open_mm2);
    }
}

static void find_openings(const CtcAnatomy *anatomy, const CtcLumen *lumen, float *open_mm2)
{
    CtcGrid grid = ctc_grid_change_spacing(&lumen->ct->grid,
                                           ctc_make_vec3(CUT_PROBE_STEP_MM, CUT_PROBE_STEP_MM, CUT_PROBE_STEP_MM));
    /* The areas are integers, so the order of summation does not affect the result. */
#pragma omp parallel for schedule(dynamic, 8) reduction(+ : open_mm2[ : CTC_SEGMENT_UNKNOWN + 1])
    for (int z = 0; z < grid.nz; z++)
        for (int y = 0; y < grid.ny; y++)
            probe_row(anatomy, lumen, &grid, y, z, open_mm2);
}

void ctc_anatomy_assign_segments(CtcAnatomy *anatomy, const CtcLumen *lumen)
{
    assign_point_segments(anatomy, lumen);
    ctc_anatomy_move_boundaries(anatomy);
    float open_mm2[CTC_SEGMENT_UNKNOWN + 1] = {};
    find_openings(anatomy, lumen, open_mm2);
    for (CtcSegment segment = CTC_SEGMENT_RECTUM; segment < CTC_SEGMENT_UNKNOWN; segment++) {
        anatomy->segments[segment] = summarize_segment(anatomy, segment);
        anatomy->segments[segment].cut_off = open_mm2[segment] >= CUT_OFF_MIN_MM2;
    }
}
