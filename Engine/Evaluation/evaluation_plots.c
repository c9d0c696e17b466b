/* Draws the FROC and Bland-Altman plots of an evaluation. */
#include <pango/pangocairo.h>

#include "Engine/Base/error.h"
#include "Engine/Evaluation/evaluation_output.h"

constexpr int WIDTH = 800;
constexpr int HEIGHT = 560;
/* The edges of the plot area, in pixels. */
constexpr int LEFT = 80;
constexpr int RIGHT = WIDTH - 30;
constexpr int TOP = 50;
constexpr int BOTTOM = HEIGHT - 70;

constexpr uint32_t BLACK = 0x000000U;
constexpr uint32_t GRID_GRAY = 0xddddddU;
/* The colorblind-safe palette of Okabe and Ito. */
constexpr uint32_t COLORS[] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x777777, 0x56b4e9, 0xd55e00};
static_assert(G_N_ELEMENTS(COLORS) == CTC_CLASSIFIER_COUNT);

typedef struct {
    double low, high;
    const char *title;
} Axis;

typedef struct {
    cairo_t *cairo;
    Axis x, y;
} Plot;

static void set_color(const Plot *plot, uint32_t color, double opacity)
{
    cairo_set_source_rgba(plot->cairo, (color >> 16) / 255.0, (color >> 8 & 255) / 255.0, (color & 255) / 255.0,
                          opacity);
}

static double transform_x(const Plot *plot, double x)
{
    return LEFT + (x - plot->x.low) / (plot->x.high - plot->x.low) * (RIGHT - LEFT);
}

static double transform_y(const Plot *plot, double y)
{
    return BOTTOM - (y - plot->y.low) / (plot->y.high - plot->y.low) * (BOTTOM - TOP);
}

/* @align is 0 if the text starts at x, and 1 if it ends there. */
static void draw_text(const Plot *plot, const char *text, double x, double center_y, double align)
{
    g_autoptr(PangoLayout) layout = pango_cairo_create_layout(plot->cairo);
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string("Sans 11");
    pango_layout_set_font_description(layout, font);
    pango_layout_set_text(layout, text, -1);
    int width = 0, height = 0;
    pango_layout_get_pixel_size(layout, &width, &height);
    cairo_move_to(plot->cairo, x - align * width, center_y - height / 2.0);
    pango_cairo_show_layout(plot->cairo, layout);
    cairo_new_path(plot->cairo);
}

static void draw_line(const Plot *plot, uint32_t color, double x0, double y0, double x1, double y1)
{
    set_color(plot, color, 1);
    cairo_move_to(plot->cairo, x0, y0);
    cairo_line_to(plot->cairo, x1, y1);
    cairo_stroke(plot->cairo);
}

/* Returns 1, 2 or 5 times a power of ten, so that @axis has at most ten ticks. */
static double compute_tick_step(Axis axis)
{
    double span = axis.high - axis.low, step = pow(10, floor(log10(span)) - 1);
    return step * (span / step <= 10 ? 1 : span / step <= 20 ? 2 : span / step <= 50 ? 5 : 10);
}

static void draw_ticks(const Plot *plot, bool is_vertical)
{
    Axis axis = is_vertical ? plot->y : plot->x;
    double step = compute_tick_step(axis);
    for (int i = (int)ceil(axis.low / step); i * step <= axis.high; i++) {
        g_autofree char *label = g_strdup_printf("%g", i * step);
        double x = transform_x(plot, i * step), y = transform_y(plot, i * step);
        draw_line(plot, GRID_GRAY, is_vertical ? LEFT : x, is_vertical ? y : TOP, is_vertical ? RIGHT : x,
                  is_vertical ? y : BOTTOM);
        set_color(plot, BLACK, 1);
        draw_text(plot, label, is_vertical ? LEFT - 8 : x, is_vertical ? y : BOTTOM + 16, is_vertical ? 1 : 0.5);
    }
}

static Plot plot_new(const char *title, Axis x, Axis y)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    Plot plot = {cairo_create(surface), x, y};
    cairo_surface_destroy(surface);
    cairo_set_source_rgb(plot.cairo, 1, 1, 1);
    cairo_paint(plot.cairo);
    cairo_set_line_width(plot.cairo, 1);
    draw_ticks(&plot, false);
    draw_ticks(&plot, true);
    draw_text(&plot, title, (LEFT + RIGHT) / 2.0, TOP / 2.0, 0.5);
    draw_text(&plot, x.title, (LEFT + RIGHT) / 2.0, BOTTOM + 44, 0.5);
    cairo_rotate(plot.cairo, -G_PI_2);
    draw_text(&plot, y.title, -(TOP + BOTTOM) / 2.0, 24, 0.5);
    cairo_identity_matrix(plot.cairo);
    cairo_set_line_width(plot.cairo, 2);
    return plot;
}

/* Writes @plot into @directory as POPULATION-PLOT_NAME.png, in lower case, and releases its Cairo context. */
static bool save_and_clear_plot(Plot *plot, const char *directory, const char *population, const char *plot_name,
                                GError **error)
{
    g_autofree char *mixed_case_name = g_strdup_printf("%s-%s.png", population, plot_name),
                    *name = g_ascii_strdown(mixed_case_name, -1);
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    cairo_status_t status = cairo_surface_write_to_png(cairo_get_target(plot->cairo), path);
    cairo_destroy(plot->cairo);
    if (status != CAIRO_STATUS_SUCCESS)
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "cannot write %s: %s", path, cairo_status_to_string(status));
    return status == CAIRO_STATUS_SUCCESS;
}

