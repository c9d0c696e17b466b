#include "Engine/WallMap/wall_inputs.h"

#include "Engine/Candidates/curvature.h"

#include "Engine/Image/directions.h"
#include "Engine/Image/kernel.h"
#include "Engine/Lumen/bubbles.h"
#include "Engine/WallMap/baseline.h"

/* This many nodes are processed together, so that each input is one vectorized loop. */
constexpr int BATCH_SIZE = 64;
/* Chords are traced through tissue that is neither fat nor gas. */
constexpr int MIN_CHORD_HU = -45;
constexpr float CHORD_STEP_MM = 2.5f;
constexpr float CHORD_START_MM = 5;
constexpr float MAX_CHORD_MM = 60;
constexpr int CONE_RAY_COUNT = 6;

typedef struct {
    const CtcPyramid *pyramid;
    const CtcVolume *coarse; /* level 1 of the pyramid, smoothed */
    const CtcVolume *bubble_map;
    const CtcWallNode *nodes[BATCH_SIZE]; /* the last batch repeats its last node */
    CtcVec3 points_mm[BATCH_SIZE], outward[BATCH_SIZE];
    float values[CTC_NETWORK_INPUT_COUNT][BATCH_SIZE]; /* each mostly from -2 to 2 */
    int count;
} InputBuilder;

/* Returns the array for the next input of each node. */
static float *append_input(InputBuilder *builder)
{
    return builder->values[builder->count++];
}

/* Compresses @value so that it approaches +-4 and has a slope of 1 at 0. */
static float saturate(float value)
{
    return value / (1 + fabsf(value) / 4);
}

static float encode_soft_tissue(float hu)
{
    return ctc_clamp(hu, -220, 180) / 80;
}

static float encode_gas(float hu)
{
    return (ctc_clamp(hu, CTC_GAS_HU, -100) + 100) / 450;
}

static float encode_contrast(float hu)
{
    return saturate(ctc_max(hu - 60, 0) / 150);
}

static CtcVec3 get_point_at_depth(const InputBuilder *builder, int node, float depth_mm)
{
    return ctc_vec3_add_scaled(builder->points_mm[node], builder->outward[node], -depth_mm);
}

CTC_VECTORIZED static void sample_at_depth(float *hu, const InputBuilder *builder, CtcInterpolator interpolator,
                                           float depth_mm)
{
    const CtcGrid grid = interpolator.volume->grid;
    CtcVec3 points[BATCH_SIZE];
    for (int i = 0; i < BATCH_SIZE; i++)
        points[i] = ctc_grid_locate_point(&grid, get_point_at_depth(builder, i, depth_mm));
    ctc_interpolator_sample_points(interpolator, points, BATCH_SIZE, hu);
}

G_ALWAYS_INLINE static inline void append_encoded(InputBuilder *builder, const float *restrict hu, float encode(float))
{
    float *restrict values = append_input(builder);
    for (int i = 0; i < BATCH_SIZE; i++)
        values[i] = encode(hu[i]);
}

/* Appends @encode, and @encode_again unless it is nullptr, of @interpolator at each of the @count @depths_mm. */
G_ALWAYS_INLINE static inline void append_depth_profile(InputBuilder *builder, CtcInterpolator interpolator,
                                                        const float *depths_mm, int count, float encode(float),
                                                        float encode_again(float))
{
    for (int k = 0; k < count; k++) {
        float hu[BATCH_SIZE];
        sample_at_depth(hu, builder, interpolator, depths_mm[k]);
        append_encoded(builder, hu, encode);
        if (encode_again != nullptr)
            append_encoded(builder, hu, encode_again);
    }
}

