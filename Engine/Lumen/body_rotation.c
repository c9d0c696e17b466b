/* The spine is detected as a column along z that contains bone in most slices and has none on the opposite side of
 * the centroid. The hips, and tagged pools in the two flanks, are symmetric and cancel out. */
#include "Engine/Lumen/body_rotation.h"

constexpr int BONE_MIN_HU = 200;
/* The range of distances from the body's centroid to the spine. */
constexpr int SPINE_MIN_OFFSET_MM = 30;
constexpr int SPINE_MAX_OFFSET_MM = 90;
constexpr int COLUMN_STEP_MM = 10;
constexpr int COLUMN_HALF_WIDTH_MM = 8;
/* A decubitus patient may be tilted, so each quadrant is searched at TILT_STEPS angles on either side of its axis. */
constexpr double TILT_STEP_RADIANS = G_PI / 12;
constexpr int TILT_STEPS = 2;
/* Fractions of the slices: the minimum excess of bone over the opposite side, and the minimum margin of that excess
 * over the one at the nominal back. */
constexpr float SPINE_MIN_EXCESS = 0.4f;
constexpr float SPINE_MIN_MARGIN = 0.2f;
/* A shorter scan is inconclusive, because a tagged loop of bowel can be straight over this length. */
constexpr int MIN_LENGTH_MM = 150;
constexpr int SLICE_STEP = 4;

static bool has_bone(const CtcVolume *coarse, const CtcBody *body, CtcVec3 point_mm, int z)
{
    CtcBox box = ctc_grid_get_box_around(&coarse->grid, point_mm, COLUMN_HALF_WIDTH_MM);
    for (int y = box.low[1]; y < box.high[1]; y++)
        for (int x = box.low[0]; x < box.high[0]; x++) {
            if (coarse->hu[ctc_grid_get_index(&coarse->grid, x, y, z)] <= BONE_MIN_HU)
                continue;
            /* Voxels outside the body are ignored, because the table is also a bright column. */
            CtcVec3 voxel_mm = ctc_grid_get_point(&coarse->grid, x, y, z);
            CtcSpan span = ctc_body_get_span(body, voxel_mm);
            if (voxel_mm.x > span.right_mm && voxel_mm.x < span.left_mm)
                return true;
        }
    return false;
}

static float compute_bone_excess(const CtcVolume *coarse, const CtcBody *body, CtcVec3 offset_mm)
{
    int excess = 0, count = 0;
    for (int z = 0; z < coarse->grid.nz; z += SLICE_STEP, count++) {
        CtcVec3 center_mm = ctc_body_get_center(body, ctc_grid_get_point(&coarse->grid, 0, 0, z).z);
        excess += has_bone(coarse, body, ctc_vec3_add(center_mm, offset_mm), z) -
                  has_bone(coarse, body, ctc_vec3_subtract(center_mm, offset_mm), z);
    }
    return (float)excess / count;
}

/* Returns the maximum bone excess in the quadrant that `turns` quarter turns rotate to the back. */
static float compute_spine_score(const CtcVolume *coarse, const CtcBody *body, int turns)
{
    float best = 0;
    for (int tilt = -TILT_STEPS; tilt <= TILT_STEPS; tilt++) {
        CtcVec3 posterior = {sinf(tilt * TILT_STEP_RADIANS), cosf(tilt * TILT_STEP_RADIANS), 0};
        for (int offset_mm = SPINE_MIN_OFFSET_MM; offset_mm <= SPINE_MAX_OFFSET_MM; offset_mm += COLUMN_STEP_MM)
            best = ctc_max(best, compute_bone_excess(
                                     coarse, body,
                                     ctc_vec3_scale(ctc_rotate_quarter_turns(posterior, CTC_QUARTER_TURN_COUNT - turns),
                                                    offset_mm)));
    }
    return best;
}

int ctc_body_estimate_quarter_turns(const CtcVolume *coarse, const CtcBody *body)
{
    if (coarse->grid.nz * coarse->grid.spacing_mm.z < MIN_LENGTH_MM)
        return 0;
    float excess[CTC_QUARTER_TURN_COUNT];
#pragma omp parallel for
    for (int turns = 0; turns < CTC_QUARTER_TURN_COUNT; turns++)
        excess[turns] = compute_spine_score(coarse, body, turns);
    int best = 0;
    for (int turns = 1; turns < CTC_QUARTER_TURN_COUNT; turns++)
        best = excess[turns] > excess[best] ? turns : best;
    return excess[best] >= ctc_max(SPINE_MIN_EXCESS, excess[0] + SPINE_MIN_MARGIN) ? best : 0;
}
