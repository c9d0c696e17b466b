/* The counts from which a site audits its reading, for one signed study or summed over many. */
#pragma once

#include "Engine/Review/review.h"

G_BEGIN_DECLS

typedef struct {
    int study_count;
    int category_counts[CTC_CATEGORY_NONE]; /* by the CtcCategory of the latest signature */
    int referred_count;                     /* C3 or C4, or C2a or C2b with a colonoscopy */
    int colonoscopy_count;
    /* Of lesions that count as 6 mm or more. The first two are signed, not benign, and have a colonoscopy result. */
    int confirmed_count, unconfirmed_count, missed_count;
    int accepted_mark_count, rejected_mark_count; /* the detector's marks */
} CtcQualityCounts;

/** Returns the counts of @review, which must have a signed report. */
CtcQualityCounts ctc_review_compute_quality_counts(const CtcReview *review);

/** Adds @counts to @total. */
void ctc_quality_counts_add_counts(CtcQualityCounts *total, const CtcQualityCounts *counts);

/** Returns the login of the signer of the latest signature of @review, or else the typed name. @review owns it. */
const char *ctc_review_get_reader(const CtcReview *review);

G_END_DECLS
