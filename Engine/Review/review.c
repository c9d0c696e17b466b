#include "Engine/Review/review.h"

#include "Engine/Review/combination.h"
#include "Engine/Review/error.h"
#include "Engine/Review/submission.h"

/* Far more than a reader lists, even in polyposis. */
constexpr guint MAX_LESION_COUNT = 1000;

static const char *const STATE_NAMES[] = {
    [CTC_REVIEW_STATE_UNREAD] = "Unread",
    [CTC_REVIEW_STATE_IN_PROGRESS] = "InProgress",
    [CTC_REVIEW_STATE_SIGNED] = "Signed",
    [CTC_REVIEW_STATE_CHANGED_SINCE_SIGNING] = "ChangedSinceSigning",
    [CTC_REVIEW_STATE_CONFLICT] = "Conflict",
    [CTC_REVIEW_STATE_UNREADABLE] = "Unreadable",
    [CTC_REVIEW_STATE_AWAITING_COUNTERSIGNATURE] = "AwaitingCountersignature",
};

const CtcNameTable CTC_REVIEW_STATE_NAMES = CTC_NAME_TABLE(STATE_NAMES);

const char *ctc_review_state_get_name(CtcReviewState state)
{
    return ctc_name_table_get_name(&CTC_REVIEW_STATE_NAMES, state);
}

static void clear_mark_number(void *data)
{
    ctc_observation_free(((CtcMarkNumber *)data)->observation);
}

CtcReview *ctc_review_new(void)
{
    CtcReview *review = g_new0(CtcReview, 1);
    review->lesions = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_lesion_free);
    review->mark_numbers = g_array_new(false, false, sizeof(CtcMarkNumber));
    g_array_set_clear_func(review->mark_numbers, clear_mark_number);
    review->fields = ctc_make_report_fields();
    review->signatures = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_signature_free);
    review->annotations = ctc_annotations_new();
    review->audit_trail = ctc_audit_trail_new();
    review->ownership = ctc_make_ownership();
    return review;
}

void ctc_review_replace_work(CtcReview *review, const CtcReview *source)
{
    g_ptr_array_set_size(review->lesions, 0);
    for (guint i = 0; i < source->lesions->len; i++)
        g_ptr_array_add(review->lesions, ctc_lesion_copy_without_anchors(source->lesions->pdata[i]));
    ctc_report_fields_clear(&review->fields);
    review->fields = ctc_report_fields_copy(&source->fields);
    for (guint i = review->annotations->len; i-- > 0;)
        if (((const CtcAnnotation *)review->annotations->pdata[i])->kind == CTC_ANNOTATION_SNAPSHOT)
            g_ptr_array_remove_index(review->annotations, i);
    g_ptr_array_extend_and_steal(review->annotations, ctc_review_list_snapshots(source));
}

CtcReview *ctc_review_copy(const CtcReview *review)
{
    CtcReview *copy = ctc_review_new();
    copy->serial = review->serial;
    copy->marks_revealed = review->marks_revealed;
    ctc_review_replace_work(copy, review);
    for (guint i = 0; i < review->mark_numbers->len; i++) {
        const CtcMarkNumber *mark = &g_array_index(review->mark_numbers, CtcMarkNumber, i);
        ctc_review_add_mark_number(copy, mark->number, mark->observation);
    }
    for (guint i = 0; i < review->signatures->len; i++)
        g_ptr_array_add(copy->signatures, ctc_signature_copy(review->signatures->pdata[i]));
    copy->signed_report = ctc_signed_report_copy(review->signed_report);
    copy->colonoscopy = ctc_colonoscopy_copy(review->colonoscopy);
    g_ptr_array_unref(copy->annotations);
    copy->annotations = ctc_annotations_copy(review->annotations);
    ctc_audit_trail_merge_events(copy->audit_trail, review->audit_trail);
    ctc_ownership_clear(&copy->ownership);
    copy->ownership = ctc_ownership_copy(&review->ownership);
    copy->scope = ctc_signed_scope_copy(review->scope);
    return copy;
}

