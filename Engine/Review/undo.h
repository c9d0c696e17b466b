/* The record from which an action on lesions or conflicts is undone. It is the difference between two reviews, and so
 * needs no knowledge of the action. The client holds it: each reader undoes their own actions, and the review has no
 * history. Only the review from before a resolution stays on the server, because it may hold another patient's work. */
#pragma once

#include "Engine/Review/revision_json.h"

G_BEGIN_DECLS

/** One stored lesion that an action created, modified or removed. Owns all that it points to. */
typedef struct {
    char *uid;
    CtcLesion *before;           /* nullptr if the action created the lesion */
    int index;                   /* of before in CtcReview.lesions */
    CtcShortDigest after_digest; /* empty if the action removed the lesion */
} CtcLesionChange;

/** Owns all that it points to. */
typedef struct {
    CtcShortDigest result_digest, signatures_digest;
    GArray *changes;     /* CtcLesionChange; those with a before are in the order of their index */
    int collision_count; /* of the changed lesions with the others, before the action */
    bool reveals_marks;

    /* Set, instead of the three members above, if the action resolved a conflict or undid that. */
    CtcShortDigest review_digest; /* of the review and its held reviews after the action */
    char *conflict_id;            /* of the resolution that the action undid, and that undoing it repeats; or nullptr */
    bool combines;                /* of that resolution */
} CtcUndoRecord;

/** Returns a new record without changes. */
[[nodiscard]] CtcUndoRecord *ctc_undo_record_new(void);
void ctc_undo_record_free(CtcUndoRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcUndoRecord, ctc_undo_record_free)

/**
 * Returns a new record of the action that turned @original into context->review, or nullptr if it changed no lesion
 * and no resolution, and revealed no marks. After a change of the resolutions, ctc_review_reconcile_series() must have
 * been called.
 */
[[nodiscard]] CtcUndoRecord *ctc_record_undo(const CtcReview *original, const CtcReviewContext *context);

/**
 * Restores the lesions of @record in context->review, and keeps all others. Fails with CTC_REVIEW_ERROR_CONFLICT, and
 * leaves the review unchanged, if one of them, the result or the signatures have changed since. A resolution is undone
 * only if no work at all has changed since.
 */
[[nodiscard]] bool ctc_apply_undo(const CtcUndoRecord *record, const CtcReviewContext *context, GError **error);

G_END_DECLS
