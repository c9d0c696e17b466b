#include "Engine/Review/lesion_actions.h"

#include "Engine/Review/assessment.h"
#include "Engine/Review/duplicates.h"
#include "Engine/Review/error.h"
#include "Engine/Review/lesion_edit.h"
#include "Engine/Review/prior_study.h"

/* Returns the element of @views with @id, which the request gave as its member @member_name. */
static CtcLesionView *require_lesion_view(const GPtrArray *views, const char *id, const char *member_name,
                                          GError **error)
{
    CtcLesionView *view = ctc_find_lesion_view(views, id);
    if (view == nullptr)
        ctc_set_invalid_request_error(error, "%s must be the Id of one of the study's lesions.", member_name);
    return view;
}

/* Returns whether @lesion consists of unmarked candidates, and has no correction and no prior. */
static bool is_unedited_unmarked_candidate(const CtcLesion *lesion)
{
    for (guint i = 0; i < lesion->observations->len; i++) {
        const CtcObservation *observation = lesion->observations->pdata[i];
        if (observation->anchor->origin != CTC_ORIGIN_CANDIDATE || observation->anchor->marked)
            return false;
    }
    return !ctc_lesion_has_edits(lesion);
}

static void reset_decision(CtcReview *review, CtcLesion *lesion)
{
    if (is_unedited_unmarked_candidate(lesion))
        ctc_review_remove_lesion(review, lesion);
    else
        ctc_review_store_decision(review, lesion, CTC_DECISION_NONE, CTC_REJECTION_NONE);
}

static bool correct_lesion(CtcReview *review, CtcLesion *lesion, const CtcCorrectionEdit *edit, GError **error)
{
    if (edit->resets_diameter && lesion->observations->len == 0)
        return ctc_set_invalid_request_error(error,
                                             "A lesion that was entered by hand has no measured size to restore.");
    if (!ctc_lesion_apply_edit(lesion, edit, error))
        return false;
    if (edit->resets_diameter)
        ctc_lesion_adopt_remeasurements(lesion);
    ctc_review_store_lesion(review, lesion);
    return true;
}

/* Later studies and the signed SRs refer to a lesion by its uid, so the joined lesion continues the one that was
 * signed, or else the one whose number it has. */
static const char *select_joined_uid(const CtcReview *review, const CtcLesion *lesion, const CtcLesion *other)
{
    if (lesion->uid == nullptr || other->uid == nullptr)
        return lesion->uid != nullptr ? lesion->uid : other->uid;
    bool is_other_signed = ctc_signed_report_has_lesion(review->signed_report, other->uid);
    if (is_other_signed != ctc_signed_report_has_lesion(review->signed_report, lesion->uid))
        return is_other_signed ? other->uid : lesion->uid;
    return other->number < lesion->number ? other->uid : lesion->uid;
}

/* The joined lesion has the lower number, and reserves the other one. */
static void merge_numbers(CtcLesion *lesion, int other_number)
{
    int lower = MIN(lesion->number, other_number), higher = MAX(lesion->number, other_number);
    lesion->number = lower > 0 ? lower : higher;
    if (lower > 0)
        g_array_append_val(lesion->joined_numbers, higher);
}

static bool join_lesions(CtcReview *review, CtcLesion *lesion, const CtcLesion *other, GError **error)
{
    if (other == lesion)
        return ctc_set_invalid_request_error(error, "A lesion cannot be joined with itself.");
    char *uid = g_strdup(select_joined_uid(review, lesion, other));
    ctc_review_remove_lesion(review, g_strcmp0(uid, other->uid) == 0 ? lesion : other);
    g_free(lesion->uid);
    lesion->uid = uid;
    lesion->was_unmarked &= other->was_unmarked;
    CtcLesionProperties before = ctc_lesion_get_corrected_properties(lesion);
    for (guint i = 0; i < other->observations->len; i++)
        g_ptr_array_add(lesion->observations, ctc_observation_copy(other->observations->pdata[i]));
    ctc_lesion_merge_corrections(lesion, &before, other);
    merge_numbers(lesion, other->number);
    ctc_lesion_merge_references(lesion, other);

    /* The result is rejected only if both lesions are, and undecided if exactly one is. */
    int rejected_count = (lesion->decision == CTC_DECISION_REJECTED) + (other->decision == CTC_DECISION_REJECTED);
    bool is_accepted = lesion->decision == CTC_DECISION_ACCEPTED || other->decision == CTC_DECISION_ACCEPTED;
    if (rejected_count == 2)
        ctc_review_store_lesion(review, lesion);
    else
        ctc_review_store_decision(review, lesion,
                                  is_accepted && rejected_count == 0 ? CTC_DECISION_ACCEPTED : CTC_DECISION_NONE,
                                  CTC_REJECTION_NONE);
    return true;
}

static bool split_lesion(CtcReview *review, CtcLesion *lesion, GError **error)
{
    if (lesion->observations->len < 2)
        return ctc_set_invalid_request_error(error, "The lesion is seen only once, so it cannot be split.");
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_lesion_free);
    while (lesion->observations->len > 1) {
        CtcLesion *part = ctc_lesion_new();
        part->was_unmarked = lesion->was_unmarked;
        g_ptr_array_add(part->observations, g_ptr_array_steal_index(lesion->observations, 1));
        if (lesion->joined_numbers->len > 0) {
            part->number = g_array_index(lesion->joined_numbers, int, 0);
            g_array_remove_index(lesion->joined_numbers, 0);
        }
        for (guint i = 0; i < parts->len; i++)
            ctc_lesion_declare_distinct(part, parts->pdata[i]);
        ctc_review_store_lesion(review, part);
        ctc_lesion_declare_distinct(lesion, part);
        g_ptr_array_add(parts, part);
    }
    ctc_review_store_lesion(review, lesion);
    return true;
}

