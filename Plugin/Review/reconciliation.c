#include "Plugin/Review/reconciliation.h"

#include "Engine/Review/attachment.h"
#include "Plugin/Orthanc/resources.h"
#include "Plugin/Review/backup.h"
#include "Plugin/Review/move_jobs.h"
#include "Plugin/Review/series_list.h"
#include "Plugin/Review/signature_import.h"
#include "Plugin/Store/review_store.h"

typedef struct {
    const char *study_id;
    GPtrArray *all_series; /* the latest listing */
} Reconciliation;

/* The series are listed last, so that none seems absent whose arrival the review records or whose job has ended. */
static bool reconcile_review(CtcReview **review, void *data, GError **error)
{
    Reconciliation *reconciliation = data;
    const char *study_id = reconciliation->study_id;
    bool is_move_running = !ctc_ownership_is_empty(&(*review)->ownership) && ctc_has_unfinished_move(study_id);
    g_clear_pointer(&reconciliation->all_series, g_ptr_array_unref);
    const GPtrArray *all_series = reconciliation->all_series = ctc_orthanc_list_series(study_id, error);
    g_autofree char *old_signature_id = g_strdup(ctc_review_get_latest_signature_id(*review));
    if (all_series == nullptr || !ctc_import_signatures(*review, study_id, all_series, error))
        return false;
    g_auto(GStrv) present_uids = ctc_list_ct_series_uids(all_series);
    ctc_review_reconcile_series(*review, (const char *const *)present_uids, is_move_running);
    return g_strcmp0(old_signature_id, ctc_review_get_latest_signature_id(*review)) == 0 ||
           ctc_remove_signature_caches(study_id, error);
}

bool ctc_reconcile_review(const char *study_id, GError **error)
{
    if (!ctc_restore_absent_review(study_id, error))
        return false;
    Reconciliation reconciliation = {study_id, nullptr};
    bool is_reconciled = ctc_review_store_update(study_id, reconcile_review, &reconciliation, error);
    g_autoptr(GPtrArray) all_series = reconciliation.all_series;
    ctc_back_up_review(study_id, all_series);
    return is_reconciled;
}
