#include "Engine/Review/signing.h"

#include "Engine/Review/change_log_json.h"
#include "Engine/Review/digests_json.h"
#include "Engine/Review/error.h"
#include "Engine/Review/report_composition.h"
#include "Engine/Review/submission.h"
#include "Engine/Review/view.h"

constexpr guint MAX_SIGNATURE_COUNT = 100;

static void replace_signed_report(CtcReview *review, CtcSignedReport *report)
{
    g_clear_pointer(&review->signed_report, ctc_signed_report_free);
    review->signed_report = report;
}

static void append_signature(const CtcReviewView *view, const char *signer, const char *amendment_reason)
{
    CtcReview *review = view->context->review;
    CtcSignature *signature = g_new0(CtcSignature, 1);
    signature->id = g_uuid_string_random();
    signature->signer = g_strdup(signer);
    signature->time = ctc_format_current_time();
    signature->login = g_strdup(view->context->user.login);
    signature->site = g_strdup(view->context->user.site);
    const CtcAuditEvent *submission = ctc_review_find_pending_submission(review);
    if (submission != nullptr) {
        signature->drafter = g_strdup(submission->signer);
        signature->drafter_login = g_strdup(submission->login);
    }
    signature->amendment_reason = g_strdup(
        amendment_reason == nullptr && submission != nullptr ? submission->amendment_reason : amendment_reason);
    signature->category = view->category;
    signature->digests = ctc_compute_signature_digests(view->context);

    replace_signed_report(review, ctc_compose_signed_report(view->context, &view->assessment, signature));
    g_ptr_array_add(review->signatures, signature);
}

/* Returns a copy of @text on one line and without surrounding spaces, or nullptr if it is blank. */
static char *normalize_entry(const char *text)
{
    g_autofree char *line = g_strstrip(g_strdelimit(g_strdup(text), "\t\r\n", ' '));
    return line[0] != '\0' ? g_steal_pointer(&line) : nullptr;
}

bool ctc_review_sign_report(const CtcReviewContext *context, const CtcSigningRequest *request, GError **error)
{
    if (context->user.role == CTC_ROLE_READER) {
        g_set_error_literal(error, CTC_REVIEW_ERROR, CTC_REVIEW_ERROR_FORBIDDEN, CTC_NOT_A_SIGNER_MESSAGE);
        return false;
    }
    g_autoptr(CtcReviewView) view = ctc_review_view_new(context);
    const char *blocker_message = ctc_assessment_get_blocker_message(&view->assessment);
    if (blocker_message != nullptr)
        return ctc_set_invalid_request_error(error, "%s", blocker_message);
    if (!request->whole_colon_read)
        return ctc_set_invalid_request_error(
            error, "Signing needs the reader's confirmation that the whole colon was read (WholeColonRead).");
    g_autofree char *name = normalize_entry(request->signer);
    if (name == nullptr)
        return ctc_set_invalid_request_error(error, "Signing needs the signer's name (Signer).");
    g_autofree char *reason =
        context->review->signatures->len > 0 ? normalize_entry(request->amendment_reason) : nullptr;
    if (reason == nullptr && view->needs_amendment_reason)
        return ctc_set_invalid_request_error(error, "Amending a signed report needs a reason (AmendmentReason).");
    if (context->review->signatures->len >= MAX_SIGNATURE_COUNT)
        return ctc_set_invalid_request_error(error, "A study can be signed at most %u times.", MAX_SIGNATURE_COUNT);
    if (context->user.role == CTC_ROLE_SUPERVISED)
        ctc_review_record_submission(context, name, view->category, reason);
    else
        append_signature(view, name, reason);
    return true;
}

void ctc_review_record_signature_request(CtcReview *unsigned_review, const CtcReviewContext *context)
{
    CtcAuditEvent *event = ctc_audit_trail_append_event(unsigned_review->audit_trail, CTC_AUDIT_SIGNATURE_REQUEST,
                                                        "Sign", context->user.login, "");
    event->reference = g_strdup(ctc_review_get_latest_signature_id(context->review));
    ctc_audit_event_add_study_series(event, context->result);
}

