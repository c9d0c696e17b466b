#include "Engine/Review/numbering.h"

#include "Engine/Review/anchoring.h"
#include "Engine/Review/signed_lesions.h"

static CtcMarkNumber *get_mark_number(const CtcReview *review, guint index)
{
    return &g_array_index(review->mark_numbers, CtcMarkNumber, index);
}

/* Returns a new set of the numbers of the marks and lesions of @review, including hidden and joined ones. */
static GHashTable *collect_reserved_numbers(const CtcReview *review)
{
    GHashTable *numbers = g_hash_table_new(g_int_hash, g_int_equal);
    for (guint i = 0; i < review->lesions->len; i++) {
        CtcLesion *lesion = review->lesions->pdata[i];
        g_hash_table_add(numbers, &lesion->number);
        for (guint j = 0; j < lesion->joined_numbers->len; j++)
            g_hash_table_add(numbers, &g_array_index(lesion->joined_numbers, int, j));
    }
    for (guint i = 0; i < review->mark_numbers->len; i++)
        g_hash_table_add(numbers, &get_mark_number(review, i)->number);
    return numbers;
}

/* Returns the distance in mm from @mark to the anchored @observation, or INFINITY unless they show one lesion. */
static double compute_mark_distance(const CtcMarkNumber *mark, const CtcObservation *observation,
                                    const CtcStudyResult *result)
{
    const CtcLesionMeasurement *expected = &mark->observation->measurement;
    bool is_match = ctc_observation_find_series(mark->observation, result) == observation->anchor->series_index &&
                    ctc_is_same_lesion(expected, &observation->measurement);
    return is_match ? ctc_compute_center_distance(expected, &observation->measurement) : INFINITY;
}

/* Returns the nearest stored number for the untouched @lesion that is neither a lesion's nor in @assigned, or 0. */
static int find_mark_number(const CtcReview *review, const CtcLesion *lesion, const CtcStudyResult *result,
                            GHashTable *assigned)
{
    int number = 0;
    double min_distance_mm = INFINITY;
    for (guint i = 0; i < review->mark_numbers->len; i++)
        for (guint j = 0; j < lesion->observations->len; j++) {
            const CtcMarkNumber *mark = get_mark_number(review, i);
            double distance_mm = compute_mark_distance(mark, lesion->observations->pdata[j], result);
            if (distance_mm < min_distance_mm && !g_hash_table_contains(assigned, &mark->number) &&
                !ctc_review_has_lesion_number(review, mark->number)) {
                min_distance_mm = distance_mm;
                number = mark->number;
            }
        }
    return number;
}

/* Version 0.1.0, whose reports have no uids, stored a lesion's number only in the signed report. Gives each such lesion
 * among @views that number, unless it is in @reserved, and adds it there. */
static void restore_signed_numbers(const GPtrArray *views, const CtcReview *review, GHashTable *reserved)
{
    const GPtrArray *reported = review->signed_report != nullptr ? review->signed_report->lesions : nullptr;
    if (reported == nullptr || reported->len == 0 || ((const CtcReportedLesion *)reported->pdata[0])->uid != nullptr)
        return;
    g_autoptr(CtcReview) restored = ctc_review_restore_signed_lesions(review);
    for (guint i = 0; i < reported->len; i++) {
        const CtcLesion *signed_lesion = restored->lesions->pdata[i];
        int number = ctc_reported_lesion_get_number(reported->pdata[i]);
        for (guint j = 0; j < views->len && !g_hash_table_contains(reserved, &number); j++) {
            CtcLesion *lesion = ((const CtcLesionView *)views->pdata[j])->lesion;
            if (lesion->number != 0 || g_strcmp0(lesion->uid, signed_lesion->uid) != 0)
                continue;
            lesion->number = number;
            g_hash_table_add(reserved, &lesion->number);
        }
    }
}

