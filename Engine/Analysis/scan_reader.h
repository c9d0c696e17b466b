/* Reads a stack for analysis, and validates its content. */
#pragma once

#include "Engine/Dicom/stack_source.h"

G_BEGIN_DECLS

/** Owns all that it points to. */
typedef struct {
    CtcStackSource *source;
    CtcSliceProfile *profiles; /* of all slices; `source` may refer to them */
    CtcVolume *coarse;         /* `source` after ctc_downsample_scan() */
    char *pixel_checksum;      /* of all slices, including the defective ones */
    CtcStack *repaired_stack;  /* the stack of `source` if defective slices were omitted; otherwise nullptr */
    bool may_lack_colon;       /* whether the defective slices may hide part of the colon */
} CtcScan;

/**
 * Reads @stack into @scan, which must be zeroed, without its blank, implausible and discontinuous slices. With @force,
 * it neither probes for gas nor limits the slice thickness. Returns false with @error if the series is skipped or
 * fails.
 */
[[nodiscard]] bool ctc_scan_read(CtcScan *scan, const CtcStack *stack, bool force, GError **error);
void ctc_scan_clear(CtcScan *scan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcScan, ctc_scan_clear)

/** Turns a CTC_ERROR_NOT_CTC in @error into a failure that names the defective slices, if they may be its cause. */
void ctc_scan_explain_error(const CtcScan *scan, GError **error);

/** Returns the larger of the slice thickness and the slice step of @stack. */
float ctc_get_effective_slice_mm(const CtcStack *stack);

G_END_DECLS
