#include "Engine/Learning/quantile_transformer.h"

#include "Engine/Image/statistics.h"

/* This fraction of the training values, at each end, lies outside the fitted range. */
constexpr float OUTLIER_FRACTION = 0.005f;

void ctc_fit_quantile_transformer(CtcQuantileTransformer *transformer, const float *values, int count)
{
    for (int k = 0; k < CTC_QUANTILE_COUNT; k++)
        transformer->quantiles[k] = ctc_compute_quantile(
            values, count,
            ctc_interpolate_linear(OUTLIER_FRACTION, 1 - OUTLIER_FRACTION, k / (CTC_QUANTILE_COUNT - 1.0f)));
}

/* The result is the mean of the rank and the min-max scaled value. The rank alone would amplify the noise of a nearly
 * constant feature, and compress its rare informative values. */
int8_t ctc_quantile_transformer_encode_value(const CtcQuantileTransformer *transformer, float value)
{
    const float *quantiles = transformer->quantiles;
    float rank = 0, range = quantiles[CTC_QUANTILE_COUNT - 1] - quantiles[0];
    for (int k = 1; k < CTC_QUANTILE_COUNT; k++)
        if (quantiles[k] > quantiles[k - 1])
            rank += ctc_clamp((value - quantiles[k - 1]) / (quantiles[k] - quantiles[k - 1]), 0, 1) /
                    (CTC_QUANTILE_COUNT - 1);
    float fraction = range > 0 ? ctc_clamp((value - quantiles[0]) / range, 0, 1) : 0;
    return (int8_t)lrintf(127 * (rank + fraction - 1));
}
