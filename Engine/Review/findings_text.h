/* The statements of a report about what was found. The caller frees each result. */
#pragma once

#include "Engine/Review/assessment.h"

G_BEGIN_DECLS

/** Returns the category of @assessment, a line for each accepted lesion, and what @fields has that needs work-up. */
[[nodiscard]] char *ctc_format_impression(const CtcAssessment *assessment, const CtcReportFields *fields);

/** Returns the recommendation of @assessment, followed by those for the extracolonic findings of @fields. */
[[nodiscard]] char *ctc_format_recommendations(const CtcAssessment *assessment, const CtcReportFields *fields);

/** Returns a paragraph for each accepted lesion of @assessment, or a sentence that says there is none. */
[[nodiscard]] char *ctc_format_colonic_findings(const CtcAssessment *assessment);

/**
 * Returns the date and category of the newest of @priors (CtcPriorStudy), and its lesions that are not paired with an
 * accepted one of @views (CtcLesionView), or "" if there is no prior.
 */
[[nodiscard]] char *ctc_format_prior_study(const GPtrArray *priors, const GPtrArray *views);

/** Returns the extracolonic category and findings of @fields, which refer to @snapshots (CtcAnnotation) by number. */
[[nodiscard]] char *ctc_format_extracolonic_findings(const CtcReportFields *fields, const GPtrArray *snapshots);

/** Returns the category of @assessment with its reason, which is that of @fields after an override. */
[[nodiscard]] char *ctc_format_category_assessment(const CtcAssessment *assessment, const CtcReportFields *fields);

G_END_DECLS
