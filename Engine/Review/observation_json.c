#include "Engine/Review/observation_json.h"

#include "Engine/Review/json_values.h"

static const char *const ORIGIN_NAME_LIST[] = {
    [CTC_ORIGIN_CANDIDATE] = "Candidate",
    [CTC_ORIGIN_READER] = "Reader",
    [CTC_ORIGIN_EARLIER] = "Earlier",
    [CTC_ORIGIN_IMAGES_GONE] = "ImagesGone",
};

static const CtcNameTable ORIGIN_NAMES = CTC_NAME_TABLE(ORIGIN_NAME_LIST);

static json_t *encode_point(CtcPatientPoint point)
{
    return json_pack("[ooo]", ctc_json_encode_real(point.x), ctc_json_encode_real(point.y),
                     ctc_json_encode_real(point.z));
}

static void set_anchor_members(json_t *json, const CtcAnchor *anchor)
{
    json_object_set_new(json, "Id", ctc_json_encode_string(anchor->id));
    json_object_set_new(json, "Series", anchor->series_index >= 0 ? json_integer(anchor->series_index) : json_null());
    json_object_set_new(json, "Origin", ctc_json_encode_enum(&ORIGIN_NAMES, anchor->origin, true));
    json_object_set_new(json, "Files", ctc_json_encode_string(anchor->files));
    json_object_set_new(json, "Marked", json_boolean(anchor->marked));
    if (anchor->origin != CTC_ORIGIN_CANDIDATE)
        return;
    json_object_set_new(json, "SOPInstanceUID", ctc_json_encode_string(anchor->sop_instance_uid));
    json_object_set_new(json, "Frame", anchor->frame > 0 ? json_integer(anchor->frame) : json_null());
    json_object_set_new(json, "Row", ctc_json_encode_real(anchor->row));
    json_object_set_new(json, "Column", ctc_json_encode_real(anchor->column));
    json_object_set_new(json, "Match", anchor->match_id[0] != '\0' ? json_string(anchor->match_id) : json_null());
    json_object_set_new(json, "Lesion", json_integer(anchor->lesion_number));
}

static void set_measurement_members(json_t *json, const CtcLesionMeasurement *measurement)
{
    json_object_set_new(json, "Center", encode_point(measurement->center_mm));
    json_object_set_new(json, "DiameterMm", ctc_json_encode_real(measurement->diameter_mm));
    json_object_set_new(json, "HeightMm", ctc_json_encode_real(measurement->height_mm));
    json_object_set_new(json, "WidthMm", ctc_json_encode_real(measurement->width_mm));
    json_object_set_new(json, "MinWidthMm", ctc_json_encode_real(measurement->min_width_mm));
    json_object_set_new(json, "MaxWidthMm", ctc_json_encode_real(measurement->max_width_mm));
    json_object_set_new(json, "VolumeMm3", ctc_json_encode_number(measurement->volume_mm3));
    json_object_set_new(json, "MeanHu", ctc_json_encode_number(measurement->mean_hu));
    json_object_set_new(json, "DistanceFromAnusMm", ctc_json_encode_number(measurement->distance_from_anus_mm));
    json_object_set_new(json, "Score", ctc_json_encode_real(measurement->score));
    json_object_set_new(
        json, "Morphology",
        ctc_json_encode_enum(&CTC_MORPHOLOGY_NAMES, measurement->morphology, measurement->has_morphology));
    json_object_set_new(json, "Segment",
                        ctc_json_encode_enum(&CTC_SEGMENT_NAMES, measurement->segment, measurement->has_segment));
    json_object_set_new(json, "Calipers",
                        measurement->has_calipers ? ctc_calipers_to_json(&measurement->calipers) : json_null());
    json_object_set_new(json, "CutOff", measurement->has_calipers ? json_boolean(measurement->cut_off) : json_null());
}

json_t *ctc_lesion_measurement_to_json(const CtcLesionMeasurement *measurement)
{
    json_t *json = json_object();
    set_measurement_members(json, measurement);
    return json;
}

json_t *ctc_observation_to_json(const CtcObservation *observation)
{
    json_t *json = json_object();
    if (observation->anchor != nullptr)
        set_anchor_members(json, observation->anchor);
    json_object_set_new(json, "SeriesInstanceUID", ctc_json_encode_string(observation->series_uid));
    json_object_set_new(json, "PixelChecksum", ctc_json_encode_string(observation->pixel_checksum));
    json_object_set_new(json, "Position", json_string(ctc_position_get_name(observation->position)));
    set_measurement_members(json, &observation->measurement);
    if (observation->anchor == nullptr || observation->anchor->origin != CTC_ORIGIN_CANDIDATE) {
        json_object_set_new(json, "ReaderId", ctc_json_encode_string(observation->reader_id));
        json_object_set_new(json, "Point",
                            observation->has_seed_point ? encode_point(observation->seed_point_mm) : json_null());
    }
    return json;
}

/* Returns whether the member @key is not null. If @is_required, a missing member is an error. */
static bool has_value(const CtcJsonReader *reader, const char *key, bool is_required)
{
    return is_required ? !ctc_json_read_is_null(reader, key) : ctc_json_reader_has_value(reader, key);
}

