#include "Engine/Simulation/Lesions/inserted_mask.h"

/* Blur displaces the scan's surface from the implant's by up to this distance. */
constexpr float SURFACE_TOLERANCE_MM = 1.2f;
constexpr float STEP_MM = 0.2f;
constexpr float MIN_HEIGHT_MM = 0.2f;
constexpr float SURROUND_MM = 4;

CtcInsertedMask *ctc_inserted_mask_new(CtcLesionMask *mask, const CtcImplant *implant, float max_coat_mm)
{
    return g_memdup2(&(CtcInsertedMask){mask, *implant, max_coat_mm}, sizeof(CtcInsertedMask));
}

void ctc_inserted_mask_free(CtcInsertedMask *inserted)
{
    ctc_lesion_mask_free(inserted->mask);
    g_free(inserted);
}

/* Searches from the lumen inward, through any coat, and ends at the original wall, so that it never reaches an implant
 * on the other side of a fold. */
CtcImplantPart ctc_inserted_mask_classify_point(const CtcInsertedMask *inserted, CtcVec3 point_mm, CtcVec3 outward,
                                                float *height_mm)
{
    const CtcLesionMask *mask = inserted->mask;
    CtcSphere extent = inserted->implant.extent;
    if (ctc_vec3_get_distance(point_mm, extent.center_mm) > extent.radius_mm + inserted->max_coat_mm)
        return CTC_IMPLANT_PART_NONE;
    CtcImplantPart part =
        ctc_field_sample(mask->lesion_mm, point_mm) < SURROUND_MM ? CTC_IMPLANT_PART_SURROUND : CTC_IMPLANT_PART_NONE;
    for (int step = 0; step * STEP_MM < 2 * SURFACE_TOLERANCE_MM + inserted->max_coat_mm; step++) {
        CtcVec3 point = ctc_vec3_add_scaled(point_mm, outward, SURFACE_TOLERANCE_MM - step * STEP_MM);
        float wall_mm = ctc_field_sample(mask->wall_mm, point);
        if (wall_mm < MIN_HEIGHT_MM && step * STEP_MM > SURFACE_TOLERANCE_MM)
            break;
        CtcVec3 above = ctc_vec3_add_scaled(point, outward, mask->wall_mm->grid.spacing_mm.x / 2);
        if (wall_mm < MIN_HEIGHT_MM || !mask->connected[ctc_grid_find_nearest_index(&mask->wall_mm->grid, above)])
            continue;
        if (ctc_field_sample(mask->head_mm, point) < 0) {
            *height_mm = wall_mm;
            return CTC_IMPLANT_PART_HEAD;
        }
        if (ctc_field_sample(mask->lesion_mm, point) < 0)
            part = CTC_IMPLANT_PART_STALK;
    }
    return part;
}
