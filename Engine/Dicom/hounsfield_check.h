/* Tests whether pixel values can be the Hounsfield units of a trunk, from the histograms of slices. */
#pragma once

#include "Engine/Dicom/omission.h"
#include "Engine/Dicom/slice_profile.h"

G_BEGIN_DECLS

/**
 * Returns CTC_OMISSION_BLANK or CTC_OMISSION_IMPLAUSIBLE if the @profile of @slice shows that defect, and otherwise
 * CTC_OMISSION_NONE.
 */
CtcOmissionCause ctc_classify_slice_values(const CtcSlice *slice, const CtcSliceProfile *profile);

/**
 * Validates the values of a scan from @count of its @slices and their @profiles. Returns false with CTC_ERROR_FAILED
 * in @error if they are implausible, or with CTC_ERROR_NOT_CTC if neither the header nor the values show Hounsfield
 * units. A field of view that is too small for a trunk always passes.
 */
[[nodiscard]] bool ctc_check_hounsfield_values(const CtcSlice *slices, const CtcSliceProfile *profiles, int count,
                                               GError **error);

G_END_DECLS
