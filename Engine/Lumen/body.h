/* The body contour. It is convex in each axial slice, so that it also encloses bowel that is open to the outside at
 * the edge of the field of view or through a rectal tube. */
#pragma once

#include "Engine/Image/volume.h"

G_BEGIN_DECLS

typedef struct {
    float right_mm, left_mm; /* empty if right > left */
} CtcSpan;

typedef struct {
    CtcGrid grid;
    CtcSpan *spans;      /* one for each row of the grid */
    CtcVec3 *centers_mm; /* one for each slice */
    int quarter_turns;   /* the rotation from the scan's axes to the patient's true axes: see body_rotation.h */
} CtcBody;

constexpr int CTC_QUARTER_TURN_COUNT = 4;

/** Returns @vector rotated about z by @quarter_turns times 90 degrees, from x toward y. */
static inline CtcVec3 ctc_rotate_quarter_turns(CtcVec3 vector, int quarter_turns)
{
    for (int i = 0; i < quarter_turns; i++)
        vector = ctc_make_vec3(-vector.y, vector.x, vector.z);
    return vector;
}

/**
 * Returns the new body contour of @coarse, which has voxels of about 2 mm. It lies a few millimeters under the skin.
 */
[[nodiscard]] CtcBody *ctc_body_segment(const CtcVolume *coarse);
void ctc_body_free(CtcBody *body);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcBody, ctc_body_free)

/** Returns the extent of @body along x in the row through @point_mm. */
CtcSpan ctc_body_get_span(const CtcBody *body, CtcVec3 point_mm);

/** Returns the centroid of @body in the axial slice at @z_mm. */
CtcVec3 ctc_body_get_center(const CtcBody *body, float z_mm);

/** Returns the right-to-left width of @body through its centroid at @z_mm. */
float ctc_body_get_width_mm(const CtcBody *body, float z_mm);

/**
 * Returns the offset of @point_mm from the centroid of @body in its slice: x to the patient's true left, y to the
 * back.
 */
static inline CtcVec3 ctc_body_get_offset(const CtcBody *body, CtcVec3 point_mm)
{
    return ctc_rotate_quarter_turns(ctc_vec3_subtract(point_mm, ctc_body_get_center(body, point_mm.z)),
                                    body->quarter_turns);
}

/** Returns the distance of @point_mm to the patient's true left of the midline of @body. */
static inline float ctc_body_get_left_offset_mm(const CtcBody *body, CtcVec3 point_mm)
{
    return ctc_body_get_offset(body, point_mm).x;
}

G_END_DECLS
