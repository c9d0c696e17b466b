#include <filesystem>

#include "UnitTests/Dicom/reader_fixture.h"

namespace
{

class Grouping : public DicomReader
{
  protected:
    // Writes `volume` to the subdirectory `name`, with the shared series UID and new instance UIDs.
    void add_images(const CtcVolume &volume, const std::string &name, const DataSetEditor &edit_dataset = {})
    {
        CtcSeriesOptions options = {};
        options.series_uid = "1.2.3.4";
        write_series(volume, directory / name, options, [&](CtcDataSet *image, int slice) {
            ctc_dataset_set_text(image, CTC_TAG_SOP_INSTANCE_UID,
                                 ctc_uid_new_from_name("%s %d", name.c_str(), slice).text);
            if (edit_dataset)
                edit_dataset(image, slice);
        });
    }

    std::string format_omissions()
    {
        g_autofree char *message = ctc_omissions_format_message(scan_stacks()[0]->omissions);
        return message;
    }

    void expect_both_scans()
    {
        ASSERT_EQ(scan_stacks().size(), 2U);
        std::set<std::vector<int16_t>> found;
        for (const CtcStack *stack : stacks)
            if (Volume volume = wrap_volume(ctc_stack_read(stack, nullptr)))
                found.insert(get_voxels(*volume));
        EXPECT_TRUE(found == (std::set{get_voxels(*reference), get_voxels(*other)}));
    }

    Volume other = make_volume(GRID, [](CtcVec3 point_mm) { return -compute_ramp_hu(point_mm); });
    const Volume one_slice = wrap_volume(ctc_volume_crop(other.get(), {{0, 0, 5}, {GRID.nx, GRID.ny, 6}}));
};

DataSetEditor make_text_editor(CtcTag tag, const char *text)
{
    return [=](CtcDataSet *image, int) { ctc_dataset_set_text(image, tag, text); };
}

DataSetEditor make_number_editor(CtcTag tag, const std::function<int(int)> &number)
{
    return [=](CtcDataSet *image, int slice) { ctc_dataset_set_number(image, tag, number(slice)); };
}

} // namespace

TEST_F(Grouping, FileNamesDirectoriesAndInstanceNumbersDoNotMatter)
{
    for (const DataSetEditor &numbers :
         {make_number_editor(CTC_TAG_INSTANCE_NUMBER, [](int slice) { return slice * 5 % 12; }),
          make_text_editor(CTC_TAG_INSTANCE_NUMBER, nullptr)}) {
        add_images(*reference, "a", numbers);
        std::filesystem::create_directories(directory / "b/c d");
        std::filesystem::rename(directory / "a/0004.dcm", directory / "b/c d/IM\xE9 1");
        std::filesystem::rename(directory / "a/0001.dcm", directory / "z.txt");
        expect_reference_volume(read_volume());
    }
}

TEST_F(Grouping, DicomdirNonDicomFilesAndSymlinkCyclesAreIgnored)
{
    add_images(*reference, "A");
    std::filesystem::rename(directory / "A/0001.dcm", directory / "A/IM1");
    ASSERT_EQ(run_program({"dcmmkdir", "+I", "+id", directory.path, "+D", directory / "DICOMDIR", "A/IM1"}).status, 0);
    write_file(directory / "A/readme.txt", std::string(500, 'x'));
    write_file(directory / "A/empty", "");
    write_file(directory / "A/._0002.dcm", std::string("\0\5\26\7", 4) + std::string(4092, '\0'));
    write_file(directory / "A/index.bin", std::string("\x08\0", 2) + std::string(300, '\xFF'));
    std::filesystem::create_directory_symlink(directory.path, directory / "A/up");
    expect_reference_volume(read_volume());
    scan_stacks();
    EXPECT_EQ(catalog->unreadable->len, 0U);
}

