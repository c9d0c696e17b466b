/* The codec of the stored review: metadata 4300 of the study, and a private attribute of each signed SR.
 *
 *   {"FormatVersion": 1, "Serial": 7, "MarksRevealed": true, "Report": {...}, "Signatures": [...], "Signed": {...},
 *    "Lesions": [{"Uid", "Decision", "Reason", "Corrections", "Prior", "Sightings": [...]}]}
 */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Review/review.h"

G_BEGIN_DECLS

/** Returns a new JSON object for @review. */
[[nodiscard]] json_t *ctc_review_to_json(const CtcReview *review);

/** Returns the compact JSON text of @review, which the caller frees with g_free(). */
[[nodiscard]] char *ctc_review_format_json(const CtcReview *review);

/** Decodes the object at @reader, which receives any error. The caller frees the result, also after an error. */
[[nodiscard]] CtcReview *ctc_review_read_json(const CtcJsonReader *reader);

/** Decodes @json. Returns a new review, or nullptr with an @error that names the first invalid member. */
[[nodiscard]] CtcReview *ctc_review_from_json(const json_t *json, GError **error);

/** Returns whether @a and @b have the same encoding. */
bool ctc_review_is_equal(const CtcReview *a, const CtcReview *b);

G_END_DECLS
