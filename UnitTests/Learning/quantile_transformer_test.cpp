#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "Engine/Learning/quantile_transformer.h"

namespace
{

CtcQuantileTransformer fit_transformer(const std::vector<float> &values)
{
    CtcQuantileTransformer transformer;
    ctc_fit_quantile_transformer(&transformer, values.data(), static_cast<int>(values.size()));
    return transformer;
}

TEST(QuantileTransformer, MapsAUniformFeatureLinearlyAndSaturatesOutsideItsRange)
{
    std::vector<float> values(1001);
    std::iota(values.begin(), values.end(), 0.0f);
    CtcQuantileTransformer transformer = fit_transformer(values);
    // Without 0.5% of outliers at each end, the range is 500 +- 495.
    EXPECT_EQ(ctc_quantile_transformer_encode_value(&transformer, 500), 0);
    EXPECT_NEAR(ctc_quantile_transformer_encode_value(&transformer, 750), 127 * 250 / 495.0, 1);
    EXPECT_EQ(ctc_quantile_transformer_encode_value(&transformer, -1e9f), -127);
    EXPECT_EQ(ctc_quantile_transformer_encode_value(&transformer, 1e9f), 127);
}

TEST(QuantileTransformer, MapsEveryValueOfAConstantFeatureToTheMinimum)
{
    CtcQuantileTransformer transformer = fit_transformer({3, 3, 3});
    for (float value : {2, 3, 4})
        EXPECT_EQ(ctc_quantile_transformer_encode_value(&transformer, value), -127);
}

} // namespace