/* A negative depth lies in the lumen. */
CTC_VECTORIZED static void append_attenuation_inputs(InputBuilder *builder)
{
    const CtcPyramid *pyramid = builder->pyramid;
    const CtcLumen *lumen = pyramid->lumen;
    CtcInterpolator cleansed = ctc_make_linear_interpolator(lumen->cleansed),
                    ct = ctc_make_linear_interpolator(lumen->ct);
    append_depth_profile(builder, cleansed, (float[]){0.8f, 1.6f, 2.4f}, 3, encode_soft_tissue, encode_gas);
    append_depth_profile(builder, ctc_pyramid_get_interpolator(pyramid, 0), (float[]){2, 3, 4, 5.5f, 7.5f, 10, 14}, 7,
                         encode_soft_tissue, encode_gas);
    append_depth_profile(builder, cleansed, (float[]){-1, -2.2f}, 2, encode_gas, nullptr);
    append_depth_profile(builder, ctc_make_linear_interpolator(builder->coarse), (float[]){-4, 0}, 2, encode_gas,
                         nullptr);
    append_depth_profile(builder, ctc_pyramid_get_interpolator(pyramid, 2), (float[]){-12, -5, 0, 6, 14}, 5, encode_gas,
                         nullptr);
    append_depth_profile(builder, ct, (float[]){-1.5f, 0, 1, 2, 3.5f, 6}, 6, encode_contrast, nullptr);
    append_depth_profile(builder, ct, (float[]){-0.8f}, 1, encode_gas, nullptr);
    float *is_submerged = append_input(builder);
    for (int i = 0; i < BATCH_SIZE; i++)
        is_submerged[i] =
            lumen->labels[ctc_grid_find_nearest_index(&lumen->ct->grid, get_point_at_depth(builder, i, -2.5f))] ==
            CTC_LUMEN_FLUID;
    append_depth_profile(builder, ctc_make_linear_interpolator(builder->bubble_map), (float[]){2, 4.5f}, 2,
                         encode_contrast, nullptr);
}

/* @heights has an element for each of the @nodes of the mesh. */
CTC_VECTORIZED static void append_height_inputs(InputBuilder *builder, const CtcWallNode *nodes,
                                                const CtcBaselineHeights *heights)
{
    static constexpr float UNIT_HEIGHTS_MM[CTC_BASELINE_SCALE_COUNT] = {0.25f, 0.5f, 1, 2};
    for (int scale = 0; scale < CTC_BASELINE_SCALE_COUNT; scale++) {
        float *above_plane = append_input(builder), *above_curved = append_input(builder),
              *bend = append_input(builder);
        CtcBaselineHeight batch[BATCH_SIZE];
        for (int i = 0; i < BATCH_SIZE; i++)
            batch[i] = heights[builder->nodes[i] - nodes].scales[scale];
#pragma omp simd
        for (int i = 0; i < BATCH_SIZE; i++) {
            above_plane[i] = saturate(batch[i].above_plane_mm / UNIT_HEIGHTS_MM[scale]);
            above_curved[i] = saturate(4 * batch[i].above_curved_mm / UNIT_HEIGHTS_MM[scale]);
            bend[i] = 3 * sqrtf(ctc_max(1 - batch[i].flatness, 0)) - 1;
        }
    }
}

static void append_curvature_inputs(InputBuilder *builder)
{
    const CtcPyramidLevel *levels = builder->pyramid->levels;
    float *larger = append_input(builder), *smaller = append_input(builder), *coarse_larger = append_input(builder),
          *coarse_smaller = append_input(builder), *gradient = append_input(builder);
    for (int i = 0; i < BATCH_SIZE; i++) {
        const CtcWallNode *node = builder->nodes[i];
        CtcPrincipalCurvatures coarse = ctc_sample_principal_curvatures(levels[1].volume, node->point_mm);
        larger[i] = saturate(10 * node->larger_curvature);
        smaller[i] = saturate(10 * node->smaller_curvature);
        coarse_larger[i] = saturate(12 * coarse.larger);
        coarse_smaller[i] = saturate(12 * coarse.smaller);
        gradient[i] = ctc_sample_principal_curvatures(levels[0].volume, node->point_mm).gradient_magnitude / 100 - 2.5f;
    }
}