TEST_F(Grouping, LocalizersAndDoseReportsInTheSeriesAreOmitted)
{
    add_images(*reference, "scan", make_text_editor(CTC_TAG_IMAGE_TYPE, "ORIGINAL\\PRIMARY\\HELIX\\LOW DOSE"));
    add_images(*one_slice, "color", make_number_editor(CTC_TAG_SAMPLES_PER_PIXEL, [](int) { return 3; }));
    add_images(*one_slice, "scout", make_text_editor(CTC_TAG_IMAGE_TYPE, "ORIGINAL\\PRIMARY\\LOCALIZER"));
    add_images(*one_slice, "unlabeled scout", make_text_editor(CTC_TAG_IMAGE_ORIENTATION_PATIENT, R"(1\0\0\0\0\-1)"));
    add_images(*one_slice, "capture", make_text_editor(CTC_TAG_SOP_CLASS_UID, "1.2.840.10008.5.1.4.1.1.7"));
    add_images(*one_slice, "screen", make_text_editor(CTC_TAG_IMAGE_TYPE, "DERIVED\\SECONDARY\\SCREEN SAVE"));
    add_images(*one_slice, "monitoring", make_text_editor(CTC_TAG_PIXEL_SPACING, "0.5\\0.5"));
    add_images(*one_slice, "protocol", [](CtcDataSet *image, int) {
        ctc_dataset_set_text(image, CTC_TAG_IMAGE_TYPE, "DERIVED\\SECONDARY\\OTHER\\CT_SOM5 PROT");
        ctc_dataset_set_text(image, CTC_TAG_IMAGE_POSITION_PATIENT, nullptr);
    });
    expect_reference_volume(read_volume());
    EXPECT_CONTAINS(format_omissions(), "7 images of the series were left out.");
    EXPECT_CONTAINS(format_omissions(), "Not axial: image 1. Not part of a scan: image 1.");
}

TEST_F(Grouping, DuplicateSlicesCountOnce)
{
    add_images(*reference, "scan");
    std::filesystem::copy(directory / "scan", directory / "copied");
    convert_file({"dcmcrle"}, directory / "copied/0003.dcm");
    add_images(*reference, "sent again",
               make_number_editor(CTC_TAG_INSTANCE_NUMBER, [](int slice) { return 100 + slice; }));
    add_images(*one_slice, "scanned again", make_text_editor(CTC_TAG_INSTANCE_NUMBER, "200"));
    expect_reference_volume(read_volume());
    // The RLE copy has other bytes, so image 102 is not recognized as a copy of it.
    EXPECT_EQ(format_omissions(), "25 images of the series were left out. Copy of another image: images 1-12, 100-101, "
                                  "103-111. At the location of another image: images 102, 200.");
}

TEST_F(Grouping, TwoScansWithOneUidAreSeparatedByAnyTagThatDiffers)
{
    add_images(*reference, "first");
    for (const DataSetEditor &difference :
         {make_text_editor(CTC_TAG_PATIENT_POSITION, "HFP"), make_text_editor(CTC_TAG_ACQUISITION_NUMBER, "2"),
          make_text_editor(CTC_TAG_FRAME_OF_REFERENCE_UID, "1.9"), make_text_editor(CTC_TAG_SLICE_THICKNESS, "3"),
          make_text_editor(CTC_TAG_CONVOLUTION_KERNEL, "B70"),
          make_number_editor(CTC_TAG_INSTANCE_NUMBER, [](int slice) { return 13 + slice; }),
          make_number_editor(CTC_TAG_INSTANCE_NUMBER, [](int slice) { return 24 - slice; })}) {
        add_images(*other, "second", difference);
        expect_both_scans();
    }
}

TEST_F(Grouping, TwoScansWhoseSlicesInterleaveAreNotMerged)
{
    add_images(*reference, "first");
    other->grid.origin_mm.z += 0.6f;
    add_images(*other, "second", make_number_editor(CTC_TAG_INSTANCE_NUMBER, [](int slice) { return 13 + slice; }));
    expect_both_scans();
}

TEST_F(Grouping, TwoScansWithEqualLocationsAndAttributesAreSeparatedByContent)
{
    other = make_volume(GRID, [](CtcVec3 point_mm) { return compute_ramp_hu(point_mm) + 3 * point_mm.x; });
    add_images(*reference, "first");
    add_images(*other, "second");
    expect_both_scans();
}

TEST_F(Grouping, ThreeScansWithEqualLocationsAndAttributesAreRejected)
{
    add_images(*reference, "first");
    add_images(*other, "second");
    add_images(*make_volume(GRID, [](CtcVec3 point_mm) { return compute_ramp_hu(point_mm) / 2; }), "third");
    EXPECT_CONTAINS(get_read_error(), "24 images repeat the location of a different image");
}

