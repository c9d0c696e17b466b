#include "Engine/Export/Dicom/key_capture.h"

#include "Engine/Rendering/key_images.h"
#include "Engine/Rendering/views.h"

constexpr int WIDTH_PIXELS = CTC_KEY_IMAGE_COUNT * CTC_VIEW_SIDE_PIXELS;
constexpr int CAPTION_HEIGHT_PIXELS = 32;
constexpr int MARGIN_PIXELS = 10;
constexpr int CHANNEL_COUNT = 3;

/* Anonymizers do not modify pixels, so the caption contains no name, date or UID, and no text entered by a reader. */
static char *format_caption(const CtcReportedLocation *location)
{
    const CtcReportedLesion *lesion = location->lesion;
    g_autofree char *label = ctc_reported_location_format_label(location);
    GString *caption = g_string_new(nullptr);
    g_string_printf(caption, "%s: %.1f mm", label, ctc_reported_location_get_diameter_mm(location));
    if (lesion->has_morphology)
        g_string_append_printf(caption, ", %s", ctc_morphology_get_name(lesion->morphology));
    if (lesion->segment != CTC_SEGMENT_UNKNOWN)
        g_string_append_printf(caption, ", %s", ctc_segment_get_name(lesion->segment));
    return g_string_free(caption, false);
}

static CtcImage *render_image_row(const CtcReportedLocation *location, bool accepted)
{
    const GPtrArray *images = location->key_images;
    CtcImage *row = ctc_image_new(WIDTH_PIXELS, CAPTION_HEIGHT_PIXELS + CTC_VIEW_SIDE_PIXELS, nullptr, 0, 0);
    for (guint i = 0; i < images->len; i++) {
        const CtcImage *image = images->pdata[i];
        cairo_set_source_surface(row->cairo, cairo_get_target(image->cairo), i * CTC_VIEW_SIDE_PIXELS,
                                 CAPTION_HEIGHT_PIXELS);
        cairo_paint(row->cairo);
    }
    g_autofree char *caption = format_caption(location);
    ctc_image_draw_text(row, caption, MARGIN_PIXELS, CAPTION_HEIGHT_PIXELS / 2.0, 0);
    ctc_image_draw_text(row, accepted ? "Accepted by the reader" : "CAD MARK, NOT REVIEWED",
                        WIDTH_PIXELS - MARGIN_PIXELS, CAPTION_HEIGHT_PIXELS / 2.0, 1);
    cairo_surface_flush(cairo_get_target(row->cairo));
    return row;
}

static void append_rgb_bytes(GByteArray *bytes, const CtcImage *image)
{
    size_t count = (size_t)image->width * image->height, offset = bytes->len;
    guint8 *rgb = g_byte_array_set_size(bytes, offset + CHANNEL_COUNT * count)->data + offset;
    for (const CtcColor *pixel = image->pixels, *end = pixel + count; pixel < end; pixel++) {
        CtcColor color = *pixel;
        *rgb++ = color >> 16;
        *rgb++ = color >> 8;
        *rgb++ = color;
    }
}

CtcDataSet *ctc_key_capture_new(const CtcReportedLocation *locations, int location_count, bool accepted,
                                const CtcDataSet *source)
{
    /* With the modality CT, the plugin would treat it as an input image. */
    const CtcObjectDescriptor descriptor = {CTC_SECONDARY_CAPTURE_STORAGE, "OT",
                                            accepted ? "Colon key images (accepted lesions)"
                                                     : "Colon CAD key images " CTC_NOT_REVIEWED,
                                            accepted ? CTC_SERIES_ACCEPTED_KEY_IMAGES : CTC_SERIES_MARK_KEY_IMAGES};
    const CtcTextAttribute attributes[] = {
        {CTC_TAG_IMAGE_TYPE, "DERIVED\\SECONDARY"}, {CTC_TAG_CONVERSION_TYPE, "WSD"},
        {CTC_TAG_BODY_PART_EXAMINED, "COLON"},      {CTC_TAG_PATIENT_ORIENTATION, nullptr},
        {CTC_TAG_BURNED_IN_ANNOTATION, "NO"}, /* this attribute concerns only identifying text */
    };
    g_autoptr(CtcDataSet) capture = ctc_object_new(&descriptor, source);
    ctc_dataset_set_texts(capture, attributes, G_N_ELEMENTS(attributes));
    g_autoptr(GByteArray) pixels = g_byte_array_new();
    int height_pixels = 0;
    for (const CtcReportedLocation *location = locations; location < locations + location_count; location++) {
        if (location->key_images == nullptr)
            continue;
        g_autoptr(CtcImage) row = render_image_row(location, accepted);
        append_rgb_bytes(pixels, row);
        height_pixels += row->height;
        ctc_dataset_append_image_reference(
            capture, CTC_TAG_SOURCE_IMAGE_SEQUENCE,
            ctc_slice_get_reference(ctc_stack_locate_point(location->stack, location->center_mm).slice));
    }
    ctc_object_set_pixels(capture, WIDTH_PIXELS, height_pixels, CHANNEL_COUNT, CHAR_BIT, pixels);
    return height_pixels > 0 ? g_steal_pointer(&capture) : nullptr;
}