static char *describe_signature(const CtcSignature *signature)
{
    GString *text = g_string_new(nullptr);
    g_string_append_printf(text, "Signed as %s by %s", ctc_category_get_name(signature->category), signature->signer);
    if (signature->is_imported)
        g_string_append_printf(text, " at %s on %s", signature->site != nullptr ? signature->site : "another site",
                               signature->time);
    if (signature->drafter != nullptr)
        g_string_append_printf(text, "\nCountersigns the report of %s", signature->drafter);
    if (signature->amendment_reason != nullptr)
        g_string_append_printf(text, "\nReason for the amendment: %s", signature->amendment_reason);
    return g_string_free(text, false);
}

/* Inserts a copy of @signature, which @embedded has, at @index of the signatures of @review; -1 appends it. */
static void insert_signature(CtcReview *review, int index, const CtcSignature *signature, const CtcReview *embedded)
{
    const CtcAuditEvent *request =
        ctc_audit_trail_find_event(review->audit_trail, CTC_AUDIT_SIGNATURE_REQUEST, signature->id);
    CtcSignature *copy = ctc_signature_copy(signature);
    copy->is_imported = request == nullptr;
    g_ptr_array_insert(review->signatures, index, copy);
    g_autofree char *details = describe_signature(copy);
    CtcAuditEvent *event = ctc_audit_trail_append_event(review->audit_trail, CTC_AUDIT_SIGNATURE,
                                                        request != nullptr ? "Sign" : "ImportSignature",
                                                        request != nullptr ? request->login : nullptr, details);
    event->reference = g_strdup(signature->id);
    for (guint i = 0; request != nullptr && i < request->series_uids->len; i++)
        ctc_uid_set_add(event->series_uids, request->series_uids->pdata[i]);
    for (guint i = 0; request == nullptr && embedded->scope != nullptr && i < embedded->scope->series->len; i++)
        ctc_uid_set_add(event->series_uids, g_array_index(embedded->scope->series, CtcScopedSeries, i).uid);
}

static int64_t get_unix_time(const CtcSignature *signature)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(signature->time, nullptr);
    return g_date_time_to_unix(time);
}

static bool has_unsigned_work(const CtcReview *review)
{
    g_autoptr(CtcReview) empty_review = ctc_review_new();
    char empty_digest[CTC_DIGEST_SIZE], digest[CTC_DIGEST_SIZE];
    ctc_compute_work_digest(empty_review, empty_digest);
    ctc_compute_work_digest(review, digest);
    const CtcSignature *latest = ctc_review_get_latest_signature(review);
    return !g_str_equal(digest, empty_digest) && (latest == nullptr || !g_str_equal(digest, latest->digests.work));
}

/* Clocks differ between sites and have a resolution of one second, so the signature history takes precedence. */
static bool is_signed_later(const CtcReview *embedded, const CtcReview *review)
{
    const CtcSignature *latest = ctc_review_get_latest_signature(review);
    return latest == nullptr || ctc_review_find_signature(embedded, latest->id) != nullptr ||
           get_unix_time(ctc_review_get_latest_signature(embedded)) > get_unix_time(latest);
}

void ctc_review_import_signature(CtcReview *review, const CtcReview *embedded)
{
    const CtcSignature *imported = ctc_review_get_latest_signature(embedded);
    if (imported == nullptr || ctc_review_find_signature(review, imported->id) != nullptr)
        return;
    if (!is_signed_later(embedded, review)) {
        insert_signature(review, 0, imported, embedded);
        return;
    }
    if (!has_unsigned_work(review)) {
        ctc_review_replace_work(review, embedded);
        ctc_annotations_merge_all(review->annotations, embedded->annotations);
    }
    if (review->signatures->len == 0)
        review->colonoscopy = ctc_colonoscopy_copy(embedded->colonoscopy);
    replace_signed_report(review, ctc_signed_report_copy(embedded->signed_report));
    review->marks_revealed = true;
    for (guint i = 0; i < embedded->signatures->len; i++) {
        const CtcSignature *signature = embedded->signatures->pdata[i];
        if (ctc_review_find_signature(review, signature->id) == nullptr)
            insert_signature(review, -1, signature, embedded);
    }
}
