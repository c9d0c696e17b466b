/* Parses the header of one DICOM file into image descriptions. */
#pragma once

#include "Engine/Dicom/dataset.h"
#include "Engine/Dicom/slice.h"

G_BEGIN_DECLS

/* Limits that are checked before any allocation. They are far above those of any real exam. */
constexpr int CTC_MAX_MATRIX = 2048;
constexpr int CTC_MAX_SLICES = 10000;
/* Far beyond any scanner's coordinates. Above it, the precision of a float is worse than 0.01 mm. */
constexpr double CTC_MAX_COORDINATE_MM = 1e5;
constexpr double CTC_MIN_PIXEL_MM = 0.01;
constexpr int CTC_MAX_PIXEL_MM = 100;
/* Direction cosines are often rounded to a few decimals. */
constexpr float CTC_DIRECTION_TOLERANCE = 0.01f;

typedef enum : uint8_t {
    CTC_IMAGE_SLICE,
    CTC_IMAGE_OTHER,   /* another modality, a localizer, a dose report or a map that is not in HU */
    CTC_IMAGE_INVALID, /* a CT slice that is damaged or lacks required attributes */
} CtcImageKind;

typedef struct {
    CtcImageKind kind;
    char reason[320]; /* a sentence for CTC_IMAGE_OTHER; for CTC_IMAGE_INVALID, the text after the file name */
    CtcSlice slice;   /* only the known identifiers, unless `kind` is CTC_IMAGE_SLICE */
} CtcImage;

/**
 * Appends to @images a CtcImage, without its `path`, for each frame of file @path; nothing if the file is not a
 * DICOM image. GDCM may abort, so call it only through ctc_run_isolated_job().
 */
void ctc_header_read(const char *path, GByteArray *images);

/** Appends a CtcImage of @kind, @slice and @reason to @images. */
void ctc_images_append(GByteArray *images, CtcImageKind kind, const CtcSlice *slice, const char *reason);

/** Returns a slice with the identifiers and the matrix size of @header. */
CtcSlice ctc_header_read_identity(const CtcDataSet *header);

/** Sets the geometry of @slice from its frame in @header. Returns nullptr on success, or a new error message. */
[[nodiscard]] char *ctc_header_read_geometry(const CtcDataSet *header, CtcSlice *slice);

/** Returns the data set with the attributes of @group for @slice: the per-frame item, the shared item, or @header. */
const CtcDataSet *ctc_header_find_functional_group(const CtcDataSet *header, const CtcSlice *slice, CtcTag group);

/** Returns a new message for ctc_file_error_new() that quotes attribute @tag of @set, followed by @expectation. */
[[nodiscard]] char *ctc_format_attribute_error(const CtcDataSet *set, CtcTag tag, const char *expectation);

G_END_DECLS
