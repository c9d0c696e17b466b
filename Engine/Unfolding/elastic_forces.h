/* The local step of as-rigid-as-possible parameterization (Liu 2008). */
#pragma once

#include "Engine/Unfolding/tube_map.h"

G_BEGIN_DECLS

/** The shape of a triangle: its first edge runs from (0, 0) to (base_mm, 0). */
typedef struct {
    float base_mm, apex_x_mm, apex_y_mm;
    float scale; /* the target, in circumferences per mm */
} CtcTriangleShape;

/**
 * Adds to @residual, one element per vertex, the forces that pull each triangle of @map toward the nearest rotation of
 * its scaled element of @shapes. @weights has one element per half-edge.
 */
void ctc_add_elastic_forces(const CtcTubeMap *map, const CtcTriangleShape *shapes, const float *weights,
                            CtcVec2 *residual);

G_END_DECLS
