// Series whose grouping or pixel values could silently lose a colonography or its marks.
#include <algorithm>
#include <array>
#include <filesystem>

#include "Engine/Dicom/catalog.h"
#include "Engine/Dicom/uid.h"
#include "UnitTests/Analysis/analysis_fixture.h"

namespace
{

class InputDefects : public Analysis
{
  protected:
    void write_phantom(const DataSetEditor &edit_dataset)
    {
        add_series(1, CTC_POSITION_SUPINE, edit_dataset);
    }

    // Writes the phantom with the attenuation `map_hu(hu, slice)`.
    void write_mapped_phantom(const std::function<int(int, int)> &map_hu, const DataSetEditor &edit_dataset = {})
    {
        write_phantom([&](CtcDataSet *image, int slice) {
            std::vector<int16_t> stored = get_voxels(*ct, slice);
            for (int16_t &value : stored)
                value = static_cast<int16_t>(std::max(map_hu(value, slice) - CTC_MIN_HU, 0));
            set_pixels(image, stored);
            if (edit_dataset)
                edit_dataset(image, slice);
        });
    }

    // Adds the slices `from` to `to` (exclusive) of a second acquisition that is displaced by `shift_mm` along y and by
    // `step_count` steps along z. It has the UID and the numbers of the first.
    void write_interleaved(float shift_mm, int from, int to, float step_count = 0.5f)
    {
        CtcSeriesOptions options = {};
        options.series_uid = "1.2.3.4";
        write_series(*ct, directory / "first", options);
        Volume second = wrap_volume(ctc_volume_crop(ct, {{0, 0, from}, {grid.nx, grid.ny, to}}));
        second->grid.origin_mm.y += shift_mm;
        second->grid.origin_mm.z += grid.spacing_mm.z * step_count;
        write_series(*second, directory / "second", options, [=](CtcDataSet *image, int slice) {
            ctc_dataset_set_text(image, CTC_TAG_SOP_INSTANCE_UID, ctc_uid_new_from_name("second %d", slice).text);
            ctc_dataset_set_number(image, CTC_TAG_INSTANCE_NUMBER, from + slice + 1);
        });
    }

    // Returns the stacks of the only study, without analyzing them.
    std::vector<CtcStack *> scan_stacks()
    {
        catalog.reset(ctc_catalog_scan(std::array<const char *, 2>{directory.path.c_str()}.data(), nullptr));
        const GPtrArray *stacks = static_cast<const CtcStudy *>(catalog->studies->pdata[0])->stacks;
        auto **elements = reinterpret_cast<CtcStack **>(stacks->pdata);
        return {elements, elements + stacks->len};
    }

    JsonView analyze_only_series(int expected_status = 0)
    {
        JsonView series = run_analysis({}, expected_status)["Series"];
        EXPECT_EQ(series.get_elements().size(), 1U);
        return series[0];
    }

    // Returns the status from the sample that the plugin takes: 16 evenly spaced files.
    std::string probe_sample()
    {
        std::vector<std::string> command = {CTC_CAD, "probe"};
        for (int i = 0; i < 16; i++) {
            g_autofree char *name = g_strdup_printf("1/%04d.dcm", (2 * i + 1) * grid.nz / 32 + 1);
            command.push_back(directory / name);
        }
        return JsonView::parse_text(run_program(command).out)["Status"].get_text();
    }

    const CtcVolume *ct = get_phantom().ct;
    const CtcGrid &grid = ct->grid;
    std::unique_ptr<CtcCatalog, decltype(&ctc_catalog_free)> catalog{nullptr, ctc_catalog_free};
};

// Expects a mark on each polyp of the phantom, displaced by `offset_mm`.
void expect_all_polyps_marked(const JsonView &series, CtcVec3 offset_mm = {})
{
    ASSERT_EQ(series["Status"].get_text(), "Analyzed") << series["Reason"].get_text();
    for (const CtcPhantomPolyp &polyp : copy_elements<CtcPhantomPolyp>(get_phantom().polyps)) {
        CtcVec3 center_mm = ctc_vec3_add(polyp.center_mm, offset_mm);
        JsonView nearest = find_nearest_candidate(series, center_mm);
        EXPECT_LT(ctc_vec3_get_distance(nearest["Center"].get_point(), center_mm), 3) << polyp.number;
        EXPECT_EQ(nearest["Marked"].get_text(), "true") << polyp.number;
    }
}

void expect_baseline_volume(const JsonView &series, const std::string &warning_codes = "")
{
    EXPECT_EQ(series["PixelChecksum"].get_text(), get_baseline_series()["PixelChecksum"].get_text());
    EXPECT_EQ(format_warning_codes(series), warning_codes);
    expect_all_polyps_marked(series);
}

int compute_iodine_value(int hu, int)
{
    return hu < -500 ? hu : std::max(hu - 50, 0);
}

} // namespace

