// Writes CT series with arbitrary geometry and attributes.
#pragma once

#include <gtest/gtest.h>

#include "Engine/Dicom/series_writer.h"
#include "UnitTests/Support/volumes.h"

using DataSetEditor = std::function<void(CtcDataSet *image, int slice)>;
using HuFunction = std::function<float(CtcVec3)>;

// Writes `volume` to `directory`. All series share one study UID, unless `options` sets another.
void write_series(const CtcVolume &volume, const std::string &directory, CtcSeriesOptions options = {},
                  const DataSetEditor &edit_dataset = {});

// The geometry of slices with arbitrary origins and orientation.
struct Planes {
    int columns, rows;
    float column_spacing_mm, row_spacing_mm;
    std::vector<CtcVec3> origins_mm;
    CtcVec3 row_direction = {1, 0, 0}, column_direction = {0, 1, 0};
};

// Writes `planes` to `directory`. Each pixel has the value of `hu` at its center, as PS3.3 C.7.6.2.1.1 defines it.
void write_planes(const Planes &planes, const HuFunction &hu, const std::string &directory,
                  const DataSetEditor &edit_dataset = {});

void set_numbers(CtcDataSet *set, CtcTag tag, const std::vector<double> &numbers);
void set_pixels(CtcDataSet *image, const std::vector<int16_t> &stored);

// Returns the voxels of `slice`, or of the whole volume if `slice` is -1.
std::vector<int16_t> get_voxels(const CtcVolume &volume, int slice = -1);

// Replaces file `path` with the output of the command `converter`, which takes an input and an output path.
void convert_file(std::vector<std::string> converter, const std::string &path);
