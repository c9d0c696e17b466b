/* The RecordColonoscopy action. */
#pragma once

#include "Engine/Review/review.h"

G_BEGIN_DECLS

/**
 * Replaces the colonoscopy of @review with a copy of @colonoscopy, or removes it if that is nullptr. Fails with
 * CTC_REVIEW_ERROR_INVALID, and changes nothing, if @review is not signed, the date is in the future, or a finding
 * names a lesion that neither the signed report nor the stored colonoscopy has.
 */
[[nodiscard]] bool ctc_review_record_colonoscopy(CtcReview *review, const CtcColonoscopy *colonoscopy, GError **error);

/**
 * Fails with CTC_REVIEW_ERROR_INVALID if @colonoscopy is earlier than the DICOM date @study_date, and so is no outcome
 * of that study. An invalid @study_date is no limit.
 */
[[nodiscard]] bool ctc_colonoscopy_check_study_date(const CtcColonoscopy *colonoscopy, const char *study_date,
                                                    GError **error);

G_END_DECLS
