#include "Engine/Lumen/contents.h"

CtcLumenContents ctc_lumen_find_contents(const CtcLumen *lumen, CtcVec3 point_mm, float radius_mm)
{
    const CtcGrid *grid = &lumen->cleansed->grid;
    CtcBox box = ctc_grid_get_box_around(grid, point_mm, radius_mm);
    CtcLumenContents contents = {};
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++)
            for (int x = box.low[0]; x < box.high[0]; x++) {
                if (ctc_vec3_get_distance(ctc_grid_get_point(grid, x, y, z), point_mm) > radius_mm)
                    continue;
                size_t voxel = ctc_grid_get_index(grid, x, y, z);
                bool is_tissue = lumen->cleansed->hu[voxel] >= CTC_WALL_HU;
                bool is_lumen = lumen->labels[voxel] != CTC_NOT_LUMEN;
                contents.has_tissue |= is_tissue;
                contents.has_lumen |= is_lumen;
                contents.has_other_gas |= !is_tissue && !is_lumen;
            }
    return contents;
}