static void append_protrusion_inputs(InputBuilder *builder)
{
    for (int level = 0; level < CTC_PYRAMID_LEVEL_COUNT; level++) {
        const CtcPyramidLevel *data = &builder->pyramid->levels[level];
        float *values = append_input(builder);
        for (int i = 0; i < BATCH_SIZE; i++)
            values[i] = ctc_compute_protrusion_mm(data->erosion, builder->points_mm[i], builder->outward[i]);
        for (int i = 0; i < BATCH_SIZE; i++)
            values[i] = saturate(3 * values[i] / data->volume->grid.spacing_mm.x);
    }
}

/* The level of untagged fluid faces exactly along x or y, and slices blur the wall that faces along z. */
static void append_orientation_inputs(InputBuilder *builder)
{
    float *is_level = append_input(builder), *is_axial = append_input(builder);
    for (int i = 0; i < BATCH_SIZE; i++) {
        CtcVec3 outward = builder->outward[i];
        is_level[i] = ctc_max(60 * (ctc_max(fabsf(outward.x), fabsf(outward.y)) - 1) + 1.5f, 0);
        is_axial[i] = outward.z * outward.z;
    }
}

typedef struct {
    float length_mm;
    bool ends_in_lumen;
} Chord;

static Chord trace_chord(const InputBuilder *builder, CtcVec3 start_mm, CtcVec3 direction)
{
    const CtcVolume *coarse = builder->coarse;
    const CtcLumen *lumen = builder->pyramid->lumen;
    CtcVec3 start = ctc_grid_locate_point(&coarse->grid, start_mm),
            step = ctc_vec3_scale(direction, 1 / coarse->grid.spacing_mm.x);
    float length_mm = 0;
    while (length_mm < MAX_CHORD_MM &&
           coarse->hu[ctc_grid_round_to_index(&coarse->grid, ctc_vec3_add_scaled(start, step, length_mm))] >
               MIN_CHORD_HU)
        length_mm += CHORD_STEP_MM;
    CtcVec3 beyond_mm = ctc_vec3_add_scaled(start_mm, direction, length_mm + CHORD_START_MM);
    return (Chord){length_mm,
                   length_mm > 0 &&
                       lumen->labels[ctc_grid_find_nearest_index(&lumen->ct->grid, beyond_mm)] != CTC_NOT_LUMEN};
}

/* Returns how many chords of a cone around @inward, from @start_mm, end in the lumen. */
static int count_cone_chords_to_lumen(const InputBuilder *builder, CtcVec3 start_mm, CtcVec3 inward)
{
    CtcFrame frame = ctc_make_frame(start_mm, inward);
    int count = 0;
#pragma GCC unroll 6
    for (int i = 0; i < CONE_RAY_COUNT; i++) {
        CtcVec3 radial = ctc_frame_get_direction(&frame, 2 * (float)G_PI * i / CONE_RAY_COUNT);
        count += trace_chord(builder, start_mm, ctc_vec3_scale(ctc_vec3_add(inward, radial), (float)G_SQRT2 / 2))
                     .ends_in_lumen;
    }
    return count;
}

/* A mass is thick soft tissue with lumen on its far side too. An adjacent organ ends in fat, or not at all. */
static void append_chord_inputs(InputBuilder *builder)
{
    float *length = append_input(builder), *ends_in_lumen = append_input(builder),
          *cone_in_lumen = append_input(builder);
    for (int i = 0; i < BATCH_SIZE; i++) {
        CtcVec3 start_mm = get_point_at_depth(builder, i, CHORD_START_MM),
                inward = ctc_vec3_scale(builder->outward[i], -1);
        Chord axial = trace_chord(builder, start_mm, inward);
        length[i] = sqrtf(axial.length_mm) / 3;
        ends_in_lumen[i] = axial.ends_in_lumen;
        cone_in_lumen[i] =
            axial.length_mm > 0 ? 2.5f * count_cone_chords_to_lumen(builder, start_mm, inward) / CONE_RAY_COUNT : 0;
    }
}

