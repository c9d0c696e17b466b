/* Records how far the objects of a signed report have been stored, so that an interrupted signing can be resumed. */
#pragma once

#include "Engine/Review/signature.h"
#include "Plugin/Orthanc/storage.h"

constexpr char CTC_ITEM_REPORT_STATE[] = "metadata/4302";

/** Each string is "" if it has no value. */
typedef struct {
    char writer[CTC_DIGEST_SIZE]; /* a random token while objects are being stored, or after an interruption */
    char pdf_signature_id[CTC_DIGEST_SIZE]; /* the signature whose signer asked for the PDF as DICOM */
    char content_digest[CTC_DIGEST_SIZE];   /* of the signature and the attributes that the objects show */
    char checked_digest[CTC_DIGEST_SIZE];   /* of the signature and the images at the last complete check */
    char pdf_instance_id[CTC_DIGEST_SIZE];  /* Orthanc's ID of the latest report's PDF as DICOM */
    bool needs_delivery;                    /* the report is new or reissued, and may not be in the outbox yet */
} CtcReportState;

/** Reads the state of @study_id into @state, which is empty if none is stored. */
[[nodiscard]] bool ctc_report_state_read(const char *study_id, CtcReportState *state, GError **error);

/**
 * Stores @state for @study_id. Unless @expected_writer is nullptr, fails with CTC_HTTP_CONFLICT if the stored state has
 * another writer.
 */
[[nodiscard]] bool ctc_report_state_write(const char *study_id, const CtcReportState *state,
                                          const char *expected_writer, GError **error);
