// Small synthetic colon scenes, built from signed distance functions, whose sizes are known from geometry.
#pragma once

#include <functional>
#include <memory>

#include "Engine/Lumen/lumen.h"

using Lumen = std::unique_ptr<CtcLumen, decltype(&ctc_lumen_free)>;

// A signed distance function in millimeters, which is negative inside the solid.
using Solid = std::function<float(CtcVec3)>;

Solid make_sphere(CtcVec3 center, float radius);
Solid make_capsule(CtcVec3 from, CtcVec3 to, float radius);

// Returns the half-space below z = 0.
Solid make_flat_wall();

// Returns the exterior of a cylinder of `radius` that is parallel to x, and whose lowest line is the x axis.
Solid make_tube_wall(float radius);
Solid operator|(const Solid &a, const Solid &b);
Solid operator&(const Solid &a, const Solid &b);

// Returns `solid` transformed from the local coordinates of `frame` to patient coordinates.
Solid transform_solid(const Solid &solid, const CtcFrame &frame);

// Returns a cube of 1 mm voxels that extends `radius_mm` from the origin, blurred like a scan. `lesion` and the
// inner millimeter of `wall` are soft tissue, and the rest of `wall` is fat.
Lumen make_scene(const Solid &wall, const Solid &lesion, int radius_mm = 24);

inline const Solid NO_LESION = [](CtcVec3) { return 1000.0f; };
