/* The Revision of a view. It has one digest for each part of the view, so that an action conflicts only with a change
 * of a part that it depends on, and the server needs no history. A digest for each stored lesion follows them. */
#pragma once

#include "Engine/Review/context.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_REVISION_PART_ALL,         /* everything that a signature covers, and the audit trail */
    CTC_REVISION_PART_SIGNATURES,  /* the ids of the signatures */
    CTC_REVISION_PART_RESULT,      /* the image counts and the candidates, from which the lesion IDs come */
    CTC_REVISION_PART_LESIONS,     /* the stored lesions, the colonoscopy, and whether the marks are revealed */
    CTC_REVISION_PART_FIRST_FIELD, /* add a CtcReportField */
} CtcRevisionPart;

constexpr int CTC_REVISION_PART_COUNT = CTC_REVISION_PART_FIRST_FIELD + CTC_REPORT_FIELD_COUNT;

/** A SHA-256 checksum truncated to 64 bits, which detects accidental changes only. */
typedef struct {
    char hex[17];
} CtcShortDigest;

typedef struct {
    CtcShortDigest parts[CTC_REVISION_PART_COUNT];
} CtcRevision;

/** Returns whether @a and @b are the same digest. */
bool ctc_short_digest_is_equal(CtcShortDigest a, CtcShortDigest b);

/** Returns the digest of the stored form of @lesion. It is empty if @lesion is nullptr. */
CtcShortDigest ctc_compute_lesion_digest(const CtcLesion *lesion);

/** Returns a digest of the work and the signatures of @review and of its held reviews, and of which are dismissed. */
CtcShortDigest ctc_compute_parts_digest(CtcReview *review);

/** Returns the revision of the view of @context. */
CtcRevision ctc_compute_revision(const CtcReviewContext *context);

/** Returns the revision of the view of @context as the text that clients receive. The caller frees it. */
[[nodiscard]] char *ctc_compute_view_revision(const CtcReviewContext *context);

/** Parses @text from ctc_compute_view_revision(). For any other text, each digest is empty and so matches no view. */
CtcRevision ctc_parse_revision(const char *text);

/**
 * Returns whether @context has the lesion @lesion_id, and it is as it was in the view whose revision is @text, provided
 * that the result is the same.
 */
bool ctc_is_lesion_unchanged(const char *text, const char *lesion_id, const CtcReviewContext *context);

G_END_DECLS
