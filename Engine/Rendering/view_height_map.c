#include "Engine/Rendering/views.h"

#include "Engine/Image/kernel.h"
#include "Engine/Rendering/plane.h"

constexpr int LEVEL_COUNT = 44;
constexpr int SHADE_COUNT = 5;
/* The color scale spans the finding's height, and extends by this fraction of it below the neck. */
constexpr float BELOW_NECK_FRACTION = 0.3f;
constexpr float MIN_SPAN_MM = 2.0f;
constexpr int MAX_CONTOURS = 10;
constexpr float CONTOUR_DARKNESS = 0.4f;
constexpr float ABOVE_SCALE_BRIGHTNESS = 0.4f;
constexpr int LEGEND_WIDTH = 10;
constexpr int LEGEND_HEIGHT = 110;
constexpr int LEGEND_MARGIN = 14;

/* Heights are in millimeters above neck_mm, the mean height of the neck points. */
typedef struct {
    float neck_mm, low_mm, high_mm, contour_mm;
} ColorScale;

static ColorScale compute_color_scale(const CtcHeightMap *map)
{
    float neck_mm = 0;
    for (int i = 0; i < CTC_DIRECTION_COUNT; i++)
        neck_mm += map->necks[i].z / CTC_DIRECTION_COUNT;
    float high_mm = ceilf(ctc_max(map->tip.z - neck_mm, MIN_SPAN_MM));
    return (ColorScale){neck_mm, -BELOW_NECK_FRACTION * high_mm, high_mm, ceilf(high_mm / MAX_CONTOURS)};
}

static inline int compute_color_level(const ColorScale *scale, float height_mm)
{
    return (int)ctc_clamp(LEVEL_COUNT * (height_mm - scale->low_mm) / (scale->high_mm - scale->low_mm), 0,
                          LEVEL_COUNT - 1);
}

/* Contour lines and heights above @scale are darkened, so that the finding is the brightest region of the map. */
static inline float compute_brightness(const ColorScale *scale, float height_mm, float slope_mm_per_pixel)
{
    float above_brightness = ctc_max(1 - (height_mm - scale->high_mm) / scale->contour_mm, ABOVE_SCALE_BRIGHTNESS);
    /* Contours lie halfway between multiples of contour_mm, because one at height 0 would trace the noise of the level
     * wall. */
    float contour_index = height_mm / scale->contour_mm + MAX_CONTOURS;
    float contour_distance_pixels =
        fabsf(contour_index - (int)contour_index - 0.5f) * scale->contour_mm / slope_mm_per_pixel;
    float contour_brightness = 1 - CONTOUR_DARKNESS * ctc_max(1 - contour_distance_pixels, 0);
    return height_mm > scale->high_mm ? above_brightness : height_mm > scale->low_mm ? contour_brightness : 1;
}

/* @row_mm and the @previous_row_mm above it are heights of the map, and start with one extra pixel on the left. */
CTC_VECTORIZED static void shade_row(ColorScale scale, const float *row_mm, const float *previous_row_mm,
                                     int *restrict levels, float *restrict brightnesses)
{
    for (int x = 0; x < CTC_VIEW_SIDE_PIXELS; x++) {
        float map_mm = row_mm[x + 1];
        float slope = ctc_vec3_get_length(ctc_make_vec3(map_mm - row_mm[x], map_mm - previous_row_mm[x + 1], 1e-4f));
        levels[x] = compute_color_level(&scale, map_mm - scale.neck_mm);
        brightnesses[x] = compute_brightness(&scale, map_mm - scale.neck_mm, slope);
    }
}

