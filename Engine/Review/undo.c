#include "Engine/Review/undo.h"

#include "Engine/Review/anchoring.h"
#include "Engine/Review/combination.h"
#include "Engine/Review/error.h"

static void clear_change(void *data)
{
    CtcLesionChange *change = data;
    g_free(change->uid);
    g_clear_pointer(&change->before, ctc_lesion_free);
}

CtcUndoRecord *ctc_undo_record_new(void)
{
    CtcUndoRecord *record = g_new0(CtcUndoRecord, 1);
    record->changes = g_array_new(false, false, sizeof(CtcLesionChange));
    g_array_set_clear_func(record->changes, clear_change);
    return record;
}

void ctc_undo_record_free(CtcUndoRecord *record)
{
    g_array_unref(record->changes);
    g_free(record->conflict_id);
    g_free(record);
}

static const CtcLesionChange *get_change(const CtcUndoRecord *record, guint index)
{
    return &g_array_index(record->changes, CtcLesionChange, index);
}

static bool has_change(const CtcUndoRecord *record, const char *uid)
{
    for (guint i = 0; i < record->changes->len; i++)
        if (g_str_equal(get_change(record, i)->uid, uid))
            return true;
    return false;
}

/* Returns whether @a and @b are at one location or have one prior, so that a review with both counts a polyp twice. */
static bool do_lesions_collide(const CtcLesion *a, const CtcLesion *b)
{
    for (guint i = 0; i < a->observations->len; i++)
        for (guint j = 0; j < b->observations->len; j++) {
            const CtcObservation *first = a->observations->pdata[i], *second = b->observations->pdata[j];
            if (g_str_equal(first->series_uid, second->series_uid) &&
                ctc_is_same_lesion(&first->measurement, &second->measurement))
                return true;
        }
    for (guint i = 0; i < a->pairings->len; i++)
        if (ctc_lesion_find_pairing(b, ((const CtcPriorLesion *)a->pairings->pdata[i])->id) >= 0)
            return true;
    return false;
}

/* Counts the collisions of the lesions that @record restores with the lesions of @review that it keeps. */
static int count_collisions(const CtcUndoRecord *record, const CtcReview *review)
{
    int collision_count = 0;
    for (guint i = 0; i < review->lesions->len; i++) {
        const CtcLesion *other = review->lesions->pdata[i];
        if (has_change(record, other->uid))
            continue;
        for (guint j = 0; j < record->changes->len; j++) {
            const CtcLesion *restored = get_change(record, j)->before;
            collision_count += restored != nullptr && do_lesions_collide(restored, other);
        }
    }
    return collision_count;
}

/* At most one of @before and @after is nullptr. */
static void append_change(CtcUndoRecord *record, const CtcLesion *before, guint index, const CtcLesion *after)
{
    CtcLesionChange change = {.index = (int)index, .after_digest = ctc_compute_lesion_digest(after)};
    if (ctc_short_digest_is_equal(ctc_compute_lesion_digest(before), change.after_digest))
        return;
    change.uid = g_strdup(before != nullptr ? before->uid : after->uid);
    change.before = before != nullptr ? ctc_lesion_copy_without_anchors(before) : nullptr;
    g_array_append_val(record->changes, change);
}

static void record_lesion_changes(CtcUndoRecord *record, const CtcReview *original, const CtcReview *review)
{
    for (guint i = 0; i < original->lesions->len; i++) {
        const CtcLesion *before = original->lesions->pdata[i];
        append_change(record, before, i, ctc_review_find_lesion(review, before->uid));
    }
    for (guint i = 0; i < review->lesions->len; i++) {
        const CtcLesion *after = review->lesions->pdata[i];
        if (ctc_review_find_lesion(original, after->uid) == nullptr)
            append_change(record, nullptr, 0, after);
    }
    record->reveals_marks = review->marks_revealed && !original->marks_revealed;
    record->collision_count = count_collisions(record, original);
}

static bool is_of_resolution(const CtcUndoRecord *record)
{
    return record->review_digest.hex[0] != '\0';
}

CtcUndoRecord *ctc_record_undo(const CtcReview *original, const CtcReviewContext *context)
{
    CtcReview *review = context->review;
    g_autoptr(CtcUndoRecord) record = ctc_undo_record_new();
    int resolution_change =
        ctc_ownership_count_resolutions(&review->ownership) - ctc_ownership_count_resolutions(&original->ownership);
    if (resolution_change == 0)
        record_lesion_changes(record, original, review);
    else
        record->review_digest = ctc_compute_parts_digest(review);
    if (resolution_change < 0) {
        record->conflict_id = g_strdup(original->ownership.last_resolution->conflict_id);
        record->combines = original->ownership.last_resolution->combines;
    }
    if (record->changes->len == 0 && !record->reveals_marks && !is_of_resolution(record))
        return nullptr;
    CtcRevision revision = ctc_compute_revision(context);
    record->result_digest = revision.parts[CTC_REVISION_PART_RESULT];
    record->signatures_digest = revision.parts[CTC_REVISION_PART_SIGNATURES];
    return g_steal_pointer(&record);
}

