#include <csignal>
#include <filesystem>

#include "Engine/Dicom/isolate.h"
#include "UnitTests/Dicom/reader_fixture.h"

TEST_P(DicomReaderBySyntax, ATruncatedFileFailsItsSeriesAndIsNamed)
{
    write_series(*wrap_volume(ctc_volume_crop(reference.get(), {{0, 0, 0}, {GRID.nx, GRID.ny, 3}})), directory.path);
    convert_file(GetParam().converter, directory / "0002.dcm");
    const std::string complete = read_file(directory / "0002.dcm");
    // Without the DICM prefix at byte 128, a file is recognized as DICOM only by its series UID.
    size_t first = complete.substr(128, 4) == "DICM" ? 133 : complete.size() / 3;
    for (size_t size = first; size < complete.size() - 8; size += complete.size() / 12) {
        write_file(directory / "0002.dcm", complete.substr(0, size));
        EXPECT_CONTAINS(get_read_error(), "0002.dcm is truncated") << size << " of " << complete.size();
    }
}

TEST_P(DicomReaderBySyntax, RowsBeyondThePixelDataFailTheSeriesAndNameTheFile)
{
    write_series(*reference, directory.path, {}, [](CtcDataSet *image, int slice) {
        if (slice != 1) {
            ctc_dataset_set_number(image, CTC_TAG_ROWS, 2 * GRID.ny);
            set_pixels(image, std::vector<int16_t>(2 * GRID.ny * GRID.nx));
        }
    });
    convert_file(GetParam().converter, directory / "0002.dcm");
    ASSERT_EQ(
        run_program({"dcmodify", "-nb", "-m", "Rows=" + std::to_string(2 * GRID.ny), directory / "0002.dcm"}).status,
        0);
    EXPECT_CONTAINS(get_read_error(), "0002.dcm is ");
}

TEST_F(DicomReader, ATruncatedFrameInAWellFormedFileFailsTheSeriesAndNamesTheFile)
{
    for (const TransferSyntax &syntax : TRANSFER_SYNTAXES) {
        if (!syntax.compressed)
            continue;
        write_series(*reference, directory.path);
        convert_file(syntax.converter, directory / "0002.dcm");
        std::string bytes = read_file(directory / "0002.dcm");
        size_t start = bytes.rfind(std::string("\xFE\xFF\x00\xE0", 4)) + 8, end = bytes.size() - 8;
        auto length = static_cast<uint32_t>((end - start) / 4 * 2);
        bytes.erase(start + length, end - start - length).replace(start - 4, 4, reinterpret_cast<char *>(&length), 4);
        write_file(directory / "0002.dcm", bytes);
        EXPECT_CONTAINS(get_read_error(), "0002.dcm is ") << syntax.name;
    }
}

TEST_F(DicomReader, RandomHeaderCorruptionDoesNotAffectOtherSeries)
{
    write_series(*reference, directory / "intact");
    write_series(*reference, directory / "damaged");
    const std::string complete = read_file(directory / "damaged/0002.dcm");
    const int header_size = static_cast<int>(complete.size()) - 2 * GRID.nx * GRID.ny;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int copy = 0; copy < 100; copy++) {
        std::string bytes = complete;
        for (int i = 0; i < 4; i++)
            bytes[g_rand_int_range(random, 132, header_size)] = static_cast<char>(g_rand_int(random));
        write_file(directory / ("damaged/" + std::to_string(copy)), bytes);
    }
    scan_stacks();
    g_autoptr(CtcDataSet) header = ctc_dataset_read((directory / "intact/0001.dcm").c_str(), nullptr);
    g_autoptr(GPtrArray) intact_stacks =
        ctc_catalog_get_stacks(catalog.get(), ctc_dataset_get_text(header, CTC_TAG_SERIES_INSTANCE_UID));
    ASSERT_EQ(intact_stacks->len, 1U);
    expect_reference_volume(wrap_volume(ctc_stack_read(static_cast<CtcStack *>(intact_stacks->pdata[0]), nullptr)));
}

