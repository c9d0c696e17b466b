/* A coarse summary of the pixels of a slice, from which its content is validated and compared with other slices. */
#pragma once

#include "Engine/Dicom/slice.h"
#include "Engine/Image/volume.h"

G_BEGIN_DECLS

constexpr int CTC_PROFILE_SIDE = 32;
constexpr int CTC_HISTOGRAM_BIN_HU = 8;
constexpr int CTC_HISTOGRAM_BIN_COUNT = (CTC_MAX_HU - CTC_MIN_HU) / CTC_HISTOGRAM_BIN_HU + 1;

typedef struct {
    /* The mean of each cell of a grid in patient coordinates; NAN for a cell that is not inside the image. */
    float cells_hu[CTC_PROFILE_SIDE * CTC_PROFILE_SIDE];
    /* Of samples inside the inscribed ellipse of the image, which excludes padding. Bin 0 starts at CTC_MIN_HU. */
    uint16_t histogram[CTC_HISTOGRAM_BIN_COUNT];
    bool is_blank; /* whether the samples are all air, or have one value apart from padding */
} CtcSliceProfile;

/** Sets @profile from the pixels @hu of @slice. The cells cover the field of view of @reference, projected along z. */
void ctc_slice_profile_compute(CtcSliceProfile *profile, const CtcSlice *slice, const int16_t *hu,
                               const CtcSlice *reference);

/**
 * Reads @count @slices and returns a new array of their profiles with @reference, which the caller frees with g_free().
 * Returns nullptr if a slice is unreadable.
 */
[[nodiscard]] CtcSliceProfile *ctc_slice_profiles_read(const CtcSlice *slices, int count, const CtcSlice *reference);

/** Returns the RMS difference in HU of the cells that @a and @b, which have one reference, both cover; 0 if none. */
float ctc_slice_profile_compute_distance(const CtcSliceProfile *a, const CtcSliceProfile *b);

G_END_DECLS