static bool has_later_work(const CtcUndoRecord *record, const CtcReview *review)
{
    for (guint i = 0; i < record->changes->len; i++) {
        const CtcLesionChange *change = get_change(record, i);
        CtcShortDigest current_digest = ctc_compute_lesion_digest(ctc_review_find_lesion(review, change->uid));
        if (!ctc_short_digest_is_equal(current_digest, change->after_digest))
            return true;
    }
    return count_collisions(record, review) > record->collision_count;
}

/* Returns the static reason why @record does not apply to @context, or nullptr if it does. */
static const char *find_conflict(const CtcUndoRecord *record, const CtcReviewContext *context)
{
    CtcRevision revision = ctc_compute_revision(context);
    if (!ctc_short_digest_is_equal(revision.parts[CTC_REVISION_PART_SIGNATURES], record->signatures_digest))
        return "The report has been signed since that action.";
    if (!ctc_short_digest_is_equal(revision.parts[CTC_REVISION_PART_RESULT], record->result_digest))
        return "The images or their analysis have changed since that action.";
    if (is_of_resolution(record) &&
        (!ctc_short_digest_is_equal(ctc_compute_parts_digest(context->review), record->review_digest) ||
         (record->conflict_id == nullptr && context->review->ownership.last_resolution == nullptr)))
        return "The review has been changed again since that action.";
    return has_later_work(record, context->review) ? "The lesion has been changed again since that action." : nullptr;
}

/* Removes the annotations of @review that only a held review of @before has. The others may be newer than @before. */
static void remove_combined_annotations(CtcReview *review, const CtcReview *before)
{
    for (guint i = review->annotations->len; i-- > 0;) {
        const char *id = ((const CtcAnnotation *)review->annotations->pdata[i])->id;
        bool is_held = false;
        for (guint j = 0; j < before->ownership.held_reviews->len; j++) {
            const CtcReview *held = before->ownership.held_reviews->pdata[j];
            is_held |= ctc_annotations_find_by_id(held->annotations, id) != nullptr;
        }
        if (is_held && ctc_annotations_find_by_id(before->annotations, id) == nullptr)
            g_ptr_array_remove_index(review->annotations, i);
    }
}

static void undo_last_resolution(CtcReview *review)
{
    g_autoptr(CtcReview) before = ctc_review_copy(review->ownership.last_resolution->before);
    ctc_review_replace_work(review, before);
    ctc_review_replace_signatures(review, before);
    remove_combined_annotations(review, before);
    g_clear_pointer(&review->colonoscopy, ctc_colonoscopy_free);
    review->colonoscopy = ctc_colonoscopy_copy(before->colonoscopy);
    review->marks_revealed = before->marks_revealed;
    ctc_ownership_clear(&review->ownership);
    review->ownership = ctc_ownership_copy(&before->ownership);
}

static bool restore_lesions(const CtcUndoRecord *record, CtcReview *review, GError **error)
{
    for (guint i = 0; i < record->changes->len; i++) {
        const CtcLesionChange *change = get_change(record, i);
        if (change->before != nullptr && change->after_digest.hex[0] == '\0' &&
            !ctc_review_check_capacity(review, error))
            return false;
    }
    for (guint i = 0; i < record->changes->len; i++)
        g_ptr_array_remove(review->lesions, ctc_review_find_lesion(review, get_change(record, i)->uid));
    for (guint i = 0; i < record->changes->len; i++) {
        const CtcLesionChange *change = get_change(record, i);
        if (change->before != nullptr)
            g_ptr_array_insert(review->lesions, MIN(change->index, (int)review->lesions->len),
                               ctc_lesion_copy_without_anchors(change->before));
    }
    review->marks_revealed &= !record->reveals_marks;
    return true;
}

bool ctc_apply_undo(const CtcUndoRecord *record, const CtcReviewContext *context, GError **error)
{
    const char *conflict = find_conflict(record, context);
    if (conflict != nullptr) {
        g_set_error_literal(error, CTC_REVIEW_ERROR, CTC_REVIEW_ERROR_CONFLICT, conflict);
        return false;
    }
    if (!is_of_resolution(record))
        return restore_lesions(record, context->review, error);
    if (record->conflict_id != nullptr)
        return ctc_review_resolve_conflict(context->review, record->conflict_id, record->combines, error);
    undo_last_resolution(context->review);
    return true;
}
