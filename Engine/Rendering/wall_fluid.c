/* Marks the levels of untagged fluid, which the field does not distinguish from wall. */
#include "Engine/Anatomy/untagged_fluid.h"
#include "Engine/Rendering/wall_steps.h"

/* Levels are probed at every third voxel along both horizontal axes. */
constexpr int PROBE_STRIDE = 3;
/* The radius that is marked around a probe. It reaches the meniscus at the rim of the pool. */
constexpr int MARK_RADIUS_MM = 12;
/* Surface that deviates further from the level of the probe is wall, or a lesion that emerges from the fluid. */
constexpr float MAX_DEVIATION_MM = 0.8f;

static_assert(MARK_RADIUS_MM / (int)CTC_WORKING_SPACING_MM < CTC_WALL_SLAB_SLICES - 1);

typedef struct {
    CtcWall *wall;
    CtcLumen lumen; /* with the wall's field as its volumes, so that a wall built in place is no different */
    CtcVec3 gravity;
} Marking;

/* Returns the distance from @voxel of @wall to the surface on the way to its neighbor at @down_offset, or NAN. */
static float measure_drop_mm(const CtcWall *wall, size_t voxel, ptrdiff_t down_offset)
{
    const int16_t *hu = wall->field->hu + voxel;
    return wall->mask->labels[voxel] & CTC_WALL_MASK_LUMEN && wall->lumen->labels[voxel] == CTC_LUMEN_GAS &&
                   hu[down_offset] >= CTC_WALL_HU
               ? CTC_WORKING_SPACING_MM * (CTC_WALL_HU - *hu) / (hu[down_offset] - *hu)
               : NAN;
}

static void mark_level(CtcWall *wall, CtcVec3 level_mm, CtcVec3 gravity, ptrdiff_t down_offset)
{
    const CtcGrid *grid = &wall->mask->grid;
    CtcBox box = ctc_grid_get_box_around(grid, level_mm, MARK_RADIUS_MM),
           slab = ctc_grid_get_box_around(grid, level_mm, CTC_WORKING_SPACING_MM + MAX_DEVIATION_MM);
    int axis = gravity.x == 0;
    box.low[axis] = slab.low[axis];
    box.high[axis] = slab.high[axis];
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++)
            for (int x = box.low[0]; x < box.high[0]; x++) {
                size_t voxel = ctc_grid_get_index(grid, x, y, z);
                if (wall->mask->labels[voxel] & CTC_WALL_MASK_ABOVE_FLUID)
                    continue;
                CtcVec3 offset = ctc_vec3_subtract(ctc_grid_get_point(grid, x, y, z), level_mm);
                if (fabsf(ctc_vec3_dot(offset, gravity) + measure_drop_mm(wall, voxel, down_offset)) <
                        MAX_DEVIATION_MM &&
                    ctc_vec3_get_length(offset) < MARK_RADIUS_MM)
                    wall->mask->labels[voxel] |= CTC_WALL_MASK_ABOVE_FLUID;
            }
}

/* @user_data is a Marking. */
static void mark_slab(int, const CtcWallVoxel *voxels, size_t count, void *user_data)
{
    const Marking *marking = user_data;
    CtcWall *wall = marking->wall;
    CtcVec3 gravity = marking->gravity;
    const CtcGrid *grid = &wall->mask->grid;
    ptrdiff_t down_offset = lrintf(gravity.x) + grid->nx * lrintf(gravity.y);
    for (size_t i = 0; i < count; i++) {
        uint32_t voxel = voxels[i].index, row = voxel / grid->nx;
        uint32_t column = gravity.x == 0 ? voxel % grid->nx : row % grid->ny;
        if (column % PROBE_STRIDE != 0 || row / grid->ny % PROBE_STRIDE != 0)
            continue;
        float drop_mm = measure_drop_mm(wall, voxel, down_offset);
        CtcVec3 level_mm = ctc_vec3_add_scaled(ctc_grid_get_point_at_index(grid, voxel), gravity, drop_mm);
        if (!isnan(drop_mm) && ctc_lumen_is_untagged_level(&marking->lumen, level_mm, gravity))
            mark_level(wall, level_mm, gravity, down_offset);
    }
}

void ctc_wall_mark_untagged_fluid(CtcWall *wall, const CtcWallSlabs *band, CtcVec3 gravity)
{
    Marking marking = {wall, *wall->lumen, gravity};
    marking.lumen.ct = marking.lumen.cleansed = wall->field;
    ctc_wall_slabs_process(band, mark_slab, &marking);
}
