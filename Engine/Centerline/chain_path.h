/* Joins the axes of a chain of components into one smooth path. */
#pragma once

#include "Engine/Centerline/chain.h"

G_BEGIN_DECLS

/**
 * Returns a new path along @chain in the downsampled @mask, extended to the wall at both ends, with spheres
 * CTC_CENTERLINE_STEP_MM apart. Gaps between components are bridged by straight lines.
 */
[[nodiscard]] CtcPath *ctc_chain_build_path(const GArray *chain, const CtcMask *mask);

G_END_DECLS
