#pragma once

#include <memory>
#include <vector>

#include "Engine/Simulation/Phantom/phantom.h"

using Phantom = std::unique_ptr<CtcPhantom, decltype(&ctc_phantom_free)>;

inline Phantom make_phantom(const CtcPhantomOptions &options, CtcPosition position = CTC_POSITION_SUPINE)
{
    return {ctc_phantom_new(&options, position), ctc_phantom_free};
}

inline CtcPhantomOptions make_small_options()
{
    CtcPhantomOptions options = {};
    options.small = true;
    return options;
}

template <typename Element> std::vector<Element> copy_elements(const GArray *array)
{
    const auto *first = reinterpret_cast<const Element *>(array->data);
    return {first, first + array->len};
}

inline std::vector<CtcPhantomPolyp> get_polyps(const Phantom &phantom)
{
    return copy_elements<CtcPhantomPolyp>(phantom->polyps);
}

inline std::vector<CtcPhantomCenterlinePoint> get_centerline_points(const Phantom &phantom)
{
    return copy_elements<CtcPhantomCenterlinePoint>(phantom->centerline);
}
