#include <algorithm>
#include <gtest/gtest.h>
#include <string>

#include "Engine/Base/json.h"
#include "Engine/Centerline/lumen_extraction.h"
#include "Engine/Export/Viewer/series_files.h"
#include "Engine/Image/directions.h"
#include "Engine/Image/ray.h"
#include "Engine/Rendering/ray_bundle.h"
#include "Engine/Rendering/views.h"
#include "Engine/Rendering/wall_normals.h"
#include "UnitTests/Support/json.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/temporary_directory.h"

namespace
{

const int CENTER = CTC_VIEW_SIDE_PIXELS / 2;

struct Rgb {
    int red, green, blue;
};

// A PNG file, decoded by Cairo as an independent reader.
class Png
{
  public:
    explicit Png(const std::string &path) : surface(cairo_image_surface_create_from_png(path.c_str()))
    {
        EXPECT_EQ(cairo_surface_status(surface), CAIRO_STATUS_SUCCESS) << path;
    }
    Png(const Png &) = delete;
    ~Png()
    {
        cairo_surface_destroy(surface);
    }
    Rgb get_pixel_at(double x, double y) const
    {
        const unsigned char *pixel = cairo_image_surface_get_data(surface) +
                                     static_cast<int>(y) * cairo_image_surface_get_stride(surface) +
                                     4 * static_cast<int>(x);
        return {pixel[2], pixel[1], pixel[0]};
    }

  private:
    cairo_surface_t *surface;
};

// A phantom with a pedunculated polyp on the anterior wall, and a finding built from its ground truth.
class SeriesFiles : public testing::Test
{
  protected:
    void SetUp() override
    {
        const CtcPhantomLesion lesion = {CTC_SEGMENT_ASCENDING, CTC_MORPHOLOGY_PEDUNCULATED, 10, 0, 0.6f, 180};
        CtcPhantomOptions options = make_small_options();
        options.has_custom_lesions = true;
        options.lesions = &lesion;
        options.lesion_count = 1;
        phantom = make_phantom(options);
        lumen = ctc_lumen_extract(phantom->ct, false, nullptr);
        ASSERT_NE(lumen, nullptr);
        wall = ctc_wall_new(lumen, nullptr);

        finding.center_mm = get_polyps(phantom).at(0).center_mm;
        finding.diameter.mm = 10;
        finding.mask =
            ctc_field_new_from_volume(lumen->ct, ctc_grid_get_box_around(&lumen->ct->grid, finding.center_mm, 8));
        for (size_t i = 0; i < ctc_grid_get_voxel_count(&finding.mask->grid); i++)
            finding.mask->values[i] = ctc_clamp(
                5.5f - ctc_vec3_get_distance(ctc_grid_get_point_at_index(&finding.mask->grid, i), finding.center_mm), 0,
                1);
        finding.map = g_new0(CtcHeightMap, 1);
        finding.map->frame = ctc_make_frame(finding.center_mm, {0, 1, 0});
        finding.map->side_mm = 32;
    }

    void TearDown() override
    {
        ctc_field_free(finding.mask);
        g_free(finding.map);
        ctc_wall_free(wall);
        ctc_lumen_free(lumen);
    }

    void write_finding()
    {
        ASSERT_TRUE(ctc_write_finding_files(directory.path.c_str(), "C", &finding, phantom->ct, wall, nullptr));
    }

    json_t *load_json(const char *name) const
    {
        return json_load_file((directory / name).c_str(), 0, nullptr);
    }

