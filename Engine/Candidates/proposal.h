/* Proposal generation: a lesion surface is fitted to each seed, and duplicates are merged. */
#pragma once

#include "Engine/Candidates/extent.h"

G_BEGIN_DECLS

typedef struct {
    CtcLesionSurface surface;
    CtcExtent extent;
    int seed_counts[CTC_SEED_FILTER_COUNT]; /* per filter, the number of seeds that converged to this surface */
} CtcProposal;

/**
 * Fits a surface in @pyramid to each CtcSeed of @seeds. Seeds that converge to the same surface give one proposal. A
 * lesion may still have proposals of several sizes, among which the classifier selects. Returns a new array that owns
 * its CtcProposal elements.
 */
[[nodiscard]] GPtrArray *ctc_grow_proposals(const CtcPyramid *pyramid, const GArray *seeds);

/** As ctc_grow_proposals() on @pyramid and @seeds, but appends to @proposals. Those that it holds stay unchanged. */
void ctc_append_proposals(GPtrArray *proposals, const CtcPyramid *pyramid, const GArray *seeds);

G_END_DECLS
