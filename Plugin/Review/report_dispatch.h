/* Puts a study's latest signed report into its outbox. */
#pragma once

#include "Engine/Messages/report_message.h"
#include "Plugin/Base/error.h"
#include "Plugin/Base/json.h"

/**
 * Returns a new string with the id of the latest signature of @review, and the patient and study attributes in
 * @image_tags. Its digest is stored, so its format must not change.
 */
[[nodiscard]] char *ctc_format_report_identity(const CtcReview *review, const json_t *image_tags);

/**
 * Writes the version of the signed report of @review to @version. It changes with each amendment and reissue, and with
 * the attributes in @image_tags, so that a receiver never takes another patient's message for a duplicate.
 */
void ctc_compute_report_version(const CtcReview *review, const json_t *image_tags,
                                char version[CTC_REPORT_VERSION_SIZE]);

/**
 * Records that @target_id receives a series of @source_id, if the report of @source_review has been queued. It must be
 * called during the move, because Orthanc may then delete the source with its outbox.
 */
[[nodiscard]] bool ctc_record_report_origin(const char *source_id, const CtcReview *source_review,
                                            const char *target_id, GError **error);

/**
 * Queues the stored report of @study_id for each destination that has not had that version. It omits a report that was
 * signed at another site, and the copy of one that another study has queued and still has: that may bear a pseudonym,
 * and would replace the original at the destination.
 */
[[nodiscard]] bool ctc_dispatch_signed_report(const char *study_id, const json_t *image_tags, GError **error);

/**
 * Returns whether the report in @review was queued for another study, has moved from there to @study_id, and is not yet
 * queued here. A copy is recorded as one, so that a later deletion of its source does not make it a move.
 */
bool ctc_has_queued_report_moved_in(const char *study_id, const CtcReview *review);

/** Returns whether reissuing the report in @review corrects one that was queued, for @study_id or before a move. */
bool ctc_is_reissue_a_correction(const char *study_id, const CtcReview *review);

/** Returns whether a destination receives the PDF as a DICOM instance. */
bool ctc_is_dicom_pdf_dispatched(void);
