/* How much of each segment is filled with tagged fluid. */
#pragma once

#include "Engine/Anatomy/anatomy.h"

G_BEGIN_DECLS

/** Sets each of @fractions to the tagged part of the volume of that segment of @anatomy in @lumen, or to 0. */
void ctc_measure_tagged_fractions(const CtcAnatomy *anatomy, const CtcLumen *lumen,
                                  double fractions[CTC_SEGMENT_COUNT]);

G_END_DECLS
