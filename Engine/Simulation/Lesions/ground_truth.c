#include "Engine/Simulation/Lesions/ground_truth.h"

constexpr float MIN_HIT_RADIUS_MM = 5.0f;
constexpr float SLICE_HIT_SIZE_FACTOR = 2.0f;

CtcGroundTruth ctc_ground_truth_create_from_implant(const CtcImplant *implant)
{
    bool is_lesion = ctc_implant_kind_is_lesion(implant->kind);
    return (CtcGroundTruth){.role = is_lesion ? CTC_GROUND_TRUTH_LESION : CTC_GROUND_TRUTH_DECOY,
                            .properties = *implant,
                            .synthetic = true,
                            .has_morphology = is_lesion,
                            .morphology = ctc_implant_kind_get_morphology(implant->kind)};
}

void ctc_ground_truth_set_center(CtcGroundTruth *ground_truth, CtcVec3 center_mm)
{
    CtcImplant *properties = &ground_truth->properties;
    properties->center_mm = center_mm;
    properties->extent = (CtcSphere){center_mm, ctc_max(properties->diameter_mm / 2, MIN_HIT_RADIUS_MM)};
}

float ctc_ground_truth_compute_distance_mm(const CtcGroundTruth *ground_truth, CtcVec3 point_mm)
{
    switch (ground_truth->role) {
    case CTC_GROUND_TRUTH_LESION_IN_SEGMENT:
        return 0;
    case CTC_GROUND_TRUTH_LESION_IN_SLICE:
    case CTC_GROUND_TRUTH_LISTED_SLICE:
        return fabsf(point_mm.z - ground_truth->properties.center_mm.z);
    default:
        return ctc_vec3_get_distance(point_mm, ground_truth->properties.center_mm);
    }
}

bool ctc_ground_truth_is_hit(const CtcGroundTruth *ground_truth, CtcVec3 center_mm, float diameter_mm,
                             CtcSegment segment)
{
    if (ctc_ground_truth_compute_distance_mm(ground_truth, center_mm) >
        ctc_max(ground_truth->properties.diameter_mm / 2, MIN_HIT_RADIUS_MM))
        return false;
    if (ground_truth->role == CTC_GROUND_TRUTH_LESION || !ctc_ground_truth_is_lesion(ground_truth))
        return true;
    float ratio = ground_truth->properties.diameter_mm > 0 ? diameter_mm / ground_truth->properties.diameter_mm : 1;
    bool segment_matches = segment == CTC_SEGMENT_UNKNOWN || ground_truth->properties.segment == CTC_SEGMENT_UNKNOWN ||
                           abs((int)segment - (int)ground_truth->properties.segment) <= 1;
    return segment_matches && ratio >= 1 / SLICE_HIT_SIZE_FACTOR && ratio <= SLICE_HIT_SIZE_FACTOR;
}

json_t *ctc_ground_truth_to_json(const CtcGroundTruth *ground_truth)
{
    const CtcImplant *properties = &ground_truth->properties;
    json_t *json =
        json_pack("{so so so ss? ss}", "Center", ctc_json_encode_vec3(properties->center_mm, 2), "DiameterMm",
                  ctc_json_encode_rounded(properties->diameter_mm > 0 ? properties->diameter_mm : NAN, 2), "HeightMm",
                  ctc_json_encode_rounded(properties->height_mm > 0 ? properties->height_mm : NAN, 2), "Morphology",
                  ground_truth->has_morphology ? ctc_morphology_get_name(ground_truth->morphology) : nullptr, "Segment",
                  ctc_segment_get_name(properties->segment));
    if (!ground_truth->synthetic)
        json_object_set_new(json, "Histology",
                            json_string(ctc_name_table_get_name(&CTC_HISTOLOGY_NAMES, ground_truth->histology)));
    else
        json_object_update_new(
            json, json_pack("{ss so sb sb ss}", "Kind", ctc_implant_kind_get_name(properties->kind), "VolumeMm3",
                            ctc_json_encode_rounded(properties->volume_mm3 > 0 ? properties->volume_mm3 : NAN, 1),
                            "OnFold", properties->on_fold, "Coated", properties->coated, "Immersion",
                            ctc_immersion_get_name(properties->immersion)));
    return json;
}
