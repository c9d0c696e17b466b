/* An earlier study of the same patient. */
#pragma once

#include "Engine/Review/lesion_view.h"

G_BEGIN_DECLS

/** Owns all that it points to. */
typedef struct {
    char *study_id;       /* in the archive */
    char *study_date;     /* DICOM DA */
    CtcCategory category; /* of the latest signature */
    GPtrArray *lesions;   /* the CtcLesionView of each signed lesion, with its signed number, and its uid as id */
} CtcPriorStudy;

/**
 * Returns a new prior study with copies of @study_id and @study_date. Its lesions, anchored to @result, are those of
 * the signed report of @review, which must have one.
 */
[[nodiscard]] CtcPriorStudy *ctc_prior_study_new(const char *study_id, const char *study_date, const CtcReview *review,
                                                 const CtcStudyResult *result);
void ctc_prior_study_free(CtcPriorStudy *study);

/** Returns the first of @studies (CtcPriorStudy) that has the lesion @lesion_id, or nullptr. */
const CtcPriorStudy *ctc_prior_studies_find_owner(const GPtrArray *studies, const char *lesion_id);

/**
 * Returns a new array with the CtcGrowth of @lesion for each of its pairings whose lesion one of @studies
 * (CtcPriorStudy) has, in the order of @studies, which must outlive it.
 */
[[nodiscard]] GArray *ctc_prior_studies_compute_growths(const GPtrArray *studies, const CtcLesion *lesion);

G_END_DECLS