/* Raises each voxel of @map in the slices from @first_z to @end_z to the contrast of the @bubbles in and beside it. */
static void rasterize_bubbles(CtcVolume *map, const GArray *bubbles, int first_z, int end_z)
{
    const CtcGrid *grid = &map->grid;
    float voxel_mm = grid->spacing_mm.x, low_mm = ctc_grid_get_point(grid, 0, 0, first_z - 2).z,
          high_mm = ctc_grid_get_point(grid, 0, 0, end_z + 2).z;
    for (guint i = 0; bubbles != nullptr && i < bubbles->len; i++) {
        const CtcBubble *bubble = &g_array_index(bubbles, CtcBubble, i);
        if (bubble->point_mm.z < low_mm || bubble->point_mm.z > high_mm)
            continue;
        CtcBox box = ctc_grid_get_box_around(grid, bubble->point_mm, voxel_mm);
        for (int z = MAX(box.low[2], first_z); z < MIN(box.high[2], end_z); z++)
            for (int y = box.low[1]; y < box.high[1]; y++)
                for (size_t k = ctc_grid_get_index(grid, box.low[0], y, z);
                     k < ctc_grid_get_index(grid, box.high[0], y, z); k++)
                    map->hu[k] = MAX(map->hu[k], ctc_round_hu(bubble->contrast_hu));
    }
}

static CtcVolume *create_bubble_map(const GArray *bubbles, const CtcGrid *grid)
{
    constexpr int SLAB_SLICES = 16;
    CtcVolume *map = ctc_volume_new(grid);
#pragma omp parallel for
    for (int z = 0; z < grid->nz; z += SLAB_SLICES)
        rasterize_bubbles(map, bubbles, z, z + SLAB_SLICES);
    return map;
}

CTC_VECTORIZED static void quantize_inputs(CtcNetworkInput *restrict inputs, int count, const InputBuilder *builder)
{
    g_assert(builder->count == CTC_NETWORK_INPUT_COUNT);
    int8_t quantized[CTC_NETWORK_INPUT_COUNT][BATCH_SIZE];
    for (int c = 0; c < CTC_NETWORK_INPUT_COUNT; c++)
        for (int i = 0; i < BATCH_SIZE; i++) {
            float value = ctc_clamp(builder->values[c][i] * CTC_NETWORK_INPUT_SCALE, -INT8_MAX, INT8_MAX);
            quantized[c][i] = (int8_t)((int)(value + INT8_MAX + 0.5f) - INT8_MAX);
        }
    for (int i = 0; i < count; i++)
        for (int c = 0; c < CTC_NETWORK_INPUT_COUNT; c++)
            inputs[i].values[c] = quantized[c][i];
}

CtcNetworkInput *ctc_wall_mesh_compute_inputs(const CtcWallMesh *mesh, const CtcPyramid *pyramid)
{
    const guint node_count = mesh->graph->count;
    g_autofree CtcBaselineHeights *heights = ctc_wall_mesh_compute_heights(mesh, CTC_BASELINE_SCALE_COUNT);
    g_autoptr(CtcVolume) coarse = ctc_volume_smooth_binomial(pyramid->levels[1].volume);
    g_autoptr(CtcVolume) bubble_map = create_bubble_map(pyramid->lumen->bubbles, &coarse->grid);
    CtcNetworkInput *inputs = g_new(CtcNetworkInput, node_count);
#pragma omp parallel for schedule(dynamic, 16)
    for (guint first = 0; first < node_count; first += BATCH_SIZE) {
        InputBuilder builder = {.pyramid = pyramid, .coarse = coarse, .bubble_map = bubble_map};
        for (int i = 0; i < BATCH_SIZE; i++) {
            builder.nodes[i] = &mesh->nodes[MIN(first + i, node_count - 1)];
            builder.points_mm[i] = builder.nodes[i]->point_mm;
            builder.outward[i] = builder.nodes[i]->outward;
        }
        append_attenuation_inputs(&builder);
        append_height_inputs(&builder, mesh->nodes, heights);
        append_curvature_inputs(&builder);
        append_protrusion_inputs(&builder);
        append_orientation_inputs(&builder);
        append_chord_inputs(&builder);
        quantize_inputs(inputs + first, (int)MIN(node_count - first, (guint)BATCH_SIZE), &builder);
    }
    return inputs;
}
