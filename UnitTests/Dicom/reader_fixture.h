// A fixture with a small reference volume, and functions that read a series back from its directory.
#pragma once

#include "Engine/Dicom/catalog.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/series.h"
#include "UnitTests/Support/temporary_directory.h"

// A linear function, so interpolation is exact. Its slope differs along each axis, so any flip or transposition is
// detected.
inline float compute_ramp_hu(CtcVec3 point_mm)
{
    return 11 * point_mm.x + 5 * point_mm.y - 17 * point_mm.z;
}

inline const CtcGrid GRID = {36, 32, 12, {-14, -12, -10}, {0.8f, 0.75f, 1.5f}};

class DicomReader : public testing::Test
{
  protected:
    const std::vector<CtcStack *> &scan_stacks();
    Volume read_volume();
    // Returns the error message from reading the directory's only stack, and expects the error to have `code`.
    std::string get_read_error(CtcErrorCode code = CTC_ERROR_FAILED);
    void expect_reference_volume(const Volume &volume) const;

    TemporaryDirectory directory;
    const Volume reference = make_volume(GRID, compute_ramp_hu);
    std::unique_ptr<CtcCatalog, decltype(&ctc_catalog_free)> catalog{nullptr, ctc_catalog_free};
    std::vector<CtcStack *> stacks;
};

struct TransferSyntax {
    const char *name;
    std::vector<std::string> converter;
    bool compressed = true;
};

extern const std::vector<TransferSyntax> TRANSFER_SYNTAXES;

class DicomReaderBySyntax : public DicomReader, public testing::WithParamInterface<TransferSyntax>
{
};

inline void PrintTo(const TransferSyntax &syntax, std::ostream *stream)
{
    *stream << syntax.name;
}
