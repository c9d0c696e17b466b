/* The images of a series that are not part of its volume. */
#pragma once

#include "Engine/Dicom/slice.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_OMISSION_NONE,
    CTC_OMISSION_NOT_A_SLICE,
    CTC_OMISSION_NOT_AXIAL,
    CTC_OMISSION_DUPLICATE,
    CTC_OMISSION_REPEATED_LOCATION,
    CTC_OMISSION_OUTSIDE_SCAN,
    CTC_OMISSION_BLANK,
    CTC_OMISSION_IMPLAUSIBLE,
    CTC_OMISSION_DISCONTINUOUS,
    CTC_OMISSION_CAUSE_COUNT,
} CtcOmissionCause;

typedef struct {
    CtcOmissionCause cause;
    int image_number; /* the frame number in a multi-frame image; otherwise the Instance Number */
} CtcOmission;

/** Returns a new, empty GArray of CtcOmission. Release it with g_array_unref(). */
[[nodiscard]] GArray *ctc_omissions_new(void);

/** Appends to @omissions that @slice is omitted for @cause. */
void ctc_omissions_append(GArray *omissions, CtcOmissionCause cause, const CtcSlice *slice);

/** Returns the number of @omissions that have @cause. */
int ctc_omissions_count_cause(const GArray *omissions, CtcOmissionCause cause);

/** Returns sentences with the number of @omissions and the image numbers by cause. The caller frees them. */
[[nodiscard]] char *ctc_omissions_format_message(const GArray *omissions);

G_END_DECLS
