#include "Engine/Training/wall_labels.h"

#include "Engine/Learning/logistic_regression.h"
#include "Engine/Simulation/Augmentation/scan_transform.h"
#include "Engine/Simulation/Lesions/ground_truth.h"
#include "Engine/WallMap/wall_outputs.h"

/* A node's weight falls as its lesion grows, so that masses do not outweigh small polyps. The wall around a lesion has
 * the same weight, which leaves the boundary unbiased. */
constexpr float UNIT_WEIGHT_DIAMETER_MM = 16;
constexpr float MAX_WEIGHT = 2.5f;
/* Implants cover far more of the wall than real lesions do. */
constexpr float NORMAL_WALL_WEIGHT = 2;
constexpr float UNKNOWN_MARGIN_MM = 4;
constexpr float AUXILIARY_WEIGHT = 0.3f;
/* The regressions have a Huber loss, which is quadratic for logarithmic errors below this. */
constexpr float HUBER_DELTA = 0.1f;

static CtcWallClass classify_part(CtcImplantKind kind, CtcImplantPart part)
{
    if (part == CTC_IMPLANT_PART_SURROUND)
        return CTC_WALL_CLASS_WALL;
    if (!ctc_implant_kind_is_lesion(kind))
        return CTC_WALL_CLASS_DECOY;
    if (part == CTC_IMPLANT_PART_HEAD)
        return CTC_WALL_CLASS_LESION;
    return ctc_implant_kind_get_morphology(kind) == CTC_MORPHOLOGY_PEDUNCULATED ? CTC_WALL_CLASS_STALK
                                                                                : CTC_WALL_CLASS_WALL;
}

static CtcWallLabel create_label(CtcVec3 point_mm, CtcVec3 outward, const GPtrArray *inserted_masks)
{
    for (guint i = 0; i < inserted_masks->len; i++) {
        const CtcInsertedMask *inserted = inserted_masks->pdata[i];
        const CtcImplant *implant = &inserted->implant;
        float height_mm = 0;
        CtcImplantPart part = ctc_inserted_mask_classify_point(inserted, point_mm, outward, &height_mm);
        if (part != CTC_IMPLANT_PART_NONE && !ctc_implant_kind_is_normal_wall(implant->kind))
            return (CtcWallLabel){classify_part(implant->kind, part),
                                  ctc_implant_kind_get_morphology(implant->kind) == CTC_MORPHOLOGY_PEDUNCULATED,
                                  ctc_min(UNIT_WEIGHT_DIAMETER_MM / implant->diameter_mm, MAX_WEIGHT),
                                  height_mm,
                                  implant->height_mm,
                                  implant->diameter_mm};
    }
    return (CtcWallLabel){.weight = NORMAL_WALL_WEIGHT};
}

static bool is_near_unmasked_lesion(CtcVec3 point_mm, const GArray *ground_truths, guint unmasked_count)
{
    for (guint i = 0; i < unmasked_count; i++) {
        const CtcGroundTruth *ground_truth = &g_array_index(ground_truths, CtcGroundTruth, i);
        if (ground_truth->role != CTC_GROUND_TRUTH_REJECTED &&
            ctc_ground_truth_compute_distance_mm(ground_truth, point_mm) <
                ground_truth->properties.extent.radius_mm + UNKNOWN_MARGIN_MM)
            return true;
    }
    return false;
}

CtcWallLabel *ctc_wall_mesh_create_labels(const CtcWallMesh *mesh, const GPtrArray *inserted_masks, bool is_mirrored,
                                          const GArray *ground_truths)
{
    const CtcScanTransform mirror = {.mirrored = is_mirrored};
    CtcWallLabel *labels = g_new(CtcWallLabel, mesh->graph->count);
#pragma omp parallel for schedule(dynamic, 1024)
    for (guint i = 0; i < mesh->graph->count; i++) {
        const CtcWallNode *node = &mesh->nodes[i];
        labels[i] = create_label(ctc_scan_transform_map_point(&mirror, node->point_mm),
                                 ctc_scan_transform_map_point(&mirror, node->outward), inserted_masks);
        if (is_near_unmasked_lesion(node->point_mm, ground_truths, ground_truths->len - inserted_masks->len))
            labels[i].weight = 0;
    }
    return labels;
}

typedef struct {
    const CtcChannels *outputs;
    CtcChannels *gradient;
    float value;
} Loss;

static void add_cross_entropy(Loss *loss, CtcWallOutput output, bool is_positive, float weight)
{
    /* The limit keeps the gradient above the subnormal numbers. */
    float probability = ctc_compute_sigmoid(ctc_clamp(loss->outputs->values[output], -16, 16));
    loss->gradient->values[output] = weight * (probability - (float)is_positive);
    loss->value -= weight * logf(ctc_max(is_positive ? probability : 1 - probability, 1e-7f));
}

static void add_huber_loss(Loss *loss, CtcWallOutput output, float target, float weight)
{
    float error = loss->outputs->values[output] - target, slope = ctc_clamp(error / HUBER_DELTA, -1, 1);
    loss->gradient->values[output] = weight * slope;
    loss->value += weight * slope * (error - slope * HUBER_DELTA / 2);
}

float ctc_compute_wall_loss(const void *labels, guint node, const CtcChannels *outputs, CtcChannels *gradient)
{
    const CtcWallLabel *label = (const CtcWallLabel *)labels + node;
    Loss loss = {outputs, gradient, 0};
    float auxiliary_weight = AUXILIARY_WEIGHT * label->weight;
    add_cross_entropy(&loss, CTC_WALL_OUTPUT_LESION, label->wall_class == CTC_WALL_CLASS_LESION, label->weight);
    add_cross_entropy(&loss, CTC_WALL_OUTPUT_STALK, label->wall_class == CTC_WALL_CLASS_STALK, auxiliary_weight);
    add_cross_entropy(&loss, CTC_WALL_OUTPUT_DECOY, label->wall_class == CTC_WALL_CLASS_DECOY, auxiliary_weight);
    if (label->wall_class == CTC_WALL_CLASS_LESION) {
        add_cross_entropy(&loss, CTC_WALL_OUTPUT_HAS_STALK, label->has_stalk, auxiliary_weight);
        add_huber_loss(&loss, CTC_WALL_OUTPUT_HEIGHT, log1pf(label->height_mm), auxiliary_weight);
        add_huber_loss(&loss, CTC_WALL_OUTPUT_PEAK_HEIGHT, log1pf(label->peak_height_mm), auxiliary_weight);
        add_huber_loss(&loss, CTC_WALL_OUTPUT_DIAMETER, logf(label->diameter_mm / CTC_WALL_UNIT_DIAMETER_MM),
                       auxiliary_weight);
    }
    return loss.value;
}
