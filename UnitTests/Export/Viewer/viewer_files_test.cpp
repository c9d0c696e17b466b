// Reads wall.bin and cleansing.bin as Docs/viewer-files.md describes them.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <sstream>

#include "Engine/Export/Viewer/cleansing_file.h"
#include "Engine/Export/Viewer/wall_file.h"
#include "Engine/Rendering/triangle_mesh.h"
#include "UnitTests/Support/temporary_directory.h"
#include "UnitTests/Support/volumes.h"

namespace
{

using Cell = std::array<int, 3>;

struct Header {
    char magic[4];
    uint32_t version;
    CtcGrid grid;
    uint32_t count;
};

struct Vertex {
    CtcVec3 point_mm, normal;
    uint8_t flags;
};

using Quad = std::array<Vertex, 4>;

template <typename Value> Value read_binary(std::istream &file)
{
    Value value = {};
    file.read(reinterpret_cast<char *>(&value), sizeof value);
    return value;
}

template <typename Value> std::vector<Value> read_binary(std::istream &file, size_t count)
{
    std::vector<Value> values(count);
    file.read(reinterpret_cast<char *>(values.data()), count * sizeof(Value));
    return values;
}

void add_quads(const std::map<Cell, Vertex> &block, std::vector<Quad> &quads)
{
    for (const auto &[cell, owner] : block)
        for (int axis = 0; axis < 3; axis++) {
            if (!(owner.flags >> axis & 1))
                continue;
            Cell u = cell, v = cell, diagonal = cell;
            diagonal[(axis + 1) % 3] = --u[(axis + 1) % 3];
            diagonal[(axis + 2) % 3] = --v[(axis + 2) % 3];
            if (owner.flags & 8)
                std::swap(u, v);
            quads.push_back({owner, block.at(u), block.at(diagonal), block.at(v)});
        }
}

bool write_wall(const CtcLumen *lumen, const char *path, GError **error)
{
    g_autoptr(CtcWall) wall = ctc_wall_new(lumen, nullptr);
    g_autoptr(CtcWallSurface) surface = ctc_wall_surface_new(wall);
    return ctc_write_wall_file(surface, path, error);
}

// A spherical lumen that spans several blocks, with fluid in its lower half.
class ViewerFiles : public testing::Test
{
  protected:
    static constexpr float RADIUS_MM = 12;
    const CtcVec3 center_mm = {40.3f, 10.2f, -70.4f};
    const CtcGrid grid = {48, 47, 46, {10, -20, -100}, {1, 1, 1}};
    Volume clean = make_volume(
        grid, [&](CtcVec3 p) { return CTC_WALL_HU + 520 * erff(ctc_vec3_get_distance(p, center_mm) - RADIUS_MM); });
    Volume ct = wrap_volume(ctc_volume_copy(clean.get()));
    std::vector<uint8_t> labels = std::vector<uint8_t>(ctc_grid_get_voxel_count(&grid));
    CtcLumen lumen = {};

    void SetUp() override
    {
        for (size_t i = 0; i < labels.size(); i++) {
            if (clean->hu[i] < CTC_WALL_HU)
                labels[i] = ctc_grid_get_point_at_index(&grid, i).y > center_mm.y ? CTC_LUMEN_FLUID : CTC_LUMEN_GAS;
            if (labels[i] == CTC_LUMEN_FLUID)
                ct->hu[i] = 700;
        }
        lumen.ct = ct.get();
        lumen.cleansed = clean.get();
        lumen.labels = labels.data();
    }

    std::istringstream write_and_read(decltype(ctc_write_cleansing_file) write_viewer_file)
    {
        TemporaryDirectory directory;
        write_file(directory / "file.bin", std::string(1 << 20, 'x')); // A longer existing file must be truncated.
        EXPECT_TRUE(write_viewer_file(&lumen, (directory / "file.bin").c_str(), nullptr));
        return std::istringstream(read_file(directory / "file.bin"));
    }

