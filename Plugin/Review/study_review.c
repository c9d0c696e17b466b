#include "Plugin/Review/study_review.h"

#include "Engine/Review/attachment.h"
#include "Engine/Review/prior_study.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Review/move_jobs.h"
#include "Plugin/Review/reconciliation.h"
#include "Plugin/Review/series_list.h"
#include "Plugin/Store/review_store.h"
#include "Plugin/Store/study_events.h"

static void clear_excluded_prior(void *data)
{
    CtcExcludedPrior *excluded = data;
    g_free(excluded->study_id);
    g_free(excluded->study_date);
}

/* A read-only Orthanc refuses the writes, and must still show the review. */
static bool reconcile_if_writable(const char *study_id, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    return ctc_reconcile_review(study_id, &cause) || ctc_error_has_status(cause, CTC_HTTP_FORBIDDEN) ||
           ctc_forward_error(error, &cause);
}

void ctc_study_review_reconcile_series(const CtcStudyReview *study)
{
    g_auto(GStrv) present_uids = ctc_list_ct_series_uids(study->snapshot->inputs->all_series);
    ctc_review_reconcile_series(study->context.review, (const char *const *)present_uids, study->is_move_running);
}

CtcStudyReview *ctc_study_review_open(const char *study_id, GError **error)
{
    if (!reconcile_if_writable(study_id, error))
        return nullptr;
    g_autoptr(CtcStudyReview) study = g_new0(CtcStudyReview, 1);
    study->study_id = g_strdup(study_id);
    study->context.priors = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_prior_study_free);
    study->context.excluded_priors = g_array_new(false, false, sizeof(CtcExcludedPrior));
    g_array_set_clear_func(study->context.excluded_priors, clear_excluded_prior);
    study->context.second_reader = ctc_get_settings()->second_reader;
    study->context.review = ctc_review_store_read(study_id, &study->revision, error);
    if (study->context.review == nullptr)
        return nullptr;
    study->is_move_running =
        !ctc_ownership_is_empty(&study->context.review->ownership) && ctc_has_unfinished_move(study_id);
    study->snapshot = ctc_study_snapshot_read(study_id, error);
    if (study->snapshot == nullptr)
        return nullptr;
    study->context.image_counts = ctc_count_ct_images(study->snapshot->inputs->all_series);
    /* The presence of each series is not stored. */
    ctc_study_review_reconcile_series(study);
    study->context.result = study->snapshot->result;
    const CtcSignature *signature = ctc_review_get_latest_signature(study->context.review);
    study->context.is_signed_sr_absent =
        signature != nullptr && signature->series_uid != nullptr &&
        ctc_study_inputs_find_series(study->snapshot->inputs, signature->series_uid) == nullptr;
    if (study->snapshot->is_stale)
        ctc_study_emit_event(study_id, CTC_STUDY_EVENT_RESULT_STALE);
    return g_steal_pointer(&study);
}

void ctc_study_review_free(CtcStudyReview *study)
{
    g_free(study->study_id);
    g_clear_pointer(&study->context.review, ctc_review_free);
    g_clear_pointer(&study->context.image_counts, g_array_unref);
    g_ptr_array_unref(study->context.priors);
    g_array_unref(study->context.excluded_priors);
    g_clear_pointer(&study->context.wall_keys, g_ptr_array_unref);
    g_clear_pointer(&study->snapshot, ctc_study_snapshot_free);
    g_free(study->revision);
    g_free(study);
}
