// A stack as a source of slices, and the resampling of such a source.
#include <algorithm>
#include <atomic>
#include <filesystem>
#include <omp.h>

#include "Engine/Dicom/stack_source.h"
#include "UnitTests/Dicom/reader_fixture.h"

namespace
{

// Returns planes 1 mm apart, with gaps of 3 and of 4 slices.
Planes make_planes_with_gaps(CtcVec3 row_direction, CtcVec3 column_direction)
{
    Planes planes = {21, 13, 0.8f, 0.7f, {}, row_direction, column_direction};
    for (int z = 0; z < 40; z++)
        if ((z < 10 || z >= 13) && (z < 24 || z >= 28))
            planes.origins_mm.push_back({0, 0, static_cast<float>(z)});
    return planes;
}

std::vector<int16_t> read_source_slice(const CtcSliceSource *source, int z)
{
    std::vector<int16_t> buffer(static_cast<size_t>(source->grid.nx) * source->grid.ny);
    const int16_t *hu = source->read_slice(source->context, z, buffer.data());
    return {hu, hu + buffer.size()};
}

struct VisitLog {
    const CtcVolume *volume;
    std::vector<std::atomic<int>> counts;
};

void log_visit(void *context, int first_z, int count, const int16_t *const *slices)
{
    auto *log = static_cast<VisitLog *>(context);
    for (int i = 0; i < count; i++) {
        std::vector<int16_t> expected = get_voxels(*log->volume, first_z + i);
        EXPECT_TRUE(std::equal(expected.begin(), expected.end(), slices[i])) << first_z + i;
        log->counts[first_z + i]++;
    }
}

} // namespace

TEST_F(DicomReader, ASourceHasTheSlicesOfTheVolumeInAnyOrientation)
{
    const CtcVec3 directions[][2] = {{{1, 0, 0}, {0, 1, 0}},
                                     {{-1, 0, 0}, {0, -1, 0}},
                                     {{0, 1, 0}, {-1, 0, 0}},
                                     {{1, 0, 0}, ctc_vec3_normalize({0, 1, 0.05f})}};
    for (const auto &[row_direction, column_direction] : directions) {
        write_planes(make_planes_with_gaps(row_direction, column_direction), compute_ramp_hu, directory.path);
        Volume volume = read_volume();
        g_autoptr(CtcStackSource) source = ctc_stack_source_new(scan_stacks()[0], nullptr, nullptr);
        ASSERT_NE(source, nullptr);
        const CtcSliceSource *slices = ctc_stack_source_get_slices(source);
        for (int z = 0; z < volume->grid.nz; z++) {
            EXPECT_EQ(slices->missing[z], volume->missing[z]) << z;
            EXPECT_EQ(read_source_slice(slices, z), get_voxels(*volume, z)) << z;
        }
    }
}

TEST_F(DicomReader, ResamplingASourceVisitsEachSliceOnceWithAnyThreadCount)
{
    write_planes(make_planes_with_gaps({1, 0, 0}, {0, 1, 0}), compute_ramp_hu, directory.path);
    Volume volume = read_volume();
    g_autoptr(CtcStackSource) source = ctc_stack_source_new(scan_stacks()[0], nullptr, nullptr);
    const int default_thread_count = omp_get_max_threads();
    for (float spacing_mm : {0.5f, 1.0f, 3.0f}) {
        CtcGrid grid = ctc_grid_change_spacing(&volume->grid, {spacing_mm, spacing_mm, spacing_mm});
        Volume expected = wrap_volume(ctc_volume_resample(volume.get(), &grid));
        for (int thread_count : {1, 5}) {
            VisitLog log = {volume.get(), std::vector<std::atomic<int>>(volume->grid.nz)};
            const CtcSliceVisitor visitor = {log_visit, &log};
            omp_set_num_threads(thread_count);
            Volume actual =
                wrap_volume(ctc_slice_source_resample(ctc_stack_source_get_slices(source), &grid, &visitor));
            omp_set_num_threads(default_thread_count);
            EXPECT_EQ(get_voxels(*actual), get_voxels(*expected));
            EXPECT_EQ(std::count(log.counts.begin(), log.counts.end(), 1), volume->grid.nz);
        }
    }
}

TEST_F(DicomReader, ASourceReportsAFileThatIsRemovedWhileItIsOpen)
{
    write_series(*reference, directory.path);
    g_autoptr(CtcStackSource) source = ctc_stack_source_new(scan_stacks()[0], nullptr, nullptr);
    read_source_slice(ctc_stack_source_get_slices(source), 4);
    EXPECT_TRUE(ctc_stack_source_check(source, nullptr));
    std::filesystem::remove(directory / "0005.dcm");
    read_source_slice(ctc_stack_source_get_slices(source), 4);
    g_autoptr(GError) error = nullptr;
    ASSERT_FALSE(ctc_stack_source_check(source, &error));
    EXPECT_CONTAINS(error->message, "0005.dcm can no longer be read");
}
