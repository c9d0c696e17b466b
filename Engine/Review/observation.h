/* An observation is one lesion as it appears in one series. JSON calls it a sighting. */
#pragma once

#include "Engine/Model/series_result.h"

G_BEGIN_DECLS

/** A point in patient coordinates. It has double precision because signature digests depend on the stored decimals. */
typedef struct {
    double x, y, z;
} CtcPatientPoint;

/** Plain data. A number that was not measured is NAN. */
typedef struct {
    CtcPatientPoint center_mm;
    double diameter_mm; /* NAN only in a rejecting label or a report that was written by hand */
    double height_mm, width_mm, min_width_mm, max_width_mm, volume_mm3, mean_hu, distance_from_anus_mm, score;
    bool has_morphology;
    CtcMorphology morphology;
    bool has_segment;
    CtcSegment segment; /* CTC_SEGMENT_UNKNOWN unless has_segment */
    bool has_calipers;  /* the engine segmented the lesion, so calipers and cut_off are set */
    CtcCalipers calipers;
    bool cut_off;
} CtcLesionMeasurement;

typedef enum : uint8_t {
    CTC_ORIGIN_CANDIDATE,   /* a candidate of the current result */
    CTC_ORIGIN_READER,      /* measured or entered by a reader */
    CTC_ORIGIN_EARLIER,     /* a candidate that the current result no longer has */
    CTC_ORIGIN_IMAGES_GONE, /* the result no longer has the series */
} CtcOrigin;

/** The relation of an observation to one result. It is recomputed for each view, because results are replaced. */
typedef struct {
    CtcOrigin origin;
    char *id;
    int series_index; /* in CtcStudyResult.series; -1 for CTC_ORIGIN_IMAGES_GONE */
    char *files;      /* the URL prefix of the rendered images, or nullptr */
    bool marked;
    int lesion_number; /* of the associated candidate, as in CtcCandidate; 0 if there is none */
    /* Set in an accepted lesion, whose observations retain the measurement that the reader accepted. */
    bool has_remeasurement;
    CtcLesionMeasurement remeasurement; /* of the current result */

    /* As in CtcCandidate, and set only for CTC_ORIGIN_CANDIDATE. */
    char sop_instance_uid[CTC_UID_SIZE];
    int frame;
    double row, column;
    char match_id[CTC_CANDIDATE_ID_SIZE];
} CtcAnchor;

/** Owns all that it points to. */
typedef struct {
    char *series_uid;
    char *pixel_checksum; /* nullptr if the series had not been analyzed */
    CtcPosition position;
    CtcLesionMeasurement measurement;
    char *reader_id;     /* a UUID if a reader added the observation, otherwise nullptr */
    bool has_seed_point; /* the engine measured at the reader's seed_point_mm */
    CtcPatientPoint seed_point_mm;
    CtcAnchor *anchor; /* nullptr in CtcReview.lesions */
} CtcObservation;

/** Returns @vector rounded as in a result's JSON, which removes the representation error of its floats. */
CtcPatientPoint ctc_patient_point_from_vec3(CtcVec3 vector);

/** Returns @point in single precision. */
CtcVec3 ctc_patient_point_to_vec3(CtcPatientPoint point);

/** Returns a measurement that has only @center_mm and @diameter_mm. */
CtcLesionMeasurement ctc_make_lesion_measurement(CtcPatientPoint center_mm, double diameter_mm);

/** Returns the measurement of @candidate. */
CtcLesionMeasurement ctc_candidate_get_measurement(const CtcCandidate *candidate);

/** Returns a new observation of @candidate, which belongs to @series, the series @series_index of its result. */
[[nodiscard]] CtcObservation *ctc_observation_new_from_candidate(const CtcCandidate *candidate,
                                                                 const CtcSeriesResult *series, int series_index);

/** Returns a new observation with a random reader_id of @measurement in @series, which has the index @series_index. */
[[nodiscard]] CtcObservation *ctc_observation_new_from_reader(const CtcLesionMeasurement *measurement,
                                                              const CtcSeriesResult *series, int series_index);

/** Returns a deep copy of @observation, which the caller frees. */
[[nodiscard]] CtcObservation *ctc_observation_copy(const CtcObservation *observation);

/** Returns a deep copy of @observation whose anchor is nullptr. The caller frees it. */
[[nodiscard]] CtcObservation *ctc_observation_copy_without_anchor(const CtcObservation *observation);

void ctc_observation_free(CtcObservation *observation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcObservation, ctc_observation_free)

/** Returns the static name of @position in a report, such as "Left decubitus". */
const char *ctc_position_get_display_name(CtcPosition position);

G_END_DECLS
