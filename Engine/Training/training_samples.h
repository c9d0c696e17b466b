/* Assigns class labels and cross-validation folds to the candidates of cases. */
#pragma once

#include "Engine/Detection/model_fit.h"
#include "Engine/Training/case.h"

G_BEGIN_DECLS

/**
 * Returns a CtcLabeledSample for each candidate of @cases whose class is unambiguous.
 * The elements point into @cases. The caller unrefs the array.
 */
[[nodiscard]] GArray *ctc_cases_build_training_samples(const GPtrArray *cases);

G_END_DECLS
