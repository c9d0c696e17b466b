#include "Engine/Review/series_move.h"

#include "Engine/Review/combination.h"

/* Makes @review track each of @uids but @excluded_uid. Work that precedes any tracking was done for all of them. */
static void track_series(CtcReview *review, const char *const *uids, const char *excluded_uid)
{
    bool is_reported = review->ownership.series->len == 0 && ctc_review_has_work(review);
    for (const char *const *uid = uids; *uid != nullptr; uid++)
        if (g_strcmp0(*uid, excluded_uid) != 0)
            ctc_ownership_add_series(&review->ownership,
                                     &(CtcTrackedSeries){.uid = (char *)*uid, .is_reported = is_reported});
    ctc_review_record_reported_signature(review);
}

/* Once a study has exchanged series with another, its identity no longer implies whose images remain. */
static void make_series_detachable(CtcOwnership *ownership, const char *const *present_uids)
{
    for (guint i = 0; i < ownership->series->len; i++) {
        CtcTrackedSeries *series = ownership->series->pdata[i];
        series->is_detachable |= g_strv_contains(present_uids, series->uid);
    }
}

/* Removes the series that were deleted while they were not detachable. Their lesions stay, without images. */
static void remove_deleted_series(CtcOwnership *ownership, const char *const *present_uids)
{
    for (guint i = ownership->series->len; i > 0; i--) {
        const CtcTrackedSeries *series = ownership->series->pdata[i - 1];
        if (!series->is_detachable && !g_strv_contains(present_uids, series->uid))
            g_ptr_array_remove_index(ownership->series, i - 1);
    }
}

void ctc_review_record_departure(CtcReview *source, const CtcSeriesMove *move)
{
    if (move->is_modification && !move->is_other_patient)
        return;
    ctc_ownership_clear_resolutions(&source->ownership);
    remove_deleted_series(&source->ownership, move->source_uids);
    track_series(source, move->source_uids, nullptr);
    make_series_detachable(&source->ownership, move->source_uids);
    g_autofree char *digest = ctc_review_compute_digest(source);
    for (guint i = 0; i < source->ownership.series->len; i++) {
        CtcTrackedSeries *series = source->ownership.series->pdata[i];
        if (series->source_digest == nullptr && !series->is_foreign)
            series->source_digest = g_strdup(digest);
        series->is_foreign |= move->is_other_patient && g_str_equal(series->uid, move->old_uid);
    }
}

static bool has_arrived_series(CtcReview *target, const char *uid, const char *source_digest)
{
    for (guint i = 0; i < ctc_review_count_parts(target); i++) {
        const CtcTrackedSeries *series = ctc_ownership_find_series(&ctc_review_get_part(target, i)->ownership, uid);
        if (series != nullptr && g_strcmp0(series->source_digest, source_digest) == 0)
            return true;
    }
    return false;
}

static CtcReview *copy_arriving_review(const CtcReview *part, const char *digest, const CtcSeriesMove *move)
{
    CtcReview *copy = ctc_review_copy(part);
    CtcOwnership *ownership = &copy->ownership;
    g_ptr_array_set_size(ownership->held_reviews, 0);
    ctc_ownership_clear_resolutions(ownership);
    bool has_reported_series = false;
    for (guint i = 0; i < ownership->series->len; i++)
        has_reported_series |= ((const CtcTrackedSeries *)ownership->series->pdata[i])->is_reported;
    for (guint i = 0; i < ownership->series->len; i++) {
        CtcTrackedSeries *series = ownership->series->pdata[i];
        g_free(series->source_digest);
        series->source_digest = g_strdup(digest);
        series->is_detachable |= !move->is_modification;
        series->is_foreign |= move->is_other_patient;
        series->is_reported |= !has_reported_series;
    }
    ctc_review_rename_series(copy, move->old_uid, move->new_uid);
    return copy;
}

/* The first series to arrive brings a copy of @part, and each further one is renamed in that copy. */
static void transfer_part(CtcReview *target, const CtcReview *part, bool is_held, const CtcSeriesMove *move)
{
    bool is_affected =
        part->ownership.series->len == 0 || ctc_ownership_find_series(&part->ownership, move->old_uid) != nullptr;
    g_autofree char *digest = ctc_review_compute_digest(part);
    bool has_content = ctc_review_has_work(part) || (move->is_modification && part->audit_trail->len > 0);
    if (!is_affected || !has_content || has_arrived_series(target, move->new_uid, digest))
        return;
    if (has_arrived_series(target, move->old_uid, digest)) {
        for (guint i = 0; i < ctc_review_count_parts(target); i++)
            ctc_review_rename_series(ctc_review_get_part(target, i), move->old_uid, move->new_uid);
        return;
    }
    /* Held reviews attach in order, and the review that the source showed precedes those that conflicted with it. */
    g_ptr_array_insert(target->ownership.held_reviews, is_held ? -1 : 0, copy_arriving_review(part, digest, move));
}

/* The corrected study has the history of its source, even if nobody has worked on it yet: a series that is detachable
 * remains so, and one that is gone is still known. */
static void track_modified_series(CtcReview *target, const CtcReview *source, const CtcSeriesMove *move)
{
    for (guint i = 0; i < source->ownership.series->len; i++) {
        const CtcTrackedSeries *series = source->ownership.series->pdata[i];
        bool is_copied = g_str_equal(series->uid, move->old_uid);
        CtcTrackedSeries copy = {.uid = is_copied ? (char *)move->new_uid : series->uid,
                                 .is_detachable = true,
                                 .is_foreign = series->is_foreign};
        if (series->is_detachable && (is_copied || !g_strv_contains(move->source_uids, series->uid)))
            ctc_ownership_add_series(&target->ownership, &copy);
    }
}

void ctc_review_record_arrival(CtcReview *target, const CtcReview *source, const CtcSeriesMove *move)
{
    g_autoptr(CtcReview) tracked_source = ctc_review_copy(source);
    remove_deleted_series(&tracked_source->ownership, move->source_uids);
    track_series(tracked_source, move->source_uids, nullptr);
    for (guint i = 0; i < ctc_review_count_parts(tracked_source); i++)
        transfer_part(target, ctc_review_get_part(tracked_source, i), i > 0, move);
    ctc_ownership_clear_resolutions(&target->ownership);
    if (move->is_modification) {
        track_modified_series(target, source, move);
        return;
    }
    /* This also applies to a target that nobody has read yet, so that later work on the series leaves with it. */
    remove_deleted_series(&target->ownership, move->target_uids);
    track_series(target, move->target_uids, move->new_uid);
    ctc_ownership_add_series(&target->ownership,
                             &(CtcTrackedSeries){.uid = (char *)move->new_uid, .is_foreign = move->is_other_patient});
    make_series_detachable(&target->ownership, move->target_uids);
}

void ctc_review_record_series_copy(CtcReview *review, const char *uid, const char *copy_uid)
{
    for (guint i = 0; i < ctc_review_count_parts(review); i++) {
        CtcTrackedSeries *series = ctc_ownership_find_series(&ctc_review_get_part(review, i)->ownership, uid);
        if (series == nullptr || g_str_equal(uid, copy_uid))
            continue;
        g_free(series->copy_uid);
        series->copy_uid = g_strdup(copy_uid);
    }
}
