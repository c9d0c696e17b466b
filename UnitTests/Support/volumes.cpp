#include "UnitTests/Support/volumes.h"

Volume make_volume(const CtcGrid &grid, const std::function<float(CtcVec3)> &hu)
{
    Volume volume = wrap_volume(ctc_volume_new(&grid));
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&grid); i++)
        volume->hu[i] = ctc_round_hu(hu(ctc_grid_get_point_at_index(&grid, i)));
    return volume;
}
