/* The addressing of a sparse volume, which stores only some cubes of a grid's voxels. */
#pragma once

#include "Engine/Image/grid.h"

G_BEGIN_DECLS

constexpr int CTC_BRICK_SIDE = 8;
constexpr int CTC_BRICK_VOXEL_COUNT = CTC_BRICK_SIDE * CTC_BRICK_SIDE * CTC_BRICK_SIDE;
constexpr int CTC_NO_BRICK = -1;

typedef struct {
    int low[3]; /* its first voxel */
} CtcBrick;

typedef struct {
    CtcGrid grid;       /* of the voxels */
    CtcGrid brick_grid; /* has one element per cube, stored or not; only its size is meaningful */
    int *indices;       /* per element of brick_grid: the index in `bricks`, or CTC_NO_BRICK */
    int count;
    CtcBrick *bricks; /* in raster order */
} CtcBrickLayout;

/** Returns whether to store the brick whose voxels are @box. It is called from several threads. */
typedef bool CtcBrickPredicate(CtcBox box, const void *user_data);

/** Returns a new layout on @grid of the bricks that satisfy @predicate, which gets @user_data. */
[[nodiscard]] CtcBrickLayout *ctc_brick_layout_new(const CtcGrid *grid, CtcBrickPredicate *predicate,
                                                   const void *user_data);
void ctc_brick_layout_free(CtcBrickLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcBrickLayout, ctc_brick_layout_free)

/** Returns the index of the brick of @layout with voxel (@x, @y, @z), or CTC_NO_BRICK, also outside the grid. */
static inline int ctc_brick_layout_find_brick(const CtcBrickLayout *layout, int x, int y, int z)
{
    if (!ctc_grid_contains_voxel(&layout->grid, x, y, z))
        return CTC_NO_BRICK;
    return layout
        ->indices[ctc_grid_get_index(&layout->brick_grid, (int)((unsigned)x / CTC_BRICK_SIDE),
                                     (int)((unsigned)y / CTC_BRICK_SIDE), (int)((unsigned)z / CTC_BRICK_SIDE))];
}

/** Returns the raster index, within its brick, of voxel (@x, @y, @z). */
static inline unsigned ctc_get_index_in_brick(unsigned x, unsigned y, unsigned z)
{
    return (z % CTC_BRICK_SIDE * CTC_BRICK_SIDE + y % CTC_BRICK_SIDE) * CTC_BRICK_SIDE + x % CTC_BRICK_SIDE;
}

G_END_DECLS
