// UnitTests/Dicom checks that each encoding gives the same voxels. These tests check the findings of whole series.
#include <filesystem>
#include <set>

#include "UnitTests/Analysis/analysis_fixture.h"

static void expect_baseline_findings(const JsonView &series, double tolerance_mm)
{
    ASSERT_EQ(series["Status"].get_text(), "Analyzed") << series["Reason"].get_text();
    for (const CtcPhantomPolyp &polyp : copy_elements<CtcPhantomPolyp>(get_phantom().polyps)) {
        JsonView baseline = find_nearest_candidate(get_baseline_series(), polyp.center_mm),
                 actual = find_nearest_candidate(series, polyp.center_mm);
        EXPECT_LT(ctc_vec3_get_distance(actual["Center"].get_point(), polyp.center_mm), 3) << polyp.number;
        EXPECT_LE(ctc_vec3_get_distance(actual["Center"].get_point(), baseline["Center"].get_point()), tolerance_mm)
            << polyp.number;
        for (const char *size : {"DiameterMm", "HeightMm"})
            EXPECT_NEAR(actual[size].get_number(), baseline[size].get_number(), tolerance_mm) << size << polyp.number;
        if (tolerance_mm == 0) {
            EXPECT_EQ(actual["Score"].get_text(), baseline["Score"].get_text());
        }
    }
}

static float sample_phantom_hu(CtcVec3 point_mm)
{
    return ctc_volume_sample(get_phantom().ct, point_mm);
}

TEST_F(Analysis, OrientationCompressionAndThreadsChangeNothingAndFluidLevelsOverrideAWrongPosition)
{
    CtcSeriesOptions options = {};
    options.position = CTC_POSITION_RIGHT_DECUBITUS;
    options.feet_first = true;
    write_series(*get_phantom().ct, directory.path, options, [](CtcDataSet *image, int slice) {
        ctc_dataset_set_number(image, CTC_TAG_INSTANCE_NUMBER, slice * 37 % 101);
    });
    convert_file({"dcmcjpls"}, directory / "0040.dcm");
    convert_file({"dcmconv", "+tb"}, directory / "0041.dcm");
    JsonView series = run_analysis({"--threads", "3"})["Series"][0];
    expect_baseline_findings(series, 0);
    EXPECT_EQ(series["PixelChecksum"].get_text(), get_baseline_series()["PixelChecksum"].get_text());
    EXPECT_EQ(series["Colon"].get_text(), get_baseline_series()["Colon"].get_text());
    EXPECT_EQ(series["Position"].get_text(), "Supine");
    EXPECT_EQ(get_baseline_series()["Position"].get_text(), "Supine") << "where Patient Position is absent";
}

// Writes the phantom in `position` as the scanner would if the operator had entered the supine position.
static void write_as_supine(CtcPosition position, const std::string &directory)
{
    // The spine of the small phantom is too short for the position check.
    CtcPhantomOptions phantom_options = {};
    phantom_options.pixel_mm = phantom_options.step_mm = 2;
    Phantom phantom = make_phantom(phantom_options, position);
    const CtcGrid *grid = &phantom->ct->grid;
    CtcVec3 gravity = ctc_position_get_gravity(position), lateral = {gravity.y, -gravity.x, 0};
    CtcVec3 middle = ctc_grid_get_point(grid, (grid->nx - 1) / 2.0f, (grid->ny - 1) / 2.0f, 0);
    Volume rotated = wrap_volume(ctc_volume_new(grid));
    for (size_t i = 0; i < ctc_grid_get_voxel_count(grid); i++) {
        CtcVec3 point_mm = ctc_vec3_subtract(ctc_grid_get_point_at_index(grid, i), middle);
        CtcVec3 source_mm = ctc_vec3_add_scaled(
            ctc_vec3_add_scaled(ctc_vec3_add(middle, {0, 0, point_mm.z}), lateral, point_mm.x), gravity, point_mm.y);
        rotated->hu[i] = phantom->ct->hu[ctc_grid_find_nearest_index(grid, source_mm)];
    }
    CtcSeriesOptions options = {};
    options.series_number = position;
    options.position = CTC_POSITION_SUPINE;
    write_series(*rotated, directory, options);
}

TEST_F(Analysis, APositionEnteredWronglyAtTheScannerIsDetectedAndPreservesSegmentsAndMatches)
{
    write_as_supine(CTC_POSITION_PRONE, directory / "prone");
    write_as_supine(CTC_POSITION_LEFT_DECUBITUS, directory / "left");
    JsonView result = run_analysis(), prone = result["Series"][0], left = result["Series"][1];
    EXPECT_EQ(prone["Position"].get_text(), "Prone");
    EXPECT_EQ(left["Position"].get_text(), "LeftDecubitus");
    EXPECT_EQ(format_warning_codes(result) + format_warning_codes(prone) + format_warning_codes(left),
              "WrongPosition WrongPosition ");
    std::set<std::string> matched_segments;
    for (const JsonView &mark : prone["Candidates"].get_elements())
        for (const JsonView &match : left["Candidates"].get_elements())
            if (match["Id"].get_text() == mark["Match"].get_text() &&
                match["Segment"].get_text() == mark["Segment"].get_text())
                matched_segments.insert(mark["Segment"].get_text());
    for (const char *segment : {"Descending", "Ascending"})
        EXPECT_EQ(matched_segments.count(segment), 1U) << segment;
}

