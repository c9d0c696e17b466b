/* Everything that a client shows of a review. Docs/review-api.md describes its JSON. */
#pragma once

#include "Engine/Review/assessment.h"
#include "Engine/Review/changes.h"

G_BEGIN_DECLS

#define CTC_NOT_A_SIGNER_MESSAGE "Your login is not one of those that may sign reports."

/** Owns all that it points to, except for the context. */
typedef struct {
    const CtcReviewContext *context;
    CtcAssessment assessment; /* its blockers include CTC_BLOCKER_ALREADY_SIGNED */
    CtcChanges changes;
    CtcReviewState state;
    bool needs_amendment_reason; /* signing would replace a report with other content, and no submission says why */

    /* Those of the signed report in the state CTC_REVIEW_STATE_SIGNED, and otherwise those of the draft. */
    CtcCategory category;
    GPtrArray *sections; /* CtcReportSection */
} CtcReviewView;

/** Returns a new view of @context, which must outlive it. */
[[nodiscard]] CtcReviewView *ctc_review_view_new(const CtcReviewContext *context);
void ctc_review_view_free(CtcReviewView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcReviewView, ctc_review_view_free)

G_END_DECLS
