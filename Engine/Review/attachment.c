#include "Engine/Review/attachment.h"

#include "Engine/Review/combination.h"
#include "Engine/Review/detachment.h"

static void update_presence(CtcReview *part, const char *const *present_uids)
{
    for (guint i = 0; i < part->ownership.series->len; i++) {
        CtcTrackedSeries *series = part->ownership.series->pdata[i];
        if (series->copy_uid != nullptr && !g_strv_contains(present_uids, series->uid) &&
            g_strv_contains(present_uids, series->copy_uid)) {
            g_autofree char *old_uid = g_strdup(series->uid), *new_uid = g_steal_pointer(&series->copy_uid);
            ctc_review_rename_series(part, old_uid, new_uid);
        }
    }
    for (guint i = 0; i < part->ownership.series->len; i++) {
        CtcTrackedSeries *series = part->ownership.series->pdata[i];
        series->is_present = g_strv_contains(present_uids, series->uid);
    }
}

/* In a study that has exchanged series with another, a series that arrives later is detachable too. */
static void track_present_series(CtcOwnership *ownership, const char *const *present_uids)
{
    bool is_detachable = false;
    for (guint i = 0; i < ownership->series->len; i++)
        is_detachable |= ((const CtcTrackedSeries *)ownership->series->pdata[i])->is_detachable;
    for (const char *const *uid = present_uids; *uid != nullptr && ownership->series->len > 0; uid++)
        if (ctc_ownership_find_series(ownership, *uid) == nullptr)
            ctc_ownership_add_series(
                ownership,
                &(CtcTrackedSeries){.uid = (char *)*uid, .is_detachable = is_detachable, .is_present = true});
}

/* A report is written for the series that are present when it is begun, and whenever it is signed. */
static void update_reported_series(CtcReview *part)
{
    CtcOwnership *ownership = &part->ownership;
    bool is_newly_signed = g_strcmp0(ctc_review_get_latest_signature_id(part), ownership->signature_id) != 0;
    bool has_report = ctc_review_has_study_level_work(part), has_reported_series = false;
    for (guint i = 0; i < ownership->series->len; i++)
        has_reported_series |= ((const CtcTrackedSeries *)ownership->series->pdata[i])->is_reported;
    for (guint i = 0; i < ownership->series->len; i++) {
        CtcTrackedSeries *series = ownership->series->pdata[i];
        series->is_reported |= series->is_present && (is_newly_signed || !has_reported_series);
        series->is_reported &= has_report;
    }
    if (is_newly_signed && !ctc_ownership_is_empty(ownership)) {
        ctc_review_record_reported_signature(part);
        ctc_ownership_clear_resolutions(ownership);
    }
}

/* Returns whether @held tracks the series @uid, or another one that had the same review when it moved. */
static bool is_from_same_source(CtcReview *review, const char *uid, const CtcReview *held)
{
    for (guint i = 0; i < ctc_review_count_parts(review); i++) {
        const CtcTrackedSeries *series = ctc_ownership_find_series(&ctc_review_get_part(review, i)->ownership, uid);
        for (guint j = 0; series != nullptr && j < held->ownership.series->len; j++) {
            const CtcTrackedSeries *other = held->ownership.series->pdata[j];
            if (other == series ||
                (series->source_digest != nullptr && g_strcmp0(other->source_digest, series->source_digest) == 0))
                return true;
        }
    }
    return false;
}

static bool has_all_series(const CtcReview *held)
{
    for (guint i = 0; i < held->ownership.series->len; i++)
        if (!((const CtcTrackedSeries *)held->ownership.series->pdata[i])->is_present)
            return false;
    return true;
}

/* Work from another patient attaches only to a study that has no other images, which is then the corrected study.
 * Images that are gone count too: they may return, and a study that is sent again arrives one series at a time. */
static bool can_attach_foreign_review(CtcReview *review, const CtcReview *held, const char *const *present_uids)
{
    for (const char *const *uid = present_uids; *uid != nullptr; uid++)
        if (!is_from_same_source(review, *uid, held))
            return false;
    for (guint i = 0; i < review->ownership.series->len; i++)
        if (!is_from_same_source(review, ((const CtcTrackedSeries *)review->ownership.series->pdata[i])->uid, held))
            return false;
    return has_all_series(held);
}

