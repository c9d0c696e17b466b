#include <algorithm>
#include <filesystem>

#include "Engine/Model/sop_classes.h"
#include "Engine/Training/label_loader.h"
#include "UnitTests/Support/nifti.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/series.h"
#include "UnitTests/Support/temporary_directory.h"

namespace
{

// An odd number of pixels per plane, so that the frames of a binary Segmentation start within a byte.
constexpr CtcGrid GRID = {61, 31, 25, {-10, 40, -200}, {0.7f, 0.7f, 1}};
constexpr CtcSphere FIRST_LESION = {{0, 50, -190}, 4}, SECOND_LESION = {{20, 51, -187}, 7};

int get_lesion_number(CtcVec3 point_mm)
{
    return ctc_vec3_get_distance(point_mm, FIRST_LESION.center_mm) <= FIRST_LESION.radius_mm     ? 1
           : ctc_vec3_get_distance(point_mm, SECOND_LESION.center_mm) <= SECOND_LESION.radius_mm ? 2
                                                                                                 : 0;
}

// The frames descend, and have no Spacing Between Slices. A label map has one frame for each plane.
void write_segmentation(const std::string &path, const std::string &type)
{
    g_autoptr(CtcDataSet) object = ctc_dataset_new();
    ctc_dataset_set_text(object, CTC_TAG_SOP_CLASS_UID, CTC_SEGMENTATION_STORAGE);
    ctc_dataset_set_text(object, CTC_TAG_SOP_INSTANCE_UID, "1.9");
    ctc_dataset_set_text(object, CTC_TAG_MODALITY, "SEG");
    ctc_dataset_set_text(object, CTC_TAG_SEGMENTATION_TYPE, type.c_str());
    ctc_dataset_set_text(ctc_dataset_add_item(object, CTC_TAG_REFERENCED_SERIES_SEQUENCE), CTC_TAG_SERIES_INSTANCE_UID,
                         "1.2.3");
    CtcDataSet *shared = ctc_dataset_add_item(object, CTC_TAG_SHARED_FUNCTIONAL_GROUPS_SEQUENCE);
    set_numbers(ctc_dataset_add_item(shared, CTC_TAG_PLANE_ORIENTATION_SEQUENCE), CTC_TAG_IMAGE_ORIENTATION_PATIENT,
                {1, 0, 0, 0, 1, 0});
    set_numbers(ctc_dataset_add_item(shared, CTC_TAG_PIXEL_MEASURES_SEQUENCE), CTC_TAG_PIXEL_SPACING, {0.7, 0.7});
    int frame_count = (type == "LABELMAP" ? 1 : 2) * GRID.nz, bit_count = type == "BINARY" ? 1 : 8;
    std::vector<uint8_t> pixels(static_cast<size_t>(frame_count) * GRID.nx * GRID.ny * bit_count / 8 + 1);
    for (int frame = 0, bit = 0; frame < frame_count; frame++) {
        int segment = frame / GRID.nz + 1, z = GRID.nz - 1 - frame % GRID.nz;
        CtcDataSet *item = ctc_dataset_add_item(object, CTC_TAG_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
        CtcVec3 origin_mm = ctc_grid_get_point(&GRID, 0, 0, z);
        set_numbers(ctc_dataset_add_item(item, CTC_TAG_PLANE_POSITION_SEQUENCE), CTC_TAG_IMAGE_POSITION_PATIENT,
                    {origin_mm.x, origin_mm.y, origin_mm.z});
        ctc_dataset_set_number(ctc_dataset_add_item(item, CTC_TAG_SEGMENT_IDENTIFICATION_SEQUENCE),
                               CTC_TAG_REFERENCED_SEGMENT_NUMBER, segment);
        for (int i = 0; i < GRID.nx * GRID.ny; i++, bit += bit_count) {
            int row = i / GRID.nx, number = get_lesion_number(ctc_grid_get_point(&GRID, i % GRID.nx, row, z));
            int fraction = number == segment ? 60 : 40;
            pixels[bit / 8] |= type == "BINARY"     ? (number == segment) << bit % 8
                               : type == "LABELMAP" ? number
                                                    : fraction;
        }
    }
    if (type == "FRACTIONAL")
        ctc_dataset_set_number(object, CTC_TAG_MAXIMUM_FRACTIONAL_VALUE, 100);
    ctc_dataset_set_number(object, CTC_TAG_NUMBER_OF_FRAMES, frame_count);
    ctc_dataset_set_number(object, CTC_TAG_COLUMNS, GRID.nx);
    ctc_dataset_set_number(object, CTC_TAG_ROWS, GRID.ny);
    ctc_dataset_set_number(object, CTC_TAG_BITS_ALLOCATED, bit_count);
    ctc_dataset_set_bytes(object, CTC_TAG_PIXEL_DATA, pixels.data(), pixels.size());
    ASSERT_TRUE(ctc_dataset_write(object, path.c_str(), nullptr));
}

class MaskLabels : public testing::Test
{
  protected:
    // The result is valid until the next call.
    std::vector<CtcLabel> load_rows(const std::string &rows)
    {
        write_file(csv_path, "PatientID,MaskFile,MaskValue,Lesion,Size\n" + rows);
        const char *paths[] = {csv_path.c_str(), nullptr};
        labels.reset(ctc_load_labels(paths, nullptr));
        return copy_elements<CtcLabel>(labels.get());
    }

    // Checks that `rows` give exactly the lesions `expected`, which are ordered by x.
    void expect_lesions(const std::string &rows, const std::vector<CtcSphere> &expected)
    {
        std::vector<CtcLabel> actual = load_rows(rows);
        std::ranges::sort(actual, {}, [](const CtcLabel &label) { return label.point_mm.x; });
        ASSERT_EQ(actual.size(), expected.size()) << rows;
        for (size_t i = 0; i < actual.size(); i++) {
            EXPECT_STREQ(actual[i].issue, nullptr);
            EXPECT_LT(ctc_vec3_get_distance(actual[i].point_mm, expected[i].center_mm), 0.2) << rows;
            EXPECT_NEAR(actual[i].diameter_mm, 2 * expected[i].radius_mm, 0.4) << rows;
        }
    }

    TemporaryDirectory directory;
    std::string csv_path = directory / "labels.csv";
    std::unique_ptr<GArray, decltype(&g_array_unref)> labels{nullptr, g_array_unref};
};

TEST_F(MaskLabels, EachComponentOfANiftiMaskIsALesion)
{
    write_nifti(directory / "binary.nii.gz", get_nifti_geometry(GRID),
                [](CtcVec3 point_mm) { return get_lesion_number(point_mm) > 0; });
    expect_lesions("A,binary.nii.gz\n", {FIRST_LESION, SECOND_LESION});
    EXPECT_EQ(load_rows("A,binary.nii.gz,,p\n").size(), 1U);
    write_nifti(directory / "numbered.nii", get_nifti_geometry(GRID), get_lesion_number);
    expect_lesions("A,numbered.nii,2\n", {SECOND_LESION});
    expect_lesions("A,numbered.nii,1,,10\n", {{FIRST_LESION.center_mm, 5}});
    EXPECT_EQ(load_rows("A,numbered.nii,3\n").at(0).kind, CTC_LABEL_NEGATIVE);
    EXPECT_CONTAINS(load_rows("A,numbered.nii,3,p\n").at(0).issue, "has no voxel of the row's lesion");
}

TEST_F(MaskLabels, EveryTypeOfSegmentationGivesItsLesionsAndItsSeries)
{
    for (const char *type : {"BINARY", "FRACTIONAL", "LABELMAP"}) {
        SCOPED_TRACE(type);
        write_segmentation(directory / "mask.dcm", type);
        expect_lesions("A,mask.dcm\n", {FIRST_LESION, SECOND_LESION});
        expect_lesions("A,mask.dcm,2\n", {SECOND_LESION});
        EXPECT_STREQ(load_rows("A,mask.dcm\n").at(0).series_uid, "1.2.3");
    }
}

TEST_F(MaskLabels, AnUnusableMaskExcludesItsStudy)
{
    write_segmentation(directory / "short.dcm", "BINARY");
    std::filesystem::resize_file(directory / "short.dcm", std::filesystem::file_size(directory / "short.dcm") - 100);
    write_nifti(directory / "ct.nii", get_nifti_geometry(GRID), [](CtcVec3) { return -1000; });
    write_nifti(directory / "colon.nii", get_nifti_geometry({4, 4, 200, {}, {2, 2, 2}}), [](CtcVec3) { return 1; });
    const std::pair<std::string, const char *> cases[] = {
        {"short.dcm", "is truncated"}, {"ct.nii", "is not a mask"},        {"colon.nii", "above the limit of 300 mm"},
        {"absent.nii", "is missing"},  {"absent.dcm", "cannot be opened"}, {"labels.csv", "is neither"}};
    for (const auto &[name, expected] : cases) {
        CtcLabel label = load_rows("A," + name + "\n").at(0);
        ASSERT_TRUE(label.excludes_study) << name;
        EXPECT_CONTAINS(label.issue, expected);
    }
}

} // namespace
