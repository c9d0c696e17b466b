/* Relates stored observations to a result, which may have been replaced since they were stored. Candidate IDs change
 * between results, so only the series, the location and the size are compared. */
#pragma once

#include "Engine/Model/study_result.h"
#include "Engine/Review/lesion.h"

G_BEGIN_DECLS

/**
 * Returns the index of the series of @result that best matches @series_uid, @pixel_checksum and *@position, or -1 if
 * none has that UID or that checksum. @pixel_checksum and @position may be nullptr.
 */
int ctc_find_matching_series(const CtcStudyResult *result, const char *series_uid, const char *pixel_checksum,
                             const CtcPosition *position);

/** Returns the index of the series of @observation in @result, or -1 if the images are no longer there. */
int ctc_observation_find_series(const CtcObservation *observation, const CtcStudyResult *result);

/** Returns the distance between the centers of @a and @b in mm. */
double ctc_compute_center_distance(const CtcLesionMeasurement *a, const CtcLesionMeasurement *b);

/** Returns whether @a and @b, which are measurements in one series, show the same lesion. */
bool ctc_is_same_lesion(const CtcLesionMeasurement *a, const CtcLesionMeasurement *b);

/** Returns whether a rejection of @rejected also applies to @candidate, a measurement in the same series. */
bool ctc_is_same_candidate(const CtcLesionMeasurement *rejected, const CtcLesionMeasurement *candidate);

/**
 * Associates the observations of @lesions (CtcLesion) with the candidates of @result, one to one and nearest first.
 * Returns a new table that maps each associated CtcObservation to its CtcCandidate and vice versa, by address.
 */
[[nodiscard]] GHashTable *ctc_associate_observations(const GPtrArray *lesions, const CtcStudyResult *result);

G_END_DECLS
