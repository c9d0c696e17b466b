#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "Engine/Dicom/catalog.h"
#include "Engine/Dicom/nifti_series.h"
#include "UnitTests/Support/nifti.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/series.h"
#include "UnitTests/Support/temporary_directory.h"

namespace
{

constexpr CtcGrid GRID = {10, 12, 14, {-20, 30, -100}, {1, 2, 3}};

// Every voxel of GRID has another value.
float compute_hu(CtcVec3 point_mm)
{
    CtcVec3 voxel = ctc_grid_locate_point(&GRID, point_mm);
    return voxel.x + 10 * voxel.y + 120 * voxel.z - 1000;
}

std::string read_error_message(const std::string &path)
{
    g_autoptr(GError) error = nullptr;
    Volume volume = wrap_volume(ctc_volume_read(path.c_str(), &error));
    return error != nullptr ? error->message : "";
}

TEST(Nifti, EveryOrientationAndScalingGivesTheSameVolume)
{
    TemporaryDirectory directory;
    const CtcNiftiGeometry geometries[] = {
        get_nifti_geometry(GRID),
        {{10, 12, 14}, {-11, 52, -61}, {{-1, 0, 0}, {0, -2, 0}, {0, 0, -3}}},
        {{14, 10, 12}, {-20, 52, -100}, {{0, 0, 3}, {1, 0, 0}, {0, -2, 0}}},
        {{12, 14, 10}, {-20, 30, -61}, {{0, 2, 0}, {0, 0, -3}, {1, 0, 0}}},
    };
    for (const CtcNiftiGeometry &geometry : geometries)
        for (const char *name : {"a.nii", "b.nii.gz"}) {
            write_nifti(directory / name, geometry, compute_hu, -1024);
            Volume volume = wrap_volume(ctc_volume_read((directory / name).c_str(), nullptr));
            ASSERT_NE(volume, nullptr);
            EXPECT_EQ(get_voxels(*volume), get_voxels(*make_volume(GRID, compute_hu)));
            EXPECT_LT(ctc_vec3_get_distance(volume->grid.origin_mm, GRID.origin_mm), 1e-3);
            EXPECT_LT(ctc_vec3_get_distance(volume->grid.spacing_mm, GRID.spacing_mm), 1e-3);
        }
}

TEST(Nifti, FileNamesGroupPositionsIntoStudiesAndMasksAreIgnored)
{
    TemporaryDirectory directory;
    for (const char *name : {"p1_supine.nii", "p1_Prone.nii.gz", "p2.nii"})
        write_nifti(directory / name, get_nifti_geometry(GRID), compute_hu);
    write_nifti(directory / "p2_mask.nii", get_nifti_geometry(GRID), [](CtcVec3 p) { return p.z > -70; });
    const char *paths[] = {directory.path.c_str(), nullptr};
    g_autoptr(CtcCatalog) catalog = ctc_catalog_scan(paths, nullptr);
    EXPECT_EQ(catalog->studies->len, 2U);
    g_autoptr(GPtrArray) stacks = ctc_catalog_get_stacks(catalog, nullptr);
    std::multiset<std::string> names;
    for (guint i = 0; i < stacks->len; i++) {
        const CtcSlice *slice = ctc_stack_get_slice(static_cast<const CtcStack *>(stacks->pdata[i]), 0);
        g_autofree char *patient_id = ctc_nifti_get_patient_id(slice->path);
        names.insert(std::string(patient_id) + " " + ctc_position_get_name(slice->position));
    }
    EXPECT_EQ(names, (std::multiset<std::string>{"p1 Prone", "p1 Supine", "p2 Unknown"}));
    for (const char *path : {"/data/p3/ct.nii.gz", "/data/p3/prone.nii", "/data/supine-p3.nii"}) {
        g_autofree char *patient_id = ctc_nifti_get_patient_id(path);
        EXPECT_STREQ(patient_id, "p3");
    }
}

TEST(Nifti, AnUnusableFileIsAnErrorThatNamesTheCause)
{
    TemporaryDirectory directory;
    for (const char *name : {"a.nii", "b.nii.gz"}) {
        write_nifti(directory / name, get_nifti_geometry(GRID), compute_hu);
        std::filesystem::resize_file(directory / name, std::filesystem::file_size(directory / name) - 100);
        EXPECT_CONTAINS(read_error_message(directory / name), std::string(name) + " is truncated");
    }
    const std::tuple<const char *, const char *, const char *> edits[] = {
        {"sform_code", "0", "has no orientation"},
        {"dim", "4 10 12 7 2 1 1 1", "one three-dimensional volume"},
        {"dim", "3 9000 9000 9000 1 1 1 1", "is too large"},
        {"srow_x", "0 0 0 0", "expected voxels of 0.01 to 100 mm"},
    };
    for (auto [field, value, expected] : edits) {
        std::string path = directory / "edited.nii";
        write_nifti(path, get_nifti_geometry(GRID), compute_hu);
        run_program({"nifti_tool", "-mod_hdr", "-overwrite", "-mod_field", field, value, "-infiles", path});
        EXPECT_CONTAINS(read_error_message(path), expected);
    }
    write_file(directory / "text.nii", "text");
    EXPECT_CONTAINS(read_error_message(directory / "text.nii"), "no valid NIfTI header");
}

} // namespace
