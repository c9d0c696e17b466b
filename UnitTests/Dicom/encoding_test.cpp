#include "UnitTests/Dicom/reader_fixture.h"

TEST_P(DicomReaderBySyntax, GivesTheSameVolumeForUnsignedAndSignedPixels)
{
    write_series(*reference, directory.path, {}, [&](CtcDataSet *image, int slice) {
        if (slice != 1)
            return;
        ctc_dataset_set_number(image, CTC_TAG_PIXEL_REPRESENTATION, 1);
        ctc_dataset_set_number(image, CTC_TAG_RESCALE_INTERCEPT, 0);
        set_pixels(image, get_voxels(*reference, slice));
    });
    for (const char *name : {"0001.dcm", "0002.dcm"})
        convert_file(GetParam().converter, directory / name);
    expect_reference_volume(read_volume());
}

// Enhanced CT stores geometry and rescaling in functional groups. The frames are ordered from the head to the feet.
static void make_multi_frame(CtcDataSet *image, const CtcVolume &volume, const char *class_uid)
{
    ctc_dataset_set_text(image, CTC_TAG_SOP_CLASS_UID, class_uid);
    ctc_dataset_set_number(image, CTC_TAG_NUMBER_OF_FRAMES, GRID.nz);
    for (CtcTag tag : {CTC_TAG_IMAGE_POSITION_PATIENT, CTC_TAG_IMAGE_ORIENTATION_PATIENT, CTC_TAG_PIXEL_SPACING,
                       CTC_TAG_RESCALE_INTERCEPT, CTC_TAG_RESCALE_SLOPE})
        ctc_dataset_set_text(image, tag, nullptr);
    CtcDataSet *shared = ctc_dataset_add_item(image, CTC_TAG_SHARED_FUNCTIONAL_GROUPS_SEQUENCE);
    set_numbers(ctc_dataset_add_item(shared, CTC_TAG_PLANE_ORIENTATION_SEQUENCE), CTC_TAG_IMAGE_ORIENTATION_PATIENT,
                {1, 0, 0, 0, 1, 0});
    set_numbers(ctc_dataset_add_item(shared, CTC_TAG_PIXEL_MEASURES_SEQUENCE), CTC_TAG_PIXEL_SPACING,
                {GRID.spacing_mm.y, GRID.spacing_mm.x});
    std::vector<int16_t> stored;
    for (int z = GRID.nz - 1; z >= 0; z--) {
        CtcDataSet *frame = ctc_dataset_add_item(image, CTC_TAG_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
        CtcVec3 origin = ctc_grid_get_point(&GRID, 0, 0, z);
        set_numbers(ctc_dataset_add_item(frame, CTC_TAG_PLANE_POSITION_SEQUENCE), CTC_TAG_IMAGE_POSITION_PATIENT,
                    {origin.x, origin.y, origin.z});
        CtcDataSet *rescale = ctc_dataset_add_item(frame, CTC_TAG_PIXEL_VALUE_TRANSFORMATION_SEQUENCE);
        ctc_dataset_set_number(rescale, CTC_TAG_RESCALE_SLOPE, 1);
        ctc_dataset_set_number(rescale, CTC_TAG_RESCALE_INTERCEPT, -1000 - z);
        for (int16_t hu : get_voxels(volume, z))
            stored.push_back(hu + 1000 + z);
    }
    set_pixels(image, stored);
}

static void write_multi_frame(const CtcVolume &volume, const TemporaryDirectory &directory, const char *class_uid)
{
    write_series(*wrap_volume(ctc_volume_crop(&volume, {{0, 0, 0}, {GRID.nx, GRID.ny, 1}})), directory.path, {},
                 [&](CtcDataSet *image, int) { make_multi_frame(image, volume, class_uid); });
}

TEST_P(DicomReaderBySyntax, GivesTheSameVolumeForEnhancedCt)
{
    write_multi_frame(*reference, directory, CTC_ENHANCED_CT_STORAGE);
    convert_file(GetParam().converter, directory / "0001.dcm");
    expect_reference_volume(read_volume());
}

TEST_F(DicomReader, LegacyConvertedCtGivesTheSameVolumeAndFrameNumbers)
{
    write_multi_frame(*reference, directory, CTC_LEGACY_CONVERTED_CT_STORAGE);
    expect_reference_volume(read_volume());
    EXPECT_EQ(ctc_stack_locate_point(scan_stacks()[0], ctc_grid_get_point(&GRID, 3, 3, 2)).slice->frame, GRID.nz - 2);
}

TEST_F(DicomReader, FramesMaySpanSeveralFragments)
{
    write_multi_frame(*reference, directory, CTC_ENHANCED_CT_STORAGE);
    convert_file({"dcmcjpeg", "+el", "+sv", "2", "+fs", "1", "-ot"}, directory / "0001.dcm");
    expect_reference_volume(read_volume());
}

TEST_F(DicomReader, EachSliceHasItsOwnSlopeAndIntercept)
{
    write_series(*reference, directory.path, {}, [&](CtcDataSet *image, int slice) {
        int steps_per_hu = 1 + slice % 4, intercept = -2000 + 100 * slice;
        std::vector<int16_t> stored = get_voxels(*reference, slice);
        for (int16_t &value : stored)
            value = (value - intercept) * steps_per_hu;
        set_pixels(image, stored);
        ctc_dataset_set_number(image, CTC_TAG_RESCALE_SLOPE, 1.0 / steps_per_hu);
        ctc_dataset_set_number(image, CTC_TAG_RESCALE_INTERCEPT, intercept);
    });
    expect_reference_volume(read_volume());
}

TEST_F(DicomReader, BitsAboveBitsStoredAreIgnored)
{
    write_series(*reference, directory.path, {}, [&](CtcDataSet *image, int slice) {
        std::vector<int16_t> stored = get_voxels(*reference, slice);
        for (int16_t &value : stored)
            value = (value & 0x0FFF) | 0x5000;
        set_pixels(image, stored);
        ctc_dataset_set_number(image, CTC_TAG_BITS_STORED, 12);
        ctc_dataset_set_number(image, CTC_TAG_PIXEL_REPRESENTATION, 1);
        ctc_dataset_set_number(image, CTC_TAG_RESCALE_INTERCEPT, 0);
    });
    expect_reference_volume(read_volume());
}

TEST_F(DicomReader, AnyPaddingValueBecomesAir)
{
    const std::vector<int16_t> stored = {-2000, 2999, 3000, 3005, 3010, 3011};
    const CtcGrid grid = {3, 2, 3, {0, 0, 0}, {1, 1, 1}};
    write_series(*wrap_volume(ctc_volume_new(&grid)), directory.path, {}, [&](CtcDataSet *image, int slice) {
        set_pixels(image, stored);
        ctc_dataset_set_number(image, CTC_TAG_PIXEL_REPRESENTATION, slice != 0);
        ctc_dataset_set_number(image, CTC_TAG_PIXEL_PADDING_VALUE, slice == 1 ? 3010 : -2000);
        if (slice == 1)
            ctc_dataset_set_number(image, CTC_TAG_PIXEL_PADDING_RANGE_LIMIT, 3000);
        if (slice == 2)
            ctc_dataset_set_number(image, CTC_TAG_RESCALE_INTERCEPT, 2000);
    });
    Volume volume = read_volume();
    EXPECT_EQ(get_voxels(*volume, 0), (std::vector<int16_t>{-1024, 1975, 1976, 1981, 1986, 1987}));
    EXPECT_EQ(get_voxels(*volume, 1), (std::vector<int16_t>{-1024, 1975, -1024, -1024, -1024, 1987}));
    EXPECT_EQ(get_voxels(*volume, 2)[0], -1024);
}

TEST_F(DicomReader, LargeMatricesAreReadCompletely)
{
    for (int side : {768, 1024}) {
        const CtcGrid grid = {side, side, 2, {0, 0, 0}, {0.35f, 0.35f, 1}};
        Volume large = wrap_volume(ctc_volume_new(&grid));
        for (size_t i = 0; i < ctc_grid_get_voxel_count(&grid); i++)
            large->hu[i] = static_cast<int16_t>(i % 2999);
        write_series(*large, directory.path);
        convert_file({"dcmcjpeg", "+fs", "16"}, directory / "0002.dcm");
        EXPECT_TRUE(get_voxels(*read_volume()) == get_voxels(*large)) << side;
    }
}

TEST(Uid, IsADecimalNameBasedUuid)
{
    // SHA-1 of "abc" (FIPS 180) with the version and variant bits set: a9993e36-4706-516a-ba3e-25717850c26c.
    EXPECT_STREQ(ctc_uid_new_from_name("a%s", "bc").text, "2.25.225435214516703887054442450924575179372");
    EXPECT_STRNE(ctc_uid_new().text, ctc_uid_new().text);
}
