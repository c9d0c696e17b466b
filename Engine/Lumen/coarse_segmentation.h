/* A low-resolution segmentation of a whole scan, which separates bowel gas from outside air and the lungs. */
#pragma once

#include "Engine/Image/mask.h"
#include "Engine/Image/slice_source.h"
#include "Engine/Lumen/body.h"
#include "Engine/Lumen/lumen.h"

G_BEGIN_DECLS

constexpr float CTC_COARSE_SPACING_MM = 2 * CTC_WORKING_SPACING_MM;
constexpr int CTC_COARSE_BOWEL = 1;

typedef struct {
    CtcMask *mask; /* CTC_COARSE_BOWEL on bowel gas and the wall around it */
    CtcBody *body;
    float gas_ml;
    CtcVec3 low_mm, high_mm; /* the bounding box of the bowel gas, if there is any */
} CtcCoarseSegmentation;

/** Returns @scan as a new volume on the coarse grid. @visitor, unless it is nullptr, receives every slice of @scan
 * once. */
[[nodiscard]] CtcVolume *ctc_downsample_scan(const CtcSliceSource *scan, const CtcSliceVisitor *visitor);

/** Returns a new segmentation of @coarse, a result of ctc_downsample_scan(). */
[[nodiscard]] CtcCoarseSegmentation *ctc_coarse_segmentation_new(const CtcVolume *coarse);
void ctc_coarse_segmentation_free(CtcCoarseSegmentation *segmentation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcCoarseSegmentation, ctc_coarse_segmentation_free)

G_END_DECLS