static bool distinguish_lesions(CtcReview *review, CtcLesion *lesion, const CtcLesion *other, GError **error)
{
    if (other == lesion || lesion->decision != CTC_DECISION_ACCEPTED || other->decision != CTC_DECISION_ACCEPTED)
        return ctc_set_invalid_request_error(error, "Lesion and Other must be two accepted lesions.");
    ctc_lesion_declare_distinct(lesion, other);
    ctc_review_store_lesion(review, lesion);
    return true;
}

static bool remove_added_lesion(CtcReview *review, const CtcLesionView *view, GError **error)
{
    if (!view->added)
        return ctc_set_invalid_request_error(error,
                                             "Only a lesion that a reader added can be removed. Reject this one.");
    ctc_review_remove_lesion(review, view->lesion);
    return true;
}

/* Returns false if @lesion is not paired with @prior_id. */
static bool remove_pairing(CtcReview *review, CtcLesion *lesion, const char *prior_id)
{
    int index = ctc_lesion_find_pairing(lesion, prior_id);
    if (index < 0)
        return false;
    g_ptr_array_remove_index(lesion->pairings, index);
    ctc_review_store_lesion(review, lesion);
    return true;
}

/* Removes the pairings of @lesion with lesions that @study has, or once had. */
static void remove_study_pairings(CtcLesion *lesion, const CtcPriorStudy *study, const GPtrArray *priors)
{
    for (guint i = lesion->pairings->len; i-- > 0;) {
        const CtcPriorLesion *pairing = lesion->pairings->pdata[i];
        const CtcPriorStudy *owner = ctc_prior_studies_find_owner(priors, pairing->id);
        if (owner != nullptr ? owner == study : g_str_equal(pairing->study_date, study->study_date))
            g_ptr_array_remove_index(lesion->pairings, i);
    }
}

/* The pairings with each earlier study are one to one, and independent of those with other studies. */
static bool pair_lesion(const CtcReviewContext *context, const GPtrArray *views, CtcLesion *lesion,
                        const char *prior_id, GError **error)
{
    if (prior_id == nullptr) {
        g_ptr_array_set_size(lesion->pairings, 0);
        ctc_review_store_lesion(context->review, lesion);
        return true;
    }
    const CtcPriorStudy *study = ctc_prior_studies_find_owner(context->priors, prior_id);
    if (study == nullptr)
        return ctc_set_invalid_request_error(error, "Prior must be the Id of a lesion of an earlier study, or null.");
    for (guint i = 0; i < views->len; i++)
        remove_pairing(context->review, ((CtcLesionView *)views->pdata[i])->lesion, prior_id);
    remove_study_pairings(lesion, study, context->priors);
    const CtcLesionView *prior = ctc_find_lesion_view(study->lesions, prior_id);
    g_ptr_array_add(lesion->pairings, ctc_prior_lesion_new(prior_id, study->study_date, prior->properties.diameter_mm,
                                                           ctc_lesion_get_reliable_volume(prior->lesion)));
    ctc_review_store_lesion(context->review, lesion);
    return true;
}

bool ctc_apply_lesion_action(const CtcAction *action, const CtcReviewContext *context, GError **error)
{
    g_autoptr(GPtrArray) views = ctc_build_visible_lesion_views(context);
    const CtcLesionView *view = require_lesion_view(views, action->lesion_id, "Lesion", error);
    if (view == nullptr)
        return false;
    CtcReview *review = context->review;
    switch (action->type) {
    case CTC_ACTION_ACCEPT:
        ctc_review_store_decision(review, view->lesion, CTC_DECISION_ACCEPTED, CTC_REJECTION_NONE);
        return true;
    case CTC_ACTION_REJECT:
        ctc_review_store_decision(review, view->lesion, CTC_DECISION_REJECTED, action->reason);
        return true;
    case CTC_ACTION_RESET:
        reset_decision(review, view->lesion);
        return true;
    case CTC_ACTION_CORRECT:
        return correct_lesion(review, view->lesion, &action->corrections, error);
    case CTC_ACTION_JOIN:
    case CTC_ACTION_DISTINGUISH:
        const CtcLesionView *other = require_lesion_view(views, action->other_id, "Other", error);
        if (other == nullptr)
            return false;
        return action->type == CTC_ACTION_JOIN ? join_lesions(review, view->lesion, other->lesion, error)
                                               : distinguish_lesions(review, view->lesion, other->lesion, error);
    case CTC_ACTION_SPLIT:
        return split_lesion(review, view->lesion, error);
    case CTC_ACTION_REMOVE:
        return remove_added_lesion(review, view, error);
    case CTC_ACTION_PAIR:
        return pair_lesion(context, views, view->lesion, action->prior_id, error);
    case CTC_ACTION_UNPAIR:
        return remove_pairing(review, view->lesion, action->prior_id) ||
               ctc_set_invalid_request_error(error, "Prior must be the Id of a lesion that Lesion is paired with.");
    default:
        g_assert_not_reached();
    }
}