TEST_F(Grouping, TwoScansWhoseDifferenceDoesNotPersistBetweenSlicesAreRejected)
{
    add_images(*reference, "first");
    add_images(*make_volume(GRID,
                            [](CtcVec3 point_mm) {
                                bool is_odd = lroundf(ctc_grid_locate_point(&GRID, point_mm).z) % 2 != 0;
                                return compute_ramp_hu(point_mm) + 5 * (is_odd ? point_mm.x : point_mm.y);
                            }),
               "second");
    EXPECT_CONTAINS(get_read_error(), "12 images repeat the location of a different image");
}

TEST_F(Grouping, ACopyWithOtherUidsInAnotherTransferSyntaxIsOneScan)
{
    add_images(*reference, "first");
    add_images(*reference, "copy");
    for (const auto &entry : std::vector(std::filesystem::directory_iterator(directory / "copy"), {}))
        convert_file({"dcmcrle"}, entry.path());
    expect_reference_volume(read_volume());
    EXPECT_CONTAINS(format_omissions(), "12 images of the series were left out.");
}

TEST_F(Grouping, AnAcquisitionForEachRotationIsStillOneScan)
{
    for (int slices_per_rotation : {1, 4}) {
        add_images(*reference, "scan", make_number_editor(CTC_TAG_ACQUISITION_NUMBER, [=](int slice) {
            return slice / slices_per_rotation;
        }));
        expect_reference_volume(read_volume());
    }
}

TEST_F(Grouping, AnAbsentPositionOrARoundedPixelSpacingDoesNotSplitAScan)
{
    add_images(*reference, "scan", [](CtcDataSet *image, int slice) {
        ctc_dataset_set_text(image, CTC_TAG_PATIENT_POSITION, slice % 4 == 1 ? nullptr : "HFS");
        if (slice % 4 == 2)
            ctc_dataset_set_text(image, CTC_TAG_PIXEL_SPACING, "0.751\\0.799");
    });
    expect_reference_volume(read_volume());
}

TEST_F(Grouping, SlicesThatEachHaveAnotherOrientationFailTheSeries)
{
    for (const char *name : {"a", "b"})
        add_images(*reference, name, [=](CtcDataSet *image, int slice) {
            double angle = 0.02 * (slice + (*name == 'a' ? 0 : GRID.nz));
            set_numbers(image, CTC_TAG_IMAGE_ORIENTATION_PATIENT, {1, 0, 0, 0, cos(angle), sin(angle)});
        });
    EXPECT_CONTAINS(get_read_error(), "23 axial images form no scan");
}

TEST_F(Grouping, SeriesAreSortedByNumberWithinEachStudy)
{
    CtcSeriesOptions options = {};
    for (int number : {10, 9, 4}) {
        options.series_number = number;
        options.study_uid = number == 4 ? "1.2.4" : "1.2.3";
        write_series(*reference, directory / std::to_string(number), options);
    }
    ASSERT_EQ(scan_stacks().size(), 2U);
    EXPECT_EQ(catalog->studies->len, 2U);
    EXPECT_EQ(stacks[0]->series_number, 9);
    EXPECT_EQ(stacks[1]->series_number, 10);
}

TEST_F(Grouping, ASeriesThatIsNotAxialCtIsSkippedWithAReason)
{
    add_images(*reference, "scan", make_text_editor(CTC_TAG_MODALITY, "MR"));
    EXPECT_CONTAINS(get_read_error(CTC_ERROR_NOT_CTC), "not CT");
    add_images(*reference, "scan", make_text_editor(CTC_TAG_IMAGE_TYPE, "ORIGINAL\\PRIMARY\\LOCALIZER"));
    EXPECT_CONTAINS(get_read_error(CTC_ERROR_NOT_CTC), "scouts");
    add_images(*reference, "scan", make_text_editor(CTC_TAG_IMAGE_ORIENTATION_PATIENT, R"(1\0\0\0\0\-1)"));
    EXPECT_CONTAINS(get_read_error(CTC_ERROR_NOT_CTC), "not axial");
}
