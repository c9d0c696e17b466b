/* The actions that add, edit and remove annotations. ctc_action_apply() describes their results and errors. */
#pragma once

#include "Engine/Review/action.h"

G_BEGIN_DECLS

/** Stores a copy of action->annotation for the series action->series_index of @context. */
[[nodiscard]] bool ctc_add_annotation(const CtcAction *action, const CtcReviewContext *context, char **added_id,
                                      GError **error);

/** Applies the EditAnnotation or RemoveAnnotation @action to @review. */
[[nodiscard]] bool ctc_change_annotation(const CtcAction *action, CtcReview *review, GError **error);

G_END_DECLS
