#include "Engine/Review/growth.h"

/* C-RADS defines no threshold, so growth is a change that reaches the repeatability of the measurement. */
constexpr double VOLUME_REPEATABILITY_PERCENT = 100;

/* A corrected diameter means that the engine's segmentation, and therefore its volume, was wrong. */
double ctc_lesion_get_reliable_volume(const CtcLesion *lesion)
{
    double volume_mm3 = ctc_lesion_get_measured_properties(lesion).volume_mm3;
    return !lesion->corrections.has_diameter && volume_mm3 > 0 ? volume_mm3 : NAN;
}

CtcGrowth ctc_lesion_compute_growth(const CtcLesion *lesion, const CtcLesion *prior, const char *study_date)
{
    CtcGrowth growth = {
        .prior_id = prior->uid,
        .study_date = study_date,
        .prior_diameter_mm = ctc_lesion_get_corrected_properties(prior).diameter_mm,
        .prior_volume_mm3 = ctc_lesion_get_reliable_volume(prior),
    };
    double diameter_mm = ctc_lesion_get_corrected_properties(lesion).diameter_mm;
    double volume_ratio = ctc_lesion_get_reliable_volume(lesion) / growth.prior_volume_mm3;
    growth.diameter_change_mm = ctc_round_to_decimals(diameter_mm - growth.prior_diameter_mm, 1);
    growth.volume_change_percent = ctc_round_to_decimals(100 * (volume_ratio - 1), 0);
    growth.has_grown = growth.diameter_change_mm >= CTC_DIAMETER_REPEATABILITY_MM ||
                       growth.volume_change_percent >= VOLUME_REPEATABILITY_PERCENT;
    return growth;
}

const CtcGrowth *ctc_find_decisive_growth(const GArray *growths)
{
    for (guint i = 0; i < growths->len; i++)
        if (g_array_index(growths, CtcGrowth, i).has_grown)
            return &g_array_index(growths, CtcGrowth, i);
    return growths->len > 0 ? &g_array_index(growths, CtcGrowth, 0) : nullptr;
}
