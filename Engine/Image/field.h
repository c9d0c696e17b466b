/* A small floating-point volume, for processing one neighborhood at a time. These functions start no threads. */
#pragma once

#include "Engine/Image/volume.h"

G_BEGIN_DECLS

typedef struct {
    CtcGrid grid;
    float *values;
} CtcField;

/** Returns a new field of zeros on @grid. */
[[nodiscard]] CtcField *ctc_field_new(const CtcGrid *grid);
void ctc_field_free(CtcField *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcField, ctc_field_free)

/** Returns a new field with the voxels of @volume in @box. Outside @volume, its edge voxels are replicated. */
[[nodiscard]] CtcField *ctc_field_new_from_volume(const CtcVolume *volume, CtcBox box);

/** Applies a Gaussian filter to @field in place, with @sigma_mm per axis. Edge voxels are replicated. */
void ctc_field_blur(CtcField *field, CtcVec3 sigma_mm);

/** Returns the trilinear interpolation of @field at @point_mm. */
static inline float ctc_field_sample(const CtcField *field, CtcVec3 point_mm)
{
    CtcCell cell = ctc_grid_get_cell(&field->grid, ctc_grid_locate_point(&field->grid, point_mm));
    return CTC_INTERPOLATE_CELL(field->values, cell);
}

G_END_DECLS
