#include "Engine/Review/duplicates.h"

#include "Engine/Review/anchoring.h"

/* Two standard deviations of the differences between positions that Engine/Registration/match.c assumes. */
constexpr double MAX_ARC_LENGTH_DIFFERENCE_MM = 50;
constexpr double MAX_LOG_DIAMETER_DIFFERENCE = 0.5;

static bool is_declared_distinct(const CtcLesion *lesion, const CtcLesion *other)
{
    return g_ptr_array_find_with_equal_func(lesion->distinct_uids, other->uid, g_str_equal, nullptr);
}

void ctc_lesion_declare_distinct(CtcLesion *lesion, const CtcLesion *other)
{
    if (!is_declared_distinct(lesion, other))
        g_ptr_array_add(lesion->distinct_uids, g_strdup(other->uid));
}

/* Returns whether the engine matches a candidate of @a with one of @b. */
static bool is_matched_by_engine(const CtcLesion *a, const CtcLesion *b)
{
    for (guint i = 0; i < a->observations->len; i++)
        if (ctc_lesion_has_candidate_number(b,
                                            ((const CtcObservation *)a->observations->pdata[i])->anchor->lesion_number))
            return true;
    return false;
}

static bool is_similar(const CtcLesionMeasurement *a, const CtcLesionMeasurement *b)
{
    return fabs(a->distance_from_anus_mm - b->distance_from_anus_mm) <= MAX_ARC_LENGTH_DIFFERENCE_MM &&
           fabs(log(a->diameter_mm / b->diameter_mm)) <= MAX_LOG_DIAMETER_DIFFERENCE;
}

/* Lesions that one position shows are the same only if they overlap in two of its series. Across positions, the engine
 * cannot have matched an observation without a candidate, so its size and location along the colon are compared. */
static bool has_corresponding_location(const CtcLesion *a, const CtcLesion *b)
{
    bool has_common_position = false, has_similar_observation = false;
    for (guint i = 0; i < a->observations->len; i++)
        for (guint j = 0; j < b->observations->len; j++) {
            const CtcObservation *first = a->observations->pdata[i], *second = b->observations->pdata[j];
            bool is_same_position = first->position == second->position;
            if (is_same_position && first->anchor->series_index != second->anchor->series_index &&
                ctc_is_same_lesion(&first->measurement, &second->measurement))
                return true;
            has_common_position |= is_same_position;
            has_similar_observation |= (first->anchor->lesion_number == 0 || second->anchor->lesion_number == 0) &&
                                       is_similar(&first->measurement, &second->measurement);
        }
    return !has_common_position && has_similar_observation;
}

static bool is_join_target(const CtcLesionView *view, const CtcLesionView *target)
{
    const CtcLesion *lesion = view->lesion, *other = target->lesion;
    if (other->uid == nullptr)
        return false;
    /* A lesion that a reader added is compared with a mark only once both are accepted. */
    if (lesion->uid == nullptr)
        return !target->added && is_matched_by_engine(lesion, other);
    return lesion->decision == CTC_DECISION_ACCEPTED && other->decision == CTC_DECISION_ACCEPTED &&
           target->number < view->number && !is_declared_distinct(lesion, other) &&
           !is_declared_distinct(other, lesion) &&
           (is_matched_by_engine(lesion, other) || has_corresponding_location(lesion, other));
}

void ctc_suggest_joins(const GPtrArray *views)
{
    for (guint i = 0; i < views->len; i++) {
        CtcLesionView *view = views->pdata[i];
        for (guint j = 0; j < views->len && view->suggested_join_id == nullptr; j++) {
            const CtcLesionView *target = views->pdata[j];
            if (is_join_target(view, target))
                view->suggested_join_id = g_strdup(target->id);
        }
    }
}
