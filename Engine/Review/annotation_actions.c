#include "Engine/Review/annotation_actions.h"

#include "Engine/Review/coverage.h"
#include "Engine/Review/error.h"
#include "Engine/Review/input_limits.h"

static bool check_capacity(const CtcReview *review, CtcAnnotationKind kind, GError **error)
{
    static const struct {
        guint max_count;
        const char *plural;
    } LIMITS[] = {
        [CTC_ANNOTATION_BOOKMARK] = {100, "bookmarks"},
        [CTC_ANNOTATION_SNAPSHOT] = {6, "snapshots"},
        [CTC_ANNOTATION_CENTERLINE_CORRECTION] = {CTC_MAX_CORRECTION_COUNT, "corrections of the centreline"},
    };
    g_autoptr(GPtrArray) existing = ctc_annotations_select_kind(review->annotations, kind);
    return existing->len < LIMITS[kind].max_count ||
           ctc_set_invalid_request_error(error, "A study can hold at most %u %s.", LIMITS[kind].max_count,
                                         LIMITS[kind].plural);
}

/* Each series keeps one record, so the size of a review is bounded. */
static bool add_coverage(const CtcAnnotation *coverage, const CtcReviewContext *context, GError **error)
{
    if (!ctc_is_current_coverage(coverage, context)) {
        g_set_error_literal(error, CTC_REVIEW_ERROR, CTC_REVIEW_ERROR_CONFLICT,
                            "Wall is not the key of the current wall of that series.");
        return false;
    }
    GPtrArray *annotations = context->review->annotations;
    int series_index = ctc_annotation_find_series(coverage, context->result);
    g_autoptr(GPtrArray) united = ctc_annotations_new();
    ctc_annotations_merge_element(united, coverage);
    for (guint i = annotations->len; i-- > 0;) {
        CtcAnnotation stored = *(const CtcAnnotation *)annotations->pdata[i];
        if (stored.kind != CTC_ANNOTATION_COVERAGE ||
            ctc_annotation_find_series(&stored, context->result) != series_index)
            continue;
        stored.series_uid = coverage->series_uid;
        ctc_annotations_merge_element(united, &stored);
        g_ptr_array_remove_index(annotations, i);
    }
    g_ptr_array_add(annotations, g_ptr_array_steal_index(united, 0));
    return true;
}

bool ctc_add_annotation(const CtcAction *action, const CtcReviewContext *context, char **added_id, GError **error)
{
    if (!ctc_check_series_index(action->series_index, context->result, error))
        return false;
    const CtcSeriesResult *series = ctc_study_result_get_series(context->result, action->series_index);
    g_autofree char *id = g_uuid_string_random();
    CtcAnnotation annotation = *action->annotation;
    annotation.id = id;
    annotation.series_uid = series->series_uid;
    annotation.pixel_checksum = series->pixel_checksum;
    annotation.position = series->position;
    if (annotation.kind == CTC_ANNOTATION_COVERAGE)
        return add_coverage(&annotation, context, error);
    if (!check_capacity(context->review, annotation.kind, error) ||
        !ctc_check_point_in_series(ctc_patient_point_from_vec3(annotation.point_mm), series, error))
        return false;
    ctc_annotations_merge_element(context->review->annotations, &annotation);
    *added_id = g_steal_pointer(&id);
    return true;
}

bool ctc_change_annotation(const CtcAction *action, CtcReview *review, GError **error)
{
    CtcAnnotation *annotation = ctc_annotations_find_by_id(review->annotations, action->annotation_id);
    if (annotation == nullptr)
        return ctc_set_invalid_request_error(error, "Annotation must be the Id of one of the study's annotations.");
    if (action->type == CTC_ACTION_REMOVE_ANNOTATION)
        return g_ptr_array_remove(review->annotations, annotation);
    if (annotation->text == nullptr)
        return ctc_set_invalid_request_error(error, "Only a bookmark or a snapshot has a Text.");
    g_free(annotation->text);
    annotation->text = g_strdup(action->text);
    return true;
}
