#include "Engine/Export/Pdf/signed_pdf.h"

#include <cairo-pdf.h>
#include <turbojpeg.h>

#include "Engine/Base/dicom_format.h"
#include "Engine/Export/Pdf/colon_map.h"
#include "Engine/Rendering/key_images.h"
#include "Engine/Review/report_text.h"

/* Lengths are in points. */
constexpr double IMAGE_GAP = 3.0;
constexpr double CAPTION_HEIGHT = 28.0;
constexpr double MAX_LOGO_WIDTH = 160.0;
constexpr double MAX_LOGO_HEIGHT = 50.0;
constexpr double MAX_SNAPSHOT_HEIGHT = 290.0;

constexpr int KEY_IMAGE_JPEG_QUALITY = 95;

static const struct {
    double width, height;
} PAPER_SIZES[] = {[CTC_PAPER_A4] = {595, 842}, [CTC_PAPER_LETTER] = {612, 792}};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)

/* Borrows all that it points to. */
typedef struct {
    const CtcSignedDocument *document;
    const char *letterhead; /* may be nullptr */
    cairo_surface_t *logo;  /* may be nullptr */
} Content;

static void write_letterhead(CtcPageWriter *writer, const Content *content)
{
    if (content->letterhead == nullptr && content->logo == nullptr)
        return;
    double right = writer->right, logo_bottom = writer->y;
    if (content->logo != nullptr) {
        double aspect_ratio =
            (double)cairo_image_surface_get_width(content->logo) / cairo_image_surface_get_height(content->logo);
        double width = MIN(MAX_LOGO_WIDTH, MAX_LOGO_HEIGHT * aspect_ratio);
        ctc_page_writer_draw_image(writer, content->logo, right - width, width);
        logo_bottom += width / aspect_ratio;
        writer->right -= width + CTC_BLOCK_GAP;
    }
    g_auto(GStrv) parts = g_strsplit(content->letterhead != nullptr ? content->letterhead : "", "\n", 2);
    for (guint i = 0; parts[i] != nullptr; i++)
        ctc_page_writer_write_text(writer, i == 0 ? &CTC_STYLE_STRONG : &CTC_STYLE_SMALL, parts[i], CTC_PAGE_MARGIN);
    writer->right = right;
    writer->y = MAX(writer->y, logo_bottom);
    ctc_page_writer_draw_rule(writer);
}

static void write_heading(CtcPageWriter *writer, const CtcSignedDocument *document)
{
    static const struct {
        const char *label;
        CtcStudyAttribute attribute;
        char *(*format_value)(const char *value);
    } ROWS[] = {
        {CTC_MESSAGE("Patient"), CTC_ATTRIBUTE_PATIENT_NAME, ctc_format_person_name},
        {CTC_MESSAGE("Patient ID"), CTC_ATTRIBUTE_PATIENT_ID, g_strdup},
        {CTC_MESSAGE("Date of birth"), CTC_ATTRIBUTE_PATIENT_BIRTH_DATE, ctc_format_dicom_date},
        {CTC_MESSAGE("Sex"), CTC_ATTRIBUTE_PATIENT_SEX, g_strdup},
        {CTC_MESSAGE("Date of study"), CTC_ATTRIBUTE_STUDY_DATE, ctc_format_dicom_date},
        {CTC_MESSAGE("Accession number"), CTC_ATTRIBUTE_ACCESSION_NUMBER, g_strdup},
        {CTC_MESSAGE("Referred by"), CTC_ATTRIBUTE_REFERRING_PHYSICIAN_NAME, ctc_format_person_name},
        {CTC_MESSAGE("Institution"), CTC_ATTRIBUTE_INSTITUTION_NAME, g_strdup},
    };
    ctc_page_writer_write_text(writer, &CTC_STYLE_TITLE, ctc_translate(CTC_REPORT_TITLE), CTC_PAGE_MARGIN);
    writer->y += CTC_BLOCK_GAP;
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        g_autofree char *value = ROWS[i].format_value(ctc_signed_document_get_attribute(document, ROWS[i].attribute));
        ctc_page_writer_write_labeled_text(writer, ctc_translate(ROWS[i].label),
                                           i == 0 ? &CTC_STYLE_STRONG : &CTC_STYLE_BODY, value);
    }
    ctc_page_writer_draw_rule(writer);
}

static bool is_summary_section(const CtcReportSection *section)
{
    return g_strv_contains((const char *const[]){"Impression", "Recommendation", "Amendment", nullptr}, section->key);
}

