/* The codec of a review's Ownership member, and the encoding of its conflicts for the view.
 *
 *   {"Series": [{"Uid", "CopyUid", "SourceDigest", "Detachable", "Foreign", "Reported"}], "SignatureId": null,
 *    "Held": [review], "MovedSignatures": [], "Dismissed": false}
 */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Review/ownership.h"

G_BEGIN_DECLS

/** Returns a new JSON object for @ownership. */
[[nodiscard]] json_t *ctc_ownership_to_json(const CtcOwnership *ownership);

/** Decodes the object at @reader, which receives any error, into the empty @ownership. */
void ctc_ownership_read_json(CtcOwnership *ownership, const CtcJsonReader *reader);

/** Returns a new JSON array of the conflicts of @review. It omits the findings and the text of another patient. */
[[nodiscard]] json_t *ctc_review_conflicts_to_json(const CtcReview *review);

G_END_DECLS