TEST_F(InputDefects, NoiseInTheOrientationLosesNoSlice)
{
    for (double max_error : {0.0003, 0.002}) {
        write_phantom([=](CtcDataSet *image, int slice) {
            g_autoptr(GRand) random = g_rand_new_with_seed(slice);
            std::vector<double> cosines = {1, 0, 0, 0, 1, 0};
            for (double &cosine : cosines)
                cosine += g_rand_double_range(random, -max_error, max_error);
            set_numbers(image, CTC_TAG_IMAGE_ORIENTATION_PATIENT, cosines);
        });
        expect_baseline_volume(analyze_only_series());
    }
}

TEST_F(InputDefects, InterleavedAcquisitionsWithEqualAttributesAreTwoScansWithAllMarks)
{
    write_interleaved(9, 0, grid.nz);
    JsonView series = run_analysis()["Series"];
    ASSERT_EQ(series.get_elements().size(), 2U);
    expect_baseline_volume(series[0]);
    expect_all_polyps_marked(series[1], {0, 9, grid.spacing_mm.z / 2});
}

TEST_F(InputDefects, EachOfTwoAcquisitionsWithEqualAttributesGetsExactlyItsSlices)
{
    for (auto [shift_mm, step_count] : {std::pair{9.0f, 0.0f}, {1.5f, 0.5f}, {0.0f, 4.5f}}) {
        write_interleaved(shift_mm, 0, grid.nz, step_count);
        // An equal fingerprint would identify the second acquisition as a copy.
        for (int slice = 1; step_count == 0 && slice <= grid.nz; slice++) {
            g_autofree char *name = g_strdup_printf("second/%04d.dcm", slice);
            std::string bytes = read_file(directory / name);
            std::transform(bytes.end() - 2L * grid.nx * grid.ny, bytes.end(), bytes.end() - 2L * grid.nx * grid.ny,
                           [index = 0](char byte) mutable { return static_cast<char>(byte ^ (++index % 2)); });
            write_file(directory / name, bytes);
        }
        const std::vector<CtcStack *> stacks = scan_stacks();
        ASSERT_EQ(stacks.size(), 2U) << step_count;
        for (const CtcStack *stack : stacks) {
            std::set<std::filesystem::path> sources;
            for (const CtcSlice &slice : copy_elements<CtcSlice>(stack->slices))
                sources.insert(std::filesystem::path(slice.path).parent_path());
            EXPECT_EQ(sources.size(), 1U) << step_count;
            EXPECT_EQ(stack->slices->len, static_cast<guint>(grid.nz)) << step_count;
        }
    }
}

TEST_F(InputDefects, AChangeOfTheFrameOfReferenceSplitsAScanOnlyIfTheAnatomyIsDiscontinuous)
{
    const int split = grid.nz / 2;
    for (auto [uid, is_mirrored] : {std::pair{"", false}, {"1.9", false}, {"1.9", true}}) {
        write_phantom([&](CtcDataSet *image, int slice) {
            if (slice < split)
                return;
            ctc_dataset_set_text(image, CTC_TAG_FRAME_OF_REFERENCE_UID, uid);
            std::vector<int16_t> stored = get_voxels(*ct, slice);
            for (int16_t &value : stored)
                value = static_cast<int16_t>(value - CTC_MIN_HU);
            if (is_mirrored)
                std::ranges::reverse(stored);
            set_pixels(image, stored);
        });
        EXPECT_EQ(scan_stacks().size(), is_mirrored ? 2U : 1U) << uid;
    }
}

TEST_F(InputDefects, AScanWithOnePositionForAllImagesFailsAndBolusTrackingIsSkipped)
{
    const DataSetEditor set_position = [](CtcDataSet *image, int) {
        set_numbers(image, CTC_TAG_IMAGE_POSITION_PATIENT, {0, 0, 0});
    };
    write_phantom(set_position);
    EXPECT_EQ(probe_sample(), "Queued");
    EXPECT_CONTAINS(analyze_only_series(1)["Reason"].get_text(), "puts all of them at z = 0.0 mm");

    // One of five adjacent slices, as in breathing, with a rising attenuation.
    write_phantom([&](CtcDataSet *image, int slice) {
        std::vector<int16_t> stored = get_voxels(*ct, grid.nz / 2 + slice % 5);
        for (int16_t &value : stored)
            value = static_cast<int16_t>(value - CTC_MIN_HU + (value > 0 ? slice : 0));
        set_pixels(image, stored);
        set_position(image, slice);
    });
    EXPECT_EQ(analyze_only_series()["Status"].get_text(), "Skipped");
}

