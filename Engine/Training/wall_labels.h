/* The training targets of the wall network, from the masks of implants. */
#pragma once

#include "Engine/Learning/network_fit.h"
#include "Engine/Simulation/Lesions/inserted_mask.h"
#include "Engine/WallMap/wall_mesh.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_WALL_CLASS_WALL,
    CTC_WALL_CLASS_LESION,
    CTC_WALL_CLASS_STALK,
    CTC_WALL_CLASS_DECOY,
} CtcWallClass;

typedef struct {
    CtcWallClass wall_class;
    bool has_stalk;
    float weight;                                 /* 0 where the class is unknown */
    float height_mm, peak_height_mm, diameter_mm; /* of a lesion */
} CtcWallLabel;

/**
 * Returns a new array with a label for each node of @mesh; free it with g_free(). @inserted_masks holds the
 * CtcInsertedMask of each implant, from before the scan was mirrored if @is_mirrored. The surroundings of those
 * CtcGroundTruth elements of @ground_truths that precede the implants have no weight.
 */
[[nodiscard]] CtcWallLabel *ctc_wall_mesh_create_labels(const CtcWallMesh *mesh, const GPtrArray *inserted_masks,
                                                        bool is_mirrored, const GArray *ground_truths);

/** The CtcLossFunction for an array of CtcWallLabel. */
CtcLossFunction ctc_compute_wall_loss;

G_END_DECLS
