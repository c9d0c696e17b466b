#include "Engine/Review/observation.h"

CtcPatientPoint ctc_patient_point_from_vec3(CtcVec3 vector)
{
    return (CtcPatientPoint){ctc_round_to_decimals(vector.x, CTC_POINT_DECIMALS),
                             ctc_round_to_decimals(vector.y, CTC_POINT_DECIMALS),
                             ctc_round_to_decimals(vector.z, CTC_POINT_DECIMALS)};
}

CtcVec3 ctc_patient_point_to_vec3(CtcPatientPoint point)
{
    return ctc_make_vec3((float)point.x, (float)point.y, (float)point.z);
}

CtcLesionMeasurement ctc_make_lesion_measurement(CtcPatientPoint center_mm, double diameter_mm)
{
    return (CtcLesionMeasurement){
        .center_mm = center_mm,
        .diameter_mm = diameter_mm,
        .height_mm = NAN,
        .width_mm = NAN,
        .min_width_mm = NAN,
        .max_width_mm = NAN,
        .volume_mm3 = NAN,
        .mean_hu = NAN,
        .distance_from_anus_mm = NAN,
        .score = NAN,
        .segment = CTC_SEGMENT_UNKNOWN,
    };
}

CtcLesionMeasurement ctc_candidate_get_measurement(const CtcCandidate *candidate)
{
    return (CtcLesionMeasurement){
        .center_mm = ctc_patient_point_from_vec3(candidate->center_mm),
        .diameter_mm = candidate->diameter_mm,
        .height_mm = candidate->height_mm,
        .width_mm = candidate->width_mm,
        .min_width_mm = candidate->min_width_mm,
        .max_width_mm = candidate->max_width_mm,
        .volume_mm3 = candidate->volume_mm3,
        .mean_hu = candidate->mean_hu,
        .distance_from_anus_mm = candidate->distance_from_anus_mm,
        .score = candidate->score,
        .has_morphology = true,
        .morphology = candidate->morphology,
        .has_segment = true,
        .segment = candidate->segment,
        .has_calipers = true,
        .calipers = candidate->calipers,
        .cut_off = candidate->cut_off,
    };
}

static CtcObservation *create_observation(const CtcLesionMeasurement *measurement, const CtcSeriesResult *series,
                                          int series_index, CtcOrigin origin)
{
    CtcObservation *observation = g_new0(CtcObservation, 1);
    observation->series_uid = g_strdup(series->series_uid);
    observation->pixel_checksum = g_strdup(series->pixel_checksum);
    observation->position = series->position;
    observation->measurement = *measurement;
    observation->anchor = g_new0(CtcAnchor, 1);
    observation->anchor->origin = origin;
    observation->anchor->series_index = series_index;
    return observation;
}

CtcObservation *ctc_observation_new_from_candidate(const CtcCandidate *candidate, const CtcSeriesResult *series,
                                                   int series_index)
{
    CtcLesionMeasurement measurement = ctc_candidate_get_measurement(candidate);
    CtcObservation *observation = create_observation(&measurement, series, series_index, CTC_ORIGIN_CANDIDATE);
    CtcAnchor *anchor = observation->anchor;
    anchor->id = g_strdup(candidate->id);
    anchor->files = g_strdup_printf("files/%d/%s", series_index, candidate->id);
    anchor->marked = candidate->marked;
    g_strlcpy(anchor->sop_instance_uid, candidate->sop_instance_uid, sizeof anchor->sop_instance_uid);
    anchor->frame = candidate->frame;
    anchor->row = candidate->row;
    anchor->column = candidate->column;
    g_strlcpy(anchor->match_id, candidate->match_id, sizeof anchor->match_id);
    anchor->lesion_number = candidate->lesion_number;
    return observation;
}

CtcObservation *ctc_observation_new_from_reader(const CtcLesionMeasurement *measurement, const CtcSeriesResult *series,
                                                int series_index)
{
    CtcObservation *observation = create_observation(measurement, series, series_index, CTC_ORIGIN_READER);
    observation->reader_id = g_uuid_string_random();
    return observation;
}

CtcObservation *ctc_observation_copy_without_anchor(const CtcObservation *observation)
{
    CtcObservation *copy = g_memdup2(observation, sizeof *observation);
    copy->series_uid = g_strdup(observation->series_uid);
    copy->pixel_checksum = g_strdup(observation->pixel_checksum);
    copy->reader_id = g_strdup(observation->reader_id);
    copy->anchor = nullptr;
    return copy;
}

CtcObservation *ctc_observation_copy(const CtcObservation *observation)
{
    CtcObservation *copy = ctc_observation_copy_without_anchor(observation);
    if (observation->anchor != nullptr) {
        copy->anchor = g_memdup2(observation->anchor, sizeof *observation->anchor);
        copy->anchor->id = g_strdup(observation->anchor->id);
        copy->anchor->files = g_strdup(observation->anchor->files);
    }
    return copy;
}

void ctc_observation_free(CtcObservation *observation)
{
    if (observation->anchor != nullptr) {
        g_free(observation->anchor->id);
        g_free(observation->anchor->files);
        g_free(observation->anchor);
    }
    g_free(observation->series_uid);
    g_free(observation->pixel_checksum);
    g_free(observation->reader_id);
    g_free(observation);
}

const char *ctc_position_get_display_name(CtcPosition position)
{
    switch (position) {
    case CTC_POSITION_UNKNOWN:
        return "Unknown position";
    case CTC_POSITION_LEFT_DECUBITUS:
        return "Left decubitus";
    case CTC_POSITION_RIGHT_DECUBITUS:
        return "Right decubitus";
    default:
        return ctc_position_get_name(position);
    }
}