static void add_froc_vertex(const Plot *plot, const CtcFrocPoint *point, double sensitivity)
{
    cairo_line_to(plot->cairo, transform_x(plot, point->false_mark_rate), transform_y(plot, 100 * sensitivity));
}

/* Draws @curve over its confidence band. */
static void draw_froc_curve(const Plot *plot, const CtcFrocPoint curve[CTC_FROC_POINT_COUNT], uint32_t color)
{
    for (int i = 0; i < CTC_FROC_POINT_COUNT; i++)
        add_froc_vertex(plot, &curve[i], curve[i].sensitivity.low);
    for (int i = CTC_FROC_POINT_COUNT - 1; i >= 0; i--)
        add_froc_vertex(plot, &curve[i], curve[i].sensitivity.high);
    set_color(plot, color, 0.15);
    cairo_fill(plot->cairo);
    for (int i = 0; i < CTC_FROC_POINT_COUNT; i++)
        add_froc_vertex(plot, &curve[i], curve[i].sensitivity.value);
    set_color(plot, color, 1);
    cairo_stroke(plot->cairo);
}

/* Writes nothing if the FROC of @population is undefined. */
static bool write_froc_plot(const CtcPopulationMetrics *population, const char *directory, GError **error)
{
    const CtcFrocPoint *last_point = &population->classifiers[CTC_CLASSIFIER_FUSED].froc[CTC_FROC_POINT_COUNT - 1];
    if (isnan(last_point->sensitivity.value))
        return true;
    g_autofree char *title = g_strconcat(population->name, ", 6 mm and more, with 95% intervals", nullptr);
    Plot plot = plot_new(title, (Axis){0, last_point->false_mark_rate, "False marks a series"},
                         (Axis){0, 100, "Lesions found, %"});
    for (int i = CTC_CLASSIFIER_COUNT - 1; i >= 0; i--) {
        draw_froc_curve(&plot, population->classifiers[i].froc, COLORS[i]);
        double legend_y = BOTTOM - 24.0 * (CTC_CLASSIFIER_COUNT - i);
        draw_line(&plot, COLORS[i], RIGHT - 220, legend_y, RIGHT - 190, legend_y);
        set_color(&plot, BLACK, 1);
        draw_text(&plot, population->classifiers[i].name, RIGHT - 180, legend_y, 0);
    }
    return save_and_clear_plot(&plot, directory, population->name, "froc", error);
}

static void draw_reference_line(const Plot *plot, const char *name, double difference_mm)
{
    if (isnan(difference_mm))
        return;
    g_autofree char *label = g_strdup_printf("%s %+.2f", name, difference_mm);
    double y = transform_y(plot, difference_mm);
    draw_line(plot, COLORS[1], LEFT, y, RIGHT, y);
    set_color(plot, BLACK, 1);
    draw_text(plot, label, RIGHT - 4, y - 11, 1);
}

static bool write_bland_altman_plot(const char *population_name, const CtcAgreement *agreement, const char *directory,
                                    GError **error)
{
    guint count = agreement->pairs->len;
    g_autofree double *means = g_new(double, count), *differences = g_new(double, count);
    double max_mean = 1, max_difference = fmax(fmax(-agreement->lower_limit_mm, agreement->upper_limit_mm), 1);
    for (guint i = 0; i < count; i++) {
        CtcSizePair pair = g_array_index(agreement->pairs, CtcSizePair, i);
        differences[i] = pair.measured_mm - pair.true_mm;
        means[i] = pair.true_mm + differences[i] / 2;
        max_mean = fmax(max_mean, means[i]);
        max_difference = fmax(max_difference, fabs(differences[i]));
    }
    g_autofree char *agreement_title = ctc_agreement_format_title(agreement);
    g_autofree char *title = g_strconcat(population_name, ": ", agreement_title, nullptr);
    Plot plot = plot_new(title, (Axis){0, 1.15 * max_mean, "Mean of measured and true, mm"},
                         (Axis){-1.15 * max_difference, 1.15 * max_difference, "Measured less true, mm"});
    set_color(&plot, COLORS[0], 0.5);
    for (guint i = 0; i < count; i++) {
        cairo_arc(plot.cairo, transform_x(&plot, means[i]), transform_y(&plot, differences[i]), 3, 0, 2 * G_PI);
        cairo_fill(plot.cairo);
    }
    draw_reference_line(&plot, "Bias", agreement->bias_mm);
    draw_reference_line(&plot, "Lower limit", agreement->lower_limit_mm);
    draw_reference_line(&plot, "Upper limit", agreement->upper_limit_mm);
    g_autofree char *plot_name = g_strjoin("-", ctc_size_measure_get_name(agreement->measure),
                                           ctc_slice_class_get_name(agreement->slice_class), nullptr);
    return save_and_clear_plot(&plot, directory, population_name, plot_name, error);
}

bool ctc_evaluation_write_plots(const CtcEvaluation *evaluation, const char *directory, GError **error)
{
    const GArray *populations = evaluation->metrics->populations;
    for (guint i = 0; i < populations->len; i++) {
        const CtcPopulationMetrics *population = &g_array_index(populations, CtcPopulationMetrics, i);
        if (!write_froc_plot(population, directory, error))
            return false;
        for (guint k = 0; k < population->agreements->len; k++)
            if (!write_bland_altman_plot(population->name, &g_array_index(population->agreements, CtcAgreement, k),
                                         directory, error))
                return false;
    }
    return true;
}
