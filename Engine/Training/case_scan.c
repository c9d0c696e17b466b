#include "Engine/Training/case_scan.h"

#include "Engine/Centerline/lumen_extraction.h"
#include "Engine/Simulation/Phantom/phantom.h"

void ctc_volume_cache_clear(CtcVolumeCache *volume_cache)
{
    g_clear_pointer(&volume_cache->scan, ctc_volume_free);
}

static CtcVolume *read_series(CtcVolumeCache *volume_cache, const CtcStack *stack, GError **error)
{
    if (volume_cache->stack != stack || volume_cache->scan == nullptr) {
        ctc_volume_cache_clear(volume_cache);
        *volume_cache = (CtcVolumeCache){stack, ctc_stack_read(stack, error)};
    }
    return volume_cache->scan == nullptr ? nullptr : ctc_volume_copy(volume_cache->scan);
}

static CtcGroundTruth create_polyp_ground_truth(const CtcPhantomPolyp *polyp)
{
    static const CtcImplantKind KINDS[] = {[CTC_MORPHOLOGY_SESSILE] = CTC_IMPLANT_SESSILE,
                                           [CTC_MORPHOLOGY_PEDUNCULATED] = CTC_IMPLANT_STALKED,
                                           [CTC_MORPHOLOGY_FLAT] = CTC_IMPLANT_FLAT,
                                           [CTC_MORPHOLOGY_MASS] = CTC_IMPLANT_POLYPOID_MASS};
    const CtcPhantomLesion *lesion = &polyp->lesion;
    return ctc_ground_truth_create_from_implant(&(CtcImplant){
        .kind = KINDS[lesion->morphology],
        .center_mm = polyp->center_mm,
        .diameter_mm = lesion->diameter_mm,
        .height_mm = lesion->height_mm,
        .extent = {polyp->center_mm, ctc_max(lesion->diameter_mm / 2, lesion->height_mm) + 2},
        .immersion = polyp->submerged ? CTC_IMMERSION_UNDER_FLUID : CTC_IMMERSION_IN_GAS,
        .segment = lesion->segment,
    });
}

static CtcVolume *generate_phantom_scan(CtcCase *scan_case)
{
    g_autoptr(CtcPhantom) phantom =
        ctc_phantom_new(&(CtcPhantomOptions){.seed = scan_case->seed},
                        scan_case->seed % 2 == 0 ? CTC_POSITION_SUPINE : CTC_POSITION_PRONE);
    for (guint i = 0; i < phantom->polyps->len; i++) {
        CtcGroundTruth ground_truth = create_polyp_ground_truth(&g_array_index(phantom->polyps, CtcPhantomPolyp, i));
        g_array_append_val(scan_case->ground_truths, ground_truth);
    }
    scan_case->thickness_mm = phantom->thickness_mm;
    return g_steal_pointer(&phantom->ct);
}

static CtcVolume *create_case_scan(CtcCase *scan_case, CtcSynthesisOptions synthesis, CtcVolumeCache *volume_cache,
                                   GError **error)
{
    g_autoptr(CtcVolume) scan = scan_case->stack == nullptr ? generate_phantom_scan(scan_case)
                                                            : read_series(volume_cache, scan_case->stack, error);
    if (scan == nullptr || scan_case->origin == CTC_CASE_UNALTERED)
        return g_steal_pointer(&scan);
    synthesis.implants.seed = scan_case->seed;
    return ctc_synthesize_scan(scan, &synthesis, scan_case->ground_truths, &scan_case->thickness_mm, error);
}

CtcLumen *ctc_case_extract_lumen(CtcCase *scan_case, CtcSynthesisOptions synthesis, CtcVolumeCache *volume_cache,
                                 GError **error)
{
    CtcVolume *scan = create_case_scan(scan_case, synthesis, volume_cache, error);
    return scan == nullptr
               ? nullptr
               : ctc_lumen_extract_take(scan, synthesis.transformed && scan_case->origin != CTC_CASE_UNALTERED, error);
}

void ctc_case_update_checksum(const CtcCase *scan_case, const CtcSynthesisOptions *synthesis, GChecksum *checksum)
{
    g_autoptr(GString) key = g_string_new(nullptr);
    for (guint i = 0; scan_case->stack != nullptr && i < scan_case->stack->slices->len; i++) {
        const CtcSlice *slice = ctc_stack_get_slice(scan_case->stack, (int)i);
        g_string_append_printf(key, "%s %u ", slice->instance_uid.text, slice->fingerprint);
    }
    if (scan_case->origin != CTC_CASE_UNALTERED) {
        const CtcImplantOptions *implants = &synthesis->implants;
        g_string_append_printf(key, "%u %d %d %d %a %a %a %a", scan_case->seed, synthesis->transformed,
                               implants->lesion_count, implants->decoy_count, implants->min_diameter_mm,
                               implants->large_fraction, implants->fold_fraction, implants->fluid_fraction);
        g_string_append_len(key, (const char *)implants->kind_weights, sizeof implants->kind_weights);
        for (guint i = 0; i < scan_case->ground_truths->len; i++) {
            const CtcGroundTruth *ground_truth = &g_array_index(scan_case->ground_truths, CtcGroundTruth, i);
            g_string_append_printf(key, " %d %d %a %a %a %a %a", ground_truth->role, ground_truth->morphology,
                                   ground_truth->properties.center_mm.x, ground_truth->properties.center_mm.y,
                                   ground_truth->properties.center_mm.z, ground_truth->properties.diameter_mm,
                                   ground_truth->properties.height_mm);
        }
    }
    g_checksum_update(checksum, (const guchar *)key->str, (gssize)key->len);
}
