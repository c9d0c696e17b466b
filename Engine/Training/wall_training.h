/* Fits a wall network to implants. Real labels have no outlines, so they only exclude their surroundings. */
#pragma once

#include "Engine/Training/cohort.h"

G_BEGIN_DECLS

/* Each case takes about 8 MB of memory. */
constexpr int CTC_MAX_WALL_CASE_COUNT = 1000;

/**
 * Fits @network anew to @round_count copies of each fully labeled series of @cohort and to the phantoms of @config,
 * with other implants than those that @config plans, or reads it from the cache. Returns false with @error set if there
 * are no such cases or too many, if the cache is not writable, or if @cohort is a shard and the network is not cached.
 */
[[nodiscard]] bool ctc_cohort_fit_wall_network(const CtcCohort *cohort, const CtcAugmentationConfig *config,
                                               int round_count, CtcGraphNetwork *network, GError **error);

G_END_DECLS
