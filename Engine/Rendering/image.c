#include "Engine/Rendering/image.h"

#include <limits.h>

#include "Engine/Image/kernel.h"
#include "Engine/Rendering/indexed_png.h"

/* The font is large because the viewer's cards and the reports show an image at half size. */
constexpr int FONT_PIXELS = 19;
constexpr int MARGIN_PIXELS = 14;
constexpr int HALO_PIXELS = 2;
constexpr double HALO_OPACITY = 0.7;
constexpr int ANNOTATION_SHADE_COUNT = 8;
constexpr int CACHE_BITS = 12;
constexpr int INDEX_SHIFT = 24;

static int get_channel(CtcColor color, int index)
{
    return (int)(color >> (16 - 8 * index) & 0xff);
}

CtcColor ctc_blend_colors(CtcColor a, CtcColor b, float weight_b)
{
    CtcColor mixed = 0;
    for (int i = 0; i < 3; i++)
        mixed = mixed << 8 | (CtcColor)lrintf(ctc_interpolate_linear(get_channel(a, i), get_channel(b, i), weight_b));
    return mixed;
}

CtcColor ctc_sample_height_colormap(float fraction)
{
    static constexpr CtcColor STOPS[] = {0x2a1e5c, 0x345a90, 0x22908c, 0x62c860, 0xfae62c};
    float position = fraction * (G_N_ELEMENTS(STOPS) - 1);
    int stop_index = MIN((int)position, (int)G_N_ELEMENTS(STOPS) - 2);
    return ctc_blend_colors(STOPS[stop_index], STOPS[stop_index + 1], position - stop_index);
}

static void add_shades(CtcImage *image, CtcColor hue, int count)
{
    for (int i = 1; i <= count; i++, image->color_count++)
        image->palette[image->color_count] =
            (CtcColor)image->color_count << INDEX_SHIFT | ctc_blend_colors(0, hue, (float)i / count);
}

CtcImage *ctc_image_new(int width, int height, const CtcColor *hues, int hue_count, int shade_count)
{
    g_assert(hue_count * shade_count <= CTC_IMAGE_MAX_SHADED_COLORS);
    CtcImage *image = g_new(CtcImage, 1);
    *image = (CtcImage){width, height, g_new0(CtcColor, (size_t)width * height), .color_count = 1,
                        .shade_count = shade_count};
    for (int i = 0; i < hue_count; i++)
        add_shades(image, hues[i], shade_count);
    add_shades(image, CTC_WHITE, ANNOTATION_SHADE_COUNT);
    add_shades(image, CTC_OUTLINE_COLOR, ANNOTATION_SHADE_COUNT);
    add_shades(image, CTC_TIP_COLOR, ANNOTATION_SHADE_COUNT);

    cairo_surface_t *surface = cairo_image_surface_create_for_data((unsigned char *)image->pixels, CAIRO_FORMAT_RGB24,
                                                                   width, height, width * (int)sizeof(CtcColor));
    image->cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_select_font_face(image->cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
    cairo_set_font_size(image->cairo, FONT_PIXELS);
    cairo_set_line_join(image->cairo, CAIRO_LINE_JOIN_BEVEL);
    return image;
}

void ctc_image_free(CtcImage *image)
{
    cairo_destroy(image->cairo);
    g_free(image->pixels);
    g_free(image);
}

CTC_VECTORIZED static void shade_pixels(const CtcImage *restrict image, const int *hues, const float *brightnesses,
                                        CtcColor *restrict pixels)
{
    for (int x = 0; x < image->width; x++)
        pixels[x] = ctc_image_get_shade(image, hues[x], brightnesses[x]);
}

void ctc_image_shade_row(CtcImage *image, int row, const int *hues, const float *brightnesses)
{
    shade_pixels(image, hues, brightnesses, image->pixels + (size_t)row * image->width);
}

void ctc_image_set_color(CtcImage *image, CtcColor color)
{
    cairo_set_source_rgb(image->cairo, get_channel(color, 0) / 255.0, get_channel(color, 1) / 255.0,
                         get_channel(color, 2) / 255.0);
}

void ctc_image_stroke_path(CtcImage *image, CtcColor color, double width)
{
    cairo_t *cairo = image->cairo;
    cairo_set_source_rgba(cairo, 0, 0, 0, HALO_OPACITY);
    cairo_set_line_width(cairo, width + HALO_PIXELS);
    cairo_stroke_preserve(cairo);
    ctc_image_set_color(image, color);
    cairo_set_line_width(cairo, width);
    cairo_stroke(cairo);
}

void ctc_image_draw_text(CtcImage *image, const char *text, double x, double center_y, double align)
{
    cairo_t *cairo = image->cairo;
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, text, &extents);
    double left = round(x - align * extents.x_advance), baseline = round(center_y + 0.36 * FONT_PIXELS);
    /* Cairo caches rasterized glyphs, so four shifted copies are much faster than stroking the glyph outlines. */
    cairo_set_source_rgba(cairo, 0, 0, 0, HALO_OPACITY);
    for (int corner = 0; corner < 4; corner++) {
        cairo_move_to(cairo, left + (corner & 1 ? 1 : -1), baseline + (corner & 2 ? 1 : -1));
        cairo_show_text(cairo, text);
    }
    ctc_image_set_color(image, CTC_WHITE);
    cairo_move_to(cairo, left, baseline);
    cairo_show_text(cairo, text);
    cairo_new_path(cairo);
}

