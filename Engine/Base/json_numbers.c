#include "Engine/Base/json_numbers.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

constexpr double MAX_SCALED_NUMBER = 1e9;
constexpr int MAX_FIXED_POINT_LENGTH = 12; /* a sign, 10 digits and a point */

/* Writes @scaled / 10^@decimals to @text without trailing zeros, except one after the point. Returns the end. */
static char *format_fixed_point(char *text, int32_t scaled, int decimals)
{
    *text = '-';
    text += scaled < 0;
    char digits[MAX_FIXED_POINT_LENGTH];
    int digit_count = 0;
    for (uint32_t rest = abs(scaled); rest != 0 || digit_count <= decimals; rest /= 10)
        digits[digit_count++] = (char)('0' + rest % 10);
    while (digit_count > 0) {
        *text = '.';
        text += digit_count == decimals;
        *text++ = digits[--digit_count];
    }
    while (text[-1] == '0' && text[-2] != '.')
        text--;
    return text;
}

void ctc_json_append_numbers(GString *text, const float *values, size_t count, int decimals)
{
    size_t start = text->len;
    g_string_set_size(text, start + count * (MAX_FIXED_POINT_LENGTH + 1) + strlen("[]"));
    char *end = text->str + start;
    double scale = pow(10, decimals);
    *end++ = '[';
    for (size_t i = 0; i < count; i++) {
        *end = ',';
        end += i > 0;
        double scaled = values[i] * scale;
        end = fabs(scaled) < MAX_SCALED_NUMBER
                  ? format_fixed_point(end, (int32_t)(scaled + copysign(0.5, scaled)), decimals)
                  : g_stpcpy(end, "null");
    }
    *end++ = ']';
    g_string_truncate(text, end - text->str);
}
