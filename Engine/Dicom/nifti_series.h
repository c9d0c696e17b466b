/* Presents a NIfTI volume as the slices of a CT series. Its file name gives the patient and the position. */
#pragma once

#include "Engine/Dicom/nifti_file.h"
#include "Engine/Dicom/pixels.h"
#include "Engine/Dicom/stack.h"

G_BEGIN_DECLS

/** As ctc_header_read(), for NIfTI file @path. Appends nothing to @images for a mask. */
void ctc_nifti_read_images(const char *path, GByteArray *images);

/** As ctc_pixels_read(), for @count @slices of one NIfTI file. On failure, @receive is not called. */
[[nodiscard]] bool ctc_nifti_read_pixels(const CtcSlice *slices, int count, CtcSliceReceiver *receive, void *context,
                                         GError **error);

/**
 * Returns the name of file @path without its extension and the word "supine" or "prone". If nothing or a generic word
 * such as "ct" remains, returns the name of its directory. The caller frees the result.
 */
[[nodiscard]] char *ctc_nifti_get_patient_id(const char *path);

/** Returns true if @stack was read from a NIfTI file, so that no DICOM object can refer to its images. */
static inline bool ctc_stack_is_nifti(const CtcStack *stack)
{
    return stack->slices->len > 0 && ctc_is_nifti_path(ctc_stack_get_slice(stack, 0)->path);
}

G_END_DECLS
