/* The latest signed report of a study, loaded for a message. */
#pragma once

#include "Engine/Messages/report_message.h"
#include "Plugin/Review/study_review.h"

/** Owns all that it and its message point to. */
typedef struct {
    CtcStudyReview *study;
    CtcReportDocument *document;
    char version[CTC_REPORT_VERSION_SIZE];
    CtcReportMessage message;
} CtcOutgoingReport;

/**
 * Loads the report of @study_id, with its PDF if @includes_pdf. The caller owns the result. Fails with
 * CTC_HTTP_NOT_FOUND if there is none, and with CTC_HTTP_CONFLICT while it is uncertain whose report it is.
 */
[[nodiscard]] CtcOutgoingReport *ctc_outgoing_report_load(const char *study_id, bool includes_pdf, GError **error);
void ctc_outgoing_report_free(CtcOutgoingReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcOutgoingReport, ctc_outgoing_report_free)
