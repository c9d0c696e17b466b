#include "Engine/Review/signed_lesions.h"

#include "Engine/Review/anchoring.h"

static bool has_same_location(const CtcLesion *stored, const CtcLesion *signed_lesion)
{
    if (signed_lesion->observations->len == 0)
        return stored->observations->len == 0;
    const CtcObservation *expected = signed_lesion->observations->pdata[0];
    for (guint i = 0; i < stored->observations->len; i++) {
        const CtcObservation *observation = stored->observations->pdata[i];
        if (observation->position == expected->position &&
            ctc_is_same_lesion(&observation->measurement, &expected->measurement))
            return true;
    }
    return false;
}

/* A report of version 0.1.0 has no uids. Returns the uid of the lesion of @review that is at the location of
 * @signed_lesion and not yet in @restored, preferably an accepted one with equal values; or nullptr. */
static const char *infer_uid(const CtcReview *review, const CtcReview *restored, const CtcLesion *signed_lesion)
{
    CtcLesionProperties expected = ctc_lesion_get_corrected_properties(signed_lesion);
    const char *uid = nullptr;
    for (guint i = 0; i < review->lesions->len; i++) {
        const CtcLesion *stored = review->lesions->pdata[i];
        if (!has_same_location(stored, signed_lesion) || ctc_review_find_lesion(restored, stored->uid) != nullptr)
            continue;
        CtcLesionProperties actual = ctc_lesion_get_corrected_properties(stored);
        if (stored->decision == CTC_DECISION_ACCEPTED &&
            !ctc_has_corrections(ctc_derive_corrections(&actual, &expected)))
            return stored->uid;
        if (uid == nullptr)
            uid = stored->uid;
    }
    return uid;
}

static CtcLesion *convert_reported_lesion(const CtcReportedLesion *reported)
{
    CtcLesion *lesion = ctc_lesion_new();
    lesion->uid = g_strdup(reported->uid);
    lesion->decision = CTC_DECISION_ACCEPTED;
    /* Version 0.1.0, whose reports have no uids, had no stable numbers. */
    lesion->number = reported->uid != nullptr ? ctc_reported_lesion_get_number(reported) : 0;
    for (guint i = 0; i < reported->observations->len; i++) {
        const CtcReportedObservation *element = reported->observations->pdata[i];
        g_ptr_array_add(lesion->observations, ctc_observation_copy_without_anchor(element->observation));
    }
    CtcLesionProperties measured = ctc_lesion_get_measured_properties(lesion);
    CtcLesionProperties expected = {
        .diameter_mm = reported->diameter_mm,
        .has_morphology = reported->has_morphology,
        .morphology = reported->morphology,
        .segment = reported->segment,
    };
    lesion->corrections = ctc_derive_corrections(&measured, &expected);
    lesion->corrections.qualifiers = reported->qualifiers;
    return lesion;
}

CtcReview *ctc_review_restore_signed_lesions(const CtcReview *review)
{
    CtcReview *restored = ctc_review_new();
    for (guint i = 0; i < review->signed_report->lesions->len; i++) {
        CtcLesion *lesion = convert_reported_lesion(review->signed_report->lesions->pdata[i]);
        if (lesion->uid == nullptr)
            lesion->uid = g_strdup(infer_uid(review, restored, lesion));
        if (lesion->uid == nullptr)
            lesion->uid = g_strdup_printf("%s-%u", ctc_review_get_latest_signature(review)->id, i);
        const CtcLesion *stored = ctc_review_find_lesion(review, lesion->uid);
        if (stored != nullptr)
            ctc_lesion_merge_references(lesion, stored);
        g_ptr_array_add(restored->lesions, lesion);
    }
    return restored;
}