/* Writes the sections that open @report beside the map, and returns their number. */
static guint write_summary(CtcPageWriter *writer, const CtcSignedReport *report)
{
    const GPtrArray *sections = report->sections;
    if (sections->len == 0 || !is_summary_section(sections->pdata[0]))
        return 0;
    ctc_page_writer_reserve_height(writer, CTC_COLON_MAP_HEIGHT);
    double right = writer->right, map_bottom = writer->y + CTC_COLON_MAP_HEIGHT;
    int map_page = writer->page;
    ctc_draw_colon_map(writer, report->lesions, right - CTC_COLON_MAP_WIDTH);
    writer->right -= CTC_COLON_MAP_WIDTH + 2 * CTC_BLOCK_GAP;
    guint count = 0;
    for (; count < sections->len && is_summary_section(sections->pdata[count]); count++) {
        const CtcReportSection *section = sections->pdata[count];
        writer->y += count > 0 ? CTC_BLOCK_GAP : 0;
        ctc_page_writer_reserve_height(writer, CAPTION_HEIGHT);
        ctc_page_writer_write_text(writer, &CTC_STYLE_LABEL, section->title, CTC_PAGE_MARGIN);
        ctc_page_writer_write_text(writer, &CTC_STYLE_STRONG, section->text, CTC_PAGE_MARGIN);
    }
    writer->right = right;
    if (writer->page == map_page)
        writer->y = MAX(writer->y, map_bottom);
    ctc_page_writer_draw_rule(writer);
    return count;
}

static void write_sections(CtcPageWriter *writer, const CtcSignedReport *report)
{
    guint summary_count = write_summary(writer, report);
    for (guint i = summary_count; i < report->sections->len; i++) {
        const CtcReportSection *section = report->sections->pdata[i];
        /* That section repeats the captions, for the forms of the report that have no images. */
        if (g_str_equal(section->key, "Snapshots") && report->snapshots->len > 0)
            continue;
        bool is_conclusion = summary_count == 0 && g_str_equal(section->key, "Assessment");
        const CtcTextStyle *style = is_conclusion                         ? &CTC_STYLE_STRONG
                                    : g_str_equal(section->key, "Notice") ? &CTC_STYLE_LABEL
                                                                          : &CTC_STYLE_BODY;
        ctc_page_writer_write_labeled_text(writer, section->title, style, section->text);
        writer->y += CTC_BLOCK_GAP;
    }
}

static char *format_key_image_caption(const CtcReportedLocation *location)
{
    const CtcSlice *slice = ctc_stack_locate_point(location->stack, location->center_mm).slice;
    const char *name = location->lesion->name;
    g_autofree char *translated_name =
        g_str_has_prefix(name, "Lesion ")
            ? ctc_format_message("Lesion {number}", "number", name + strlen("Lesion "), nullptr)
            : g_strdup(name);
    return ctc_format_message(slice->frame > 0 ? CTC_MESSAGE("{lesion}, {position}: series {series}, frame {number}")
                                               : CTC_MESSAGE("{lesion}, {position}: series {series}, image {number}"),
                              "lesion", translated_name, "position", ctc_translate(location->reported->text), "series",
                              ctc_format_number("%.0f", slice->series_number).text, "number",
                              ctc_format_number("%.0f", slice->frame > 0 ? slice->frame : slice->instance_number).text,
                              nullptr);
}

static void free_jpeg(void *jpeg)
{
    tjFree(jpeg);
}

/* Gives @image a JPEG for Cairo to embed, which is ten times faster than its own compression. That is the fallback. */
static void attach_jpeg(const CtcImage *image)
{
    cairo_surface_t *surface = cairo_get_target(image->cairo);
    cairo_surface_flush(surface);
    tjhandle compressor = tjInitCompress();
    unsigned char *jpeg = nullptr;
    unsigned long size = 0;
    if (tjCompress2(compressor, (const unsigned char *)image->pixels, image->width, 0, image->height, TJPF_BGRX, &jpeg,
                    &size, TJSAMP_444, KEY_IMAGE_JPEG_QUALITY, TJFLAG_ACCURATEDCT) != 0 ||
        cairo_surface_set_mime_data(surface, CAIRO_MIME_TYPE_JPEG, jpeg, size, free_jpeg, jpeg) != CAIRO_STATUS_SUCCESS)
        tjFree(jpeg);
    tjDestroy(compressor);
}

static void compress_key_images(const GArray *locations)
{
#pragma omp parallel for schedule(dynamic)
    for (guint i = 0; i < locations->len; i++) {
        const GPtrArray *images = ctc_reported_locations_get_element(locations, i)->key_images;
        for (guint k = 0; images != nullptr && k < images->len; k++)
            attach_jpeg(images->pdata[k]);
    }
}

static void draw_key_images(CtcPageWriter *writer, const CtcReportedLocation *location)
{
    const GPtrArray *images = location->key_images;
    if (images == nullptr)
        return;
    double side = (ctc_page_writer_get_text_width(writer) + IMAGE_GAP) / CTC_KEY_IMAGE_COUNT - IMAGE_GAP;
    ctc_page_writer_reserve_height(writer, side + CAPTION_HEIGHT);
    g_autofree char *caption = format_key_image_caption(location);
    ctc_page_writer_write_text(writer, &CTC_STYLE_BODY, caption, CTC_PAGE_MARGIN);
    writer->y += IMAGE_GAP;
    for (guint i = 0; i < images->len; i++)
        ctc_page_writer_draw_image(writer, cairo_get_target(((const CtcImage *)images->pdata[i])->cairo),
                                   CTC_PAGE_MARGIN + i * (side + IMAGE_GAP), side);
    writer->y += side + CTC_BLOCK_GAP;
}

