/* Runs `ctc-cad report` for the latest signature of a study. */
#pragma once

#include "Engine/Review/report_document.h"
#include "Plugin/Base/json.h"
#include "Plugin/Process/scratch.h"
#include "Plugin/Review/study_review.h"

/** Returns a new document of the signed report of @study, with the patient and study attributes in @image_tags. */
[[nodiscard]] CtcReportDocument *ctc_build_report_document(const CtcStudyReview *study, const json_t *image_tags);

/**
 * Renders the signed report of @study, with the patient and study attributes in @image_tags. Returns a new scratch
 * directory with report.dcm, report.pdf, report-pdf.dcm and the objects for other viewers.
 */
[[nodiscard]] CtcScratch *ctc_render_report(const CtcStudyReview *study, const json_t *image_tags, GError **error);
