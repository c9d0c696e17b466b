/* The mask of an implant after its insertion: the ground truth for each point of the wall. */
#pragma once

#include "Engine/Simulation/Lesions/lesion_mask.h"

G_BEGIN_DECLS

typedef struct {
    CtcLesionMask *mask;
    CtcImplant implant;
    float max_coat_mm;
} CtcInsertedMask;

/** Returns a new record of @implant, whose coat is at most @max_coat_mm thick. Takes ownership of @mask. */
[[nodiscard]] CtcInsertedMask *ctc_inserted_mask_new(CtcLesionMask *mask, const CtcImplant *implant, float max_coat_mm);
void ctc_inserted_mask_free(CtcInsertedMask *inserted);

typedef enum : uint8_t {
    CTC_IMPLANT_PART_NONE,
    CTC_IMPLANT_PART_SURROUND, /* unchanged wall within a few millimeters */
    CTC_IMPLANT_PART_STALK,    /* or the fillet */
    CTC_IMPLANT_PART_HEAD,
} CtcImplantPart;

/**
 * Returns the part of @inserted that lies under the surface point @point_mm, whose unit normal is @outward. For the
 * head, sets @height_mm to the height of its tissue above the original wall.
 */
CtcImplantPart ctc_inserted_mask_classify_point(const CtcInsertedMask *inserted, CtcVec3 point_mm, CtcVec3 outward,
                                                float *height_mm);

G_END_DECLS
