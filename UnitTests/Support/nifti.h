// Writes NIfTI files with arbitrary geometry.
#pragma once

#include <functional>
#include <string>

#include "Engine/Dicom/nifti_file.h"
#include "Engine/Image/grid.h"

CtcNiftiGeometry get_nifti_geometry(const CtcGrid &grid);

// Writes 16-bit voxels that have the result of `get_value` at their centers in LPS. They are stored less `intercept`.
void write_nifti(const std::string &path, const CtcNiftiGeometry &geometry,
                 const std::function<float(CtcVec3)> &get_value, float intercept = 0);
