#include "Engine/Review/signed_report_json.h"

#include "Engine/Review/annotation_json.h"
#include "Engine/Review/json_values.h"
#include "Engine/Review/lesion_json.h"
#include "Engine/Review/observation_json.h"
#include "Engine/Review/signature_json.h"

json_t *ctc_report_sections_to_json(const GPtrArray *sections)
{
    json_t *json = json_array();
    for (guint i = 0; i < sections->len; i++) {
        const CtcReportSection *section = sections->pdata[i];
        json_array_append_new(json, json_pack("{ss ss ss*}", "Title", section->title, "Text", section->text, "Key",
                                              g_str_equal(section->key, section->title) ? nullptr : section->key));
    }
    return json;
}

static json_t *encode_lesion(const CtcReportedLesion *lesion)
{
    json_t *observations = json_array();
    for (guint i = 0; i < lesion->observations->len; i++) {
        const CtcReportedObservation *reported = lesion->observations->pdata[i];
        json_t *element = ctc_observation_to_json(reported->observation);
        json_object_set_new(element, "Text", json_string(reported->text));
        if (reported->scan_number > 0)
            json_object_set_new(element, "Scan", json_integer(reported->scan_number));
        json_array_append_new(observations, element);
    }
    json_t *json = json_pack("{ss* ss ss so so ss so}", "Uid", lesion->uid, "Name", lesion->name, "Text", lesion->text,
                             "DiameterMm", ctc_json_encode_real(lesion->diameter_mm), "Morphology",
                             ctc_json_encode_enum(&CTC_MORPHOLOGY_NAMES, lesion->morphology, lesion->has_morphology),
                             "Segment", ctc_segment_get_name(lesion->segment), "Sightings", observations);
    if (!isnan(lesion->segment_fraction))
        json_object_set_new(json, "SegmentFraction", ctc_json_encode_real(lesion->segment_fraction));
    json_object_update_new(json, ctc_lesion_qualifiers_to_json(lesion->qualifiers, false));
    return json;
}

json_t *ctc_signed_report_to_json(const CtcSignedReport *report)
{
    json_t *lesions = json_array();
    for (guint i = 0; i < report->lesions->len; i++)
        json_array_append_new(lesions, encode_lesion(report->lesions->pdata[i]));
    json_t *json = json_pack("{ss ss ss so so so}", "Signer", report->signer, "Time", report->time, "Category",
                             ctc_category_get_name(report->category), "Sections",
                             ctc_report_sections_to_json(report->sections), "Lesions", lesions, "Replaces",
                             report->replaced != nullptr ? ctc_signature_to_json(report->replaced) : json_null());
    if (report->snapshots->len > 0)
        json_object_set_new(json, "Snapshots", ctc_annotations_to_json(report->snapshots));
    return json;
}

static void read_observations(CtcReportedLesion *lesion, const CtcJsonReader *reader)
{
    CtcJsonReader observations = ctc_json_read_array(reader, "Sightings");
    for (size_t i = 0; i < ctc_json_reader_get_length(&observations); i++) {
        CtcJsonReader element = ctc_json_read_element(&observations, i);
        CtcObservation *observation = ctc_observation_read_json(&element, false);
        CtcReportedObservation *reported = ctc_reported_lesion_add_observation(
            lesion, observation, ctc_json_read_optional_string(&element, "Text", ""));
        if (ctc_json_reader_has_value(&element, "Scan"))
            reported->scan_number = MAX(0, ctc_json_read_int(&element, "Scan"));
    }
}

static CtcReportedLesion *read_lesion(const CtcJsonReader *reader)
{
    const char *name = ctc_json_read_nonempty_string(reader, "Name");
    double diameter_mm = ctc_json_read_number(reader, "DiameterMm");
    if (!(diameter_mm > 0))
        ctc_json_reader_reject_member(reader, "DiameterMm", "a positive number");
    CtcReportedLesion *lesion =
        ctc_reported_lesion_new(name, ctc_json_read_optional_string(reader, "Text", ""), diameter_mm);
    if (ctc_json_reader_has_value(reader, "Uid"))
        lesion->uid = g_strdup(ctc_json_read_nonempty_string(reader, "Uid"));
    lesion->has_morphology = ctc_json_reader_has_value(reader, "Morphology");
    if (lesion->has_morphology)
        lesion->morphology = ctc_json_read_enum(reader, "Morphology", &CTC_MORPHOLOGY_NAMES);
    if (ctc_json_reader_has_value(reader, "Segment"))
        lesion->segment = ctc_json_read_enum(reader, "Segment", &CTC_SEGMENT_NAMES);
    if (ctc_json_reader_has_value(reader, "SegmentFraction"))
        lesion->segment_fraction = ctc_json_read_number(reader, "SegmentFraction");
    lesion->qualifiers = ctc_lesion_qualifiers_read_json(reader);
    if (ctc_json_reader_has_value(reader, "Sightings"))
        read_observations(lesion, reader);
    return lesion;
}

CtcSignedReport *ctc_signed_report_read_json(const CtcJsonReader *reader)
{
    const char *signer = ctc_json_read_nonempty_string(reader, "Signer");
    const char *time = ctc_json_read_time(reader, "Time");
    CtcSignedReport *report =
        ctc_signed_report_new(signer, time, ctc_json_read_enum(reader, "Category", &CTC_CATEGORY_NAMES));
    CtcJsonReader sections = ctc_json_read_array(reader, "Sections");
    for (size_t i = 0; i < ctc_json_reader_get_length(&sections); i++) {
        CtcJsonReader section = ctc_json_read_element(&sections, i);
        const char *title = ctc_json_read_string(&section, "Title");
        ctc_report_sections_append_text(report->sections, ctc_json_read_optional_string(&section, "Key", title), title,
                                        ctc_json_read_string(&section, "Text"));
    }
    CtcJsonReader lesions = ctc_json_read_array(reader, "Lesions");
    for (size_t i = 0; i < ctc_json_reader_get_length(&lesions); i++) {
        CtcJsonReader lesion = ctc_json_read_element(&lesions, i);
        g_ptr_array_add(report->lesions, read_lesion(&lesion));
    }
    if (ctc_json_reader_has_value(reader, "Snapshots")) {
        CtcJsonReader array = ctc_json_read_array(reader, "Snapshots");
        g_autoptr(GPtrArray) annotations = ctc_annotations_read_json(&array);
        g_ptr_array_extend_and_steal(report->snapshots,
                                     ctc_annotations_select_kind(annotations, CTC_ANNOTATION_SNAPSHOT));
    }
    if (ctc_json_reader_has_value(reader, "Replaces")) {
        CtcJsonReader replaced = ctc_json_read_object(reader, "Replaces");
        report->replaced = ctc_signature_read_json(&replaced, !ctc_json_reader_has_member(&replaced, "Id"));
    }
    return report;
}
