/* Quantizes a feature to one byte by its rank among the training values. The result is independent of the
 * unit, and a value outside the training range saturates. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

constexpr int CTC_QUANTILE_COUNT = 17;

/* Model files store this struct's bytes. */
typedef struct {
    float quantiles[CTC_QUANTILE_COUNT]; /* at evenly spaced probabilities */
} CtcQuantileTransformer;

/** Fits @transformer to the @count @values of one feature; @count must be at least 1. */
void ctc_fit_quantile_transformer(CtcQuantileTransformer *transformer, const float *values, int count);

/** Returns @value, mapped by @transformer to the range from -127 to 127. */
int8_t ctc_quantile_transformer_encode_value(const CtcQuantileTransformer *transformer, float value);

G_END_DECLS
