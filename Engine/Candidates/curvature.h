/* Principal curvatures of the isosurface through a voxel, by central differences. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "Engine/Image/volume.h"

/* The curvatures are positive where tissue is convex. Divide them by gradient_magnitude to get units of 1/voxel. */
typedef struct {
    float larger, smaller;
    float gradient_magnitude;
} CtcPrincipalCurvatures;

/* The compiler would vectorize a loop over so few 16-bit voxels at half the width, so the vectors are explicit. */
constexpr int CTC_CURVATURE_ROW_LENGTH = 8;
typedef int16_t CtcVoxelRow
    __attribute__((vector_size(CTC_CURVATURE_ROW_LENGTH * sizeof(int16_t)), aligned(2), may_alias));
typedef int32_t CtcIntegerRow __attribute__((vector_size(CTC_CURVATURE_ROW_LENGTH * sizeof(int32_t))));
typedef float CtcFloatRow __attribute__((vector_size(CTC_CURVATURE_ROW_LENGTH * sizeof(float))));

/* The terms of the principal curvatures of consecutive voxels. */
typedef struct {
    CtcFloatRow mean, squared_half_difference, squared_gradient;
} CtcCurvatureRow;

#define CTC_LOAD_ROW(voxels) __builtin_convertvector(*(const CtcVoxelRow *)(voxels), CtcIntegerRow)
#define CTC_CONVERT_ROW(row) __builtin_convertvector(row, CtcFloatRow)
/* Differences of two values fit 16 bits, which saves half of the widening. */
#define CTC_SUBTRACT_ROWS(voxels, offset)                                                                              \
    __builtin_convertvector(*(const CtcVoxelRow *)((voxels) + (offset)) - *(const CtcVoxelRow *)((voxels) - (offset)), \
                            CtcIntegerRow)

/**
 * Sets @row for the CTC_CURVATURE_ROW_LENGTH voxels from @voxel, whose 18 neighbors must exist, and differ by less than
 * 2^15. @row_stride and @slice_stride are in voxels.
 */
G_ALWAYS_INLINE static inline void ctc_compute_curvature_row(CtcCurvatureRow *row, const int16_t *voxel,
                                                             ptrdiff_t row_stride, ptrdiff_t slice_stride)
{
    /* The gradient and the mixed derivatives are 2 and 4 times too large, and so the Hessian is scaled by 4. */
    CtcFloatRow gx = CTC_CONVERT_ROW(CTC_SUBTRACT_ROWS(voxel, 1)),
                gy = CTC_CONVERT_ROW(CTC_SUBTRACT_ROWS(voxel, row_stride)),
                gz = CTC_CONVERT_ROW(CTC_SUBTRACT_ROWS(voxel, slice_stride));
    CtcIntegerRow center = 2 * CTC_LOAD_ROW(voxel);
    CtcFloatRow xx = CTC_CONVERT_ROW(4 * (CTC_LOAD_ROW(voxel + 1) + CTC_LOAD_ROW(voxel - 1) - center)),
                yy =
                    CTC_CONVERT_ROW(4 * (CTC_LOAD_ROW(voxel + row_stride) + CTC_LOAD_ROW(voxel - row_stride) - center)),
                zz = CTC_CONVERT_ROW(
                    4 * (CTC_LOAD_ROW(voxel + slice_stride) + CTC_LOAD_ROW(voxel - slice_stride) - center));
    CtcFloatRow xy = CTC_CONVERT_ROW(CTC_SUBTRACT_ROWS(voxel + row_stride, 1) -
                                     CTC_SUBTRACT_ROWS(voxel - row_stride, 1)),
                xz = CTC_CONVERT_ROW(CTC_SUBTRACT_ROWS(voxel + slice_stride, 1) -
                                     CTC_SUBTRACT_ROWS(voxel - slice_stride, 1)),
                yz = CTC_CONVERT_ROW(CTC_SUBTRACT_ROWS(voxel + slice_stride, row_stride) -
                                     CTC_SUBTRACT_ROWS(voxel - slice_stride, row_stride));
    CtcFloatRow gxx = gx * gx, gyy = gy * gy, gzz = gz * gz, gxy = gx * gy, gxz = gx * gz, gyz = gy * gz;
    CtcFloatRow squared_gradient = gxx + gyy + gzz + 4, inverse = 0.125f / squared_gradient;
    /* The trace and the determinant of the Hessian within the tangent plane, times the squared gradient. */
    CtcFloatRow trace = gxx * (yy + zz) + gyy * (xx + zz) + gzz * (xx + yy) - 2 * (gxy * xy + gxz * xz + gyz * yz);
    CtcFloatRow determinant = gxx * (yy * zz - yz * yz) + gyy * (xx * zz - xz * xz) + gzz * (xx * yy - xy * xy) +
                              2 * (gxy * (xz * yz - xy * zz) + gxz * (xy * yz - xz * yy) + gyz * (xy * xz - yz * xx));
    row->mean = -trace * inverse;
    row->squared_half_difference = row->mean * row->mean - determinant * (0.5f * inverse);
    row->squared_gradient = 0.25f * squared_gradient;
}

#undef CTC_LOAD_ROW
#undef CTC_CONVERT_ROW
#undef CTC_SUBTRACT_ROWS

/** Returns the principal curvatures of voxel @index of @row. */
G_ALWAYS_INLINE static inline CtcPrincipalCurvatures ctc_curvature_row_get_element(const CtcCurvatureRow *row,
                                                                                   int index)
{
    float half_difference = sqrtf(ctc_max(row->squared_half_difference[index], 0));
    CtcPrincipalCurvatures curvatures = {row->mean[index] + half_difference, row->mean[index] - half_difference,
                                         sqrtf(row->squared_gradient[index])};
    return curvatures;
}

/** Returns the curvatures, in 1/mm, and the gradient, in HU/mm, of the smoothed @volume at the voxel nearest to
 * @point_mm. */
CtcPrincipalCurvatures ctc_sample_principal_curvatures(const CtcVolume *volume, CtcVec3 point_mm);
