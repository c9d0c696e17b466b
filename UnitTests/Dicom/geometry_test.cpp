#include <algorithm>
#include <filesystem>

#include "UnitTests/Dicom/reader_fixture.h"

// Returns the slices of GRID, stored with `row_direction` and `column_direction`.
static Planes make_oriented_planes(CtcVec3 row_direction, CtcVec3 column_direction)
{
    bool is_transposed = row_direction.x == 0;
    Planes planes = {is_transposed ? GRID.ny : GRID.nx,
                     is_transposed ? GRID.nx : GRID.ny,
                     is_transposed ? GRID.spacing_mm.y : GRID.spacing_mm.x,
                     is_transposed ? GRID.spacing_mm.x : GRID.spacing_mm.y,
                     {},
                     row_direction,
                     column_direction};
    for (int z = 0; z < GRID.nz; z++)
        planes.origins_mm.push_back(ctc_grid_get_point(&GRID,
                                                       row_direction.x + column_direction.x < 0 ? GRID.nx - 1 : 0,
                                                       row_direction.y + column_direction.y < 0 ? GRID.ny - 1 : 0, z));
    return planes;
}

static Planes make_planes(const std::vector<float> &locations_mm, CtcVec3 row_direction = {1, 0, 0},
                          CtcVec3 column_direction = {0, 1, 0})
{
    Planes planes = {24, 24, 1, 1, {}, row_direction, column_direction};
    for (float z : locations_mm)
        planes.origins_mm.push_back(
            ctc_vec3_add_scaled(ctc_vec3_add_scaled({0, 0, z}, row_direction, -12), column_direction, -12));
    return planes;
}

static std::vector<float> make_locations(float from_mm, float step_mm, int count, std::vector<float> locations = {})
{
    for (int i = 0; i < count; i++)
        locations.push_back(from_mm + i * step_mm);
    std::sort(locations.begin(), locations.end());
    return locations;
}

// Returns the maximum error within 7 mm of the origin, which all test stacks cover. Two roundings allow 1 HU.
static float compute_max_error_hu(const CtcVolume &volume)
{
    float max_error = -INFINITY;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&volume.grid); i++)
        if (CtcVec3 point_mm = ctc_grid_get_point_at_index(&volume.grid, i); ctc_vec3_get_length(point_mm) < 7)
            max_error = std::max(max_error, std::abs(volume.hu[i] - compute_ramp_hu(point_mm)));
    return std::abs(max_error);
}

static std::vector<int> find_missing_slices(const CtcVolume &volume)
{
    std::vector<int> found;
    for (int z = 0; z < volume.grid.nz; z++)
        if (volume.missing[z])
            found.push_back(z);
    return found;
}

TEST_F(DicomReader, AllEightAxialOrientationsGiveTheSameVolumeAndLocateAPointInItsPixel)
{
    const HuFunction get_voxel_hu = [&](CtcVec3 point_mm) {
        return reference->hu[ctc_grid_find_nearest_index(&GRID, point_mm)];
    };
    for (int orientation = 0; orientation < 8; orientation++) {
        SCOPED_TRACE(orientation);
        CtcVec3 x = {orientation & 1 ? -1.0f : 1.0f, 0, 0}, y = {0, orientation & 2 ? -1.0f : 1.0f, 0};
        Planes planes = orientation & 4 ? make_oriented_planes(y, x) : make_oriented_planes(x, y);
        write_planes(planes, get_voxel_hu, directory.path);
        expect_reference_volume(read_volume());

        CtcVec3 point = ctc_vec3_add_scaled(
            ctc_vec3_add_scaled(planes.origins_mm[4], planes.row_direction, 5 * planes.column_spacing_mm),
            planes.column_direction, 9 * planes.row_spacing_mm);
        CtcImagePoint found = ctc_stack_locate_point(scan_stacks()[0], ctc_vec3_add(point, {0, 0, -0.7f}));
        EXPECT_EQ(found.slice->instance_number, 5);
        EXPECT_NEAR(found.column, 5, 1e-3);
        EXPECT_NEAR(found.row, 9, 1e-3);
    }
}

TEST_F(DicomReader, AWrittenSeriesReadsBackInEveryPositionWithTheTableAtTheBottom)
{
    for (CtcPosition position :
         {CTC_POSITION_SUPINE, CTC_POSITION_PRONE, CTC_POSITION_LEFT_DECUBITUS, CTC_POSITION_RIGHT_DECUBITUS})
        for (bool feet_first : {false, true}) {
            CtcSeriesOptions options = {};
            options.position = position;
            options.feet_first = feet_first;
            write_series(*reference, directory.path, options);
            expect_reference_volume(read_volume());
            const CtcSlice *slice = ctc_stack_get_slice(scan_stacks()[0], 0);
            EXPECT_EQ(slice->position, position);
            EXPECT_EQ(ctc_position_infer_from_gravity(slice->column_direction), position);
        }
}

TEST_F(DicomReader, GantryTiltIsCorrected)
{
    const float angle = 20 * G_PI / 180;
    write_planes(make_planes(make_locations(-12, 1.25f, 20), {1, 0, 0}, {0, cosf(angle), -sinf(angle)}),
                 compute_ramp_hu, directory.path);
    EXPECT_LE(compute_max_error_hu(*read_volume()), 1.01);
}

