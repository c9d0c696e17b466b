/* Alpha compositing of a lesion into a scan. Adding the blurred lesion would leave a seam wherever the estimated wall
 * position is inexact. Each voxel is therefore interpolated toward the lesion's attenuation, with alpha equal to the
 * fraction of its lumen that the lesion occupies. Under the lesion alpha is 1, independent of the wall position and of
 * whether the lumen held gas or fluid. */
#include "Engine/Simulation/Lesions/lesion_mask.h"

/* A voxel with at least this lumen fraction belongs to the wall's edge and can be replaced completely. */
constexpr float EDGE_MIN_LUMEN_FRACTION = 0.06f;
/* The lumen fraction assigned to the first voxel behind the wall, which the blur does not reach on a coarse grid. */
constexpr float BOUNDARY_LUMEN_FRACTION = 0.1f;
/* Naeppi 2008: tagging above 100 HU brightens the tissue within a few millimeters. */
constexpr int TAGGING_MIN_HU = 100;
constexpr float ENHANCEMENT_SIGMA_MM = 2.5f;
/* Invasion replaces fat, but not the blurred edge of an adjacent bowel loop, which is darker. */
constexpr int FAT_RAMP_START_HU = -250;
constexpr int FAT_RAMP_END_HU = -150;
constexpr float NOISE_MARGIN_MM = 8.0f;
constexpr float MIN_ALPHA = 0.002f;

typedef enum : uint8_t {
    LAYER_LUMEN,
    LAYER_COVERAGE,         /* fraction of the voxel that the lesion or its coat occupies */
    LAYER_PREMULTIPLIED_HU, /* coverage multiplied by attenuation */
    LAYER_INVASION,
    LAYER_COUNT,
} LayerIndex;

typedef struct {
    CtcField *field[LAYER_COUNT];
} Layers;

static void layers_clear(Layers *layers)
{
    for (int i = 0; i < LAYER_COUNT; i++)
        ctc_field_free(layers->field[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layers, layers_clear)

static Layers rasterize_layers(const CtcLesionMask *mask, const CtcMaterial *material)
{
    const CtcGrid *grid = &mask->wall_mm->grid;
    Layers layers = {{ctc_field_new(grid), ctc_field_new(grid), ctc_field_new(grid), ctc_field_new(grid)}};
    for (size_t i = 0; i < ctc_grid_get_voxel_count(grid); i++) {
        float wall_mm = mask->wall_mm->values[i], lesion_mm = mask->lesion_mm->values[i];
        bool is_boundary = wall_mm <= 0 && wall_mm > -grid->spacing_mm.x;
        float lumen = layers.field[LAYER_LUMEN]->values[i] =
            is_boundary ? BOUNDARY_LUMEN_FRACTION : (float)(wall_mm > 0);
        if (wall_mm <= 0 && material->invasion_depth_mm > 0)
            layers.field[LAYER_INVASION]->values[i] =
                ctc_lesion_mask_compute_coverage(mask, ctc_max(lesion_mm, -wall_mm - material->invasion_depth_mm));
        if (!mask->connected[i] && !(is_boundary && lesion_mm < 0))
            continue;
        CtcVec3 point = ctc_grid_get_point_at_index(grid, i);
        float lesion = lumen * ctc_lesion_mask_compute_coverage(mask, lesion_mm);
        float coat =
            is_boundary
                ? 0
                : ctc_lesion_mask_compute_coverage(mask, lesion_mm - ctc_material_get_coat_mm(material, point)) -
                      lesion;
        layers.field[LAYER_COVERAGE]->values[i] = lesion + coat;
        layers.field[LAYER_PREMULTIPLIED_HU]->values[i] =
            lesion * ctc_material_get_hu(material, point, -lesion_mm) + coat * material->coat_hu;
    }
    return layers;
}

/* Subtracts from @blur_mm the variance that the grid already adds: @spacing_mm^2 / 12 for the voxel size and
 * @spacing_mm^2 / 6 for linear interpolation. */
static float compute_residual_blur_mm(float blur_mm, float spacing_mm)
{
    return sqrtf(ctc_max(blur_mm * blur_mm - spacing_mm * spacing_mm / 4, 0));
}

static void blur_layers(Layers *layers, CtcVec3 blur_mm)
{
    float spacing_mm = layers->field[LAYER_LUMEN]->grid.spacing_mm.x;
    CtcVec3 residual_mm =
        ctc_make_vec3(compute_residual_blur_mm(blur_mm.x, spacing_mm), compute_residual_blur_mm(blur_mm.y, spacing_mm),
                      compute_residual_blur_mm(blur_mm.z, spacing_mm));
    for (int i = 0; i < LAYER_COUNT; i++)
        ctc_field_blur(layers->field[i], residual_mm);
}

static float compute_alpha(const Layers *layers, CtcVec3 point)
{
    float lumen = ctc_field_sample(layers->field[LAYER_LUMEN], point);
    return ctc_min(ctc_field_sample(layers->field[LAYER_COVERAGE], point) / ctc_max(lumen, EDGE_MIN_LUMEN_FRACTION), 1);
}

/* Returns the smoothed attenuation above TAGGING_MIN_HU that remains around each voxel after compositing. */
static CtcField *compute_nearby_tagging(const CtcField *original, const CtcField *alpha)
{
    CtcField *tagging = ctc_field_new(&original->grid);
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&original->grid); i++)
        tagging->values[i] = ctc_max(original->values[i] - TAGGING_MIN_HU, 0) * (1 - alpha->values[i]);
    ctc_field_blur(tagging, ctc_make_vec3(ENHANCEMENT_SIGMA_MM, ENHANCEMENT_SIGMA_MM, ENHANCEMENT_SIGMA_MM));
    return tagging;
}

