#include "Engine/Rendering/views.h"

#include "Engine/Image/kernel.h"
#include "Engine/Rendering/plane.h"
#include "Engine/Rendering/ray_bundle.h"
#include "Engine/Rendering/wall_normals.h"

/* Rays are cast at half the image's resolution, which is still finer than the voxels. They pass through the corners of
 * blocks of 2 x 2 pixels. */
constexpr int RAYS_PER_SIDE = CTC_VIEW_SIDE_PIXELS / 2 + 1;
/* Every fourth ray along each axis is first cast as a probe, which stops at the faint halo of the wall. The rays
 * between four probes start this far before the nearest stop, and before the probes are far enough apart to miss a
 * fold. */
constexpr int PROBE_STRIDE = 4;
constexpr int PROBES_PER_SIDE = RAYS_PER_SIDE / PROBE_STRIDE + 1;
constexpr int PROBE_HU = -750;
constexpr float PROBE_MARGIN_MM = 0.5f;
constexpr float MAX_PROBE_SPACING_MM = 2;
/* The brightness falls to 0 at this distance behind the finding. */
constexpr float FADE_DISTANCE_MM = 70.0f;
/* The finding's mask is sampled this far beneath the surface. */
constexpr float TINT_DEPTH_MM = 0.6f;
constexpr CtcColor FINDING_COLOR = 0xffd98cU;
constexpr int TINT_COUNT = 3;
constexpr int FLUID_HUE = TINT_COUNT;
constexpr int SHADE_COUNT = 56;

static_assert(RAYS_PER_SIDE <= CTC_BUNDLE_MAX_RAYS && RAYS_PER_SIDE % PROBE_STRIDE == 1);

typedef enum : uint8_t {
    CHANNEL_BRIGHTNESS,
    CHANNEL_TINT,
    CHANNEL_FLUID,
    CHANNEL_COUNT
} Channel;

typedef struct {
    const CtcFinding *finding;
    const CtcWall *wall;
    const CtcCamera *camera;
    float focus_mm;
    float probe_mm[PROBES_PER_SIDE][PROBES_PER_SIDE];
    float channels[CHANNEL_COUNT][RAYS_PER_SIDE][RAYS_PER_SIDE];
} View;

/* Sets the directions of @rays to those of every @stride th ray in row @y of the view of @camera. */
CTC_VECTORIZED static void aim_rays(CtcRayBundle *rays, CtcCamera camera, int y, int stride)
{
    CtcVec3 forward = ctc_vec3_normalize(ctc_vec3_subtract(camera.target_mm, camera.position_mm)),
            right = ctc_vec3_cross(forward, camera.up);
    float step = 2 * camera.tan_half_angle / (RAYS_PER_SIDE - 1);
    CtcVec3 center = ctc_vec3_add_scaled(forward, camera.up, camera.tan_half_angle - y * step);
    int count = rays->count = (RAYS_PER_SIDE - 1) / stride + 1;
    for (int i = 0; i < count; i++)
        rays->directions[i] =
            ctc_vec3_normalize(ctc_vec3_add_scaled(center, right, i * stride * step - camera.tan_half_angle));
}

static void cast_probes(View *view)
{
    float spacing_radians = 2 * view->camera->tan_half_angle / (PROBES_PER_SIDE - 1);
    CtcRayBundle probes = {view->camera->position_mm,
                           ctc_min(MAX_PROBE_SPACING_MM / spacing_radians, view->focus_mm + FADE_DISTANCE_MM),
                           .isovalue_hu = PROBE_HU};
    for (int row = 0; row < PROBES_PER_SIDE; row++) {
        aim_rays(&probes, *view->camera, row * PROBE_STRIDE, PROBE_STRIDE);
        ctc_ray_bundle_cast(&probes, view->wall->field, view->probe_mm[row]);
    }
}

/* Sets `start_mm` of @rays, the row @y of @view. */
static void skip_free_space(const View *view, int y, CtcRayBundle *rays)
{
    const float *above = view->probe_mm[y / PROBE_STRIDE],
                *below = view->probe_mm[(y + PROBE_STRIDE - 1) / PROBE_STRIDE];
    for (unsigned x = 0; x < RAYS_PER_SIDE; x++) {
        unsigned left = x / PROBE_STRIDE, right = (x + PROBE_STRIDE - 1) / PROBE_STRIDE;
        float nearest_mm = ctc_min(ctc_min(above[left], above[right]), ctc_min(below[left], below[right]));
        rays->start_mm[x] = ctc_max(nearest_mm - PROBE_MARGIN_MM, 0);
    }
}

/* There are two lights: a headlight, as on an endoscope, and one above the camera that shows low relief. */
CTC_VECTORIZED static void compute_brightnesses(const CtcRayBundle *rays, const float *distances_mm,
                                                const CtcVec3 *normals, CtcVec3 up, float focus_mm,
                                                float *restrict brightnesses)
{
    for (int x = 0; x < RAYS_PER_SIDE; x++) {
        CtcVec3 ray = rays->directions[x];
        float headlight = ctc_max(-ctc_vec3_dot(normals[x], ray), 0);
        float top_light = ctc_max(ctc_vec3_dot(normals[x], ctc_vec3_normalize(ctc_vec3_subtract(up, ray))), 0);
        float specular = headlight * headlight * headlight * headlight;
        float attenuation = 1 - ctc_max(distances_mm[x] - focus_mm, 0) / FADE_DISTANCE_MM;
        brightnesses[x] = (0.1f + 0.5f * headlight + 0.3f * top_light + 0.15f * specular * specular) * attenuation;
    }
}

