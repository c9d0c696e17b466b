// A scan processed by the colon stages, and functions that modify a phantom beforehand.
#pragma once

#include <map>
#include <string>

#include "Engine/Registration/match.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/volumes.h"

// Messages by code.
using Warnings = std::map<std::string, std::string>;

struct AnalyzedSeries {
    // Throws if `scan` contains no distended colon.
    explicit AnalyzedSeries(const CtcVolume *scan);
    explicit AnalyzedSeries(const Phantom &phantom) : AnalyzedSeries(phantom->ct)
    {
    }

    bool is_in_lumen(CtcVec3 point_mm) const;
    CtcLocation locate_point(CtcVec3 point_mm) const;
    Warnings get_warnings(float slice_mm = 1) const;
    // Returns the segments in the order in which the centerline traverses them.
    std::vector<CtcSegment> get_segment_sequence() const;

    std::unique_ptr<CtcLumen, decltype(&ctc_lumen_free)> lumen;
    std::unique_ptr<CtcAnatomy, decltype(&ctc_anatomy_free)> anatomy;
};

inline const std::vector<CtcSegment> ALL_SEGMENTS = {CTC_SEGMENT_RECTUM,     CTC_SEGMENT_SIGMOID,
                                                     CTC_SEGMENT_DESCENDING, CTC_SEGMENT_TRANSVERSE,
                                                     CTC_SEGMENT_ASCENDING,  CTC_SEGMENT_CECUM};

Warnings get_study_warnings(const std::vector<const AnalyzedSeries *> &all_series);

// Returns options for the full-size phantom with 1.5 mm voxels, which is fast to analyze.
CtcPhantomOptions make_coarse_options(guint32 seed = 0);

// Returns the ground-truth centerline point at `fraction` of the length of `segment`.
CtcPhantomCenterlinePoint get_point_in_segment(const Phantom &phantom, CtcSegment segment, float fraction);

// Sets all voxels within `radius_mm` of the line segment from `from_mm` to `to_mm` to `hu`.
void fill_capsule(CtcVolume *volume, CtcVec3 from_mm, CtcVec3 to_mm, float radius_mm, int hu);

// Returns the slices of `volume` from z = `low_mm` to `high_mm`.
Volume crop_slices(const CtcVolume *volume, float low_mm, float high_mm);
