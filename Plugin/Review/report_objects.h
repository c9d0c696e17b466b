/* The objects of a signed report, which `ctc-cad report` renders: the SR, the PDF, and those for other viewers. */
#pragma once

#include "Plugin/Review/study_review.h"

/**
 * Renders and stores the report that has just been signed in study->context.review. @unsigned_review is the review as
 * it was read. If @encapsulate_pdf, the PDF is also stored as a DICOM instance.
 * Fails with CTC_REVIEW_ERROR_CONFLICT, before storing anything, if the stored review has changed since it was read.
 * Succeeds once the SR is stored: ctc_reconcile_report_objects() stores any other object that fails.
 */
[[nodiscard]] bool ctc_store_signed_report(const CtcStudyReview *study, CtcReview *unsigned_review,
                                           bool encapsulate_pdf, GError **error);

/**
 * Makes the stored objects of @study_id follow its latest signature and its images: completes an interrupted signing,
 * and reissues a report whose patient data or image UIDs have been corrected. Never deletes a verified object.
 */
[[nodiscard]] bool ctc_reconcile_report_objects(const char *study_id, GError **error);

/** As ctc_study_review_open(), but fails with CTC_HTTP_NOT_FOUND if @study_id has no signed report. */
[[nodiscard]] CtcStudyReview *ctc_open_signed_study(const char *study_id, GError **error);

/**
 * Returns the Orthanc IDs of the SR of the signed @study, of its PDF if @includes_pdf and that is stored as DICOM, and
 * of its objects for other viewers. The caller owns the array. Fails with CTC_HTTP_CONFLICT while they are incomplete.
 */
[[nodiscard]] GPtrArray *ctc_list_report_instances(const CtcStudyReview *study, bool includes_pdf, GError **error);

/**
 * Returns the PDF of the latest signed report of @study_id, which the caller owns. Renders and stores it if it is not
 * stored. Fails with CTC_HTTP_NOT_FOUND if the study has no signed report.
 */
[[nodiscard]] GBytes *ctc_load_signed_pdf(const char *study_id, GError **error);
