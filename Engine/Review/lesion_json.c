#include "Engine/Review/lesion_json.h"

#include "Engine/Review/json_values.h"
#include "Engine/Review/observation_json.h"

/* Far above any assigned number, and far enough below INT_MAX that the next number cannot overflow. */
constexpr int MAX_LESION_NUMBER = 1000000;

static const char *get_qualifier_name(const CtcNameTable *table, int value)
{
    return value > 0 ? ctc_name_table_get_name(table, value - 1) : nullptr;
}

json_t *ctc_lesion_qualifiers_to_json(CtcLesionQualifiers qualifiers, bool has_nulls)
{
    return json_pack(has_nulls ? "{ss? ss? ss?}" : "{ss* ss* ss*}", "Confidence",
                     get_qualifier_name(&CTC_CONFIDENCE_NAMES, qualifiers.confidence), "Benign",
                     get_qualifier_name(&CTC_BENIGN_FINDING_NAMES, qualifiers.benign), "Flexure",
                     get_qualifier_name(&CTC_FLEXURE_NAMES, qualifiers.flexure));
}

static int read_qualifier(const CtcJsonReader *reader, const char *key, const CtcNameTable *table)
{
    return ctc_json_reader_has_value(reader, key) ? ctc_json_read_enum(reader, key, table) + 1 : 0;
}

CtcLesionQualifiers ctc_lesion_qualifiers_read_json(const CtcJsonReader *reader)
{
    return (CtcLesionQualifiers){
        .confidence = read_qualifier(reader, "Confidence", &CTC_CONFIDENCE_NAMES),
        .benign = read_qualifier(reader, "Benign", &CTC_BENIGN_FINDING_NAMES),
        .flexure = read_qualifier(reader, "Flexure", &CTC_FLEXURE_NAMES),
    };
}

static json_t *encode_corrections(const CtcCorrections *corrections)
{
    json_t *json = ctc_lesion_qualifiers_to_json(corrections->qualifiers, false);
    if (corrections->has_diameter)
        json_object_set_new(json, "DiameterMm",
                            corrections->diameter_is_integer ? ctc_json_encode_number(corrections->diameter_mm)
                                                             : ctc_json_encode_real(corrections->diameter_mm));
    if (corrections->has_morphology)
        json_object_set_new(json, "Morphology", json_string(ctc_morphology_get_name(corrections->morphology)));
    if (corrections->has_segment)
        json_object_set_new(json, "Segment", json_string(ctc_segment_get_name(corrections->segment)));
    return json;
}

json_t *ctc_prior_lesion_to_json(const CtcPriorLesion *prior)
{
    return json_pack("{ss so so so}", "Id", prior->id, "StudyDate", ctc_json_encode_string(prior->study_date),
                     "DiameterMm", ctc_json_encode_real(prior->diameter_mm), "VolumeMm3",
                     ctc_json_encode_real(prior->volume_mm3));
}

json_t *ctc_lesion_decision_to_json(const CtcLesion *lesion)
{
    return json_pack(
        "{so so so}", "Decision",
        ctc_json_encode_enum(&CTC_DECISION_NAMES, lesion->decision, lesion->decision != CTC_DECISION_NONE), "Reason",
        ctc_json_encode_enum(&CTC_REJECTION_REASON_NAMES, lesion->reason, lesion->reason != CTC_REJECTION_NONE),
        "Corrections", encode_corrections(&lesion->corrections));
}

json_t *ctc_lesion_findings_to_json(const CtcLesion *lesion)
{
    json_t *observations = json_array();
    for (guint i = 0; i < lesion->observations->len; i++)
        json_array_append_new(observations, ctc_observation_to_json(lesion->observations->pdata[i]));
    json_t *json = ctc_lesion_decision_to_json(lesion);
    json_object_set_new(json, "Uid", ctc_json_encode_string(lesion->uid));
    json_object_set_new(json, "Sightings", observations);
    return json;
}

/* Takes ownership of @array. */
static void set_array_unless_empty(json_t *json, const char *key, json_t *array)
{
    if (json_array_size(array) > 0)
        json_object_set(json, key, array);
    json_decref(array);
}

/* Sets the members that version 0.1.0 did not store. Each is absent if it is empty. */
static void set_optional_members(json_t *json, const CtcLesion *lesion)
{
    json_t *pairings = json_array(), *numbers = json_array(), *uids = json_array();
    for (guint i = 1; i < lesion->pairings->len; i++)
        json_array_append_new(pairings, ctc_prior_lesion_to_json(lesion->pairings->pdata[i]));
    for (guint i = 0; i < lesion->joined_numbers->len; i++)
        json_array_append_new(numbers, json_integer(g_array_index(lesion->joined_numbers, int, i)));
    for (guint i = 0; i < lesion->distinct_uids->len; i++)
        json_array_append_new(uids, json_string(lesion->distinct_uids->pdata[i]));
    set_array_unless_empty(json, "OtherPriors", pairings);
    set_array_unless_empty(json, "JoinedNumbers", numbers);
    set_array_unless_empty(json, "DistinctFrom", uids);
    if (lesion->number > 0)
        json_object_set_new(json, "Number", json_integer(lesion->number));
    if (lesion->was_unmarked)
        json_object_set_new(json, "Unmarked", json_true());
    if (lesion->label_key != nullptr)
        json_object_set_new(json, "LabelKey", json_string(lesion->label_key));
}