void ctc_number_lesion_views(const GPtrArray *views, const CtcReview *review, const CtcStudyResult *result)
{
    g_autoptr(GHashTable) reserved = collect_reserved_numbers(review);
    g_autoptr(GHashTable) assigned = g_hash_table_new(g_int_hash, g_int_equal);
    restore_signed_numbers(views, review, reserved);
    int free_number = 0;
    for (guint i = 0; i < views->len; i++) {
        CtcLesionView *view = views->pdata[i];
        if (view->lesion->uid == nullptr && !view->marked)
            continue;
        if (view->lesion->uid == nullptr)
            view->lesion->number = find_mark_number(review, view->lesion, result, assigned);
        view->number = view->lesion->number;
        /* Undo may restore a lesion whose number another has received meanwhile. */
        if (view->number == 0 || g_hash_table_contains(assigned, &view->number)) {
            do
                free_number++;
            while (g_hash_table_contains(reserved, &free_number));
            view->number = view->lesion->number = free_number;
        }
        g_hash_table_add(assigned, &view->number);
    }
}

static bool has_mark_number(const CtcReview *review, int number, const CtcObservation *observation,
                            const CtcStudyResult *result)
{
    for (guint i = 0; i < review->mark_numbers->len; i++) {
        const CtcMarkNumber *mark = get_mark_number(review, i);
        if (mark->number == number && !isinf(compute_mark_distance(mark, observation, result)))
            return true;
    }
    return false;
}

void ctc_review_record_mark_numbers(CtcReview *review, const GPtrArray *views, const CtcStudyResult *result)
{
    for (guint i = 0; i < views->len; i++) {
        const CtcLesionView *view = views->pdata[i];
        if (view->lesion->uid != nullptr || view->number == 0)
            continue;
        for (guint j = 0; j < view->lesion->observations->len; j++)
            if (!has_mark_number(review, view->number, view->lesion->observations->pdata[j], result))
                ctc_review_add_mark_number(review, view->number, view->lesion->observations->pdata[j]);
    }
}

void ctc_review_merge_mark_numbers(CtcReview *review, const CtcReview *other)
{
    guint own_count = review->mark_numbers->len;
    for (guint i = 0; i < other->mark_numbers->len; i++) {
        const CtcMarkNumber *mark = get_mark_number(other, i);
        bool is_reserved = false;
        for (guint j = 0; j < own_count; j++)
            is_reserved |= get_mark_number(review, j)->number == mark->number;
        if (!is_reserved)
            ctc_review_add_mark_number(review, mark->number, mark->observation);
    }
}

/* Returns whether @lesion was stored from @previous, which was untouched unless it has a uid. */
static bool is_successor(const CtcLesion *lesion, const CtcLesion *previous)
{
    if (previous->uid != nullptr)
        return g_str_equal(previous->uid, lesion->uid);
    const CtcObservation *expected = previous->observations->pdata[0];
    for (guint i = 0; i < lesion->observations->len; i++) {
        const CtcObservation *observation = lesion->observations->pdata[i];
        if (g_strcmp0(observation->series_uid, expected->series_uid) == 0 &&
            observation->position == expected->position &&
            ctc_compute_center_distance(&observation->measurement, &expected->measurement) == 0)
            return true;
    }
    return false;
}

static int find_max_number(const CtcReview *review, const GPtrArray *views)
{
    g_autoptr(GHashTable) reserved = collect_reserved_numbers(review);
    g_autoptr(GList) numbers = g_hash_table_get_keys(reserved);
    int max_number = 0;
    for (const GList *element = numbers; element != nullptr; element = element->next)
        max_number = MAX(max_number, *(const int *)element->data);
    for (guint i = 0; i < views->len; i++)
        max_number = MAX(max_number, ((const CtcLesionView *)views->pdata[i])->number);
    return max_number;
}

void ctc_review_assign_numbers(CtcReview *review, const GPtrArray *previous_views)
{
    int max_number = find_max_number(review, previous_views);
    for (guint i = 0; i < review->lesions->len; i++) {
        CtcLesion *lesion = review->lesions->pdata[i];
        for (guint j = 0; j < previous_views->len && lesion->number == 0; j++) {
            const CtcLesionView *previous = previous_views->pdata[j];
            if (is_successor(lesion, previous->lesion))
                lesion->number = previous->number;
        }
        if (lesion->number == 0)
            lesion->number = ++max_number;
    }
}
