#pragma once

#include <functional>
#include <memory>

#include "Engine/Image/volume.h"

using Volume = std::unique_ptr<CtcVolume, decltype(&ctc_volume_free)>;

inline Volume wrap_volume(CtcVolume *volume)
{
    return {volume, ctc_volume_free};
}

// Returns a volume on `grid` whose voxels have the value of `hu` at their centers.
Volume make_volume(const CtcGrid &grid, const std::function<float(CtcVec3)> &hu);
