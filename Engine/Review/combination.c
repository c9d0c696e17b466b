#include "Engine/Review/combination.h"

#include "Engine/Review/anchoring.h"
#include "Engine/Review/digests_json.h"
#include "Engine/Review/error.h"
#include "Engine/Review/numbering.h"

bool ctc_review_has_report(const CtcReview *review)
{
    return ctc_report_fields_has_entries(&review->fields) || review->signatures->len > 0;
}

bool ctc_review_has_work(const CtcReview *review)
{
    return review->lesions->len > 0 || review->annotations->len > 0 || ctc_review_has_report(review);
}

char *ctc_review_compute_digest(const CtcReview *review)
{
    char work_digest[CTC_DIGEST_SIZE];
    ctc_compute_work_digest(review, work_digest);
    g_autoptr(GString) text = g_string_new(work_digest);
    for (guint i = 0; i < review->lesions->len; i++)
        g_string_append(text, ((const CtcLesion *)review->lesions->pdata[i])->uid);
    for (guint i = 0; i < review->annotations->len; i++) {
        const CtcAnnotation *annotation = review->annotations->pdata[i];
        if (annotation->kind != CTC_ANNOTATION_COVERAGE)
            g_string_append(text, annotation->id);
    }
    if (review->colonoscopy != nullptr)
        g_string_append_printf(text, "%s %u", review->colonoscopy->date, review->colonoscopy->findings->len);
    if (review->signatures->len > 0)
        g_string_append(text, ctc_review_get_latest_signature(review)->id);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, text->str, -1);
}

bool ctc_reviews_share_signature(const CtcReview *a, const CtcReview *b)
{
    for (guint i = 0; i < a->signatures->len; i++)
        if (ctc_review_find_signature(b, ((const CtcSignature *)a->signatures->pdata[i])->id) != nullptr)
            return true;
    return false;
}

/* Returns whether @review has the latest signature of @other. That is also true if @other is unsigned. */
static bool includes_signatures(const CtcReview *review, const CtcReview *other)
{
    const CtcSignature *latest = ctc_review_get_latest_signature(other);
    return latest == nullptr || ctc_review_find_signature(review, latest->id) != nullptr;
}

/* Returns the observation of @lesion at the location of @observation, or nullptr. Copies of one lesion may name
 * different copies of a series, so only they are compared with @ignores_series. */
static CtcObservation *find_observation(const CtcLesion *lesion, const CtcObservation *observation, bool ignores_series)
{
    for (guint i = 0; i < lesion->observations->len; i++) {
        CtcObservation *other = lesion->observations->pdata[i];
        if ((ignores_series || g_str_equal(other->series_uid, observation->series_uid)) &&
            other->position == observation->position &&
            ctc_is_same_lesion(&other->measurement, &observation->measurement))
            return other;
    }
    return nullptr;
}

/* Returns the lesion of @review that is a copy of @lesion, or else one that overlaps it in a series, or nullptr. */
static CtcLesion *find_matching_lesion(const CtcReview *review, const CtcLesion *lesion)
{
    CtcLesion *overlapping = nullptr;
    for (guint i = 0; i < review->lesions->len; i++) {
        CtcLesion *stored = review->lesions->pdata[i];
        if (g_str_equal(stored->uid, lesion->uid))
            return stored;
        for (guint j = 0; j < lesion->observations->len; j++)
            if (find_observation(stored, lesion->observations->pdata[j], false) != nullptr)
                overlapping = stored;
    }
    return overlapping;
}

/* Returns whether the rule of ctc_lesion_merge_corrections() would replace a correction of @lesion by @other's value.
 */
static bool is_correction_overruled(const CtcLesion *lesion, const CtcLesion *other)
{
    const CtcCorrections *corrections = &lesion->corrections;
    CtcLesionProperties properties = ctc_lesion_get_corrected_properties(other);
    bool sets_morphology = other->corrections.has_morphology ||
                           (properties.has_morphology && properties.morphology == CTC_MORPHOLOGY_MASS);
    return (corrections->has_diameter && corrections->diameter_mm < properties.diameter_mm) ||
           (corrections->has_morphology && sets_morphology && corrections->morphology != properties.morphology) ||
           (corrections->has_segment && other->corrections.has_segment && corrections->segment != properties.segment);
}

static bool are_lesions_compatible(const CtcLesion *a, const CtcLesion *b)
{
    return a->decision == b->decision &&
           ctc_qualifiers_are_compatible(a->corrections.qualifiers, b->corrections.qualifiers) &&
           !is_correction_overruled(a, b) && !is_correction_overruled(b, a);
}

bool ctc_reviews_are_compatible(const CtcReview *a, const CtcReview *b)
{
    for (guint i = 0; i < b->lesions->len; i++) {
        const CtcLesion *match = find_matching_lesion(a, b->lesions->pdata[i]);
        if (match != nullptr && !are_lesions_compatible(match, b->lesions->pdata[i]))
            return false;
    }
    if (a->colonoscopy != nullptr && b->colonoscopy != nullptr &&
        !ctc_colonoscopy_is_equal(a->colonoscopy, b->colonoscopy))
        return false;
    if (!ctc_review_has_report(a) || !ctc_review_has_report(b))
        return true;
    /* Two reports are compatible only if both are unsigned, or if one amends the other. */
    return (a->signatures->len > 0) == (b->signatures->len > 0) &&
           (includes_signatures(a, b) || includes_signatures(b, a)) &&
           ctc_are_report_fields_compatible(&a->fields, &b->fields);
}

static bool is_on_present_series(const CtcReview *review, const CtcObservation *observation)
{
    const CtcTrackedSeries *series = ctc_ownership_find_series(&review->ownership, observation->series_uid);
    return series != nullptr && series->is_present;
}

