#include "Plugin/Review/transfer.h"

#include "Engine/Review/series_move.h"
#include "Plugin/Review/move_jobs.h"
#include "Plugin/Review/patient.h"
#include "Plugin/Review/reconciliation.h"
#include "Plugin/Review/report_dispatch.h"
#include "Plugin/Review/series_list.h"
#include "Plugin/Store/review_store.h"

typedef struct {
    CtcSeriesMove move;
    CtcReview *source_review;
} Transfer;

static bool record_copy(CtcReview **review, void *data, GError **)
{
    const CtcSeriesMove *move = data;
    ctc_review_record_series_copy(*review, move->old_uid, move->new_uid);
    return true;
}

static bool record_departure(CtcReview **review, void *data, GError **)
{
    ctc_review_record_departure(*review, data);
    return true;
}

static bool record_arrival(CtcReview **review, void *data, GError **)
{
    const Transfer *transfer = data;
    ctc_review_record_arrival(*review, transfer->source_review, &transfer->move);
    return true;
}

/* Completes @transfer, whose move has only its UIDs and is_modification set, and stores it in both reviews. */
static bool store_transfer(Transfer transfer, const char *source_id, const char *target_id, GError **error)
{
    g_autoptr(GPtrArray) target_series = ctc_orthanc_list_series(target_id, error);
    bool is_same_patient = false;
    if (target_series == nullptr || !ctc_compare_study_patients(source_id, target_id, &is_same_patient, error))
        return false;
    g_auto(GStrv) target_uids = ctc_list_ct_series_uids(target_series);
    transfer.move.target_uids = (const char *const *)target_uids;
    transfer.move.is_other_patient = !is_same_patient;
    return ctc_record_move_jobs(target_id, error) &&
           ctc_review_store_update(target_id, record_arrival, &transfer, error) &&
           ctc_review_store_update(source_id, record_departure, &transfer.move, error) &&
           ctc_record_report_origin(source_id, transfer.source_review, target_id, error) &&
           ctc_reconcile_review(target_id, error);
}

bool ctc_transfer_review(const CtcOrthancSeries *source, const CtcOrthancSeries *target, bool is_modification,
                         GError **error)
{
    CtcSeriesMove move = {.old_uid = source->uid, .new_uid = target->uid, .is_modification = is_modification};
    /* The observations keep referring to the source series. If that is deleted, their checksum matches the copy. */
    if (g_str_equal(source->study_id, target->study_id))
        return ctc_review_store_update(target->study_id, record_copy, &move, error);
    g_autoptr(GPtrArray) source_series = ctc_orthanc_list_series(source->study_id, error);
    if (source_series == nullptr || !ctc_reconcile_review(source->study_id, error))
        return false;
    g_autoptr(CtcReview) review = ctc_review_store_read(source->study_id, nullptr, error);
    if (review == nullptr)
        return false;
    if (is_modification && review->serial == 0 && ctc_ownership_is_empty(&review->ownership))
        return true;
    g_auto(GStrv) source_uids = ctc_list_ct_series_uids(source_series);
    move.source_uids = (const char *const *)source_uids;
    /* The review of a study without CT series follows any series. */
    bool carries_review = ctc_orthanc_series_is_ct(source) || source_uids[0] == nullptr;
    return !carries_review || store_transfer((Transfer){move, review}, source->study_id, target->study_id, error);
}
