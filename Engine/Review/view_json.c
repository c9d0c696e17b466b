#include "Engine/Review/view_json.h"

#include "Engine/Review/annotation_json.h"
#include "Engine/Review/colonoscopy_json.h"
#include "Engine/Review/json_values.h"
#include "Engine/Review/lesion_json.h"
#include "Engine/Review/ownership_json.h"
#include "Engine/Review/prior_study.h"
#include "Engine/Review/report_fields_json.h"
#include "Engine/Review/report_text.h"
#include "Engine/Review/revision_json.h"
#include "Engine/Review/signature_json.h"
#include "Engine/Review/signed_lesions.h"
#include "Engine/Review/signed_report_json.h"
#include "Engine/Review/submission.h"

static const char *const BLOCKER_NAMES[] = {
    [CTC_BLOCKER_NOT_A_SIGNER] = "NotASigner",
    [CTC_BLOCKER_ALREADY_SUBMITTED] = "AlreadySubmitted",
    [CTC_BLOCKER_ANALYSIS_PENDING] = "AnalysisPending",
    [CTC_BLOCKER_MARKS_HIDDEN] = "MarksHidden",
    [CTC_BLOCKER_UNDECIDED_MARKS] = "UndecidedMarks",
    [CTC_BLOCKER_SIZE_CHANGED] = "SizeChanged",
    [CTC_BLOCKER_POSSIBLE_DUPLICATE] = "PossibleDuplicate",
    [CTC_BLOCKER_ALREADY_SIGNED] = "AlreadySigned",
    [CTC_BLOCKER_REVIEW_CONFLICT] = "ReviewConflict",
    [CTC_BLOCKER_CATEGORY_REASON_MISSING] = "CategoryReasonMissing",
    [CTC_BLOCKER_EXTRACOLONIC_INCOMPLETE] = "ExtracolonicIncomplete",
};

static void append_name_if(json_t *names, const char *name, bool condition)
{
    if (condition)
        json_array_append_new(names, json_string(name));
}

static json_t *encode_corrected_names(const CtcCorrections *corrections)
{
    json_t *names = json_array();
    append_name_if(names, "DiameterMm", corrections->has_diameter);
    append_name_if(names, "Morphology", corrections->has_morphology);
    append_name_if(names, "Segment", corrections->has_segment);
    return names;
}

static void set_property_members(json_t *json, const CtcLesionProperties *properties)
{
    int limit_mm = ctc_find_limit_reached_by_rounding(properties->diameter_mm);
    json_object_update_new(json, ctc_lesion_qualifiers_to_json(properties->qualifiers, true));
    json_object_set_new(json, "DiameterMm", ctc_json_encode_real(properties->diameter_mm));
    json_object_set_new(json, "CountsAsMm", limit_mm > 0 ? json_integer(limit_mm) : json_null());
    json_object_set_new(
        json, "Morphology",
        ctc_json_encode_enum(&CTC_MORPHOLOGY_NAMES, properties->morphology, properties->has_morphology));
    json_object_set_new(json, "Segment", json_string(ctc_segment_get_name(properties->segment)));
    json_object_set_new(json, "HeightMm", ctc_json_encode_real(properties->height_mm));
    json_object_set_new(json, "VolumeMm3", ctc_json_encode_number(properties->volume_mm3));
    json_object_set_new(json, "MeanHu", ctc_json_encode_number(properties->mean_hu));
    json_object_set_new(json, "DistanceFromAnusMm", ctc_json_encode_number(properties->distance_from_anus_mm));
}

static json_t *encode_growth(const CtcGrowth *growth)
{
    return json_pack("{ss so so so so so sb}", "Id", growth->prior_id, "StudyDate",
                     ctc_json_encode_string(growth->study_date), "DiameterMm",
                     ctc_json_encode_real(growth->prior_diameter_mm), "VolumeMm3",
                     ctc_json_encode_real(growth->prior_volume_mm3), "DiameterChangeMm",
                     ctc_json_encode_real(growth->diameter_change_mm), "VolumeChangePercent",
                     ctc_json_encode_real(growth->volume_change_percent), "Grown", growth->has_grown);
}

static void set_pairing_members(json_t *json, const CtcLesion *lesion, const GPtrArray *priors)
{
    g_autoptr(GArray) growths = ctc_prior_studies_compute_growths(priors, lesion);
    json_t *pairings = json_array(), *unavailable = json_array();
    for (guint i = 0; i < growths->len; i++)
        json_array_append_new(pairings, encode_growth(&g_array_index(growths, CtcGrowth, i)));
    for (guint i = 0; i < lesion->pairings->len; i++) {
        const CtcPriorLesion *pairing = lesion->pairings->pdata[i];
        if (ctc_prior_studies_find_owner(priors, pairing->id) == nullptr)
            json_array_append_new(unavailable, ctc_prior_lesion_to_json(pairing));
    }
    const CtcGrowth *decisive = ctc_find_decisive_growth(growths);
    json_object_set_new(json, "Prior", decisive != nullptr ? encode_growth(decisive) : json_null());
    json_object_set_new(json, "Pairings", pairings);
    json_object_set_new(json, "UnavailablePriors", unavailable);
}

