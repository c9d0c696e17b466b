#include "Engine/Image/volume.h"

#include <string.h>

#include "Engine/Image/kernel.h"

CtcVolume *ctc_volume_new(const CtcGrid *grid)
{
    CtcVolume *volume = g_new(CtcVolume, 1);
    *volume =
        (CtcVolume){*grid, ctc_allocate_voxels(ctc_grid_get_voxel_count(grid) + CTC_PADDING_VOXELS, sizeof(int16_t)),
                    g_new0(bool, grid->nz)};
    return volume;
}

void ctc_volume_free(CtcVolume *volume)
{
    if (volume == nullptr)
        return;
    g_free(volume->hu);
    g_free(volume->missing);
    g_free(volume);
}

CtcVolume *ctc_volume_crop(const CtcVolume *volume, CtcBox box)
{
    CtcGrid grid = ctc_grid_crop(&volume->grid, box);
    CtcVolume *cropped = ctc_volume_new(&grid);
#pragma omp parallel for
    for (int z = 0; z < grid.nz; z++) {
        cropped->missing[z] = volume->missing[box.low[2] + z];
        for (int y = 0; y < grid.ny; y++)
            memcpy(cropped->hu + ctc_grid_get_index(&grid, 0, y, z),
                   volume->hu + ctc_grid_get_index(&volume->grid, box.low[0], box.low[1] + y, box.low[2] + z),
                   grid.nx * sizeof(int16_t));
    }
    return cropped;
}

CtcVolume *ctc_volume_copy(const CtcVolume *volume)
{
    return ctc_volume_crop(volume, (CtcBox){.high = {volume->grid.nx, volume->grid.ny, volume->grid.nz}});
}

bool ctc_volume_fill_missing_slices(CtcVolume *volume)
{
    const CtcGrid *grid = &volume->grid;
    for (int z = 0; z < grid->nz; z++) {
        int source = z;
        for (int n = 1; source < 0 || source >= grid->nz || volume->missing[source]; n++) {
            if (n > 2 * grid->nz)
                return false;
            source += n % 2 ? -n : n;
        }
        if (source != z)
            memcpy(volume->hu + ctc_grid_get_index(grid, 0, 0, z), volume->hu + ctc_grid_get_index(grid, 0, 0, source),
                   (size_t)grid->nx * grid->ny * sizeof *volume->hu);
    }
    return true;
}
