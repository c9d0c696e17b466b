/* Signed distance map of the wall. Voxels adjacent to the wall get their offset to it from the gradient, and
 * Danielsson's algorithm propagates the offsets. */
#include "Engine/Simulation/Lesions/lesion_mask.h"

constexpr float UNKNOWN_DISTANCE_VOXELS = 1000.0f;

typedef struct {
    CtcVec3 to_wall; /* in voxels */
    float squared_distance;
} WallOffset;

static WallOffset compute_initial_offset(const float *hu, const ptrdiff_t stride[3])
{
    bool in_lumen = hu[0] < CTC_WALL_HU, is_adjacent = false;
    for (int axis = 0; axis < 3; axis++)
        is_adjacent |= (hu[stride[axis]] < CTC_WALL_HU) != in_lumen || (hu[-stride[axis]] < CTC_WALL_HU) != in_lumen;
    if (!is_adjacent)
        return (WallOffset){{UNKNOWN_DISTANCE_VOXELS, 0, 0}, UNKNOWN_DISTANCE_VOXELS * UNKNOWN_DISTANCE_VOXELS};
    CtcVec3 central_difference =
        ctc_make_vec3(hu[1] - hu[-1], hu[stride[1]] - hu[-stride[1]], hu[stride[2]] - hu[-stride[2]]);
    float distance_voxels =
        ctc_clamp(2 * (CTC_WALL_HU - hu[0]) / ctc_max(ctc_vec3_get_length(central_difference), 1), -1, 1);
    return (WallOffset){ctc_vec3_scale(ctc_vec3_normalize(central_difference), distance_voxels),
                        distance_voxels * distance_voxels};
}

static inline void propagate_offset(WallOffset *target, const WallOffset *source, CtcVec3 step_to_source)
{
    CtcVec3 to_wall = ctc_vec3_add(source->to_wall, step_to_source);
    float squared_distance = ctc_vec3_dot(to_wall, to_wall);
    if (squared_distance < target->squared_distance)
        *target = (WallOffset){to_wall, squared_distance};
}

static void propagate_offsets(WallOffset *target, size_t count, ptrdiff_t offset, CtcVec3 step)
{
    for (WallOffset *end = target + count; target < end; target++)
        propagate_offset(target, target + offset, step);
}

static void sweep_row(WallOffset *row, int nx)
{
    propagate_offsets(row + 1, nx - 1, -1, ctc_make_vec3(-1, 0, 0));
    for (int x = nx - 2; x >= 0; x--)
        propagate_offset(row + x, row + x + 1, ctc_make_vec3(1, 0, 0));
}

static void sweep_slice(WallOffset *slice, int nx, int ny)
{
    for (int direction = 1; direction >= -1; direction -= 2)
        for (int y = direction > 0 ? 1 : ny - 2; y >= 0 && y < ny; y += direction) {
            propagate_offsets(slice + y * nx, nx, -direction * nx, ctc_make_vec3(0, -direction, 0));
            sweep_row(slice + y * nx, nx);
        }
}

static void sweep_volume(WallOffset *offsets, const CtcGrid *grid)
{
    ptrdiff_t slice = (ptrdiff_t)grid->nx * grid->ny;
    for (int direction = 1; direction >= -1; direction -= 2)
        for (int z = direction > 0 ? 1 : grid->nz - 2; z >= 0 && z < grid->nz; z += direction) {
            propagate_offsets(offsets + z * slice, slice, -direction * slice, ctc_make_vec3(0, 0, -direction));
            sweep_slice(offsets + z * slice, grid->nx, grid->ny);
        }
}

CtcField *ctc_compute_wall_distance_map(const CtcLumen *lumen, const CtcGrid *grid)
{
    CtcField *field = ctc_field_new(grid);
    float *value = field->values;
    size_t count = ctc_grid_get_voxel_count(grid), i = 0;
    for (int z = 0; z < grid->nz; z++)
        for (int y = 0; y < grid->ny; y++)
            for (int x = 0; x < grid->nx; x++)
                value[i++] = ctc_volume_sample(lumen->cleansed, ctc_grid_get_point(grid, x, y, z));

    const ptrdiff_t stride[3] = {1, grid->nx, (ptrdiff_t)grid->nx * grid->ny};
    g_autofree WallOffset *offsets = g_new0(WallOffset, count);
    for (i = 0; i < count; i++)
        offsets[i] = (WallOffset){{UNKNOWN_DISTANCE_VOXELS, 0, 0}, UNKNOWN_DISTANCE_VOXELS * UNKNOWN_DISTANCE_VOXELS};
    for (int z = 1; z < grid->nz - 1; z++)
        for (int y = 1; y < grid->ny - 1; y++)
            for (i = ctc_grid_get_index(grid, 1, y, z); i < ctc_grid_get_index(grid, grid->nx - 1, y, z); i++)
                offsets[i] = compute_initial_offset(value + i, stride);
    sweep_volume(offsets, grid);
    for (i = 0; i < count; i++)
        value[i] = copysignf(sqrtf(offsets[i].squared_distance) * grid->spacing_mm.x, CTC_WALL_HU - value[i]);
    return field;
}
