/* Converts a reader's decisions to the labels that `ctc-cad train` reads. */
#pragma once

#include "Engine/Labels/labels.h"
#include "Engine/Review/context.h"

G_BEGIN_DECLS

/**
 * Appends the CtcLabel rows for the study of @context to @labels. @strings owns their text. If @is_confirmed_only, a
 * study without a colonoscopy has no rows, and only a lesion that the colonoscopy found is a CTC_LABEL_LESION.
 */
void ctc_review_export_labels(const CtcReviewContext *context, bool is_confirmed_only, GArray *labels,
                              GStringChunk *strings);

G_END_DECLS
