// Scenes of known shape, rendered with tagged fluid and, as the reference, without. The cleansed scan should equal
// the reference.
#pragma once

#include <optional>

#include "Engine/Cleansing/cleanse.h"
#include "UnitTests/Support/volumes.h"

// A tube along z through the origin, in a box of tissue. Gravity points along +y unless `rotate_point` changes it.
struct FluidScene {
    static constexpr float RADIUS_MM = 14, LEVEL_MM = 2.3f;

    float blur_mm = 0.65f, noise_hu = 0;
    std::function<float(CtcVec3)> tagging_hu = [](CtcVec3) { return 700.0f; };
    std::function<bool(CtcVec3)> is_fluid = [](CtcVec3 p) { return p.y > LEVEL_MM; };
    // An additional object, which replaces tissue, gas or fluid in both renderings.
    std::function<std::optional<float>(CtcVec3)> get_object_hu = [](CtcVec3) { return std::nullopt; };
    std::function<CtcVec3(CtcVec3)> rotate_point = [](CtcVec3 p) { return p; };
};

class CleansedScene
{
  public:
    // `prepare` may change the scan and its labels before they are cleansed.
    explicit CleansedScene(const FluidScene &scene, const std::function<void(CtcLumen &)> &prepare = nullptr);

    const CtcLumen *operator->() const
    {
        return lumen.get();
    }
    float sample_cleansed(CtcVec3 point_mm) const;
    int get_label(CtcVec3 point_mm) const;
    // Returns the maximum displacement of the wall from the reference.
    float compute_wall_error_mm() const;
    // Counts the voxels that are solid after cleansing but well inside the reference lumen.
    int count_residual_voxels() const;

  private:
    Volume reference;
    std::unique_ptr<CtcLumen, decltype(&ctc_lumen_free)> lumen;
};
