/* The decoder of an action, which is the body of POST review. Its messages are shown to readers. */
#pragma once

#include "Engine/Review/add_action.h"

G_BEGIN_DECLS

/**
 * Decodes @request as an action on @context. Returns a new action, or nullptr with @error set: to
 * CTC_REVIEW_ERROR_CONFLICT if a part of @context that the action depends on has changed since the request's Revision,
 * which is checked before the values of the other members, or to CTC_REVIEW_ERROR_INVALID, naming the member.
 */
[[nodiscard]] CtcAction *ctc_action_from_json(const json_t *request, const CtcReviewContext *context, GError **error);

/** Decodes @request, which has Series and Point, to a new Add action. Fails with CTC_REVIEW_ERROR_INVALID. */
[[nodiscard]] CtcAction *ctc_measure_request_from_json(const json_t *request, GError **error);

/** Returns a new JSON object for @preview. */
[[nodiscard]] json_t *ctc_add_preview_to_json(const CtcAddPreview *preview);

G_END_DECLS
