/* Combines two reviews of one study without losing the work of either. */
#pragma once

#include "Engine/Review/review.h"

G_BEGIN_DECLS

/** Returns whether @review has an entry in a report field, or a signature. */
bool ctc_review_has_report(const CtcReview *review);

/** Returns whether @review has a report, a lesion or an annotation. Its held reviews do not count. */
bool ctc_review_has_work(const CtcReview *review);

/** Returns a digest of the work and the latest signature of @review that ignores series UIDs. The caller frees it. */
[[nodiscard]] char *ctc_review_compute_digest(const CtcReview *review);

/** Returns whether a signature is in both @a and @b. */
bool ctc_reviews_share_signature(const CtcReview *a, const CtcReview *b);

/** Returns whether @a and @b agree on each lesion and report field that both have, and on their signatures. */
bool ctc_reviews_are_compatible(const CtcReview *a, const CtcReview *b);

/**
 * Copies the work and the tracked series of @other to @review. Where they disagree, a lesion becomes undecided, texts
 * are concatenated, sizes follow ctc_lesion_merge_corrections(), a category returns to its default, and @review keeps
 * its own signatures.
 */
void ctc_review_combine_work(CtcReview *review, const CtcReview *other);

/** Replaces the signatures and the signed report of @review with copies of those of @source. */
void ctc_review_replace_signatures(CtcReview *review, const CtcReview *source);

/** Records that the is_reported flags of @review account for its latest signature. */
void ctc_review_record_reported_signature(CtcReview *review);

/**
 * Resolves the conflict of @review whose digest is @conflict_id: combines that held review with @review if @combines,
 * and otherwise dismisses it. It becomes the last_resolution. Fails with CTC_REVIEW_ERROR_INVALID if there is no such
 * conflict.
 */
[[nodiscard]] bool ctc_review_resolve_conflict(CtcReview *review, const char *conflict_id, bool combines,
                                               GError **error);

G_END_DECLS
