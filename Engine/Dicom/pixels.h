/* Reads the pixels of slices, in Hounsfield units. Padding becomes CTC_MIN_HU. */
#pragma once

#include "Engine/Dicom/slice.h"

G_BEGIN_DECLS

/** Reads DICOM slices in any order. */
typedef struct CtcPixelReader CtcPixelReader;

/**
 * Decodes the compressed ones among @count @slices of one catalog, and returns a new reader, which borrows @slices.
 * Returns nullptr with @error if no process or storage is available for decoding.
 */
[[nodiscard]] CtcPixelReader *ctc_pixel_reader_new(const CtcSlice *slices, int count, GError **error);
void ctc_pixel_reader_free(CtcPixelReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcPixelReader, ctc_pixel_reader_free)

/** Returns whether slice @index of @reader could not be decoded, or a call could not read it. */
bool ctc_pixel_reader_has_failed(const CtcPixelReader *reader, int index);

/** Writes the pixels of slice @index of @reader to @hu. Returns false if it is unreadable. Thread-safe. */
[[nodiscard]] bool ctc_pixel_reader_read_slice(CtcPixelReader *reader, int index, int16_t *hu);

/** Returns false with the @error of the first slice of @reader that has failed, if there is one. */
[[nodiscard]] bool ctc_pixel_reader_check(const CtcPixelReader *reader, GError **error);

/** Receives the pixels @hu of slice @index, which are valid only during the call. Called from several threads. */
typedef void CtcSliceReceiver(int index, const int16_t *hu, void *context);

/**
 * Calls @receive with @context for each readable slice among @count @slices, which may be of a NIfTI file. Returns
 * false with the @error of the first unreadable slice, if there is one.
 */
[[nodiscard]] bool ctc_pixels_read(const CtcSlice *slices, int count, CtcSliceReceiver *receive, void *context,
                                   GError **error);

G_END_DECLS