// Resampling blurs the phantom a second time, so the findings are compared with a tolerance.
TEST_F(Analysis, ATiltedGantryWithNonSquarePixelsGivesTheSameFindings)
{
    const CtcGrid &grid = get_phantom().ct->grid;
    Planes planes = {grid.nx,
                     2 * grid.ny,
                     grid.spacing_mm.x,
                     grid.spacing_mm.y / 2,
                     {},
                     {1, 0, 0},
                     ctc_vec3_normalize({0, 1, -0.1f})};
    for (int z = 0; z < 2 * grid.nz + 20; z++)
        planes.origins_mm.push_back(ctc_grid_get_point(&grid, 0, 0, z / 2.0f));
    write_planes(planes, sample_phantom_hu, directory.path);
    JsonView series = run_analysis()["Series"][0];
    EXPECT_EQ(series["Geometry"]["Resampled"].get_text(), "true");
    expect_baseline_findings(series, 1);
}

TEST_F(Analysis, NonUniformSliceSpacingsGiveTheSameFindings)
{
    const CtcGrid &grid = get_phantom().ct->grid;
    Planes planes = {grid.nx, grid.ny, grid.spacing_mm.x, grid.spacing_mm.y, {}};
    for (int half_step = 0; half_step < 2 * grid.nz - 1; half_step += half_step < 80 ? 1 : 2)
        planes.origins_mm.push_back(ctc_grid_get_point(&grid, 0, 0, half_step / 2.0f));
    write_planes(planes, sample_phantom_hu, directory.path);
    JsonView series = run_analysis()["Series"][0];
    EXPECT_EQ(format_warning_codes(series), "");
    expect_baseline_findings(series, 0.5);
}

TEST_F(Analysis, MissingSlicesAreReportedAndTheRestIsAnalyzed)
{
    add_series(1, CTC_POSITION_SUPINE);
    for (const char *name : {"1/0020.dcm", "1/0021.dcm"})
        std::filesystem::remove(directory / name);
    JsonView series = run_analysis()["Series"][0];
    EXPECT_EQ(series["Warnings"][0]["Code"].get_text(), "MissingSlices");
    EXPECT_NEAR(series["Geometry"]["Gaps"][0][0].get_number(), ctc_grid_get_point(&get_phantom().ct->grid, 0, 0, 18).z,
                0.01);
    EXPECT_NEAR(series["Geometry"]["Gaps"][0][1].get_number(), ctc_grid_get_point(&get_phantom().ct->grid, 0, 0, 21).z,
                0.01);
    EXPECT_FALSE(get_marks(series).empty());
}

TEST_F(Analysis, OnlyALesionThatReachesMissingSlicesIsCutOff)
{
    add_series(1, CTC_POSITION_SUPINE);
    auto polyps = copy_elements<CtcPhantomPolyp>(get_phantom().polyps);
    CtcVec3 truncated_mm = polyps[0].center_mm, intact_mm = polyps[1].center_mm;
    // Removes the slice through the inferior side of the first polyp; the second polyp is 10 mm superior to it.
    float z = ctc_grid_locate_point(&get_phantom().ct->grid, ctc_vec3_add(truncated_mm, {0, 0, -5})).z;
    g_autofree char *file = g_strdup_printf("1/%04ld.dcm", std::lround(z) + 1);
    std::filesystem::remove(directory / file);
    JsonView series = run_analysis()["Series"][0];
    EXPECT_EQ(find_nearest_candidate(series, truncated_mm)["CutOff"].get_text(), "true");
    EXPECT_EQ(find_nearest_candidate(series, intact_mm)["CutOff"].get_text(), "false");
    EXPECT_EQ(find_nearest_candidate(get_baseline_series(), truncated_mm)["CutOff"].get_text(), "false");
}

TEST_F(Analysis, SlicesOverThreeMillimetersWarnAndOverFiveFailUnlessForced)
{
    for (int thickness : {5, 6})
        add_series(thickness, CTC_POSITION_SUPINE,
                   [=](CtcDataSet *image, int) { ctc_dataset_set_number(image, CTC_TAG_SLICE_THICKNESS, thickness); });
    JsonView series = run_analysis({}, 1)["Series"];
    EXPECT_EQ(format_warning_codes(series[0]), "ThickSlices ");
    EXPECT_EQ(series[1]["Status"].get_text(), "Failed");
    EXPECT_CONTAINS(series[1]["Reason"].get_text(), "too thick: 6 mm");
    std::filesystem::remove_all(directory / "5");
    EXPECT_EQ(format_warning_codes(run_analysis({"--force"})["Series"][0]), "ThickSlices ");
}

TEST_F(Analysis, ADamagedFileFailsOnlyItsOwnSeries)
{
    for (int number : {1, 2, 3})
        add_series(number, CTC_POSITION_SUPINE);
    // GDCM 3.0 aborts on pixel data with an invalid value representation.
    convert_file({"dcmcrle"}, directory / "1/0030.dcm");
    std::string bytes = read_file(directory / "1/0030.dcm");
    bytes.at(bytes.find(std::string("\xE0\x7F\x10\0OB", 6)) + 4) = '\x9C';
    write_file(directory / "1/0030.dcm", bytes);
    std::filesystem::resize_file(directory / "2/0050.dcm", 20000);

    TemporaryDirectory output;
    JsonView series = run_analysis({"--output", output.path}, 1)["Series"];
    EXPECT_EQ(series[0]["Status"].get_text(), "Failed");
    EXPECT_CONTAINS(series[0]["Reason"].get_text(), "1/0030.dcm is ");
    EXPECT_CONTAINS(series[1]["Reason"].get_text(), "2/0050.dcm is truncated");
    expect_baseline_findings(series[2], 0);
    EXPECT_CONTAINS(run_program({"dsrdump", output / "1.2.3.dcm"}).out, "Partially Succeeded");
}
