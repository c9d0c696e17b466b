/* Imports the signatures of a study's signed SRs into its review. The SR is the authoritative record of a signature,
 * whether it was signed in this archive or arrived from another. It is imported only once the study has
 * the images that it was signed for, and only if it names their patient. */
#pragma once

#include "Engine/Review/review.h"
#include "Plugin/Orthanc/resources.h"

/** Returns whether @study_id has an SR series with the number of a signed report. */
bool ctc_study_has_signed_sr(const char *study_id);

/** Imports the signatures from @all_series, the CtcOrthancSeries of @study_id, into @review, which the caller stores.
 */
[[nodiscard]] bool ctc_import_signatures(CtcReview *review, const char *study_id, const GPtrArray *all_series,
                                         GError **error);
