/* The inputs of the logistic regression that scores a wall region. It is linear because a colon has only a few false
 * regions to train on. */
#pragma once

#include "Engine/Detection/sample.h"

G_BEGIN_DECLS

constexpr int CTC_REGION_INPUT_COUNT = 10;

/** Writes the @inputs of the region @sample. @proposal_score is the highest score of the proposals in it, or 0. */
void ctc_compute_region_inputs(const CtcSample *sample, float proposal_score, float inputs[CTC_REGION_INPUT_COUNT]);

G_END_DECLS
