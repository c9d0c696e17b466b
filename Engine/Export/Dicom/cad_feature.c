#include "Engine/Export/Dicom/cad_feature.h"

#define CODE_CENTER CTC_DCM("111010", "Center")

void ctc_cad_sr_append_algorithm_identification(CtcDataSet *parent, const char *relationship,
                                                const CtcStudyResult *result)
{
    g_autofree char *model_name = g_str_to_ascii(result->model_name, "C");
    g_autofree char *version = g_strdup_printf("%s, model %s", result->engine_version, model_name);
    ctc_sr_append_text(parent, relationship, CTC_DCM("111001", "Algorithm Name"), CTC_TAG_TEXT_VALUE, "Orthanc CTC");
    ctc_sr_append_text(parent, relationship, CTC_DCM("111003", "Algorithm Version"), CTC_TAG_TEXT_VALUE, version);
}

/* TID 4129. Two series may share a frame of reference, so the image coordinates also identify the series. */
static void append_geometry(CtcDataSet *feature, const CtcCandidate *candidate, const CtcSeriesGeometry *geometry)
{
    CtcImageReference image = {geometry->sop_class_uid, candidate->sop_instance_uid, candidate->frame};
    CtcVec3 pixel = ctc_make_vec3((float)candidate->column, (float)candidate->row, 0);
    ctc_sr_append_scoord(feature, CTC_HAS_PROPERTIES, CODE_CENTER, &pixel, 1, image);
    if (geometry->frame_of_reference_uid[0] != '\0')
        ctc_sr_append_scoord3d(feature, CTC_HAS_PROPERTIES, CODE_CENTER, &candidate->center_mm, 1,
                               geometry->frame_of_reference_uid);
}

static void append_optional_number(CtcDataSet *feature, CtcCode name, double value, CtcCode unit)
{
    if (isfinite(value))
        ctc_sr_append_number(feature, CTC_HAS_PROPERTIES, name, value, unit);
}

/* TID 1406, which requires a path between two distinct points. */
static void append_linear_measurement(CtcDataSet *feature, CtcCode name, double length_mm, CtcCaliperEnds ends,
                                      const char *frame_of_reference_uid)
{
    if (*frame_of_reference_uid == '\0' || ctc_vec3_get_distance(ends.from_mm, ends.to_mm) == 0 || !isfinite(length_mm))
        return;
    const CtcVec3 path_mm[] = {ends.from_mm, ends.to_mm};
    CtcDataSet *length = ctc_sr_append_number(feature, CTC_HAS_PROPERTIES, name, length_mm, CTC_CODE_MM);
    ctc_sr_append_scoord3d(length, CTC_INFERRED_FROM, CTC_DCM("121055", "Path"), path_mm, G_N_ELEMENTS(path_mm),
                           frame_of_reference_uid);
}

/* TID 4128. */
static void append_descriptors(CtcDataSet *feature, const CtcCandidate *candidate, const char *frame_of_reference_uid)
{
    ctc_sr_append_optional_code(feature, CTC_HAS_PROPERTIES, CTC_SCT("116676008", "Associated Morphology"),
                                ctc_morphology_get_sct_code(candidate->morphology));
    ctc_sr_append_optional_code(feature, CTC_HAS_PROPERTIES, CTC_SCT("363698007", "Finding Site"),
                                ctc_segment_get_sct_code(candidate->segment));
    append_optional_number(feature, CTC_SCT("373197004", "Polyp size, largest dimension"), candidate->diameter_mm,
                           CTC_CODE_MM);
    append_optional_number(feature, CTC_DCM("112233", "Distance from anus"), candidate->distance_from_anus_mm,
                           CTC_CODE_MM);
    append_optional_number(feature, CTC_SCT("118565006", "Volume"), candidate->volume_mm3,
                           CTC_UCUM("mm3", "cubic millimeter"));
    append_linear_measurement(feature, CTC_SCT("81827009", "Diameter"), candidate->diameter_mm,
                              candidate->calipers.diameter, frame_of_reference_uid);
    append_linear_measurement(feature, CTC_DCM("121207", "Height"), candidate->height_mm, candidate->calipers.height,
                              frame_of_reference_uid);
    append_linear_measurement(feature, CTC_SCT("103355008", "Width"), candidate->width_mm, candidate->calipers.width,
                              frame_of_reference_uid);
    append_optional_number(feature, CTC_DCM("112181", "Mean Attenuation Coefficient"), candidate->mean_hu,
                           CTC_UCUM("[hnsf'U]", "Hounsfield unit"));
}

/* TID 4125, and the rows of TID 4126 up to Certainty of Feature. */
static CtcDataSet *append_composite_feature(CtcDataSet *parent, const char *tracking_id, const CtcCandidate *candidate,
                                            const CtcStudyResult *result)
{
    bool is_mass = candidate->morphology == CTC_MORPHOLOGY_MASS;
    CtcDataSet *feature = ctc_sr_append_code(parent, CTC_INFERRED_FROM, CTC_DCM("111015", "Composite Feature"),
                                             is_mass ? CTC_SCT("126838000", "Tumor of colon") : CTC_CODE_POLYP);
    ctc_sr_append_code(feature, CTC_HAS_CONCEPT_MOD, CTC_DCM("111056", "Rendering Intent"),
                       candidate->marked
                           ? CTC_DCM("111150", "Presentation Required: Rendering device is expected to present")
                           : CTC_DCM("111151", "Presentation Optional: Rendering device may present"));
    ctc_sr_append_tracking_identifiers(feature, tracking_id, ctc_uid_new().text);
    ctc_cad_sr_append_algorithm_identification(feature, CTC_HAS_OBS_CONTEXT, result);
    ctc_sr_append_code(feature, CTC_HAS_PROPERTIES, CTC_DCM("111016", "Composite type"),
                       CTC_DCM("111154", "Target content items are related spatially"));
    ctc_sr_append_code(feature, CTC_HAS_PROPERTIES, CTC_DCM("111057", "Scope of Feature"),
                       CTC_DCM("111158", "Feature detected on multiple images"));
    ctc_sr_append_number(feature, CTC_HAS_PROPERTIES, CTC_DCM("111011", "Certainty of Feature"), 100 * candidate->score,
                         CTC_UCUM("%", "Percent"));
    return feature;
}

void ctc_cad_sr_append_lesion(CtcDataSet *summary, const GArray *lesion, const CtcStudyResult *result)
{
    CtcCandidate best = ctc_candidate_round_values(g_array_index(lesion, CtcCandidateRef, 0).candidate);
    g_autofree char *name = g_strdup_printf("Lesion %d", best.lesion_number);
    CtcDataSet *parent = lesion->len > 1 ? append_composite_feature(summary, name, &best, result) : summary;
    for (guint i = 0; i < lesion->len; i++) {
        CtcCandidateRef ref = g_array_index(lesion, CtcCandidateRef, i);
        CtcCandidate candidate = ctc_candidate_round_values(ref.candidate);
        g_autofree char *tracking_id = g_strdup_printf("%s, %s", name, candidate.id);
        CtcDataSet *feature = append_composite_feature(parent, tracking_id, &candidate, result);
        append_geometry(feature, &candidate, ref.series->geometry);
        append_descriptors(feature, &candidate, ref.series->geometry->frame_of_reference_uid);
    }
}
