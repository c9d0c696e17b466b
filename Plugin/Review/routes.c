#include "Plugin/Review/routes.h"

#include "Engine/Review/action_json.h"
#include "Engine/Review/audit_trail_json.h"
#include "Engine/Review/colonoscopy_action.h"
#include "Engine/Review/error.h"
#include "Engine/Review/undo_json.h"
#include "Engine/Review/view_json.h"
#include "Plugin/Http/identity.h"
#include "Plugin/Review/change_stamp.h"
#include "Plugin/Review/label_export.h"
#include "Plugin/Review/label_import.h"
#include "Plugin/Review/measurement.h"
#include "Plugin/Review/priors.h"
#include "Plugin/Review/report_objects.h"
#include "Plugin/Review/study_dose.h"
#include "Plugin/Review/wall_keys.h"
#include "Plugin/Store/review_store.h"
#include "Plugin/Store/study_events.h"

/* About 100,000 rows. */
constexpr size_t MAX_LABELS_BYTES = 20 << 20;
/* Each conflict means that another writer has succeeded, so this is the number of concurrent writers that is served. */
constexpr int MAX_WRITE_ATTEMPT_COUNT = 20;

/* Coverage that is about to be added needs the keys of the walls even if the review has none yet. */
static CtcStudyReview *open_with_priors(const CtcRequest *request, bool needs_wall_keys, GError **error)
{
    g_autoptr(CtcStudyReview) study = ctc_study_review_open(request->groups[0], error);
    if (study == nullptr || !ctc_study_review_load_priors(study, request, error) ||
        !ctc_study_review_load_wall_keys(study, needs_wall_keys, error) ||
        !ctc_read_study_dose(study->snapshot, &study->context.dose, error))
        return nullptr;
    study->context.user = ctc_request_get_user(request);
    return g_steal_pointer(&study);
}

/* @added_uid identifies what an action has added. It and @undo_token may be nullptr. */
static bool send_view(const CtcRequest *request, const char *added_uid, const char *undo_token, GError **error)
{
    g_autoptr(CtcStudyReview) study = open_with_priors(request, false, error);
    if (study == nullptr)
        return false;
    g_autoptr(CtcReviewView) view = ctc_review_view_new(&study->context);
    g_autoptr(json_t) json = ctc_review_view_to_json(view, added_uid);
    if (undo_token != nullptr)
        json_object_set_new(json, "UndoToken", json_string(undo_token));
    return ctc_response_send_json(request, json);
}

static bool handle_get_review(const CtcRequest *request, GError **error)
{
    return send_view(request, nullptr, nullptr, error);
}

/* Owns all that it points to. */
typedef struct {
    char *added_uid, *undo_token;
    bool has_write_conflict; /* another writer stored a review between the read and the write */
} ActionOutcome;

static void clear_outcome(ActionOutcome *outcome)
{
    g_free(outcome->added_uid);
    g_free(outcome->undo_token);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ActionOutcome, clear_outcome)

/* Completes an action that has resolved a conflict of @original or undone that, which may change the signatures. */
static bool complete_resolution(const CtcStudyReview *study, const CtcReview *original, GError **error)
{
    if (study->is_move_running)
        return ctc_set_http_error(error, CTC_HTTP_CONFLICT, "Orthanc is still copying series into this study.");
    ctc_study_review_reconcile_series(study);
    return g_strcmp0(ctc_review_get_latest_signature_id(original),
                     ctc_review_get_latest_signature_id(study->context.review)) == 0 ||
           ctc_remove_signature_caches(study->study_id, error);
}

static bool store_edit(const CtcStudyReview *study, const CtcReview *original, ActionOutcome *outcome, GError **error)
{
    if (ctc_ownership_count_resolutions(&study->context.review->ownership) !=
            ctc_ownership_count_resolutions(&original->ownership) &&
        !complete_resolution(study, original, error))
        return false;
    g_autoptr(CtcUndoRecord) record = ctc_record_undo(original, &study->context);
    outcome->undo_token = record != nullptr ? ctc_undo_record_to_token(record) : nullptr;
    return ctc_review_store_write(study->study_id, study->context.review, study->revision, error);
}

static bool check_colonoscopy_date(const char *study_id, const CtcColonoscopy *colonoscopy, GError **error)
{
    g_autoptr(CtcOrthancStudy) study = ctc_orthanc_read_study(study_id, error);
    return study != nullptr && ctc_colonoscopy_check_study_date(colonoscopy, study->date, error);
}

static bool apply_and_store_action(CtcStudyReview *study, const CtcAction *action, ActionOutcome *outcome,
                                   GError **error)
{
    if (action->colonoscopy != nullptr && !check_colonoscopy_date(study->study_id, action->colonoscopy, error))
        return false;
    g_autoptr(CtcReview) original = ctc_review_copy(study->context.review);
    CtcActionCallbacks callbacks = ctc_make_action_callbacks(study);
    if (!ctc_action_apply(action, &study->context, &callbacks, &outcome->added_uid, error))
        return false;
    bool has_signed = action->type == CTC_ACTION_SIGN && study->context.user.role == CTC_ROLE_SIGNER;
    if (has_signed)
        ctc_review_record_signature_request(original, &study->context);
    g_autoptr(GError) cause = nullptr;
    if (has_signed ? ctc_store_signed_report(study, original, action->encapsulated_pdf, &cause)
                   : store_edit(study, original, outcome, &cause))
        return true;
    outcome->has_write_conflict = g_error_matches(cause, CTC_REVIEW_ERROR, CTC_REVIEW_ERROR_CONFLICT);
    return ctc_forward_error(error, &cause);
}