    Phantom phantom = {nullptr, ctc_phantom_free};
    CtcLumen *lumen = nullptr;
    CtcWall *wall = nullptr;
    CtcFinding finding = {};
    TemporaryDirectory directory;
};

TEST_F(SeriesFiles, OverviewIsAFrontalViewThatMatchesItsProjection)
{
    g_autoptr(CtcAnatomy) anatomy = ctc_anatomy_trace(lumen);
    g_autoptr(CtcWallSurface) surface = ctc_wall_surface_new(wall);
    CtcProjection projection;
    ASSERT_TRUE(ctc_write_lumen_files(directory.path.c_str(), lumen, anatomy, &projection, nullptr));
    ASSERT_TRUE(ctc_write_wall_files(directory.path.c_str(), wall, surface, anatomy, &projection, nullptr));
    g_autoptr(json_t) colon = load_json("colon.json");
    EXPECT_EQ(json_array_size(json_object_get(colon, "Centreline")), static_cast<size_t>(anatomy->point_count));
    auto project_point = [&](const char *axis, CtcVec3 point) {
        const json_t *row = json_object_get(json_object_get(colon, "Overview"), axis);
        return ctc_vec3_dot(read_vec3(row), point) + json_number_value(json_array_get(row, 3));
    };
    EXPECT_GT(project_point("X", {1, 0, 0}), project_point("X", {0, 0, 0})) << "the patient's left is on the right";
    EXPECT_LT(project_point("Y", {0, 0, 1}), project_point("Y", {0, 0, 0})) << "the head is up";

    Png overview(directory / "overview.png");
    auto get_red_at = [&](CtcVec3 point) {
        return overview.get_pixel_at(project_point("X", point), project_point("Y", point)).red;
    };
    std::vector<CtcPhantomCenterlinePoint> points = get_centerline_points(phantom);
    for (const CtcPhantomCenterlinePoint &point : points)
        EXPECT_TRUE(point.radius_mm < 12 || get_red_at(ctc_vec3_add(point.point_mm, {4, 0, 4})) > 0);
    EXPECT_EQ(get_red_at(ctc_vec3_add(points.front().point_mm, {-28, 0, 30})), 0) << "between rectum and cecum";
}

TEST_F(SeriesFiles, SliceIsCenteredOutlinedAndInRadiologicalOrientation)
{
    // A bright dot 20 mm to the patient's left of the polyp, and 10 mm in front of it.
    phantom->ct->hu[ctc_grid_find_nearest_index(&phantom->ct->grid, ctc_vec3_add(finding.center_mm, {20, -10, 0}))] =
        CTC_MAX_HU;
    write_finding();
    Png slice(directory / "C-ct.png");
    const double pixels_per_mm = CTC_VIEW_SIDE_PIXELS / 70.0;
    EXPECT_EQ(slice.get_pixel_at(CENTER + 20 * pixels_per_mm, CENTER - 10 * pixels_per_mm).red, 255);
    EXPECT_NEAR(slice.get_pixel_at(CENTER, CENTER).red, 255 * (45 + 950) / 1500.0, 12)
        << "45 HU in a window of 1500 at -200";
    for (int side : {-1, 1}) {
        int greenest_offset = 0;
        auto compute_greenness = [&](int offset) {
            Rgb color = slice.get_pixel_at(CENTER + side * offset, CENTER);
            return color.green - color.red;
        };
        for (int offset = 0; offset < 50; offset++)
            greenest_offset = compute_greenness(offset) > compute_greenness(greenest_offset) ? offset : greenest_offset;
        EXPECT_NEAR(greenest_offset / pixels_per_mm, 5, 0.7);
    }
}

TEST_F(SeriesFiles, CameraIsInTheLumenAndCenteredOnTheFinding)
{
    write_finding();
    g_autoptr(json_t) json = load_json("C.json");
    CtcVec3 position = read_vec3(json_object_get(json_object_get(json, "Camera"), "Position"));
    EXPECT_NE(phantom->lumen[ctc_grid_find_nearest_index(&phantom->ct->grid, position)], CTC_NOT_LUMEN);
    EXPECT_GT(ctc_vec3_get_distance(position, finding.center_mm), 10);
    Png view(directory / "C-view.png");
    auto compute_yellowness = [&](int x, int y) {
        return static_cast<double>(view.get_pixel_at(x, y).green) / view.get_pixel_at(x, y).red;
    };
    EXPECT_GT(compute_yellowness(CENTER, CENTER), 0.8);
    EXPECT_LT(compute_yellowness(CENTER + 110, CENTER), 0.75);
}

TEST_F(SeriesFiles, HeightMapHasUToTheRightAndVUp)
{
    // A block 4 mm high from u = 0 to 8 mm and v = 4 to 12 mm. The map has 4 pixels per mm, and the image 10.
    for (int v = 80; v < 112; v++)
        std::fill_n(&finding.map->height_mm[v][64], 32, 4.0f);
    finding.map->tip = {2, 6, 4};
    write_finding();
    Png map(directory / "C-height.png");
    EXPECT_GT(map.get_pixel_at(CENTER + 60, CENTER - 100).green, 200);
    EXPECT_LT(map.get_pixel_at(CENTER + 60, CENTER + 100).green, 120);
    EXPECT_LT(map.get_pixel_at(CENTER - 60, CENTER - 100).green, 120);
    Rgb tip = map.get_pixel_at(CENTER + 20, CENTER - 60);
    EXPECT_GT(tip.red - tip.green, 150);

    g_autoptr(json_t) json = load_json("C.json");
    const json_t *heights = json_object_get(json_object_get(json, "HeightMap"), "HeightsMm");
    EXPECT_EQ(json_number_value(json_array_get(heights, 100 * CTC_MAP_SIDE_PIXELS + 70)), 4);
    EXPECT_EQ(json_number_value(json_array_get(heights, 70 * CTC_MAP_SIDE_PIXELS + 100)), 0);
}

TEST(Image, ItsPngHasEachPaletteColorExactlyAndTheNearestForWhatCairoDrew)
{
    const CtcColor hues[] = {CTC_MUCOSA_COLOR, CTC_UNTAGGED_FLUID_COLOR};
    g_autoptr(CtcImage) image = ctc_image_new(101, 3, hues, G_N_ELEMENTS(hues), 100);
    for (int x = 0; x < image->width; x++)
        image->pixels[x] = ctc_image_get_shade(image, x % 2, x / 100.0f);
    ctc_image_set_color(image, CTC_TIP_COLOR + 1);
    cairo_rectangle(image->cairo, 100, 2, 1, 1);
    cairo_fill(image->cairo);
    TemporaryDirectory directory;
    ASSERT_TRUE(ctc_image_write_png(image, (directory / "image.png").c_str(), nullptr));
    Png png(directory / "image.png");
    auto get_color_at = [&](int x, int y) {
        Rgb color = png.get_pixel_at(x, y);
        return static_cast<CtcColor>(color.red << 16 | color.green << 8 | color.blue);
    };
    for (int x = 0; x < image->width; x++)
        EXPECT_EQ(get_color_at(x, 0), image->pixels[x] & CTC_WHITE) << x;
    EXPECT_EQ(get_color_at(99, 2), 0U);
    EXPECT_EQ(get_color_at(100, 2), CTC_TIP_COLOR);
}

TEST(RayBundle, EndsAtTheWallAndHitsNothingBeyondAMissingSliceOrTheGrid)
{
    const CtcGrid grid = {21, 21, 21, {-10, -10, -10}, {1, 1, 1}};
    g_autoptr(CtcVolume) volume = ctc_volume_new(&grid);
    // The wall is at z = -6.25 and 6.25, and continues beyond the grid along x.
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&grid); i++)
        volume->hu[i] = ctc_round_hu(CTC_WALL_HU + 200 * (fabsf(ctc_grid_get_point_at_index(&grid, i).z) - 6.25f));
    volume->missing[7] = true;
    const CtcRayBundle rays = {
        {}, 50, CTC_WALL_HU, 4, {{0, 0, 1}, {0.6f, 0, 0.8f}, {0, 0, -1}, {0.96f, 0, 0.28f}}, {0, 7, 0, 0}};
    float distances_mm[4];
    ctc_ray_bundle_cast(&rays, volume, distances_mm);
    EXPECT_NEAR(distances_mm[0], 6.25, 0.01);
    EXPECT_NEAR(distances_mm[1], 6.25 / 0.8, 0.01);
    EXPECT_EQ(distances_mm[2], 50);
    EXPECT_EQ(distances_mm[3], 50);
}

TEST_F(SeriesFiles, BatchedNormalsEqualThoseOfSinglePoints)
{
    const CtcVolume *volume = lumen->cleansed;
    std::vector<CtcVec3> points_mm, positions;
    for (int i = 0; i < 100; i++) {
        points_mm.push_back(ctc_vec3_add_scaled(finding.center_mm, ctc_get_fibonacci_direction(i, 100), 5));
        positions.push_back(ctc_grid_locate_point(&volume->grid, points_mm.back()));
    }
    std::vector<CtcVec3> normals(positions.size());
    ctc_compute_wall_normals(volume, positions.data(), positions.size(), 1, normals.data());
    for (size_t i = 0; i < normals.size(); i++)
        EXPECT_LT(ctc_vec3_get_distance(normals[i], ctc_volume_compute_wall_normal(volume, points_mm[i])), 0.001) << i;
}

TEST_F(SeriesFiles, MissingDirectoryIsAnErrorThatNamesTheFile)
{
    g_autoptr(GError) error = nullptr;
    ASSERT_FALSE(ctc_write_finding_files((directory / "absent").c_str(), "C", &finding, phantom->ct, wall, &error));
    EXPECT_NE(std::string(error->message).find("C-ct.png"), std::string::npos);
}

} // namespace
