#include "Plugin/Review/report_objects.h"

#include "Engine/Review/changes.h"
#include "Plugin/Base/lock.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/derived_objects.h"
#include "Plugin/Orthanc/image_tags.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Review/reconciliation.h"
#include "Plugin/Review/report_dispatch.h"
#include "Plugin/Review/report_queue.h"
#include "Plugin/Review/report_rendering.h"
#include "Plugin/Review/signed_sr_status.h"
#include "Plugin/Store/report_state.h"
#include "Plugin/Store/review_store.h"

/* Serializes this node's writers. The writer token in CtcReportState detects those of other nodes. */
static pthread_mutex_t writer_mutex = PTHREAD_MUTEX_INITIALIZER;

static void compute_digest(const char *text, char digest[CTC_DIGEST_SIZE])
{
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_strlcpy(digest, checksum, CTC_DIGEST_SIZE);
}

static void compute_content_digest(const CtcReview *review, const json_t *image_tags, char digest[CTC_DIGEST_SIZE])
{
    g_autofree char *text = ctc_format_report_identity(review, image_tags);
    compute_digest(text, digest);
}

/* Returns whether storing was interrupted, or the objects were stored for another signature or other attributes. */
static bool are_objects_outdated(const CtcReportState *state, const CtcReview *review, const json_t *image_tags)
{
    char digest[CTC_DIGEST_SIZE];
    compute_content_digest(review, image_tags, digest);
    return state->writer[0] != '\0' ||
           (state->content_digest[0] != '\0' && !g_str_equal(digest, state->content_digest));
}

/* Returns Orthanc's response, which the caller owns. */
static json_t *post_instance(const CtcScratch *scratch, const char *file_name, const char *study_id, GError **error)
{
    g_autoptr(GBytes) file = ctc_scratch_read_file(scratch, file_name, error);
    g_autoptr(json_t) response = file != nullptr ? ctc_orthanc_post_bytes("/instances", file, error) : nullptr;
    if (response == nullptr || (ctc_json_member_equals(response, "ParentStudy", study_id) &&
                                !ctc_json_member_equals(response, "Status", "FilteredOut")))
        return g_steal_pointer(&response);
    ctc_set_http_error(error, CTC_HTTP_INTERNAL, "Orthanc did not store %s in the study", file_name);
    return nullptr;
}

static bool store_instance(const CtcScratch *scratch, const char *file_name, const char *study_id, GError **error)
{
    g_autoptr(json_t) response = post_instance(scratch, file_name, study_id, error);
    return response != nullptr;
}

static bool find_viewer_objects(const char *study_id, GPtrArray *instance_ids, GError **error)
{
    g_autoptr(GPtrArray) all_series = ctc_orthanc_list_series(study_id, error);
    return all_series != nullptr &&
           ctc_derived_objects_find(all_series, CTC_SERIES_ACCEPTED_MEASUREMENTS, instance_ids, error) &&
           ctc_derived_objects_find(all_series, CTC_SERIES_ACCEPTED_KEY_IMAGES, instance_ids, error);
}

/* The objects of an earlier signature are deleted, because they may show a lesion that has since been rejected. */
static bool replace_viewer_objects(const CtcScratch *scratch, const char *study_id, GError **error)
{
    g_autoptr(GPtrArray) obsolete_ids = g_ptr_array_new_with_free_func(g_free);
    if (!find_viewer_objects(study_id, obsolete_ids, error) || !ctc_derived_objects_delete(obsolete_ids, error))
        return false;
    for (int index = 0; ctc_get_settings()->store_accepted_lesions; index++) {
        g_autofree char *file_name = ctc_format_viewer_object_name(index);
        g_autofree char *path = g_build_filename(scratch->path, file_name, nullptr);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            break;
        if (!store_instance(scratch, file_name, study_id, error))
            return false;
    }
    return true;
}

