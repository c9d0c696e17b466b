/* The codec of an observation, an element of "Sightings". */
#pragma once

#include "Engine/Review/observation.h"

G_BEGIN_DECLS

/** Returns a new JSON object with the members that @measurement contributes to an observation. */
[[nodiscard]] json_t *ctc_lesion_measurement_to_json(const CtcLesionMeasurement *measurement);

/** Returns a new JSON object for @observation, with the members of its anchor if it has one. */
[[nodiscard]] json_t *ctc_observation_to_json(const CtcObservation *observation);

/**
 * Decodes the object at @reader, which receives any error. The caller frees the result, also after an error.
 * If @is_stored, every member must exist, if only as null. Otherwise the object is part of a report, which may have
 * been written by hand and needs only SeriesInstanceUID and Center, and it has an anchor if it has the member Origin.
 */
[[nodiscard]] CtcObservation *ctc_observation_read_json(const CtcJsonReader *reader, bool is_stored);

G_END_DECLS
