#include "Engine/Analysis/scan_reader.h"

#include "Engine/Analysis/pixel_checksum.h"
#include "Engine/Analysis/probe.h"
#include "Engine/Anatomy/quality.h"
#include "Engine/Dicom/continuity.h"
#include "Engine/Dicom/hounsfield_check.h"
#include "Engine/Lumen/coarse_segmentation.h"

/* A 6 mm polyp is not resolved in thicker slices. */
constexpr int MAX_SLICE_MM = 5;

float ctc_get_effective_slice_mm(const CtcStack *stack)
{
    return ctc_max(stack->thickness_mm, stack->max_step_mm);
}

static bool check_slice_thickness(const CtcStack *stack, GError **error)
{
    if (ctc_get_effective_slice_mm(stack) <= MAX_SLICE_MM + CTC_SLICE_TOLERANCE_MM)
        return true;
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                "The slices are too thick: %.3g mm, up to %.3g mm apart. The limit for both is %d mm.",
                stack->thickness_mm, stack->max_step_mm, MAX_SLICE_MM);
    return false;
}

/* Sets `source` and `coarse` of `scan` from `stack`. That one pass also sets `profiles` and feeds `visitor`, unless
 * they are nullptr. */
static bool read_stack(CtcScan *scan, const CtcStack *stack, CtcSliceProfile *profiles, const CtcSliceVisitor *visitor,
                       GError **error)
{
    g_clear_pointer(&scan->source, ctc_stack_source_free);
    g_clear_pointer(&scan->coarse, ctc_volume_free);
    scan->source = ctc_stack_source_new(stack, profiles, error);
    if (scan->source == nullptr)
        return false;
    scan->coarse = ctc_downsample_scan(ctc_stack_source_get_slices(scan->source), visitor);
    return ctc_stack_source_check(scan->source, error);
}

static bool omit_defective_slices(CtcScan *scan, const CtcStack *stack, GError **error)
{
    int slice_count = (int)stack->slices->len;
    g_autofree CtcOmissionCause *defects = g_new(CtcOmissionCause, slice_count);
    int alternation_count = ctc_find_slice_defects(ctc_stack_get_slice(stack, 0), scan->profiles, slice_count, defects);
    if (alternation_count >= CTC_MIN_INTERLEAVED_ALTERNATIONS) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                    "The series mixes several acquisitions: its content alternates between slices at %d locations, and "
                    "no attribute tells the acquisitions apart. Send each as its own series.",
                    alternation_count);
        return false;
    }
    scan->repaired_stack = ctc_stack_omit_slices(stack, defects);
    if (scan->repaired_stack == nullptr)
        return true;
    scan->may_lack_colon = ctc_defects_may_hide_colon(defects, slice_count);
    return read_stack(scan, scan->repaired_stack, nullptr, nullptr, error);
}

bool ctc_scan_read(CtcScan *scan, const CtcStack *stack, bool force, GError **error)
{
    if (stack->error == nullptr && !force && !(ctc_probe_stack(stack, error) && check_slice_thickness(stack, error)))
        return false;
    scan->profiles = g_new(CtcSliceProfile, stack->slices->len);
    CtcPixelChecksum checksum;
    const CtcSliceVisitor hasher = ctc_pixel_checksum_init(&checksum, &stack->grid);
    bool is_read = read_stack(scan, stack, scan->profiles, &hasher, error);
    scan->pixel_checksum = ctc_pixel_checksum_finish(&checksum);
    return is_read &&
           ctc_check_hounsfield_values(ctc_stack_get_slice(stack, 0), scan->profiles, (int)stack->slices->len, error) &&
           omit_defective_slices(scan, stack, error);
}

void ctc_scan_clear(CtcScan *scan)
{
    g_clear_pointer(&scan->source, ctc_stack_source_free);
    g_clear_pointer(&scan->profiles, g_free);
    g_clear_pointer(&scan->coarse, ctc_volume_free);
    g_clear_pointer(&scan->pixel_checksum, g_free);
    g_clear_pointer(&scan->repaired_stack, ctc_stack_free);
}

void ctc_scan_explain_error(const CtcScan *scan, GError **error)
{
    if (!scan->may_lack_colon || !g_error_matches(*error, CTC_ERROR, CTC_ERROR_NOT_CTC))
        return;
    g_autofree char *omissions = ctc_omissions_format_message(scan->repaired_stack->omissions);
    g_clear_error(error);
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                "No gas-distended colon was found, but defective images may hide it. %s", omissions);
}
