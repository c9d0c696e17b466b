/* Trilinear interpolation, shared by volumes of every voxel type. */
#pragma once

#include "Engine/Image/grid.h"

/** The eight voxels around a point: the first one's index, the index step along each axis, and the weights. */
typedef struct {
    size_t first_index, dx, dy, dz;
    CtcVec3 weights;
} CtcCell;

/** Returns the cell around the continuous voxel coordinates @voxel, which are clamped to @grid. */
static inline CtcCell ctc_grid_get_cell(const CtcGrid *grid, CtcVec3 voxel)
{
    voxel = ctc_make_vec3(ctc_clamp(voxel.x, 0, grid->nx - 1), ctc_clamp(voxel.y, 0, grid->ny - 1),
                          ctc_clamp(voxel.z, 0, grid->nz - 1));
    int x = (int)voxel.x, y = (int)voxel.y, z = (int)voxel.z;
    CtcCell cell = {ctc_grid_get_index(grid, x, y, z), (size_t)(x + 1 < grid->nx),
                    y + 1 < grid->ny ? (size_t)grid->nx : 0, z + 1 < grid->nz ? (size_t)grid->nx * grid->ny : 0,
                    ctc_make_vec3(voxel.x - x, voxel.y - y, voxel.z - z)};
    return cell;
}

#define CTC_INTERPOLATE_ROW(voxels, cell, offset)                                                                      \
    ctc_interpolate_linear((voxels)[(cell).first_index + (offset)],                                                    \
                           (voxels)[(cell).first_index + (offset) + (cell).dx], (cell).weights.x)
#define CTC_INTERPOLATE_PLANE(voxels, cell, offset)                                                                    \
    ctc_interpolate_linear(CTC_INTERPOLATE_ROW(voxels, cell, offset),                                                  \
                           CTC_INTERPOLATE_ROW(voxels, cell, (offset) + (cell).dy), (cell).weights.y)
#define CTC_INTERPOLATE_CELL(voxels, cell)                                                                             \
    ctc_interpolate_linear(CTC_INTERPOLATE_PLANE(voxels, cell, 0), CTC_INTERPOLATE_PLANE(voxels, cell, (cell).dz),     \
                           (cell).weights.z)
