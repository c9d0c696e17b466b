#include "Engine/Simulation/Lesions/shape.h"

/* Kim 2014: contrast coats 79% of flat polyps, 1.5 +- 0.6 mm thick. Other lesions are coated less often. */
constexpr float FLAT_COAT_PROBABILITY = 0.7f;
constexpr float OTHER_COAT_PROBABILITY = 0.2f;
constexpr float SHAM_COAT_PROBABILITY = 0.5f;

constexpr float SPREADING_COAT_PROBABILITY = 0.5f;
constexpr int FAT_HU = -100;
/* The width of a bubble's antialiased edge, about one voxel of the lesion mask. */
constexpr float BUBBLE_EDGE_MM = 0.6f;

static bool is_spreading(CtcImplantKind kind)
{
    return kind == CTC_IMPLANT_DRAPED || kind == CTC_IMPLANT_CARPET;
}

static void sample_coating(GRand *rand, CtcImplantKind kind, CtcMaterial *material)
{
    float probability = kind == CTC_IMPLANT_FLAT   ? FLAT_COAT_PROBABILITY
                        : is_spreading(kind)       ? SPREADING_COAT_PROBABILITY
                        : kind == CTC_IMPLANT_SHAM ? SHAM_COAT_PROBABILITY
                                                   : OTHER_COAT_PROBABILITY;
    if (!ctc_sample_bernoulli(rand, probability))
        return;
    material->coat_mm = ctc_sample_uniform(rand, 0.5f, kind == CTC_IMPLANT_FLAT || is_spreading(kind) ? 2.1f : 1.5f);
    material->coat_hu = ctc_sample_uniform(rand, 200, 800);
    material->coat_field = ctc_sample_random_field(rand, ctc_sample_log_uniform(rand, 8, 40));
}

/* Stool is recognized by internal tagging or gas. Stool with neither is indistinguishable from a polyp and is not
 * generated. */
static void sample_stool(GRand *rand, CtcImplantKind kind, bool tagged, CtcMaterial *material)
{
    material->texture = ctc_sample_random_field(rand, ctc_sample_uniform(rand, 4, 7));
    bool contains_contrast = kind == CTC_IMPLANT_TAGGED_STOOL || (tagged && ctc_sample_bernoulli(rand, 0.6f));
    material->hu = contains_contrast ? ctc_sample_log_uniform(rand, 200, 900) : ctc_sample_uniform(rand, -40, 60);
    material->texture_hu =
        contains_contrast ? material->hu * ctc_sample_uniform(rand, 0.05f, 0.35f) : ctc_sample_uniform(rand, 20, 60);
    if (!contains_contrast || ctc_sample_bernoulli(rand, 0.3f))
        material->gas_threshold = ctc_sample_uniform(rand, 0.6f, 1.2f);
}

CtcMaterial ctc_sample_material(GRand *rand, CtcImplantKind kind, bool tagged)
{
    CtcMaterial material = {.gas_threshold = INFINITY};
    material.hu = ctc_sample_uniform(rand, 10, 75);
    material.texture = ctc_sample_random_field(rand, ctc_sample_uniform(rand, 5, 12));
    material.texture_hu = ctc_sample_uniform(rand, 0, 12);
    material.enhancement = ctc_sample_uniform(rand, 0, 0.3f);
    if (kind == CTC_IMPLANT_STOOL || kind == CTC_IMPLANT_TAGGED_STOOL)
        sample_stool(rand, kind, tagged, &material);
    else if (kind == CTC_IMPLANT_ADJACENT_ORGAN)
        material.invasion_depth_mm = ctc_sample_uniform(rand, 4, 15);
    else if (kind == CTC_IMPLANT_IMPRESSION || (kind == CTC_IMPLANT_THICK_FOLD && ctc_sample_bernoulli(rand, 0.4f)))
        material.shell_mm = ctc_sample_uniform(rand, 1, 3);
    else if (kind == CTC_IMPLANT_LIPOMA)
        material.hu = ctc_sample_uniform(rand, -120, -70);
    else if (tagged || is_spreading(kind))
        sample_coating(rand, kind, &material);
    if (ctc_implant_kind_is_lesion(kind) && ctc_sample_bernoulli(rand, 0.5f))
        material.invasion_depth_mm =
            ctc_sample_uniform(rand, 1, ctc_implant_kind_get_morphology(kind) == CTC_MORPHOLOGY_MASS ? 7 : 2.5f);
    return material;
}

float ctc_material_get_hu(const CtcMaterial *material, CtcVec3 point_mm, float depth_mm)
{
    if (material->shell_mm > 0 && depth_mm > material->shell_mm)
        return FAT_HU;
    float texture = ctc_random_field_get_value(&material->texture, point_mm);
    float gas_fraction = texture > material->gas_threshold;
    for (const CtcSphere *bubble = material->bubbles; bubble < material->bubbles + material->bubble_count; bubble++) {
        float inside_mm = bubble->radius_mm - ctc_vec3_get_distance(point_mm, bubble->center_mm);
        gas_fraction = ctc_clamp(0.5f + inside_mm / BUBBLE_EDGE_MM, gas_fraction, 1);
    }
    return ctc_interpolate_linear(material->hu + material->texture_hu * texture, CTC_GAS_HU, gas_fraction);
}

float ctc_material_get_coat_mm(const CtcMaterial *material, CtcVec3 point_mm)
{
    if (material->coat_mm == 0)
        return 0;
    return material->coat_mm *
           ctc_clamp(1 + 0.6f * ctc_random_field_get_value(&material->coat_field, point_mm), 0, CTC_MAX_COAT_RATIO);
}