static bool attempt_action(const CtcRequest *request, const json_t *body, ActionOutcome *outcome, GError **error)
{
    g_autoptr(CtcStudyReview) study = open_with_priors(request, json_object_get(body, "Wall") != nullptr, error);
    g_autoptr(CtcAction) action = study != nullptr ? ctc_action_from_json(body, &study->context, error) : nullptr;
    return action != nullptr && apply_and_store_action(study, action, outcome, error);
}

/* Moves *@cause to @error, with its HTTP status if it is a CTC_REVIEW_ERROR. Always returns false. */
static bool forward_review_error(GError **error, GError **cause)
{
    if ((*cause)->domain != CTC_REVIEW_ERROR)
        return ctc_forward_error(error, cause);
    static const CtcHttpStatus STATUSES[] = {[CTC_REVIEW_ERROR_INVALID] = CTC_HTTP_BAD_REQUEST,
                                             [CTC_REVIEW_ERROR_CONFLICT] = CTC_HTTP_CONFLICT,
                                             [CTC_REVIEW_ERROR_FORBIDDEN] = CTC_HTTP_FORBIDDEN};
    return ctc_set_http_error(error, STATUSES[(*cause)->code], "%s", (*cause)->message);
}

/* After a write conflict the action is checked against the newer review, which may differ only in another field. */
static bool handle_post_action(const CtcRequest *request, GError **error)
{
    g_autoptr(json_t) body = ctc_request_parse_json(request, error);
    if (body == nullptr)
        return false;
    const char *study_id = request->groups[0];
    for (int attempt_count = 1;; attempt_count++) {
        g_auto(ActionOutcome) outcome = {};
        g_autoptr(GError) cause = nullptr;
        if (attempt_action(request, body, &outcome, &cause)) {
            ctc_study_emit_event(study_id, CTC_STUDY_EVENT_STATE_CHANGED);
            return send_view(request, outcome.added_uid, outcome.undo_token, error);
        }
        if (!outcome.has_write_conflict || attempt_count == MAX_WRITE_ATTEMPT_COUNT)
            return forward_review_error(error, &cause);
    }
}

static bool handle_post_measure(const CtcRequest *request, GError **error)
{
    g_autoptr(json_t) body = ctc_request_parse_json(request, error);
    g_autoptr(CtcStudyReview) study = body != nullptr ? ctc_study_review_open(request->groups[0], error) : nullptr;
    if (study == nullptr)
        return false;
    g_autoptr(GError) cause = nullptr;
    g_autoptr(CtcAction) action = ctc_measure_request_from_json(body, &cause);
    CtcActionCallbacks callbacks = ctc_make_action_callbacks(study);
    g_auto(CtcAddPreview) preview = {};
    if (action == nullptr || !ctc_preview_add_action(action, &study->context, &callbacks, &preview, &cause))
        return forward_review_error(error, &cause);
    g_autoptr(json_t) json = ctc_add_preview_to_json(&preview);
    return ctc_response_send_json(request, json);
}

static bool handle_get_pdf(const CtcRequest *request, GError **error)
{
    g_autoptr(GBytes) pdf = ctc_load_signed_pdf(request->groups[0], error);
    return ctc_response_send_bytes(request, pdf, "application/pdf");
}

static bool handle_get_audit_trail(const CtcRequest *request, GError **error)
{
    g_autoptr(CtcStudyReview) study = ctc_study_review_open(request->groups[0], error);
    g_autoptr(json_t) json =
        study != nullptr ? json_pack("{so}", "Events", ctc_review_audit_view_to_json(study->context.review)) : nullptr;
    return ctc_response_send_json(request, json);
}

static bool handle_get_snapshot(const CtcRequest *request, GError **error)
{
    g_autoptr(CtcStudyReview) study = ctc_study_review_open(request->groups[0], error);
    if (study == nullptr)
        return false;
    const CtcAnnotation *snapshot = ctc_annotations_find_by_id(study->context.review->annotations, request->groups[1]);
    if (snapshot == nullptr || snapshot->image == nullptr)
        return ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "The review has no such snapshot.");
    return ctc_response_send_cacheable(request, snapshot->image, "image/jpeg", snapshot->id);
}

#define REVIEW_PATH "/studies/" CTC_ID_PATTERN "/review"

const CtcRoute CTC_REVIEW_ROUTES[] = {
    CTC_GET(REVIEW_PATH, handle_get_review),
    CTC_POST(REVIEW_PATH, handle_post_action),
    CTC_GET(REVIEW_PATH "/stamp", ctc_handle_get_change_stamp),
    CTC_POST(REVIEW_PATH "/measure", handle_post_measure),
    CTC_GET(REVIEW_PATH "/audit", handle_get_audit_trail),
    CTC_GET(REVIEW_PATH "/snapshots/([0-9a-f-]{36})\\.jpg", handle_get_snapshot),
    CTC_GET(REVIEW_PATH "/report\\.pdf", handle_get_pdf),
    CTC_GET(REVIEW_PATH "/pictures/([0-9a-f-]{36})/(M(?:-ct\\.png|-view\\.png|-height\\.png|\\.json))",
            ctc_handle_get_measurement_file),
    CTC_GET(REVIEW_PATH "/labels\\.csv", ctc_handle_get_study_labels),
    CTC_GET("/labels\\.csv", ctc_handle_get_all_labels),
    {.method = OrthancPluginHttpMethod_Post,
     .pattern = "/labels\\.csv",
     .handler = ctc_handle_post_labels,
     .max_body_bytes = MAX_LABELS_BYTES},
    CTC_ROUTES_END,
};
