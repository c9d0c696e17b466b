/* Estimates a scan's point spread and noise from the scan itself. */
#pragma once

#include "Engine/Simulation/Lesions/site.h"

G_BEGIN_DECLS

typedef struct {
    float deviation_hu;
    CtcVec3 correlation_sigma_mm; /* the Gaussian sigma that gives white noise the same correlation between adjacent
                                     voxels */
} CtcNoiseEstimate;

/* Estimates the sigma of the point spread function of @scan along each axis, from gas-wall edges at random @sites. */
CtcVec3 ctc_estimate_blur_mm(const CtcVolume *scan, const CtcSiteSampler *sites);

/* Estimates the noise of the tissue and fluid in @box. Its amplitude and correlation vary within a scan. */
CtcNoiseEstimate ctc_estimate_noise(const CtcVolume *scan, CtcBox box);

G_END_DECLS
