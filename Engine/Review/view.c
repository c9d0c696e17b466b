#include "Engine/Review/view.h"

#include "Engine/Review/report_blockers.h"
#include "Engine/Review/report_text.h"
#include "Engine/Review/submission.h"

static void apply_signing_rules(CtcReviewView *view)
{
    const CtcReviewContext *context = view->context;
    const CtcAuditEvent *submission = ctc_review_find_pending_submission(context->review);
    view->needs_amendment_reason =
        ctc_has_changes(view->changes) && (submission == nullptr || submission->amendment_reason == nullptr);
    if (context->user.role == CTC_ROLE_READER)
        ctc_assessment_add_blocker(&view->assessment, CTC_BLOCKER_NOT_A_SIGNER, CTC_NOT_A_SIGNER_MESSAGE);
    if (context->user.role == CTC_ROLE_SUPERVISED && submission != nullptr)
        ctc_assessment_add_blocker(&view->assessment, CTC_BLOCKER_ALREADY_SUBMITTED,
                                   "The report awaits a countersignature.");
}

CtcReviewView *ctc_review_view_new(const CtcReviewContext *context)
{
    CtcReviewView *view = g_new0(CtcReviewView, 1);
    view->context = context;
    view->assessment = ctc_compute_assessment(context);
    view->changes = ctc_find_changes_since_signing(context);
    view->state = ctc_review_get_state(context->review, ctc_has_changes(view->changes));
    if (view->state == CTC_REVIEW_STATE_SIGNED) {
        if (!context->is_signed_sr_absent)
            ctc_assessment_add_blocker(&view->assessment, CTC_BLOCKER_ALREADY_SIGNED,
                                       "The report is signed, and nothing has changed since.");
        view->category = context->review->signed_report->category;
        view->sections = ctc_report_sections_copy(context->review->signed_report->sections);
    } else {
        ctc_assessment_add_lesion_blockers(&view->assessment);
        ctc_assessment_add_report_blockers(&view->assessment, &context->review->fields);
        view->category = view->assessment.category;
        view->sections = ctc_compose_report_sections(context, &view->assessment, nullptr);
    }
    apply_signing_rules(view);
    return view;
}

void ctc_review_view_free(CtcReviewView *view)
{
    ctc_assessment_clear(&view->assessment);
    g_ptr_array_unref(view->sections);
    g_free(view);
}
