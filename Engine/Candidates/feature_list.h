/* An append-only list of features, so that the code names each feature where it computes it. */
#pragma once

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

typedef struct {
    float *values;
    int capacity, count;
    GPtrArray *names; /* optional; receives a newly allocated copy of each name */
} CtcFeatureList;

/** Appends @value to @features, which must not be full, under @name. A non-finite @value is stored as 0. */
void ctc_append_feature(CtcFeatureList *features, const char *name, float value);

/**
 * Appends the minimum, lower quartile, median and 90th percentile of the @count @values to @features. Their names are
 * @name followed by "Lowest", "Low", "Median" and "High".
 */
void ctc_append_quantile_features(CtcFeatureList *features, const char *name, const float *values, int count);

G_END_DECLS
