#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "Engine/Base/json.h"
#include "Engine/Base/json_numbers.h"

static std::string format_numbers(const std::vector<float> &values, int decimals)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    ctc_json_append_numbers(text, values.data(), values.size(), decimals);
    return {text->str, text->len};
}

TEST(JsonNumbers, AreFormattedAsJanssonDoes)
{
    std::vector<float> values = {0, -0.004f, 0.125f, -0.125f, 0.999f, -100, 9999999, NAN, -INFINITY};
    for (int i = -1000; i <= 1000; i++)
        values.push_back(i * 0.0137f);
    for (int decimals : {1, 2}) {
        g_autoptr(json_t) array = json_array();
        for (float value : values)
            json_array_append_new(array, ctc_json_encode_rounded(value, decimals));
        g_autofree char *expected = json_dumps(array, CTC_JSON_FLAGS);
        EXPECT_EQ(format_numbers(values, decimals), expected);
    }
}

TEST(JsonNumbers, HandleTheLimitsOfCountAndDigits)
{
    EXPECT_EQ(format_numbers({}, 2), "[]");
    EXPECT_EQ(format_numbers({-0.001953125f, 1, 1e30f}, 9), "[-0.001953125,null,null]");
}
