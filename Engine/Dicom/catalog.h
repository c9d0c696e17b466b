/* The studies and stacks in a set of files and directories, found from their headers alone. */
#pragma once

#include "Engine/Dicom/frame_cache.h"
#include "Engine/Dicom/stack.h"
#include "Engine/Dicom/zip_input.h"

G_BEGIN_DECLS

typedef struct {
    CtcUid uid;
    GPtrArray *stacks; /* CtcStack, by series number; series without images, such as reports, are omitted */
} CtcStudy;

typedef struct {
    GPtrArray *studies;     /* CtcStudy, by UID */
    GPtrArray *unreadable;  /* an error message for each unreadable file or directory of no known series */
    GPtrArray *paths;       /* the paths of all files found; CtcSlice.path points to these */
    CtcZipInput *zip_input; /* nullptr unless some of `paths` are extracted from archives */
    CtcFrameCache *frame_cache;
} CtcCatalog;

/**
 * Returns a new catalog of @paths, a nullptr-terminated array. Directories are searched recursively, ZIP archives are
 * extracted, and files that are neither DICOM nor NIfTI are ignored. A damaged file sets the `error` of its stack.
 * Returns nullptr with @error if a path does not exist or no image is found.
 */
[[nodiscard]] CtcCatalog *ctc_catalog_scan(const char *const *paths, GError **error);
void ctc_catalog_free(CtcCatalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcCatalog, ctc_catalog_free)

/**
 * Returns a new array of the stacks of @series_uid, in order. If @series_uid is nullptr, it holds all stacks except
 * those with CTC_ERROR_NOT_CTC. @catalog keeps ownership of the stacks.
 */
[[nodiscard]] GPtrArray *ctc_catalog_get_stacks(const CtcCatalog *catalog, const char *series_uid);

/**
 * Returns stack @scan_number (from 1) of ctc_catalog_get_stacks(@catalog, @series_uid), or the only stack if
 * @scan_number is 0. @catalog owns it. Returns nullptr with @error if there is no such stack or the choice is
 * ambiguous.
 */
[[nodiscard]] const CtcStack *ctc_catalog_select_stack(const CtcCatalog *catalog, const char *series_uid,
                                                       int scan_number, GError **error);

/** Returns a new volume of the only CT stack under @path, or nullptr with @error if there are none or several. */
[[nodiscard]] CtcVolume *ctc_volume_read(const char *path, GError **error);

G_END_DECLS
