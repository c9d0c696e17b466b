#include "Engine/Review/action.h"

#include "Engine/Review/add_action.h"
#include "Engine/Review/annotation_actions.h"
#include "Engine/Review/assessment.h"
#include "Engine/Review/change_log_json.h"
#include "Engine/Review/colonoscopy_action.h"
#include "Engine/Review/combination.h"
#include "Engine/Review/lesion_actions.h"
#include "Engine/Review/numbering.h"

void ctc_action_free(CtcAction *action)
{
    g_free(action->lesion_id);
    g_free(action->other_id);
    g_free(action->prior_id);
    ctc_report_fields_clear(&action->report.values);
    g_free(action->conflict_id);
    g_free(action->signing.signer);
    g_free(action->signing.amendment_reason);
    g_clear_pointer(&action->annotation, ctc_annotation_free);
    g_free(action->annotation_id);
    g_free(action->text);
    g_clear_pointer(&action->colonoscopy, ctc_colonoscopy_free);
    g_clear_pointer(&action->undo_record, ctc_undo_record_free);
    g_free(action);
}

static bool dispatch_action(const CtcAction *action, const CtcReviewContext *context,
                            const CtcActionCallbacks *callbacks, char **added_uid, GError **error)
{
    switch (action->type) {
    case CTC_ACTION_ADD:
        return ctc_apply_add_action(action, context, callbacks, added_uid, error);
    case CTC_ACTION_RESOLVE_CONFLICT:
        return ctc_review_resolve_conflict(context->review, action->conflict_id, action->combines_reviews, error);
    case CTC_ACTION_REVEAL_MARKS:
        context->review->marks_revealed = true;
        return true;
    case CTC_ACTION_EDIT_REPORT:
        ctc_report_fields_apply_edit(&context->review->fields, &action->report);
        return true;
    case CTC_ACTION_SIGN:
        return ctc_review_sign_report(context, &action->signing, error);
    case CTC_ACTION_UNDO:
        return ctc_apply_undo(action->undo_record, context, error);
    case CTC_ACTION_RECORD_COLONOSCOPY:
        return ctc_review_record_colonoscopy(context->review, action->colonoscopy, error);
    case CTC_ACTION_EDIT_ANNOTATION:
    case CTC_ACTION_REMOVE_ANNOTATION:
        return ctc_change_annotation(action, context->review, error);
    default:
        return action->annotation != nullptr ? ctc_add_annotation(action, context, added_uid, error)
                                             : ctc_apply_lesion_action(action, context, error);
    }
}

bool ctc_action_apply(const CtcAction *action, const CtcReviewContext *context, const CtcActionCallbacks *callbacks,
                      char **added_uid, GError **error)
{
    if (action->type == CTC_ACTION_ADD_COVERAGE)
        return dispatch_action(action, context, callbacks, added_uid, error);
    g_autoptr(CtcReview) original = ctc_review_copy(context->review);
    g_autoptr(GPtrArray) previous_views = ctc_build_visible_lesion_views(context);
    if (!dispatch_action(action, context, callbacks, added_uid, error))
        return false;
    ctc_review_record_mark_numbers(context->review, previous_views, context->result);
    /* The lesions of a review of version 0.1.0 have no numbers, and neither an edit nor its Undo must change that. */
    bool is_undo = action->type == CTC_ACTION_UNDO && action->undo_record->conflict_id == nullptr;
    bool keeps_lesions = action->type == CTC_ACTION_EDIT_REPORT || action->type >= CTC_ACTION_RECORD_COLONOSCOPY;
    if (!keeps_lesions && !is_undo)
        ctc_review_assign_numbers(context->review, previous_views);
    if (action->type == CTC_ACTION_REVEAL_MARKS) {
        g_autoptr(GPtrArray) views = ctc_build_visible_lesion_views(context);
        ctc_review_record_mark_numbers(context->review, views, context->result);
    }
    /* A signature is logged once its SR has been stored. */
    if (action->type != CTC_ACTION_SIGN)
        ctc_review_log_changes(context, original, action->name);
    return true;
}