/* An earlier PDF instance is verified and stays, so each later report needs one too. */
static bool needs_dicom_pdf(const CtcStudyReview *study, const CtcReportState *state)
{
    const GPtrArray *all_series = study->snapshot->inputs->all_series;
    for (guint i = 0; i < all_series->len; i++) {
        const CtcOrthancSeries *series = all_series->pdata[i];
        if (g_str_equal(series->manufacturer, CTC_MANUFACTURER) && g_str_equal(series->modality, "DOC"))
            return true;
    }
    return g_str_equal(state->pdf_signature_id, ctc_review_get_latest_signature(study->context.review)->id) ||
           (state->needs_delivery && ctc_is_dicom_pdf_dispatched());
}

static bool store_dicom_pdf(const CtcScratch *scratch, const char *study_id, CtcReportState *state, GError **error)
{
    g_autoptr(json_t) response = post_instance(scratch, "report-pdf.dcm", study_id, error);
    g_strlcpy(state->pdf_instance_id, ctc_json_get_string(response, "ID"), sizeof state->pdf_instance_id);
    return response != nullptr;
}

/* Marks the objects as incomplete, with a new writer token in @state. */
static bool begin_storing(const char *study_id, CtcReportState *state, GError **error)
{
    g_autofree char *token = g_uuid_string_random();
    g_strlcpy(state->writer, token, sizeof state->writer);
    return ctc_report_state_write(study_id, state, nullptr, error);
}

/* Queues the report for delivery, stores all objects but the SR, and marks them as complete. Each write can be
 * repeated. */
static bool finish_storing(const CtcStudyReview *study, const CtcScratch *scratch, const json_t *image_tags,
                           CtcReportState *state, GError **error)
{
    const char *study_id = study->study_id;
    g_autoptr(GBytes) pdf = ctc_scratch_read_file(scratch, "report.pdf", error);
    if (pdf == nullptr || (state->needs_delivery && !ctc_dispatch_signed_report(study_id, image_tags, error)) ||
        !replace_viewer_objects(scratch, study_id, error) ||
        !ctc_item_write_bytes(CTC_STUDY_ITEM(study_id, CTC_ITEM_REPORT_PDF), pdf, nullptr, error) ||
        (needs_dicom_pdf(study, state) && !store_dicom_pdf(scratch, study_id, state, error)))
        return false;
    CtcReportState complete = *state;
    complete.writer[0] = '\0';
    complete.needs_delivery = false;
    compute_content_digest(study->context.review, image_tags, complete.content_digest);
    if (ctc_report_state_write(study_id, &complete, state->writer, error))
        return true;
    /* The writes of two nodes may have interleaved, so the objects must be stored again. */
    [[maybe_unused]] bool is_marked = begin_storing(study_id, state, nullptr);
    return false;
}

/* The stored review gets the signature only by importing it from the stored SR, so no failure between these steps can
 * leave one without the other. Writing @unsigned_review first changes the revision, which stops a concurrent signer. */
bool ctc_store_signed_report(const CtcStudyReview *study, CtcReview *unsigned_review, bool encapsulate_pdf,
                             GError **error)
{
    const char *study_id = study->study_id;
    g_autoptr(json_t) image_tags = ctc_orthanc_read_image_tags(study_id, error);
    g_autoptr(CtcScratch) scratch = image_tags != nullptr ? ctc_render_report(study, image_tags, error) : nullptr;
    if (scratch == nullptr)
        return false;
    CtcReportState state = {.needs_delivery = true};
    if (encapsulate_pdf)
        g_strlcpy(state.pdf_signature_id, ctc_review_get_latest_signature(study->context.review)->id, CTC_DIGEST_SIZE);
    CTC_LOCK(&writer_mutex);
    if (!ctc_review_store_write(study_id, unsigned_review, study->revision, error) ||
        !begin_storing(study_id, &state, error) || !store_instance(scratch, "report.dcm", study_id, error))
        return false;
    g_autoptr(GError) cause = nullptr;
    if (!ctc_reconcile_review(study_id, &cause) || !finish_storing(study, scratch, image_tags, &state, &cause)) {
        ctc_log_warning("Study %s is signed, and its other objects will be stored later: %s", study_id, cause->message);
        ctc_report_queue_add_study(study_id);
    }
    return true;
}

