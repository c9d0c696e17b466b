#include "Engine/Model/candidate.h"

static CtcCaliperEnds round_caliper(CtcCaliperEnds ends)
{
    return (CtcCaliperEnds){ctc_vec3_round_to_decimals(ends.from_mm, CTC_POINT_DECIMALS),
                            ctc_vec3_round_to_decimals(ends.to_mm, CTC_POINT_DECIMALS)};
}

CtcCandidate ctc_candidate_round_values(const CtcCandidate *candidate)
{
    CtcCandidate rounded = *candidate;
    double *sizes[] = {&rounded.row,      &rounded.column,       &rounded.diameter_mm, &rounded.height_mm,
                       &rounded.width_mm, &rounded.min_width_mm, &rounded.max_width_mm};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        *sizes[i] = ctc_round_to_decimals(*sizes[i], CTC_SIZE_DECIMALS);
    rounded.score = ctc_round_to_decimals(candidate->score, CTC_SCORE_DECIMALS);
    rounded.center_mm = ctc_vec3_round_to_decimals(candidate->center_mm, CTC_POINT_DECIMALS);
    rounded.volume_mm3 = ctc_round_to_decimals(candidate->volume_mm3, 0);
    rounded.mean_hu = ctc_round_to_decimals(candidate->mean_hu, 0);
    rounded.distance_from_anus_mm = ctc_round_to_decimals(candidate->distance_from_anus_mm, 0);
    const CtcCalipers *calipers = &candidate->calipers;
    rounded.calipers = (CtcCalipers){round_caliper(calipers->diameter), round_caliper(calipers->height),
                                     round_caliper(calipers->width)};
    return rounded;
}

static json_t *encode_caliper(CtcCaliperEnds ends)
{
    return json_pack("[oo]", ctc_json_encode_vec3(ends.from_mm, CTC_POINT_DECIMALS),
                     ctc_json_encode_vec3(ends.to_mm, CTC_POINT_DECIMALS));
}

json_t *ctc_calipers_to_json(const CtcCalipers *calipers)
{
    return json_pack("{so so so}", "Diameter", encode_caliper(calipers->diameter), "Height",
                     encode_caliper(calipers->height), "Width", encode_caliper(calipers->width));
}

static CtcCaliperEnds read_caliper(const CtcJsonReader *reader, const char *key)
{
    CtcJsonReader array = ctc_json_read_tuple(reader, key, 2);
    CtcJsonReader from = ctc_json_read_element(&array, 0), to = ctc_json_read_element(&array, 1);
    return (CtcCaliperEnds){ctc_json_read_vec3_with_nulls(&from, nullptr), ctc_json_read_vec3_with_nulls(&to, nullptr)};
}

CtcCalipers ctc_calipers_read_json(const CtcJsonReader *reader, const char *key)
{
    CtcJsonReader object = ctc_json_read_object(reader, key);
    return (CtcCalipers){read_caliper(&object, "Diameter"), read_caliper(&object, "Height"),
                         read_caliper(&object, "Width")};
}

static void set_size(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, ctc_json_encode_rounded(value, CTC_SIZE_DECIMALS));
}