void ctc_review_free(CtcReview *review)
{
    g_ptr_array_unref(review->lesions);
    ctc_report_fields_clear(&review->fields);
    g_ptr_array_unref(review->signatures);
    g_clear_pointer(&review->signed_report, ctc_signed_report_free);
    g_clear_pointer(&review->colonoscopy, ctc_colonoscopy_free);
    g_ptr_array_unref(review->annotations);
    g_ptr_array_unref(review->audit_trail);
    ctc_ownership_clear(&review->ownership);
    g_array_unref(review->mark_numbers);
    g_clear_pointer(&review->scope, ctc_signed_scope_free);
    g_free(review);
}

/* Looking at a study records coverage, and does not begin its review. Each other action leaves an event. */
static bool has_only_coverage(const CtcReview *review)
{
    g_autoptr(GPtrArray) coverage = ctc_annotations_select_kind(review->annotations, CTC_ANNOTATION_COVERAGE);
    return coverage->len > 0 && coverage->len == review->annotations->len && review->lesions->len == 0 &&
           review->audit_trail->len == 0 && !review->marks_revealed && !ctc_review_has_report(review);
}

CtcReviewState ctc_review_get_state(const CtcReview *review, bool changed_since_signing)
{
    if (ctc_review_has_conflict(review))
        return CTC_REVIEW_STATE_CONFLICT;
    if (ctc_review_find_pending_submission(review) != nullptr)
        return CTC_REVIEW_STATE_AWAITING_COUNTERSIGNATURE;
    if (review->signatures->len > 0)
        return changed_since_signing ? CTC_REVIEW_STATE_CHANGED_SINCE_SIGNING : CTC_REVIEW_STATE_SIGNED;
    return review->serial > 0 && !has_only_coverage(review) ? CTC_REVIEW_STATE_IN_PROGRESS : CTC_REVIEW_STATE_UNREAD;
}

bool ctc_review_hides_marks(const CtcReview *review, bool second_reader)
{
    return second_reader && !review->marks_revealed;
}

bool ctc_review_has_accepted_lesion(const CtcReview *review)
{
    for (guint i = 0; i < review->lesions->len; i++) {
        const CtcLesion *lesion = review->lesions->pdata[i];
        if (lesion->decision == CTC_DECISION_ACCEPTED)
            return true;
    }
    return false;
}

void ctc_review_add_mark_number(CtcReview *review, int number, const CtcObservation *observation)
{
    CtcMarkNumber mark = {number, ctc_observation_copy_without_anchor(observation)};
    const CtcLesionMeasurement *measurement = &observation->measurement;
    mark.observation->measurement = ctc_make_lesion_measurement(measurement->center_mm, measurement->diameter_mm);
    g_array_append_val(review->mark_numbers, mark);
}

bool ctc_review_has_lesion_number(const CtcReview *review, int number)
{
    for (guint i = 0; i < review->lesions->len; i++)
        if (ctc_lesion_reserves_number(review->lesions->pdata[i], number))
            return true;
    return false;
}

GPtrArray *ctc_review_list_snapshots(const CtcReview *review)
{
    return ctc_annotations_select_kind(review->annotations, CTC_ANNOTATION_SNAPSHOT);
}

GArray *ctc_review_list_centerline_corrections(const CtcReview *review)
{
    GArray *corrections = ctc_centerline_corrections_new();
    /* Combined reviews may have more than the engine accepts. */
    for (guint i = 0; i < review->annotations->len && corrections->len < CTC_MAX_CORRECTION_COUNT; i++) {
        const CtcAnnotation *annotation = review->annotations->pdata[i];
        if (annotation->kind != CTC_ANNOTATION_CENTERLINE_CORRECTION)
            continue;
        CtcCenterlineCorrection correction = {
            .kind = annotation->correction_kind, .segment = annotation->segment, .point_mm = annotation->point_mm};
        g_strlcpy(correction.series_uid, annotation->series_uid, sizeof correction.series_uid);
        if (annotation->pixel_checksum != nullptr)
            g_strlcpy(correction.pixel_checksum, annotation->pixel_checksum, sizeof correction.pixel_checksum);
        g_array_append_val(corrections, correction);
    }
    return corrections;
}

CtcSignature *ctc_review_get_latest_signature(const CtcReview *review)
{
    return review->signatures->len > 0 ? review->signatures->pdata[review->signatures->len - 1] : nullptr;
}

