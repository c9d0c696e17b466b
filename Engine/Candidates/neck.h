/* Finds a lesion's neck: the closed contour along which its profiles turn concave and join the wall. */
#pragma once

#include "Engine/Candidates/profile.h"

G_BEGIN_DECLS

typedef struct {
    float step;          /* the fractional index along the profile */
    int steepest_index;  /* the index of the maximum slope before the neck */
    float convex_angle;  /* the convex turn before the neck, in radians */
    float concave_angle; /* the concave turn around the neck, in radians */
    float dent_angle;    /* the sum of earlier concave turns, as between lobes, in radians */
    float score;         /* 0 to 1; higher is more likely a neck */
} CtcNeck;

/**
 * Fills @necks with the contour over @profiles that maximizes the total score under a smoothness penalty, so that a
 * direction without a neck follows its neighbors. A concave turn of up to @max_wall_bend radians per step does not
 * count as a dent. @expected_step is a weak prior on the neck's index.
 */
void ctc_find_necks(CtcNeck necks[CTC_DIRECTION_COUNT], const CtcProfile profiles[CTC_DIRECTION_COUNT],
                    float max_wall_bend, float expected_step);

G_END_DECLS
