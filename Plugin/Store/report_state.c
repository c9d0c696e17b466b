#include "Plugin/Store/report_state.h"

#include "Engine/Base/json_reader.h"

typedef struct {
    const CtcReportState *state;
    const char *expected_writer;
} StateUpdate;

bool ctc_report_state_read(const char *study_id, CtcReportState *state, GError **error)
{
    *state = (CtcReportState){};
    g_autoptr(GError) cause = nullptr;
    g_autoptr(json_t) json = ctc_item_read_json(CTC_STUDY_ITEM(study_id, CTC_ITEM_REPORT_STATE), nullptr, &cause);
    if (json == nullptr)
        return ctc_error_has_status(cause, CTC_HTTP_NOT_FOUND) || ctc_forward_error(error, &cause);
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, CTC_ITEM_REPORT_STATE, &first_error);
    ctc_json_read_string_into(&reader, "Writer", state->writer, CTC_DIGEST_SIZE);
    ctc_json_read_string_into(&reader, "PdfSignature", state->pdf_signature_id, CTC_DIGEST_SIZE);
    ctc_json_read_string_into(&reader, "Content", state->content_digest, CTC_DIGEST_SIZE);
    ctc_json_read_string_into(&reader, "Checked", state->checked_digest, CTC_DIGEST_SIZE);
    /* Version 0.1.0 stored neither. */
    if (ctc_json_reader_has_member(&reader, "PdfInstance")) {
        ctc_json_read_string_into(&reader, "PdfInstance", state->pdf_instance_id, CTC_DIGEST_SIZE);
        state->needs_delivery = ctc_json_read_bool(&reader, "NeedsDelivery");
    }
    return ctc_json_reader_finish(&reader, error);
}

static bool replace_state(const json_t *stored, json_t **replacement, void *data, GError **error)
{
    const StateUpdate *update = data;
    if (update->expected_writer != nullptr && stored != nullptr &&
        !ctc_json_member_equals(stored, "Writer", update->expected_writer))
        return ctc_set_http_error(error, CTC_HTTP_CONFLICT, "Another node is storing the objects of the report.");
    const CtcReportState *state = update->state;
    *replacement = json_pack("{ss ss ss ss ss sb}", "Writer", state->writer, "PdfSignature", state->pdf_signature_id,
                             "Content", state->content_digest, "Checked", state->checked_digest, "PdfInstance",
                             state->pdf_instance_id, "NeedsDelivery", state->needs_delivery);
    return true;
}

bool ctc_report_state_write(const char *study_id, const CtcReportState *state, const char *expected_writer,
                            GError **error)
{
    return ctc_item_update_json(CTC_STUDY_ITEM(study_id, CTC_ITEM_REPORT_STATE), replace_state,
                                &(StateUpdate){state, expected_writer}, error);
}