json_t *ctc_lesion_to_json(const CtcLesion *lesion)
{
    json_t *json = ctc_lesion_findings_to_json(lesion);
    json_object_set_new(json, "Prior",
                        lesion->pairings->len > 0 ? ctc_prior_lesion_to_json(lesion->pairings->pdata[0]) : json_null());
    set_optional_members(json, lesion);
    return json;
}

static CtcCorrections read_corrections(const CtcJsonReader *reader)
{
    CtcCorrections corrections = {
        .has_diameter = ctc_json_reader_has_member(reader, "DiameterMm"),
        .diameter_is_integer = json_is_integer(json_object_get(reader->value, "DiameterMm")),
        .has_morphology = ctc_json_reader_has_member(reader, "Morphology"),
        .has_segment = ctc_json_reader_has_member(reader, "Segment"),
        .qualifiers = ctc_lesion_qualifiers_read_json(reader),
    };
    if (corrections.has_diameter)
        corrections.diameter_mm = ctc_json_read_number(reader, "DiameterMm");
    if (corrections.has_morphology)
        corrections.morphology = ctc_json_read_enum(reader, "Morphology", &CTC_MORPHOLOGY_NAMES);
    if (corrections.has_segment)
        corrections.segment = ctc_json_read_enum(reader, "Segment", &CTC_SEGMENT_NAMES);
    return corrections;
}

/* Version 0.1.0 also stored the computed growth in this object. Those members are ignored. */
static CtcPriorLesion *read_prior(const CtcJsonReader *reader)
{
    const char *id = ctc_json_read_nonempty_string(reader, "Id");
    const char *study_date = ctc_json_read_string(reader, "StudyDate");
    double diameter_mm = ctc_json_read_number(reader, "DiameterMm");
    return ctc_prior_lesion_new(id, study_date, diameter_mm, ctc_json_read_nullable_number(reader, "VolumeMm3"));
}

int ctc_json_read_lesion_number(const CtcJsonReader *reader, const char *key)
{
    int number = ctc_json_read_int(reader, key);
    if (number < 1 || number > MAX_LESION_NUMBER)
        ctc_json_reader_reject_member(reader, key, "an integer from 1 to 1000000");
    return number;
}

/* Sets @array to the member @key and returns its length, or returns 0 if the member is absent. */
static size_t read_optional_array(const CtcJsonReader *reader, const char *key, CtcJsonReader *array)
{
    if (!ctc_json_reader_has_member(reader, key))
        return 0;
    *array = ctc_json_read_array(reader, key);
    return ctc_json_reader_get_length(array);
}

static void read_optional_members(CtcLesion *lesion, const CtcJsonReader *reader)
{
    CtcJsonReader array;
    for (size_t i = 0, count = read_optional_array(reader, "OtherPriors", &array); i < count; i++) {
        CtcJsonReader element = ctc_json_read_element(&array, i);
        g_ptr_array_add(lesion->pairings, read_prior(&element));
    }
    for (size_t i = 0, count = read_optional_array(reader, "JoinedNumbers", &array); i < count; i++) {
        CtcJsonReader element = ctc_json_read_element(&array, i);
        int number = ctc_json_read_lesion_number(&element, nullptr);
        g_array_append_val(lesion->joined_numbers, number);
    }
    for (size_t i = 0, count = read_optional_array(reader, "DistinctFrom", &array); i < count; i++) {
        CtcJsonReader element = ctc_json_read_element(&array, i);
        g_ptr_array_add(lesion->distinct_uids, g_strdup(ctc_json_read_string(&element, nullptr)));
    }
    if (ctc_json_reader_has_member(reader, "Number"))
        lesion->number = ctc_json_read_lesion_number(reader, "Number");
    lesion->was_unmarked = ctc_json_reader_has_member(reader, "Unmarked") && ctc_json_read_bool(reader, "Unmarked");
    if (ctc_json_reader_has_member(reader, "LabelKey"))
        lesion->label_key = g_strdup(ctc_json_read_string(reader, "LabelKey"));
}

CtcLesion *ctc_lesion_read_json(const CtcJsonReader *reader)
{
    CtcLesion *lesion = ctc_lesion_new();
    lesion->uid = g_strdup(ctc_json_read_nonempty_string(reader, "Uid"));
    lesion->decision = ctc_json_read_nullable_enum(reader, "Decision", &CTC_DECISION_NAMES, CTC_DECISION_NONE);
    lesion->reason = ctc_json_read_nullable_enum(reader, "Reason", &CTC_REJECTION_REASON_NAMES, CTC_REJECTION_NONE);
    CtcJsonReader corrections = ctc_json_read_object(reader, "Corrections");
    lesion->corrections = read_corrections(&corrections);
    if (!ctc_json_read_is_null(reader, "Prior")) {
        CtcJsonReader prior = ctc_json_read_object(reader, "Prior");
        g_ptr_array_add(lesion->pairings, read_prior(&prior));
    }
    read_optional_members(lesion, reader);
    CtcJsonReader observations = ctc_json_read_array(reader, "Sightings");
    for (size_t i = 0; i < ctc_json_reader_get_length(&observations); i++) {
        CtcJsonReader element = ctc_json_read_element(&observations, i);
        g_ptr_array_add(lesion->observations, ctc_observation_read_json(&element, true));
    }
    if (lesion->observations->len == 0 && !lesion->corrections.has_diameter)
        ctc_json_reader_reject_member(&corrections, "DiameterMm", "a number, as the lesion has no Sightings");
    return lesion;
}
