#include "Engine/Analysis/volume_export.h"

#include "Engine/Dicom/catalog.h"

bool ctc_export_volume(const char *const *paths, const char *series_uid, int scan_number, CtcSliceSelection selection,
                       const char *output_path, GError **error)
{
    g_autoptr(CtcCatalog) catalog = ctc_catalog_scan(paths, error);
    const CtcStack *stack =
        catalog != nullptr ? ctc_catalog_select_stack(catalog, series_uid, scan_number, error) : nullptr;
    return stack != nullptr && ctc_write_volume_file(stack, selection, output_path, error);
}
