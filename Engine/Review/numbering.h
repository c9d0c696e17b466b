/* Lesion numbers. A number is stored with its lesion, and that of an untouched mark with its location, so that neither
 * an action nor a new analysis changes a number once a reader has begun the study. */
#pragma once

#include "Engine/Review/lesion_view.h"

G_BEGIN_DECLS

/**
 * Sets the number of each of @views (CtcLesionView of @review and @result) that is stored or marked, and of its lesion.
 * One without a stored or signed number gets the lowest number that @review does not reserve,
 * in the order of @views.
 */
void ctc_number_lesion_views(const GPtrArray *views, const CtcReview *review, const CtcStudyResult *result);

/** Stores in @review the number of each untouched mark among @views, the numbered views of @review and @result. */
void ctc_review_record_mark_numbers(CtcReview *review, const GPtrArray *views, const CtcStudyResult *result);

/** Copies to @review those mark_numbers of @other whose number it does not have among its own. */
void ctc_review_merge_mark_numbers(CtcReview *review, const CtcReview *other);

/**
 * Gives a number to each lesion of @review that has none: the one that it had in @previous_views, the numbered views
 * from before @review was changed, or else one above all others.
 */
void ctc_review_assign_numbers(CtcReview *review, const GPtrArray *previous_views);

G_END_DECLS
