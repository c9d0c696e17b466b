/* Identifies the walls of a study's result, to which coverage refers. */
#pragma once

#include "Plugin/Review/study_review.h"

/** Sets study->context.wall_keys, unless the review has no coverage and @is_required is false. */
[[nodiscard]] bool ctc_study_review_load_wall_keys(CtcStudyReview *study, bool is_required, GError **error);
