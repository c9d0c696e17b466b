#include "Plugin/Delivery/outgoing_report.h"

#include "Plugin/Orthanc/image_tags.h"
#include "Plugin/Review/report_dispatch.h"
#include "Plugin/Review/report_objects.h"
#include "Plugin/Review/report_rendering.h"
#include "Plugin/Review/signed_sr_status.h"
#include "Plugin/Store/review_store.h"

/* The PDF is read apart from the review, and so could be that of a later signature. */
static bool load_pdf(CtcOutgoingReport *report, GError **error)
{
    const CtcStudyReview *study = report->study;
    report->message.pdf = ctc_load_signed_pdf(study->study_id, error);
    g_autoptr(CtcReview) review =
        report->message.pdf != nullptr ? ctc_review_store_read(study->study_id, nullptr, error) : nullptr;
    return review != nullptr && (g_strcmp0(ctc_review_get_latest_signature_id(review),
                                           ctc_review_get_latest_signature_id(study->context.review)) == 0 ||
                                 ctc_set_http_error(error, CTC_HTTP_CONFLICT, "The report has just been amended."));
}

CtcOutgoingReport *ctc_outgoing_report_load(const char *study_id, bool includes_pdf, GError **error)
{
    g_autoptr(CtcOutgoingReport) report = g_new0(CtcOutgoingReport, 1);
    report->study = ctc_open_signed_study(study_id, error);
    if (report->study == nullptr)
        return nullptr;
    const CtcReview *review = report->study->context.review;
    if (ctc_review_has_conflict(review)) {
        ctc_set_http_error(error, CTC_HTTP_CONFLICT,
                           "The study has a conflicting review, which a reader must resolve.");
        return nullptr;
    }
    g_autoptr(json_t) image_tags = ctc_orthanc_read_image_tags(study_id, error);
    CtcSignedSrStatus sr = {};
    if (image_tags == nullptr || !ctc_signed_sr_read_status(report->study, image_tags, &sr, error))
        return nullptr;
    if (sr.has_other_patient_data) {
        ctc_set_http_error(error, CTC_HTTP_CONFLICT, "The patient's data has changed since the report was issued.");
        return nullptr;
    }
    report->document = ctc_build_report_document(report->study, image_tags);
    ctc_compute_report_version(review, image_tags, report->version);
    report->message = (CtcReportMessage){
        .document = report->document,
        .report_id = ((const CtcSignature *)review->signatures->pdata[0])->id,
        .version = report->version,
        .is_correction = review->signed_report->replaced != nullptr || sr.has_predecessor,
    };
    return !includes_pdf || load_pdf(report, error) ? g_steal_pointer(&report) : nullptr;
}

void ctc_outgoing_report_free(CtcOutgoingReport *report)
{
    g_clear_pointer(&report->study, ctc_study_review_free);
    g_clear_pointer(&report->document, ctc_report_document_free);
    g_clear_pointer(&report->message.pdf, g_bytes_unref);
    g_free(report);
}
