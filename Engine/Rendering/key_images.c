#include "Engine/Rendering/key_images.h"

#include "Engine/Centerline/lumen_extraction.h"
#include "Engine/Detection/point_measurement.h"
#include "Engine/Rendering/views.h"
#include "Engine/Rendering/wall.h"

constexpr int GRAY_LEVEL_COUNT = 128;
constexpr float MIN_FIELD_MM = 70.0f;
constexpr float FIELD_DIAMETERS = 2.0f;
/* The gap between the lesion and the ring that marks it, so that the ring does not hide the edge. */
constexpr float RING_MARGIN_MM = 5.0f;
constexpr double RING_PIXELS = 1.5;

typedef struct {
    CtcVec3 row_direction, column_direction;
    const char *letters;
} Plane;

static const Plane AXIAL = {{1, 0, 0}, {0, 1, 0}, "RLAP"};
static const Plane CORONAL = {{1, 0, 0}, {0, 0, -1}, "RLHF"};
static const Plane SAGITTAL = {{0, 1, 0}, {0, 0, -1}, "APHF"};

static bool is_scanned(const CtcVolume *scan, CtcVec3 position)
{
    int z = (int)roundf(position.z);
    return ctc_grid_contains_voxel(&scan->grid, (int)roundf(position.x), (int)roundf(position.y), z) &&
           !scan->missing[z];
}

/* Sets @pixels, a row of @image that is centered on @center_mm, where @scan has slices. */
static void render_row(const CtcImage *image, const CtcVolume *scan, CtcVec3 center_mm, CtcVec3 direction,
                       float pixel_mm, CtcColor *pixels)
{
    CtcVec3 voxels[CTC_VIEW_SIDE_PIXELS];
    for (int column = 0; column < CTC_VIEW_SIDE_PIXELS; column++)
        voxels[column] = ctc_grid_locate_point(
            &scan->grid,
            ctc_vec3_add_scaled(center_mm, direction, (column + 0.5f - CTC_VIEW_SIDE_PIXELS / 2.0f) * pixel_mm));
    float hu[CTC_VIEW_SIDE_PIXELS];
    ctc_volume_sample_points(scan, voxels, CTC_VIEW_SIDE_PIXELS, hu);
    /* A row lies within one slice, so its scanned pixels are contiguous. */
    int first = 0, end = CTC_VIEW_SIDE_PIXELS;
    while (first < end && !is_scanned(scan, voxels[first]))
        first++;
    while (first < end && !is_scanned(scan, voxels[end - 1]))
        end--;
    for (int column = first; column < end; column++)
        pixels[column] = ctc_image_get_shade(image, 0, ctc_apply_polyp_window(hu[column]));
}

static CtcImage *render_plane(const CtcKeyImageSubject *subject, const Plane *plane, CtcVec3 center_mm, float field_mm)
{
    const CtcColor white = CTC_WHITE;
    CtcImage *image = ctc_image_new(CTC_VIEW_SIDE_PIXELS, CTC_VIEW_SIDE_PIXELS, &white, 1, GRAY_LEVEL_COUNT);
    float pixel_mm = field_mm / CTC_VIEW_SIDE_PIXELS, half = CTC_VIEW_SIDE_PIXELS / 2.0f;
    for (int row = 0; row < CTC_VIEW_SIDE_PIXELS; row++)
        render_row(image, subject->scan,
                   ctc_vec3_add_scaled(center_mm, plane->column_direction, (row + 0.5f - half) * pixel_mm),
                   plane->row_direction, pixel_mm, &image->pixels[(size_t)row * CTC_VIEW_SIDE_PIXELS]);
    CtcVec3 offset = ctc_vec3_scale(ctc_vec3_subtract(subject->center_mm, center_mm), 1 / pixel_mm);
    cairo_arc(image->cairo, half + ctc_vec3_dot(offset, plane->row_direction),
              half + ctc_vec3_dot(offset, plane->column_direction),
              (subject->diameter_mm / 2 + RING_MARGIN_MM) / pixel_mm, 0, 2 * G_PI);
    ctc_image_stroke_path(image, CTC_OUTLINE_COLOR, RING_PIXELS);
    ctc_image_draw_orientation_labels(image, plane->letters);
    ctc_image_draw_scale_bar(image, 1 / pixel_mm);
    return image;
}

static CtcImage *render_whole_slice(const CtcKeyImageSubject *subject)
{
    const CtcGrid *grid = &subject->scan->grid;
    CtcVec3 center_mm = ctc_grid_get_point(grid, (grid->nx - 1) / 2.0f, (grid->ny - 1) / 2.0f, 0);
    center_mm.z = subject->center_mm.z;
    return render_plane(subject, &AXIAL, center_mm,
                        ctc_max(grid->nx * grid->spacing_mm.x, grid->ny * grid->spacing_mm.y));
}

static float compute_field_mm(float diameter_mm)
{
    return ctc_max(MIN_FIELD_MM, FIELD_DIAMETERS * diameter_mm);
}

float ctc_compute_key_image_radius_mm(float diameter_mm)
{
    return compute_field_mm(diameter_mm) / 2 + RING_MARGIN_MM;
}

/* Returns the endoluminal view, or nullptr if the lesion of @subject is not detected again. */
static CtcImage *render_lumen_view(const CtcKeyImageSubject *subject)
{
    g_autoptr(CtcLumen) lumen = ctc_lumen_extract_near(subject->scan, subject->center_mm,
                                                       ctc_compute_key_image_radius_mm(subject->diameter_mm), nullptr);
    g_autoptr(CtcModel) model = ctc_model_load(nullptr, nullptr);
    g_autoptr(CtcFinding) finding =
        lumen != nullptr ? ctc_find_known_lesion(lumen, model, subject->center_mm, subject->diameter_mm, nullptr)
                         : nullptr;
    if (finding == nullptr)
        return nullptr;
    g_autoptr(CtcWall) wall = ctc_wall_new(lumen, &subject->gravity);
    CtcCamera camera = ctc_find_endoluminal_camera(finding, wall->field);
    return ctc_render_endoluminal_view(finding, wall, &camera);
}

/* Returns nullptr unless the file at @path is a PNG with the size of a view. */
static CtcImage *read_view(const char *path)
{
    cairo_surface_t *png = cairo_image_surface_create_from_png(path);
    CtcImage *view = nullptr;
    if (cairo_image_surface_get_width(png) == CTC_VIEW_SIDE_PIXELS &&
        cairo_image_surface_get_height(png) == CTC_VIEW_SIDE_PIXELS) {
        view = ctc_image_new(CTC_VIEW_SIDE_PIXELS, CTC_VIEW_SIDE_PIXELS, nullptr, 0, 0);
        cairo_set_source_surface(view->cairo, png, 0, 0);
        cairo_paint(view->cairo);
    }
    cairo_surface_destroy(png);
    return view;
}

GPtrArray *ctc_render_key_images(const CtcKeyImageSubject *subject)
{
    GPtrArray *images = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_image_free);
    float field_mm = compute_field_mm(subject->diameter_mm);
    g_ptr_array_add(images, render_whole_slice(subject));
    g_ptr_array_add(images, render_plane(subject, &AXIAL, subject->center_mm, field_mm));
    g_ptr_array_add(images, render_plane(subject, &CORONAL, subject->center_mm, field_mm));
    CtcImage *view = subject->view_path != nullptr ? read_view(subject->view_path) : nullptr;
    if (view == nullptr && subject->is_measured)
        view = render_lumen_view(subject);
    g_ptr_array_add(images, view != nullptr ? view : render_plane(subject, &SAGITTAL, subject->center_mm, field_mm));
    return images;
}
