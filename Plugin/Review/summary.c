#include "Plugin/Review/summary.h"

#include "Engine/Review/changes.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Review/signature_import.h"
#include "Plugin/Review/study_review.h"
#include "Plugin/Store/review_store.h"

/* result may be nullptr, as for ctc_summarize_findings(). */
static CtcReviewSummary summarize_review(const CtcReview *review, bool has_changed, const CtcStudyResult *result)
{
    const CtcSignature *signature = ctc_review_get_latest_signature(review);
    bool is_signed = signature != nullptr && review->signed_report != nullptr;
    return (CtcReviewSummary){
        .state = ctc_review_get_state(review, has_changed),
        .category = signature != nullptr && !ctc_review_has_conflict(review) ? signature->category : CTC_CATEGORY_NONE,
        .marks_hidden = ctc_review_hides_marks(review, ctc_get_settings()->second_reader),
        .has_findings = review->lesions->len > 0,
        .findings = ctc_summarize_findings(review, result),
        .counts = is_signed ? ctc_review_compute_quality_counts(review) : (CtcQualityCounts){},
        .reader = is_signed ? g_intern_string(ctc_review_get_reader(review)) : nullptr,
    };
}

static CtcReviewSummary summarize_unreadable_review(void)
{
    return (CtcReviewSummary){.state = CTC_REVIEW_STATE_UNREADABLE,
                              .category = CTC_CATEGORY_NONE,
                              .marks_hidden = ctc_get_settings()->second_reader};
}

CtcReviewSummary ctc_review_read_summary(const char *study_id, CtcStatus status, const char *result_id)
{
    g_autoptr(CtcReview) review = ctc_review_store_read(study_id, nullptr, nullptr);
    if (review == nullptr)
        return summarize_unreadable_review();
    bool has_changed = true;
    CtcChangeCacheKey key = {review->serial, status, result_id};
    bool needs_update = review->signatures->len > 0 && !ctc_change_cache_read_entry(study_id, key, &has_changed);
    CtcReviewSummary summary = summarize_review(review, has_changed, nullptr);
    /* Only an unchanged signature guarantees that the result has no undecided mark. */
    summary.needs_update =
        needs_update || (summary.has_findings && has_changed) || ctc_ownership_depends_on_presence(&review->ownership);
    /* An SR that arrived before its images is imported now. */
    summary.needs_update = summary.needs_update || (review->signatures->len == 0 && status != CTC_STATUS_SKIPPED &&
                                                    ctc_study_has_signed_sr(study_id));
    return summary;
}

static bool is_comparison_cached(const char *study_id, CtcChangeCacheKey key, bool has_changed)
{
    bool cached_value = false;
    return ctc_change_cache_read_entry(study_id, key, &cached_value) && cached_value == has_changed;
}

CtcReviewSummary ctc_review_update_summary(const char *study_id, CtcStatus status, const char *result_id)
{
    g_autoptr(CtcStudyReview) study = ctc_study_review_open(study_id, nullptr);
    if (study == nullptr)
        return summarize_unreadable_review();
    const CtcReview *review = study->context.review;
    bool has_changed = ctc_has_changes(ctc_find_changes_since_signing(&study->context));
    CtcChangeCacheKey key = {review->serial, status, result_id};
    /* The comparison is incomplete during an analysis, and does not apply to @status if that has changed since. */
    if (review->signatures->len > 0 && !ctc_is_analysis_pending(&study->context) && study->snapshot->status == status &&
        !is_comparison_cached(study_id, key, has_changed))
        ctc_change_cache_write_entry(study_id, key, has_changed);
    return summarize_review(review, has_changed, study->context.result);
}