static bool update_sr_uids(CtcReview **review, void *data, GError **)
{
    const CtcSignature *reissued = data;
    CtcSignature *signature = ctc_review_find_signature(*review, reissued->id);
    if (signature != nullptr)
        ctc_signature_set_sr_uids(signature, reissued->series_uid, reissued->sop_instance_uid);
    return true;
}

/* Stores a successor of the latest signature's SR. Its UIDs are deterministic, so a repetition adds no duplicate. */
static bool reissue_sr(const CtcStudyReview *study, const CtcScratch *scratch, GError **error)
{
    g_autoptr(json_t) response = post_instance(scratch, "report.dcm", study->study_id, error);
    g_autoptr(json_t) tags = response != nullptr ? ctc_orthanc_get_json(error, "/instances/%s/tags?simplify",
                                                                        ctc_json_get_string(response, "ID"))
                                                 : nullptr;
    if (tags == nullptr)
        return false;
    CtcSignature *signature = ctc_review_get_latest_signature(study->context.review);
    ctc_signature_set_sr_uids(signature, ctc_json_get_string(tags, "SeriesInstanceUID"),
                              ctc_json_get_string(tags, "SOPInstanceUID"));
    return ctc_review_store_update(study->study_id, update_sr_uids, signature, error);
}

/* The SR does not show this if a /modify that keeps the UIDs has corrected it too, or if the images have moved without
 * it. The content_digest of @state is empty until this study's objects have been stored once. */
static bool is_queued_report_outdated(const CtcStudyReview *study, const CtcReportState *state,
                                      const json_t *image_tags)
{
    const CtcReview *review = study->context.review;
    if (ctc_review_get_latest_signature(review)->is_imported)
        return false;
    if (state->content_digest[0] == '\0')
        return state->writer[0] == '\0' && ctc_has_queued_report_moved_in(study->study_id, review);
    char digest[CTC_DIGEST_SIZE];
    compute_content_digest(review, image_tags, digest);
    return !g_str_equal(digest, state->content_digest) && ctc_is_reissue_a_correction(study->study_id, review);
}

static bool update_objects(const CtcStudyReview *study, CtcReportState *state, GError **error)
{
    g_autoptr(json_t) image_tags = ctc_orthanc_read_image_tags(study->study_id, error);
    CtcSignedSrStatus sr;
    if (image_tags == nullptr || !ctc_signed_sr_read_status(study, image_tags, &sr, error))
        return false;
    /* A signature covers only the images that were signed. */
    bool needs_reissue =
        !ctc_find_changes_since_signing(&study->context).images &&
        (sr.has_other_patient_data || sr.has_broken_references || is_queued_report_outdated(study, state, image_tags));
    if (!needs_reissue && !are_objects_outdated(state, study->context.review, image_tags))
        return state->content_digest[0] == '\0' || ctc_report_state_write(study->study_id, state, "", error);
    state->needs_delivery |= needs_reissue && ctc_is_reissue_a_correction(study->study_id, study->context.review);
    g_autoptr(CtcScratch) scratch = ctc_render_report(study, image_tags, error);
    return scratch != nullptr && begin_storing(study->study_id, state, error) &&
           (!needs_reissue || reissue_sr(study, scratch, error)) &&
           finish_storing(study, scratch, image_tags, state, error);
}

