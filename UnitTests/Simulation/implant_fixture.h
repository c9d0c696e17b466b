// Scans of simple geometry, whose wall and blur are known exactly.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "Engine/Simulation/Lesions/lesion_mask.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/volumes.h"

struct ScannerConfig {
    CtcVec3 blur_mm = {0.7f, 0.7f, 0.7f};
    float lumen_hu = CTC_GAS_HU;
    float noise_hu = 0;
};

// A cube around the origin. `wall_mm` is the signed distance to the wall, positive in the lumen.
class WallFixture
{
  public:
    WallFixture(int side_mm, const std::function<float(CtcVec3)> &wall_mm, const ScannerConfig &scanner = {});

    // Returns the tissue volume that `scan` has gained over `original`, at the points that satisfy `is_included`.
    double compute_added_volume_mm3(const std::function<bool(CtcVec3)> &is_included = [](CtcVec3) {
        return true;
    }) const;

    Volume original, scan, clean;
    std::vector<uint8_t> labels;
    CtcLumen lumen = {};
    ScannerConfig scanner;
};
