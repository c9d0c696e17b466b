// Reads values from the JSON that a test examines.
#pragma once

#include <gtest/gtest.h>

#include "Engine/Base/json.h"

// Fails the test unless `array` starts with three numbers.
inline CtcVec3 read_vec3(const json_t *array)
{
    double x = NAN, y = NAN, z = NAN;
    EXPECT_EQ(json_unpack(const_cast<json_t *>(array), "[FFF]", &x, &y, &z), 0);
    return ctc_make_vec3(x, y, z);
}