/* Returns whether it attached a held review. */
static bool attach_next_review(CtcReview *review, const char *const *present_uids)
{
    GPtrArray *held_reviews = review->ownership.held_reviews;
    for (guint i = 0; i < held_reviews->len; i++) {
        const CtcReview *held = held_reviews->pdata[i];
        if (!ctc_held_review_is_conflict(held) || !ctc_reviews_are_compatible(review, held) ||
            (ctc_held_review_is_foreign(held) && !can_attach_foreign_review(review, held, present_uids)))
            continue;
        ctc_review_combine_work(review, held);
        g_ptr_array_remove_index(held_reviews, i);
        return true;
    }
    return false;
}

/* The review goes on tracking a series that is gone, which is then still detachable if it returns. */
static void detach_shown_work(CtcReview *review)
{
    GPtrArray *fragments = ctc_review_detach_absent_work(review);
    if (fragments->len > 0 && !ctc_review_has_work(review)) {
        review->serial = 0;
        review->marks_revealed = false;
    }
    g_ptr_array_extend_and_steal(review->ownership.held_reviews, fragments);
}

/* Leaves only the work on present series in the held review @index, so that no other is attached or shown as a
 * conflict. The rest becomes other held reviews. */
static void split_held_review(CtcReview *review, guint index)
{
    GPtrArray *held_reviews = review->ownership.held_reviews;
    CtcReview *held = held_reviews->pdata[index];
    GPtrArray *fragments = ctc_review_detach_absent_work(held);
    ctc_review_remove_gone_series(held);
    if (fragments->len > 0 && !ctc_review_has_work(held)) {
        for (guint i = 0; i < held->ownership.series->len; i++)
            ctc_ownership_add_series(&review->ownership, held->ownership.series->pdata[i]);
        held_reviews->pdata[index] = g_ptr_array_steal_index(fragments, fragments->len - 1);
        ctc_review_free(held);
    }
    g_ptr_array_extend_and_steal(held_reviews, fragments);
}

/* Returns the source_digest of the series of @held if it is a conflict whose series are all present, or nullptr. */
static const char *get_complete_source(const CtcReview *held)
{
    const GPtrArray *all_series = held->ownership.series;
    return all_series->len > 0 && ctc_held_review_is_conflict(held) && has_all_series(held)
               ? ((const CtcTrackedSeries *)all_series->pdata[0])->source_digest
               : nullptr;
}

/* The parts of one review whose series have arrived one by one are attached, or resolved, together. */
static void rejoin_held_reviews(GPtrArray *held_reviews)
{
    for (guint i = 0; i < held_reviews->len; i++)
        for (guint j = i + 1; j < held_reviews->len; j++) {
            CtcReview *held = held_reviews->pdata[i];
            const CtcReview *other = held_reviews->pdata[j];
            const char *source = get_complete_source(held);
            if (source == nullptr || g_strcmp0(source, get_complete_source(other)) != 0 ||
                !ctc_reviews_are_compatible(held, other))
                continue;
            ctc_review_combine_work(held, other);
            g_ptr_array_remove_index(held_reviews, j--);
        }
}

void ctc_review_reconcile_series(CtcReview *review, const char *const *present_uids, bool is_move_running)
{
    for (guint i = 0; i < ctc_review_count_parts(review); i++)
        update_presence(ctc_review_get_part(review, i), present_uids);
    track_present_series(&review->ownership, present_uids);
    for (guint i = 0; i < ctc_review_count_parts(review); i++)
        update_reported_series(ctc_review_get_part(review, i));
    detach_shown_work(review);
    if (is_move_running)
        return;
    for (guint i = 0; i < review->ownership.held_reviews->len; i++)
        if (ctc_held_review_is_conflict(review->ownership.held_reviews->pdata[i]))
            split_held_review(review, i);
    rejoin_held_reviews(review->ownership.held_reviews);
    while (attach_next_review(review, present_uids))
        track_present_series(&review->ownership, present_uids);
}
