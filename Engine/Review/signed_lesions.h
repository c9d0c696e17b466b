/* The lesions of a review as they were signed, whatever has been edited since. */
#pragma once

#include "Engine/Review/review.h"

G_BEGIN_DECLS

/**
 * Returns a new review that has only the lesions of the signed report of @review, which must have one. Each is
 * accepted, and has the signed number and measurements, and the uid of the stored lesion from which it was signed.
 */
[[nodiscard]] CtcReview *ctc_review_restore_signed_lesions(const CtcReview *review);

G_END_DECLS