/* Cairo embeds the JPEG as it is, in place of the surface's pixels. The caption is beside the image. */
static void draw_snapshot(CtcPageWriter *writer, const CtcAnnotation *snapshot, guint index)
{
    double aspect_ratio = (double)snapshot->width / snapshot->height;
    double width = MIN(0.6 * ctc_page_writer_get_text_width(writer), MAX_SNAPSHOT_HEIGHT * aspect_ratio);
    ctc_page_writer_reserve_height(writer, width / aspect_ratio);
    g_autoptr(cairo_surface_t) image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, snapshot->width, snapshot->height);
    cairo_surface_set_mime_data(image, CAIRO_MIME_TYPE_JPEG, g_bytes_get_data(snapshot->image, nullptr),
                                g_bytes_get_size(snapshot->image), nullptr, nullptr);
    ctc_page_writer_draw_image(writer, image, CTC_PAGE_MARGIN, width);
    double image_bottom = writer->y + width / aspect_ratio;
    int image_page = writer->page;
    g_autofree char *caption = ctc_format_snapshot_caption(snapshot, index);
    ctc_page_writer_write_text(writer, &CTC_STYLE_BODY, caption, CTC_PAGE_MARGIN + width + CTC_BLOCK_GAP);
    writer->y = (writer->page == image_page ? MAX(writer->y, image_bottom) : writer->y) + CTC_BLOCK_GAP;
}

static cairo_status_t append_bytes(void *array, const unsigned char *data, unsigned int length)
{
    g_byte_array_append(array, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static GBytes *render_pages(CtcPageWriter *writer, const Content *content, GError **error)
{
    const CtcSignedReport *report = content->document->content->report;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(cairo_surface_t) surface =
        cairo_pdf_surface_create_for_stream(append_bytes, bytes, writer->page_width, writer->page_height);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, ctc_translate(CTC_REPORT_TITLE));
    writer->cairo = cairo_create(surface);
    writer->page = 0;
    ctc_page_writer_start_page(writer);
    write_letterhead(writer, content);
    write_heading(writer, content->document);
    write_sections(writer, report);
    for (guint i = 0; i < content->document->locations->len; i++)
        draw_key_images(writer, ctc_reported_locations_get_element(content->document->locations, i));
    for (guint i = 0; i < report->snapshots->len; i++)
        draw_snapshot(writer, report->snapshots->pdata[i], i);
    cairo_surface_finish(surface);
    cairo_status_t status = cairo_status(writer->cairo) ? cairo_status(writer->cairo) : cairo_surface_status(surface);
    cairo_destroy(writer->cairo);
    if (status != CAIRO_STATUS_SUCCESS) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "cannot create the PDF: %s", cairo_status_to_string(status));
        return nullptr;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

static cairo_surface_t *read_logo(const char *path, GError **error)
{
    if (!ctc_check_logo_file(path, error))
        return nullptr;
    g_autoptr(cairo_surface_t) logo = cairo_image_surface_create_from_png(path);
    if (cairo_surface_status(logo) == CAIRO_STATUS_SUCCESS)
        return g_steal_pointer(&logo);
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "the logo %s is a damaged PNG", path);
    return nullptr;
}

GBytes *ctc_render_signed_pdf(const CtcSignedDocument *document, const CtcReportLayout *layout, GError **error)
{
    g_autoptr(cairo_surface_t) logo = layout->logo_path != nullptr ? read_logo(layout->logo_path, error) : nullptr;
    if (layout->logo_path != nullptr && logo == nullptr)
        return nullptr;
    compress_key_images(document->locations);
    const Content content = {document, layout->letterhead, logo};
    g_autofree char *name =
        ctc_format_person_name(ctc_signed_document_get_attribute(document, CTC_ATTRIBUTE_PATIENT_NAME));
    g_autofree char *date =
        ctc_format_dicom_date(ctc_signed_document_get_attribute(document, CTC_ATTRIBUTE_STUDY_DATE));
    const char *patient_id = ctc_signed_document_get_attribute(document, CTC_ATTRIBUTE_PATIENT_ID);
    g_autofree char *study = g_strconcat(patient_id, *patient_id != '\0' && *date != '\0' ? " · " : "", date, nullptr);
    CtcPageWriter writer = {.page_width = PAPER_SIZES[layout->paper_size].width,
                            .page_height = PAPER_SIZES[layout->paper_size].height,
                            .patient_text = name,
                            .study_text = study};
    /* The first pass counts the pages. */
    g_autoptr(GBytes) first_pass = render_pages(&writer, &content, error);
    writer.page_count = writer.page;
    return first_pass != nullptr ? render_pages(&writer, &content, error) : nullptr;
}
