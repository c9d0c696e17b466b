/* Imports the review that is embedded in a signed SR, if the study has the images that it was signed for. */
#pragma once

#include "Engine/Review/context.h"

G_BEGIN_DECLS

/**
 * Returns whether the study with @scope and @image_counts (guint, for each CT series) has the images that @embedded was
 * signed for, as far as their identifiers show.
 */
bool ctc_has_signed_identifiers(const CtcReview *embedded, const CtcSignedScope *scope, const GArray *image_counts);

/**
 * Imports @embedded into the part of @review whose history it continues. An independent history becomes a held review.
 * The caller has established that the signed images are in the study, and are of its patient.
 */
void ctc_review_import_own_sr(CtcReview *review, const CtcReview *embedded);

/**
 * Imports @embedded, which was signed under other identifiers, if @result has analyzed series with the signed pixels,
 * and gives its observations their UIDs. @image_counts (guint) has the number of instances of each CT series. If the
 * study has other images too, they may be another patient's, so @embedded becomes a held review of another patient.
 */
void ctc_review_import_moved_sr(CtcReview *review, CtcReview *embedded, const CtcStudyResult *result,
                                const GArray *image_counts);

G_END_DECLS