json_t *ctc_candidate_to_json(const CtcCandidate *candidate)
{
    json_t *json = json_object();
    json_object_set_new(json, "Id", ctc_json_encode_string(candidate->id));
    json_object_set_new(json, "Marked", json_boolean(candidate->marked));
    json_object_set_new(json, "Score", ctc_json_encode_rounded(candidate->score, CTC_SCORE_DECIMALS));
    json_object_set_new(json, "Center", ctc_json_encode_vec3(candidate->center_mm, CTC_POINT_DECIMALS));
    json_object_set_new(json, "SOPInstanceUID", ctc_json_encode_string(candidate->sop_instance_uid));
    json_object_set_new(json, "Frame", candidate->frame > 0 ? json_integer(candidate->frame) : json_null());
    set_size(json, "Row", candidate->row);
    set_size(json, "Column", candidate->column);
    set_size(json, "DiameterMm", candidate->diameter_mm);
    set_size(json, "HeightMm", candidate->height_mm);
    set_size(json, "WidthMm", candidate->width_mm);
    set_size(json, "MinWidthMm", candidate->min_width_mm);
    set_size(json, "MaxWidthMm", candidate->max_width_mm);
    json_object_set_new(json, "CutOff", json_boolean(candidate->cut_off));
    json_object_set_new(json, "VolumeMm3", ctc_json_encode_integer(candidate->volume_mm3));
    json_object_set_new(json, "MeanHu", ctc_json_encode_integer(candidate->mean_hu));
    json_object_set_new(json, "Morphology", json_string(ctc_morphology_get_name(candidate->morphology)));
    json_object_set_new(json, "Segment", json_string(ctc_segment_get_name(candidate->segment)));
    json_object_set_new(json, "DistanceFromAnusMm", ctc_json_encode_integer(candidate->distance_from_anus_mm));
    json_object_set_new(json, "Calipers", ctc_calipers_to_json(&candidate->calipers));
    json_object_set_new(json, "Match",
                        ctc_json_encode_string(candidate->match_id[0] != '\0' ? candidate->match_id : nullptr));
    if (candidate->lesion_number > 0)
        json_object_set_new(json, "Lesion", json_integer(candidate->lesion_number));
    return json;
}

CtcCandidate ctc_candidate_read_json(const CtcJsonReader *reader)
{
    CtcCandidate candidate = {};
    ctc_json_read_string_into(reader, "Id", candidate.id, sizeof candidate.id);
    candidate.marked = ctc_json_read_bool(reader, "Marked");
    candidate.score = ctc_json_read_nullable_number(reader, "Score");
    candidate.center_mm = ctc_json_read_vec3_with_nulls(reader, "Center");
    ctc_json_read_string_into(reader, "SOPInstanceUID", candidate.sop_instance_uid, sizeof candidate.sop_instance_uid);
    candidate.frame = ctc_json_read_is_null(reader, "Frame") ? 0 : ctc_json_read_int(reader, "Frame");
    candidate.row = ctc_json_read_nullable_number(reader, "Row");
    candidate.column = ctc_json_read_nullable_number(reader, "Column");
    candidate.diameter_mm = ctc_json_read_nullable_number(reader, "DiameterMm");
    candidate.height_mm = ctc_json_read_nullable_number(reader, "HeightMm");
    candidate.width_mm = ctc_json_read_nullable_number(reader, "WidthMm");
    candidate.min_width_mm = ctc_json_read_nullable_number(reader, "MinWidthMm");
    candidate.max_width_mm = ctc_json_read_nullable_number(reader, "MaxWidthMm");
    candidate.cut_off = ctc_json_read_bool(reader, "CutOff");
    candidate.volume_mm3 = ctc_json_read_nullable_number(reader, "VolumeMm3");
    candidate.mean_hu = ctc_json_read_nullable_number(reader, "MeanHu");
    candidate.morphology = ctc_json_read_enum(reader, "Morphology", &CTC_MORPHOLOGY_NAMES);
    candidate.segment = ctc_json_read_enum(reader, "Segment", &CTC_SEGMENT_NAMES);
    candidate.distance_from_anus_mm = ctc_json_read_nullable_number(reader, "DistanceFromAnusMm");
    candidate.calipers = ctc_calipers_read_json(reader, "Calipers");
    if (!ctc_json_read_is_null(reader, "Match"))
        ctc_json_read_string_into(reader, "Match", candidate.match_id, sizeof candidate.match_id);
    if (ctc_json_reader_has_member(reader, "Lesion"))
        candidate.lesion_number = ctc_json_read_int(reader, "Lesion");
    return candidate;
}

bool ctc_candidate_from_json(const json_t *json, CtcCandidate *candidate, GError **error)
{
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "candidate", &first_error);
    *candidate = ctc_candidate_read_json(&reader);
    return ctc_json_reader_finish(&reader, error);
}
