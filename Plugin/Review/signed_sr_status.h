/* Compares the stored SR of a study's latest signature with the study's images. */
#pragma once

#include "Plugin/Base/json.h"
#include "Plugin/Review/study_review.h"

typedef struct {
    bool has_other_patient_data; /* the images' patient attributes or accession number have been corrected */
    bool has_broken_references;  /* it refers to a study or series UID that has been replaced */
    bool has_predecessor;        /* it is an amendment, or was reissued */
} CtcSignedSrStatus;

/**
 * Sets @status for the signed @study, whose images have @image_tags. No member is set if the SR has been deleted.
 */
[[nodiscard]] bool ctc_signed_sr_read_status(const CtcStudyReview *study, const json_t *image_tags,
                                             CtcSignedSrStatus *status, GError **error);