bool ctc_reconcile_report_objects(const char *study_id, GError **error)
{
    CTC_LOCK(&writer_mutex);
    CtcReportState state;
    g_autoptr(CtcStudyInputs) inputs = ctc_study_inputs_read(study_id, error);
    g_autoptr(CtcReview) review = inputs != nullptr ? ctc_review_store_read(study_id, nullptr, error) : nullptr;
    if (review == nullptr || !ctc_report_state_read(study_id, &state, error))
        return false;
    const CtcSignature *signature = ctc_review_get_latest_signature(review);
    if (signature == nullptr)
        return true;
    g_autofree char *checked_text = g_strjoin(" ", signature->id, inputs->stamp, signature->series_uid, nullptr);
    char checked_digest[CTC_DIGEST_SIZE];
    compute_digest(checked_text, checked_digest);
    if (state.writer[0] == '\0' && g_str_equal(checked_digest, state.checked_digest))
        return true;
    g_strlcpy(state.checked_digest, checked_digest, CTC_DIGEST_SIZE);
    g_autoptr(CtcStudyReview) study = ctc_study_review_open(study_id, error);
    if (study == nullptr)
        return false;
    /* The study is queued again when its analysis has settled. */
    return study->context.review->signed_report == nullptr || ctc_is_analysis_pending(&study->context) ||
           study->snapshot->is_stale || update_objects(study, &state, error);
}

CtcStudyReview *ctc_open_signed_study(const char *study_id, GError **error)
{
    g_autoptr(CtcStudyReview) study = ctc_study_review_open(study_id, error);
    if (study == nullptr || study->context.review->signed_report != nullptr)
        return g_steal_pointer(&study);
    ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "The study has no signed report.");
    return nullptr;
}

GPtrArray *ctc_list_report_instances(const CtcStudyReview *study, bool includes_pdf, GError **error)
{
    CTC_LOCK(&writer_mutex);
    CtcReportState state;
    if (!ctc_report_state_read(study->study_id, &state, error))
        return nullptr;
    const char *series_uid = ctc_review_get_latest_signature(study->context.review)->series_uid;
    const CtcOrthancSeries *sr =
        series_uid != nullptr ? ctc_study_inputs_find_series(study->snapshot->inputs, series_uid) : nullptr;
    if (state.writer[0] != '\0' || sr == nullptr || sr->instance_ids[0] == nullptr) {
        ctc_set_http_error(error, CTC_HTTP_CONFLICT, "Not all of the report's DICOM objects are stored.");
        return nullptr;
    }
    g_autoptr(GPtrArray) instance_ids = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(instance_ids, g_strdup(sr->instance_ids[0]));
    if (includes_pdf && state.pdf_instance_id[0] != '\0')
        g_ptr_array_add(instance_ids, g_strdup(state.pdf_instance_id));
    return find_viewer_objects(study->study_id, instance_ids, error) ? g_steal_pointer(&instance_ids) : nullptr;
}

GBytes *ctc_load_signed_pdf(const char *study_id, GError **error)
{
    g_autoptr(CtcStudyReview) study = ctc_open_signed_study(study_id, error);
    if (study == nullptr)
        return nullptr;
    g_autoptr(json_t) image_tags = ctc_orthanc_read_image_tags(study_id, error);
    CtcReportState state;
    CtcSignedSrStatus sr;
    if (image_tags == nullptr || !ctc_report_state_read(study_id, &state, error) ||
        !ctc_signed_sr_read_status(study, image_tags, &sr, error))
        return nullptr;
    CtcItem item = CTC_STUDY_ITEM(study_id, CTC_ITEM_REPORT_PDF);
    bool is_cacheable = !sr.has_other_patient_data && !are_objects_outdated(&state, study->context.review, image_tags);
    GBytes *pdf = is_cacheable ? ctc_item_read_bytes(item, nullptr, nullptr) : nullptr;
    if (pdf != nullptr)
        return pdf;
    g_autoptr(CtcScratch) scratch = ctc_render_report(study, image_tags, error);
    pdf = scratch != nullptr ? ctc_scratch_read_file(scratch, "report.pdf", error) : nullptr;
    /* A read-only or full archive refuses the write, and the PDF is then rendered on each request. */
    if (pdf != nullptr && is_cacheable)
        ctc_item_write_bytes(item, pdf, CTC_REVISION_ABSENT, nullptr);
    return pdf;
}
