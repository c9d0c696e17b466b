#include "UnitTests/Support/analyzed_series.h"

#include <algorithm>
#include <stdexcept>

#include "Engine/Anatomy/quality.h"
#include "Engine/Centerline/lumen_extraction.h"

namespace
{

Warnings convert_warnings(const GArray *warnings)
{
    Warnings messages;
    for (guint i = 0; i < warnings->len; i++)
        messages[ctc_warnings_get_element(warnings, i)->code_name] = ctc_warnings_get_element(warnings, i)->message;
    return messages;
}

CtcLumen *extract_lumen(const CtcVolume *scan)
{
    g_autoptr(GError) error = nullptr;
    CtcLumen *lumen = ctc_lumen_extract(scan, false, &error);
    if (lumen == nullptr)
        throw std::runtime_error(error->message);
    return lumen;
}

} // namespace

AnalyzedSeries::AnalyzedSeries(const CtcVolume *scan)
    : lumen(extract_lumen(scan), ctc_lumen_free), anatomy(ctc_anatomy_trace(lumen.get()), ctc_anatomy_free)
{
}

bool AnalyzedSeries::is_in_lumen(CtcVec3 point_mm) const
{
    return lumen->labels[ctc_grid_find_nearest_index(&lumen->ct->grid, point_mm)] != CTC_NOT_LUMEN;
}

CtcLocation AnalyzedSeries::locate_point(CtcVec3 point_mm) const
{
    return ctc_anatomy_locate_point(anatomy.get(), point_mm);
}

Warnings AnalyzedSeries::get_warnings(float slice_mm) const
{
    g_autoptr(GArray) warnings = ctc_warnings_new();
    ctc_quality_check_series(anatomy.get(), slice_mm, warnings);
    return convert_warnings(warnings);
}

std::vector<CtcSegment> AnalyzedSeries::get_segment_sequence() const
{
    std::vector<CtcSegment> segments;
    for (int i = 0; i < anatomy->point_count; i++)
        if (segments.empty() || segments.back() != anatomy->points[i].segment)
            segments.push_back(anatomy->points[i].segment);
    return segments;
}

Warnings get_study_warnings(const std::vector<const AnalyzedSeries *> &all_series)
{
    std::vector<const CtcAnatomy *> anatomies(all_series.size());
    std::ranges::transform(all_series, anatomies.begin(),
                           [](const AnalyzedSeries *series) { return series->anatomy.get(); });
    g_autoptr(GArray) warnings = ctc_warnings_new();
    ctc_quality_check_study(anatomies.data(), anatomies.size(), warnings);
    return convert_warnings(warnings);
}

CtcPhantomOptions make_coarse_options(guint32 seed)
{
    CtcPhantomOptions options = {};
    options.seed = seed;
    options.pixel_mm = options.step_mm = 1.5f;
    return options;
}

CtcPhantomCenterlinePoint get_point_in_segment(const Phantom &phantom, CtcSegment segment, float fraction)
{
    std::vector<CtcPhantomCenterlinePoint> segment_points;
    for (const CtcPhantomCenterlinePoint &point : get_centerline_points(phantom))
        if (point.segment == segment)
            segment_points.push_back(point);
    return segment_points.at(std::lround(fraction * (segment_points.size() - 1)));
}

void fill_capsule(CtcVolume *volume, CtcVec3 from_mm, CtcVec3 to_mm, float radius_mm, int hu)
{
    const CtcGrid *grid = &volume->grid;
    float length_mm = ctc_vec3_get_distance(from_mm, to_mm);
    CtcVec3 direction = ctc_vec3_normalize(ctc_vec3_subtract(to_mm, from_mm));
    CtcBox box = ctc_grid_get_box_around(grid, ctc_vec3_add_scaled(from_mm, direction, length_mm / 2),
                                         length_mm / 2 + radius_mm);
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++)
            for (int x = box.low[0]; x < box.high[0]; x++) {
                CtcVec3 voxel_mm = ctc_grid_get_point(grid, x, y, z);
                float along_mm = ctc_clamp(ctc_vec3_dot(ctc_vec3_subtract(voxel_mm, from_mm), direction), 0, length_mm);
                if (ctc_vec3_get_distance(voxel_mm, ctc_vec3_add_scaled(from_mm, direction, along_mm)) <= radius_mm)
                    volume->hu[ctc_grid_get_index(grid, x, y, z)] = hu;
            }
}

Volume crop_slices(const CtcVolume *volume, float low_mm, float high_mm)
{
    const CtcGrid *grid = &volume->grid;
    auto get_slice_index = [&](float z_mm) {
        return static_cast<int>(ctc_clamp(ctc_grid_locate_point(grid, {0, 0, z_mm}).z, 0, grid->nz));
    };
    return wrap_volume(
        ctc_volume_crop(volume, {{0, 0, get_slice_index(low_mm)}, {grid->nx, grid->ny, get_slice_index(high_mm)}}));
}
