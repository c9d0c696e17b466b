/* One DICOM file, with checks for damage that GDCM does not detect. GDCM may abort, so call these functions only
 * through ctc_run_isolated_job(). Error messages are suitable for ctc_file_error_new(), and valid until
 * the next call on the file. */
#pragma once

#include "Engine/Dicom/dataset.h"
#include "Engine/Dicom/slice.h"

G_BEGIN_DECLS

typedef struct CtcImageFile CtcImageFile;

/** Returns a new object for file @path. It never fails: ctc_image_file_check_integrity() reports errors. */
[[nodiscard]] CtcImageFile *ctc_image_file_open(const char *path);
void ctc_image_file_free(CtcImageFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcImageFile, ctc_image_file_free)

/** Returns the attributes that could be read, which @file owns, or nullptr if @file is not DICOM. */
const CtcDataSet *ctc_image_file_get_header(const CtcImageFile *file);

/** Returns nullptr if @file is an intact image, or else an error message. */
[[nodiscard]] const char *ctc_image_file_check_integrity(const CtcImageFile *file);

/**
 * Sets `offset`, `big_endian` and `fingerprint` of @slice from its frame number and size in @file, and `is_lossy` if
 * its compression is. Returns nullptr on success, or an error message.
 */
[[nodiscard]] const char *ctc_image_file_find_pixels(const CtcImageFile *file, CtcSlice *slice);

/**
 * Returns the Pixel Data of @file, which owns it, and stores its size in @byte_count. That is 0 unless the data is
 * uncompressed and little-endian.
 */
const guint8 *ctc_image_file_get_native_pixels(const CtcImageFile *file, size_t *byte_count);

/** Appends the 16-bit stored values of @slice in @file to @pixels. Returns nullptr on success, or an error message. */
[[nodiscard]] const char *ctc_image_file_decode_slice(const CtcImageFile *file, const CtcSlice *slice,
                                                      GByteArray *pixels);

G_END_DECLS
