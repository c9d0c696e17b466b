/* Connects a reader's measurements to the engine. */
#pragma once

#include "Engine/Review/action.h"
#include "Plugin/Http/request.h"
#include "Plugin/Review/study_review.h"

/** Returns the callbacks that read the images of @study, which they borrow. */
CtcActionCallbacks ctc_make_action_callbacks(CtcStudyReview *study);

/** Responds to @request with an image or the JSON file of a lesion that a reader measured, or sets @error. */
[[nodiscard]] bool ctc_handle_get_measurement_file(const CtcRequest *request, GError **error);
