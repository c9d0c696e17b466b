#include "Engine/Simulation/Phantom/phantom.h"

#include <gsl/gsl_randist.h>
#include <string.h>

#include "Engine/Image/field.h"
#include "Engine/Image/kernel.h"
#include "Engine/Simulation/Phantom/canvas.h"

/* The approximate point spread of a standard reconstruction kernel. */
constexpr float IN_PLANE_SIGMA_MM = 0.55f;
constexpr float FWHM_SIGMAS = 2.355f;
constexpr float NOISE_SIGMA_PIXELS = 0.6f;
/* Each slice reads its noise at a random offset in one texture, which is this much larger than a slice. */
constexpr int NOISE_MARGIN_PIXELS = 256;
/* Thicker slices are oversampled along z, so that thin folds are not missed between them. */
constexpr float MAX_RASTER_SPACING_MM = 1.25f;
constexpr int SLAB_SLICES = 24;

typedef struct {
    CtcGrid grid;
    int oversampling; /* rasterized slices per output slice */
    float thickness_mm, noise_hu;
} Scanner;

static float get_value_or_default(float value, float default_value)
{
    return value > 0 ? value : default_value;
}

static Scanner configure_scanner(const CtcPhantomOptions *options, const CtcPhantomLayout *layout)
{
    float pixel_mm = get_value_or_default(options->pixel_mm, layout->pixel_mm);
    float step_mm = get_value_or_default(options->step_mm, layout->step_mm);
    int size = (int)lroundf(layout->field_of_view_mm / pixel_mm);
    float corner_mm = -(size - 1) * pixel_mm / 2;
    return (Scanner){
        .grid = {size,
                 size,
                 (int)((layout->top_mm - layout->bottom_mm) / step_mm) + 1,
                 {corner_mm, corner_mm, layout->bottom_mm},
                 {pixel_mm, pixel_mm, step_mm}},
        .oversampling = (int)ceilf(step_mm / MAX_RASTER_SPACING_MM),
        .thickness_mm = get_value_or_default(options->thickness_mm, ctc_max(layout->thickness_mm, step_mm)),
        .noise_hu = get_value_or_default(options->noise_hu, layout->noise_hu),
    };
}

static CtcPhantomCanvas rasterize_phantom(const Scanner *scanner, const CtcColonGeometry *geometry,
                                          const CtcPhantomOptions *options)
{
    CtcGrid grid = scanner->grid;
    grid.nz = (grid.nz - 1) * scanner->oversampling + 1;
    grid.spacing_mm.z /= scanner->oversampling;
    CtcPhantomCanvas canvas = {ctc_volume_new(&grid), ctc_allocate_voxels(ctc_grid_get_voxel_count(&grid), 1),
                               ctc_max(grid.spacing_mm.x, grid.spacing_mm.z)};
    ctc_canvas_rasterize_body(&canvas, ctc_phantom_get_layout(options));
    if (options->tagged_small_bowel)
        ctc_canvas_rasterize_small_bowel(&canvas, geometry);
    ctc_canvas_rasterize_colon(&canvas, geometry, options);
    if (options->tagged_small_bowel)
        ctc_canvas_rasterize_valve_opening(&canvas, geometry);
    if (!options->small)
        ctc_canvas_rasterize_tube(&canvas);
    return canvas;
}

static CtcField *sample_noise_texture(const Scanner *scanner, gsl_rng *random)
{
    int size = scanner->grid.nx + NOISE_MARGIN_PIXELS, count = size * size;
    CtcField *texture = ctc_field_new(&(CtcGrid){size, size, 1, {0, 0, 0}, {1, 1, 1}});
    for (int i = 0; i < count; i++)
        texture->values[i] = gsl_ran_gaussian_ziggurat(random, 1);
    ctc_field_blur(texture, ctc_make_vec3(NOISE_SIGMA_PIXELS, NOISE_SIGMA_PIXELS, 0));
    double sum_of_squares = 0;
    for (int i = 0; i < count; i++)
        sum_of_squares += texture->values[i] * texture->values[i];
    float gain = scanner->noise_hu / sqrt(sum_of_squares / count);
    for (int i = 0; i < count; i++)
        texture->values[i] *= gain;
    return texture;
}

CTC_VECTORIZED static void add_noise(int16_t *restrict slice, const float *restrict blurred,
                                     const float *restrict noise, int size)
{
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++)
            slice[y * size + x] = ctc_round_hu(blurred[y * size + x] + noise[y * (size + NOISE_MARGIN_PIXELS) + x]);
}