/* Extends the encoding of the stored lesion with the computed members. */
static json_t *encode_lesion_view(const CtcLesionView *view, const GPtrArray *priors)
{
    json_t *json = ctc_lesion_findings_to_json(view->lesion);
    if (view->lesion->uid == nullptr) {
        json_object_del(json, "Uid");
        json_object_del(json, "Corrections");
    }
    json_object_set_new(json, "Id", json_string(view->id));
    json_object_set_new(json, "Number", view->number > 0 ? json_integer(view->number) : json_null());
    json_object_set_new(json, "Marked", json_boolean(view->marked));
    json_object_set_new(json, "Added", json_boolean(view->added));
    json_object_set_new(json, "Score", ctc_json_encode_real(view->score));
    json_object_set_new(json, "SuggestedJoin", ctc_json_encode_string(view->suggested_join_id));
    json_object_set_new(json, "Corrected", encode_corrected_names(&view->lesion->corrections));
    set_property_members(json, &view->properties);
    if (view->lesion->corrections.has_diameter && view->lesion->corrections.diameter_is_integer)
        json_object_set_new(json, "DiameterMm", ctc_json_encode_number(view->properties.diameter_mm));
    json_object_set_new(json, "RemeasuredDiameterMm",
                        ctc_json_encode_real(ctc_lesion_get_remeasured_diameter(view->lesion)));
    set_pairing_members(json, view->lesion, priors);
    return json;
}

static json_t *encode_lesion_views(const GPtrArray *views, const GPtrArray *priors)
{
    json_t *json = json_array();
    for (guint i = 0; i < views->len; i++)
        json_array_append_new(json, encode_lesion_view(views->pdata[i], priors));
    return json;
}

static json_t *encode_excluded_priors(const GArray *excluded_priors)
{
    json_t *json = json_array();
    for (guint i = 0; excluded_priors != nullptr && i < excluded_priors->len; i++) {
        const CtcExcludedPrior *study = &g_array_index(excluded_priors, CtcExcludedPrior, i);
        json_array_append_new(json, json_pack("{ss so ss}", "Study", study->study_id, "StudyDate",
                                              ctc_json_encode_string(study->study_date), "Reason",
                                              study->is_unauthorized    ? "Unauthorized"
                                              : study->is_other_patient ? "OtherPatientData"
                                                                        : "Unsigned"));
    }
    return json;
}

static json_t *encode_priors(const GPtrArray *priors)
{
    json_t *json = json_array();
    for (guint i = 0; i < priors->len; i++) {
        const CtcPriorStudy *prior = priors->pdata[i];
        json_array_append_new(json, json_pack("{ss so ss? so}", "Study", prior->study_id, "StudyDate",
                                              ctc_json_encode_string(prior->study_date), "Category",
                                              ctc_category_get_name(prior->category), "Lesions",
                                              encode_lesion_views(prior->lesions, priors)));
    }
    return json;
}

static json_t *encode_choices(void)
{
    json_t *colonic = json_array(), *extracolonic = json_array();
    for (int i = 0; i < CTC_CATEGORY_NAMES.count; i++)
        json_array_append_new(colonic, json_pack("{ss ss ss}", "Name", ctc_category_get_name(i), "Meaning",
                                                 ctc_category_get_meaning(i), "Recommendation",
                                                 ctc_category_get_recommendation(i)));
    for (int i = 0; i < CTC_EXTRACOLONIC_NAMES.count; i++)
        json_array_append_new(extracolonic, json_pack("{ss ss}", "Name", ctc_extracolonic_get_name(i), "Meaning",
                                                      ctc_extracolonic_get_meaning(i)));
    return json_pack("{so so}", "Category", colonic, "Extracolonic", extracolonic);
}

static json_t *encode_changes(CtcChanges changes)
{
    json_t *names = json_array();
    append_name_if(names, "Images", changes.images);
    append_name_if(names, "Marks", changes.marks);
    append_name_if(names, "Report", changes.report);
    return names;
}

static void set_assessment_members(json_t *json, const CtcAssessment *assessment)
{
    json_t *limitations = json_array(), *blockers = json_array();
    for (guint i = 0; i < assessment->limitations->len; i++)
        json_array_append_new(limitations, json_string(assessment->limitations->pdata[i]));
    for (guint i = 0; i < assessment->blockers->len; i++) {
        const CtcBlocker *blocker = &g_array_index(assessment->blockers, CtcBlocker, i);
        json_array_append_new(blockers,
                              json_pack("{ss ss}", "Code", BLOCKER_NAMES[blocker->code], "Message", blocker->message));
    }
    json_object_set_new(json, "Limitations", limitations);
    json_object_set_new(json, "Blockers", blockers);
    json_object_set_new(json, "Suggestion",
                        json_pack("{ss? ss}", "Category", ctc_category_get_name(assessment->suggestion.category),
                                  "Reason", assessment->suggestion.reason));
    json_object_set_new(json, "Recommendation", json_string(assessment->recommendation));
    json_object_set_new(json, "Technique", json_string(assessment->technique));
    json_object_set_new(json, "ProposedSegments", ctc_segment_grades_to_json(&assessment->proposed_grades));
}

