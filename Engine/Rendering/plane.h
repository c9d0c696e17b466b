/* Magnifies a plane of values to the pixels of an image. */
#pragma once

#include "Engine/Image/field.h"

G_BEGIN_DECLS

/**
 * Sets the @count @samples to the bilinear interpolation of the first slice of @plane at the continuous voxel
 * coordinates (@first_x + i * @step_x, @y). Edge voxels are replicated.
 */
void ctc_plane_sample_row(const CtcField *plane, float first_x, float step_x, float y, int count, float *samples);

G_END_DECLS