static float apply_invasion(float hu, float invasion, float lesion_hu)
{
    constexpr float fat_hu = -100;
    float fat_fraction = ctc_clamp((hu - FAT_RAMP_START_HU) / (FAT_RAMP_END_HU - FAT_RAMP_START_HU), 0, 1) *
                         ctc_clamp(hu / fat_hu, 0, 1);
    return hu + invasion * fat_fraction * (lesion_hu - fat_hu);
}

void ctc_lesion_mask_blend_into_scan(const CtcLesionMask *mask, const CtcMaterial *material, CtcVec3 blur_mm,
                                     GRand *rand, CtcVolume *scan)
{
    g_auto(Layers) layers = rasterize_layers(mask, material);
    blur_layers(&layers, blur_mm);

    const CtcGrid *mask_grid = &mask->wall_mm->grid;
    float half_size = (mask_grid->nx - 1) / 2.0f;
    CtcVec3 center = ctc_grid_get_point(mask_grid, half_size, half_size, half_size);
    CtcBox box = ctc_grid_get_box_around(&scan->grid, center, half_size * mask_grid->spacing_mm.x);
    g_autoptr(CtcField) original = ctc_field_new_from_volume(scan, box);
    const CtcGrid *grid = &original->grid;
    g_autoptr(CtcField) alpha = ctc_field_new(grid);
    for (size_t i = 0; i < ctc_grid_get_voxel_count(grid); i++)
        alpha->values[i] = compute_alpha(&layers, ctc_grid_get_point_at_index(grid, i));
    g_autoptr(CtcField) tagging = compute_nearby_tagging(original, alpha);
    CtcNoiseEstimate local_noise = ctc_estimate_noise(
        scan, ctc_grid_get_box_around(&scan->grid, center, half_size * mask_grid->spacing_mm.x + NOISE_MARGIN_MM));
    g_autoptr(CtcField) noise = ctc_sample_noise_field(rand, grid, local_noise.correlation_sigma_mm);

    for (size_t i = 0; i < ctc_grid_get_voxel_count(grid); i++) {
        if (alpha->values[i] < MIN_ALPHA && material->invasion_depth_mm == 0)
            continue;
        CtcVec3 point = ctc_grid_get_point_at_index(grid, i);
        float hu =
            apply_invasion(original->values[i], ctc_field_sample(layers.field[LAYER_INVASION], point), material->hu);
        if (alpha->values[i] >= MIN_ALPHA) {
            float lesion_hu = ctc_field_sample(layers.field[LAYER_PREMULTIPLIED_HU], point) /
                              ctc_field_sample(layers.field[LAYER_COVERAGE], point);
            float original_weight = 1 - alpha->values[i];
            /* The added noise restores the variance that the interpolation removed. */
            hu = ctc_interpolate_linear(lesion_hu + material->enhancement * tagging->values[i], hu, original_weight) +
                 local_noise.deviation_hu * sqrtf(1 - original_weight * original_weight) * noise->values[i];
        }
        scan->hu[ctc_grid_find_nearest_index(&scan->grid, point)] = ctc_round_hu(hu);
    }
}
