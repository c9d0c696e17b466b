/* The actions on an existing lesion. */
#pragma once

#include "Engine/Review/action.h"

G_BEGIN_DECLS

/** Applies @action, which has a lesion_id, to @context. ctc_action_apply() describes the result and @error. */
[[nodiscard]] bool ctc_apply_lesion_action(const CtcAction *action, const CtcReviewContext *context, GError **error);

G_END_DECLS
