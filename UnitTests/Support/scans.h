// The real scans, which are not part of the project. A test skips itself unless `has_real_scans()`.
#pragma once

#include <filesystem>

#include "Engine/Dicom/catalog.h"
#include "UnitTests/Support/volumes.h"

inline constexpr const char *NO_REAL_SCANS = "no real scans: set CTC_TEST_DATA";

inline std::filesystem::path get_real_scans_directory()
{
    const char *directory = g_getenv("CTC_TEST_DATA");
    return directory != nullptr ? directory : CTC_SOURCE_DIR "/../shared/data";
}

inline bool has_real_scans()
{
    return std::filesystem::is_directory(get_real_scans_directory() / "b-supine");
}

inline Volume read_real_scan(const char *name)
{
    g_autoptr(GError) error = nullptr;
    Volume scan = wrap_volume(ctc_volume_read((get_real_scans_directory() / name).c_str(), &error));
    if (!scan)
        throw std::runtime_error(error->message);
    return scan;
}