static double read_number_or_nan(const CtcJsonReader *reader, const char *key, bool is_required)
{
    return has_value(reader, key, is_required) ? ctc_json_read_number(reader, key) : NAN;
}

static CtcPatientPoint read_point(const CtcJsonReader *reader, const char *key)
{
    CtcJsonReader array = ctc_json_read_tuple(reader, key, 3);
    double coordinates[3];
    for (size_t axis = 0; axis < 3; axis++) {
        CtcJsonReader element = ctc_json_read_element(&array, axis);
        coordinates[axis] = ctc_json_read_number(&element, nullptr);
    }
    return (CtcPatientPoint){coordinates[0], coordinates[1], coordinates[2]};
}

static CtcLesionMeasurement read_measurement(const CtcJsonReader *reader, bool is_stored)
{
    CtcLesionMeasurement measurement = ctc_make_lesion_measurement(read_point(reader, "Center"), NAN);
    if (is_stored || ctc_json_reader_has_value(reader, "DiameterMm"))
        measurement.diameter_mm = ctc_json_read_number(reader, "DiameterMm");
    measurement.height_mm = read_number_or_nan(reader, "HeightMm", is_stored);
    measurement.width_mm = read_number_or_nan(reader, "WidthMm", is_stored);
    measurement.min_width_mm = read_number_or_nan(reader, "MinWidthMm", is_stored);
    measurement.max_width_mm = read_number_or_nan(reader, "MaxWidthMm", is_stored);
    measurement.volume_mm3 = read_number_or_nan(reader, "VolumeMm3", is_stored);
    measurement.mean_hu = read_number_or_nan(reader, "MeanHu", is_stored);
    measurement.distance_from_anus_mm = read_number_or_nan(reader, "DistanceFromAnusMm", is_stored);
    measurement.score = read_number_or_nan(reader, "Score", is_stored);
    measurement.has_morphology = has_value(reader, "Morphology", is_stored);
    if (measurement.has_morphology)
        measurement.morphology = ctc_json_read_enum(reader, "Morphology", &CTC_MORPHOLOGY_NAMES);
    measurement.has_segment = has_value(reader, "Segment", is_stored);
    if (measurement.has_segment)
        measurement.segment = ctc_json_read_enum(reader, "Segment", &CTC_SEGMENT_NAMES);
    measurement.has_calipers = has_value(reader, "Calipers", is_stored);
    if (measurement.has_calipers)
        measurement.calipers = ctc_calipers_read_json(reader, "Calipers");
    measurement.cut_off = has_value(reader, "CutOff", is_stored) && ctc_json_read_bool(reader, "CutOff");
    return measurement;
}

static CtcAnchor *read_anchor(const CtcJsonReader *reader)
{
    CtcAnchor *anchor = g_new0(CtcAnchor, 1);
    anchor->origin = ctc_json_read_enum(reader, "Origin", &ORIGIN_NAMES);
    anchor->id = g_strdup(ctc_json_read_string(reader, "Id"));
    anchor->series_index = ctc_json_read_is_null(reader, "Series") ? -1 : ctc_json_read_int(reader, "Series");
    anchor->files = g_strdup(ctc_json_read_nullable_string(reader, "Files"));
    anchor->marked = ctc_json_read_bool(reader, "Marked");
    if (anchor->origin != CTC_ORIGIN_CANDIDATE)
        return anchor;
    ctc_json_read_string_into(reader, "SOPInstanceUID", anchor->sop_instance_uid, sizeof anchor->sop_instance_uid);
    anchor->frame = ctc_json_read_is_null(reader, "Frame") ? 0 : ctc_json_read_int(reader, "Frame");
    anchor->row = ctc_json_read_nullable_number(reader, "Row");
    anchor->column = ctc_json_read_nullable_number(reader, "Column");
    if (!ctc_json_read_is_null(reader, "Match"))
        ctc_json_read_string_into(reader, "Match", anchor->match_id, sizeof anchor->match_id);
    anchor->lesion_number = ctc_json_read_int(reader, "Lesion");
    return anchor;
}

CtcObservation *ctc_observation_read_json(const CtcJsonReader *reader, bool is_stored)
{
    CtcObservation *observation = g_new0(CtcObservation, 1);
    observation->series_uid = g_strdup(ctc_json_read_string(reader, "SeriesInstanceUID"));
    if (has_value(reader, "PixelChecksum", is_stored))
        observation->pixel_checksum = g_strdup(ctc_json_read_string(reader, "PixelChecksum"));
    if (is_stored || ctc_json_reader_has_value(reader, "Position"))
        observation->position = ctc_json_read_enum(reader, "Position", &CTC_POSITION_NAMES);
    observation->measurement = read_measurement(reader, is_stored);
    if (has_value(reader, "ReaderId", is_stored))
        observation->reader_id = g_strdup(ctc_json_read_string(reader, "ReaderId"));
    observation->has_seed_point = has_value(reader, "Point", is_stored);
    if (observation->has_seed_point)
        observation->seed_point_mm = read_point(reader, "Point");
    if (!is_stored && ctc_json_reader_has_member(reader, "Origin"))
        observation->anchor = read_anchor(reader);
    return observation;
}
