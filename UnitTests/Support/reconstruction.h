// Other reconstructions of one scan, and how far the colon stages agree between them.
#pragma once

#include "UnitTests/Support/analyzed_series.h"

struct Reconstruction {
    float slice_mm;   // 0 retains the scan's slices
    float phase;      // the offset of the first slice, as a fraction of `slice_mm`
    float sharpening; // as in CtcScanTransform
    float noise_hu;

    std::string format_name() const;
    Volume simulate(const CtcVolume *scan) const;
};

struct ColonAgreement {
    double length_change;         // relative to the reference
    double same_segment_fraction; // of the reference's wall points that have a segment
    double searched_fraction;     // of those points, within 2 mm of lumen along each axis
    double added_fluid_ml;
};

// Compares `series` with `reference`, which has the same frame of reference.
ColonAgreement compare_colons(const AnalyzedSeries &reference, const AnalyzedSeries &series);