TEST_F(InputDefects, AScanWithASeriesUidForEachImageFailsAndSpotImagesAreSkipped)
{
    for (int location_count : {grid.nz, 10}) {
        write_phantom([&](CtcDataSet *image, int slice) {
            ctc_dataset_set_text(image, CTC_TAG_SERIES_INSTANCE_UID, ctc_uid_new_from_name("%d", slice).text);
            set_numbers(image, CTC_TAG_IMAGE_POSITION_PATIENT, {0, 0, slice % location_count * 2.0});
        });
        std::string failures;
        for (const CtcStack *stack : scan_stacks())
            failures += g_error_matches(stack->error, CTC_ERROR, CTC_ERROR_FAILED) ? stack->error->message : "";
        EXPECT_EQ(failures, location_count == 10 ? ""
                                                 : "92 axial slices are scattered over 92 series. Give all images of a "
                                                   "scan the same Series Instance UID (0020,000E).");
    }
}

TEST_F(InputDefects, AcquisitionsThatInterleaveOverAShortRangeFailTheSeries)
{
    write_interleaved(9, 5, 17);
    EXPECT_CONTAINS(analyze_only_series(1)["Reason"].get_text(), "mixes several acquisitions");
}

TEST_F(InputDefects, NumberingThatAlternatesBetweenSlicesDoesNotSplitAScan)
{
    write_phantom([](CtcDataSet *image, int slice) {
        int instance_number = slice % 3 * 100 + slice / 3;
        ctc_dataset_set_number(image, CTC_TAG_INSTANCE_NUMBER, instance_number);
    });
    expect_baseline_volume(analyze_only_series());
    write_phantom(
        [](CtcDataSet *image, int slice) { ctc_dataset_set_number(image, CTC_TAG_ACQUISITION_NUMBER, slice % 2); });
    expect_baseline_volume(analyze_only_series());
}

TEST_F(InputDefects, AChangeOfTheFieldOfViewDoesNotSplitAScan)
{
    // The upper part has a margin of 10 pixels, and overlaps the lower part by 10 slices.
    const int margin = 10, overlap = 10, split = grid.nz / 2;
    CtcGrid wide = {grid.nx + 2 * margin, grid.ny + 2 * margin, grid.nz - split + overlap,
                    ctc_grid_get_point(&grid, -margin, -margin, split - overlap), grid.spacing_mm};
    CtcSeriesOptions options = {};
    options.series_uid = "1.2.3.4";
    write_series(*wrap_volume(ctc_volume_crop(ct, {{0, 0, 0}, {grid.nx, grid.ny, split}})), directory / "lower",
                 options);
    write_series(*wrap_volume(ctc_volume_resample(ct, &wide)), directory / "upper", options,
                 [](CtcDataSet *image, int slice) {
                     ctc_dataset_set_text(image, CTC_TAG_SOP_INSTANCE_UID, ctc_uid_new_from_name("%d", slice).text);
                     ctc_dataset_set_number(image, CTC_TAG_INSTANCE_NUMBER, 101 + slice);
                 });
    JsonView series = analyze_only_series();
    expect_all_polyps_marked(series);
    EXPECT_EQ(series["SliceCount"].get_number(), grid.nz);
    EXPECT_EQ(format_warning_codes(series), "OmittedImages ");
    EXPECT_CONTAINS(series["Warnings"][0]["Message"].get_text(), "another image: images 101-110.");
}

