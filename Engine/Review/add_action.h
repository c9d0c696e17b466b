/* The Add action. */
#pragma once

#include "Engine/Review/action.h"

G_BEGIN_DECLS

/** What an Add action at a point would accept. Owns lesion_id. */
typedef struct {
    CtcLesionMeasurement measurement;
    char *lesion_id; /* of the visible lesion that has this measurement, or nullptr */
} CtcAddPreview;

void ctc_add_preview_clear(CtcAddPreview *preview);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcAddPreview, ctc_add_preview_clear)

/**
 * Measures through @callbacks at the point of the Add @action and sets @preview, without changing @context.
 * Fails with CTC_REVIEW_ERROR_INVALID, or with the error of one of @callbacks.
 */
[[nodiscard]] bool ctc_preview_add_action(const CtcAction *action, const CtcReviewContext *context,
                                          const CtcActionCallbacks *callbacks, CtcAddPreview *preview, GError **error);

/** Applies the Add @action to @context. ctc_action_apply() describes the other parameters and the result. */
[[nodiscard]] bool ctc_apply_add_action(const CtcAction *action, const CtcReviewContext *context,
                                        const CtcActionCallbacks *callbacks, char **added_uid, GError **error);

G_END_DECLS
