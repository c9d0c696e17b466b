#include "Engine/Centerline/lumen_extraction.h"

#include "Engine/Base/error.h"
#include "Engine/Centerline/colon_path.h"
#include "Engine/Cleansing/cleanse.h"
#include "Engine/Lumen/coarse_segmentation.h"
#include "Engine/Lumen/gas_segmentation.h"

/* The minimum open length of a colon, which exceeds the length of a gas-filled stomach. */
constexpr int MIN_OPEN_MM = 250;

static CtcLumen *segment_gas(const CtcVolume *scan, bool forced, CtcBody **body, GError **error)
{
    const CtcSliceSource source = ctc_volume_get_slice_source(scan);
    return ctc_segment_bowel_gas(&source, ctc_downsample_scan(&source, nullptr), forced, body, error);
}

CtcLumen *ctc_lumen_finish_extraction(CtcLumen *gas_lumen, CtcBody *body, bool forced, const GArray *corrections,
                                      GError **error)
{
    g_autoptr(CtcLumen) lumen = gas_lumen;
    ctc_lumen_cleanse(lumen);
    lumen->colon_path = ctc_colon_path_extract(lumen, body, corrections);
    lumen->unref_colon_path = ctc_colon_path_unref;
    /* A correction must not make the series unavailable to the reader who would undo it. */
    if (!forced && lumen->colon_path->corrections->len == 0 && lumen->colon_path->open_mm < MIN_OPEN_MM) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_NOT_CTC,
                    "No gas-distended colon: only %.0f mm of bowel in a row are open", lumen->colon_path->open_mm);
        return nullptr;
    }
    ctc_lumen_measure_volumes(lumen);
    return g_steal_pointer(&lumen);
}

CtcLumen *ctc_lumen_extract(const CtcVolume *scan, bool forced, GError **error)
{
    CtcBody *body = nullptr;
    CtcLumen *lumen = segment_gas(scan, forced, &body, error);
    return lumen != nullptr ? ctc_lumen_finish_extraction(lumen, body, forced, nullptr, error) : nullptr;
}

CtcLumen *ctc_lumen_extract_take(CtcVolume *scan, bool forced, GError **error)
{
    return ctc_lumen_extract_corrected(scan, forced, nullptr, error);
}

CtcLumen *ctc_lumen_extract_corrected(CtcVolume *scan, bool forced, const GArray *corrections, GError **error)
{
    CtcBody *body = nullptr;
    CtcLumen *lumen = segment_gas(scan, forced, &body, error);
    ctc_volume_free(scan);
    return lumen != nullptr ? ctc_lumen_finish_extraction(lumen, body, forced, corrections, error) : nullptr;
}

CtcLumen *ctc_lumen_extract_near(const CtcVolume *scan, CtcVec3 point_mm, float radius_mm, GError **error)
{
    g_autoptr(CtcLumen) lumen = ctc_segment_gas_near(scan, point_mm, radius_mm);
    if (lumen != nullptr) {
        ctc_lumen_cleanse(lumen);
        ctc_lumen_measure_volumes(lumen);
    }
    if (lumen == nullptr || lumen->gas_ml == 0) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "There is no colon lumen near %.0f, %.0f, %.0f mm", point_mm.x,
                    point_mm.y, point_mm.z);
        return nullptr;
    }
    return g_steal_pointer(&lumen);
}
