#include "Engine/Dicom/pixels.h"

#include <fcntl.h>
#include <unistd.h>

#include "Engine/Dicom/frame_cache.h"
#include "Engine/Dicom/nifti_series.h"
#include "Engine/Image/kernel.h"
#include "Engine/Image/volume.h"

struct CtcPixelReader {
    const CtcSlice *slices;
    int count;
    /* One per slice. An uncompressed slice uses only `error_message`, which is accessed atomically. */
    CtcCachedFrame *frames;
};

/* Flipping the sign bit turns a stored value into an unsigned code, `stored + sign`, that fits in 16 bits. Most scans
 * only add an integer to it, which needs no wider type. */
CTC_VECTORIZED static void rescale_pixels(uint16_t *values, size_t count, CtcPixelFormat format, bool big_endian)
{
    if (big_endian)
        for (size_t i = 0; i < count; i++)
            values[i] = values[i] << 8 | values[i] >> 8;
    const uint16_t mask = (1 << format.bits_stored) - 1, sign = format.is_signed ? 1 << (format.bits_stored - 1) : 0;
    const int low = MAX(format.padding_low, -sign), high = MIN(format.padding_high, mask - sign);
    const uint16_t padding_low = low <= high ? low + sign : 1, padding_high = low <= high ? high + sign : 0;
    const float offset = format.intercept - sign;
    if (format.slope == 1 && format.intercept == rintf(format.intercept) && offset <= CTC_MAX_HU &&
        offset + mask >= CTC_MIN_HU) {
        const uint16_t min_code = ctc_max(CTC_MIN_HU - offset, 0), max_code = ctc_min(CTC_MAX_HU - offset, mask);
        const uint16_t wrapped_offset = (int)offset;
        for (size_t i = 0; i < count; i++) {
            uint16_t code = (values[i] & mask) ^ sign, raised = MAX(code, min_code);
            uint16_t hu = MIN(raised, max_code) + wrapped_offset;
            bool is_padding = (code >= padding_low) & (code <= padding_high);
            values[i] = is_padding ? (uint16_t)CTC_MIN_HU : hu;
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t code = (values[i] & mask) ^ sign;
        int16_t hu = ctc_round_hu((code - sign) * format.slope + format.intercept);
        bool is_padding = (code >= padding_low) & (code <= padding_high);
        values[i] = is_padding ? CTC_MIN_HU : hu;
    }
}

CtcPixelReader *ctc_pixel_reader_new(const CtcSlice *slices, int count, GError **error)
{
    g_autoptr(CtcPixelReader) reader = g_new(CtcPixelReader, 1);
    *reader = (CtcPixelReader){slices, count, g_new0(CtcCachedFrame, (guint)count)};
    if (count > 0 && !ctc_frame_cache_acquire(slices->frame_cache, slices, count, reader->frames, error))
        return nullptr;
    return g_steal_pointer(&reader);
}

void ctc_pixel_reader_free(CtcPixelReader *reader)
{
    if (reader->count > 0)
        ctc_frame_cache_release(reader->slices->frame_cache);
    g_free(reader->frames);
    g_free(reader);
}

bool ctc_pixel_reader_has_failed(const CtcPixelReader *reader, int index)
{
    return g_atomic_pointer_get(&reader->frames[index].error_message) != nullptr;
}

bool ctc_pixel_reader_read_slice(CtcPixelReader *reader, int index, int16_t *hu)
{
    if (ctc_pixel_reader_has_failed(reader, index))
        return false;
    const CtcSlice *slice = &reader->slices[index];
    CtcCachedFrame *frame = &reader->frames[index];
    bool is_native = slice->offset != 0;
    int descriptor = is_native ? open(slice->path, O_RDONLY | O_CLOEXEC) : frame->descriptor;
    size_t size = ctc_slice_get_byte_count(slice);
    bool succeeded =
        descriptor >= 0 && pread(descriptor, hu, size, is_native ? slice->offset : frame->offset) == (ssize_t)size;
    if (is_native && descriptor >= 0)
        close(descriptor);
    if (succeeded)
        rescale_pixels((uint16_t *)hu, size / sizeof *hu, slice->format, slice->big_endian);
    else
        g_atomic_pointer_set(&frame->error_message, "can no longer be read");
    return succeeded;
}

bool ctc_pixel_reader_check(const CtcPixelReader *reader, GError **error)
{
    for (int i = 0; i < reader->count; i++)
        if (ctc_pixel_reader_has_failed(reader, i)) {
            g_propagate_error(
                error, ctc_file_error_new(CTC_ERROR_FAILED, reader->slices[i].path, reader->frames[i].error_message));
            return false;
        }
    return true;
}

bool ctc_pixels_read(const CtcSlice *slices, int count, CtcSliceReceiver *receive, void *context, GError **error)
{
    if (count > 0 && ctc_is_nifti_path(slices->path))
        return ctc_nifti_read_pixels(slices, count, receive, context, error);
    g_autoptr(CtcPixelReader) reader = ctc_pixel_reader_new(slices, count, error);
    if (reader == nullptr)
        return false;
#pragma omp parallel
    {
        g_autoptr(GByteArray) buffer = g_byte_array_new();
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < count; i++) {
            int16_t *hu = (void *)g_byte_array_set_size(buffer, ctc_slice_get_byte_count(&slices[i]))->data;
            if (ctc_pixel_reader_read_slice(reader, i, hu))
                receive(i, hu, context);
        }
    }
    return ctc_pixel_reader_check(reader, error);
}
