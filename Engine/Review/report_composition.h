/* Freezes the current findings of a study as a signed report. */
#pragma once

#include "Engine/Review/assessment.h"

G_BEGIN_DECLS

/**
 * Returns a new report of @assessment of @context under @signature, which is not yet one of the review's signatures.
 * The report replaces that of the review's latest signature, if it has one.
 */
[[nodiscard]] CtcSignedReport *ctc_compose_signed_report(const CtcReviewContext *context,
                                                         const CtcAssessment *assessment,
                                                         const CtcSignature *signature);

G_END_DECLS
