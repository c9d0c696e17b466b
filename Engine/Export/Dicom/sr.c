#include "Engine/Export/Dicom/sr.h"

static CtcDataSet *append_content_item(CtcDataSet *parent, const char *relationship, const char *value_type,
                                       CtcCode name)
{
    CtcDataSet *item = ctc_dataset_add_item(parent, CTC_TAG_CONTENT_SEQUENCE);
    ctc_dataset_set_text(item, CTC_TAG_RELATIONSHIP_TYPE, relationship);
    ctc_dataset_set_text(item, CTC_TAG_VALUE_TYPE, value_type);
    if (name.value != nullptr)
        ctc_dataset_append_code(item, CTC_TAG_CONCEPT_NAME_CODE_SEQUENCE, name);
    return item;
}

CtcDataSet *ctc_sr_append_container(CtcDataSet *parent, const char *relationship, CtcCode name)
{
    CtcDataSet *item = append_content_item(parent, relationship, "CONTAINER", name);
    ctc_dataset_set_text(item, CTC_TAG_CONTINUITY_OF_CONTENT, "SEPARATE");
    return item;
}

CtcDataSet *ctc_sr_append_code(CtcDataSet *parent, const char *relationship, CtcCode name, CtcCode value)
{
    CtcDataSet *item = append_content_item(parent, relationship, "CODE", name);
    ctc_dataset_append_code(item, CTC_TAG_CONCEPT_CODE_SEQUENCE, value);
    return item;
}

void ctc_sr_append_optional_code(CtcDataSet *parent, const char *relationship, CtcCode name, CtcCode value)
{
    if (value.value != nullptr)
        ctc_sr_append_code(parent, relationship, name, value);
}

CtcDataSet *ctc_sr_append_number(CtcDataSet *parent, const char *relationship, CtcCode name, double value, CtcCode unit)
{
    CtcDataSet *item = append_content_item(parent, relationship, "NUM", name);
    CtcDataSet *measured_value = ctc_dataset_add_item(item, CTC_TAG_MEASURED_VALUE_SEQUENCE);
    ctc_dataset_set_number(measured_value, CTC_TAG_NUMERIC_VALUE, value);
    ctc_dataset_append_code(measured_value, CTC_TAG_MEASUREMENT_UNITS_CODE_SEQUENCE, unit);
    return item;
}

CtcDataSet *ctc_sr_append_text(CtcDataSet *parent, const char *relationship, CtcCode name, CtcTag tag,
                               const char *value)
{
    const char *value_type = tag == CTC_TAG_UID           ? "UIDREF"
                             : tag == CTC_TAG_DATE        ? "DATE"
                             : tag == CTC_TAG_TIME        ? "TIME"
                             : tag == CTC_TAG_PERSON_NAME ? "PNAME"
                                                          : "TEXT";
    CtcDataSet *item = append_content_item(parent, relationship, value_type, name);
    ctc_dataset_set_text(item, tag, value);
    return item;
}

void ctc_sr_add_image_reference(CtcDataSet *item, CtcImageReference image)
{
    ctc_dataset_append_image_reference(item, CTC_TAG_REFERENCED_SOP_SEQUENCE, image);
}

CtcDataSet *ctc_sr_append_image(CtcDataSet *parent, const char *relationship, CtcImageReference image)
{
    CtcDataSet *item = append_content_item(parent, relationship, "IMAGE", CTC_NO_CODE);
    ctc_sr_add_image_reference(item, image);
    return item;
}

static void set_graphic(CtcDataSet *item, const CtcVec3 *points, int count, int dimensions, double offset)
{
    g_autofree double *numbers = g_new(double, (size_t)count *dimensions);
    for (int i = 0; i < count; i++) {
        const double coordinates[] = {points[i].x, points[i].y, points[i].z};
        for (int axis = 0; axis < dimensions; axis++)
            numbers[i * dimensions + axis] = coordinates[axis] + offset;
    }
    ctc_dataset_set_numbers(item, CTC_TAG_GRAPHIC_DATA, numbers, count * dimensions);
    ctc_dataset_set_text(item, CTC_TAG_GRAPHIC_TYPE, count == 1 ? "POINT" : "POLYLINE");
}

CtcDataSet *ctc_sr_append_scoord(CtcDataSet *parent, const char *relationship, CtcCode name, const CtcVec3 *pixels,
                                 int count, CtcImageReference image)
{
    CtcDataSet *item = append_content_item(parent, relationship, "SCOORD", name);
    /* PS3.3 C.18.6.1.1 puts the origin at the corner of the first pixel, not at its center. */
    set_graphic(item, pixels, count, 2, 0.5);
    ctc_sr_append_image(item, CTC_SELECTED_FROM, image);
    return item;
}

