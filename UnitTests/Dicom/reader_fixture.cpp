#include "UnitTests/Dicom/reader_fixture.h"

#include <algorithm>

// The encoders are from DCMTK, which is independent of the decoding library, except for JPEG 2000, which DCMTK lacks.
const std::vector<TransferSyntax> TRANSFER_SYNTAXES = {
    {"Implicit", {"dcmconv", "+ti"}, false},
    {"Explicit", {"dcmconv", "+te"}, false},
    {"BigEndian", {"dcmconv", "+tb"}, false},
    {"Deflated", {"dcmconv", "+td"}, false},
    {"WithoutMetaHeader", {"dcmconv", "+ti", "-F"}, false},
    {"JpegLossless", {"dcmcjpeg", "+e1"}},
    {"JpegLosslessAnyPredictor", {"dcmcjpeg", "+el"}},
    {"JpegLs", {"dcmcjpls"}},
    {"Jpeg2000", {"gdcmconv", "--j2k"}},
    {"Rle", {"dcmcrle"}},
};

INSTANTIATE_TEST_SUITE_P(All, DicomReaderBySyntax, testing::ValuesIn(TRANSFER_SYNTAXES),
                         testing::PrintToStringParamName());

const std::vector<CtcStack *> &DicomReader::scan_stacks()
{
    const char *paths[] = {directory.path.c_str(), nullptr};
    g_autoptr(GError) error = nullptr;
    catalog.reset(ctc_catalog_scan(paths, &error));
    if (!catalog)
        throw std::runtime_error(error->message);
    const GPtrArray *found = static_cast<CtcStudy *>(catalog->studies->pdata[0])->stacks;
    auto **first = reinterpret_cast<CtcStack **>(found->pdata);
    stacks.assign(first, first + found->len);
    return stacks;
}

Volume DicomReader::read_volume()
{
    g_autoptr(GError) error = nullptr;
    Volume volume = wrap_volume(ctc_volume_read(directory.path.c_str(), &error));
    if (!volume)
        throw std::runtime_error(error->message);
    return volume;
}

std::string DicomReader::get_read_error(CtcErrorCode code)
{
    EXPECT_EQ(scan_stacks().size(), 1U);
    g_autoptr(GError) error = nullptr;
    wrap_volume(ctc_stack_read(stacks[0], &error));
    EXPECT_TRUE(g_error_matches(error, CTC_ERROR, code));
    return error != nullptr ? error->message : "";
}

void DicomReader::expect_reference_volume(const Volume &volume) const
{
    ASSERT_TRUE(volume);
    EXPECT_EQ(volume->grid.nx, GRID.nx);
    EXPECT_EQ(volume->grid.ny, GRID.ny);
    EXPECT_LT(ctc_vec3_get_distance(volume->grid.origin_mm, GRID.origin_mm), 1e-3);
    EXPECT_LT(ctc_vec3_get_distance(volume->grid.spacing_mm, GRID.spacing_mm), 1e-5);
    EXPECT_EQ(get_voxels(*volume), get_voxels(*reference));
    EXPECT_EQ(std::count(volume->missing, volume->missing + volume->grid.nz, true), 0);
}
