/* Separates lesions from the fits that any wall, fold or adjacent organ also yields. A reader may measure a lesion that
 * scores far below a mark, so the model's threshold cannot do this. */
#pragma once

#include "Engine/Detection/proposal_set.h"

G_BEGIN_DECLS

/** Returns whether @detection, which refers to a sample of @set, protrudes into the lumen. @threshold is the model's.
 */
bool ctc_is_plausible_lesion(const CtcProposalSet *set, const CtcDetection *detection, float threshold);

G_END_DECLS
