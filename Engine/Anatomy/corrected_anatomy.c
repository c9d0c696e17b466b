#include "Engine/Anatomy/corrected_anatomy.h"

#include "Engine/Centerline/colon_path.h"
#include "Engine/Centerline/corrections.h"
#include "Engine/Model/warning.h"

/* An exclusion and an inclusion that are this close apply to the same bowel. */
static constexpr float CONFLICT_DISTANCE_MM = 20;

/* Returns the last element of @corrections that sets the start of @segment, or nullptr. */
static const CtcCenterlineCorrection *find_boundary(const GArray *corrections, CtcSegment segment)
{
    for (guint i = corrections->len; i-- > 0;)
        if (ctc_centerline_corrections_get_element(corrections, i)->segment == segment)
            return ctc_centerline_corrections_get_element(corrections, i);
    return nullptr;
}

/* Returns the index of the centerline point for @point_mm, or -1 if it is away from the colon. */
static int find_point_index(const CtcAnatomy *anatomy, CtcVec3 point_mm)
{
    float arc_length_mm = ctc_anatomy_locate_point(anatomy, point_mm).arc_length_mm;
    return isnan(arc_length_mm) ? -1 : (int)lrintf(arc_length_mm / CTC_CENTERLINE_STEP_MM);
}

/* Makes @segment start at the point @first. The segment that held that point gives up the rest of its length. */
static void start_segment_at(CtcAnatomy *anatomy, CtcSegment segment, int first)
{
    CtcSegment replaced = anatomy->points[first].segment;
    for (int i = 0; i < anatomy->point_count; i++) {
        CtcSegment *assigned = &anatomy->points[i].segment;
        if (i < first && *assigned >= segment && *assigned != CTC_SEGMENT_UNKNOWN)
            *assigned = segment - 1;
        else if (i >= first && (*assigned < segment || *assigned == replaced))
            *assigned = segment;
    }
}

void ctc_anatomy_move_boundaries(CtcAnatomy *anatomy)
{
    for (CtcSegment segment = CTC_SEGMENT_SIGMOID; segment < CTC_SEGMENT_UNKNOWN; segment++) {
        const CtcCenterlineCorrection *boundary = find_boundary(anatomy->colon_path->corrections, segment);
        int first = boundary != nullptr ? find_point_index(anatomy, boundary->point_mm) : -1;
        if (first >= 0)
            start_segment_at(anatomy, segment, first);
    }
}

/* Returns whether one of @corrections includes the bowel that @correction excludes, or the reverse. */
static bool has_conflict(const GArray *corrections, const CtcCenterlineCorrection *correction)
{
    for (guint i = 0; i < corrections->len && correction->kind != CTC_CORRECTION_BOUNDARY; i++) {
        const CtcCenterlineCorrection *other = ctc_centerline_corrections_get_element(corrections, i);
        if (other->kind != CTC_CORRECTION_BOUNDARY && other->kind != correction->kind &&
            ctc_vec3_get_distance(other->point_mm, correction->point_mm) < CONFLICT_DISTANCE_MM)
            return true;
    }
    return false;
}

/* Returns why @correction is not satisfied, or nullptr if it is. */
static const char *find_failure(const CtcAnatomy *anatomy, const CtcLumen *lumen,
                                const CtcCenterlineCorrection *correction)
{
    if (correction->kind == CTC_CORRECTION_BOUNDARY) {
        int first = find_point_index(anatomy, correction->point_mm);
        if (first < 0)
            return "the point is away from the centreline";
        return anatomy->points[first].segment == correction->segment ? nullptr : "a later segment starts before it";
    }
    CtcVec3 gas_mm = {};
    if (!ctc_lumen_find_nearest_gas(lumen, correction->point_mm, &gas_mm))
        return "there is no open bowel at the point";
    bool is_searched = lumen->labels[ctc_grid_find_nearest_index(&lumen->ct->grid, gas_mm)] != CTC_NOT_LUMEN;
    if (correction->kind == CTC_CORRECTION_EXCLUDE)
        return is_searched ? "the bowel there could not be separated from the colon" : nullptr;
    if (!is_searched)
        return "the gas there is too narrow to follow, or is not in the bowel";
    return ctc_anatomy_locate_point(anatomy, gas_mm).on_centerline
               ? nullptr
               : "the bowel there is searched, but the centreline cannot pass through it";
}

void ctc_anatomy_check_corrections(const CtcAnatomy *anatomy, const CtcLumen *lumen, GArray *warnings)
{
    const GArray *corrections = lumen->colon_path->corrections;
    for (guint i = 0; i < corrections->len; i++) {
        const CtcCenterlineCorrection *correction = ctc_centerline_corrections_get_element(corrections, i);
        bool is_replaced = correction->kind == CTC_CORRECTION_BOUNDARY &&
                           correction != find_boundary(corrections, correction->segment);
        const char *failure = is_replaced ? nullptr : find_failure(anatomy, lumen, correction);
        if (failure == nullptr)
            continue;
        if (has_conflict(corrections, correction))
            failure = "another correction contradicts it, so remove one of the two";
        g_autofree char *message =
            g_strdup_printf("The centreline correction \"%s\" at %.0f, %.0f, %.0f mm was not applied: %s.",
                            ctc_name_table_get_name(&CTC_CORRECTION_KIND_NAMES, correction->kind),
                            correction->point_mm.x, correction->point_mm.y, correction->point_mm.z, failure);
        ctc_warnings_append_message(warnings, CTC_WARNING_CORRECTION_NOT_APPLIED, message);
    }
}
