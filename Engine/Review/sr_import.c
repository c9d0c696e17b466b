#include "Engine/Review/sr_import.h"

#include "Engine/Review/anchoring.h"
#include "Engine/Review/combination.h"
#include "Engine/Review/digests_json.h"
#include "Engine/Review/signing.h"

/* A signature has one digest for all of its series, so each subset is tried, in a study with up to this many. */
constexpr guint MAX_SUBSET_SERIES_COUNT = 12;

static bool has_signed_image_counts(const GArray *image_counts, const CtcSignature *signature)
{
    char digest[CTC_DIGEST_SIZE];
    ctc_compute_image_counts_digest(image_counts, digest);
    return g_str_equal(digest, signature->digests.image_counts);
}

bool ctc_has_signed_identifiers(const CtcReview *embedded, const CtcSignedScope *scope, const GArray *image_counts)
{
    if (embedded->scope != nullptr)
        return ctc_signed_scope_contains(scope, embedded->scope);
    /* An SR of version 0.1.0 names only the series of its lesions. */
    g_autoptr(CtcSignedScope) observed = ctc_signed_scope_new(scope->study_id);
    for (guint i = 0; i < embedded->lesions->len; i++) {
        const GPtrArray *observations = ((const CtcLesion *)embedded->lesions->pdata[i])->observations;
        for (guint j = 0; j < observations->len; j++)
            ctc_signed_scope_add_series(observed, ((const CtcObservation *)observations->pdata[j])->series_uid, 1);
    }
    return observed->series->len > 0 && ctc_signed_scope_contains(scope, observed) &&
           has_signed_image_counts(image_counts, ctc_review_get_latest_signature(embedded));
}

/* Returns the part of @review whose history @embedded continues, or nullptr. */
static CtcReview *find_continued_part(CtcReview *review, const CtcReview *embedded)
{
    for (guint i = 0; i < ctc_review_count_parts(review); i++)
        if (ctc_reviews_share_signature(ctc_review_get_part(review, i), embedded))
            return ctc_review_get_part(review, i);
    return nullptr;
}

static CtcReview *add_held_review(CtcReview *review)
{
    CtcReview *held = ctc_review_new();
    g_ptr_array_add(review->ownership.held_reviews, held);
    return held;
}

void ctc_review_import_own_sr(CtcReview *review, const CtcReview *embedded)
{
    CtcReview *part = find_continued_part(review, embedded);
    if (part == nullptr)
        part = review->signatures->len == 0 ? review : add_held_review(review);
    ctc_review_import_signature(part, embedded);
}

static bool has_signed_pixels(const GPtrArray *all_series, const CtcSignature *signature)
{
    char digest[CTC_DIGEST_SIZE];
    ctc_compute_pixels_digest(all_series, digest);
    return all_series->len > 0 && g_str_equal(digest, signature->digests.pixels);
}

/* Returns a new array of the CtcSeriesResult of @result that @signature was made for, or nullptr if one is absent. */
static GPtrArray *find_signed_series(const CtcSignature *signature, const CtcStudyResult *result)
{
    g_autoptr(GPtrArray) analyzed = g_ptr_array_new();
    for (guint i = 0; i < result->series->len; i++)
        if (ctc_study_result_get_series(result, i)->status == CTC_STATUS_ANALYZED)
            g_ptr_array_add(analyzed, ctc_study_result_get_series(result, i));
    if (has_signed_pixels(analyzed, signature))
        return g_steal_pointer(&analyzed);
    for (guint mask = 1; analyzed->len <= MAX_SUBSET_SERIES_COUNT && mask < 1U << analyzed->len; mask++) {
        g_autoptr(GPtrArray) subset = g_ptr_array_new();
        for (guint i = 0; i < analyzed->len; i++)
            if ((mask >> i & 1) != 0)
                g_ptr_array_add(subset, analyzed->pdata[i]);
        if (has_signed_pixels(subset, signature))
            return g_steal_pointer(&subset);
    }
    return nullptr;
}

/* @series_index may be -1. */
static void adopt_series_uid(CtcReview *review, const char *uid, int series_index, const CtcStudyResult *result)
{
    g_autofree char *old_uid = g_strdup(uid);
    if (series_index >= 0)
        ctc_review_rename_series(review, old_uid, ctc_study_result_get_series(result, series_index)->series_uid);
}

static void update_series_uids(CtcReview *review, const CtcStudyResult *result)
{
    for (guint i = 0; i < review->annotations->len; i++) {
        const CtcAnnotation *annotation = review->annotations->pdata[i];
        adopt_series_uid(review, annotation->series_uid, ctc_annotation_find_series(annotation, result), result);
    }
    for (guint i = 0; i < review->lesions->len; i++) {
        const CtcLesion *lesion = review->lesions->pdata[i];
        for (guint j = 0; j < lesion->observations->len; j++) {
            const CtcObservation *observation = lesion->observations->pdata[j];
            adopt_series_uid(review, observation->series_uid, ctc_observation_find_series(observation, result), result);
        }
    }
}

void ctc_review_import_moved_sr(CtcReview *review, CtcReview *embedded, const CtcStudyResult *result,
                                const GArray *image_counts)
{
    const CtcSignature *signature = ctc_review_get_latest_signature(embedded);
    g_autoptr(GPtrArray) signed_series = find_signed_series(signature, result);
    if (signed_series == nullptr)
        return;
    update_series_uids(embedded, result);
    bool is_whole_study =
        has_signed_pixels(result->series, signature) && has_signed_image_counts(image_counts, signature);
    if (is_whole_study || find_continued_part(review, embedded) != nullptr) {
        ctc_review_import_own_sr(review, embedded);
        return;
    }
    CtcReview *held = add_held_review(review);
    for (guint i = 0; i < signed_series->len; i++) {
        const CtcSeriesResult *series = signed_series->pdata[i];
        ctc_ownership_add_series(&held->ownership, &(CtcTrackedSeries){.uid = series->series_uid,
                                                                       .is_detachable = true,
                                                                       .is_foreign = true,
                                                                       .is_reported = true});
    }
    ctc_review_import_signature(held, embedded);
}
