#include "Plugin/Http/byte_ranges.h"

#include <gtest/gtest.h>

#include <string>

namespace
{

/* Returns the selected bytes, or the error's status. */
std::string select_from_digits(const char *ranges)
{
    g_autoptr(GBytes) file = g_bytes_new_static("0123456789", 10);
    g_autoptr(GError) error = nullptr;
    g_autoptr(GBytes) selection = ctc_select_byte_ranges(file, ranges, &error);
    if (selection == nullptr)
        return "status " + std::to_string(error->code);
    const auto *data = static_cast<const char *>(g_bytes_get_data(selection, nullptr));
    return {data, data + g_bytes_get_size(selection)};
}

TEST(ByteRanges, AreInclusiveConcatenatedAndClampedToTheFile)
{
    EXPECT_EQ(select_from_digits("0-0"), "0");
    EXPECT_EQ(select_from_digits("1-2,3-3,7-8"), "12378");
    EXPECT_EQ(select_from_digits("8-9223372036854775807"), "89");
    EXPECT_EQ(select_from_digits("10-11,12-13"), "");
}

TEST(ByteRanges, AreRejectedIfMalformedOverlappingOrDescending)
{
    for (const char *ranges :
         {"3", "3-", "-3", "3-2", "a-b", "1-2,", "1-2-3", "1-3,3-4", "5-6,1-2", "0-18446744073709551615,0-1"})
        EXPECT_EQ(select_from_digits(ranges), "status 400") << ranges;
}

} // namespace
