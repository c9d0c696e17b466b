#include "Engine/Anatomy/anatomy.h"

/* The centerlines of two reconstructions are this close over most of their length; those of two breath-holds are
 * not. */
constexpr float MAX_DEVIATION_MM = 2.0f;
constexpr float MIN_COINCIDENT_FRACTION = 0.7f;

static bool passes_through_point(const CtcAnatomy *anatomy, CtcVec3 point_mm)
{
    for (int i = 0; i < anatomy->point_count; i++)
        if (ctc_vec3_get_distance(anatomy->points[i].point_mm, point_mm) < MAX_DEVIATION_MM)
            return true;
    return false;
}

bool ctc_anatomy_has_same_position(const CtcAnatomy *first, const CtcAnatomy *second)
{
    float gravity_norms = ctc_vec3_get_length(first->gravity) * ctc_vec3_get_length(second->gravity);
    if (ctc_vec3_dot(first->gravity, second->gravity) < CTC_SAME_GRAVITY_COSINE * gravity_norms)
        return false;
    const CtcAnatomy *shorter = first->point_count < second->point_count ? first : second;
    int open_count = 0, coincident_count = 0;
    for (int i = 0; i < shorter->point_count; i++) {
        if (shorter->points[i].patency != CTC_PATENCY_OPEN)
            continue;
        open_count++;
        coincident_count += passes_through_point(shorter == first ? second : first, shorter->points[i].point_mm);
    }
    return coincident_count > MIN_COINCIDENT_FRACTION * open_count;
}
