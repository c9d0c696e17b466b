#include "Plugin/Review/report_dispatch.h"

#include "Engine/Review/report_document.h"
#include "Plugin/Orthanc/destinations.h"
#include "Plugin/Orthanc/resources.h"
#include "Plugin/Review/study_review.h"
#include "Plugin/Store/outbox_store.h"
#include "Plugin/Store/review_store.h"

/* The Study from which the series came, the Signature that its outbox had, and IsCopy once both studies were seen to
 * have that signature. */
constexpr char ITEM_REPORT_ORIGIN[] = "metadata/4311";

typedef enum : uint8_t {
    ORIGIN_NONE,   /* the report was not queued for another study */
    ORIGIN_COPIED, /* it was, and that study still has it */
    ORIGIN_MOVED,
} ReportOrigin;

static bool has_outbox(const char *study_id)
{
    return !ctc_item_is_absent(CTC_STUDY_ITEM(study_id, CTC_ITEM_OUTBOX));
}

bool ctc_record_report_origin(const char *source_id, const CtcReview *source_review, const char *target_id,
                              GError **error)
{
    const CtcSignature *signature = ctc_review_get_latest_signature(source_review);
    if (signature == nullptr || !has_outbox(source_id))
        return true;
    g_autoptr(json_t) json = json_pack("{ss ss}", "Study", source_id, "Signature", signature->id);
    return ctc_item_write_json(CTC_STUDY_ITEM(target_id, ITEM_REPORT_ORIGIN), json, nullptr, error);
}

static json_t *read_origin(const char *study_id)
{
    return ctc_item_read_json(CTC_STUDY_ITEM(study_id, ITEM_REPORT_ORIGIN), nullptr, nullptr);
}

/* @json may be nullptr. A source that cannot be read counts as having the report. */
static ReportOrigin classify_origin(const json_t *json, const CtcReview *review)
{
    const char *source_id = ctc_json_get_string(json, "Study"), *signature_id = ctc_json_get_string(json, "Signature");
    if (json == nullptr || ctc_review_find_signature(review, signature_id) == nullptr)
        return ORIGIN_NONE;
    g_autoptr(CtcStudyReview) source = ctc_study_review_open(source_id, nullptr);
    bool is_moved = source != nullptr ? ctc_review_find_signature(source->context.review, signature_id) == nullptr
                                      : ctc_orthanc_is_study_absent(source_id);
    return is_moved ? ORIGIN_MOVED : ORIGIN_COPIED;
}

char *ctc_format_report_identity(const CtcReview *review, const json_t *image_tags)
{
    GString *text = g_string_new(ctc_review_get_latest_signature(review)->id);
    for (int i = 0; i < CTC_STUDY_ATTRIBUTE_COUNT; i++)
        g_string_append_printf(
            text, "\n%s", ctc_json_get_string(image_tags, ctc_name_table_get_name(&CTC_STUDY_ATTRIBUTE_KEYWORDS, i)));
    return g_string_free(text, false);
}

void ctc_compute_report_version(const CtcReview *review, const json_t *image_tags,
                                char version[CTC_REPORT_VERSION_SIZE])
{
    g_autofree char *identity = ctc_format_report_identity(review, image_tags);
    g_autofree char *text =
        g_strjoin(" ", identity, ctc_review_get_latest_signature(review)->sop_instance_uid, nullptr);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_strlcpy(version, checksum, CTC_REPORT_VERSION_SIZE);
}

bool ctc_dispatch_signed_report(const char *study_id, const json_t *image_tags, GError **error)
{
    if (ctc_count_destinations() == 0)
        return true;
    g_autoptr(CtcReview) review = ctc_review_store_read(study_id, nullptr, error);
    if (review == nullptr)
        return false;
    const CtcSignature *signature = ctc_review_get_latest_signature(review);
    g_autoptr(json_t) origin = read_origin(study_id);
    if (signature == nullptr || signature->is_imported ||
        (!has_outbox(study_id) && classify_origin(origin, review) == ORIGIN_COPIED))
        return true;
    char version[CTC_REPORT_VERSION_SIZE];
    ctc_compute_report_version(review, image_tags, version);
    for (int i = 0; i < ctc_count_destinations(); i++)
        if (!ctc_outbox_queue_report(study_id, ctc_get_destination(i)->name, version, false, error))
            return false;
    return true;
}

bool ctc_has_queued_report_moved_in(const char *study_id, const CtcReview *review)
{
    g_autoptr(json_t) json = read_origin(study_id);
    if (json == nullptr || json_is_true(json_object_get(json, "IsCopy")) || has_outbox(study_id))
        return false;
    ReportOrigin origin = classify_origin(json, review);
    if (origin == ORIGIN_COPIED) {
        json_object_set_new(json, "IsCopy", json_true());
        ctc_item_write_json(CTC_STUDY_ITEM(study_id, ITEM_REPORT_ORIGIN), json, nullptr, nullptr);
    }
    return origin == ORIGIN_MOVED;
}

bool ctc_is_reissue_a_correction(const char *study_id, const CtcReview *review)
{
    return has_outbox(study_id) || ctc_has_queued_report_moved_in(study_id, review);
}

bool ctc_is_dicom_pdf_dispatched(void)
{
    for (int i = 0; i < ctc_count_destinations(); i++)
        if (ctc_get_destination(i)->protocol == CTC_PROTOCOL_DICOM && ctc_get_destination(i)->includes_pdf)
            return true;
    return false;
}