CtcDataSet *ctc_sr_append_scoord3d(CtcDataSet *parent, const char *relationship, CtcCode name, const CtcVec3 *points_mm,
                                   int count, const char *frame_of_reference_uid)
{
    CtcDataSet *item = append_content_item(parent, relationship, "SCOORD3D", name);
    set_graphic(item, points_mm, count, 3, 0);
    ctc_dataset_set_text(item, CTC_TAG_REFERENCED_FRAME_OF_REFERENCE_UID, frame_of_reference_uid);
    return item;
}

CtcDataSet *ctc_sr_add_evidence_series(CtcDataSet *report, const char *series_uid)
{
    const CtcTag evidence_tag = CTC_TAG_CURRENT_REQUESTED_PROCEDURE_EVIDENCE_SEQUENCE;
    CtcDataSet *study = (CtcDataSet *)ctc_dataset_get_item(report, evidence_tag, 0);
    if (study == nullptr) {
        study = ctc_dataset_add_item(report, evidence_tag);
        ctc_dataset_set_text(study, CTC_TAG_STUDY_INSTANCE_UID,
                             ctc_dataset_get_text(report, CTC_TAG_STUDY_INSTANCE_UID));
    }
    const CtcDataSet *existing_series = nullptr;
    for (int i = 0; (existing_series = ctc_dataset_get_item(study, CTC_TAG_REFERENCED_SERIES_SEQUENCE, i)) != nullptr;
         i++)
        if (g_str_equal(ctc_dataset_get_text(existing_series, CTC_TAG_SERIES_INSTANCE_UID), series_uid))
            return (CtcDataSet *)existing_series;
    CtcDataSet *series = ctc_dataset_add_item(study, CTC_TAG_REFERENCED_SERIES_SEQUENCE);
    ctc_dataset_set_text(series, CTC_TAG_SERIES_INSTANCE_UID, series_uid);
    return series;
}

CtcDataSet *ctc_sr_new(const CtcSrDescriptor *descriptor, const CtcDataSet *source)
{
    const CtcTextAttribute attributes[] = {
        {CTC_TAG_REFERENCED_PERFORMED_PROCEDURE_STEP_SEQUENCE, nullptr},
        {CTC_TAG_PERFORMED_PROCEDURE_CODE_SEQUENCE, nullptr},
        {CTC_TAG_COMPLETION_FLAG, "COMPLETE"},
        {CTC_TAG_VERIFICATION_FLAG, "UNVERIFIED"},
        {CTC_TAG_VALUE_TYPE, "CONTAINER"},
        {CTC_TAG_CONTINUITY_OF_CONTENT, "SEPARATE"},
    };
    CtcDataSet *report = ctc_object_new(
        &(CtcObjectDescriptor){descriptor->class_uid, "SR", descriptor->series_description, descriptor->series_number},
        source);
    ctc_dataset_set_texts(report, attributes, G_N_ELEMENTS(attributes));

    ctc_dataset_append_code(report, CTC_TAG_CONCEPT_NAME_CODE_SEQUENCE, descriptor->title);
    CtcDataSet *template_item = ctc_dataset_add_item(report, CTC_TAG_CONTENT_TEMPLATE_SEQUENCE);
    ctc_dataset_set_text(template_item, CTC_TAG_MAPPING_RESOURCE, "DCMR");
    ctc_dataset_set_text(template_item, CTC_TAG_TEMPLATE_IDENTIFIER, descriptor->template_id);
    ctc_sr_append_code(report, CTC_HAS_CONCEPT_MOD, CTC_DCM("121049", "Language of Content Item and Descendants"),
                       (CtcCode){"en", "RFC5646", "English"});
    return report;
}

void ctc_sr_append_tracking_identifiers(CtcDataSet *parent, const char *tracking_id, const char *tracking_uid)
{
    ctc_sr_append_text(parent, CTC_HAS_OBS_CONTEXT, CTC_DCM("112039", "Tracking Identifier"), CTC_TAG_TEXT_VALUE,
                       tracking_id);
    ctc_sr_append_text(parent, CTC_HAS_OBS_CONTEXT, CTC_DCM("112040", "Tracking Unique Identifier"), CTC_TAG_UID,
                       tracking_uid);
}
