/* Data augmentation that simulates another anatomy, scanner, protocol and bowel preparation. */
#pragma once

#include "Engine/Image/volume.h"

G_BEGIN_DECLS

/* A zero-initialized transform is the identity. */
typedef struct {
    CtcVec3 scale_change;           /* 0.1 enlarges the patient by 10% along that axis */
    float wall_thickening;          /* 3 thickens wall and folds by about a millimeter, as poor distension does */
    bool has_thick_segments;        /* the thickening is repeated in parts of the scan */
    bool untagged;                  /* tagged fluid, and bone, get the attenuation of water */
    float pixel_mm, slice_mm;       /* new spacings; 0, or one finer than the scan's, keeps the scan's */
    float sharpening;               /* -1 smooths with a 3 x 3 binomial kernel; above 0 is an unsharp mask */
    float tagging_change;           /* -0.5 halves the contrast of tagged fluid (and of bone) */
    float noise_hu, noise_sigma_mm; /* added noise: its standard deviation, and the Gaussian sigma that correlates it
                                       within a slice */
    bool mirrored;                  /* left to right */
    guint32 noise_seed;
} CtcScanTransform;

CtcScanTransform ctc_sample_scan_transform(guint32 seed);

/* Step 1: scales @scan, thickens its walls and removes its tagging, in place. Insert implants after it, so that they
 * keep their sizes. */
void ctc_scan_transform_deform_anatomy(const CtcScanTransform *transform, CtcVolume *scan);

/* Step 2: returns a copy of @scan with all other changes, which the caller frees. Insert implants before it, so that
 * they are transformed like the anatomy. */
[[nodiscard]] CtcVolume *ctc_scan_transform_simulate_acquisition(const CtcScanTransform *transform,
                                                                 const CtcVolume *scan);

/* Returns the position of @point_mm after step 2. */
CtcVec3 ctc_scan_transform_map_point(const CtcScanTransform *transform, CtcVec3 point_mm);

G_END_DECLS