static void draw_heights(CtcImage *image, const CtcHeightMap *map, const ColorScale *scale)
{
    const CtcField plane = {ctc_height_map_get_grid(map), (float *)map->height_mm};
    const float step = (float)CTC_MAP_SIDE_PIXELS / CTC_VIEW_SIDE_PIXELS;
    /* One extra row and column are sampled for the slope at the border. */
    float rows_mm[2][CTC_VIEW_SIDE_PIXELS + 1];
    for (int y = -1; y < CTC_VIEW_SIDE_PIXELS; y++) {
        ctc_plane_sample_row(&plane, -0.5f * step - 0.5f, step, (CTC_VIEW_SIDE_PIXELS - y - 0.5f) * step - 0.5f,
                             CTC_VIEW_SIDE_PIXELS + 1, rows_mm[y & 1]);
        if (y < 0)
            continue;
        int levels[CTC_VIEW_SIDE_PIXELS];
        float brightnesses[CTC_VIEW_SIDE_PIXELS];
        shade_row(*scale, rows_mm[y & 1], rows_mm[~y & 1], levels, brightnesses);
        ctc_image_shade_row(image, y, levels, brightnesses);
    }
}

static void add_point(cairo_t *cairo, const CtcHeightMap *map, CtcVec3 point, double radius)
{
    cairo_new_sub_path(cairo);
    cairo_arc(cairo, (0.5 + point.x / map->side_mm) * CTC_VIEW_SIDE_PIXELS,
              (0.5 - point.y / map->side_mm) * CTC_VIEW_SIDE_PIXELS, radius, 0, 2 * G_PI);
}

static void fill_points(CtcImage *image, const CtcHeightMap *map, const CtcVec3 *points, int count, CtcColor color)
{
    for (int halo = 1; halo >= 0; halo--) {
        for (int i = 0; i < count; i++)
            add_point(image->cairo, map, points[i], (count == 1 ? 4.5 : 2.5) + halo);
        ctc_image_set_color(image, halo ? 0 : color);
        cairo_fill(image->cairo);
    }
}

static void draw_legend(CtcImage *image, const ColorScale *scale)
{
    cairo_t *cairo = image->cairo;
    const int left = CTC_VIEW_SIDE_PIXELS - LEGEND_MARGIN - LEGEND_WIDTH;
    float span_mm = scale->high_mm - scale->low_mm;
    cairo_rectangle(cairo, left - 0.5, LEGEND_MARGIN - 0.5, LEGEND_WIDTH + 1, LEGEND_HEIGHT + 1);
    ctc_image_stroke_path(image, CTC_WHITE, 1);
    for (int y = 0; y < LEGEND_HEIGHT; y++) {
        int level = compute_color_level(scale, scale->high_mm - span_mm * (y + 0.5f) / LEGEND_HEIGHT);
        ctc_image_set_color(image, ctc_image_get_shade(image, level, 1));
        cairo_rectangle(cairo, left, LEGEND_MARGIN + y, LEGEND_WIDTH, 1);
        cairo_fill(cairo);
    }
    g_autofree char *top = g_strdup_printf("%.0f mm", scale->high_mm);
    ctc_image_draw_text(image, top, left - 5, LEGEND_MARGIN + 2, 1);
    ctc_image_draw_text(image, "0", left - 5, LEGEND_MARGIN + LEGEND_HEIGHT * scale->high_mm / span_mm, 1);
}

CtcImage *ctc_render_height_map(const CtcHeightMap *map)
{
    CtcColor hues[LEVEL_COUNT];
    for (int i = 0; i < LEVEL_COUNT; i++)
        hues[i] = ctc_sample_height_colormap((float)i / (LEVEL_COUNT - 1));
    CtcImage *image = ctc_image_new(CTC_VIEW_SIDE_PIXELS, CTC_VIEW_SIDE_PIXELS, hues, LEVEL_COUNT, SHADE_COUNT);
    ColorScale scale = compute_color_scale(map);
    draw_heights(image, map, &scale);
    fill_points(image, map, map->necks, CTC_DIRECTION_COUNT, CTC_WHITE);
    fill_points(image, map, &map->tip, 1, CTC_TIP_COLOR);
    draw_legend(image, &scale);
    ctc_image_draw_scale_bar(image, CTC_VIEW_SIDE_PIXELS / map->side_mm);
    return image;
}