TEST_F(DicomReader, AFileTruncatedBeforeItsSeriesUidAmongSeveralSeriesIsListedAsUnreadable)
{
    write_series(*reference, directory.path);
    std::filesystem::rename(directory / "0001.dcm", directory / "other.dcm");
    write_series(*reference, directory.path);
    write_file(directory / "cut.dcm", read_file(directory / "0001.dcm").substr(0, 400));
    scan_stacks();
    ASSERT_EQ(catalog->unreadable->len, 1U);
    EXPECT_CONTAINS(static_cast<char *>(catalog->unreadable->pdata[0]), "cut.dcm is truncated");
}

TEST_F(DicomReader, ADamagedSeriesCanStillBeViewedWithoutItsDamagedSlice)
{
    write_series(*reference, directory.path);
    std::filesystem::resize_file(directory / "0005.dcm", 2000);
    Volume volume = wrap_volume(ctc_stack_read_available(scan_stacks()[0], nullptr));
    ASSERT_TRUE(volume);
    EXPECT_TRUE(volume->missing[4]);
    EXPECT_EQ(get_voxels(*volume, 5), get_voxels(*reference, 5));
}

TEST_F(DicomReader, AnInvalidAttributeIsRejectedWithItsNameAndFile)
{
    const struct {
        CtcTag tag;
        const char *value, *expected_message;
    } cases[] = {
        {CTC_TAG_IMAGE_POSITION_PATIENT, "", "Image Position"},
        {CTC_TAG_IMAGE_POSITION_PATIENT, R"(0\0\nan)", "Image Position"},
        {CTC_TAG_IMAGE_ORIENTATION_PATIENT, "", "Image Orientation"},
        {CTC_TAG_IMAGE_ORIENTATION_PATIENT, R"(1\0\0\1\0\0)", "Image Orientation"},
        {CTC_TAG_PIXEL_SPACING, "", "Pixel Spacing"},
        {CTC_TAG_PIXEL_SPACING, R"(0\0)", "Pixel Spacing"},
        {CTC_TAG_PIXEL_SPACING, "1.5,1.5", R"(Pixel Spacing (0028,0030) is "1.5,1.5")"},
        {CTC_TAG_RESCALE_INTERCEPT, "", "Rescale Intercept (0028,1052) is empty"},
        {CTC_TAG_RESCALE_SLOPE, "0", R"(Rescale Slope (0028,1053) is "0")"},
        {CTC_TAG_ROWS, "\xFF\xFF", "limit is 2048 rows"},
        {CTC_TAG_NUMBER_OF_FRAMES, "2000000000", "limit is 10000 frames"},
        {CTC_TAG_BITS_ALLOCATED, "\x08\x01", "Bits Allocated (0028,0100) is 264; expected 16-bit"},
    };
    for (const auto &test_case : cases) {
        write_series(*reference, directory.path, {}, [&](CtcDataSet *image, int slice) {
            if (slice == 6)
                ctc_dataset_set_text(image, test_case.tag, test_case.value);
        });
        std::string reason = get_read_error();
        EXPECT_CONTAINS(reason, "0007.dcm");
        EXPECT_CONTAINS(reason, test_case.expected_message);
    }
}

TEST_F(DicomReader, AVolumeAboveTheLimitsIsRejectedBeforeAllocation)
{
    write_planes({8, 8, 1, 1, {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}, {0, 0, 50000}}}, compute_ramp_hu, directory.path);
    EXPECT_CONTAINS(get_read_error(), "too large: it spans");
    write_planes({8, 8, 0.01f, 0.01f, {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}, {1000, 1000, 3}}}, compute_ramp_hu,
                 directory.path);
    EXPECT_CONTAINS(get_read_error(), "voxels, and the limit is");
}

TEST(Isolation, ACrashFailsOnlyItsOwnItem)
{
    std::vector<int> results(9, -2);
    const CtcIsolatedJob job = {
        [](int item, void *, GByteArray *result) {
            if (item == 2 || item == 3)
                raise(item == 2 ? SIGABRT : SIGKILL);
            auto square = static_cast<guint8>(item * item);
            g_byte_array_append(result, &square, 1);
        },
        [](int item, void *context, GByteArray *result) {
            static_cast<int *>(context)[item] = result != nullptr ? result->data[0] : -1;
        },
        results.data(),
    };
    ASSERT_TRUE(ctc_run_isolated_job(&job, 9, nullptr));
    EXPECT_EQ(results, (std::vector<int>{0, 1, -1, -1, 16, 25, 36, 49, 64}));
}