const char *ctc_review_get_latest_signature_id(const CtcReview *review)
{
    return review->signatures->len > 0 ? ctc_review_get_latest_signature(review)->id : nullptr;
}

CtcSignature *ctc_review_find_signature(const CtcReview *review, const char *id)
{
    for (guint i = 0; i < review->signatures->len; i++) {
        CtcSignature *signature = review->signatures->pdata[i];
        if (g_str_equal(signature->id, id))
            return signature;
    }
    return nullptr;
}

/* Returns the index in review->lesions of the lesion with @uid, or -1. @uid may be nullptr. */
static int find_lesion_index(const CtcReview *review, const char *uid)
{
    for (guint i = 0; i < review->lesions->len; i++) {
        const CtcLesion *stored = review->lesions->pdata[i];
        if (g_strcmp0(stored->uid, uid) == 0)
            return (int)i;
    }
    return -1;
}

CtcLesion *ctc_review_find_lesion(const CtcReview *review, const char *uid)
{
    int index = find_lesion_index(review, uid);
    return index >= 0 ? review->lesions->pdata[index] : nullptr;
}

void ctc_review_store_lesion(CtcReview *review, CtcLesion *lesion)
{
    if (lesion->uid == nullptr)
        lesion->uid = g_uuid_string_random();
    /* Only an acceptance retains a measurement. A rejection must be anchored to the candidate as it is now. */
    if (lesion->decision != CTC_DECISION_ACCEPTED)
        ctc_lesion_adopt_remeasurements(lesion);
    int index = find_lesion_index(review, lesion->uid);
    if (index >= 0)
        g_ptr_array_remove_index(review->lesions, index);
    /* An index of -1 appends. */
    g_ptr_array_insert(review->lesions, index, ctc_lesion_copy_without_anchors(lesion));
}

void ctc_review_store_decision(CtcReview *review, CtcLesion *lesion, CtcDecision decision, CtcRejectionReason reason)
{
    lesion->decision = decision;
    lesion->reason = reason;
    ctc_review_store_lesion(review, lesion);
}

void ctc_review_remove_lesion(CtcReview *review, const CtcLesion *lesion)
{
    int index = find_lesion_index(review, lesion->uid);
    if (index >= 0)
        g_ptr_array_remove_index(review->lesions, index);
}

bool ctc_review_check_capacity(const CtcReview *review, GError **error)
{
    return review->lesions->len < MAX_LESION_COUNT ||
           ctc_set_invalid_request_error(error, "A study can hold at most %u lesions.", MAX_LESION_COUNT);
}

static void rename_series_uid(char **uid, const char *old_uid, const char *new_uid)
{
    if (old_uid[0] == '\0' || !g_str_equal(*uid, old_uid))
        return;
    g_free(*uid);
    *uid = g_strdup(new_uid);
}

static void rename_observed_series(CtcObservation *observation, const char *old_uid, const char *new_uid)
{
    rename_series_uid(&observation->series_uid, old_uid, new_uid);
}

void ctc_review_rename_series(CtcReview *review, const char *old_uid, const char *new_uid)
{
    ctc_ownership_rename_series(&review->ownership, old_uid, new_uid);
    ctc_audit_trail_rename_series(review->audit_trail, old_uid, new_uid);
    for (guint i = 0; i < review->annotations->len; i++)
        rename_series_uid(&((CtcAnnotation *)review->annotations->pdata[i])->series_uid, old_uid, new_uid);
    for (guint i = 0; i < review->lesions->len; i++) {
        const CtcLesion *lesion = review->lesions->pdata[i];
        for (guint j = 0; j < lesion->observations->len; j++)
            rename_observed_series(lesion->observations->pdata[j], old_uid, new_uid);
    }
    for (guint i = 0; i < review->mark_numbers->len; i++)
        rename_observed_series(g_array_index(review->mark_numbers, CtcMarkNumber, i).observation, old_uid, new_uid);
    for (guint i = 0; review->signed_report != nullptr && i < review->signed_report->lesions->len; i++) {
        const CtcReportedLesion *lesion = review->signed_report->lesions->pdata[i];
        for (guint j = 0; j < lesion->observations->len; j++) {
            const CtcReportedObservation *reported = lesion->observations->pdata[j];
            rename_observed_series(reported->observation, old_uid, new_uid);
        }
    }
}
