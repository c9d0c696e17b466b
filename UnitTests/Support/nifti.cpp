#include "UnitTests/Support/nifti.h"

#include <nifti2_io.h>

CtcNiftiGeometry get_nifti_geometry(const CtcGrid &grid)
{
    CtcVec3 spacing_mm = grid.spacing_mm;
    return {{grid.nx, grid.ny, grid.nz},
            grid.origin_mm,
            {{spacing_mm.x, 0, 0}, {0, spacing_mm.y, 0}, {0, 0, spacing_mm.z}}};
}

void write_nifti(const std::string &path, const CtcNiftiGeometry &geometry,
                 const std::function<float(CtcVec3)> &get_value, float intercept)
{
    const int64_t dimensions[8] = {3, geometry.counts[0], geometry.counts[1], geometry.counts[2], 1, 1, 1, 1};
    nifti_image *image = nifti_make_new_nim(dimensions, NIFTI_TYPE_INT16, true);
    image->sform_code = NIFTI_XFORM_SCANNER_ANAT;
    image->scl_slope = 1;
    image->scl_inter = intercept;
    for (int column = 0; column < 4; column++) {
        CtcVec3 lps = column < 3 ? geometry.steps_mm[column] : geometry.origin_mm;
        image->sto_xyz.m[0][column] = -lps.x;
        image->sto_xyz.m[1][column] = -lps.y;
        image->sto_xyz.m[2][column] = lps.z;
    }
    auto *voxel = static_cast<int16_t *>(image->data);
    for (int k = 0; k < geometry.counts[2]; k++)
        for (int j = 0; j < geometry.counts[1]; j++) {
            CtcVec3 row_mm = ctc_vec3_add_scaled(ctc_vec3_add_scaled(geometry.origin_mm, geometry.steps_mm[2], k),
                                                 geometry.steps_mm[1], j);
            for (int i = 0; i < geometry.counts[0]; i++)
                *voxel++ = static_cast<int16_t>(
                    lroundf(get_value(ctc_vec3_add_scaled(row_mm, geometry.steps_mm[0], i)) - intercept));
        }
    nifti_set_filenames(image, path.c_str(), false, true);
    nifti_image_write(image);
    nifti_image_free(image);
}
