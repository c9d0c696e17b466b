/* The sections of a report. The page, the plain text, the PDF and the SR all show these. */
#pragma once

#include "Engine/Review/assessment.h"

G_BEGIN_DECLS

/**
 * Returns a new array that owns the CtcReportSection elements for @assessment of @context. @signature is the new
 * signature, or nullptr for a draft. The report replaces the one with the latest signature in context->review, if any.
 */
[[nodiscard]] GPtrArray *ctc_compose_report_sections(const CtcReviewContext *context, const CtcAssessment *assessment,
                                                     const CtcSignature *signature);

/** Returns the caption of @snapshot, which has @index among those of its report. The caller frees it. */
[[nodiscard]] char *ctc_format_snapshot_caption(const CtcAnnotation *snapshot, guint index);

/** Returns @sections (CtcReportSection) as plain text under the report's title. The caller frees it. */
[[nodiscard]] char *ctc_format_report_text(const GPtrArray *sections);

G_END_DECLS