    std::vector<Quad> read_wall_quads(decltype(write_wall) write_surface = write_wall)
    {
        std::istringstream file = write_and_read(write_surface);
        Header header = read_binary<Header>(file);
        EXPECT_EQ(std::string(header.magic, 4) + std::to_string(header.version), "CTCW1");
        std::vector<Quad> quads;
        for (auto [x, y, z, count] : read_binary<std::array<int32_t, 4>>(file, header.count)) {
            std::map<Cell, Vertex> block;
            for (auto b : read_binary<std::array<uint8_t, 7>>(file, count))
                block[{b[0] >> 3, b[1] >> 3, b[2] >> 3}] = {
                    ctc_grid_get_point(&header.grid, x + (b[0] + 0.5f) / 8, y + (b[1] + 0.5f) / 8,
                                       z + (b[2] + 0.5f) / 8),
                    ctc_vec3_scale(ctc_make_vec3(int8_t(b[3]), int8_t(b[4]), int8_t(b[5])), 1 / 127.0f), b[6]};
            add_quads(block, quads);
        }
        EXPECT_EQ(file.peek(), EOF);
        return quads;
    }
};

TEST_F(ViewerFiles, TheWallOfASphereIsClosedAndFacesInward)
{
    CtcVec3 area_sum = {};
    float volume_mm3 = 0;
    for (const Quad &quad : read_wall_quads()) {
        CtcVec3 area = ctc_vec3_scale(ctc_vec3_cross(ctc_vec3_subtract(quad[2].point_mm, quad[0].point_mm),
                                                     ctc_vec3_subtract(quad[3].point_mm, quad[1].point_mm)),
                                      0.5f);
        CtcVec3 inward = ctc_vec3_subtract(center_mm, quad[0].point_mm);
        area_sum = ctc_vec3_add(area_sum, area);
        volume_mm3 += ctc_vec3_dot(area, inward) / 3;
        ASSERT_NEAR(ctc_vec3_get_length(inward), RADIUS_MM, 0.2);
        ASSERT_GT(ctc_vec3_dot(quad[0].normal, ctc_vec3_normalize(inward)), 0.97);
    }
    EXPECT_LT(ctc_vec3_get_length(area_sum), 0.01);
    EXPECT_NEAR(volume_mm3 / (4 * G_PI / 3 * powf(RADIUS_MM, 3)), 1, 0.02);
}

TEST_F(ViewerFiles, WallUnderFluidIsFlagged)
{
    std::map<bool, int> flagged;
    for (const Quad &quad : read_wall_quads())
        if (float below_mm = quad[0].point_mm.y - center_mm.y; fabsf(below_mm) > 1)
            flagged[below_mm > 0] += (quad[0].flags & 16) != 0;
    EXPECT_EQ(flagged[false], 0);
    EXPECT_GT(flagged[true], 2 * G_PI * RADIUS_MM * (RADIUS_MM - 1));
}

TEST_F(ViewerFiles, TheSurfaceOfTaggedFluidSpansTheLumenAndFacesTheGas)
{
    ctc_lumen_measure_volumes(&lumen);
    std::vector<Quad> quads = read_wall_quads([](const CtcLumen *tagged, const char *path, GError **error) {
        g_autoptr(CtcWallSurface) surface = ctc_wall_surface_new_tagged_fluid(tagged);
        return ctc_write_wall_file(surface, path, error);
    });
    EXPECT_NEAR(quads.size() / (G_PI * RADIUS_MM * RADIUS_MM), 1, 0.05);
    for (const Quad &quad : quads) {
        ASSERT_NEAR(quad[0].point_mm.y, center_mm.y, 1);
        ASSERT_LT(quad[0].normal.y, 0);
    }
}

TEST_F(ViewerFiles, AThinFoldBelowTheIsovalueIsMeshedAndASmallPolypIsNotEnlarged)
{
    const float fold_z = center_mm.z - 6, polyp_radius_mm = 3;
    const CtcVec3 polyp_mm = ctc_vec3_add(center_mm, {0, 0, 4});
    for (size_t i = 0; i < labels.size(); i++) {
        CtcVec3 p = ctc_grid_get_point_at_index(&grid, i);
        float fold_hu = CTC_GAS_HU + 400 * expf(-powf(p.z - fold_z, 2));
        float polyp_hu = CTC_WALL_HU + 520 * erff(polyp_radius_mm - ctc_vec3_get_distance(p, polyp_mm));
        clean->hu[i] = std::max<float>({static_cast<float>(clean->hu[i]), fold_hu, polyp_hu});
        labels[i] = clean->hu[i] < CTC_WALL_HU;
    }
    int quad_counts[2] = {};
    for (const Quad &quad : read_wall_quads()) {
        CtcVec3 p = quad[0].point_mm;
        if (fabsf(p.z - fold_z) < 1.5f && fabsf(p.x - center_mm.x) < 4 && fabsf(p.y - center_mm.y) < 4)
            quad_counts[quad[0].normal.z > 0]++;
        if (ctc_vec3_get_distance(p, polyp_mm) < 2 * polyp_radius_mm) {
            ASSERT_NEAR(ctc_vec3_get_distance(p, polyp_mm), polyp_radius_mm, 0.25);
        }
    }
    EXPECT_EQ(quad_counts[0], 8 * 8);
    EXPECT_EQ(quad_counts[1], 8 * 8);
}

TEST_F(ViewerFiles, TheWallStaysOpenAtMissingSlices)
{
    const int first_missing = 30;
    std::fill(clean->missing + first_missing, clean->missing + grid.nz, true);
    std::fill(labels.begin() + ctc_grid_get_index(&grid, 0, 0, first_missing), labels.end(), CTC_NOT_LUMEN);
    std::vector<Quad> quads = read_wall_quads();
    EXPECT_FALSE(quads.empty());
    for (const Quad &quad : quads)
        ASSERT_NEAR(ctc_vec3_get_distance(quad[0].point_mm, center_mm), RADIUS_MM, 0.2);
}

TEST_F(ViewerFiles, ApplyingTheRunsToTheScanGivesTheCleansedVolume)
{
    std::istringstream file = write_and_read(ctc_write_cleansing_file);
    Header header = read_binary<Header>(file);
    EXPECT_EQ(std::string(header.magic, 4) + std::to_string(header.version), "CTCC1");
    size_t changed_count = 0;
    for (auto [first, length] : read_binary<std::array<uint32_t, 2>>(file, header.count)) {
        std::copy_n(read_binary<int16_t>(file, length).begin(), length, ct->hu + first);
        changed_count += length;
    }
    EXPECT_TRUE(std::equal(ct->hu, ct->hu + labels.size(), clean->hu));
    EXPECT_EQ(changed_count, std::count(labels.begin(), labels.end(), CTC_LUMEN_FLUID));
}

TEST_F(ViewerFiles, AStoredWallIsReadBackAsAClosedMeshAndADamagedOneIsAnError)
{
    TemporaryDirectory directory;
    const std::string path = directory / "wall.bin", bytes = write_and_read(write_wall).str();
    write_file(path, bytes);
    g_autoptr(CtcWallSurface) surface = ctc_read_wall_file(path.c_str(), nullptr);
    ASSERT_NE(surface, nullptr);
    g_autoptr(CtcTriangleMesh) mesh = ctc_triangle_mesh_new(surface);
    EXPECT_EQ(mesh->triangles->len, 2 * read_wall_quads().size());
    EXPECT_EQ(mesh->points->len, mesh->triangles->len / 2 + 2) << "the Euler characteristic of a sphere is 2";

    std::string outside_grid = bytes;
    outside_grid[sizeof(Header) + 2] = 0x7f;
    for (const std::string &damaged : {std::string(), bytes.substr(0, 60), bytes.substr(0, bytes.size() - 7),
                                       "CTCC" + bytes.substr(4), outside_grid}) {
        write_file(path, damaged);
        g_autoptr(GError) error = nullptr;
        ASSERT_EQ(ctc_read_wall_file(path.c_str(), &error), nullptr);
        EXPECT_NE(strstr(error->message, "wall.bin"), nullptr);
    }
}

TEST_F(ViewerFiles, AWriteErrorNamesTheFile)
{
    g_autoptr(GError) error = nullptr;
    ASSERT_FALSE(write_wall(&lumen, "/no-such-directory/wall.bin", &error));
    EXPECT_NE(strstr(error->message, "wall.bin"), nullptr);
}

} // namespace
