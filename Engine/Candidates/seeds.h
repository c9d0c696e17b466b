/* The first stage: filters that select wall locations as seeds. It is tuned for sensitivity, not specificity. */
#pragma once

#include "Engine/Candidates/pyramid.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_SEED_FILTER_CURVATURE,  /* Yao's filter: convex in both directions */
    CTC_SEED_FILTER_PROTRUSION, /* recedes under curvature flow */
    CTC_SEED_FILTER_WALL_MAP,   /* a region of the wall map, which may be a plaque */
    CTC_SEED_FILTER_COUNT,
} CtcSeedFilter;

typedef struct {
    CtcVec3 point_mm, outward;
    int level;
    CtcSeedFilter filter;
} CtcSeed;

/** Runs the curvature and protrusion filters on @pyramid. Returns a new array of CtcSeed in a deterministic order. */
[[nodiscard]] GArray *ctc_find_seeds(const CtcPyramid *pyramid);

G_END_DECLS