CTC_VECTORIZED static void locate_hits(const CtcRayBundle *rays, const float *distances_mm, CtcGrid grid,
                                       CtcVec3 *restrict hits_mm, CtcVec3 *restrict positions)
{
    for (int x = 0; x < RAYS_PER_SIDE; x++) {
        CtcVec3 hit_mm = hits_mm[x] = ctc_vec3_add_scaled(rays->origin_mm, rays->directions[x], distances_mm[x]);
        positions[x] = ctc_grid_locate_point(&grid, hit_mm);
    }
}

static void shade_rays(View *view, int y)
{
    const CtcVolume *field = view->wall->field;
    CtcRayBundle rays = {view->camera->position_mm, view->focus_mm + FADE_DISTANCE_MM, .isovalue_hu = CTC_WALL_HU};
    aim_rays(&rays, *view->camera, y, 1);
    skip_free_space(view, y, &rays);
    float distances_mm[RAYS_PER_SIDE];
    ctc_ray_bundle_cast(&rays, field, distances_mm);
    CtcVec3 hits_mm[RAYS_PER_SIDE], positions[RAYS_PER_SIDE], normals[RAYS_PER_SIDE];
    locate_hits(&rays, distances_mm, field->grid, hits_mm, positions);
    ctc_compute_wall_normals(field, positions, RAYS_PER_SIDE, 1, normals);
    compute_brightnesses(&rays, distances_mm, normals, view->camera->up, view->focus_mm,
                         view->channels[CHANNEL_BRIGHTNESS][y]);
    for (int x = 0; x < RAYS_PER_SIDE; x++) {
        bool is_hit = distances_mm[x] < rays.max_distance_mm;
        CtcVec3 inside_mm = ctc_vec3_add_scaled(hits_mm[x], normals[x], -TINT_DEPTH_MM);
        view->channels[CHANNEL_TINT][y][x] =
            is_hit ? ctc_clamp(2 * ctc_finding_sample_mask(view->finding, inside_mm), 0, 1) : 0;
        view->channels[CHANNEL_FLUID][y][x] = is_hit && ctc_wall_is_untagged_fluid(view->wall, hits_mm[x], normals[x]);
    }
}

CTC_VECTORIZED static void select_hues(const float *tints, const float *fluid_fractions, int *restrict hues)
{
    for (int x = 0; x < CTC_VIEW_SIDE_PIXELS; x++) {
        int tint = (int)ctc_min(tints[x] * TINT_COUNT, TINT_COUNT - 1);
        hues[x] = ((tint == 0) & (fluid_fractions[x] > 0.5f)) ? FLUID_HUE : tint;
    }
}

static void draw_row(CtcImage *image, View *view, int row)
{
    float channels[CHANNEL_COUNT][CTC_VIEW_SIDE_PIXELS];
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        const CtcField plane = {{.nx = RAYS_PER_SIDE, .ny = RAYS_PER_SIDE, .nz = 1}, (float *)view->channels[i]};
        ctc_plane_sample_row(&plane, 0.25f, 0.5f, 0.25f + 0.5f * row, CTC_VIEW_SIDE_PIXELS, channels[i]);
    }
    int hues[CTC_VIEW_SIDE_PIXELS];
    select_hues(channels[CHANNEL_TINT], channels[CHANNEL_FLUID], hues);
    ctc_image_shade_row(image, row, hues, channels[CHANNEL_BRIGHTNESS]);
}

CtcImage *ctc_render_endoluminal_view(const CtcFinding *finding, const CtcWall *wall, const CtcCamera *camera)
{
    g_autofree View *view = g_new(View, 1);
    view->finding = finding;
    view->wall = wall;
    view->camera = camera;
    view->focus_mm = ctc_vec3_get_distance(camera->position_mm, camera->target_mm);
    cast_probes(view);
    for (int y = 0; y < RAYS_PER_SIDE; y++)
        shade_rays(view, y);

    CtcColor hues[] = {[FLUID_HUE] = CTC_UNTAGGED_FLUID_COLOR};
    for (int i = 0; i < TINT_COUNT; i++)
        hues[i] = ctc_blend_colors(CTC_MUCOSA_COLOR, FINDING_COLOR, (float)i / (TINT_COUNT - 1));
    CtcImage *image = ctc_image_new(CTC_VIEW_SIDE_PIXELS, CTC_VIEW_SIDE_PIXELS, hues, G_N_ELEMENTS(hues), SHADE_COUNT);
    for (int row = 0; row < CTC_VIEW_SIDE_PIXELS; row++)
        draw_row(image, view, row);
    return image;
}
