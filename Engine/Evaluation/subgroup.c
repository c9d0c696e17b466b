#include "Engine/Evaluation/subgroup.h"

const char *ctc_subgroup_get_name(CtcSubgroup subgroup)
{
    static const char *const NAMES[CTC_SUBGROUP_COUNT] = {
        "6 mm and more",
        "6 to 9 mm",
        "10 mm and more, not flat",
        "Masses",
        "Sessile",
        "Pedunculated",
        "Flat",
        "Flat, no coat",
        "Draped plaques",
        "Carpets",
        "On a long stalk",
        "On a fold",
        "At a fluid level",
        "Under fluid",
        "Adenoma or carcinoma",
        "Adenoma, carcinoma, 10+ mm",
        "Carcinoma",
        "Advanced adenoma",
        "Other adenoma",
        "Serrated",
        "Hyperplastic",
        "Lipoma",
        "Normal mucosa",
        "Other histology",
        "Under 6 mm",
        "Size not given",
    };
    return NAMES[subgroup];
}

bool ctc_subgroup_contains_lesion(CtcSubgroup subgroup, const CtcGroundTruth *ground_truth)
{
    if (!ctc_ground_truth_has_reportable_size(ground_truth))
        return subgroup ==
               (ground_truth->properties.diameter_mm > 0 ? CTC_SUBGROUP_DIMINUTIVE : CTC_SUBGROUP_UNKNOWN_SIZE);
    static_assert(CTC_SUBGROUP_OTHER_HISTOLOGY - CTC_SUBGROUP_CARCINOMA ==
                  CTC_HISTOLOGY_OTHER - CTC_HISTOLOGY_CARCINOMA);
    CtcHistology histology = ground_truth->synthetic ? CTC_HISTOLOGY_UNKNOWN : ground_truth->histology;
    if (subgroup >= CTC_SUBGROUP_CARCINOMA && subgroup <= CTC_SUBGROUP_OTHER_HISTOLOGY)
        return subgroup - CTC_SUBGROUP_CARCINOMA == histology - CTC_HISTOLOGY_CARCINOMA;
    const CtcImplant *properties = &ground_truth->properties;
    bool is_large = properties->diameter_mm >= CTC_LARGE_IMPLANT_MIN_MM;
    bool is_flat = ctc_ground_truth_has_morphology(ground_truth, CTC_MORPHOLOGY_FLAT);
    const bool is_member[CTC_SUBGROUP_COUNT] = {
        [CTC_SUBGROUP_REPORTABLE] = true,
        [CTC_SUBGROUP_SMALL] = !is_large,
        [CTC_SUBGROUP_LARGE_NOT_FLAT] = is_large && !is_flat && !ctc_ground_truth_is_mass(ground_truth),
        [CTC_SUBGROUP_MASS] = ctc_ground_truth_is_mass(ground_truth) && properties->kind != CTC_IMPLANT_CARPET,
        [CTC_SUBGROUP_DRAPED] = properties->kind == CTC_IMPLANT_DRAPED,
        [CTC_SUBGROUP_CARPET] = properties->kind == CTC_IMPLANT_CARPET,
        [CTC_SUBGROUP_LONG_STALKED] = properties->kind == CTC_IMPLANT_LONG_STALKED,
        [CTC_SUBGROUP_SESSILE] = ctc_ground_truth_has_morphology(ground_truth, CTC_MORPHOLOGY_SESSILE),
        [CTC_SUBGROUP_PEDUNCULATED] = ctc_ground_truth_has_morphology(ground_truth, CTC_MORPHOLOGY_PEDUNCULATED),
        [CTC_SUBGROUP_FLAT] = is_flat,
        [CTC_SUBGROUP_FLAT_UNCOATED] = is_flat && ground_truth->synthetic && !properties->coated,
        [CTC_SUBGROUP_ON_FOLD] = properties->on_fold,
        [CTC_SUBGROUP_AT_FLUID_LEVEL] = properties->immersion == CTC_IMMERSION_AT_FLUID_LEVEL,
        [CTC_SUBGROUP_UNDER_FLUID] = properties->immersion == CTC_IMMERSION_UNDER_FLUID,
        [CTC_SUBGROUP_ADENOMA_OR_CARCINOMA] = ctc_histology_is_adenoma_or_carcinoma(histology),
        [CTC_SUBGROUP_LARGE_ADENOMA_OR_CARCINOMA] = is_large && ctc_histology_is_adenoma_or_carcinoma(histology),
    };
    return is_member[subgroup];
}
