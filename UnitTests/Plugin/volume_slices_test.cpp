#include "Plugin/Viewer/volume_slices.h"

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

namespace
{

constexpr guint32 SLICE_COUNT = 6;

/* Returns a file with SLICE_COUNT slices at z = 10, 12, ... mm, and the records of @indices, each of another size. */
std::string build_file(const std::vector<guint32> &indices)
{
    std::string file = "CTCV";
    auto append = [&file](auto... values) {
        (file.append(reinterpret_cast<const char *>(&values), sizeof values), ...);
    };
    append(1, 512, 512, SLICE_COUNT, -3.0F, -4.0F, 10.0F, 0.5F, 0.7F, 2.0F, SLICE_COUNT);
    append(101, 102, 103, 104, 105, 106);
    for (guint32 z : indices) {
        append(z, z + 1);
        file.append(z + 1, static_cast<char>('a' + z));
    }
    return file;
}

std::string select_slices(const std::string &file, double first_z_mm, size_t max_count)
{
    g_autoptr(GBytes) bytes = g_bytes_new(file.data(), file.size());
    g_autoptr(GError) error = nullptr;
    g_autoptr(GBytes) selection = ctc_volume_file_select_slices(bytes, first_z_mm, max_count, &error);
    if (selection == nullptr)
        return error->message;
    return {static_cast<const char *>(g_bytes_get_data(selection, nullptr)), g_bytes_get_size(selection)};
}

TEST(VolumeSlices, ComeInOrderOfDistanceFromTheRequestedLevel)
{
    const std::string file = build_file({3, 4, 2, 5, 1, 0});
    EXPECT_EQ(select_slices(file, NAN, 100), file);
    EXPECT_EQ(select_slices(file, NAN, 2), build_file({3, 4}));
    EXPECT_EQ(select_slices(file, 11.2, 100), build_file({1, 2, 0, 3, 4, 5}));
    EXPECT_EQ(select_slices(file, -500, 1), build_file({0}));
    EXPECT_EQ(select_slices(file, 500, 3), build_file({5, 4, 3}));
}

TEST(VolumeSlices, ThatAreMissingDoNotCount)
{
    EXPECT_EQ(select_slices(build_file({0, 1, 4, 5}), 14, 2), build_file({1, 4}));
}

TEST(VolumeSlices, OfATruncatedFileAreAnError)
{
    const std::string file = build_file({5});
    for (size_t size = 0; size < file.size(); size++)
        if (size != build_file({}).size()) {
            EXPECT_TRUE(select_slices(file.substr(0, size), NAN, 1).ends_with("is malformed")) << size;
        }
}

} // namespace
