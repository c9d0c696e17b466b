/* The stored review of a study. It holds only what readers did; view.h derives everything else. */
#pragma once

#include "Engine/Review/annotation.h"
#include "Engine/Review/audit_trail.h"
#include "Engine/Review/colonoscopy.h"
#include "Engine/Review/lesion.h"
#include "Engine/Review/ownership.h"
#include "Engine/Review/report_fields.h"
#include "Engine/Review/signed_report.h"
#include "Engine/Review/signed_scope.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_REVIEW_STATE_UNREAD,
    CTC_REVIEW_STATE_IN_PROGRESS,
    CTC_REVIEW_STATE_SIGNED,
    CTC_REVIEW_STATE_CHANGED_SINCE_SIGNING,
    CTC_REVIEW_STATE_CONFLICT,   /* a reader must resolve a held review */
    CTC_REVIEW_STATE_UNREADABLE, /* only in the worklist: the stored review cannot be read */
    CTC_REVIEW_STATE_AWAITING_COUNTERSIGNATURE,
} CtcReviewState;

extern const CtcNameTable CTC_REVIEW_STATE_NAMES;

/** The number that a reader has seen for a mark, with one of its locations. Owns its observation. */
typedef struct {
    int number;
    CtcObservation *observation;
} CtcMarkNumber;

/** Owns all that it points to. */
struct CtcReview {
    int64_t serial;       /* the number of times that the review has been written; 0 while it is unread */
    bool marks_revealed;  /* relevant only in second-reader mode */
    GPtrArray *lesions;   /* CtcLesion */
    GArray *mark_numbers; /* CtcMarkNumber; see numbering.h */
    CtcReportFields fields;
    GPtrArray *signatures;          /* CtcSignature; the last one is the latest */
    CtcSignedReport *signed_report; /* of the latest signature; nullptr if there is none */
    CtcColonoscopy *colonoscopy;    /* nullptr if none is recorded. It stays with the signatures */
    GPtrArray *annotations;         /* CtcAnnotation, in the order in which they were made */
    GPtrArray *audit_trail;         /* CtcAuditEvent */
    CtcOwnership ownership;
    CtcSignedScope *scope; /* only in a review that is embedded in an SR, and not in one of version 0.1.0 */
};

/** Returns the static name of @state in JSON, such as "InProgress". */
const char *ctc_review_state_get_name(CtcReviewState state);

/** Returns a new, empty review. */
[[nodiscard]] CtcReview *ctc_review_new(void);

/** Returns a deep copy of @review, which the caller frees. */
[[nodiscard]] CtcReview *ctc_review_copy(const CtcReview *review);
void ctc_review_free(CtcReview *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcReview, ctc_review_free)

/** Replaces the lesions, the report fields and the snapshots of @review with copies of those of @source. */
void ctc_review_replace_work(CtcReview *review, const CtcReview *source);

/** Returns the state of @review. @changed_since_signing is ignored if it has no signature. */
CtcReviewState ctc_review_get_state(const CtcReview *review, bool changed_since_signing);

/** Returns whether the marks are hidden from the reader of @review, given the SecondReader setting @second_reader. */
bool ctc_review_hides_marks(const CtcReview *review, bool second_reader);

/** Returns whether @review has an accepted lesion. */
bool ctc_review_has_accepted_lesion(const CtcReview *review);

/** Appends @number and a copy of the series, center and diameter of @observation to the mark_numbers of @review. */
void ctc_review_add_mark_number(CtcReview *review, int number, const CtcObservation *observation);

/** Returns whether ctc_lesion_reserves_number() is true of @number and a lesion of @review. */
bool ctc_review_has_lesion_number(const CtcReview *review, int number);

/** Returns a new array that owns a copy of each snapshot (CtcAnnotation) of @review. */
[[nodiscard]] GPtrArray *ctc_review_list_snapshots(const CtcReview *review);

/** Returns a new array with each CtcCenterlineCorrection of @review, in the order in which they were made. */
[[nodiscard]] GArray *ctc_review_list_centerline_corrections(const CtcReview *review);

/** Returns the latest signature of @review, which owns it, or nullptr. */
CtcSignature *ctc_review_get_latest_signature(const CtcReview *review);

/** Returns the id of the latest signature of @review, which owns it, or nullptr. */
const char *ctc_review_get_latest_signature_id(const CtcReview *review);

/** Returns the signature of @review, which owns it, whose id is @id, or nullptr. */
CtcSignature *ctc_review_find_signature(const CtcReview *review, const char *id);

/** Returns the lesion of @review, which owns it, whose uid is @uid, or nullptr. */
CtcLesion *ctc_review_find_lesion(const CtcReview *review, const char *uid);

/** Stores a copy of @lesion in @review, replacing the one with its uid. Assigns a uid to @lesion if it has none. */
void ctc_review_store_lesion(CtcReview *review, CtcLesion *lesion);

/** Sets the @decision and @reason of @lesion, and stores it as ctc_review_store_lesion() does. */
void ctc_review_store_decision(CtcReview *review, CtcLesion *lesion, CtcDecision decision, CtcRejectionReason reason);

/** Removes the lesion with the uid of @lesion from @review, if there is one. */
void ctc_review_remove_lesion(CtcReview *review, const CtcLesion *lesion);

/** Fails with CTC_REVIEW_ERROR_INVALID if @review has the maximum number of lesions. */
[[nodiscard]] bool ctc_review_check_capacity(const CtcReview *review, GError **error);

/** Replaces the series UID @old_uid with @new_uid in the tracked series and all work of @review. */
void ctc_review_rename_series(CtcReview *review, const char *old_uid, const char *new_uid);

G_END_DECLS
