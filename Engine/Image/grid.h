/* A voxel grid aligned with the patient axes. x varies fastest, and every spacing is positive. */
#pragma once

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

typedef struct {
    int nx, ny, nz;
    CtcVec3 origin_mm; /* the center of the first voxel */
    CtcVec3 spacing_mm;
} CtcGrid;

/** Voxel indices from `low` (inclusive) to `high` (exclusive). */
typedef struct {
    int low[3], high[3];
} CtcBox;

/** Returns the number of voxels in @grid. */
static inline size_t ctc_grid_get_voxel_count(const CtcGrid *grid)
{
    return (size_t)grid->nx * grid->ny * grid->nz;
}

/** Returns the linear index of voxel (@x, @y, @z) in @grid, without a bounds check. */
static inline size_t ctc_grid_get_index(const CtcGrid *grid, int x, int y, int z)
{
    return ((size_t)z * grid->ny + y) * grid->nx + x;
}

/** Returns whether voxel (@x, @y, @z) lies within @grid. */
static inline bool ctc_grid_contains_voxel(const CtcGrid *grid, int x, int y, int z)
{
    return x >= 0 && y >= 0 && z >= 0 && x < grid->nx && y < grid->ny && z < grid->nz;
}

/** Converts the continuous voxel coordinates (@x, @y, @z) of @grid to patient millimeters. */
static inline CtcVec3 ctc_grid_get_point(const CtcGrid *grid, float x, float y, float z)
{
    return ctc_vec3_add(grid->origin_mm,
                        ctc_make_vec3(x * grid->spacing_mm.x, y * grid->spacing_mm.y, z * grid->spacing_mm.z));
}

/** Returns the center, in patient millimeters, of the voxel of @grid with the linear index @index. */
static inline CtcVec3 ctc_grid_get_point_at_index(const CtcGrid *grid, size_t index)
{
    size_t row = index / grid->nx, slice = row / grid->ny;
    return ctc_grid_get_point(grid, (float)(index % grid->nx), (float)(row % grid->ny), (float)slice);
}

/** Converts @point_mm to continuous voxel coordinates of @grid, which are integers at voxel centers. */
static inline CtcVec3 ctc_grid_locate_point(const CtcGrid *grid, CtcVec3 point_mm)
{
    CtcVec3 offset = ctc_vec3_subtract(point_mm, grid->origin_mm);
    return ctc_make_vec3(offset.x / grid->spacing_mm.x, offset.y / grid->spacing_mm.y, offset.z / grid->spacing_mm.z);
}

/** Returns the linear index of the voxel of @grid nearest to the continuous coordinates @voxel, which may lie outside.
 */
static inline size_t ctc_grid_round_to_index(const CtcGrid *grid, CtcVec3 voxel)
{
    return ctc_grid_get_index(grid, (int)ctc_clamp(voxel.x + 0.5f, 0, grid->nx - 1),
                              (int)ctc_clamp(voxel.y + 0.5f, 0, grid->ny - 1),
                              (int)ctc_clamp(voxel.z + 0.5f, 0, grid->nz - 1));
}

/** Returns the linear index of the voxel of @grid nearest to @point_mm, which may lie outside @grid. */
static inline size_t ctc_grid_find_nearest_index(const CtcGrid *grid, CtcVec3 point_mm)
{
    return ctc_grid_round_to_index(grid, ctc_grid_locate_point(grid, point_mm));
}

/** Returns the voxels within @radius_mm of @center_mm along each axis, clipped to @grid. The box may be empty. */
CtcBox ctc_grid_get_box_around(const CtcGrid *grid, CtcVec3 center_mm, float radius_mm);

/** Returns the part of @grid that @box covers. @box may extend beyond @grid. */
CtcGrid ctc_grid_crop(const CtcGrid *grid, CtcBox box);

/** Returns a grid with @spacing_mm, the origin of @grid, and at most the extent of @grid. */
CtcGrid ctc_grid_change_spacing(const CtcGrid *grid, CtcVec3 spacing_mm);

G_END_DECLS
