/* The same patient's earlier studies. */
#pragma once

#include "Plugin/Http/request.h"
#include "Plugin/Review/study_review.h"

/**
 * Fills study->context.priors with the earlier studies that have a signed report, newest first, and
 * study->context.excluded_priors with the others that have findings, or that the user of @request may not see.
 * Fails with CTC_HTTP_INTERNAL, naming the study, if an earlier study of the patient cannot be read.
 */
[[nodiscard]] bool ctc_study_review_load_priors(CtcStudyReview *study, const CtcRequest *request, GError **error);