static void simulate_scan(CtcPhantom *phantom, const CtcPhantomCanvas *canvas, const Scanner *scanner, guint32 seed)
{
    const CtcGrid *grid = &scanner->grid;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, seed);
    g_autoptr(CtcField) texture = sample_noise_texture(scanner, random);
    g_autofree size_t *noise_start = g_new0(size_t, grid->nz);
    for (int z = 0; z < grid->nz; z++) {
        int x = (int)gsl_rng_uniform_int(random, NOISE_MARGIN_PIXELS);
        int y = (int)gsl_rng_uniform_int(random, NOISE_MARGIN_PIXELS);
        noise_start[z] = ctc_grid_get_index(&texture->grid, x, y, 0);
    }
    gsl_rng_free(random);

    CtcVec3 sigma_mm = {IN_PLANE_SIGMA_MM, IN_PLANE_SIGMA_MM, scanner->thickness_mm / FWHM_SIGMAS};
    int oversampling = scanner->oversampling, margin = (int)ceilf(3 * sigma_mm.z / canvas->image->grid.spacing_mm.z);
    size_t slice_voxel_count = (size_t)grid->nx * grid->ny;
#pragma omp parallel for schedule(dynamic)
    for (int first = 0; first < grid->nz; first += SLAB_SLICES) {
        int end = MIN(first + SLAB_SLICES, grid->nz);
        CtcBox box = {{0, 0, first * oversampling - margin},
                      {grid->nx, grid->ny, (end - 1) * oversampling + margin + 1}};
        g_autoptr(CtcField) slab = ctc_field_new_from_volume(canvas->image, box);
        ctc_field_blur(slab, sigma_mm);
        for (int z = first; z < end; z++) {
            add_noise(phantom->ct->hu + z * slice_voxel_count,
                      slab->values + (z * oversampling - box.low[2]) * slice_voxel_count,
                      texture->values + noise_start[z], grid->nx);
            memcpy(phantom->lumen + z * slice_voxel_count, canvas->lumen + z * oversampling * slice_voxel_count,
                   slice_voxel_count);
        }
    }
}

static void record_ground_truth(CtcPhantom *phantom, const CtcColonGeometry *geometry, CtcVec3 shift_mm)
{
    for (guint i = 0; i < geometry->sites->len; i++) {
        CtcPhantomPolyp polyp = g_array_index(geometry->sites, CtcPolypSite, i).polyp;
        polyp.center_mm = ctc_vec3_add(polyp.center_mm, shift_mm);
        g_array_append_val(phantom->polyps, polyp);
    }
    for (guint i = 0; i < geometry->sections->len; i++) {
        const CtcColonCrossSection *section = ctc_colon_geometry_get_section(geometry, i);
        CtcPhantomCenterlinePoint point = {ctc_vec3_add(section->frame.origin, shift_mm),
                                           ctc_max(section->radius_mm, 0), section->distance_mm, section->segment};
        g_array_append_val(phantom->centerline, point);
        phantom->length_mm = section->distance_mm;
    }
    for (guint i = 0; i < phantom->small_bowel->len; i++) {
        CtcSphere *sphere = &g_array_index(phantom->small_bowel, CtcSphere, i);
        sphere->center_mm = ctc_vec3_add(sphere->center_mm, shift_mm);
    }
}

CtcPhantom *ctc_phantom_new(const CtcPhantomOptions *options, CtcPosition position)
{
    g_autoptr(CtcColonGeometry) geometry = ctc_colon_geometry_new(options, position);
    Scanner scanner = configure_scanner(options, ctc_phantom_get_layout(options));
    CtcPhantom *phantom = g_new(CtcPhantom, 1);
    *phantom = (CtcPhantom){.ct = ctc_volume_new(&scanner.grid),
                            .lumen = ctc_allocate_voxels(ctc_grid_get_voxel_count(&scanner.grid), 1),
                            .polyps = g_array_new(false, false, sizeof(CtcPhantomPolyp)),
                            .centerline = g_array_new(false, false, sizeof(CtcPhantomCenterlinePoint)),
                            .small_bowel = options->tagged_small_bowel ? ctc_phantom_build_small_bowel_axis(geometry)
                                                                       : ctc_path_new(),
                            .thickness_mm = scanner.thickness_mm,
                            .gravity = geometry->gravity};
    CtcPhantomCanvas canvas = rasterize_phantom(&scanner, geometry, options);
    simulate_scan(phantom, &canvas, &scanner, options->seed * 8 + position);
    ctc_volume_free(canvas.image);
    g_free(canvas.lumen);

    /* As in a real exam, each position has its own frame of reference. */
    CtcVec3 shift_mm = {4.0f * position, -50 + 22.0f * position, -480 + 65.0f * position};
    phantom->ct->grid.origin_mm = ctc_vec3_add(scanner.grid.origin_mm, shift_mm);
    record_ground_truth(phantom, geometry, shift_mm);
    return phantom;
}

void ctc_phantom_free(CtcPhantom *phantom)
{
    if (phantom == nullptr)
        return;
    ctc_volume_free(phantom->ct);
    g_free(phantom->lumen);
    g_array_unref(phantom->polyps);
    g_array_unref(phantom->centerline);
    g_array_unref(phantom->small_bowel);
    g_free(phantom);
}
