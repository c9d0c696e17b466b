#include "Engine/Rendering/views.h"

#include "Engine/Image/kernel.h"
#include "Engine/Rendering/plane.h"

constexpr int GRAY_LEVEL_COUNT = 64;
constexpr float MIN_FIELD_MM = 70.0f;
constexpr float FIELD_DIAMETERS = 2.5f;
/* The outline is drawn at this mask value, just outside the finding, so that it does not hide the edge. */
constexpr float OUTLINE_ISOVALUE = 0.2f;
constexpr float OUTLINE_OPACITY = 0.9f;
/* The outline fades out at this distance from the isoline. */
constexpr float OUTLINE_RADIUS_PIXELS = 1.1f;

/* Returns the fraction of the pixel at @point_mm that the outline covers, estimated from its distance to the isoline.
 * The mask's slope is at most @max_slope per pixel. */
static float compute_outline_coverage(const CtcFinding *finding, CtcVec3 point_mm, float pixel_mm, float max_slope)
{
    float mask_value = ctc_finding_sample_mask(finding, point_mm), deviation = fabsf(mask_value - OUTLINE_ISOVALUE);
    if (mask_value == 0 || deviation >= OUTLINE_RADIUS_PIXELS * max_slope)
        return 0;
    float slope =
        hypotf(ctc_finding_sample_mask(finding, ctc_vec3_add(point_mm, ctc_make_vec3(pixel_mm, 0, 0))) - mask_value,
               ctc_finding_sample_mask(finding, ctc_vec3_add(point_mm, ctc_make_vec3(0, pixel_mm, 0))) - mask_value);
    return ctc_clamp(OUTLINE_RADIUS_PIXELS - deviation / ctc_max(slope, 1e-6f), 0, 1);
}

/* Returns the pixels of the grid @pixels that lie within @margin voxels of the outermost voxel centers of @grid. */
static CtcBox find_covered_pixels(const CtcGrid *pixels, const CtcGrid *grid, float margin)
{
    CtcVec3 low = ctc_grid_locate_point(pixels, ctc_grid_get_point(grid, -margin, -margin, 0)),
            high = ctc_grid_locate_point(pixels,
                                         ctc_grid_get_point(grid, grid->nx - 1 + margin, grid->ny - 1 + margin, 0));
    return (CtcBox){{ctc_clamp(ceilf(low.x), 0, pixels->nx), ctc_clamp(ceilf(low.y), 0, pixels->ny), 0},
                    {ctc_clamp(high.x + 1, 0, pixels->nx), ctc_clamp(high.y + 1, 0, pixels->ny), 1}};
}

static void draw_outline(CtcImage *image, const CtcGrid *pixels, const CtcFinding *finding)
{
    const CtcGrid *grid = &finding->mask->grid;
    float pixel_mm = pixels->spacing_mm.x;
    float max_slope = hypotf(pixel_mm / grid->spacing_mm.x, pixel_mm / grid->spacing_mm.y);
    CtcBox box = find_covered_pixels(pixels, grid, 0);
    for (int y = box.low[1]; y < box.high[1]; y++)
        for (int x = box.low[0]; x < box.high[0]; x++) {
            float coverage =
                compute_outline_coverage(finding, ctc_grid_get_point(pixels, x, y, 0), pixel_mm, max_slope);
            CtcColor *pixel = image->pixels + ctc_grid_get_index(pixels, x, y, 0);
            if (coverage > 0)
                *pixel = ctc_blend_colors(*pixel, CTC_OUTLINE_COLOR, OUTLINE_OPACITY * coverage);
        }
}

CTC_VECTORIZED static void shade_pixels(const CtcImage *restrict image, const float *hu, int count,
                                        CtcColor *restrict pixels)
{
    for (int x = 0; x < count; x++)
        pixels[x] = ctc_image_get_shade(image, 0, ctc_apply_polyp_window(hu[x]));
}

/* Draws the slice of @scan that the grid @pixels lies in. Pixels outside the scan stay black. */
static void draw_slice(CtcImage *image, const CtcGrid *pixels, const CtcVolume *scan)
{
    CtcVec3 first = ctc_grid_locate_point(&scan->grid, pixels->origin_mm),
            end = ctc_grid_locate_point(&scan->grid, ctc_grid_get_point(pixels, pixels->nx, pixels->ny, 0));
    int z = (int)lrintf(first.z);
    g_autoptr(CtcField) plane = ctc_field_new_from_volume(
        scan, (CtcBox){{floorf(first.x), floorf(first.y), z}, {ceilf(end.x) + 1, ceilf(end.y) + 1, z + 1}});
    CtcBox box = find_covered_pixels(pixels, &scan->grid, 0.5f);
    int count = box.high[0] - box.low[0];
    for (int y = box.low[1]; y < box.high[1]; y++) {
        CtcVec3 start = ctc_grid_locate_point(&plane->grid, ctc_grid_get_point(pixels, box.low[0], y, 0));
        float hu[CTC_VIEW_SIDE_PIXELS];
        ctc_plane_sample_row(plane, start.x, pixels->spacing_mm.x / plane->grid.spacing_mm.x, start.y, count, hu);
        shade_pixels(image, hu, count, image->pixels + ctc_grid_get_index(pixels, box.low[0], y, 0));
    }
}

CtcImage *ctc_render_axial_slice(const CtcFinding *finding, const CtcVolume *scan)
{
    const CtcColor hues[] = {CTC_WHITE, ctc_blend_colors(CTC_WHITE, CTC_OUTLINE_COLOR, 0.5f)};
    CtcImage *image =
        ctc_image_new(CTC_VIEW_SIDE_PIXELS, CTC_VIEW_SIDE_PIXELS, hues, G_N_ELEMENTS(hues), GRAY_LEVEL_COUNT);
    float pixel_mm = ctc_max(MIN_FIELD_MM, FIELD_DIAMETERS * finding->diameter.mm) / CTC_VIEW_SIDE_PIXELS;
    float half_mm = (CTC_VIEW_SIDE_PIXELS - 1) * pixel_mm / 2;
    CtcVec3 center_mm = finding->center_mm;
    float slice_mm = ctc_grid_get_point_at_index(&scan->grid, ctc_grid_find_nearest_index(&scan->grid, center_mm)).z;
    const CtcGrid pixels = {CTC_VIEW_SIDE_PIXELS,
                            CTC_VIEW_SIDE_PIXELS,
                            1,
                            {center_mm.x - half_mm, center_mm.y - half_mm, slice_mm},
                            {pixel_mm, pixel_mm, 1}};
    draw_slice(image, &pixels, scan);
    draw_outline(image, &pixels, finding);
    ctc_image_draw_orientation_labels(image, "RLAP");
    ctc_image_draw_scale_bar(image, 1 / pixel_mm);
    return image;
}
