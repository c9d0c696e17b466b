/* The encoder of the view, which is the response of GET and POST review. */
#pragma once

#include "Engine/Review/view.h"

G_BEGIN_DECLS

/** Returns a new JSON object for @view. Unless @added_uid is nullptr, Added or AddedAnnotation names what it
 * identifies. */
[[nodiscard]] json_t *ctc_review_view_to_json(const CtcReviewView *view, const char *added_uid);

G_END_DECLS
