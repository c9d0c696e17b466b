#include "Engine/Review/ownership.h"

#include "Engine/Review/review.h"

static void free_series(void *data)
{
    CtcTrackedSeries *series = data;
    g_free(series->uid);
    g_free(series->copy_uid);
    g_free(series->source_digest);
    g_free(series);
}

CtcOwnership ctc_make_ownership(void)
{
    return (CtcOwnership){
        .series = g_ptr_array_new_with_free_func(free_series),
        .held_reviews = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_review_free),
    };
}

CtcOwnership ctc_ownership_copy(const CtcOwnership *ownership)
{
    CtcOwnership copy = ctc_make_ownership();
    for (guint i = 0; i < ownership->series->len; i++)
        ctc_ownership_add_series(&copy, ownership->series->pdata[i]);
    for (guint i = 0; i < ownership->held_reviews->len; i++)
        g_ptr_array_add(copy.held_reviews, ctc_review_copy(ownership->held_reviews->pdata[i]));
    const CtcResolution *resolution = ownership->last_resolution;
    if (resolution != nullptr)
        ctc_ownership_set_resolution(&copy, resolution->conflict_id, resolution->combines, resolution->before);
    copy.signature_id = g_strdup(ownership->signature_id);
    copy.is_dismissed = ownership->is_dismissed;
    return copy;
}

void ctc_ownership_clear(CtcOwnership *ownership)
{
    g_ptr_array_unref(ownership->series);
    g_ptr_array_unref(ownership->held_reviews);
    ctc_ownership_clear_resolutions(ownership);
    g_free(ownership->signature_id);
}

void ctc_ownership_reset(CtcOwnership *ownership)
{
    ctc_ownership_clear(ownership);
    *ownership = ctc_make_ownership();
}

bool ctc_ownership_is_empty(const CtcOwnership *ownership)
{
    return ownership->series->len == 0 && ownership->held_reviews->len == 0 && ownership->last_resolution == nullptr &&
           !ownership->is_dismissed;
}

bool ctc_ownership_depends_on_presence(const CtcOwnership *ownership)
{
    for (guint i = 0; i < ownership->series->len; i++)
        if (((const CtcTrackedSeries *)ownership->series->pdata[i])->is_detachable)
            return true;
    return ownership->held_reviews->len > 0;
}

CtcTrackedSeries *ctc_ownership_find_series(const CtcOwnership *ownership, const char *uid)
{
    for (guint i = 0; i < ownership->series->len; i++) {
        CtcTrackedSeries *series = ownership->series->pdata[i];
        if (g_str_equal(series->uid, uid))
            return series;
    }
    return nullptr;
}

CtcTrackedSeries *ctc_ownership_add_series(CtcOwnership *ownership, const CtcTrackedSeries *series)
{
    CtcTrackedSeries *owned = ctc_ownership_find_series(ownership, series->uid);
    if (owned == nullptr) {
        owned = g_new0(CtcTrackedSeries, 1);
        owned->uid = g_strdup(series->uid);
        g_ptr_array_add(ownership->series, owned);
    }
    if (owned->copy_uid == nullptr)
        owned->copy_uid = g_strdup(series->copy_uid);
    if (owned->source_digest == nullptr)
        owned->source_digest = g_strdup(series->source_digest);
    owned->is_detachable |= series->is_detachable;
    owned->is_foreign |= series->is_foreign;
    owned->is_reported |= series->is_reported;
    owned->is_present |= series->is_present;
    return owned;
}

void ctc_ownership_rename_series(CtcOwnership *ownership, const char *old_uid, const char *new_uid)
{
    CtcTrackedSeries *series = ctc_ownership_find_series(ownership, old_uid);
    if (series == nullptr)
        return;
    g_free(series->uid);
    series->uid = g_strdup(new_uid);
    for (guint i = ownership->series->len; i-- > 0;) {
        const CtcTrackedSeries *duplicate = ownership->series->pdata[i];
        if (g_str_equal(duplicate->uid, new_uid) && ctc_ownership_add_series(ownership, duplicate) != duplicate)
            g_ptr_array_remove_index(ownership->series, i);
    }
}

void ctc_ownership_set_resolution(CtcOwnership *ownership, const char *conflict_id, bool combines,
                                  const CtcReview *before)
{
    CtcResolution *resolution = g_new(CtcResolution, 1);
    *resolution = (CtcResolution){g_strdup(conflict_id), combines, ctc_review_copy(before)};
    ctc_ownership_clear_resolutions(ownership);
    ownership->last_resolution = resolution;
}

void ctc_ownership_clear_resolutions(CtcOwnership *ownership)
{
    g_autofree CtcResolution *resolution = g_steal_pointer(&ownership->last_resolution);
    if (resolution == nullptr)
        return;
    g_free(resolution->conflict_id);
    ctc_review_free(resolution->before);
}

int ctc_ownership_count_resolutions(const CtcOwnership *ownership)
{
    int count = 0;
    for (; ownership->last_resolution != nullptr; ownership = &ownership->last_resolution->before->ownership)
        count++;
    return count;
}

guint ctc_review_count_parts(const CtcReview *review)
{
    return review->ownership.held_reviews->len + 1;
}

CtcReview *ctc_review_get_part(CtcReview *review, guint index)
{
    return index == 0 ? review : review->ownership.held_reviews->pdata[index - 1];
}

/* A review without tracked series belongs to the whole study. */
bool ctc_held_review_is_conflict(const CtcReview *held)
{
    const GPtrArray *all_series = held->ownership.series;
    bool is_present = all_series->len == 0;
    for (guint i = 0; i < all_series->len; i++)
        is_present |= ((const CtcTrackedSeries *)all_series->pdata[i])->is_present;
    return is_present && !held->ownership.is_dismissed;
}

bool ctc_held_review_is_foreign(const CtcReview *held)
{
    for (guint i = 0; i < held->ownership.series->len; i++)
        if (((const CtcTrackedSeries *)held->ownership.series->pdata[i])->is_foreign)
            return true;
    return false;
}

bool ctc_review_has_conflict(const CtcReview *review)
{
    for (guint i = 0; i < review->ownership.held_reviews->len; i++)
        if (ctc_held_review_is_conflict(review->ownership.held_reviews->pdata[i]))
            return true;
    return false;
}
