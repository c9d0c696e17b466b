#include "Engine/Export/Pdf/page_writer.h"

#include <pango/pangocairo.h>

#include "Engine/Review/translation.h"

constexpr double LABEL_WIDTH = 112.0;
constexpr int POINTS_PER_INCH = 72;
/* A label moves to a new page unless this height is available. */
constexpr double MIN_BLOCK_HEIGHT = 28.0;

const CtcTextStyle CTC_STYLE_TITLE = {"Noto Sans,Sans Bold 16", 0};
const CtcTextStyle CTC_STYLE_BODY = {"Noto Sans,Sans 10", 0};
const CtcTextStyle CTC_STYLE_STRONG = {"Noto Sans,Sans Bold 10", 0};
const CtcTextStyle CTC_STYLE_LABEL = {"Noto Sans,Sans 10", 0.35};
const CtcTextStyle CTC_STYLE_SMALL = {"Noto Sans,Sans 8", 0.35};

/* `text` is set as plain text, so that a name or a comment cannot be interpreted as Pango markup. */
static PangoLayout *create_layout(const CtcPageWriter *writer, const CtcTextStyle *style, const char *text,
                                  double width)
{
    PangoLayout *layout = pango_cairo_create_layout(writer->cairo);
    pango_cairo_context_set_resolution(pango_layout_get_context(layout), POINTS_PER_INCH);
    pango_context_set_round_glyph_positions(pango_layout_get_context(layout), false);
    PangoFontDescription *font = pango_font_description_from_string(style->font);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_width(layout, pango_units_from_double(width));
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_text(layout, text, -1);
    return layout;
}

static void move_pen(const CtcPageWriter *writer, const CtcTextStyle *style, double x, double y)
{
    cairo_set_source_rgb(writer->cairo, style->gray, style->gray, style->gray);
    cairo_move_to(writer->cairo, x, y);
}

/* Draws one line of the header. @start and @width are fractions of the text width. */
static void draw_header_text(const CtcPageWriter *writer, const char *text, double start, double width)
{
    double text_width = ctc_page_writer_get_text_width(writer);
    g_autoptr(PangoLayout) layout = create_layout(writer, &CTC_STYLE_SMALL, text, width * text_width);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_set_single_paragraph_mode(layout, true);
    pango_layout_set_auto_dir(layout, false);
    move_pen(writer, &CTC_STYLE_SMALL, CTC_PAGE_MARGIN + start * text_width, CTC_PAGE_MARGIN - 3 * CTC_BLOCK_GAP);
    pango_cairo_show_layout(writer->cairo, layout);
}

/* Every page identifies the patient, because printed pages can be separated. */
void ctc_page_writer_start_page(CtcPageWriter *writer)
{
    if (writer->page++ > 0)
        cairo_show_page(writer->cairo);
    g_autofree char *number =
        ctc_format_message("Page {number} of {count}", "number", ctc_format_number("%.0f", writer->page).text, "count",
                           ctc_format_number("%.0f", writer->page_count).text, nullptr);
    draw_header_text(writer, writer->patient_text, 0, 0.48);
    draw_header_text(writer, writer->study_text, 0.5, 0.36);
    draw_header_text(writer, number, 0.88, 0.16);
    writer->y = CTC_PAGE_MARGIN + CTC_BLOCK_GAP;
    writer->right = writer->page_width - CTC_PAGE_MARGIN;
}

void ctc_page_writer_reserve_height(CtcPageWriter *writer, double height)
{
    if (writer->y + height > writer->page_height - CTC_PAGE_MARGIN)
        ctc_page_writer_start_page(writer);
}

void ctc_page_writer_draw_centered_text(const CtcPageWriter *writer, const CtcTextStyle *style, const char *text,
                                        double x, double y)
{
    g_autoptr(PangoLayout) layout = create_layout(writer, style, text, writer->page_width);
    PangoRectangle extents;
    pango_layout_get_extents(layout, nullptr, &extents);
    move_pen(writer, style, x - pango_units_to_double(extents.x + extents.width / 2),
             y - pango_units_to_double(extents.height / 2));
    pango_cairo_show_layout(writer->cairo, layout);
}

void ctc_page_writer_write_text(CtcPageWriter *writer, const CtcTextStyle *style, const char *text, double x)
{
    g_autoptr(PangoLayout) layout = create_layout(writer, style, text, writer->right - x);
    for (GSList *lines = pango_layout_get_lines_readonly(layout); lines != nullptr; lines = lines->next) {
        PangoRectangle extents;
        pango_layout_line_get_extents(lines->data, nullptr, &extents);
        ctc_page_writer_reserve_height(writer, pango_units_to_double(extents.height));
        move_pen(writer, style, x, writer->y - pango_units_to_double(extents.y));
        pango_cairo_show_layout_line(writer->cairo, lines->data);
        writer->y += pango_units_to_double(extents.height);
    }
}

void ctc_page_writer_write_labeled_text(CtcPageWriter *writer, const char *label, const CtcTextStyle *style,
                                        const char *text)
{
    if (text[0] == '\0')
        return;
    g_autoptr(PangoLayout) layout = create_layout(writer, &CTC_STYLE_LABEL, label, LABEL_WIDTH - CTC_BLOCK_GAP);
    PangoRectangle extents;
    pango_layout_get_extents(layout, nullptr, &extents);
    ctc_page_writer_reserve_height(writer, MAX(MIN_BLOCK_HEIGHT, pango_units_to_double(extents.height)));
    move_pen(writer, &CTC_STYLE_LABEL, CTC_PAGE_MARGIN, writer->y);
    pango_cairo_show_layout(writer->cairo, layout);
    double label_bottom = writer->y + pango_units_to_double(extents.height);
    int label_page = writer->page;
    ctc_page_writer_write_text(writer, style, text, CTC_PAGE_MARGIN + LABEL_WIDTH);
    if (writer->page == label_page)
        writer->y = MAX(writer->y, label_bottom);
}

void ctc_page_writer_draw_rule(CtcPageWriter *writer)
{
    cairo_set_source_rgb(writer->cairo, 0.75, 0.75, 0.75);
    cairo_rectangle(writer->cairo, CTC_PAGE_MARGIN, writer->y + CTC_BLOCK_GAP, ctc_page_writer_get_text_width(writer),
                    0.5);
    cairo_fill(writer->cairo);
    writer->y += 2 * CTC_BLOCK_GAP;
}

void ctc_page_writer_draw_image(const CtcPageWriter *writer, cairo_surface_t *image, double x, double width)
{
    double scale = width / cairo_image_surface_get_width(image);
    cairo_save(writer->cairo);
    cairo_translate(writer->cairo, x, writer->y);
    cairo_scale(writer->cairo, scale, scale);
    cairo_set_source_surface(writer->cairo, image, 0, 0);
    cairo_paint(writer->cairo);
    cairo_restore(writer->cairo);
}
