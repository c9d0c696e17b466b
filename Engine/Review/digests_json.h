/* Digests of the canonical JSON encoding of a review's inputs. */
#pragma once

#include "Engine/Review/context.h"

G_BEGIN_DECLS

/** Returns the digests that a signature of @context would have. */
CtcSignatureDigests ctc_compute_signature_digests(const CtcReviewContext *context);

/** Writes the digest of @image_counts (guint) to @digest. */
void ctc_compute_image_counts_digest(const GArray *image_counts, char digest[CTC_DIGEST_SIZE]);

/** Writes the digest of the pixel checksums of the analyzed ones of @all_series (CtcSeriesResult) to @digest. */
void ctc_compute_pixels_digest(const GPtrArray *all_series, char digest[CTC_DIGEST_SIZE]);

/** Writes the digest of the decided lesions, the report fields and the snapshots of @review to @digest. */
void ctc_compute_work_digest(const CtcReview *review, char digest[CTC_DIGEST_SIZE]);

G_END_DECLS
