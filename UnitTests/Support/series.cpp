#include "UnitTests/Support/series.h"

#include <algorithm>
#include <filesystem>

#include "UnitTests/Support/programs.h"

void write_series(const CtcVolume &volume, const std::string &directory, CtcSeriesOptions options,
                  const DataSetEditor &edit_dataset)
{
    if (options.study_uid == nullptr)
        options.study_uid = "1.2.3";
    if (edit_dataset) {
        options.edit_dataset = [](CtcDataSet *image, int slice, void *editor) {
            (*static_cast<DataSetEditor *>(editor))(image, slice);
        };
        options.context = const_cast<DataSetEditor *>(&edit_dataset);
    }
    g_autoptr(GError) error = nullptr;
    ASSERT_TRUE(ctc_series_write(&volume, &options, directory.c_str(), &error)) << error->message;
}

void write_planes(const Planes &planes, const HuFunction &hu, const std::string &directory,
                  const DataSetEditor &edit_dataset)
{
    const CtcGrid grid = {planes.columns,
                          planes.rows,
                          static_cast<int>(planes.origins_mm.size()),
                          {0, 0, 0},
                          {planes.column_spacing_mm, planes.row_spacing_mm, 1}};
    write_series(*wrap_volume(ctc_volume_new(&grid)), directory, {}, [&](CtcDataSet *image, int slice) {
        CtcVec3 origin = planes.origins_mm[slice], row_direction = planes.row_direction,
                column_direction = planes.column_direction;
        std::vector<int16_t> stored;
        for (int row = 0; row < planes.rows; row++)
            for (int column = 0; column < planes.columns; column++) {
                CtcVec3 row_start = ctc_vec3_add_scaled(origin, column_direction, row * planes.row_spacing_mm);
                stored.push_back(
                    ctc_round_hu(hu(ctc_vec3_add_scaled(row_start, row_direction, column * planes.column_spacing_mm))) -
                    CTC_MIN_HU);
            }
        set_pixels(image, stored);
        set_numbers(image, CTC_TAG_IMAGE_POSITION_PATIENT, {origin.x, origin.y, origin.z});
        set_numbers(image, CTC_TAG_IMAGE_ORIENTATION_PATIENT,
                    {row_direction.x, row_direction.y, row_direction.z, column_direction.x, column_direction.y,
                     column_direction.z});
        if (edit_dataset)
            edit_dataset(image, slice);
    });
}

void set_numbers(CtcDataSet *set, CtcTag tag, const std::vector<double> &numbers)
{
    ctc_dataset_set_numbers(set, tag, numbers.data(), static_cast<int>(numbers.size()));
}

void set_pixels(CtcDataSet *image, const std::vector<int16_t> &stored)
{
    ctc_dataset_set_bytes(image, CTC_TAG_PIXEL_DATA, stored.data(), stored.size() * sizeof(int16_t));
}

std::vector<int16_t> get_voxels(const CtcVolume &volume, int slice)
{
    return {volume.hu + ctc_grid_get_index(&volume.grid, 0, 0, std::max(slice, 0)),
            volume.hu + ctc_grid_get_index(&volume.grid, 0, 0, slice < 0 ? volume.grid.nz : slice + 1)};
}

void convert_file(std::vector<std::string> converter, const std::string &path)
{
    converter.insert(converter.end(), {path, path + ".new"});
    ProgramResult result = run_program(converter);
    ASSERT_EQ(result.status, 0) << converter[0] << ": " << result.err;
    std::filesystem::rename(path + ".new", path);
}
