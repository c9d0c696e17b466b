/* Göktürk 2001, section 2.1: describes a proposal's shape by random triples of orthogonal cross-sections. */
#pragma once

#include "Engine/Image/volume.h"

G_BEGIN_DECLS

constexpr int CTC_SECTION_TRIPLE_COUNT = 32;

/* The features of one plane, measured within its best window. */
typedef enum : uint8_t {
    CTC_SECTION_WINDOW,       /* log of the best window's half-width in mm */
    CTC_SECTION_CURVATURE,    /* of the weighted circle, in 1/mm; positive around tissue, negative around gas */
    CTC_SECTION_CIRCLE_ERROR, /* all errors are RMS distances, as fractions of the half-width */
    CTC_SECTION_QUADRIC_ERROR,
    CTC_SECTION_ELLIPTICITY, /* of the quadric: 1 for a circle, 0 for a parabola, down to -1 for a hyperbola */
    CTC_SECTION_LINE_ERROR,
    CTC_SECTION_MOMENT_3, /* square roots of Hu's third-order invariants 3 and 4 of the boundary */
    CTC_SECTION_MOMENT_4,
    CTC_SECTION_MEAN_HU, /* of the tissue, before cleansing */
    CTC_SECTION_DEVIATION_HU,
    CTC_SECTION_FEATURE_COUNT,
} CtcSectionFeature;

constexpr int CTC_TRIPLE_FEATURE_COUNT = 3 * CTC_SECTION_FEATURE_COUNT;

/* For each triple, the features of its three planes in order of descending curvature. */
typedef struct {
    float triple[CTC_SECTION_TRIPLE_COUNT][CTC_TRIPLE_FEATURE_COUNT];
} CtcSections;

/**
 * Fills @sections for the lesion at @center_mm. Shape is sampled in @clean and attenuation in @ct, which must have the
 * same grid. @radius_mm, the lesion's approximate radius, scales the windows. Every call uses the same pseudorandom
 * planes. Thread-safe; starts no threads.
 */
void ctc_measure_sections(const CtcVolume *clean, const CtcVolume *ct, CtcVec3 center_mm, float radius_mm,
                          CtcSections *sections);

G_END_DECLS
