/* The reader's actions. Docs/review-api.md describes each. */
#pragma once

#include "Engine/Model/centerline.h"
#include "Engine/Review/signing.h"
#include "Engine/Review/undo.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_ACTION_ACCEPT,
    CTC_ACTION_REJECT,
    CTC_ACTION_RESET,
    CTC_ACTION_CORRECT,
    CTC_ACTION_JOIN,
    CTC_ACTION_SPLIT,
    CTC_ACTION_ADD,
    CTC_ACTION_REMOVE,
    CTC_ACTION_PAIR,
    CTC_ACTION_UNPAIR,
    CTC_ACTION_DISTINGUISH,
    CTC_ACTION_RESOLVE_CONFLICT,
    CTC_ACTION_REVEAL_MARKS,
    CTC_ACTION_EDIT_REPORT,
    CTC_ACTION_SIGN,
    CTC_ACTION_UNDO,
    CTC_ACTION_RECORD_COLONOSCOPY,
    CTC_ACTION_EDIT_ANNOTATION,
    CTC_ACTION_REMOVE_ANNOTATION,
    CTC_ACTION_ADD_BOOKMARK, /* these are in the order of CtcAnnotationKind */
    CTC_ACTION_ADD_SNAPSHOT,
    CTC_ACTION_ADD_CENTERLINE_CORRECTION,
    CTC_ACTION_ADD_COVERAGE,
} CtcActionType;

/** Owns all that it points to. The members that @type does not use are zero. */
typedef struct {
    CtcActionType type;
    const char *name;              /* static; as in the request */
    char *lesion_id;               /* the actions on an existing lesion */
    CtcRejectionReason reason;     /* Reject */
    char *other_id;                /* Join and Distinguish */
    char *prior_id;                /* Pair and Unpair; nullptr removes all pairings */
    CtcCorrectionEdit corrections; /* Correct and Add */
    CtcReportEdit report;          /* EditReport */
    CtcUndoRecord *undo_record;    /* Undo */

    /* Add */
    bool has_point;
    CtcPatientPoint point_mm;
    int64_t series_index; /* -1 if the request has none; also of a new annotation */

    /* ResolveConflict */
    char *conflict_id;
    bool combines_reviews; /* otherwise the conflicting review is dismissed */

    CtcAnnotation *annotation;   /* the actions that add one */
    char *annotation_id, *text;  /* EditAnnotation and RemoveAnnotation */
    CtcColonoscopy *colonoscopy; /* RecordColonoscopy; nullptr removes it */

    /* Sign */
    CtcSigningRequest signing;
    bool encapsulated_pdf; /* for the caller, which stores the report's objects */
} CtcAction;

/** The access to images that the Add action needs. */
typedef struct {
    /* Sets @candidate to the engine's measurement at @point_mm in the series @series_index, or sets @error. */
    bool (*measure_point)(int series_index, CtcPatientPoint point_mm, CtcCandidate *candidate, void *data,
                          GError **error);
    /* Returns a new centerline of the analyzed series @series_index, or nullptr if it is unavailable. */
    CtcStoredCenterline *(*load_centerline)(int series_index, void *data);
    void *data;
} CtcActionCallbacks;

void ctc_action_free(CtcAction *action);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcAction, ctc_action_free)

/**
 * Applies @action to context->review, which the caller then stores, and logs it in the audit trail. If it adds a
 * lesion or an annotation, *@added_uid is its identifier, which the caller frees; other actions leave it unchanged.
 * Fails with a CTC_REVIEW_ERROR, or with the error of one of @callbacks, and then leaves the review unchanged.
 */
[[nodiscard]] bool ctc_action_apply(const CtcAction *action, const CtcReviewContext *context,
                                    const CtcActionCallbacks *callbacks, char **added_uid, GError **error);

G_END_DECLS
