#include "Engine/Image/brick_layout.h"

static int count_bricks(int voxel_count)
{
    return (voxel_count + CTC_BRICK_SIDE - 1) / CTC_BRICK_SIDE;
}

static CtcBox get_brick_box(const CtcGrid *brick_grid, int element)
{
    int x = element % brick_grid->nx * CTC_BRICK_SIDE, y = element / brick_grid->nx % brick_grid->ny * CTC_BRICK_SIDE,
        z = element / brick_grid->nx / brick_grid->ny * CTC_BRICK_SIDE;
    return (CtcBox){{x, y, z}, {x + CTC_BRICK_SIDE, y + CTC_BRICK_SIDE, z + CTC_BRICK_SIDE}};
}

CtcBrickLayout *ctc_brick_layout_new(const CtcGrid *grid, CtcBrickPredicate *predicate, const void *user_data)
{
    CtcGrid brick_grid = {.nx = count_bricks(grid->nx), .ny = count_bricks(grid->ny), .nz = count_bricks(grid->nz)};
    int element_count = (int)ctc_grid_get_voxel_count(&brick_grid);
    CtcBrickLayout *layout = g_new(CtcBrickLayout, 1);
    *layout = (CtcBrickLayout){*grid, brick_grid, g_new(int, element_count), .bricks = g_new(CtcBrick, element_count)};
#pragma omp parallel for
    for (int i = 0; i < element_count; i++)
        layout->indices[i] = predicate(get_brick_box(&brick_grid, i), user_data) ? 0 : CTC_NO_BRICK;
    for (int i = 0; i < element_count; i++)
        if (layout->indices[i] != CTC_NO_BRICK) {
            CtcBox box = get_brick_box(&brick_grid, i);
            layout->indices[i] = layout->count++;
            layout->bricks[layout->indices[i]] = (CtcBrick){{box.low[0], box.low[1], box.low[2]}};
        }
    return layout;
}

void ctc_brick_layout_free(CtcBrickLayout *layout)
{
    if (layout == nullptr)
        return;
    g_free(layout->indices);
    g_free(layout->bricks);
    g_free(layout);
}
