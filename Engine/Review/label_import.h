/* Stores labels as a reader's decisions. */
#pragma once

#include "Engine/Labels/labels.h"
#include "Engine/Review/context.h"

G_BEGIN_DECLS

/** The state of one import into one study. */
typedef struct CtcLabelImporter CtcLabelImporter;

/** Returns a new importer that changes context->review. @context must outlive it. */
[[nodiscard]] CtcLabelImporter *ctc_label_importer_new(const CtcReviewContext *context);
void ctc_label_importer_free(CtcLabelImporter *importer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcLabelImporter, ctc_label_importer_free)

/** Fails with CTC_REVIEW_ERROR_INVALID if @label is located only by its slice, which a review cannot store. */
[[nodiscard]] bool ctc_label_check_location(const CtcLabel *label, GError **error);

/**
 * Stores one lesion in the review of @importer, unless the review already has it. @labels holds its CtcLabel rows as
 * ctc_labels_parse_csv() returns them: at least one, and either all CTC_LABEL_LESION or all CTC_LABEL_REJECTED.
 * Fails with CTC_REVIEW_ERROR_INVALID if a row is invalid or ambiguous, differs from a decided or edited lesion, or
 * would change a signed study. The review is then unchanged.
 */
[[nodiscard]] bool ctc_label_importer_add_lesion(CtcLabelImporter *importer, const GPtrArray *labels, GError **error);

G_END_DECLS