TEST_F(DicomReader, ObliqueSlicesAreResampled)
{
    CtcFrame frame = ctc_make_frame({0, 0, 0}, ctc_vec3_normalize({0.2f, -0.15f, 1}));
    Planes planes =
        make_planes(make_locations(-12, 1.25f, 20), ctc_vec3_normalize(ctc_vec3_add_scaled(frame.u, frame.v, 0.5f)),
                    ctc_vec3_normalize(ctc_vec3_add_scaled(frame.v, frame.u, -0.5f)));
    for (size_t i = 0; i < planes.origins_mm.size(); i++)
        planes.origins_mm[i] =
            ctc_vec3_add_scaled(planes.origins_mm[10], frame.normal, (static_cast<float>(i) - 10) * 1.25f);
    write_planes(planes, compute_ramp_hu, directory.path);
    EXPECT_LE(compute_max_error_hu(*read_volume()), 1.01);
}

TEST_F(DicomReader, UnevenStepsAreResampledWithoutGaps)
{
    for (const auto &uneven : {make_locations(0, 2, 10, make_locations(-10, 1, 10)),
                               make_locations(-9.3f, 2, 10, make_locations(-10, 2, 10))}) {
        write_planes(make_planes(uneven), compute_ramp_hu, directory.path);
        EXPECT_LE(compute_max_error_hu(*read_volume()), 1.01);
        EXPECT_EQ(scan_stacks()[0]->gaps->len, 0U);
    }
}

TEST_F(DicomReader, PositionsRoundedInTheHeadersDoNotCauseResampling)
{
    std::vector<float> rounded = make_locations(-12, 0.625f, 40);
    for (float &z : rounded)
        z = roundf(z * 10) / 10;
    write_planes(make_planes(rounded), compute_ramp_hu, directory.path);
    EXPECT_FALSE(scan_stacks()[0]->resampled);
    EXPECT_EQ(stacks[0]->grid.nz, 40);
}

TEST_F(DicomReader, AGapIsMarkedMissingAndReplicatesTheNearestSlice)
{
    write_series(*reference, directory.path);
    for (const char *name : {"0003.dcm", "0008.dcm", "0009.dcm"})
        std::filesystem::remove(directory / name);
    Volume volume = read_volume();
    EXPECT_EQ(find_missing_slices(*volume), (std::vector<int>{2, 7, 8}));
    EXPECT_EQ(get_voxels(*volume, 7), get_voxels(*reference, 6));
    EXPECT_EQ(get_voxels(*volume, 8), get_voxels(*reference, 9));
    EXPECT_EQ(get_voxels(*volume, 11), get_voxels(*reference, 11));
    ASSERT_EQ(scan_stacks()[0]->gaps->len, 2U);
    EXPECT_FLOAT_EQ(g_array_index(stacks[0]->gaps, CtcGap, 1).from_mm, -1);
    EXPECT_FLOAT_EQ(g_array_index(stacks[0]->gaps, CtcGap, 1).to_mm, 3.5);
}

TEST_F(DicomReader, IsolatedSlicesGiveGapsAndNotThickSlices)
{
    write_planes(make_planes(make_locations(10, 10, 8, make_locations(-20, 1, 21))), compute_ramp_hu, directory.path);
    EXPECT_EQ(scan_stacks()[0]->gaps->len, 8U);
    EXPECT_FLOAT_EQ(stacks[0]->max_step_mm, 1);
}

TEST_F(DicomReader, AGapInAResampledStackIsNotInterpolated)
{
    write_planes(make_planes(make_locations(3.6f, 1, 10, make_locations(-10, 1, 10))), compute_ramp_hu, directory.path);
    Volume volume = read_volume();
    EXPECT_EQ(find_missing_slices(*volume), (std::vector<int>{10, 11, 12, 13}));
    EXPECT_EQ(get_voxels(*volume, 10), get_voxels(*volume, 9));
}

TEST_F(DicomReader, ReadingAtPointsGivesTheirSlicesAndInAGapTheNearest)
{
    write_planes(make_planes(make_locations(4, 1, 10, make_locations(-10, 1, 10))), compute_ramp_hu, directory.path);
    Volume complete = read_volume();
    const CtcStack *stack = scan_stacks()[0];
    const CtcVec3 points[] = {{0, 0, -5.2f}, {3, 1, -4.9f}, {0, 0, 0}, {0, 0, 100}};
    Volume partial = wrap_volume(ctc_stack_read_at(stack, points, G_N_ELEMENTS(points), nullptr));
    ASSERT_TRUE(partial);
    EXPECT_EQ(get_voxels(*partial, 5), get_voxels(*complete, 5));
    EXPECT_EQ(get_voxels(*partial, 10), get_voxels(*complete, 9));
    EXPECT_EQ(get_voxels(*partial, 23), get_voxels(*complete, 23));
    EXPECT_EQ(find_missing_slices(*partial).size(), 21U);
}

TEST_F(DicomReader, ReadingNearAPointGivesTheSubvolumeAndOpensNoOtherFile)
{
    for (float tilt : {0.0f, 0.05f}) {
        write_planes(make_planes(make_locations(-12, 1, 25), {1, 0, 0}, ctc_vec3_normalize({0, 1, tilt})),
                     compute_ramp_hu, directory.path);
        Volume complete = read_volume();
        const CtcStack *stack = scan_stacks()[0];
        std::filesystem::remove(directory / "0001.dcm");
        Volume part =
            wrap_volume(ctc_stack_read_near(stack, ctc_grid_get_point(&complete->grid, 0, 0, 15), 2.5f, nullptr));
        ASSERT_TRUE(part);
        ASSERT_EQ(part->grid.nz, 5);
        for (int z = 0; z < 5; z++)
            EXPECT_EQ(get_voxels(*part, z), get_voxels(*complete, 13 + z));
        EXPECT_FALSE(wrap_volume(ctc_stack_read_near(stack, {0, 0, 100}, 2.5f, nullptr)));
    }
}