/* @lesions is the encoding of @views. */
static void set_deciders(json_t *lesions, const GPtrArray *views, const GPtrArray *audit_trail)
{
    for (guint i = 0; i < views->len; i++) {
        const CtcLesion *lesion = ((const CtcLesionView *)views->pdata[i])->lesion;
        const CtcAuditEvent *event =
            lesion->decision != CTC_DECISION_NONE ? ctc_audit_trail_find_decision(audit_trail, lesion->uid) : nullptr;
        if (event != nullptr)
            json_object_set_new(json_array_get(lesions, i), "DecidedBy",
                                json_pack("{ss? ss}", "Login", event->login, "Time", event->time));
    }
}

static void set_signer_members(json_t *json, const CtcReviewView *view)
{
    static const char *const ROLE_NAMES[] = {
        [CTC_ROLE_SIGNER] = "Signer", [CTC_ROLE_SUPERVISED] = "Supervised", [CTC_ROLE_READER] = "Reader"};
    const CtcUser *user = &view->context->user;
    const CtcAuditEvent *submission = ctc_review_find_pending_submission(view->context->review);
    json_object_set_new(json, "User", json_pack("{ss? ss}", "Login", user->login, "Role", ROLE_NAMES[user->role]));
    json_object_set_new(json, "NeedsAmendmentReason", json_boolean(view->needs_amendment_reason));
    json_object_set_new(json, "Preliminary",
                        submission == nullptr
                            ? json_null()
                            : json_pack("{ss ss? ss ss?}", "Signer", submission->signer, "Login", submission->login,
                                        "Time", submission->time, "AmendmentReason", submission->amendment_reason));
}

static json_t *encode_signed_lesions(const CtcReview *review)
{
    json_t *json = json_array();
    g_autoptr(CtcReview) signed_review =
        review->signed_report != nullptr ? ctc_review_restore_signed_lesions(review) : ctc_review_new();
    for (guint i = 0; i < signed_review->lesions->len; i++) {
        const CtcReportedLesion *reported = review->signed_report->lesions->pdata[i];
        json_array_append_new(json, json_pack("{ss ss so ss}", "Uid",
                                              ((const CtcLesion *)signed_review->lesions->pdata[i])->uid, "Name",
                                              reported->name, "DiameterMm", ctc_json_encode_real(reported->diameter_mm),
                                              "Segment", ctc_segment_get_name(reported->segment)));
    }
    return json;
}

json_t *ctc_review_view_to_json(const CtcReviewView *view, const char *added_uid)
{
    const CtcReviewContext *context = view->context;
    g_autofree char *revision = ctc_compute_view_revision(context);
    g_autofree char *text = ctc_format_report_text(view->sections);
    json_t *json = json_pack("{ss ss sb ss?}", "Revision", revision, "State", ctc_review_state_get_name(view->state),
                             "MarksHidden", ctc_review_hides_marks(context->review, context->second_reader), "Category",
                             ctc_category_get_name(view->category));
    json_object_set_new(json, "Lesions", encode_lesion_views(view->assessment.lesions, context->priors));
    set_deciders(json_object_get(json, "Lesions"), view->assessment.lesions, context->review->audit_trail);
    set_signer_members(json, view);
    json_object_update_new(json, ctc_annotation_views_to_json(context));
    json_object_set_new(json, "SignedLesions", encode_signed_lesions(context->review));
    json_object_set_new(json, "Colonoscopy", ctc_colonoscopy_to_json(context->review->colonoscopy));
    if (ctc_annotations_find_by_id(context->review->annotations, added_uid) != nullptr)
        json_object_set_new(json, "AddedAnnotation", json_string(added_uid));
    set_assessment_members(json, &view->assessment);
    json_object_set_new(json, "Priors", encode_priors(context->priors));
    json_object_set_new(json, "ExcludedPriors", encode_excluded_priors(context->excluded_priors));
    json_object_set_new(json, "Report", ctc_report_fields_to_view_json(&context->review->fields));
    json_object_set_new(json, "Signatures", ctc_signatures_to_json(context->review->signatures));
    json_object_set_new(json, "Conflicts", ctc_review_conflicts_to_json(context->review));
    json_object_set_new(json, "Choices", encode_choices());
    json_object_set_new(json, "Changes", encode_changes(view->changes));
    json_object_set_new(json, "Sections", ctc_report_sections_to_json(view->sections));
    json_object_set_new(json, "Text", json_string(text));
    for (guint i = 0; added_uid != nullptr && i < view->assessment.lesions->len; i++) {
        const CtcLesionView *lesion_view = view->assessment.lesions->pdata[i];
        if (g_strcmp0(lesion_view->lesion->uid, added_uid) == 0)
            json_object_set_new(json, "Added", json_string(lesion_view->id));
    }
    return json;
}
