/* Flows text and images over the pages of a PDF. Lengths are in points. */
#pragma once

#include <cairo.h>
#include <glib.h>

G_BEGIN_DECLS

constexpr double CTC_PAGE_MARGIN = 50.0;
constexpr double CTC_BLOCK_GAP = 7.0;

typedef struct {
    const char *font; /* a Pango font description */
    double gray;
} CtcTextStyle;

extern const CtcTextStyle CTC_STYLE_TITLE, CTC_STYLE_BODY, CTC_STYLE_STRONG, CTC_STYLE_LABEL, CTC_STYLE_SMALL;

/** Borrows all that it points to. */
typedef struct {
    cairo_t *cairo;
    double page_width, page_height;
    const char *patient_text, *study_text; /* for the header of every page */
    int page_count;

    int page;     /* from 1; 0 before the first page */
    double y;     /* the top of the next block */
    double right; /* where text wraps; a new page resets it to the margin */
} CtcPageWriter;

/** Returns the width between the margins of @writer. */
static inline double ctc_page_writer_get_text_width(const CtcPageWriter *writer)
{
    return writer->page_width - 2 * CTC_PAGE_MARGIN;
}

/** Starts the next page of @writer, with its header. */
void ctc_page_writer_start_page(CtcPageWriter *writer);

/** Starts a new page unless @height is available on the current one of @writer. */
void ctc_page_writer_reserve_height(CtcPageWriter *writer, double height);

/** Draws @text in @style with its center at @x and @y. It does not advance @writer. */
void ctc_page_writer_draw_centered_text(const CtcPageWriter *writer, const CtcTextStyle *style, const char *text,
                                        double x, double y);

/** Wraps @text in @style between @x and writer->right, and starts new pages as needed. */
void ctc_page_writer_write_text(CtcPageWriter *writer, const CtcTextStyle *style, const char *text, double x);

/** Writes @label in the left column of @writer, and @text in @style beside it. It writes nothing if @text is "". */
void ctc_page_writer_write_labeled_text(CtcPageWriter *writer, const char *label, const CtcTextStyle *style,
                                        const char *text);

/** Draws a horizontal rule, and advances @writer. */
void ctc_page_writer_draw_rule(CtcPageWriter *writer);

/** Draws the image surface @image at @x and writer->y, scaled to @width. It does not advance @writer. */
void ctc_page_writer_draw_image(const CtcPageWriter *writer, cairo_surface_t *image, double x, double width);

G_END_DECLS