TEST_F(InputDefects, ADefectiveSliceIsNamedAndBecomesAGap)
{
    const int defective = grid.nz * 61 / 100;
    const std::pair<std::function<int(int)>, std::string> cases[] = {
        {[](int) { return CTC_MIN_HU; }, "Blank"},
        {[](int) { return 0; }, "Blank"},
        {[](int hu) { return hu + 1024; }, "Implausible Hounsfield values"},
        {[](int hu) { return hu < -500 ? 40 : hu; }, "Unlike the adjacent slices"},
    };
    for (const auto &[map_hu, cause] : cases) {
        write_mapped_phantom([&](int hu, int slice) { return slice == defective ? map_hu(hu) : hu; });
        JsonView series = analyze_only_series();
        ASSERT_EQ(format_warning_codes(series), "MissingSlices OmittedImages ") << cause;
        EXPECT_CONTAINS(series["Warnings"][1]["Message"].get_text(),
                        cause + ": image " + std::to_string(defective + 1));
        EXPECT_NEAR(series["Geometry"]["Gaps"][0][0].get_number(), ctc_grid_get_point(&grid, 0, 0, defective - 1).z,
                    0.01);
        EXPECT_FALSE(get_marks(series).empty());
    }
}

TEST_F(InputDefects, BlankSlicesThatHideTheColonFailTheSeriesAndPassTheProbe)
{
    for (int blank_count : {grid.nz * 45 / 100, grid.nz}) {
        int first = (grid.nz - blank_count) / 2;
        write_mapped_phantom(
            [=](int hu, int slice) { return slice >= first && slice < first + blank_count ? -1024 : hu; });
        EXPECT_EQ(probe_sample(), "Queued");
        EXPECT_CONTAINS(analyze_only_series(1)["Reason"].get_text(),
                        blank_count == grid.nz ? "blank" : "Blank: images");
    }
}

TEST_F(InputDefects, AWrongRescalingFailsTheSeriesAndPassesTheProbe)
{
    const struct {
        CtcTag tag;
        const char *value;
        std::string expected_attribute;
    } cases[] = {
        {CTC_TAG_RESCALE_INTERCEPT, "0", "Rescale Intercept (0028,1052) "},
        {CTC_TAG_RESCALE_INTERCEPT, "-850", "Rescale Intercept (0028,1052) "},
        {CTC_TAG_RESCALE_INTERCEPT, "-2048", "Rescale Intercept (0028,1052) "},
        {CTC_TAG_RESCALE_SLOPE, "2", "Rescale Slope (0028,1053) "},
        {CTC_TAG_RESCALE_SLOPE, "0.5", "Rescale Slope (0028,1053) "},
    };
    for (const auto &test_case : cases) {
        write_phantom([&](CtcDataSet *image, int) { ctc_dataset_set_text(image, test_case.tag, test_case.value); });
        EXPECT_EQ(probe_sample(), "Queued") << test_case.value;
        std::string reason = analyze_only_series(1)["Reason"].get_text();
        EXPECT_CONTAINS(reason, "implausible");
        EXPECT_CONTAINS(reason, test_case.expected_attribute + test_case.value);
    }
    write_mapped_phantom([](int hu, int) { return std::clamp(hu, -160, 240); });
    EXPECT_CONTAINS(analyze_only_series(1)["Reason"].get_text(), "does not have the value of air");
}

TEST_F(InputDefects, AMaterialMapIsSkippedWithTheAttributeThatShowsIt)
{
    const std::pair<CtcTag, std::string> cases[] = {{CTC_TAG_IMAGE_TYPE, R"(DERIVED\PRIMARY\AXIAL\MAT_SPECIFIC)"},
                                                    {CTC_TAG_RESCALE_TYPE, "MGML"},
                                                    {CTC_TAG_RESCALE_TYPE, "US"}};
    for (const auto &[tag, value] : cases) {
        write_mapped_phantom(compute_iodine_value,
                             [&](CtcDataSet *image, int) { ctc_dataset_set_text(image, tag, value.c_str()); });
        JsonView series = analyze_only_series();
        EXPECT_EQ(series["Status"].get_text(), "Skipped");
        EXPECT_CONTAINS(series["Reason"].get_text(), "not in Hounsfield units");
        EXPECT_CONTAINS(series["Reason"].get_text(), '"' + value + '"');
    }
}

TEST_F(InputDefects, LossyCompressionAndUnspecifiedUnitsAreWarningsOfAnAnalyzedSeries)
{
    write_phantom([](CtcDataSet *image, int) {
        ctc_dataset_set_text(image, CTC_TAG_LOSSY_IMAGE_COMPRESSION, "01");
        ctc_dataset_set_text(image, CTC_TAG_LOSSY_IMAGE_COMPRESSION_RATIO, "12");
        ctc_dataset_set_text(image, CTC_TAG_RESCALE_TYPE, "US");
    });
    JsonView series = analyze_only_series();
    expect_baseline_volume(series, "LossyCompression UnspecifiedUnits ");
    EXPECT_CONTAINS(series["Warnings"][0]["Message"].get_text(), "12:1");
}
