/* An RGB image with a palette. As an indexed PNG, it is much smaller and faster to write than Cairo's PNG. */
#pragma once

#include <cairo.h>
#include <stdint.h>

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

/* The limit of hue_count * shade_count. The remaining palette entries are for annotations. */
constexpr int CTC_IMAGE_MAX_SHADED_COLORS = 224;

/* 0xRRGGBB. The top byte is ignored, as in Cairo; a color of a palette holds its index there. */
typedef uint32_t CtcColor;

constexpr CtcColor CTC_WHITE = 0xffffffU;
constexpr CtcColor CTC_OUTLINE_COLOR = 0x40e070U;
constexpr CtcColor CTC_TIP_COLOR = 0xff3030U;
constexpr CtcColor CTC_MUCOSA_COLOR = 0xffb496U;
constexpr CtcColor CTC_UNTAGGED_FLUID_COLOR = 0x8cb4dcU;

typedef struct {
    int width, height;
    CtcColor *pixels;
    cairo_t *cairo;        /* draws into pixels, which may be written directly only before its first use */
    CtcColor palette[256]; /* black, the shades of each hue, and those for annotations */
    int color_count, shade_count;
} CtcImage;

/**
 * Returns a new black image of @width by @height pixels. Its palette has @shade_count evenly spaced shades of each of
 * the @hue_count @hues, plus the annotation colors above. Free it with ctc_image_free().
 */
[[nodiscard]] CtcImage *ctc_image_new(int width, int height, const CtcColor *hues, int hue_count, int shade_count);

/** Frees @image, its pixels and its Cairo context. */
void ctc_image_free(CtcImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcImage, ctc_image_free)

/** Returns the palette color of @image for the hue at index @hue and a @brightness from 0 to 1. */
static inline CtcColor ctc_image_get_shade(const CtcImage *image, int hue, float brightness)
{
    int shades = image->shade_count;
    return image->palette[1 + hue * shades + (int)ctc_clamp(brightness * shades - 0.5f, 0, shades - 1)];
}

/** Sets each pixel of @row of @image to the shade of its element of @hues and of @brightnesses. */
void ctc_image_shade_row(CtcImage *image, int row, const int *hues, const float *brightnesses);

/** Returns the linear interpolation from @a to @b at @weight_b, which is from 0 to 1. */
CtcColor ctc_blend_colors(CtcColor a, CtcColor b, float weight_b);

/** Returns the color of the height @fraction, from 0 to 1. Lightness rises uniformly, so it is legible in grayscale. */
CtcColor ctc_sample_height_colormap(float fraction);

/** Sets the Cairo source of @image to @color. */
void ctc_image_set_color(CtcImage *image, CtcColor color);

/** Strokes the current path of @image in @color, @width pixels wide, with a dark halo for contrast. */
void ctc_image_stroke_path(CtcImage *image, CtcColor color, double width);

/**
 * Draws the ASCII @text on @image in white with a dark halo, vertically centered on @center_y. @align is 0 if the text
 * starts at @x, 0.5 if it is centered on @x, and 1 if it ends at @x.
 */
void ctc_image_draw_text(CtcImage *image, const char *text, double x, double center_y, double align);

/** Draws the four @letters at the centers of the left, right, top and bottom edges of @image, in that order. */
void ctc_image_draw_orientation_labels(CtcImage *image, const char letters[4]);

/** Draws a scale bar of a round length at the bottom left of @image, whose scale is @pixels_per_mm. */
void ctc_image_draw_scale_bar(CtcImage *image, float pixels_per_mm);

/** Writes @image to @path as an indexed PNG. Returns false with @error set on failure. */
[[nodiscard]] bool ctc_image_write_png(const CtcImage *image, const char *path, GError **error);

G_END_DECLS