void ctc_image_draw_orientation_labels(CtcImage *image, const char letters[4])
{
    double width = image->width, height = image->height;
    const double x[] = {MARGIN_PIXELS, width - MARGIN_PIXELS, width / 2, width / 2};
    const double y[] = {height / 2, height / 2, MARGIN_PIXELS, height - MARGIN_PIXELS};
    for (int i = 0; i < 4; i++)
        ctc_image_draw_text(image, (char[]){letters[i], '\0'}, x[i], y[i], 0.5);
}

void ctc_image_draw_scale_bar(CtcImage *image, float pixels_per_mm)
{
    static constexpr int ROUND_MM[] = {2, 5, 10, 20, 50};
    int length_mm = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(ROUND_MM) && ROUND_MM[i] * pixels_per_mm < image->width / 4.1f; i++)
        length_mm = ROUND_MM[i];
    double y = image->height - MARGIN_PIXELS;
    cairo_move_to(image->cairo, MARGIN_PIXELS, y);
    cairo_rel_line_to(image->cairo, length_mm * pixels_per_mm, 0);
    ctc_image_stroke_path(image, CTC_WHITE, 2);
    g_autofree char *label = g_strdup_printf("%d mm", length_mm);
    ctc_image_draw_text(image, label, MARGIN_PIXELS, y - MARGIN_PIXELS, 0);
}

CTC_VECTORIZED static uint8_t find_nearest_palette_index(const CtcImage *image, CtcColor color)
{
    int best = INT_MAX; /* the squared distance, and the index in the lowest byte */
    for (int i = 0; i < image->color_count; i++) {
        int red = get_channel(color, 0) - get_channel(image->palette[i], 0);
        int green = get_channel(color, 1) - get_channel(image->palette[i], 1);
        int blue = get_channel(color, 2) - get_channel(image->palette[i], 2);
        best = MIN(best, (red * red + green * green + blue * blue) << 8 | i);
    }
    return best & 0xff;
}

/* Returns the new rows for ctc_encode_indexed_png(). Only what Cairo drew or was blended needs a search. */
static uint8_t *quantize_pixels(const CtcImage *image)
{
    struct {
        CtcColor opaque_color; /* never zero once set */
        uint8_t index;
    } cache[1 << CACHE_BITS] = {};
    const int width = image->width, height = image->height;
    const CtcColor *pixel = image->pixels;
    uint8_t *rows = g_malloc((size_t)(width + 1) * height), *index = rows;
    for (int y = 0; y < height; y++) {
        *index++ = 0;
        for (const CtcColor *end = pixel + width; pixel < end; pixel++, index++) {
            CtcColor color = *pixel;
            *index = color >> INDEX_SHIFT;
            if (G_LIKELY(image->palette[color >> INDEX_SHIFT] == color))
                continue;
            color |= 0xff000000U;
            size_t slot = color * 0x9e3779b1U >> (32 - CACHE_BITS); /* Fibonacci hashing */
            if (cache[slot].opaque_color != color) {
                cache[slot].opaque_color = color;
                cache[slot].index = find_nearest_palette_index(image, color);
            }
            *index = cache[slot].index;
        }
    }
    return rows;
}

bool ctc_image_write_png(const CtcImage *image, const char *path, GError **error)
{
    cairo_surface_flush(cairo_get_target(image->cairo));
    g_autofree uint8_t *rows = quantize_pixels(image);
    g_autoptr(GByteArray) png =
        ctc_encode_indexed_png(rows, image->width, image->height, image->palette, image->color_count);
    return g_file_set_contents(path, (const char *)png->data, png->len, error);
}
