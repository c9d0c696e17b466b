#include "Engine/Rendering/wall.h"

#include "Engine/Rendering/wall_steps.h"

/* @field has the values of `cleansed` of @lumen, and may be that volume. */
static CtcWall *create_wall(const CtcLumen *lumen, CtcVolume *field, const CtcVec3 *gravity)
{
    /* The labels are read in words, which may extend beyond the last voxel. */
    CtcGrid padded_grid = field->grid;
    padded_grid.nz++;
    CtcWall *wall = g_new(CtcWall, 1);
    *wall = (CtcWall){lumen, field, ctc_mask_new(&padded_grid), .owns_field = field != lumen->cleansed};
    wall->mask->grid = field->grid;

    g_autoptr(CtcWallSlabs) band = ctc_wall_enhance_folds(wall);
    ctc_wall_grow_lumen(wall->mask, band);
    ctc_wall_close_holes(wall, band);
    if (ctc_vec3_get_length(lumen->gravity) > 0)
        gravity = &lumen->gravity;
    if (gravity != nullptr && ctc_vec3_get_length(*gravity) > 0)
        ctc_wall_mark_untagged_fluid(wall, band, *gravity);
    return wall;
}

CtcWall *ctc_wall_new(const CtcLumen *lumen, const CtcVec3 *gravity)
{
    return create_wall(lumen, ctc_volume_copy(lumen->cleansed), gravity);
}

CtcWall *ctc_wall_new_in_place(CtcLumen *lumen, const CtcVec3 *gravity)
{
    if (lumen->ct != lumen->cleansed)
        ctc_volume_free(lumen->ct);
    lumen->ct = lumen->cleansed;
    return create_wall(lumen, lumen->cleansed, gravity);
}

void ctc_wall_free(CtcWall *wall)
{
    if (wall == nullptr)
        return;
    if (wall->owns_field)
        ctc_volume_free(wall->field);
    ctc_mask_free(wall->mask);
    g_free(wall);
}
