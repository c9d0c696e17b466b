/* Warnings for the reader about parts of the colon that could not be examined. */
#pragma once

#include "Engine/Anatomy/anatomy.h"
#include "Engine/Model/warning.h"

G_BEGIN_DECLS

/** The rounding error allowed in a slice thickness or spacing from a DICOM header. */
constexpr float CTC_SLICE_TOLERANCE_MM = 0.05f;

/**
 * Appends to @warnings those of one series' @anatomy: CollapsedSegment, PoorDistension, UntaggedFluid, ColonCutOff,
 * IncompleteColon, WrongPosition and ThickSlices. @slice_mm is the larger of the slice thickness and spacing.
 */
void ctc_quality_check_series(const CtcAnatomy *anatomy, float slice_mm, GArray *warnings);

/**
 * Appends to @warnings those of a study's @count @anatomies: SinglePosition, CollapsedInAllPositions and
 * UnseenInAllPositions.
 */
void ctc_quality_check_study(const CtcAnatomy *const *anatomies, int count, GArray *warnings);

G_END_DECLS
