#include "Engine/Export/Pdf/colon_map.h"

#include "Engine/Review/signed_report.h"

constexpr double TUBE_WIDTH = 15;
constexpr double MARKER_RADIUS = 6;
constexpr double SAME_SITE_STEP = 0.02;

typedef struct {
    double x, y;
} Point;

/* One cubic Bézier curve for each segment, from the anus. Each starts at the last point of the previous one. */
static const Point CONTROL_POINTS[3 * CTC_SEGMENT_COUNT + 1] = {
    {68, 140}, {70, 132}, {64, 124}, {68, 114}, {78, 92}, {116, 140}, {119, 96},  {121, 66},  {127, 22}, {116, 14},
    {104, 6},  {60, 66},  {29, 21},  {18, 10},  {19, 54}, {21, 84},   {21.5, 90}, {22.5, 95}, {24, 101},
};

static Point compute_curve_point(int segment, double fraction)
{
    double rest = 1 - fraction;
    const double weights[] = {rest * rest * rest, 3 * rest * rest * fraction, 3 * rest * fraction * fraction,
                              fraction * fraction * fraction};
    Point point = {};
    for (int i = 0; i < 4; i++) {
        point.x += weights[i] * CONTROL_POINTS[3 * segment + i].x;
        point.y += weights[i] * CONTROL_POINTS[3 * segment + i].y;
    }
    return point;
}

static void stroke_segments(cairo_t *cairo, int first, int count, double width, double gray)
{
    const Point *points = &CONTROL_POINTS[(ptrdiff_t)3 * first];
    cairo_move_to(cairo, points->x, points->y);
    for (int i = 0; i < count; i++, points += 3)
        cairo_curve_to(cairo, points[1].x, points[1].y, points[2].x, points[2].y, points[3].x, points[3].y);
    cairo_set_source_rgb(cairo, gray, gray, gray);
    cairo_set_line_width(cairo, width);
    cairo_stroke(cairo);
}

/* Alternating shades show the boundaries of the segments. */
static void draw_colon(cairo_t *cairo)
{
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    stroke_segments(cairo, 0, CTC_SEGMENT_COUNT, TUBE_WIDTH + 1.5, 0.45);
    stroke_segments(cairo, 0, CTC_SEGMENT_COUNT, TUBE_WIDTH, 0.95);
    stroke_segments(cairo, CTC_SEGMENT_CECUM, 1, TUBE_WIDTH, 0.82);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_BUTT);
    for (int segment = CTC_SEGMENT_SIGMOID; segment < CTC_SEGMENT_CECUM; segment++)
        stroke_segments(cairo, segment, 1, TUBE_WIDTH, segment % 2 != 0 ? 0.82 : 0.95);
}

/* Returns false if the site of @lesion is unknown. */
static bool locate_lesion(const CtcReportedLesion *lesion, int *segment, double *fraction)
{
    CtcFlexure flexure = lesion->qualifiers.flexure;
    *segment = flexure != CTC_FLEXURE_NONE ? CTC_SEGMENT_TRANSVERSE : lesion->segment;
    if (flexure != CTC_FLEXURE_NONE)
        *fraction = flexure == CTC_FLEXURE_HEPATIC ? 1 : 0;
    else /* A marker at the very end of a segment would seem to lie in the next one. */
        *fraction = isnan(lesion->segment_fraction) ? 0.5 : CLAMP(lesion->segment_fraction, 0.15, 0.85);
    return *segment != CTC_SEGMENT_UNKNOWN;
}

static bool is_point_free(Point point, const GArray *markers)
{
    for (guint i = 0; i < markers->len; i++) {
        Point marker = g_array_index(markers, Point, i);
        if (hypot(point.x - marker.x, point.y - marker.y) < 2 * MARKER_RADIUS)
            return false;
    }
    return true;
}

/* Returns the nearest point of @segment that no marker covers, or else one beside the segment. */
static Point find_free_point(int segment, double fraction, const GArray *markers)
{
    for (int column = 0; column <= (int)markers->len; column++)
        for (int step = 0; step * SAME_SITE_STEP < 2; step++) {
            int signed_step = step % 2 != 0 ? (step + 1) / 2 : -step / 2;
            Point point = compute_curve_point(segment, CLAMP(fraction + signed_step * SAME_SITE_STEP, 0, 1));
            point.x += (point.x < CTC_COLON_MAP_WIDTH / 2 ? 1 : -1) * column * 2.01 * MARKER_RADIUS;
            if (is_point_free(point, markers))
                return point;
        }
    return compute_curve_point(segment, fraction);
}

static void draw_marker(const CtcPageWriter *writer, const CtcReportedLesion *lesion, Point point)
{
    bool is_benign = lesion->qualifiers.benign != CTC_BENIGN_NONE;
    cairo_new_path(writer->cairo);
    cairo_arc(writer->cairo, point.x, point.y, MARKER_RADIUS, 0, 2 * G_PI);
    cairo_set_source_rgb(writer->cairo, is_benign ? 1 : 0.72, is_benign ? 1 : 0.08, is_benign ? 1 : 0.08);
    cairo_fill_preserve(writer->cairo);
    cairo_set_source_rgb(writer->cairo, 0.2, 0.2, 0.2);
    cairo_set_line_width(writer->cairo, 0.6);
    cairo_stroke(writer->cairo);
    int number = ctc_reported_lesion_get_number(lesion);
    const CtcTextStyle style = {"Noto Sans,Sans Bold 7.5", is_benign ? 0 : 1};
    if (number > 0)
        ctc_page_writer_draw_centered_text(writer, &style, ctc_format_number("%.0f", number).text, point.x, point.y);
}

void ctc_draw_colon_map(const CtcPageWriter *writer, const GPtrArray *lesions, double x)
{
    cairo_save(writer->cairo);
    cairo_translate(writer->cairo, x, writer->y);
    draw_colon(writer->cairo);
    /* TRANSLATORS: the patient's right and left on the map of the colon. */
    ctc_page_writer_draw_centered_text(writer, &CTC_STYLE_SMALL, ctc_translate("R"), 4, 60);
    /* TRANSLATORS: the patient's right and left on the map of the colon. */
    ctc_page_writer_draw_centered_text(writer, &CTC_STYLE_SMALL, ctc_translate("L"), CTC_COLON_MAP_WIDTH - 3, 60);
    g_autoptr(GArray) markers = g_array_new(false, false, sizeof(Point));
    for (guint i = 0; i < lesions->len; i++) {
        int segment = 0;
        double fraction = 0;
        if (!locate_lesion(lesions->pdata[i], &segment, &fraction))
            continue;
        Point point = find_free_point(segment, fraction, markers);
        g_array_append_val(markers, point);
        draw_marker(writer, lesions->pdata[i], point);
    }
    cairo_restore(writer->cairo);
}