/* @review owns @lesion, and already tracks the series of @other. */
static void combine_lesions(const CtcReview *review, CtcLesion *lesion, const CtcLesion *other)
{
    if (!are_lesions_compatible(lesion, other)) {
        lesion->decision = CTC_DECISION_NONE;
        lesion->reason = CTC_REJECTION_NONE;
    }
    CtcLesionProperties before = ctc_lesion_get_corrected_properties(lesion);
    ctc_lesion_merge_references(lesion, other);
    for (guint i = 0; i < other->observations->len; i++) {
        const CtcObservation *observation = other->observations->pdata[i];
        CtcObservation *match = find_observation(lesion, observation, g_str_equal(lesion->uid, other->uid));
        if (match == nullptr) {
            g_ptr_array_add(lesion->observations, ctc_observation_copy_without_anchor(observation));
        } else if (!is_on_present_series(review, match) && is_on_present_series(review, observation)) {
            g_free(match->series_uid);
            match->series_uid = g_strdup(observation->series_uid);
        }
    }
    ctc_lesion_merge_corrections(lesion, &before, other);
}

/* A lesion of @review keeps its number, so a copy of @lesion with the same one is numbered again. */
static void add_lesion(CtcReview *review, const CtcLesion *lesion)
{
    CtcLesion *copy = ctc_lesion_copy_without_anchors(lesion);
    if (ctc_review_has_lesion_number(review, copy->number))
        copy->number = 0;
    g_ptr_array_add(review->lesions, copy);
}

void ctc_review_record_reported_signature(CtcReview *review)
{
    g_free(review->ownership.signature_id);
    review->ownership.signature_id = g_strdup(ctc_review_get_latest_signature_id(review));
}

void ctc_review_replace_signatures(CtcReview *review, const CtcReview *source)
{
    g_ptr_array_set_size(review->signatures, 0);
    for (guint i = 0; i < source->signatures->len; i++)
        g_ptr_array_add(review->signatures, ctc_signature_copy(source->signatures->pdata[i]));
    g_clear_pointer(&review->signed_report, ctc_signed_report_free);
    review->signed_report = ctc_signed_report_copy(source->signed_report);
    ctc_review_record_reported_signature(review);
}

/* The combined report is for the series of each review that has its latest signature, or of both if it has none. */
static void combine_reported_series(CtcReview *review, const CtcReview *other, bool takes_signatures)
{
    for (guint i = 0; takes_signatures && i < review->ownership.series->len; i++)
        ((CtcTrackedSeries *)review->ownership.series->pdata[i])->is_reported = false;
    for (guint i = 0; i < other->ownership.series->len; i++) {
        CtcTrackedSeries series = *(const CtcTrackedSeries *)other->ownership.series->pdata[i];
        /* A whole study that /modify has corrected now belongs to the corrected patient. */
        series.is_foreign &= series.is_detachable;
        series.is_reported &= includes_signatures(other, review);
        ctc_ownership_add_series(&review->ownership, &series);
    }
}

void ctc_review_combine_work(CtcReview *review, const CtcReview *other)
{
    bool takes_signatures = includes_signatures(other, review) && !includes_signatures(review, other);
    combine_reported_series(review, other, takes_signatures);
    /* Lesions are matched before any is added, because two lesions of @other may overlap each other. */
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    for (guint i = 0; i < other->lesions->len; i++)
        g_ptr_array_add(matches, find_matching_lesion(review, other->lesions->pdata[i]));
    for (guint i = 0; i < other->lesions->len; i++)
        if (matches->pdata[i] != nullptr)
            combine_lesions(review, matches->pdata[i], other->lesions->pdata[i]);
        else
            add_lesion(review, other->lesions->pdata[i]);
    ctc_annotations_merge_all(review->annotations, other->annotations);
    ctc_audit_trail_merge_events(review->audit_trail, other->audit_trail);
    ctc_colonoscopy_merge_findings(&review->colonoscopy, other->colonoscopy);
    ctc_review_merge_mark_numbers(review, other);
    ctc_report_fields_combine_entries(&review->fields, &other->fields);
    if (takes_signatures)
        ctc_review_replace_signatures(review, other);
    review->marks_revealed |= other->marks_revealed;
}

/* The reader has decided that the report applies to those of its series that are present, for as long as they are. */
static void restrict_to_present_series(CtcOwnership *ownership)
{
    for (guint i = 0; i < ownership->series->len; i++) {
        CtcTrackedSeries *series = ownership->series->pdata[i];
        series->is_detachable = true;
        series->is_reported &= series->is_present;
    }
}

bool ctc_review_resolve_conflict(CtcReview *review, const char *conflict_id, bool combines, GError **error)
{
    GPtrArray *held_reviews = review->ownership.held_reviews;
    for (guint i = 0; i < held_reviews->len; i++) {
        CtcReview *held = held_reviews->pdata[i];
        g_autofree char *id = ctc_review_compute_digest(held);
        if (!ctc_held_review_is_conflict(held) || !g_str_equal(id, conflict_id))
            continue;
        ctc_ownership_set_resolution(&review->ownership, conflict_id, combines, review);
        held->ownership.is_dismissed = true;
        if (!combines)
            return true;
        restrict_to_present_series(&held->ownership);
        ctc_review_combine_work(review, held);
        /* A review whose signatures were not copied stays held, as their record. */
        if (includes_signatures(review, held))
            g_ptr_array_remove_index(held_reviews, i);
        return true;
    }
    return ctc_set_invalid_request_error(error, "Conflict must be the Id of one of the study's Conflicts.");
}
